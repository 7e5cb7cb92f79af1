# The variables of a game's scripts: putting the autoloads' back, and noticing which have changed.
extends RefCounted

## Each autoload's node, with its variables as they were before any room was opened.
var _first := {}
## The files that the game had saved by then.
var _first_files := _saved_files("user://")


func _init(root: Window) -> void:
	for node: Node in of_autoloads(root):
		_first[node] = _copied(values_of(node, PROPERTY_USAGE_SCRIPT_VARIABLE))
		for helper: Object in helpers_of(node):
			_first[helper] = _plain_values_of(helper)


## Makes the game forget the lives that were lost and the coins that were taken, and what it has saved of that.
func restore() -> void:
	Engine.time_scale = 1.0
	# The harness runs only where `user://` is a private folder.
	for path: String in _saved_files("user://"):
		if not path in _first_files:
			DirAccess.remove_absolute(path)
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


## The objects with scripts that a node's variables hold, and that are no nodes, such as one for the score.
static func helpers_of(node: Node) -> Array:
	var helpers := []
	for property: Dictionary in node.get_script().get_script_property_list() if node.get_script() else []:
		var value: Variant = node.get(property["name"])
		if is_instance_valid(value) and value is RefCounted and value.get_script() != null:
			helpers.append(value)
	return helpers


## A node's variables that have all the flags of `usage`, without those that hold objects.
static func values_of(node: Object, usage: int) -> Dictionary:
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


## Without its lists and dictionaries, which other objects may share.
static func _plain_values_of(helper: Object) -> Dictionary:
	var values := values_of(helper, PROPERTY_USAGE_SCRIPT_VARIABLE)
	for name: String in values.keys():
		if typeof(values[name]) >= TYPE_RID:
			values.erase(name)
	return values


static func _saved_files(path: String) -> Array:
	var folder := DirAccess.open(path)
	if folder == null:
		return []
	var files := Array(folder.get_files()).map(func(name: String) -> String: return path.path_join(name))
	for name: String in folder.get_directories():
		if not folder.is_link(name):
			files.append_array(_saved_files(path.path_join(name)))
	return files
