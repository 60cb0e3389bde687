extends Node

var coyote_time := 0.1
