extends Node2D
## The level, which spawns mobs until the player is hit.

signal game_over

const MIN_SPEED := 180
const MAX_SPEED := 300
const SCREEN_CENTRE := Vector2(400, 300)
## Mobs start this far from the centre, which is just outside the screen's corners.
const SPAWN_DISTANCE := 530
## A mob's heading misses the player by up to this angle, in radians.
const MAX_AIM_ERROR := 0.4
const MOB_SCENE := preload("res://mob.tscn")

var dead := false


func _on_mob_timer_timeout() -> void:
	var mob: RigidBody2D = MOB_SCENE.instantiate()
	mob.position = SCREEN_CENTRE + Vector2(SPAWN_DISTANCE, 0).rotated(randf() * TAU)
	var to_player: Vector2 = $Player.position - mob.position
	var direction := to_player.angle() + randf_range(-MAX_AIM_ERROR, MAX_AIM_ERROR)
	mob.rotation = direction
	mob.linear_velocity = Vector2(randf_range(MIN_SPEED, MAX_SPEED), 0).rotated(direction)
	add_child(mob)


func _on_score_timer_timeout() -> void:
	Global.score += 1
	$HUD/ScoreLabel.text = "Score: " + str(Global.score)


func _on_player_hit() -> void:
	if dead:
		return
	dead = true
	$MobTimer.stop()
	$ScoreTimer.stop()
	game_over.emit()
	get_tree().call_deferred("change_scene_to_file", "res://title.tscn")
