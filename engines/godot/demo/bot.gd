extends LagfairBot
## Tries to be at the top of each jump as a hurdle passes under it.

var _last_jumped: Hurdle

@onready var _runner: CharacterBody2D = $"../Runner"


func _physics_process(_delta: float) -> void:
	set_action("ui_accept", false)
	for hurdle: Hurdle in $"../Hurdles".get_children():
		var arrives_in := (hurdle.position.x - _runner.position.x) / hurdle.speed
		if arrives_in > 0.0 and hurdle != _last_jumped:
			if should_press(arrives_in - _runner.jump_speed / _runner.GRAVITY):
				set_action("ui_accept", true)
				_last_jumped = hurdle
			return
