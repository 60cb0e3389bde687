extends Case
## Tests that a node's motion is halved, whatever moves the node.


func _halve_motion() -> void:
	use_profile("{ object = 'Mover*', property = '@motion' }", 0.5)
	await set_latency(100.0)


func _node_from_source(source: String) -> Node:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script.new()


func _check_near(actual: float, expected: float, tolerance: float) -> void:
	if absf(actual - expected) > tolerance:
		check(actual, expected)


func test_a_constant_speed_and_then_a_teleport() -> void:
	await _halve_motion()
	for callback in ["_process", "_physics_process"]:
		var source := "extends Node2D\nfunc %s(delta): position.x += 200 * delta" % callback
		var mover := add(_node_from_source(source), {"name": "Mover"})
		await wait_frames(50)
		_check_near(mover.position.x, 100.0, 4.1)
		mover.position.x = -1000.0
		await wait_frames(10)
		_check_near(mover.position.x, -980.0, 4.1)
		mover.free()


func test_a_rigid_body_with_a_velocity_from_its_spawner() -> void:
	await _halve_motion()
	var settings := {"name": "Mover", "linear_velocity": Vector2(200, 0), "gravity_scale": 0.0}
	settings.linear_damp_mode = RigidBody2D.DAMP_MODE_REPLACE
	var mover := add_with_shape(RigidBody2D.new(), CircleShape2D.new(), settings).get_parent()
	await wait_frames(100)
	_check_near(mover.position.x, 200.0, 6.1)


func test_a_thrown_body_keeps_its_arc() -> void:
	await _halve_motion()
	var settings := {"linear_velocity": Vector3(4, 8, 0), "collision_mask": 0}
	settings.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	var plain := add_with_shape(RigidBody3D.new(), SphereShape3D.new(), settings).get_parent()
	var mover := add_with_shape(RigidBody3D.new(), SphereShape3D.new(), settings.merged({"name": "Mover"})).get_parent()
	await wait_frames(70)
	var reached: Vector3 = plain.position
	await wait_frames(70)
	_check_near(mover.position.distance_to(reached), 0.0, 0.3)


func test_a_character_jumps_as_high_in_twice_the_time() -> void:
	await _halve_motion()
	var source := "extends CharacterBody2D\nfunc _physics_process(delta):\n\tvelocity.y += 1000 * delta\n\tmove_and_slide()"
	var settings := {"name": "Mover", "velocity": Vector2(0, -500)}
	var mover := add_with_shape(_node_from_source(source), CircleShape2D.new(), settings).get_parent()
	await wait_frames(50)
	_check_near(mover.position.y, -125.0, 12.0)
	_check_near(mover.velocity.y, 0.0, 30.0)


func test_a_character_that_jumps_as_it_lands_jumps_half_as_often() -> void:
	await _halve_motion()
	add_with_shape(StaticBody2D.new(), WorldBoundaryShape2D.new(), {"position": Vector2(0, 10)})
	var source := """extends CharacterBody2D
var jumps := 0
func _physics_process(delta):
	jumps += int(is_on_floor())
	velocity.y = -250.0 if is_on_floor() else velocity.y + 1000 * delta
	move_and_slide()"""
	var mover := add_with_shape(_node_from_source(source), CircleShape2D.new(), {"name": "Mover"}).get_parent()
	await wait_frames(480)
	_check_near(mover.jumps, 10.0, 1.0)


func test_a_tween_is_named_and_arrives() -> void:
	await _halve_motion()
	var mover := add(Node2D.new(), {"name": "MoverByTween"})
	await create_tween().tween_property(mover, "position:x", 300.0, 1.0).finished
	await wait_frames(2)
	check(mover.position.x, 300.0)
