extends Case
## A scene with things that cannot be scaled, which waits for an editor to double a speed.


func main() -> void:
	var enemy := add(Enemy.new(), {"name": "Orc", "stats": Stats.new()})
	add(TileMapLayer.new(), {"name": "Floor"})
	var bullets := GDScript.new()
	bullets.source_code = "extends Node\nfunc fire(): return PhysicsServer2D.circle_shape_create()"
	bullets.reload()
	add(bullets.new(), {"name": "Bullets"})
	Lagfair.scale("window", 80)
	while enemy.speed != 20.2:
		await wait_frames(1)
	while Lagfair.get_latency_ms() > 0.0:
		await wait_frames(1)
