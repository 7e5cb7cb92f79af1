# Which files a running player is made of, and loading those again after feellab has changed them.
extends RefCounted

const GRAVITY := "physics/2d/default_gravity"

## Scenes stay loaded between runs, with their art and their scripts.
static var _kept := {}


static func keep(path: String) -> Resource:
	if not path in _kept:
		_kept[path] = load(path)
	return _kept[path]


static func describe(body: Node) -> Dictionary:
	var code := ""
	for node: Node in [body] + body.find_children("*", "", true, false):
		for script: Script in _scripts_of(node):
			code += script.source_code if script.source_code else FileAccess.get_file_as_string(script.resource_path)
	var keys := []
	for found: RegExMatch in RegEx.create_from_string("\\b(?:KEY_|Key\\.)(\\w+)").search_all(code):
		var key := OS.find_keycode_from_string(found.get_string(1))
		if key != KEY_NONE:
			keys.append("key:" + OS.get_keycode_string(key))
	var scene := body.scene_file_path
	if scene == "" and body.owner != null:
		scene = body.owner.scene_file_path
	return {"path": body.get_path(), "scene": scene, "reads_input": "Input" in code, "keys": keys}


## `own` are the files of the body and of what it holds. `around` are those of the nodes above it.
## `named` are the autoloads and classes, which any script can use by their names.
static func used_by(body: Node) -> Dictionary:
	var own := {}
	var seen := {}
	for node: Node in [body] + body.find_children("*", "", true, false):
		if not node is Control:
			_add_object(node, own, seen)
	var around := {}
	var parent := body.get_parent()
	while parent != null:
		_add_object(parent, around, seen)
		parent = parent.get_parent()
	var named := []
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		named.append([entry["class"], entry["path"]])
	for node: Node in body.get_tree().root.get_children():
		if ProjectSettings.has_setting("autoload/" + node.name):
			var files := {}
			_add_object(node, files, {})
			for path: String in files:
				named.append([node.name, path])
	var scripts := _scripts_of(body).map(func(script: Script) -> String: return script.resource_path)
	return {"own": own.keys(), "around": around.keys(), "named": named, "body_scripts": scripts}


## The scenes, scripts and resources of a room and of the autoloads. Those that only the player has are `own`,
## and those that a script only names are `named`.
static func of_room(scene: Node, body: Node) -> Dictionary:
	var own := {}
	var files := {}
	var nodes := scene.get_tree().root.find_children("*", "", true, false)
	for node: Node in nodes:
		var into := own if node == body or body.is_ancestor_of(node) else files
		_add_object(node, into, {})
		for property: String in ["tile_set", "shape", "curve"]:
			var resource: Variant = node.get(property)
			if resource is Resource and resource.resource_path != "":
				into[resource.resource_path.get_slice("::", 0)] = true
	var used := files.keys()
	for path: String in used:
		_add_mentioned(path, files, own)
	return {"room": used, "named": files.keys().slice(used.size()), "own": own.keys()}


## Adds the classes and the files that a script names, apart from pictures, sounds and the player's `own`.
static func _add_mentioned(script: String, files: Dictionary, own: Dictionary) -> void:
	if not script.get_extension() in ["gd", "cs"]:
		return
	var code := FileAccess.get_file_as_string(script)
	var paths := RegEx.create_from_string("[\"'](res://[^\"']+)").search_all(code).map(func(found: RegExMatch) -> String: return found.get_string(1))
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		if RegEx.create_from_string("\\b%s\\b" % entry["class"]).search(code):
			paths.append(entry["path"])
	for path: String in paths:
		if not path in files and not path in own and not FileAccess.file_exists(path + ".import"):
			files[path] = true
			_add_mentioned(path, files, own)


## Loads the files again, in their order. Says whether they all still load.
static func load_again(paths: Array, root: Window) -> bool:
	var is_sound := true
	for path: String in paths:
		if path.ends_with(".godot"):
			_reload_gravity(path, root)
		elif path.ends_with(".gd"):
			is_sound = _reload_script(keep(path), root) and is_sound
		else:
			_kept[path] = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	return is_sound


static func _reload_gravity(path: String, root: Window) -> void:
	var settings := ConfigFile.new()
	settings.load(path)
	var gravity: float = settings.get_value("physics", GRAVITY.trim_prefix("physics/"), 980.0)
	ProjectSettings.set_setting(GRAVITY, gravity)
	PhysicsServer2D.area_set_param(root.world_2d.space, PhysicsServer2D.AREA_PARAM_GRAVITY, gravity)


## An autoload outlives the room, so it is given the starting values that have changed.
static func _reload_script(script: GDScript, root: Window) -> bool:
	var autoloads := root.get_children().filter(func(node: Node) -> bool: return script in _scripts_of(node))
	var before := _starting_values(script) if autoloads else {}
	script.source_code = FileAccess.get_file_as_string(script.resource_path)
	if script.reload(true) != OK:
		return false
	var after := _starting_values(script) if autoloads else {}
	for node: Node in autoloads:
		for name: String in after:
			if is_same(str(node.get(name)), str(before.get(name))):
				node.set(name, after[name])
	return true


static func _starting_values(script: GDScript) -> Dictionary:
	var values := {}
	var fresh: Node = script.new()
	for name: String in _variables_of(fresh):
		if typeof(fresh.get(name)) in [TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_DICTIONARY]:
			values[name] = fresh.get(name)
	fresh.free()
	return values


static func _add_object(object: Object, files: Dictionary, seen: Dictionary) -> void:
	if object in seen:
		return
	seen[object] = true
	if object is Node and object.scene_file_path != "":
		_add_scene(object.scene_file_path, files)
	if object is Resource and object.get_script() != null and object.resource_path != "":
		files[object.resource_path.get_slice("::", 0)] = true
	for script: Script in _scripts_of(object):
		files[script.resource_path.get_slice("::", 0)] = true
	for name: String in _variables_of(object):
		var value: Variant = object.get(name)
		var items: Array = value.values() if value is Dictionary else value if value is Array else [value]
		for item: Variant in items.slice(0, 64):
			if is_instance_valid(item) and not item is Node:
				_add_object(item, files, seen)


## Adds a scene, and the scenes that it inherits from.
static func _add_scene(path: String, files: Dictionary) -> void:
	var scene := keep(path) as PackedScene if ResourceLoader.exists(path) else null
	while scene != null:
		files[scene.resource_path] = true
		scene = scene.get_state().get_node_instance(0)


static func _scripts_of(object: Object) -> Array:
	var scripts := []
	var script: Script = object.get_script()
	while script != null:
		scripts.append(script)
		script = script.get_base_script()
	return scripts


static func _variables_of(object: Object) -> Array:
	var names := []
	if object.get_script() != null:
		for property: Dictionary in object.get_property_list():
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				names.append(property["name"])
	return names
