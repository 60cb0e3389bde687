class_name Stats
extends Resource
## A resource that several nodes can share.

@export var speed := 5.0

var health := 100
