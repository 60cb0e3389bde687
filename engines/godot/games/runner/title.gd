extends Control
## The title screen.


func _process(_delta: float) -> void:
	if Input.is_action_just_pressed("ui_accept"):
		_on_play_button_pressed()


func _on_play_button_pressed() -> void:
	GameState.cleared = 0
	get_tree().change_scene_to_file("res://level.tscn")
