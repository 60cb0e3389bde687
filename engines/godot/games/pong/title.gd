extends Control
## The title screen.

const LEVEL_SCENE := preload("res://level.tscn")


func _process(_delta: float) -> void:
	if Input.is_action_just_pressed("ui_accept"):
		_on_play_button_pressed()


func _on_play_button_pressed() -> void:
	Score.returns = 0
	Score.misses = 0
	$Heading.hide()
	$Hint.hide()
	$PlayButton.hide()
	set_process(false)
	add_child(LEVEL_SCENE.instantiate())
