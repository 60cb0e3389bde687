extends Case
## Fires three bullets past a scaled target in each round: a hit, a graze and a clear miss.

signal over

var _target: Node


func main() -> void:
	use_profile("{ object = 'Target' }", 2.0)
	var circle := with_properties(CircleShape2D.new(), {"radius": 20.0})
	_target = add_with_shape(Area2D.new(), circle, {"name": "Target"})
	var rounds := add(LagfairRound.new(), {"start": &"play", "end": &"over"})
	for round in 4:
		await rounds.round_ended
	await wait_frames(1)


func play() -> void:
	await wait_frames(3)
	var touching: float = _target.shape.radius + 2.0
	for aside: float in [0.2, 1.0, 2.0]:
		var circle := with_properties(CircleShape2D.new(), {"radius": 2.0})
		var start := {"position": Vector2(-200.0, aside * touching)}
		var bullet: Node2D = add_with_shape(Area2D.new(), circle, start).get_parent()
		while bullet.position.x < 200.0 and bullet.position.length() > 0.9 * touching:
			bullet.position.x += 9.0
			await get_tree().physics_frame
		bullet.free()
		await wait_frames(2)
	over.emit()
