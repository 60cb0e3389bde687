extends RefCounted
## The fallback for `LagfairReticle`, which moves the reticle only as the player asks.

var inner := 20.0
var outer := 60.0


func travel(input: Variant, _offset: Variant, _target_travel: Variant, _friction: float, _adhesion: float) -> Variant:
	return input
