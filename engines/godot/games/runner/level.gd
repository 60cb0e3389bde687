extends Node2D
## The level, which sends crates once Start is pressed.

const SPAWN_POSITION := Vector2(850, 430)
const MIN_GAP_SECONDS := 0.7
const MAX_GAP_SECONDS := 1.4
const OBSTACLE_SCENE := preload("res://obstacle.tscn")


func _ready() -> void:
	$Player.set_physics_process(false)
	$HUD/StartButton.grab_focus()


func _process(_delta: float) -> void:
	$HUD/ScoreLabel.text = "Cleared: " + str(GameState.cleared)


func new_game() -> void:
	$HUD/StartButton.hide()
	$Player.set_physics_process(true)
	$SpawnTimer.start()


func _on_start_button_pressed() -> void:
	new_game()


func _on_spawn_timer_timeout() -> void:
	var obstacle: Area2D = OBSTACLE_SCENE.instantiate()
	obstacle.position = SPAWN_POSITION
	add_child(obstacle)
	$SpawnTimer.start(randf_range(MIN_GAP_SECONDS, MAX_GAP_SECONDS))
