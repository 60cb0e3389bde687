extends Case
## Tests the changes that the dock makes to scripts.


func _result_of(source: String) -> Variant:
	var script := GDScript.new()
	script.source_code = source
	check(script.reload(), OK)
	return script.new().result()


func test_a_constant_becomes_a_variable_that_behaves_alike() -> void:
	var sources := {
		"const SPEED = 7\nfunc result(): return SPEED / 2": "SPEED",
		"const SPEED: float = 7\nvar half = SPEED / 2\nfunc result(): return half": "SPEED",
		"const SPEED = 7\nconst DASH = SPEED * 2\nfunc result(): return [SPEED, DASH, 'SPEED']": "scaled_speed",
		"const SPEED = 7\nstatic func top(): return SPEED\nfunc result(): return SPEED + top()": "scaled_speed",
		"const SPEED = 7\nfunc result():\n\tmatch 7:\n\t\tSPEED:\n\t\t\treturn SPEED": "scaled_speed",
	}
	for source: String in sources:
		var conversion := LagfairProject.make_variable("res://none.gd", source, "SPEED")
		check(conversion.variable, sources[source])
		check(_result_of(conversion.source), _result_of(source))


func test_the_mouse_is_asked_for_through_lagfair() -> void:
	var before := "look_at(get_global_mouse_position())\nvar at = $Gun.get_local_mouse_position() # get_mouse_position()"
	var after := "look_at(Lagfair.get_global_mouse_position(self))\nvar at = Lagfair.get_local_mouse_position($Gun)"
	check(LagfairProject.delay_mouse(before), after + " # get_mouse_position()")
