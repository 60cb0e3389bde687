class_name Spawned
extends Node2D
## A node that copies its speed into a velocity as it enters the scene.

@export var speed := 100.0

var velocity := Vector2.ZERO


func _ready() -> void:
	velocity = Vector2.RIGHT * speed
