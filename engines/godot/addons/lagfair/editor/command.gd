@tool
extends RefCounted
## Finds the `lagfair` command that comes with the addon.

const BIN_FOLDER := "res://addons/lagfair/bin"
## The Unix permissions `rwxr-xr-x`.
const EXECUTABLE_PERMISSIONS := 0b111_101_101


## Returns the command's absolute path for a [param system], which is "linux", "windows" or "macos".
## The path is empty if the addon has no command for that system and architecture.
static func path_for(system: String, architecture: String) -> String:
	var folder := "%s-%s" % [system, architecture.replace("arm64", "aarch64")]
	if system == "macos":
		# One file holds the code for both Arm and Intel.
		folder = system
	var file := "lagfair.exe" if system == "windows" else "lagfair"
	var path := BIN_FOLDER.path_join(folder).path_join(file)
	if not FileAccess.file_exists(path):
		return ""
	make_executable(path)
	return ProjectSettings.globalize_path(path)


## Returns the command's absolute path for the machine that runs the editor, or an empty string if there is none.
static func path_for_this_machine() -> String:
	return path_for(OS.get_name().to_lower(), Engine.get_architecture_name())


## Gives a file permission to run. Both the asset library and an export drop that permission.
static func make_executable(path: String) -> void:
	if OS.get_name() != "Windows" and FileAccess.file_exists(path):
		FileAccess.set_unix_permissions(path, EXECUTABLE_PERMISSIONS)
