# Written by `feellab check --in-game`, which replaces it. It plays one route in your real level, with
# your real player, and prints where the player's feet are after each tick.
extends "res://feellab/probe.gd"

const LEVEL = "res://level.tscn"
# For each tick: the letters of what is held, with P for a fresh press, and then any place to put the feet.
const TICKS = []
const START = Vector2.ZERO


func _ready() -> void:
	process_physics_priority = 1000000
	process_mode = Node.PROCESS_MODE_ALWAYS
	Engine.max_fps = 0
	# A death may load the scene again, or another one. Either ends the run.
	tree_exiting.connect(get_tree().quit)
	var level: Node = load(LEVEL).instantiate()
	level.process_mode = Node.PROCESS_MODE_PAUSABLE
	add_child(level)
	_player = _player_in(level)
	await _hold([], 2)
	for tick in _ticks(10.0):
		if get_tree().paused:
			await ticked
	_put_feet_at(START)
	await _hold([], _ticks(0.25))
	_put_feet_at(START)
	for tick in TICKS:
		await _play(tick[0])
		if not is_instance_valid(_player):
			break
		print("feellab feet %.2f %.2f" % [_feet().x, _feet().y])
		if tick.size() > 1:
			_put_feet_at(Vector2(tick[1], tick[2]))
	get_tree().quit()


func _player_in(level: Node) -> PhysicsBody2D:
	for body in level.find_children("*", "PhysicsBody2D", true, false):
		if body.scene_file_path == PLAYER:
			return body
	if PLAYER == LEVEL:
		return _body_in(level)
	var player: Node = load(PLAYER).instantiate()
	level.add_child(player)
	return _body_in(player)


func _play(letters: String) -> void:
	if "P" in letters and JUMP in _held:
		var release := InputEventAction.new()
		release.action = JUMP
		Input.parse_input_event(release)
		_held.erase(JUMP)
	var actions := []
	for pair in [["L", LEFT], ["R", RIGHT], ["J", JUMP]]:
		if pair[0] in letters:
			actions.append(pair[1])
	await _hold(actions, 1)


func _feet() -> Vector2:
	var box := _box_of(_player)
	return Vector2(box.get_center().x, box.end.y)


func _put_feet_at(place: Vector2) -> void:
	_player.global_position += place - _feet() + Vector2(0.0, -0.05)
