extends Node
## The fallback for `LagfairPlayer`, which never has latency or help.

@export var client := ""


func scale(_attribute: String, base: Variant) -> Variant:
	return base


func strength(_attribute: String) -> float:
	return 0.0


func get_rewind_ms(_attribute: String, _cap_ms: float) -> float:
	return 0.0


func get_latency_ms() -> float:
	return -1.0


func get_factors() -> Dictionary:
	return {}


func sample(_round_trip_ms: float) -> void:
	pass


func set_source(_timeout_ms: float, _smoothed: bool) -> void:
	pass


func set_override(_latency_ms: float) -> void:
	pass


func set_level(_level: String) -> void:
	pass


func set_variable(_variable: String, _value: float) -> void:
	pass


func report_result(_against_intended: float) -> void:
	pass


func settle() -> void:
	pass
