# gdlint: disable=max-public-methods
extends Node
## The autoload `Lagfair`, which scales the game to the local player's latency.
##
## Use it from the main thread only. On a platform that the addon has no library for, such as the
## web, it changes nothing, and the game runs as it was designed.

## Emitted when the latency in use has changed. [param latency_ms] is -1 once there is none.
signal latency_changed(latency_ms: float)
## Emitted when any group's factor or offset has changed.
signal help_changed
## Emitted when a profile has been loaded or edited.
signal profile_changed
## Emitted when a round of ordinary play has ended, in a game whose profile has a `[field]` table.
signal round_recorded(record: Dictionary)

const Fallback := preload("fallback/classes.gd")

## The library's `LagfairRuntime`, or its fallback. Every method below passes its call on to it.
var _runtime: Node


func _init() -> void:
	if ClassDB.class_exists("LagfairRuntime"):
		_runtime = ClassDB.instantiate("LagfairRuntime")
		for forwarded: Signal in [latency_changed, help_changed, profile_changed, round_recorded]:
			_runtime.connect(forwarded.get_name(), forwarded.emit)
	else:
		_runtime = Fallback.install()
	add_child(_runtime, false, INTERNAL_MODE_FRONT)


## Adds one sample of the player's latency, which is a measured round trip in milliseconds.
func sample(round_trip_ms: float) -> void:
	_runtime.sample(round_trip_ms)


## Returns [param base], which is a number or a vector, scaled by one of the profile's attributes.
func scale(attribute: String, base: Variant) -> Variant:
	return _runtime.scale(attribute, base)


## Returns the strength of a technique, which is how far its attribute lies above no help.
func strength(attribute: String) -> float:
	return _runtime.strength(attribute)


## Returns how far back time warp should judge an input: the attribute's strength, but never more
## than the latency or [param cap_ms].
func get_rewind_ms(attribute: String, cap_ms: float) -> float:
	return _runtime.get_rewind_ms(attribute, cap_ms)


## Returns the latency in use, in milliseconds. It is -1 before the first sample, and once samples
## have stopped arriving.
func get_latency_ms() -> float:
	return _runtime.get_latency_ms()


## Returns each group's factor or offset, by name.
func get_factors() -> Dictionary:
	return _runtime.get_factors()


## Uses this latency in place of the one that was measured. Pass a negative number to go back to
## the measured one.
func set_override(latency_ms: float) -> void:
	_runtime.set_override(latency_ms)


## Describes the source of the samples that follow. A sample stays valid for [param timeout_ms]. Pass 0
## to use the profile's timeout, or -1 for samples that never expire. Set [param smoothed] if the
## source has already smoothed its samples, so that each one is used as it is.
func set_source(timeout_ms: float, smoothed: bool) -> void:
	_runtime.set_source(timeout_ms, smoothed)


## Uses one of the profile's manual levels. Pass an empty name to go back to automatic help.
func set_level(level: String) -> void:
	_runtime.set_level(level)


## Sets a game variable that `blend` curves depend on.
func set_variable(variable: String, value: float) -> void:
	_runtime.set_variable(variable, value)


## Reports how well the player has just done, as a ratio to the result that the designer intended.
func report_result(against_intended: float) -> void:
	_runtime.report_result(against_intended)


## Moves every factor to its final value at once, without smoothing. Call it behind a loading screen.
func settle() -> void:
	_runtime.settle()


## Starts a round of ordinary play. If the profile has a `[field]` table, its help is varied slightly.
func begin_round() -> void:
	_runtime.begin_round()


## Ends the round that [method begin_round] started, and emits [signal round_recorded] if it is recorded.
func end_round(score: float) -> void:
	_runtime.end_round(score)


## Counts one attempt in a playtest, a study or a calibration. [param miss] is its error divided by
## the largest error that the game would have allowed, so an attempt above 1 has failed.
func report_attempt(miss: float) -> void:
	_runtime.report_attempt(miss)


## Loads the profile in this file, and uses it in place of the current one.
func load_profile(path: String) -> void:
	_runtime.load_profile(path)


## Turns scaling on or off. Turning it off restores every base value exactly, which is useful before
## saving the game.
func set_enabled(enabled: bool) -> void:
	_runtime.set_enabled(enabled)


## Matches a node and its descendants against the profile again. Call it after changing the node's
## groups, script or shape.
func refresh(node: Node) -> void:
	_runtime.refresh(node)


## Returns what a property would hold if it were not scaled.
func get_base(node: Node, property: String) -> Variant:
	return _runtime.get_base(node, property)


## Delays all input by this many milliseconds, and gives the help for that latency. Pass 0 to stop.
## It works only in development.
func set_input_delay(delay_ms: float) -> void:
	_runtime.set_input_delay(delay_ms)


## Counts time in frames and not by the wall clock, for tests under `--fixed-fps`.
func use_frame_clock() -> void:
	_runtime.use_frame_clock()


## Returns what [method Viewport.get_mouse_position] does, but delayed like other input.
## Without [param viewport], the position is in the main viewport.
func get_mouse_position(viewport: Viewport = null) -> Vector2:
	var root := get_viewport()
	var delayed: Variant = _runtime.get_delayed_mouse()
	if viewport == null:
		viewport = root
	# Only the main window's input is delayed.
	var is_other_window := viewport is Window and viewport != root
	if delayed == null or is_other_window:
		return viewport.get_mouse_position()
	if viewport == root:
		return delayed
	var on_screen: Vector2 = root.get_screen_transform() * delayed
	return viewport.get_screen_transform().affine_inverse() * on_screen


## Returns what [method CanvasItem.get_global_mouse_position] does, but delayed like other input.
func get_global_mouse_position(item: CanvasItem) -> Vector2:
	return item.get_canvas_transform().affine_inverse() * get_mouse_position(item.get_viewport())


## Returns what [method CanvasItem.get_local_mouse_position] does, but delayed like other input.
func get_local_mouse_position(item: CanvasItem) -> Vector2:
	return item.get_global_transform().affine_inverse() * get_global_mouse_position(item)
