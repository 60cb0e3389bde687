@tool
extends RefCounted
## Changes the profile and the game's scripts, as actions that the editor can undo.

## Emitted when the profile or a script has been written.
signal changed

const Widgets := preload("widgets.gd")

var _history: EditorUndoRedoManager


func _init(history: EditorUndoRedoManager) -> void:
	_history = history


## Returns the profile's `res://` path. The project setting may hold that path or the file's UID.
func profile_path() -> String:
	var path: String = ProjectSettings.get_setting("lagfair/profile")
	if path.begins_with("uid://"):
		return ResourceUID.get_id_path(ResourceUID.text_to_id(path))
	return path


## Returns the profile's text, which is empty if there is no profile yet.
func read_profile() -> String:
	return read(profile_path())


## Returns a file's text, with any edits in the script editor that are not saved yet.
func read(path: String) -> String:
	var code_edit := _find_code_edit(path)
	if code_edit:
		return code_edit.text
	if not FileAccess.file_exists(path):
		return ""
	return FileAccess.get_file_as_string(path)


## Writes several files as one undoable action. [param texts] maps each path to its new text.
func write(action: String, texts: Dictionary) -> void:
	_history.create_action(action, UndoRedo.MERGE_DISABLE, self)
	for path: String in texts:
		_history.add_do_method(self, "_replace", path, read(path), texts[path])
		_history.add_undo_method(self, "_replace", path, texts[path], read(path))
	_history.commit_action()


## Saves an [param edit] that [LagfairProject] returned. It holds either the profile's new `text`, or an `error`
## to show. [param scripts] maps paths to new texts, which are written in the same action.
func write_profile(action: String, edit: Dictionary, scripts := {}) -> void:
	if edit.has("error"):
		Widgets.show_message("%s: %s" % [profile_path(), edit.error])
		return
	write(action, scripts.merged({profile_path(): edit.text}))


## Adds a group for one of [method LagfairProject.get_choices]. A constant first becomes a variable.
func add_group(choice: Dictionary) -> void:
	var scripts := {}
	var chosen := choice.duplicate(true)
	if choice.is_constant:
		var path: String = choice["script"]
		var conversion := LagfairProject.make_variable(path, read(path), choice.target.property)
		if conversion:
			scripts[path] = conversion.source
			chosen.target.property = conversion.variable
	write_profile("Scale " + choice.label, LagfairProject.add_group(read_profile(), chosen), scripts)


## Fills a menu with the things that can be scaled about a node or a script.
func fill_choice_menu(menu: PopupMenu, object: Object) -> void:
	menu.clear()
	for choice in LagfairProject.get_choices(object):
		var suffix := " (makes it a variable)" if choice.is_constant else ""
		menu.add_item(choice.what + suffix)
		menu.set_item_metadata(menu.item_count - 1, choice)
	# A menu can be filled many times, but must be connected only once.
	if not menu.has_meta("is_connected"):
		menu.set_meta("is_connected", true)
		menu.index_pressed.connect(func(index: int) -> void: add_group(menu.get_item_metadata(index)))


## Writes a file, unless it no longer holds the [param expected] text. An empty text deletes the file,
## which undoes its creation.
func _replace(path: String, expected: String, text: String) -> void:
	if read(path) != expected:
		Widgets.show_message("%s has been changed since, so it was left as it is." % path)
		return
	# Writing to a temporary file first keeps the old file whole if the write fails.
	var temporary_path := path + ".tmp"
	var file := FileAccess.open(temporary_path, FileAccess.WRITE)
	var is_written := file != null and file.store_string(text)
	# Dropping the reference closes the file, which must happen before it is renamed.
	file = null
	if not is_written or DirAccess.rename_absolute(temporary_path, path) != OK:
		Widgets.show_message("%s cannot be written." % path)
		return
	if text.is_empty():
		DirAccess.remove_absolute(path)
	var code_edit := _find_code_edit(path)
	if code_edit:
		code_edit.text = text
		code_edit.tag_saved_version()
	if ResourceLoader.has_cached(path):
		# This makes the editor compile a changed script again.
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	EditorInterface.get_resource_filesystem().update_file(path)
	changed.emit()


## Returns the script editor's text box for a file, or null if the file is not open.
func _find_code_edit(path: String) -> CodeEdit:
	for editor in EditorInterface.get_script_editor().get_open_script_editors():
		if editor.get_meta("_edit_res_path", "") == path:
			return editor.get_base_editor() as CodeEdit
	return null
