extends Node2D
## A duck, which flies across the gallery.

const TOP_Y := 80
const BOTTOM_Y := 460
const LEFT_EXIT_X := -60
const RIGHT_EXIT_X := 860
## The steepest climb or dive, as a share of the horizontal movement.
const MAX_SLOPE := 0.3

## A shot within this distance of the duck's centre hits it.
@export var hit_radius := 22.0

var speed := 280.0
## It is 1 for a duck that flies right, and -1 for one that flies left.
var direction := 1
var velocity := Vector2.ZERO


func _ready() -> void:
	velocity = Vector2(direction, randf_range(-MAX_SLOPE, MAX_SLOPE)).normalized() * speed
	scale.x = direction


func _process(delta: float) -> void:
	position += velocity * delta
	if (position.y < TOP_Y and velocity.y < 0) or (position.y > BOTTOM_Y and velocity.y > 0):
		velocity.y = -velocity.y
	if position.x < LEFT_EXIT_X or position.x > RIGHT_EXIT_X:
		queue_free()
