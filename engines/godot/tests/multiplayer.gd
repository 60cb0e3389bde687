extends Case
## A server and a client in one tree, on loopback. Each frame takes at least 30 ms, and so must a ping.

const PeerPing := preload("peer_ping.gd")


## Adds a branch of the tree that acts as one peer's game, and returns that peer's avatar.
func _add_peer_scene(title: String, peer: ENetMultiplayerPeer) -> Node:
	var branch := add(Node.new(), {"name": title})
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	branch.multiplayer.multiplayer_peer = peer
	return add(Enemy.new(), {"name": "Avatar"}, branch)


func main() -> void:
	use_profile("{ class = 'Enemy', property = 'speed' }")
	var server := ENetMultiplayerPeer.new()
	server.set_bind_ip("127.0.0.1")
	server.create_server(0)
	var client := ENetMultiplayerPeer.new()
	client.create_client("127.0.0.1", server.host.get_local_port())
	var on_server := _add_peer_scene("Server", server)
	var on_client := _add_peer_scene("Client", client)
	for avatar: Node in [on_server, on_client]:
		add(PeerPing.new(), {"name": "Ping", "peer_id": client.get_unique_id()}, avatar)
	while on_server.speed == 10.1:
		OS.delay_msec(30)
		await wait_frames(1)
	check(on_server.get_node("Ping").get_latency_ms() >= 30.0)
	check([on_server.speed > 10.1, on_client.speed], [true, 10.1])
