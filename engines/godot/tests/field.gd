extends Case
## Plays three rounds of a shipped game whose profile opts in to records.

const PROFILE := "version = 1\n[field]\n[[group]]\nname = 'g'\ncurve.points = [[200, 3]]"


func main() -> void:
	FileAccess.open(PROFILE_PATH, FileAccess.WRITE).store_string(PROFILE)
	Lagfair.load_profile(PROFILE_PATH)
	await set_latency(100.0)
	var records := []
	Lagfair.round_recorded.connect(records.append)
	var factors := []
	for score: float in [5.0, 6.0, 7.0]:
		Lagfair.begin_round()
		await wait_frames(5)
		factors.append(Lagfair.scale("g", 1.0))
		Lagfair.end_round(score)
	check(records.map(func(record: Dictionary) -> float: return record.g), factors)
	factors.sort()
	check(factors, [1.75, 2.0, 2.25])
	check([records[2].latency_ms, records[2].score], [100.0, 7.0])
