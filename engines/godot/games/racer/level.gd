extends Node3D
## The circuit, which lays out the coins and moves the camera.

const COIN_COUNT := 24
const ABOVE_TRACK := Vector3(0, 0.5, 0)
const CAMERA_LIFT := Vector3(0, 11, 0)
const CAMERA_BEHIND := 8
const CAMERA_LOOK_AHEAD := 5
const COIN_SCENE := preload("res://coin.tscn")


func _ready() -> void:
	var curve: Curve3D = $Track.curve
	for i in COIN_COUNT:
		var coin: Area3D = COIN_SCENE.instantiate()
		var distance := curve.get_baked_length() * (i + 0.5) / COIN_COUNT
		coin.position = curve.sample_baked(distance) + ABOVE_TRACK
		add_child(coin)
	$Car.position = curve.sample_baked(0) + ABOVE_TRACK
	$Car.look_at(curve.sample_baked(1) + ABOVE_TRACK)


func _process(_delta: float) -> void:
	$Camera3D.position = $Car.position + $Car.basis.z * CAMERA_BEHIND + CAMERA_LIFT
	$Camera3D.look_at($Car.position - $Car.basis.z * CAMERA_LOOK_AHEAD)
	$HUD/ScoreLabel.text = "Coins: " + str(Global.coins)
