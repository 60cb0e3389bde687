extends CharacterBody2D
## The runner, who can only jump.

const GRAVITY := 2800
const JUMP_VELOCITY := -740
const FLASH_SECONDS := 0.4


func _physics_process(delta: float) -> void:
	if not is_on_floor():
		velocity.y += GRAVITY * delta
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = JUMP_VELOCITY
	move_and_slide()


## Turns the runner red for a moment, to show a hit.
func flash() -> void:
	modulate = Color.RED
	create_tween().tween_property(self, "modulate", Color.WHITE, FLASH_SECONDS)
