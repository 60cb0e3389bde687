extends Case
## Tests which values are scaled, and that they are restored exactly.


func test_golden_vectors() -> void:
	Lagfair.set_override(-1.0)
	Lagfair.load_profile("res://golden/profile.toml")
	await wait_frames(100)
	var magnetism := LagfairMagnetism.new()
	var file := FileAccess.open("res://golden/vectors.csv", FileAccess.READ)
	var rows := file.get_as_text().strip_edges().split("\n").slice(1)
	check(rows.size(), 360)
	for line in rows:
		var row := line.split_floats(",")
		Lagfair.sample(row[1])
		var assist := Lagfair.strength("assist")
		var ghost := LagfairDecorators.new().future(Lagfair, Vector2(1, 0), Vector2(100, 0), assist)
		var actual := [
			Lagfair.get_latency_ms(),
			Lagfair.scale("hitbox", 10.0),
			Lagfair.scale("speed", Vector3.ONE * 8.0).z,
			Lagfair.get_rewind_ms("warp_ms", 90.0),
			magnetism.bend(Vector2(10, 0), Vector2(5, 5), 0.1, assist).y,
			LagfairReticle.new().travel(Vector2(4, 0), Vector2(30, 0), Vector2(1, 2), assist, assist).x,
			LagfairSteering.new().push(Vector2.ZERO, Vector2(10, 0), [Vector2(50, 10)], [Vector2(-200, 0)], assist).y,
			ghost.get("position", Vector2.ZERO).x,
		]
		for column in actual.size():
			# The expected results follow the row's time and sample.
			var expected := row[column + 2]
			if absf(actual[column] - expected) > 1e-6 * maxf(1.0, absf(expected)):
				check(actual, line)
				return
		await wait_frames(1)


func test_paths_groups_classes_and_autoloads_are_scaled_and_restored_exactly() -> void:
	var enemy := add(Enemy.new())
	var grouped := add(Node3D.new(), {"scale": Vector3(0.1, 0.2, 0.3)})
	grouped.add_to_group("big")
	use_profile("""{ class = 'Enemy', property = 'speed' }, { object = 'Run/Case/*', class = 'Enemy', property = 'lives' },
		{ class = 'group:big', axes = 'xz' }, { object = 'Tuning', property = 'coyote_time' },
		{ class = 'Enemy', property = 'reach' }, { attribute = 'game_speed' }""")
	await set_latency(100.0)
	check([enemy.speed, enemy.lives, enemy.reach, Tuning.coyote_time, Engine.time_scale], [20.2, 6, 6.0, 0.2, 2.0])
	check(grouped.scale, Vector3(0.2, 0.2, 0.6))
	check(Lagfair.get_base(enemy, "speed"), 10.1)
	await set_latency(37.0)
	Lagfair.set_enabled(false)
	check([enemy.speed, enemy.lives, enemy.reach, Tuning.coyote_time, Engine.time_scale], [10.1, 3, 4.0, 0.1, 1.0])
	check(grouped.scale, Vector3(0.1, 0.2, 0.3))
	Lagfair.set_enabled(true)


func test_nodes_that_spawn_leave_and_die() -> void:
	use_profile("{ class = 'Enemy', property = 'speed' }")
	await set_latency(100.0)
	var pooled := add(Enemy.new())
	pooled.speed = 3.0
	add(Enemy.new()).queue_free()
	await wait_frames(1)
	check(pooled.speed, 6.0)
	remove_child(pooled)
	await wait_frames(1)
	check(pooled.speed, 3.0)
	add_child(pooled)
	pooled.reparent(add(Node.new()))
	await wait_frames(1)
	check(pooled.speed, 6.0)


func test_a_value_that_the_game_also_writes() -> void:
	var ball := add(Enemy.new(), {"speed": 10.0})
	use_profile("{ class = 'Enemy', property = 'speed', writes = 'relative' }", 0.5)
	await set_latency(100.0)
	for frame in 20:
		ball.speed += 1.0
		await wait_frames(1)
	check(ball.speed, 15.0)


func test_a_hitbox_grows_and_neither_its_sprite_nor_a_shared_shape_does() -> void:
	var shared := with_properties(CircleShape2D.new(), {"radius": 7.3})
	var hitbox := add_with_shape(Area2D.new(), shared, {"name": "Target"})
	var other := add_with_shape(Area2D.new(), shared)
	var sprite := add(Sprite2D.new(), {}, hitbox.get_parent())
	use_profile("{ object = 'Target*', children = ['Shape'], writes = 'absolute' }")
	await set_latency(0.0)
	check(hitbox.shape, shared)
	await set_latency(100.0)
	check([hitbox.shape.radius, other.shape, sprite.scale], [shared.radius * 2.0, shared, Vector2.ONE])
	var twin := add(hitbox.get_parent().duplicate(), {"name": "Target2"})
	await wait_frames(2)
	check(twin.get_node("Shape").shape.radius, shared.radius * 2.0)
	twin.free()
	await wait_frames(2)
	check(is_equal_approx(shared.radius, 7.3))
	shared.radius = 5.0
	await wait_frames(2)
	check(hitbox.shape.radius, 10.0)
	await set_latency(0.0)
	check([hitbox.shape, shared.radius], [shared, 5.0])


func test_a_shared_resource_is_scaled_for_one_node_and_stays_shared_otherwise() -> void:
	var stats := Stats.new()
	stats.health = 80
	var boss := add(Enemy.new(), {"name": "Boss", "stats": stats})
	use_profile("{ object = 'Boss', property = 'stats:speed' }")
	await set_latency(100.0)
	boss.stats.health -= 30
	await wait_frames(2)
	check([boss.stats.speed, stats.speed, stats.health], [10.0, 5.0, 50])
	await set_latency(0.0)
	check([boss.stats, stats.speed], [stats, 5.0])


