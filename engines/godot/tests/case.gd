class_name Case
extends Node
## What tests share. A frame is 20 ms.


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


func check(found: Variant, expected: Variant = true) -> void:
	if found != expected:
		push_error("expected %s, and found %s" % [var_to_str(expected), var_to_str(found)])


## One group that follows these targets, with a factor of `at_100_ms` at 100 ms.
func use(targets: String, at_100_ms := 2.0) -> void:
	var text := "version = 1\n[[group]]\nname = 'g'\ncurve.points = [[100, %f]]\ntargets = [%s]"
	FileAccess.open("res://case.toml", FileAccess.WRITE).store_string(text % [at_100_ms, targets])
	Lagfair.load_profile("res://case.toml")


func move_to(latency_ms: float) -> void:
	Lagfair.set_override(latency_ms)
	Lagfair.settle()
	await frames(3)


func add(node: Node, properties := {}, parent: Node = self) -> Node:
	for property: String in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	return node


func with_shape(body: Node, shape: Resource, properties := {}, parent: Node = self) -> Node:
	var holder: Node = CollisionShape2D.new() if shape is Shape2D else CollisionShape3D.new()
	return add(holder, {"shape": shape, "name": "Shape"}, add(body, properties, parent))


func made(resource: Resource, properties: Dictionary) -> Resource:
	for property: String in properties:
		resource.set(property, properties[property])
	return resource
