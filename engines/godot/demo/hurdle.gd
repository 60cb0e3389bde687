class_name Hurdle
extends Area2D

signal passed

@export var speed := 380.0

var _hit := false


func _ready() -> void:
	body_entered.connect(_touch)


func _physics_process(delta: float) -> void:
	position.x -= speed * delta
	if position.x < -50.0:
		if not _hit:
			passed.emit()
		queue_free()


func _touch(body: Node2D) -> void:
	if body is CharacterBody2D:
		_hit = true
		modulate = Color(1.0, 0.3, 0.4)
