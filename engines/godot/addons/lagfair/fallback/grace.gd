extends RefCounted
## The fallback for `LagfairGrace`. A game may rely on coyote time and input buffering even with no latency,
## so this one does the same work as the library's class.

const NEVER := -INF

var _is_possible := false
## Whether the action has already happened since it last became possible.
var _has_acted := false
## When the action stopped being possible without having happened. Coyote time counts from here.
var _missed_at_ms := NEVER
## When the player last pressed too early. The input buffer counts from here.
var _buffered_at_ms := NEVER


## Tells the timer whether the action is possible. Returns true if a buffered press takes effect now.
func set_possible(possible: bool, buffer_ms: float) -> bool:
	var now_ms := _now_ms()
	var has_buffered_press := now_ms - _buffered_at_ms < buffer_ms
	var should_act := possible and has_buffered_press and not _has_acted
	if _is_possible and not possible:
		_missed_at_ms = NEVER if _has_acted else now_ms
	if should_act:
		_buffered_at_ms = NEVER
	_has_acted = possible and (_has_acted or should_act)
	_is_possible = possible
	return should_act


## Reports a press, and returns true if the action should happen.
func press(coyote_ms: float) -> bool:
	var now_ms := _now_ms()
	var is_in_coyote_time := now_ms - _missed_at_ms < coyote_ms
	var should_act := _is_possible or is_in_coyote_time
	_has_acted = _is_possible
	_missed_at_ms = NEVER
	_buffered_at_ms = NEVER if should_act else now_ms
	return should_act


func _now_ms() -> float:
	return Time.get_ticks_usec() / 1000.0
