extends RefCounted
## The fallback for `LagfairTimeline`. With no latency nothing is rewound, so it keeps only the latest position.

var _latest: Variant = null


func record(position: Variant) -> void:
	_latest = position


func rewound(_rewind_ms: float) -> Variant:
	return _latest


func clear() -> void:
	_latest = null
