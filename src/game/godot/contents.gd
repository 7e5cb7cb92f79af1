# What is in a running room, as its player meets it: objects, layers of tiles and rays.
extends RefCounted

const Memory := preload("memory.gd")
const Shapes := preload("shapes.gd")

## A static body counts as this many cells of ground.
const CELLS_A_BODY := 10

## An object's place in this list is its id. New objects are added at the end.
var objects := []
## The layers of tiles that were there at first.
var tiles := []
## The collision layers that the player and its areas are on, and those that its areas notice.
var layers := 0
var felt := 0
var _first_tiles := []
## The box that each object had when it was listed, by its instance id.
var _listed := {}
## The open scene, and the scene in it that has the ground. No object is a part of these.
var _rooms: Array
var _body: PhysicsBody2D
var _root: Window
## Is called with each area when it is first listed.
var _on_new_area: Callable


func _init(rooms: Array, body: PhysicsBody2D, on_new_area: Callable) -> void:
	_rooms = rooms
	_body = body
	_root = body.get_tree().root
	_on_new_area = on_new_area
	layers = body.collision_layer
	for area: Area2D in body.find_children("*", "Area2D", true, false):
		layers |= area.collision_layer
		felt |= area.collision_mask
	var is_in_use := func(layer: TileMapLayer) -> bool:
		return layer.enabled and layer.tile_set != null and layer.get_world_2d() == body.get_world_2d()
	tiles = _tile_layers(_root).filter(is_in_use)
	_first_tiles = tiles.map(_state_of_tiles)


## The scene under `scene` that has most of its ground, as a room does that a parent scene has loaded. If
## there is none, it is `scene` itself.
static func ground_of(scene: Node) -> Node:
	var amounts := {}
	var whole := 0
	for part: Node in _tile_layers(scene) + scene.find_children("*", "StaticBody2D", true, false):
		var amount: int = part.get_used_cells().size() if part is TileMapLayer else CELLS_A_BODY
		var outermost := scene
		var is_going := false
		var above := part
		while above != scene:
			outermost = above if above.scene_file_path != "" and above.get_class() in ["Node", "Node2D"] else outermost
			is_going = is_going or above.is_queued_for_deletion()
			above = above.get_parent()
		if not is_going:
			amounts[outermost] = amounts.get(outermost, 0) + amount
			whole += amount
	for node: Node in amounts:
		if amounts[node] * 2 > whole:
			return node
	return scene


func list_objects() -> void:
	if not _has_body():
		return
	for object: CollisionObject2D in _root.find_children("*", "CollisionObject2D", true, false):
		var is_own := object == _body or _body.is_ancestor_of(object)
		if object.get_instance_id() in _listed or is_own or object.get_world_2d() != _body.get_world_2d():
			continue
		_listed[object.get_instance_id()] = Shapes.box_of(object)
		objects.append(object)
		if object is Area2D:
			_on_new_area.call(object)


func describe(id: int) -> Dictionary:
	var object: CollisionObject2D = objects[id]
	var groups := []
	var above := object.get_parent()
	while above != null and not above in _rooms and above != _root:
		groups.append(names_of(above)[0])
		above = above.get_parent()
	var notices := object.collision_mask & layers != 0 and not object is StaticBody2D
	return {
		"id": id,
		"names": names_of(object),
		"groups": groups,
		"kind": _kind_of(object),
		"stops": stops(object),
		"can_be_met": stops(object) or notices or object.collision_layer & felt != 0,
		"is_loose": object is CharacterBody2D or object is RigidBody2D,
		"is_inert": _is_inert(object),
		"is_carried": _is_carried(object),
		"is_on": Shapes.is_on(object),
		"outlines": Shapes.outlines_of(object),
	}


## Its name, its scene's and its groups'. A name that Godot made up is left out.
func names_of(node: Node) -> Array:
	var names := [str(node.name), node.scene_file_path.get_file().get_basename()] + node.get_groups().map(str)
	names = names.filter(func(name: String) -> bool: return name != "" and not name[0] in "@_")
	return names if names else [node.get_class()]


## The name for a message. A part of an enemy, of a scene or of a `TileMap` is named after the whole.
func name_of(object: Node) -> String:
	var parent := object.get_parent()
	var is_part := parent is PhysicsBody2D or parent is TileMap or (parent != null and parent.scene_file_path != "" and not parent in _rooms)
	return names_of(parent if is_part else object)[0]


func touch_of(object: Node) -> Dictionary:
	var box: Variant = Shapes.box_of(object) if object is CollisionObject2D else null
	return {"name": name_of(object), "box": box, "home": _listed.get(object.get_instance_id())}


func state(id: int) -> Variant:
	return Shapes.box_of(objects[id]) if is_there(id) and Shapes.is_on(objects[id]) else null


func is_alike(one: Variant, other: Variant) -> bool:
	if one == null or other == null:
		return one == null and other == null
	return range(4).all(func(side: int) -> bool: return absf(one[side] - other[side]) < 0.5)


func is_there(id: int) -> bool:
	return id >= 0 and id < objects.size() and is_instance_valid(objects[id]) and objects[id].is_inside_tree()


