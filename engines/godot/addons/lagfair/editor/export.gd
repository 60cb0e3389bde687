@tool
extends EditorExportPlugin
## Adds the profile to an exported game, and the probe too if the project's settings ask for it.
##
## On a platform that the addon has no library for, it replaces Lagfair's nodes with fallback scripts
## that do nothing, so that the game still runs.

const Command := preload("command.gd")
const Fallback := preload("../fallback/classes.gd")
const EXTENSION := "res://addons/lagfair/lagfair.gdextension"

## Where the current export puts the probe. It is empty if the export has no probe.
var _exported_probe_path := ""
## The text of Godot's extension list, kept while Lagfair is left out of that list for an export.
var _original_extension_list := ""


func _get_name() -> String:
	return "Lagfair"


func _export_begin(features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	_exported_probe_path = ""
	_add_fallback_scripts()
	if not _has_library(features):
		# Godot copies this list into the game, and would report the extension as missing at each start.
		_original_extension_list = FileAccess.get_file_as_string(_extension_list_path())
		_write_extension_list(_original_extension_list.replace(EXTENSION + "\n", ""))
		return
	_add_profile()
	if ProjectSettings.get_setting("lagfair/probe/bundle"):
		_add_probe(features, path.get_base_dir())


func _export_end() -> void:
	Command.make_executable(_exported_probe_path)
	if _original_extension_list:
		_write_extension_list(_original_extension_list)
		_original_extension_list = ""


func _export_file(path: String, _type: String, features: PackedStringArray) -> void:
	if path == EXTENSION and not _has_library(features):
		skip()


func _begin_customize_scenes(_platform: EditorExportPlatform, features: PackedStringArray) -> bool:
	return not _has_library(features)


func _get_customization_configuration_hash() -> int:
	return hash(Fallback.CLASSES)


## Replaces each of Lagfair's nodes with a plain node. Returns the scene's root, or null if nothing changed.
func _customize_scene(scene: Node, _path: String) -> Node:
	var root := scene
	var is_changed := false
	for node: Node in scene.find_children("*") + [scene]:
		# A node of an instanced scene is replaced when that scene is exported.
		var belongs_to_scene := node == scene or node.owner == scene
		if not belongs_to_scene or not Fallback.CLASSES.has(node.get_class()):
			continue
		var replacement := _create_replacement(node)
		node.replace_by(replacement, true)
		is_changed = true
		if node == scene:
			root = replacement
		else:
			node.free()
	return root if is_changed else null


## Returns a plain node with the same name. It keeps the game's own script, or else gets the fallback script.
func _create_replacement(node: Node) -> Node:
	var replacement := Node.new()
	replacement.name = node.name
	replacement.unique_name_in_owner = node.unique_name_in_owner
	var node_script: Script = node.get_script()
	if node_script == null:
		node_script = load(Fallback.path_of(node.get_class()))
	replacement.set_script(node_script)
	return replacement


## An export of chosen scenes does not follow what the autoload loads, so it needs these scripts added.
func _add_fallback_scripts() -> void:
	if get_export_preset().get_export_filter() == EditorExportPreset.EXPORT_ALL_RESOURCES:
		return
	for file in DirAccess.get_files_at(Fallback.FOLDER):
		if file.get_extension() == "gd":
			var path := Fallback.FOLDER.path_join(file)
			add_file(path, FileAccess.get_file_as_bytes(path), false)


func _add_profile() -> void:
	var path: String = ProjectSettings.get_setting("lagfair/profile")
	if FileAccess.file_exists(path):
		add_file(path, FileAccess.get_file_as_bytes(path), false)
	else:
		push_warning("Lagfair: there is no %s, so the exported game will run unscaled." % path)


## Puts the `lagfair` command, which contains the probe, beside the exported game.
func _add_probe(features: PackedStringArray, export_folder: String) -> void:
	var system := get_export_platform().get_os_name().to_lower()
	var architecture := "arm64" if "arm64" in features else "x86_64"
	var command := Command.path_for(system, architecture)
	if command.is_empty():
		push_warning("Lagfair: the addon has no probe for %s." % system)
		return
	var subfolder := "Contents/MacOS" if system == "macos" else ""
	add_shared_object(command, [], subfolder)
	_exported_probe_path = export_folder.path_join(command.get_file())


## Returns true if the addon has a library for the platform that has these feature tags.
func _has_library(features: PackedStringArray) -> bool:
	var extension := ConfigFile.new()
	extension.load(EXTENSION)
	for key in extension.get_section_keys("libraries"):
		# A key is a list of feature tags, such as "linux.x86_64".
		var is_for_platform := Array(key.split(".")).all(func(tag: String) -> bool: return tag in features)
		var library: String = extension.get_value("libraries", key)
		if is_for_platform and FileAccess.file_exists(EXTENSION.get_base_dir().path_join(library)):
			return true
	return false


func _extension_list_path() -> String:
	var project_data_folder := EditorInterface.get_editor_paths().get_project_settings_dir().get_base_dir()
	return project_data_folder.path_join("extension_list.cfg")


func _write_extension_list(text: String) -> void:
	var file := FileAccess.open(_extension_list_path(), FileAccess.WRITE)
	if file:
		file.store_string(text)
