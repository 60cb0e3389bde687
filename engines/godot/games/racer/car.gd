extends CharacterBody3D
## The player's car.

const MAX_SPEED := 16.0
const ACCELERATION := 14.0
const FRICTION := 10.0
const TURN_SPEED := 2.4

var speed := 0.0


func _physics_process(delta: float) -> void:
	if Input.is_action_pressed("ui_up"):
		speed = move_toward(speed, MAX_SPEED, ACCELERATION * delta)
	else:
		speed = move_toward(speed, 0, FRICTION * delta)
	rotate_y(Input.get_axis("ui_right", "ui_left") * TURN_SPEED * delta)
	velocity = -transform.basis.z * speed
	move_and_slide()
