@tool
extends VBoxContainer
## The dock's third step, which sets up rounds and finds the curves from a bot's trials or from a playtest.

## Emitted to ask for the game to be run. [param mode] is "watch" or "playtest". An empty [param scene]
## means the main scene.
signal play_requested(mode: String, scene: String)
## Emitted when a calibration has started.
signal started
## Emitted when a calibration has written a new profile to [constant OUTPUT_FOLDER].
## [param original_profile] is the text of the profile that it started from.
signal calibrated(original_profile: String, summary: String, has_failed_check: bool)

const Documents := preload("documents.gd")
const CommandProcess := preload("command_process.gd")
const Widgets := preload("widgets.gd")
const OUTPUT_FOLDER := "res://calibration"
const PLAYTEST_LOG := "res://playtest.csv"
const DEFAULT_TRIALS := 3000
const TRIAL_LIMITS := Vector2(100, 1_000_000)
## The command's exit code when it has written a profile whose check failed.
const FAILED_CHECK_EXIT_CODE := 3
## How the addon's own errors begin in a game's output.
const GAME_ERROR_PREFIX := "ERROR: Lagfair: "
## Part of the line that the command prints when scaling did not improve the score.
const NO_HELP_TEXT := "the profile gives no help"
## Matches the command's progress lines, such as "200 of at most 3000 trials after 5 s".
const PROGRESS_PATTERN := "* of at most * trials after *"

var _documents: Documents
var _history: EditorUndoRedoManager
var _command := CommandProcess.new()
var _trials: SpinBox
var _progress_row: HBoxContainer
var _progress_bar := ProgressBar.new()
var _status: Label
## The profile's text when the calibration began.
var _original_profile := ""
var _output_lines := PackedStringArray()
var _message_lines := PackedStringArray()


func _init(documents: Documents, history: EditorUndoRedoManager) -> void:
	_documents = documents
	_history = history
	var buttons := Widgets.add_wrapping_row(self)
	Widgets.add_button(buttons, "Add round and bot", "Adds both to the open level, with guessed settings.", _add_round_and_bot)
	Widgets.add_button(buttons, "Watch the bot", "Shows the bot's play under the delay above.", _watch_bot)
	_trials = Widgets.add_spin_box(
		self, "Trials", "More trials take longer, and give a surer curve.", TRIAL_LIMITS, DEFAULT_TRIALS
	)
	buttons = Widgets.add_wrapping_row(self)
	Widgets.add_button(buttons, "Calibrate with the bot", "Plays the trials with no window.", _calibrate_with_bot)
	Widgets.add_button(buttons, "Run a playtest", "Has one person play rounds under hidden delays.", _run_playtest)
	Widgets.add_button(buttons, "Calibrate from playtest", "Fits the curves to people's rounds.", calibrate_from_playtest)

	_progress_row = Widgets.add_row(self)
	_progress_row.hide()
	_progress_bar.size_flags_horizontal = SIZE_EXPAND_FILL
	_progress_row.add_child(_progress_bar)
	Widgets.add_button(_progress_row, "Stop", "Keeps the finished trials for the next run.", _command.stop)
	_status = Widgets.add_label(self)

	_command.output_received.connect(func(line: String) -> void: _output_lines.append(line))
	_command.message_received.connect(_on_message_received)
	_command.finished.connect(_on_finished)
	add_child(_command)


## Fits the profile's curves to the rounds in [constant PLAYTEST_LOG].
func calibrate_from_playtest() -> void:
	if not FileAccess.file_exists(PLAYTEST_LOG):
		_status.text = "There is no %s yet. Run a playtest first." % PLAYTEST_LOG
		return
	EditorInterface.save_all_scenes()
	var level := _find_level()
	if level.is_empty():
		return
	var arguments := ["--log", ProjectSettings.globalize_path(PLAYTEST_LOG)]
	# The log does not say how to read its scores, but the level's round does.
	var root: Node = load(level).instantiate()
	var round_node := _find_nodes(root, "LagfairRound")[0] as LagfairRound
	if round_node.lower_is_better:
		arguments += ["--lower-is-better"]
	if round_node.span > 0.0:
		arguments += ["--span", str(round_node.span)]
	root.free()
	_start_calibration(arguments)


func _calibrate_with_bot() -> void:
	EditorInterface.save_all_scenes()
	var level := _find_level()
	if level.is_empty():
		return
	# Half of the trials fit the curves, and the other half check them.
	var half_of_trials := str(int(_trials.value / 2))
	var max_latency_ms := str(ProjectSettings.get_setting("lagfair/playtest/top_latency_ms"))
	var arguments := ["--exec", LagfairProject.get_trial_command(level)]
	arguments += ["--budget", half_of_trials, "--check", half_of_trials]
	arguments += ["--max-latency", max_latency_ms, "--until-input-closes"]
	_start_calibration(arguments)


