extends Node2D

const HURDLE := preload("hurdle.tscn")

var cleared := 0
var _next_in := 0.0


func _physics_process(delta: float) -> void:
	_next_in -= delta
	if _next_in <= 0.0:
		_next_in = randf_range(0.9, 1.2)
		var hurdle: Hurdle = HURDLE.instantiate()
		hurdle.passed.connect(_count)
		$Hurdles.add_child(hurdle)


func _count() -> void:
	cleared += 1
	$Score.text = "Cleared %d" % cleared
