extends Node
## An autoload that counts hits and shots.

var stats := {"hits": 0, "shots": 0}
