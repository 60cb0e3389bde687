extends Node
## The fallback for `LagfairBot`. It lets a bot's script load, but the bot is never run.


func now() -> float:
	return 0.0


func should_press(_effect_in: float) -> bool:
	return false


func get_reaction_time() -> float:
	return 0.0


func get_perception_time() -> float:
	return 0.0


func aim(_cursor: Vector2, _target_id: int, _target: Vector2, _radius: float) -> Dictionary:
	return {}


func dodge(_at: Vector2, _speed: float, _reach: float, _home: Vector2, _threats: Variant, _velocities: Variant) -> Dictionary:
	return {}


func intercept(_paddle: float, _goal: float, _time_left: float) -> Dictionary:
	return {}


func steer(_position: float, _goal: float, _time_left: float) -> float:
	return 0.0


func send(_event: InputEvent) -> void:
	pass


func set_action(_action: StringName, _pressed: bool) -> void:
	pass


func set_axis(_negative: StringName, _positive: StringName, _value: float) -> void:
	pass


func learn(_hit: bool) -> void:
	pass
