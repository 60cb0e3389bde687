class_name Hurdle
extends Area2D
## A hurdle, which moves left towards the runner.

## Emitted when the hurdle leaves the screen without having been touched.
signal passed

const EXIT_X := -50.0
const HIT_COLOUR := Color(1.0, 0.3, 0.4)

## The hurdle's speed, in pixels per second.
@export var speed := 380.0

var _was_hit := false


func _ready() -> void:
	body_entered.connect(_on_body_entered)


func _physics_process(delta: float) -> void:
	position.x -= speed * delta
	if position.x < EXIT_X:
		if not _was_hit:
			passed.emit()
		queue_free()


func _on_body_entered(body: Node2D) -> void:
	if body is CharacterBody2D:
		_was_hit = true
		modulate = HIT_COLOUR
