class_name Stats
extends Resource

@export var speed := 5.0

var health := 100
