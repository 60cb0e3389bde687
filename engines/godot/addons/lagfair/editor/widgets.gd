@tool
extends RefCounted
## Creates the controls that the dock is built from.

## A wrapping label would otherwise shrink to one letter a line in a narrow dock.
const MIN_LABEL_WIDTH := 60.0
const DIALOG_WIDTH := 560


## Adds a button that calls [param on_pressed].
static func add_button(parent: Control, text: String, tooltip: String, on_pressed: Callable) -> Button:
	var control := Button.new()
	control.text = text
	control.tooltip_text = tooltip
	control.pressed.connect(on_pressed)
	parent.add_child(control)
	return control


## Adds a label that wraps, and takes whatever width is left.
static func add_label(parent: Control, text := "") -> Label:
	var control := Label.new()
	control.text = text
	control.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	control.custom_minimum_size.x = MIN_LABEL_WIDTH * EditorInterface.get_editor_scale()
	parent.add_child(control)
	return control


## Adds a container that places its children side by side.
static func add_row(parent: Control) -> HBoxContainer:
	var control := HBoxContainer.new()
	parent.add_child(control)
	return control


## Adds a row that goes on to another line when the dock is narrow.
static func add_wrapping_row(parent: Control) -> HFlowContainer:
	var control := HFlowContainer.new()
	parent.add_child(control)
	return control


## Adds a labelled field for a number. [param limits] holds its minimum in x and its maximum in y.
static func add_spin_box(parent: Control, text: String, tooltip: String, limits: Vector2, value: float) -> SpinBox:
	var row := add_row(parent)
	add_label(row, text)
	var control := SpinBox.new()
	control.tooltip_text = tooltip
	control.min_value = limits.x
	control.max_value = limits.y
	control.value = value
	row.add_child(control)
	return control


## Removes and frees all of a control's children.
static func remove_children(parent: Control) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


## Shows a message in a dialog with an OK button.
static func show_message(text: String) -> void:
	var dialog := AcceptDialog.new()
	dialog.title = "Lagfair"
	dialog.dialog_text = text
	dialog.dialog_autowrap = true
	dialog.confirmed.connect(dialog.queue_free)
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.popup_dialog_centered(dialog, Vector2i(DIALOG_WIDTH, 0))