func test_every_kind_of_shape_is_resized_and_restored() -> void:
	var triangle := PackedVector2Array([Vector2(0.1, 0), Vector2(4.1, 0), Vector2(2.1, 6)])
	var polygon := add(CollisionPolygon2D.new(), {"polygon": triangle}, add(Area2D.new()))
	var prism := add(CollisionPolygon3D.new(), {"polygon": triangle}, add(Area3D.new()))
	var capsule := add_with_shape(Area3D.new(), CapsuleShape3D.new())
	var corners := PackedVector3Array([Vector3.ZERO, Vector3(2, 0, 0), Vector3(0, 2, 0), Vector3(0, 0, 2)])
	var hull := add_with_shape(Area3D.new(), with_properties(ConvexPolygonShape3D.new(), {"points": corners}))
	use_profile("{ class = 'Area2D' }, { class = 'Area3D' }", 3.0)
	await set_latency(41.0)
	await set_latency(100.0)
	check(polygon.polygon[2].is_equal_approx(Vector2(2.1, 12)))
	check([prism.depth, capsule.shape.radius, capsule.shape.height], [3.0, 1.5, 6.0])
	check(hull.shape.points[1], Vector3(4, -2, -2))
	await set_latency(0.0)
	check([polygon.polygon, prism.polygon, hull.shape.points, capsule.shape.radius], [triangle, triangle, corners, 0.5])


func test_a_body_grows_by_its_parts_and_is_never_scaled() -> void:
	var shape := add_with_shape(StaticBody3D.new(), BoxShape3D.new(), {"name": "Ledge"})
	var mesh := add(MeshInstance3D.new(), {"position": Vector3(1, 1, 0)}, shape.get_parent())
	var rock := add(MeshInstance3D.new(), {"name": "Rock"})
	var under_mesh := add_with_shape(StaticBody3D.new(), BoxShape3D.new(), {}, rock)
	use_profile("{ object = 'Ledge', axes = 'xz' }, { object = 'Rock' }")
	await set_latency(100.0)
	check([shape.shape.size, mesh.scale, mesh.position], [Vector3(2, 1, 2), Vector3(2, 1, 2), Vector3(2, 1, 0)])
	check([rock.scale, under_mesh.shape.size], [Vector3(2, 2, 2), Vector3(2, 2, 2)])
	for body: Node3D in [shape.get_parent(), under_mesh.get_parent()]:
		check(body.global_basis.get_scale(), Vector3.ONE)
	var late := add(MeshInstance3D.new(), {}, shape.get_parent())
	await wait_frames(1)
	check(late.scale, Vector3(2, 1, 2))


func test_a_solid_waits_for_the_player_to_leave_its_way() -> void:
	var wall := add_with_shape(StaticBody2D.new(), RectangleShape2D.new(), {"name": "Solid"})
	var beside := add_with_shape(CharacterBody2D.new(), CircleShape2D.new(), {"position": Vector2(24, 0)})
	var ledge := add_with_shape(StaticBody3D.new(), BoxShape3D.new(), {"name": "Solid3D"})
	var on_top := add_with_shape(RigidBody3D.new(), BoxShape3D.new(), {"position": Vector3(0, 1, 0)})
	use_profile("{ object = 'Solid*', axes = 'xz' }")
	await set_latency(0.0)
	await wait_frames(30)
	await set_latency(100.0)
	check([wall.shape.size.x, ledge.shape.size.x], [20.0, 2.0])
	check(on_top.global_position.distance_to(Vector3(0, 1, 0)) < 0.05)
	beside.get_parent().position.x = 40.0
	await wait_frames(3)
	check(wall.shape.size.x, 40.0)


func test_each_player_scales_their_own_nodes_and_nobody_the_shared_ones() -> void:
	use_profile("{ class = 'Enemy', property = 'speed' }")
	await set_latency(0.0)
	var shared := add(Enemy.new(), {"speed": 1.0})
	var own := add(Enemy.new(), {"speed": 1.0})
	var player := add(LagfairPlayer.new(), {}, own)
	player.sample(50.0)
	player.settle()
	check([own.speed, shared.speed, player.get_factors()], [1.5, 1.0, {"g": 1.5}])
	player.free()
	await wait_frames(1)
	check(own.speed, 1.0)


func test_signals_and_a_profile_that_changes_on_disk() -> void:
	var enemy := add(Enemy.new(), {"speed": 1.0})
	use_profile("{ class = 'Enemy', property = 'speed' }")
	await set_latency(0.0)
	Lagfair.set_override(100.0)
	check(await Lagfair.latency_changed, 100.0)
	await Lagfair.help_changed
	var edited := FileAccess.get_file_as_string(PROFILE_PATH).replace("2.0", "3.0")
	FileAccess.open("res://edited.toml", FileAccess.WRITE).store_string(edited)
	DirAccess.rename_absolute("res://edited.toml", PROFILE_PATH)
	while enemy.speed != 3.0:
		await wait_frames(1)


func test_grace_and_time_warp() -> void:
	var jump := LagfairGrace.new()
	var past := LagfairTimeline.new()
	for frame in 5:
		await wait_frames(1)
		jump.set_possible(frame < 2, 0.0)
		past.record(Vector2(frame, 0))
	check(jump.press(50.0), true)
	check(jump.press(50.0), false)
	check(past.rewound(30.0), Vector2(2.5, 0))
	check(past.rewound(500.0), null)
