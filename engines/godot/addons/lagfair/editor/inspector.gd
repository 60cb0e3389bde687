@tool
extends EditorInspectorPlugin
## Adds "Scale this" to the inspector, for a node or a script and for each of its exported numbers.

const Documents := preload("documents.gd")

var _documents: Documents
## What can be scaled about the object that the inspector shows.
var _choices: Array[Dictionary] = []


func _init(documents: Documents) -> void:
	_documents = documents


func _can_handle(object: Object) -> bool:
	return object is Node or object is Script


func _parse_begin(object: Object) -> void:
	_choices = LagfairProject.get_choices(object)
	if _choices.is_empty():
		return
	var menu := MenuButton.new()
	menu.text = "Scale this for latency..."
	menu.tooltip_text = "Adds its size, hitbox, motion or one of its numbers to Lagfair's profile."
	menu.flat = false
	_documents.fill_choice_menu(menu.get_popup(), object)
	add_custom_control(menu)


func _parse_property(
	_object: Object, _type: Variant.Type, property: String, _hint: PropertyHint, _text: String, _usage: int, _wide: bool
) -> bool:
	for choice in _choices:
		if choice.target.get("property") == property:
			var button := Button.new()
			button.text = "Scale this"
			button.tooltip_text = "Adds %s to Lagfair's profile." % property
			button.size_flags_horizontal = Control.SIZE_SHRINK_END
			button.pressed.connect(_documents.add_group.bind(choice))
			add_property_editor(property, button, true)
	# False keeps Godot's own editor for the property.
	return false
