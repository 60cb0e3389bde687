extends Node
## The fallback for `LagfairRound`. It has the same settings, but never plays a round.

@warning_ignore("unused_signal")
signal round_started
@warning_ignore("unused_signal")
signal round_ended(score: float)

var start_node := NodePath()
var start := &""
var reload_first := true
var reset_autoloads := true
var end_node := NodePath()
var end := &""
var time_limit := 20.0
var score_node := NodePath()
var score := &""
var sent_by_descendants := false
var lower_is_better := false
var span := 0.0
var bot: Script
