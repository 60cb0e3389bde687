extends Area2D
## The player, who runs from the mobs.

signal hit

const SPEED := 300

var screen_size: Vector2


func _ready() -> void:
	screen_size = get_viewport_rect().size


func _process(delta: float) -> void:
	var direction := Input.get_vector("move_left", "move_right", "move_up", "move_down")
	position += direction * SPEED * delta
	position = position.clamp(Vector2.ZERO, screen_size)


func _on_body_entered(body: Node) -> void:
	if body.is_in_group("mobs"):
		hit.emit()
