@tool
extends ScrollContainer
## The Lagfair dock, which has four steps: pick what to scale, feel the delay, calibrate, and apply the result.

const ApplyStep := preload("apply_step.gd")
const CalibrateStep := preload("calibrate_step.gd")
const Documents := preload("documents.gd")
const FeelStep := preload("feel_step.gd")
const PickStep := preload("pick_step.gd")
## How often to look for changes that another program has made to the profile, in seconds.
const REFRESH_INTERVAL := 1.0

## The second step, which the Tools menu uses to open the browser editor.
var feel: FeelStep
## The third step, which the Tools menu uses to calibrate from a playtest.
var calibrate: CalibrateStep

var _steps := VBoxContainer.new()


func _init(documents: Documents, history: EditorUndoRedoManager) -> void:
	name = "Lagfair"
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	_steps.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(_steps)

	var pick := PickStep.new(documents)
	var apply := ApplyStep.new(documents)
	feel = FeelStep.new(documents)
	calibrate = CalibrateStep.new(documents, history)
	calibrate.play_requested.connect(feel.play)
	calibrate.started.connect(apply.clear_result)
	calibrate.calibrated.connect(apply.show_result)
	_add_step("1. Pick", pick)
	_add_step("2. Feel", feel)
	_add_step("3. Calibrate", calibrate)
	_add_step("4. Apply", apply)

	var timer := Timer.new()
	timer.wait_time = REFRESH_INTERVAL
	timer.autostart = true
	timer.timeout.connect(pick.refresh_groups)
	add_child(timer)
	pick.refresh_groups()


func _add_step(title: String, step: Control) -> void:
	if _steps.get_child_count() > 0:
		_steps.add_child(HSeparator.new())
	var heading := Label.new()
	heading.text = title
	heading.theme_type_variation = &"HeaderSmall"
	_steps.add_child(heading)
	_steps.add_child(step)
