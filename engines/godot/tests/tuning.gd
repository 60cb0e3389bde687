extends Node
## An autoload with a value to scale, and a score inside a dictionary.

var coyote_time := 0.1
var stats := {"perfect": 0}
