# Presses keys as a keyboard does, so that they reach every action on that key, and also scripts that
# read keys. A key is named "key:Space", "mouse:1", or "action:jump" for an action with no key.
extends RefCounted

## Godot's own actions that games use for moving.
const BUILT_IN: Array[String] = ["ui_left", "ui_right", "ui_accept", "ui_select", "ui_up", "ui_down"]

## The keys for left and for right, once they are known.
var sideways := []
var _held := []


## Each of the game's actions, with the keys that press it.
static func of_actions() -> Array:
	var actions := []
	for action: String in InputMap.get_actions():
		if action.begins_with("ui_") and not action in BUILT_IN:
			continue
		var keys := []
		for event: InputEvent in InputMap.action_get_events(action):
			if event is InputEventKey:
				var code: Key = event.physical_keycode if event.physical_keycode else event.keycode
				keys.append("key:" + OS.get_keycode_string(code if code else event.key_label))
			elif event is InputEventMouseButton:
				keys.append("mouse:%d" % event.button_index)
		actions.append({"name": action, "keys": keys if keys else ["action:" + action]})
	return actions


## Holds exactly these keys from now on.
func hold(keys: Array) -> void:
	for key: String in _held + keys:
		if (key in _held) != (key in keys):
			Input.parse_input_event(_event(key, key in keys))
	Input.flush_buffered_events()
	_held = keys


func _event(key: String, is_pressed: bool) -> InputEvent:
	var name := key.substr(key.find(":") + 1)
	var event: InputEvent
	if key.begins_with("key:"):
		event = InputEventKey.new()
		event.keycode = OS.find_keycode_from_string(name)
		event.physical_keycode = event.keycode
		event.key_label = event.keycode
	elif key.begins_with("mouse:"):
		event = InputEventMouseButton.new()
		event.button_index = name.to_int()
	else:
		event = InputEventAction.new()
		event.action = name
	event.pressed = is_pressed
	return event
