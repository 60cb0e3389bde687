extends RefCounted
## Replaces the library's classes with fallback scripts, on a platform that the addon has no library for.
##
## Each script has the same methods as its class, so a game's own scripts still load. None gives any help.

const FOLDER := "res://addons/lagfair/fallback"
const PACK_PATH := "user://lagfair_fallback.pck"
const CLASS_LIST_PATH := "user://lagfair_fallback.cfg"
## Each class's script, and the class that it extends.
const CLASSES := {
	&"LagfairRuntime": {"file": "runtime.gd", "base": &"Node"},
	&"LagfairPlayer": {"file": "player.gd", "base": &"Node"},
	&"LagfairRound": {"file": "round.gd", "base": &"Node"},
	&"LagfairAutopilot": {"file": "autopilot.gd", "base": &"Node"},
	&"LagfairBot": {"file": "bot.gd", "base": &"Node"},
	&"LagfairMagnetism": {"file": "magnetism.gd", "base": &"RefCounted"},
	&"LagfairReticle": {"file": "reticle.gd", "base": &"RefCounted"},
	&"LagfairSteering": {"file": "steering.gd", "base": &"RefCounted"},
	&"LagfairGrace": {"file": "grace.gd", "base": &"RefCounted"},
	&"LagfairTimeline": {"file": "timeline.gd", "base": &"RefCounted"},
	&"LagfairDecorators": {"file": "decorators.gd", "base": &"RefCounted"},
}


## Returns the path of the fallback script for one of the library's classes.
static func path_of(type: StringName) -> String:
	return FOLDER.path_join(CLASSES[type].file)


## Makes the classes known to the game's scripts, and returns a runtime that changes nothing.
##
## These scripts cannot have a `class_name`, since it would clash with the library's class wherever
## that exists. The only other way to add global classes is to load a pack that lists them.
static func install() -> Node:
	var classes := ProjectSettings.get_global_class_list().duplicate()
	for type: StringName in CLASSES:
		var entry := {
			"class": type,
			"base": CLASSES[type].base,
			"path": path_of(type),
			"icon": "",
			"language": &"GDScript",
			"is_abstract": false,
			"is_tool": false,
		}
		classes.append(entry)
	var list := ConfigFile.new()
	list.set_value("", "list", classes)
	var is_hidden: bool = ProjectSettings.get_setting("application/config/use_hidden_project_data_directory")
	var data_folder := "res://.godot" if is_hidden else "res://godot"
	var cache_path := data_folder.path_join("global_script_class_cache.cfg")
	var packer := PCKPacker.new()
	if list.save(CLASS_LIST_PATH) == OK and packer.pck_start(PACK_PATH) == OK:
		packer.add_file(cache_path, CLASS_LIST_PATH)
		packer.flush()
		ProjectSettings.load_resource_pack(PACK_PATH)
	return load(path_of(&"LagfairRuntime")).new()
