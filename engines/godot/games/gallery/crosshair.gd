extends Node2D
## The crosshair, which follows the mouse and shoots.

## The crosshair's opacity while the gun reloads.
const RELOADING_OPACITY := 0.3

var loaded := true


func _process(_delta: float) -> void:
	global_position = get_global_mouse_position()
	if Input.is_action_just_pressed("shoot") and loaded:
		shoot()


func shoot() -> void:
	loaded = false
	modulate.a = RELOADING_OPACITY
	$ReloadTimer.start()
	Game.stats["shots"] += 1
	for duck: Node2D in get_tree().get_nodes_in_group("ducks"):
		if global_position.distance_to(duck.global_position) <= duck.hit_radius:
			Game.stats["hits"] += 1
			duck.queue_free()
			break


func _on_reload_timer_timeout() -> void:
	loaded = true
	modulate.a = 1.0
