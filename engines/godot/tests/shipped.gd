extends Case
## Waits for a probe's latency, and tells what an exported game makes of it.


func main() -> void:
	Lagfair.set_input_delay(200.0)
	while Lagfair.get_latency_ms() < 0.0:
		OS.delay_msec(20)
		await wait_frames(1)
	Lagfair.settle()
	print("hitbox ", Lagfair.scale("hitbox", 10.0))