func _watch_bot() -> void:
	EditorInterface.save_all_scenes()
	var level := _find_level()
	if level:
		play_requested.emit("watch", level)


func _run_playtest() -> void:
	EditorInterface.save_all_scenes()
	if _find_level():
		play_requested.emit("playtest", "")


## Returns the path of the scene that has a [LagfairRound], and prefers the open scene. If there is no such
## scene, or there are several to choose from, it explains that in the dock and returns an empty string.
func _find_level() -> String:
	var levels := LagfairProject.get_scenes_with_round()
	var open_scene := EditorInterface.get_edited_scene_root()
	if open_scene and open_scene.scene_file_path in levels:
		return open_scene.scene_file_path
	if levels.size() == 1:
		return levels[0]
	if levels.is_empty():
		_status.text = "No saved scene has a LagfairRound. Open your level, and add a round."
	else:
		_status.text = "Several scenes have a round. Open the one to use: " + ", ".join(levels)
	return ""


func _find_nodes(root: Node, type: String) -> Array[Node]:
	return root.find_children("*", type, true, false)


func _add_round_and_bot() -> void:
	var level := EditorInterface.get_edited_scene_root()
	if level == null:
		_status.text = "Open the scene in which the game is played."
		return
	var guesses := {
		"LagfairRound": LagfairProject.guess_round(level),
		"LagfairAutopilot": LagfairProject.guess_autopilot(level),
	}
	_history.create_action("Add a round and a bot", UndoRedo.MERGE_DISABLE, level)
	for type: String in guesses:
		if not _find_nodes(level, type).is_empty():
			continue
		var node: Node = ClassDB.instantiate(type)
		node.name = type
		for setting: String in guesses[type]:
			node.set(setting, guesses[type][setting])
		_history.add_do_method(level, "add_child", node)
		_history.add_do_property(node, "owner", level)
		_history.add_do_reference(node)
		_history.add_undo_method(level, "remove_child", node)
	_history.commit_action()
	EditorInterface.edit_node(_find_nodes(level, "LagfairRound")[0])
	_status.text = "Their settings are guesses. Look over both nodes in the inspector, and watch the bot."


## Runs `lagfair calibrate` on the profile. [param arguments] say where the rounds come from.
func _start_calibration(arguments: Array) -> void:
	if _command.is_running():
		return
	_original_profile = _documents.read_profile()
	if LagfairProject.read_profile(_original_profile, 0.0).get("groups", []).is_empty():
		_status.text = "Pick something to scale first."
		return
	DirAccess.make_dir_absolute(OUTPUT_FOLDER)
	# This file keeps Godot from importing the report and its tables.
	FileAccess.open(OUTPUT_FOLDER.path_join(".gdignore"), FileAccess.WRITE)
	var profile := ProjectSettings.globalize_path(_documents.profile_path())
	_output_lines.clear()
	_message_lines.clear()
	var output_folder := ProjectSettings.globalize_path(OUTPUT_FOLDER)
	if not _command.start(["calibrate", "--profile", profile, "--out", output_folder] + arguments):
		_status.text = "The addon has no `lagfair` command for this machine."
		return
	_progress_bar.value = 0.0
	_progress_row.show()
	_status.text = "Starting..."
	started.emit()


func _on_message_received(line: String) -> void:
	if not line.match(PROGRESS_PATTERN):
		_message_lines.append(line)
		return
	var finished_trials := line.get_slice(" ", 0).to_int()
	var max_trials := line.get_slice(" of at most ", 1).get_slice(" ", 0).to_int()
	_progress_bar.max_value = max_trials
	_progress_bar.value = finished_trials
	_status.text = line


func _on_finished(exit_code: int) -> void:
	_progress_row.hide()
	if exit_code != 0 and exit_code != FAILED_CHECK_EXIT_CODE:
		_show_failure()
		return
	_status.text = ""
	var output := "\n".join(_output_lines)
	print(output)
	# The dock has room for the first paragraph. The rest is in the editor's log.
	var summary := output.get_slice("\n\n", 0)
	for line in _output_lines:
		if NO_HELP_TEXT in line and line not in summary:
			summary = "%s Try scaling something else, or longer rounds.\n%s" % [line, summary]
	calibrated.emit(_original_profile, summary, exit_code == FAILED_CHECK_EXIT_CODE)


func _show_failure() -> void:
	var messages := "\n".join(_message_lines)
	print(messages)
	if GAME_ERROR_PREFIX in messages:
		# The game's own reason for stopping is more useful than the rest of its output.
		_status.text = messages.get_slice(GAME_ERROR_PREFIX, 1).get_slice("\n", 0)
	else:
		_status.text = messages
