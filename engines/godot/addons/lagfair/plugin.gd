@tool
extends EditorPlugin
## Adds the autoload, the project's settings, the dock, the Tools menu and the export step.

const Export := preload("editor/export.gd")
const EDITOR_FOLDER := "res://addons/lagfair/editor"
const EDIT_MENU_ITEM := "Lagfair: Edit Profile"
const CALIBRATE_MENU_ITEM := "Lagfair: Calibrate from Playtest"
const PORT_RANGE := "0,65535"
## The project settings under `lagfair/`. Each has a default, and may have a range or a file filter.
const SETTINGS := {
	"profile": {"default": "res://lagfair.toml", "file_filter": "*.toml"},
	"probe/port": {"default": 44445, "range": PORT_RANGE},
	"probe/bundle": {"default": false},
	"probe/arguments": {"default": []},
	"development/input_delay_ms": {"default": 0.0, "range": "0,500,1,or_greater,suffix:ms"},
	"development/overlay": {"default": true},
	"development/editor_port": {"default": 24814, "range": PORT_RANGE},
	"development/in_release_builds": {"default": false},
	"playtest/enabled": {"default": false},
	"playtest/top_latency_ms": {"default": 150.0, "range": "30,500,1,suffix:ms"},
	"playtest/rounds": {"default": 15, "range": "5,100,5,or_greater"},
	"playtest/measure_attempts": {"default": true},
	"field/keep_files": {"default": true},
}

var _export := Export.new()
var _dock: Control
var _inspector: EditorInspectorPlugin


func _enable_plugin() -> void:
	add_autoload_singleton("Lagfair", "res://addons/lagfair/lagfair.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Lagfair")


func _enter_tree() -> void:
	for setting: String in SETTINGS:
		_register_setting("lagfair/" + setting, SETTINGS[setting])
	add_export_plugin(_export)
	if not ClassDB.class_exists("LagfairProject"):
		push_warning("Lagfair has no library for this machine, so the game runs unscaled here.")
		return
	if FileAccess.file_exists("res://playtest.csv"):
		# Godot would otherwise import the log as a table of translations.
		ClassDB.class_call_static("LagfairProject", "exclude_playtest_log")
	# These scripts name the library's classes, so they can be loaded only once it is known to be there.
	var documents: RefCounted = load(EDITOR_FOLDER.path_join("documents.gd")).new(get_undo_redo())
	_inspector = load(EDITOR_FOLDER.path_join("inspector.gd")).new(documents)
	_dock = load(EDITOR_FOLDER.path_join("dock.gd")).new(documents, get_undo_redo())
	add_inspector_plugin(_inspector)
	add_control_to_dock(DOCK_SLOT_RIGHT_UL, _dock)
	add_tool_menu_item(EDIT_MENU_ITEM, open_editor)
	add_tool_menu_item(CALIBRATE_MENU_ITEM, calibrate)


func _exit_tree() -> void:
	remove_export_plugin(_export)
	if _dock == null:
		return
	remove_tool_menu_item(EDIT_MENU_ITEM)
	remove_tool_menu_item(CALIBRATE_MENU_ITEM)
	remove_inspector_plugin(_inspector)
	remove_control_from_docks(_dock)
	_dock.free()


## Opens the profile in the browser.
func open_editor() -> void:
	_dock.feel.open_editor()


## Fits the profile's curves to the playtest's log, and shows the result in the dock.
func calibrate() -> void:
	# Showing a tab brings it to the front. The tab is either the dock or a container that Godot put around it.
	for tab: Node in [_dock, _dock.get_parent()]:
		if tab.get_parent() is TabContainer:
			tab.show()
	_dock.calibrate.calibrate_from_playtest()


func _register_setting(setting: String, declaration: Dictionary) -> void:
	var initial: Variant = declaration["default"]
	if initial is Array:
		# The only list holds strings.
		initial = PackedStringArray(initial)
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, initial)
	ProjectSettings.set_initial_value(setting, initial)
	ProjectSettings.set_as_basic(setting, true)
	var info := {"name": setting, "type": typeof(initial), "hint": PROPERTY_HINT_NONE, "hint_string": ""}
	if declaration.has("range"):
		info.hint = PROPERTY_HINT_RANGE
		info.hint_string = declaration["range"]
	elif declaration.has("file_filter"):
		info.hint = PROPERTY_HINT_FILE
		info.hint_string = declaration["file_filter"]
	ProjectSettings.add_property_info(info)
