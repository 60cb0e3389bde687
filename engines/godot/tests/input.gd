extends Case
## Tests the input delay for keys, joypads and the mouse.

var _events: Array[InputEvent] = []


func _input(event: InputEvent) -> void:
	_events.append(event)


## Calls [param ask] in each of the next frames, and returns its answers as a string of digits.
func _poll(count: int, ask: Callable) -> String:
	var seen := ""
	for frame in count:
		await wait_frames(1)
		seen += str(int(ask.call()))
	return seen


func _send(event: InputEvent, properties: Dictionary) -> void:
	Input.parse_input_event(with_properties(event, properties))


func _set_delay(delay_ms: float) -> void:
	Lagfair.set_input_delay(delay_ms)
	await wait_frames(2)


## Returns the space bar's state as one digit, which is the sum of 1 if its action is held, 2 if that action
## was just pressed, and 4 if the key is down.
func _space_state() -> int:
	var was_just_pressed := Input.is_action_just_pressed("ui_accept")
	return int(Input.is_action_pressed("ui_accept")) + 2 * int(was_just_pressed) + 4 * int(Input.is_key_pressed(KEY_SPACE))


func test_a_key_is_as_late_for_polling_as_for_events_and_is_prompt_again_afterwards() -> void:
	var bindings := var_to_str(InputMap.action_get_events("ui_select"))
	await _set_delay(60.0)
	check(Lagfair.get_latency_ms(), 60.0)
	_send(InputEventKey.new(), {"keycode": KEY_SPACE, "pressed": true})
	check(await _poll(5, _space_state), "00075")
	_send(InputEventKey.new(), {"keycode": KEY_SPACE})
	check(await _poll(5, _space_state), "55500")
	check(_events.map(func(event: InputEvent) -> bool: return event.is_action_pressed("ui_accept")), [true, false])

	await _set_delay(0.0)
	check(var_to_str(InputMap.action_get_events("ui_select")), bindings)
	_send(InputEventKey.new(), {"keycode": KEY_SPACE, "pressed": true})
	check(await _poll(2, _space_state), "75")
	_send(InputEventKey.new(), {"keycode": KEY_SPACE})


func test_any_joypads_stick_is_delayed() -> void:
	InputMap.add_action("run")
	InputMap.action_add_event("run", with_properties(InputEventJoypadMotion.new(), {"device": -1, "axis_value": 1.0}))
	await _set_delay(40.0)
	# The digit is 1 for the action plus 2 for the raw axis.
	var stick := func() -> float: return Input.get_action_strength("run") + 2.0 * Input.get_joy_axis(2, JOY_AXIS_LEFT_X)
	_send(InputEventJoypadMotion.new(), {"device": 2, "axis_value": 1.0})
	check(await _poll(4, stick), "0033")
	_send(InputEventJoypadMotion.new(), {"device": 2})
	check(await _poll(4, stick), "3300")
	await _set_delay(0.0)
	check(InputMap.action_get_events("run").map(func(event: InputEvent) -> int: return event.device), [-1])


func test_the_mouse_keeps_its_order_and_its_whole_travel() -> void:
	await _set_delay(50.0)
	for frame in 40:
		_send(InputEventMouseMotion.new(), {"position": Vector2(frame, 0), "relative": Vector2.RIGHT})
		await wait_frames(1)
		check(frame < 3 or Lagfair.get_mouse_position().x < (frame - 1.5) * _stretch())
	await wait_frames(4)
	var travel := 0.0
	for event: InputEventMouseMotion in _events:
		travel += event.relative.x / _stretch()
		check(is_equal_approx(event.position.x / _stretch(), travel - 1.0))
	check(is_equal_approx(travel, 40.0))


## Returns how many of the viewport's units one pixel of the window covers.
func _stretch() -> float:
	return 1.0 / get_viewport().get_final_transform().get_scale().x


func test_a_bot_steers_to_its_goal_by_an_axis() -> void:
	var bot: LagfairBot = add(LagfairBot.new())
	var position := 0.0
	for frame in 75:
		bot.set_axis("ui_left", "ui_right", bot.steer(position, -2.0, 1.0 - frame * 0.02) / 10.0)
		await wait_frames(1)
		var axis := Input.get_axis("ui_left", "ui_right")
		check(absf(axis) < 1.0)
		position += axis * 10.0 * 0.02
	check(absf(position + 2.0) < 0.3)
	bot.set_axis("ui_left", "ui_right", 0.0)
