extends LagfairBot
## A bot that tries to be at the top of each jump as a hurdle passes under it.

## The hurdle that the bot has already jumped for.
var _last_jumped: Hurdle

@onready var _runner: CharacterBody2D = $"../Runner"


func _physics_process(_delta: float) -> void:
	set_action("ui_accept", false)
	var hurdle := _next_hurdle()
	if hurdle == null:
		return
	var seconds_to_arrive := (hurdle.position.x - _runner.position.x) / hurdle.speed
	var seconds_to_peak: float = _runner.jump_speed / _runner.GRAVITY
	# The simulated player decides when to press, with a person's errors in timing.
	if should_press(seconds_to_arrive - seconds_to_peak):
		set_action("ui_accept", true)
		_last_jumped = hurdle


## Returns the nearest hurdle ahead that the bot has not jumped for, or null if there is none.
func _next_hurdle() -> Hurdle:
	for hurdle: Hurdle in $"../Hurdles".get_children():
		if hurdle.position.x > _runner.position.x and hurdle != _last_jumped:
			return hurdle
	return null
