extends Case
## A menu adds a level, whose score is deep in an autoload and whose state would leak between rounds.

const LEVEL := """extends Node
var starts := 0
var prize := 1
func new_game() -> void:
	starts += 1
	Tuning.stats.perfect += roundi(prize * starts * Engine.time_scale)
	Engine.time_scale = 0.5
"""


func main() -> void:
	use_profile("{ class = 'Enemy', property = 'speed' }")
	FileAccess.open("res://level.gd", FileAccess.WRITE).store_string(LEVEL)
	var level: Node = load("res://level.gd").new()
	var declared := {"start": &"new_game", "score": &"Tuning:stats:perfect", "time_limit": 0.1}
	add(LagfairRound.new(), declared, level).owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	ResourceSaver.save(scene, "res://level.tscn")
	add(load("res://level.tscn").instantiate(), {"prize": 10})
	await wait_frames(500)
	check(get_child_count(), 1)
