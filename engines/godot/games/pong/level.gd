extends Node2D
## The court, which serves the ball and shows the score.

const SERVE_POSITION := Vector2(400, 325)
## A serve leaves at a random angle of up to this many radians.
const MAX_SERVE_ANGLE := 0.6


func _process(_delta: float) -> void:
	$HUD/ScoreLabel.text = "Returns: " + str(Score.returns) + "   Misses: " + str(Score.misses)


func _on_ball_missed() -> void:
	Score.misses += 1
	$Ball.position = SERVE_POSITION
	$Ball.direction = Vector2.ZERO
	$ServeTimer.start()


func _on_serve_timer_timeout() -> void:
	$Ball.direction = Vector2.RIGHT.rotated(randf_range(-MAX_SERVE_ANGLE, MAX_SERVE_ANGLE))
