extends CharacterBody2D
## The player's runner, who stays in place and can only jump.

const GRAVITY := 2400.0

## The upward speed at the start of a jump, in pixels per second.
@export var jump_speed := 640.0


func _physics_process(delta: float) -> void:
	velocity.y += GRAVITY * delta
	if is_on_floor() and Input.is_action_just_pressed("ui_accept"):
		velocity.y = -jump_speed
	move_and_slide()