func stops(object: CollisionObject2D) -> bool:
	return object is PhysicsBody2D and _has_body() and object.collision_layer & _body.collision_mask != 0


func rect(object: CollisionObject2D) -> Rect2:
	var box := Shapes.box_of(object)
	return Rect2(box[0], box[1], box[2] - box[0], box[3] - box[1])


func middle(object: CollisionObject2D) -> Vector2:
	return rect(object).get_center()


## The indices of the layers that are no longer as they were at first.
func changed_layers() -> Array:
	return range(tiles.size()).filter(func(index: int) -> bool: return _state_of_tiles(tiles[index]) != _first_tiles[index])


## The layers of tiles that stop the player now.
func solid_layers() -> Array:
	var is_solid := func(layer: TileMapLayer) -> bool:
		if not layer.enabled or not layer.collision_enabled or layer.tile_set == null:
			return false
		var bits := range(layer.tile_set.get_physics_layers_count()).map(layer.tile_set.get_physics_layer_collision_layer)
		return not layer.get_used_cells().is_empty() and bits.any(func(own: int) -> bool: return own & _body.collision_mask != 0)
	return _tile_layers(_root).filter(is_solid)


## The long rays that can notice the player, such as a laser's. An enemy's short ones only feel for walls.
func rays(least_length: float) -> Array:
	var found := []
	for ray: Node2D in _rooms[0].find_children("*", "RayCast2D", true, false) + _rooms[0].find_children("*", "ShapeCast2D", true, false):
		var box := Rect2(ray.global_position, Vector2.ZERO).expand(ray.to_global(ray.target_position))
		var is_carried := _body.is_ancestor_of(ray) or ray.get_parent() is PhysicsBody2D
		if ray.enabled and ray.collision_mask & layers and not is_carried and box.size.length() > least_length:
			found.append({"names": names_of(ray), "box": [box.position.x - 1.0, box.position.y - 1.0, box.end.x + 1.0, box.end.y + 1.0]})
	return found


## Takes the areas and loose bodies out of the player's way, apart from those with the ids `kept`.
## Returns what to give them back.
func hide_all_but(kept: Array) -> Array:
	var hidden := []
	for id: int in range(objects.size()).filter(is_there):
		var object: CollisionObject2D = objects[id]
		if id in kept or (object is StaticBody2D and stops(object)):
			continue
		var own := [object, object.collision_layer & (felt | _body.collision_mask), 0]
		if object is Area2D:
			own[2] = object.collision_mask & layers
		else:
			object.add_collision_exception_with(_body)
		# One bit that no game is likely to use stays, so that the object does not seem switched off.
		object.collision_layer = object.collision_layer & ~own[1] | 1 << 31
		object.collision_mask &= ~own[2]
		hidden.append(own)
	return hidden


func show_again(hidden: Array) -> void:
	for own: Array in hidden:
		if is_instance_valid(own[0]):
			own[0].collision_layer = own[0].collision_layer & ~(1 << 31) | own[1]
			own[0].collision_mask |= own[2]


## Whether it is a part of an enemy or of a crate, such as a hit box.
func _is_carried(object: Node) -> bool:
	var above := object.get_parent()
	return above != null and (above is CharacterBody2D or above is RigidBody2D or _is_carried(above))


## Whether it is a `CharacterBody2D` with no script in its own scene.
func _is_inert(object: Node) -> bool:
	var parts := [object] + object.find_children("*", "", true, false) + ([] if object.owner in _rooms else [object.owner])
	return object is CharacterBody2D and parts.all(func(part: Node) -> bool: return part != null and part.get_script() == null)


## Objects of one kind have the same scripts, settings and signals, so they do the same.
func _kind_of(object: CollisionObject2D) -> String:
	var facts := [object.get_class(), object.collision_layer, object.collision_mask]
	facts.append(names_of(object).map(func(name: String) -> String: return name.rstrip("0123456789_ ")))
	for node: Node in [object, object.owner]:
		if node != null and not node in _rooms:
			facts.append_array([node.get_script(), node.scene_file_path, Memory.settings_of(node)])
			facts.append(Array(node.get_meta_list()).map(func(key: StringName) -> Array: return [key, node.get_meta(key)]))
	for entered: String in ["body_entered", "area_entered"] if object is Area2D else []:
		for connection: Dictionary in object.get_signal_connection_list(entered):
			var receiver: Variant = connection["callable"].get_object()
			var is_own: bool = receiver == object or receiver == object.owner
			if connection["callable"].get_method() != "_note_entry":
				facts.append([connection["callable"].get_method(), connection["callable"].get_bound_arguments(), null if is_own else receiver])
	return str(facts)


func _state_of_tiles(layer: Variant) -> Array:
	if not is_instance_valid(layer) or not layer.is_inside_tree():
		return []
	return [hash(layer.tile_map_data), layer.global_transform, layer.enabled, layer.collision_enabled]


static func _tile_layers(node: Node) -> Array:
	var found := [node] if node is TileMapLayer else []
	for child: Node in node.get_children(true):
		found.append_array(_tile_layers(child))
	return found


func _has_body() -> bool:
	return is_instance_valid(_body) and _body.is_inside_tree()
