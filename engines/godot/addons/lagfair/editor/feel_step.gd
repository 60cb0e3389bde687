@tool
extends VBoxContainer
## The dock's second step, which runs the game with input delay and opens the browser editor for tuning by hand.

const Documents := preload("documents.gd")
const CommandProcess := preload("command_process.gd")
const Widgets := preload("widgets.gd")
const DEFAULT_DELAY_MS := 120
const DELAY_LIMITS_MS := Vector2(0, 500)

var _documents: Documents
var _delay: SpinBox
var _browser_editor := CommandProcess.new()
var _address := ""
## The last line of the browser editor's standard error, which gives the reason if it fails.
var _last_message := ""


func _init(documents: Documents) -> void:
	_documents = documents
	_delay = Widgets.add_spin_box(self, "Delay, ms", "The round trip to add to your input.", DELAY_LIMITS_MS, DEFAULT_DELAY_MS)
	var buttons := Widgets.add_wrapping_row(self)
	Widgets.add_button(buttons, "Play with delay", "Runs the game under this delay, with its help.", play.bind("", ""))
	Widgets.add_button(buttons, "Edit curves", "Opens the profile in the browser, linked to the running game.", open_editor)
	_browser_editor.output_received.connect(_show_page)
	_browser_editor.message_received.connect(func(line: String) -> void: _last_message = line)
	_browser_editor.finished.connect(_on_editor_finished)
	add_child(_browser_editor)


## Runs the game under the chosen delay. [param mode] is "watch" for the bot, "playtest" for a playtest,
## or empty for ordinary play. An empty [param scene] means the main scene.
func play(mode: String, scene: String) -> void:
	# The game inherits these variables from the editor.
	OS.set_environment("LAGFAIR_DELAY_MS", str(_delay.value))
	OS.set_environment("LAGFAIR_MODE", mode)
	if scene:
		EditorInterface.play_custom_scene(scene)
	else:
		EditorInterface.play_main_scene()
	OS.unset_environment("LAGFAIR_DELAY_MS")
	OS.unset_environment("LAGFAIR_MODE")


## Starts `lagfair edit` on the profile, or shows its page again.
func open_editor() -> void:
	if _browser_editor.is_running():
		_show_page(_address)
		return
	var profile := ProjectSettings.globalize_path(_documents.profile_path())
	var port := str(ProjectSettings.get_setting("lagfair/development/editor_port"))
	var arguments := ["edit", profile, "--link-port", port, "--listen", "127.0.0.1:0", "--no-open", "--until-input-closes"]
	if not _browser_editor.start(arguments):
		Widgets.show_message("The addon has no `lagfair` command for this machine.")


## Opens the editor's page in the browser. Lines of output that are not its address are ignored.
func _show_page(address: String) -> void:
	if address.begins_with("http://"):
		_address = address
		OS.shell_open(address)


func _on_editor_finished(exit_code: int) -> void:
	_address = ""
	if exit_code != 0:
		Widgets.show_message(_last_message)
