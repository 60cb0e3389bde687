class_name Case
extends Node
## The base class of the test scripts, with the helpers that they share. A frame lasts 20 ms.

const PROFILE_PATH := "res://case.toml"


## Waits until this many frames have passed. Call it with `await`.
func wait_frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


## Reports an error, which fails the test, unless the two values are equal.
func check(actual: Variant, expected: Variant = true) -> void:
	if actual != expected:
		push_error("expected %s, and found %s" % [var_to_str(expected), var_to_str(actual)])


## Loads a profile with one group, `g`, which has these targets and this factor at 100 ms.
func use_profile(targets: String, factor_at_100_ms := 2.0) -> void:
	var text := "version = 1\n[[group]]\nname = 'g'\ncurve.points = [[100, %f]]\ntargets = [%s]"
	FileAccess.open(PROFILE_PATH, FileAccess.WRITE).store_string(text % [factor_at_100_ms, targets])
	Lagfair.load_profile(PROFILE_PATH)


## Sets the latency, skips the smoothing, and waits until the scene has been scaled.
func set_latency(latency_ms: float) -> void:
	Lagfair.set_override(latency_ms)
	Lagfair.settle()
	await wait_frames(3)


## Sets a node's properties, adds the node to a parent, and returns it.
func add(node: Node, properties := {}, parent: Node = self) -> Node:
	for property: String in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	return node


## Adds a body with these properties and one collision shape. Returns the shape's node, not the body.
func add_with_shape(body: Node, shape: Resource, properties := {}, parent: Node = self) -> Node:
	add(body, properties, parent)
	var shape_node: Node = CollisionShape2D.new() if shape is Shape2D else CollisionShape3D.new()
	return add(shape_node, {"shape": shape, "name": "Shape"}, body)


## Sets a resource's properties, and returns it.
func with_properties(resource: Resource, properties: Dictionary) -> Resource:
	for property: String in properties:
		resource.set(property, properties[property])
	return resource
