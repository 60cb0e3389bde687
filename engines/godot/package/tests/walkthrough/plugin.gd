@tool
extends EditorPlugin
## Takes a game from a freshly unzipped addon to an applied curve, only by pressing the dock's buttons.
##
## WALKTHROUGH_PICK names the suggestion to accept. WALKTHROUGH_TRIALS may set the number of trials,
## and WALKTHROUGH_PICTURE a file for a picture of the editor. WALKTHROUGH_ONLY_PICK stops after the pick.

const PROFILE := "res://lagfair.toml"

var _dock: Control


func _ready() -> void:
	if OS.has_environment("WALKTHROUGH_PICK"):
		await _walk_through()
		get_tree().quit()


func _walk_through() -> void:
	await _wait_frames(10)
	# The editor opens the main scene by itself, once it has scanned the project.
	while EditorInterface.get_resource_filesystem().is_scanning() or EditorInterface.get_edited_scene_root() == null:
		await _wait_frames(1)
	EditorInterface.set_plugin_enabled("lagfair", true)
	ProjectSettings.save()
	EditorInterface.open_scene_from_path("res://level.tscn")
	await _wait_frames(5)
	_dock = EditorInterface.get_base_control().find_children("Lagfair", "ScrollContainer", true, false)[0]

	await _press("Check project")
	_print_dock("checked")
	while _find_button("Fix"):
		await _press("Fix")
	await _press("Scale this", OS.get_environment("WALKTHROUGH_PICK"))
	if OS.has_environment("WALKTHROUGH_ONLY_PICK"):
		return
	await _press("Add round and bot")
	if OS.has_environment("WALKTHROUGH_TRIALS"):
		# Short rounds keep a test quick.
		EditorInterface.get_edited_scene_root().get_node("LagfairRound").time_limit = 5.0
		_dock.calibrate.find_children("*", "SpinBox", true, false)[0].value = OS.get_environment("WALKTHROUGH_TRIALS").to_int()
	await _press("Calibrate with the bot")
	while _find_button("Stop").is_visible_in_tree():
		await get_tree().create_timer(0.2).timeout
	_print_dock("calibrated")

	var before := FileAccess.get_file_as_string(PROFILE)
	await _press("Apply anyway" if _find_button("Apply anyway") else "Apply")
	var applied := FileAccess.get_file_as_string(PROFILE)
	var history := get_undo_redo().get_history_undo_redo(EditorUndoRedoManager.GLOBAL_HISTORY)
	history.undo()
	var is_undone := FileAccess.get_file_as_string(PROFILE) == before
	history.redo()
	if applied != before and is_undone and FileAccess.get_file_as_string(PROFILE) == applied:
		print("applied, undone and redone")
	if OS.has_environment("WALKTHROUGH_PICTURE"):
		EditorInterface.edit_node(EditorInterface.get_edited_scene_root().get_node("LagfairAutopilot"))
		await _wait_frames(10)
		_dock.scroll_vertical = 10000
		await _wait_frames(10)
		get_viewport().get_texture().get_image().save_png(OS.get_environment("WALKTHROUGH_PICTURE"))


func _wait_frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


## Returns the button with this text. With [param beside], its row must start with that label.
func _find_button(text: String, beside := "") -> Button:
	for button: Button in _dock.find_children("*", "Button", true, false):
		var first := button.get_parent().get_child(0)
		if button.text == text and (beside.is_empty() or first.text.begins_with(beside)):
			return button
	return null


## Presses a button, and reports an error if it is missing or if it opens a message.
func _press(text: String, beside := "") -> void:
	var button := _find_button(text, beside)
	if button == null or button.disabled:
		push_error("The dock has no button \"%s\" %s to press." % [text, beside])
		return
	for tab: Node in [_dock, _dock.get_parent()]:
		tab.show()
	button.pressed.emit()
	await _wait_frames(3)
	for dialog: AcceptDialog in get_tree().root.find_children("*", "AcceptDialog", true, false):
		if dialog.visible and dialog.title == "Lagfair":
			push_error(dialog.dialog_text)


func _print_dock(stage: String) -> void:
	for label: Label in _dock.find_children("*", "Label", true, false):
		if label.is_visible_in_tree() and label.text:
			print(stage, ": ", label.text)
