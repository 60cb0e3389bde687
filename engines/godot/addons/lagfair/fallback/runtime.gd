extends "player.gd"
## The fallback for `LagfairRuntime`, which scales nothing.


func get_base(node: Node, property: String) -> Variant:
	return node.get_indexed(property)


func get_delayed_mouse() -> Variant:
	return null


func begin_round() -> void:
	pass


func end_round(_score: float) -> void:
	pass


func report_attempt(_miss: float) -> void:
	pass


func load_profile(_path: String) -> void:
	pass


func set_enabled(_enabled: bool) -> void:
	pass


func refresh(_node: Node) -> void:
	pass


func set_input_delay(_delay_ms: float) -> void:
	pass


func use_frame_clock() -> void:
	pass
