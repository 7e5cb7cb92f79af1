# Ends sounds by the game's clock. The game runs much faster than its sounds do, and a script may wait for
# a sound to finish before it restarts a room or opens the next.
extends RefCounted

const Clock := preload("clock.gd")

## Sounds are looked at only once in so many frames.
const GLANCE := 6

## For each node that can play a sound, the number of frames for which it has done so.
var _played := {}
var _frame := 0


func note(node: Node) -> void:
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D:
		_played[node] = 0


## Makes the frames on which sounds end the same each time that a room is opened.
func start_again() -> void:
	_frame = 0


func advance() -> void:
	_frame += 1
	for node: Variant in _played.keys() if _frame % GLANCE == 0 else []:
		if not is_instance_valid(node):
			_played.erase(node)
			continue
		_played[node] = _played[node] + GLANCE if node.playing else 0
		if node.playing and _is_over(node, _played[node]):
			_played[node] = 0
			node.stop()
			node.finished.emit()


func _is_over(node: Node, frames: int) -> bool:
	var stream: AudioStream = node.stream
	if stream == null or stream.get("loop") or stream.get("loop_mode") or stream.get_length() <= 0.0:
		return false
	return frames >= Clock.frames(stream.get_length() / node.pitch_scale)
