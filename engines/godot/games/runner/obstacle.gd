extends Area2D
## A crate, which scrolls left towards the runner.

const SPEED := 420
## A crate counts as cleared once it is to the left of this line, behind the runner.
const CLEARED_X := 110
const EXIT_X := -50

## Whether the crate has already been cleared or hit.
var done := false


func _physics_process(delta: float) -> void:
	position.x -= SPEED * delta
	if position.x < CLEARED_X and not done:
		done = true
		GameState.cleared += 1
	if position.x < EXIT_X:
		queue_free()


func _on_body_entered(body: Node) -> void:
	if body.is_in_group("player"):
		done = true
		body.flash()
