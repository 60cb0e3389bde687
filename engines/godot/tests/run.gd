extends Node
## Runs the script that is named after `--`: each `test_` method on a fresh node, or else `main`.


func _ready() -> void:
	Lagfair.use_frame_clock()
	var script: Script = load("res://%s.gd" % OS.get_cmdline_user_args()[0])
	for method in script.get_script_method_list():
		if method.name == "main" or method.name.begins_with("test_"):
			var case: Node = script.new()
			case.name = "Case"
			add_child(case)
			await case.wait_frames(2)
			await case.call(method.name)
			print("finished ", method.name)
			case.free()
			Lagfair.set_input_delay(0.0)
	print("all finished")
	get_tree().quit()
