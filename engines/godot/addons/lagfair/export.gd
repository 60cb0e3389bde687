@tool
extends EditorExportPlugin
## Puts the profile in exported games, and the probe beside those that ask for it.

const Command := preload("command.gd")

var _bundled := ""


func _get_name() -> String:
	return "Lagfair"


func _export_begin(features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	_bundled = ""
	var profile: String = ProjectSettings.get_setting("lagfair/profile")
	if FileAccess.file_exists(profile):
		add_file(profile, FileAccess.get_file_as_bytes(profile), false)
	else:
		push_warning("Lagfair: there is no %s, so the exported game will run unscaled." % profile)
	if not ProjectSettings.get_setting("lagfair/probe/bundle"):
		return
	var system := get_export_platform().get_os_name().to_lower()
	var is_arm := "arm64" in features or system == "macos"
	var command := Command.path_for(system, "arm64" if is_arm else "x86_64")
	if command.is_empty():
		push_warning("Lagfair: the addon has no probe for %s." % system)
	else:
		add_shared_object(command, [], "Contents/MacOS" if system == "macos" else "")
		_bundled = path.get_base_dir().path_join(command.get_file())


func _export_end() -> void:
	Command.make_runnable(_bundled)
