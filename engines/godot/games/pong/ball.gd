extends Area2D
## The ball, which bounces between the paddle and the wall.

signal missed

const SPEED := 720
const TOP_Y := 78
const BOTTOM_Y := 572
const WALL_X := 652
## The ball is missed once it is to the left of this line.
const MISS_X := 90
## The ball leaves the far wall at a random angle of up to this many radians.
const MAX_WALL_ANGLE := 0.75
## The ball leaves the paddle's tip at this angle, in radians, and leaves its middle straight.
const TIP_ANGLE := 0.7
const PADDLE_HALF_HEIGHT := 48

var direction := Vector2.ZERO


func _physics_process(delta: float) -> void:
	position += direction * SPEED * delta
	if (position.y < TOP_Y and direction.y < 0) or (position.y > BOTTOM_Y and direction.y > 0):
		# A slightly uneven bounce keeps the ball from being too predictable.
		direction.y *= -randf_range(0.85, 1.15)
		direction = direction.normalized()
	if position.x > WALL_X and direction.x > 0:
		direction = Vector2.LEFT.rotated(randf_range(-MAX_WALL_ANGLE, MAX_WALL_ANGLE))
	if position.x < MISS_X:
		missed.emit()


func _on_area_entered(area: Area2D) -> void:
	if area.is_in_group("paddles") and direction.x < 0:
		var offset := (position.y - area.position.y) / PADDLE_HALF_HEIGHT
		direction = Vector2.RIGHT.rotated(offset * TIP_ANGLE)
		Score.returns += 1
