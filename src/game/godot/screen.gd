# What has appeared on the game's screen since a room was entered.
extends RefCounted

var _root: Window
## The text that each control had then, shown or not, by its instance id.
var _first_texts := {}
## The texts of the labels that were shown then, and the names of all the controls that were.
var _first_shown := []


func _init(root: Window) -> void:
	_root = root
	for control: Control in _controls():
		_first_texts[control.get_instance_id()] = _text_of(control)
		if control.is_visible_in_tree():
			_first_shown.append_array([_text_of(control), str(control.name)])


## The new texts of the labels, the names of the other new controls, the names of the new labels, and whether a
## script has written on one of those.
func news() -> Dictionary:
	var found := {"texts": [], "names": [], "label_names": [], "is_rewritten": false}
	for control: Control in _controls().filter(func(own: Control) -> bool: return own.is_visible_in_tree()):
		var text := _text_of(control)
		if not text in _first_shown and text != "":
			found["texts"].append(text)
		if not str(control.name) in _first_shown:
			found["label_names" if _is_label(control) else "names"].append(str(control.name))
			found["is_rewritten"] = found["is_rewritten"] or _first_texts.get(control.get_instance_id(), text) != text
	return found


func _controls() -> Array:
	return _root.find_children("*", "Control", true, false)


func _text_of(control: Control) -> String:
	return str(control.get("text")) if _is_label(control) else ""


func _is_label(control: Control) -> bool:
	return control is Label or control is RichTextLabel
