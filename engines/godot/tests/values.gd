extends Case
## Tests the ways in which ordinary games copy, rewrite and save their values.


func test_a_value_is_scaled_before_ready_reads_it() -> void:
	use_profile("{ class = 'Spawned', property = 'speed' }", 0.5)
	await set_latency(100.0)
	check(add(Spawned.new()).velocity, Vector2(50, 0))


func test_a_ramp_with_a_reset_ends_as_designed() -> void:
	for writes in ["", ", writes = 'absolute'", ", writes = 'relative'", ", writes = 'proportional'"]:
		use_profile("{ class = 'Spawned', property = 'speed'%s }" % writes, 0.5)
		await set_latency(100.0)
		var ball := add(Spawned.new())
		for frame in 55:
			ball.speed = 100.0 if frame == 50 else ball.speed + 1.0
			await wait_frames(1)
		await set_latency(0.0)
		check(ball.speed, 104.0)
		ball.free()


func test_a_duplicate_is_scaled_once_from_the_true_base() -> void:
	use_profile("{ class = 'Spawned', property = 'speed' }, { class = 'Spawned' }")
	await set_latency(100.0)
	var first := add(Spawned.new())
	await wait_frames(2)
	var copy := add(first.duplicate())
	var packed := PackedScene.new()
	packed.pack(first)
	var loaded := add(packed.instantiate())
	await wait_frames(2)
	check([copy.speed, copy.scale, loaded.speed, loaded.scale], [200.0, Vector2(2, 2), 200.0, Vector2(2, 2)])
	await set_latency(0.0)
	check([copy.speed, copy.scale, loaded.speed, loaded.scale], [100.0, Vector2.ONE, 100.0, Vector2.ONE])


func test_a_shape_of_the_physics_server_grows_with_its_node() -> void:
	var script := GDScript.new()
	script.source_code = "extends Node2D\nvar shape := PhysicsServer2D.circle_shape_create()"
	script.reload()
	var shower := add(script.new(), {"name": "Shower"})
	PhysicsServer2D.shape_set_data(shower.shape, 8.0)
	use_profile("{ object = 'Shower', property = 'shape' }")
	await set_latency(100.0)
	check(PhysicsServer2D.shape_get_data(shower.shape), 16.0)
	await set_latency(0.0)
	check(PhysicsServer2D.shape_get_data(shower.shape), 8.0)
	PhysicsServer2D.free_rid(shower.shape)


func test_bindings_that_are_saved_under_delay_are_the_games_own() -> void:
	var bindings := var_to_str(InputMap.action_get_events("ui_select"))
	Lagfair.set_input_delay(80.0)
	await wait_frames(5)
	var saver := Timer.new()
	add(saver).start(0.1)
	await saver.timeout
	check(var_to_str(InputMap.action_get_events("ui_select")), bindings)
	await wait_frames(1)


func test_a_game_that_saves_as_it_closes_finds_its_bases() -> void:
	use_profile("{ class = 'Spawned', property = 'speed' }")
	await set_latency(100.0)
	var player := add(Spawned.new())
	get_tree().root.propagate_notification(NOTIFICATION_WM_CLOSE_REQUEST)
	check(player.speed, 100.0)


func test_a_source_that_only_reports_changes_keeps_its_latency() -> void:
	var player := add(LagfairPlayer.new())
	player.set_source(-1.0, true)
	player.sample(80.0)
	await wait_frames(200)
	check(player.get_latency_ms(), 80.0)


func test_a_mistyped_target_and_a_saved_value_are_named() -> void:
	use_profile("{ class = 'Spawned', property = 'speed' }, { object = 'Playr' }", 1.2345)
	await set_latency(100.0)
	var player := add(Spawned.new(), {"name": "Player"})
	await wait_frames(60)
	FileAccess.open("user://slot.json", FileAccess.WRITE).store_string(JSON.stringify({"speed": player.speed}))
	await wait_frames(160)
