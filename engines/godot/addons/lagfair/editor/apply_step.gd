@tool
extends VBoxContainer
## The dock's last step, which shows a calibration's result and writes it to the game's profile.

const CalibrateStep := preload("calibrate_step.gd")
const Documents := preload("documents.gd")
const Widgets := preload("widgets.gd")

var _documents: Documents
var _summary: Label
var _report_button: Button
var _apply_button: Button
## The profile's text when the calibration began.
var _original_profile := ""
## The profile's text as the calibration wrote it.
var _calibrated_profile := ""


func _init(documents: Documents) -> void:
	_documents = documents
	_summary = Widgets.add_label(self)
	var buttons := Widgets.add_wrapping_row(self)
	_report_button = Widgets.add_button(
		buttons, "Open report", "Shows the curves and their check in the browser.", _open_report
	)
	_apply_button = Widgets.add_button(
		buttons, "Apply", "Writes the new curves to the profile. Undo puts the old ones back.", _apply
	)
	clear_result()


## Shows that there is no result to apply.
func clear_result() -> void:
	_summary.text = "Calibrate first."
	_report_button.disabled = true
	_apply_button.disabled = true


## Shows a finished calibration's summary, and enables the buttons.
func show_result(original_profile: String, summary: String, has_failed_check: bool) -> void:
	_original_profile = original_profile
	_calibrated_profile = FileAccess.get_file_as_string(CalibrateStep.OUTPUT_FOLDER.path_join("profile.toml"))
	_summary.text = summary
	_apply_button.text = "Apply anyway" if has_failed_check else "Apply"
	_report_button.disabled = false
	_apply_button.disabled = false


func _open_report() -> void:
	var report := CalibrateStep.OUTPUT_FOLDER.path_join("report.html")
	OS.shell_open(ProjectSettings.globalize_path(report))


func _apply() -> void:
	var current_profile := _documents.read_profile()
	if current_profile == _calibrated_profile:
		return
	if current_profile != _original_profile:
		Widgets.show_message("The profile has changed since this calibration began. Calibrate again to keep that change.")
		return
	_documents.write_profile("Apply the calibration", {"text": _calibrated_profile})
