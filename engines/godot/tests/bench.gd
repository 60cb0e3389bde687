extends Case
## Measures the cost of a frame with 10,000 scaled nodes, or as many as OBJECTS says. It compares the plugin with
## a script that writes each value in every frame. The cost of the same frames with nothing scaled is subtracted.

const DEFAULT_OBJECTS := 10_000
const FRAMES := 3600
## A run in which every frame does the same work needs only this many frames.
const STEADY_FRAMES := 300
const WARM_UP_FRAMES := 250
const FRAMES_PER_MS := 0.06
## The share of the way to its goal that the script's factor moves in each frame.
const SMOOTHING := 0.08
const TARGETS := {
	"property": "{ class = 'Enemy', property = 'speed' }",
	"size": "{ class = 'Enemy' }",
	"hitbox": "{ class = 'CollisionShape2D' }",
}

var _enemies: Array[Enemy] = []
var _circles: Array[CircleShape2D] = []


func main() -> void:
	var traces := {"steps": []}
	for frame in FRAMES:
		traces.steps.append(120.0 if frame % 600 < 300 else 40.0)
	for path in OS.get_cmdline_user_args().slice(1):
		traces[path.get_file()] = _read_trace(path)
	print("value     trace          plugin mean, worst (us)   script mean, worst (us)")
	for kind: String in TARGETS:
		_populate(kind)
		for trace: String in traces:
			use_profile("")
			Lagfair.set_enabled(false)
			var idle := await _time_frames(traces[trace].slice(0, STEADY_FRAMES), "")
			var script := await _time_frames(traces[trace].slice(0, STEADY_FRAMES), kind)
			_write_by_hand(kind, 1.0)
			use_profile(TARGETS[kind])
			Lagfair.set_enabled(true)
			var plugin := await _time_frames(traces[trace], "")
			var figures := [kind, trace, plugin.x - idle.x, plugin.y - idle.x, script.x - idle.x, script.y - idle.x]
			print("%-9s %-14s %10.1f %8.0f %16.1f %8.0f" % figures, "   idle %.1f" % idle.x)


func _populate(kind: String) -> void:
	for child in get_children():
		child.free()
	_enemies.clear()
	var count := int(OS.get_environment("OBJECTS")) if OS.has_environment("OBJECTS") else DEFAULT_OBJECTS
	for index in count:
		if kind == "hitbox":
			var place := {"position": Vector2(index % 100, floori(index / 100.0)) * 100.0}
			_circles.append(add_with_shape(Area2D.new(), CircleShape2D.new(), place).shape)
		else:
			_enemies.append(add(Enemy.new()))


## Reads the output of `lagfair eval --trace --json`, and returns each frame's sample, or -1 if it has none.
func _read_trace(path: String) -> Array:
	var samples := []
	samples.resize(FRAMES)
	samples.fill(-1.0)
	var lines := Array(FileAccess.get_file_as_string(path).split("\n", false)).map(JSON.parse_string)
	for line: Dictionary in lines:
		var frame := int((line.time_ms - lines[0].time_ms) * FRAMES_PER_MS)
		if frame < FRAMES:
			samples[frame] = line.sample_ms
	return samples


func _write_by_hand(kind: String, factor: float) -> void:
	match kind:
		"property":
			for enemy in _enemies:
				enemy.speed = 10.1 * factor
		"size":
			var size := Vector2(factor, factor)
			for enemy in _enemies:
				enemy.scale = size
		"hitbox":
			for circle in _circles:
				circle.radius = 10.0 * factor


## Returns the time of the mean frame in x and of the worst frame in y, in microseconds. Each is the lowest
## of three runs, which leaves out most of the machine's own hiccups. [param by_hand] is the kind of value
## for the script to write, or is empty.
func _time_frames(samples: Array, by_hand: String) -> Vector2:
	var lowest := Vector2.INF
	for run in 3:
		await wait_frames(WARM_UP_FRAMES)
		var times_us := []
		var factor := 1.0
		var latency_ms := 0.0
		for frame in samples.size():
			var began := Time.get_ticks_usec()
			Lagfair.sample(samples[frame])
			latency_ms = samples[frame] if samples[frame] >= 0.0 else latency_ms
			factor = lerpf(factor, 1.0 + latency_ms / 100.0, SMOOTHING)
			_write_by_hand(by_hand, factor)
			await get_tree().process_frame
			times_us.append(float(Time.get_ticks_usec() - began))
		var total_us: float = times_us.reduce(func(sum: float, us: float) -> float: return sum + us)
		lowest = lowest.min(Vector2(total_us / samples.size(), times_us.max()))
	return lowest
