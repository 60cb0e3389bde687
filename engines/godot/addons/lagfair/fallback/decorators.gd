extends RefCounted
## The fallback for `LagfairDecorators`, which never has a gauge or a ghost to show.

var full_ms := 250.0
var full_jitter_ms := 30.0
var uplink_share := 0.5
var fade_ms := Vector2.ZERO


func round_trip(_player: Node) -> Dictionary:
	return {}


func jitter(_player: Node) -> Dictionary:
	return {}


func uplink(_player: Node) -> Dictionary:
	return {}


func downlink(_player: Node) -> Dictionary:
	return {}


func between(_actor: Node, _watcher: Node) -> Dictionary:
	return {}


func past(_player: Node, _timeline: RefCounted, _strength: float) -> Dictionary:
	return {}


func future(_player: Node, _position: Variant, _velocity: Variant, _strength: float) -> Dictionary:
	return {}
