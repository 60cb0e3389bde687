@tool
extends Node
## Runs the `lagfair` command in the background, and reports what it prints through signals.

## Emitted for each line of the command's standard output, which holds its result.
signal output_received(line: String)
## Emitted for each line of the command's standard error, which holds its progress and its errors.
signal message_received(line: String)
## Emitted when the command has ended, after its last line has been reported.
signal finished(exit_code: int)

const Command := preload("command.gd")
const READ_BUFFER_BYTES := 4096

## The result of [method OS.execute_with_pipe] while the command runs. Otherwise it is empty.
var _child := {}
## The bytes that each stream has written since its last whole line, by the stream's key in [member _child].
var _partial_lines := {}


func _process(_delta: float) -> void:
	if not is_running():
		return
	# This is asked before reading, so that lines written just before the end are not lost.
	var has_ended := not OS.is_process_running(_child.pid)
	_emit_lines("stdio", output_received)
	_emit_lines("stderr", message_received)
	if has_ended:
		var exit_code := OS.get_process_exit_code(_child.pid)
		_child = {}
		finished.emit(exit_code)


func _exit_tree() -> void:
	stop()


## Returns true from [method start] until [signal finished] is emitted.
func is_running() -> bool:
	return not _child.is_empty()


## Starts the command with these arguments. Returns false if the addon has no command for this machine.
func start(arguments: PackedStringArray) -> bool:
	var command := Command.path_for_this_machine()
	if command.is_empty():
		return false
	var is_blocking := false
	_child = OS.execute_with_pipe(command, arguments, is_blocking)
	_partial_lines = {"stdio": PackedByteArray(), "stderr": PackedByteArray()}
	return is_running()


## Closes the command's standard input. That ends a command that was given `--until-input-closes`.
func stop() -> void:
	if is_running():
		_child.stdio.close()


## Reads all that is waiting on a stream, and emits [param line_signal] for each whole line.
func _emit_lines(stream: String, line_signal: Signal) -> void:
	var pipe: FileAccess = _child[stream]
	var bytes: PackedByteArray = _partial_lines[stream]
	while pipe.is_open():
		var chunk := pipe.get_buffer(READ_BUFFER_BYTES)
		if chunk.is_empty():
			break
		bytes.append_array(chunk)
	# Only whole lines are decoded, because a read can end in the middle of a character.
	var last_newline := bytes.rfind("\n".unicode_at(0))
	_partial_lines[stream] = bytes.slice(last_newline + 1)
	if last_newline < 0:
		return
	for line in bytes.slice(0, last_newline).get_string_from_utf8().split("\n"):
		line_signal.emit(line.trim_suffix("\r"))
