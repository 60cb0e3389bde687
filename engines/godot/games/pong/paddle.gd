extends Area2D
## The player's paddle.

const SPEED := 520
const MIN_Y := 110
const MAX_Y := 540


func _physics_process(delta: float) -> void:
	position.y += Input.get_axis("ui_up", "ui_down") * SPEED * delta
	position.y = clamp(position.y, MIN_Y, MAX_Y)
