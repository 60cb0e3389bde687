@tool
extends VBoxContainer
## The dock's first step, which lists the profile's groups and helps to choose what to scale.

const Documents := preload("documents.gd")
const Widgets := preload("widgets.gd")

var _documents: Documents
var _groups := VBoxContainer.new()
var _findings := VBoxContainer.new()
var _file_dialog := EditorFileDialog.new()
var _choice_menu := PopupMenu.new()
## The text of the profile whose groups are listed, or null before the first listing.
var _shown_profile: Variant = null
var _has_checked := false


func _init(documents: Documents) -> void:
	_documents = documents
	add_child(_groups)
	var buttons := Widgets.add_wrapping_row(self)
	Widgets.add_button(buttons, "Check project", "Suggests what to scale, and lists problems.", check_project)
	Widgets.add_button(
		buttons, "Pick a file...", "Scales every instance of a scene or a script.", _file_dialog.popup_file_dialog
	)
	add_child(_findings)
	_file_dialog.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	_file_dialog.add_filter("*.tscn, *.scn, *.gd", "Scenes and scripts")
	_file_dialog.file_selected.connect(_on_file_selected)
	add_child(_file_dialog)
	add_child(_choice_menu)
	documents.changed.connect(_refresh.call_deferred)


## Lists the profile's groups again if its text has changed.
func refresh_groups() -> void:
	var text := _documents.read_profile()
	if text == _shown_profile:
		return
	_shown_profile = text
	Widgets.remove_children(_groups)
	var latency_ms: float = ProjectSettings.get_setting("lagfair/playtest/top_latency_ms")
	var profile := LagfairProject.read_profile(text, latency_ms)
	if profile.has("error"):
		Widgets.add_label(_groups, "%s: %s" % [_documents.profile_path(), profile.error])
	elif profile.groups.is_empty():
		Widgets.add_label(_groups, "Nothing is scaled yet. Check the project, or use \"Scale this\" in the inspector.")
	for group: Dictionary in profile.get("groups", []):
		_add_group_row(group, latency_ms)


## Looks through the project's scenes and scripts, and lists suggestions and problems.
func check_project() -> void:
	_has_checked = true
	Widgets.remove_children(_findings)
	var findings := LagfairProject.check(_documents.read_profile())
	if findings.is_empty():
		Widgets.add_label(_findings, "No problems, and nothing more to suggest.")
	for finding in findings:
		if finding.kind == "Suggestion":
			_add_suggestion_row(finding)
		else:
			_add_problem_row(finding)


func _add_group_row(group: Dictionary, latency_ms: float) -> void:
	var row := Widgets.add_row(_groups)
	Widgets.add_label(row, "%s\n%.2f at %.0f ms" % [group.name, group.value, latency_ms])
	var tooltip := "Whether more or less of it is easier. Changing that starts its curve afresh."
	Widgets.add_button(row, "More" if group.grows else "Less", tooltip, _reverse_group.bind(group))
	Widgets.add_button(row, "Remove", "Stops scaling it.", _remove_group.bind(group.name))


func _add_suggestion_row(finding: Dictionary) -> void:
	var row := Widgets.add_row(_findings)
	var label := Widgets.add_label(row, finding.text)
	var tooltip := "Adds it to the profile."
	if finding.choice.is_constant:
		label.text += " (a constant)"
		tooltip = "Makes it a variable, and scales that."
	Widgets.add_button(row, "Scale this", tooltip, _documents.add_group.bind(finding.choice))


func _add_problem_row(finding: Dictionary) -> void:
	var row := Widgets.add_row(_findings)
	var label := Widgets.add_label(row, finding.text)
	label.add_theme_color_override("font_color", get_theme_color("warning_color", "Editor"))
	if finding.kind == "Input":
		Widgets.add_button(row, "Fix", "Makes this change in the script.", _delay_mouse.bind(finding["script"]))
	elif finding.kind == "Constant":
		Widgets.add_button(row, "Fix", "Makes it a variable.", _make_variable.bind(finding))


func _refresh() -> void:
	refresh_groups()
	if _has_checked:
		check_project()


func _on_file_selected(path: String) -> void:
	var resource := load(path)
	if resource is PackedScene:
		var root: Node = resource.instantiate()
		_documents.fill_choice_menu(_choice_menu, root)
		root.free()
	else:
		_documents.fill_choice_menu(_choice_menu, resource)
	if _choice_menu.item_count == 0:
		Widgets.show_message("%s has no numbers to scale." % path)
		return
	_choice_menu.popup(Rect2i(get_screen_position(), Vector2i.ZERO))


## Switches a group between growing and shrinking with latency.
func _reverse_group(group: Dictionary) -> void:
	var edit := LagfairProject.set_direction(_documents.read_profile(), group.name, not group.grows)
	_documents.write_profile("Reverse " + group.name, edit)


func _remove_group(group: String) -> void:
	var edit := LagfairProject.remove_group(_documents.read_profile(), group)
	_documents.write_profile("Stop scaling " + group, edit)


## Changes a script to ask Lagfair for the mouse's position, so that the position is delayed like other input.
func _delay_mouse(path: String) -> void:
	var source := _documents.read(path)
	var fixed := LagfairProject.delay_mouse(source)
	if fixed == source:
		Widgets.show_message("That call has to be changed by hand.")
		return
	_documents.write("Delay the mouse in " + path.get_file(), {path: fixed})


## Turns a constant that the profile targets into a variable, since a constant cannot be scaled.
func _make_variable(finding: Dictionary) -> void:
	var path: String = finding["script"]
	# The finding's text gives the constant's name between backticks.
	var constant: String = finding.text.get_slice("`", 1)
	var conversion := LagfairProject.make_variable(path, _documents.read(path), constant)
	if conversion.is_empty():
		return
	var edit := LagfairProject.rename_property(_documents.read_profile(), constant, conversion.variable)
	_documents.write_profile("Make %s a variable" % constant, edit, {path: conversion.source})
