extends RefCounted
## The fallback for `LagfairMagnetism`, which never bends a shot.

var cone := 0.3
var reach := INF
var turn_rate := 3.0
var hysteresis := 0.03


func pick(_origin: Variant, _aim: Variant, _positions: Variant, _held: int) -> int:
	return -1


func bend(velocity: Variant, _offset: Variant, _delta: float, _strength: float) -> Variant:
	return velocity


static func turn_toward(direction: Variant, _goal: Variant, _most: float) -> Variant:
	return direction
