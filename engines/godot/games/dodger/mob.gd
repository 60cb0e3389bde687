extends RigidBody2D
## A mob, which flies straight across the screen.

const SCREEN_CENTRE := Vector2(400, 300)
const DESPAWN_DISTANCE := 600


func _process(_delta: float) -> void:
	if position.distance_to(SCREEN_CENTRE) > DESPAWN_DISTANCE:
		queue_free()
