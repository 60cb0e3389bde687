extends RefCounted
## The fallback for `LagfairSteering`, which never pushes.

var clearance := 40.0
var top_speed := 200.0
var horizon := 0.5


func push(position: Variant, _velocity: Variant, _threats: Variant, _velocities: Variant, _strength: float) -> Variant:
	# This gives a zero vector of the same type, whether that is Vector2 or Vector3.
	return position * 0.0
