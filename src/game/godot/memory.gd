# The variables of a game's scripts: putting the autoloads' back, and noticing which have changed.
extends RefCounted

## Each autoload's node, with its variables as they were before any room was opened.
var _first := {}


func _init(root: Window) -> void:
	for node: Node in of_autoloads(root):
		_first[node] = _copied(values_of(node, PROPERTY_USAGE_SCRIPT_VARIABLE))


## Makes the game forget the lives that were lost and the coins that were taken.
func restore() -> void:
	Engine.time_scale = 1.0
	for node: Variant in _first:
		var values: Dictionary = _copied(_first[node]) if is_instance_valid(node) else {}
		for name: String in values:
			if not is_same(node.get(name), values[name]):
				node.set(name, values[name])


## The autoloads, and the nodes under them.
static func of_autoloads(root: Window) -> Array:
	var nodes := []
	for node: Node in root.get_children():
		if ProjectSettings.has_setting("autoload/" + node.name):
			nodes.append_array([node] + node.find_children("*", "", true, false))
	return nodes


## A node's variables that have all the flags of `usage`, without those that hold objects.
static func values_of(node: Node, usage: int) -> Dictionary:
	var values := {}
	for property: Dictionary in node.get_script().get_script_property_list() if node.get_script() else []:
		if property["usage"] & usage == usage and property["type"] != TYPE_OBJECT:
			var value: Variant = node.get(property["name"])
			if typeof(value) != TYPE_OBJECT:
				values[property["name"]] = value
	return values


## The variables that a scene can set for a node. A resource is given by its path, and a node by its own.
static func settings_of(node: Node) -> Dictionary:
	var usage := PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE
	var settings := values_of(node, usage)
	for property: Dictionary in node.get_script().get_script_property_list() if node.get_script() else []:
		var value: Variant = node.get(property["name"]) if property["usage"] & usage == usage else null
		if is_instance_valid(value) and value is Resource:
			settings[property["name"]] = value.resource_path
		elif is_instance_valid(value) and value is Node and value.is_inside_tree():
			settings[property["name"]] = node.get_path_to(value)
	return settings


## Each whole number that the nodes keep, by its node and its name.
static func counts_of(nodes: Array) -> Dictionary:
	var counts := {}
	for node: Variant in nodes:
		var values := values_of(node, PROPERTY_USAGE_SCRIPT_VARIABLE) if is_instance_valid(node) else {}
		for name: String in values:
			if values[name] is int or (values[name] is float and values[name] == roundf(values[name])):
				counts[[node, name]] = values[name]
	return counts


## The names of those of `counts` that are lower now.
static func fallen(counts: Dictionary) -> Array:
	var names := []
	for key: Array in counts:
		var now: Variant = key[0].get(key[1]) if is_instance_valid(key[0]) else null
		if (now is int or now is float) and now < counts[key]:
			names.append(key[1])
	return names


static func _copied(values: Dictionary) -> Dictionary:
	return values.duplicate(true)
