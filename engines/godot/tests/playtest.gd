extends Case
## Stands in for a person in a playtest. Its score rises with the scaled value and falls with latency, so that
## a factor of 2 exactly makes up for 100 ms.

signal over

var _rounds := 0


func main() -> void:
	use_profile("{ class = 'Enemy', property = 'speed' }", 4.0)
	var declared := {"start": &"play", "end": &"over", "score": &"died", "sent_by_descendants": true}
	var rounds := add(LagfairRound.new(), declared)
	while _rounds < 31:
		await rounds.round_ended
		_rounds += 1
	await wait_frames(1)


func play() -> void:
	var enemy := add(Enemy.new(), {"speed": 1.0})
	await wait_frames(3)
	for kill in roundi(200.0 * enemy.speed / (1.0 + Lagfair.get_latency_ms() / 100.0)):
		enemy.died.emit()
	enemy.free()
	over.emit()
