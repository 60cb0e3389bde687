extends Area3D
## A coin, which comes back a few seconds after it is taken.

const SPIN_RADIANS_PER_SECOND := 3


func _process(delta: float) -> void:
	$Mesh.rotate_y(SPIN_RADIANS_PER_SECOND * delta)


func _on_body_entered(body: Node) -> void:
	if visible and body.is_in_group("player"):
		Global.coins += 1
		hide()
		$RespawnTimer.start()


func _on_respawn_timer_timeout() -> void:
	show()
