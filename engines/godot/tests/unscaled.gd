extends Case
## Tests what a game finds on a platform that has no library.


func main() -> void:
	check(ClassDB.class_exists("LagfairRuntime"), false)
	Lagfair.sample(200.0)
	Lagfair.set_override(200.0)
	Lagfair.settle()
	check([Lagfair.scale("hitbox", 10.0), Lagfair.strength("assist"), Lagfair.get_latency_ms()], [10.0, 0.0, -1.0])
	var magnetism: LagfairMagnetism = LagfairMagnetism.new()
	check(magnetism.bend(Vector2(10, 0), Vector2(5, 5), 0.1, 0.0), Vector2(10, 0))
	var level := add(load("res://with_nodes.tscn").instantiate())
	check(level.get_node("LagfairPlayer").scale("hitbox", 10.0), 10.0)
