extends Case
## Stands in for a person: it kills the more enemies the bigger they are and the lower the latency.

signal over

var _rounds := 0


func main() -> void:
	use("{ class = 'Enemy', property = 'speed' }", 4.0)
	var declared := {"start": &"play", "end": &"over", "score": &"died", "sent_by_descendants": true}
	var rounds := add(LagfairRound.new(), declared)
	while _rounds < 31:
		await rounds.round_ended
		_rounds += 1
	await frames(1)


func play() -> void:
	var enemy := add(Enemy.new(), {"speed": 1.0})
	await frames(3)
	for kill in roundi(200.0 * enemy.speed / (1.0 + Lagfair.get_latency_ms() / 100.0)):
		enemy.died.emit()
	enemy.free()
	over.emit()
