extends Node2D
## The demo's level, which sends hurdles at the runner and counts those that are cleared.

const HURDLE := preload("hurdle.tscn")
const MIN_GAP_SECONDS := 0.9
const MAX_GAP_SECONDS := 1.2

## The number of hurdles cleared, which is the round's score.
var cleared := 0
var _seconds_to_next_hurdle := 0.0


func _physics_process(delta: float) -> void:
	_seconds_to_next_hurdle -= delta
	if _seconds_to_next_hurdle <= 0.0:
		_seconds_to_next_hurdle = randf_range(MIN_GAP_SECONDS, MAX_GAP_SECONDS)
		var hurdle: Hurdle = HURDLE.instantiate()
		hurdle.passed.connect(_on_hurdle_passed)
		$Hurdles.add_child(hurdle)


func _on_hurdle_passed() -> void:
	cleared += 1
	$Score.text = "Cleared %d" % cleared
