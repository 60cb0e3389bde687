extends Node2D
## The gallery, which releases ducks and shows the score.

const MIN_SPEED := 220
const MAX_SPEED := 360
const CENTRE_X := 400
## Ducks start this far to one side of the centre, which is just off the screen.
const SPAWN_OFFSET_X := 440
const MIN_SPAWN_Y := 100
const MAX_SPAWN_Y := 440
const DUCK_SCENE := preload("res://duck.tscn")


func _process(_delta: float) -> void:
	$HUD/ScoreLabel.text = "Hits: " + str(Game.stats["hits"]) + "   Shots: " + str(Game.stats["shots"])


func _on_duck_timer_timeout() -> void:
	var duck: Node2D = DUCK_SCENE.instantiate()
	duck.direction = [-1, 1].pick_random()
	duck.speed = randf_range(MIN_SPEED, MAX_SPEED)
	duck.position = Vector2(CENTRE_X - SPAWN_OFFSET_X * duck.direction, randf_range(MIN_SPAWN_Y, MAX_SPAWN_Y))
	add_child(duck)
