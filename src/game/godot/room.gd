# A running room with the player in it. It lists what is there, watches it, puts the player into
# things, and plays keys. It reports what happened, and feellab decides what that means.
extends RefCounted

const Course := preload("course.gd")
const Files := preload("files.gd")
const Keys := preload("keys.gd")
const Memory := preload("memory.gd")
const Shapes := preload("shapes.gd")

## An object that has not moved yet is looked at only once in so many ticks.
const GLANCE := 15

var _tree: SceneTree
var _keys: Keys
var _scene: Node
var _body: PhysicsBody2D
## The way from the body's origin to its feet, and its size. A death may take its shapes away.
var _to_feet: Vector2
var _size: Vector2
## The layers that the body and its areas are on, and those that its areas notice.
var _layers := 0
var _felt := 0
## A body that goes further than this in a tick has been put there.
var _longest_step: float
## An object's place in this list is its id. New objects are added at the end.
var _objects := []
var _start: Vector2
var _last_feet: Vector2
## Each has a key, which is tapped while the body is in its box.
var _presses := []
var _was_sent := false
var _tick := 0
## In microseconds of the real clock.
var _next_frame_due := 0
var _touches := []
var _shown_at_first := []
## The layers of tiles that were there at first, and how each one was.
var _tiles := []
var _first_tiles := []


func _init(tree: SceneTree, keys: Keys, body: PhysicsBody2D, longest_step: float) -> void:
	_tree = tree
	_keys = keys
	_scene = tree.current_scene
	_body = body
	_longest_step = longest_step


## Waits until the player stands, and starts the room's clock. `at` places a player who was added.
func enter(request: Dictionary) -> Variant:
	if request["at"] != null:
		Course.put_feet(_body, _vector(request["at"]))
	for tick: int in _frames(3.0):
		if _has_body() and not _is_on_floor():
			await _tree.process_frame
	if not _has_body():
		return null
	_to_feet = Course.feet_of(_body) - _body.global_position
	_size = Course.box_of(_body).size
	_start = _feet()
	_last_feet = _start
	_presses = request["presses"]
	_layers = _body.collision_layer
	var settings := [_size.round(), _body.collision_mask]
	for node: Node in [_body] + _body.find_children("*", "", true, false):
		settings.append(Memory.settings_of(node))
		if node is Area2D:
			_layers |= node.collision_layer
			_felt |= node.collision_mask
			node.area_entered.connect(_note_touch)
			node.body_entered.connect(_note_touch)
	_list_objects()
	_shown_at_first = _shown_texts()
	var is_in_use := func(layer: TileMapLayer) -> bool:
		return layer.enabled and layer.tile_set != null and layer.get_world_2d() == _body.get_world_2d()
	_tiles = _tile_layers(_tree.root).filter(is_in_use)
	_first_tiles = _tiles.map(_state_of_tiles)
	return {"feet": _pair(_feet()), "size": _pair(_size), "settings": str(settings)}


## Every object, layer of tiles and long ray.
func look(_request: Dictionary) -> Dictionary:
	var layers := []
	for layer: TileMapLayer in _tiles:
		var tiles := Shapes.of_tiles(layer, _body.collision_mask, _felt)
		tiles["names"] = _names_of(layer) + (_names_of(layer.get_parent()) if layer.get_parent() is TileMap else [])
		layers.append(tiles)
	var objects := range(_objects.size()).filter(_is_there).map(_describe)
	return {"objects": objects, "layers": layers, "rays": _rays()}


## Every area, whether or not the player can enter it.
func list_areas(_request: Dictionary) -> Array:
	var is_area := func(id: int) -> bool: return _is_there(id) and _objects[id] is Area2D
	return range(_objects.size()).filter(is_area).map(func(id: int) -> Dictionary: return _touch_of(_objects[id]))


func list_files(_request: Dictionary) -> Dictionary:
	return Files.of_room(_scene, _body)


## Follows whatever moves, or comes and goes, with the player out of the game. A row is an object's box
## on one tick, or null while it is gone or switched off.
func watch(request: Dictionary) -> Dictionary:
	if _has_body():
		_body.process_mode = Node.PROCESS_MODE_DISABLED
	var first := range(_objects.size()).map(_state)
	var series := {}
	var layers := {}
	for tick: int in _frames(request["seconds"]):
		if not _has_body():
			break
		if tick % GLANCE == 0:
			for index: int in _changed_layers():
				layers[index] = true
			_list_objects()
			for id: int in _objects.size():
				if not id in series and not _is_alike(_state(id), first[id] if id < first.size() else null):
					var object: Variant = _describe(id) if id >= first.size() else null
					series[id] = {"id": id, "from": tick, "boxes": [], "new": object}
		for id: int in series:
			series[id]["boxes"].append(_state(id))
		await _tree.process_frame
	return {"series": series.values(), "changed_layers": layers.keys()}


## Holds the player in an object or on it, or else at a place, where nothing else can touch it.
func visit(request: Dictionary) -> Dictionary:
	var id: int = request["id"] if request["id"] != null else -1
	var target: Variant = _objects[id] if _is_there(id) else null
	var before := range(_objects.size()).map(_state)
	var was_visible: bool = target != null and target.is_visible_in_tree()
	var counts := _counts()
	var fallen := {}
	var hidden := _hide_all_but(target)
	var place := _vector(request["at"]) if request["at"] != null else _place_at(target, request["from_side"])
	var offset := place - _middle(target) if target != null else Vector2.ZERO
	var rise := 0.0
	_put(place)
	for tick: int in _frames(request["seconds"]):
		if request["from_side"]:
			_hold([_keys.sideways[1]])
		else:
			_tap(request["keys"], tick)
		var last := _last_feet
		await _step()
		for name: String in Memory.fallen(counts) if tick % 4 == 0 else []:
			fallen[name] = true
		if _has_left():
			break
		if not _has_body() or _was_sent:
			continue
		if _velocity().y < 0.0 and _feet().y < last.y and not _is_on_floor():
			rise = maxf(rise, place.y - _feet().y)
			continue
		if _is_there(id) and rise == 0.0:
			place = _middle(target) + offset
		_put(place)
	_hold([])
	var ending := await _ending(request["asks_if_stopped"])
	_show_again(hidden)
	var changed := []
	if not _has_left() and _has_body():
		_list_objects()
		for other: int in _objects.size():
			if not _is_alike(_state(other), before[other] if other < before.size() else null):
				changed.append({"id": other, "now": _describe(other) if _state(other) != null else null})
	var is_taken: bool = id >= 0 and (_state(id) == null or (was_visible and not target.is_visible_in_tree()))
	return {
		"ending": ending,
		"fallen": fallen.keys(),
		"rise": rise,
		"is_taken": is_taken,
		"changed": changed,
		"changed_layers": _changed_layers() if not _has_left() else [],
	}


## Plays keys until the player stands far from where it is expected, or leaves the room. A row has its feet,
## its sideways speed, and whether it is on the floor.
func follow(request: Dictionary) -> Dictionary:
	var rows := []
	var counts := _counts()
	var wall: Variant = null
	_list_objects()
	for tick: Dictionary in request["ticks"]:
		_hold(tick["keys"])
		await _step()
		if _has_left() or not _has_body() or _was_sent:
			break
		var feet := _feet()
		rows.append([_pair(feet), _velocity().x, _is_on_floor()])
		wall = _wall_touched()
		if tick["expected"] != null and _is_on_floor() and feet.distance_to(_vector(tick["expected"])) > request["leeway"]:
			break
	var touches := _touches
	_touches = []
	return {"rows": rows, "touches": touches, "wall": wall, "ending": await _ending(false), "fallen": Memory.fallen(counts)}


## Taps some keys in turn until the room has ended, and says how it did.
func wait_for_end(request: Dictionary) -> Dictionary:
	for tick: int in _frames(request["seconds"]):
		if not _has_left():
			_tap(request["keys"], tick)
			await _step()
	return await _ending(true)


func _ending(asks_if_stopped: bool) -> Dictionary:
	var is_stopped: bool = asks_if_stopped and not await _takes_keys()
	for tick: int in _frames(1.0):
		if _tree.current_scene == null:
			await _tree.process_frame
	var scene: Variant = null
	if _has_left() and _tree.current_scene != null:
		scene = _tree.current_scene.scene_file_path
	var is_over := is_stopped or scene != null or not _has_body()
	var texts := _shown_texts().filter(func(text: String) -> bool: return not text in _shown_at_first) if is_over else []
	return {"scene": scene, "is_gone": not _has_body(), "was_sent": _was_sent, "is_stopped": is_stopped, "texts": texts}


## Whether the keys for left and right still move the body. That is tried at the start of the room, where
## it cannot be stuck, and for long enough that a stun wears off.
func _takes_keys() -> bool:
	for attempt: int in 4:
		var moves := []
		for key: String in _keys.sideways:
			if _has_left() or not _has_body() or _was_sent:
				return true
			_put(_start)
			_hold([key])
			for tick: int in _frames(0.25):
				await _step()
			moves.append(_last_feet.x)
		_hold([])
		if absf(moves[0] - moves[1]) > 0.5:
			return true
	return false


func _step() -> void:
	await _tree.process_frame
	_tick += 1
	# With a fixed frame rate Godot never waits for the clock, and someone is watching its window.
	if DisplayServer.get_name() != "headless":
		OS.delay_usec(maxi(_next_frame_due - Time.get_ticks_usec(), 0))
		_next_frame_due = Time.get_ticks_usec() + 1_000_000 / _frames(1.0)
	if _has_body():
		_was_sent = _was_sent or _feet().distance_to(_last_feet) > _longest_step
		_last_feet = _feet()


func _hold(keys: Array) -> void:
	# A key must never press a button of the game's menus.
	_tree.root.gui_release_focus()
	var own := Rect2(_last_feet - Vector2(_size.x / 2.0, _size.y), _size)
	for press: Dictionary in _presses if _tick % 4 < 2 else []:
		if own.intersects(Rect2(_vector(press["box"][0]), Vector2.ZERO).expand(_vector(press["box"][1]))):
			keys = keys + [press["key"]]
	_keys.hold(keys)


func _tap(keys: Array, tick: int) -> void:
	_hold([keys[tick / 8 % keys.size()]] if keys and tick % 8 < 4 else [])


func _put(feet: Vector2) -> void:
	_body.global_position = feet - _to_feet
	_last_feet = feet
	if _body is CharacterBody2D:
		_body.velocity.y = minf(_body.velocity.y, 0.0)
	else:
		PhysicsServer2D.body_set_state(_body.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM, _body.global_transform)


## On top of a solid, or on its left. In anything else, and clear of the walls, on a floor if it has one.
func _place_at(target: Variant, from_side: bool) -> Vector2:
	if target == null:
		return _feet()
	var box := _rect(target)
	if box.size.x > Shapes.ENDLESS / 2.0 or box.size.y > Shapes.ENDLESS / 2.0:
		var inner := box.grow(-_size.y)
		box = Rect2(_feet().clamp(inner.position, inner.end), Vector2.ZERO).grow(_size.y)
	var top := Vector2(box.get_center().x, box.position.y)
	if _stops(target):
		return Vector2(box.position.x - _size.x / 2.0 - 0.2, box.end.y - 0.2) if from_side else top + Vector2.UP * 0.1
	var middle := box.get_center() + Vector2.DOWN * _size.y / 2.0
	var aside := Vector2.RIGHT * (box.size.x + _size.x - 4.0) / 2.0
	var below := Vector2(top.x, box.end.y + _size.y - 2.0)
	for place: Vector2 in [middle, Vector2(top.x, box.end.y - 0.2), top + Vector2.DOWN * 2.0, middle - aside, middle + aside, below]:
		var transform := _body.global_transform
		transform.origin = place - _to_feet
		if not _body.test_move(transform, Vector2.ZERO, null, 0.001, true):
			var hit := KinematicCollision2D.new()
			var fall := Vector2.DOWN * maxf(box.end.y + _size.y / 2.0 - place.y, 0.0)
			return place + hit.get_travel() if _body.test_move(transform, fall, hit) else place
	return middle


## Takes every other area and loose body out of the player's way. Returns what to give them back.
func _hide_all_but(target: Variant) -> Array:
	var hidden := []
	for id: int in range(_objects.size()).filter(_is_there):
		var object: CollisionObject2D = _objects[id]
		if object == target or (object is StaticBody2D and _stops(object)):
			continue
		var own := [object, object.collision_layer & (_felt | _body.collision_mask), 0]
		if object is Area2D:
			own[2] = object.collision_mask & _layers
		else:
			object.add_collision_exception_with(_body)
		# One bit that no game is likely to use stays, so that the object does not seem switched off.
		object.collision_layer = object.collision_layer & ~own[1] | 1 << 31
		object.collision_mask &= ~own[2]
		hidden.append(own)
	return hidden


func _show_again(hidden: Array) -> void:
	for own: Array in hidden:
		if is_instance_valid(own[0]):
			own[0].collision_layer = own[0].collision_layer & ~(1 << 31) | own[1]
			own[0].collision_mask |= own[2]


func _list_objects() -> void:
	if not _has_body():
		return
	for object: CollisionObject2D in _tree.root.find_children("*", "CollisionObject2D", true, false):
		var is_own := object == _body or _body.is_ancestor_of(object)
		if object.has_meta("feellab_seen") or is_own or object.get_world_2d() != _body.get_world_2d():
			continue
		object.set_meta("feellab_seen", true)
		_objects.append(object)
		if object is Area2D:
			var note := _note_entry.bind(object, _touch_of(object))
			object.body_entered.connect(note)
			object.area_entered.connect(note)


func _describe(id: int) -> Dictionary:
	var object: CollisionObject2D = _objects[id]
	var groups := []
	var above := object.get_parent()
	while above != null and above != _scene and above != _tree.root:
		groups.append(_names_of(above)[0])
		above = above.get_parent()
	var notices := object.collision_mask & _layers != 0 and not object is StaticBody2D
	return {
		"id": id,
		"names": _names_of(object),
		"groups": groups,
		"kind": _kind_of(object),
		"stops": _stops(object),
		"can_be_met": _stops(object) or notices or object.collision_layer & _felt != 0,
		"is_loose": object is CharacterBody2D or object is RigidBody2D,
		"is_on": Shapes.is_on(object),
		"outlines": Shapes.outlines_of(object),
	}


## Objects of one kind have the same scripts, settings and signals, so they do the same.
func _kind_of(object: CollisionObject2D) -> String:
	var facts := [object.get_class(), object.collision_layer, object.collision_mask]
	facts.append(_names_of(object).map(func(name: String) -> String: return name.rstrip("0123456789_ ")))
	for node: Node in [object, object.owner]:
		if node != null and node != _scene:
			facts.append_array([node.get_script(), node.scene_file_path, Memory.settings_of(node)])
			facts.append(Array(node.get_meta_list()).map(func(key: StringName) -> Array: return [key, node.get_meta(key)]))
	for entered: String in ["body_entered", "area_entered"] if object is Area2D else []:
		for connection: Dictionary in object.get_signal_connection_list(entered):
			var receiver: Variant = connection["callable"].get_object()
			var is_own: bool = receiver == object or receiver == object.owner
			if connection["callable"].get_method() != "_note_entry":
				facts.append([connection["callable"].get_method(), connection["callable"].get_bound_arguments(), null if is_own else receiver])
	return str(facts)


## Its name, its scene's and its groups'. A name that Godot made up is left out.
func _names_of(node: Node) -> Array:
	var names := [str(node.name), node.scene_file_path.get_file().get_basename()] + node.get_groups().map(str)
	names = names.filter(func(name: String) -> bool: return name != "" and not name[0] in "@_")
	return names if names else [node.get_class()]


func _state_of_tiles(layer: Variant) -> Array:
	if not is_instance_valid(layer) or not layer.is_inside_tree():
		return []
	return [hash(layer.tile_map_data), layer.global_transform, layer.enabled, layer.collision_enabled]


## The indices of the layers that are no longer as they were at first.
func _changed_layers() -> Array:
	return range(_tiles.size()).filter(func(index: int) -> bool: return _state_of_tiles(_tiles[index]) != _first_tiles[index])


## The long rays that can notice the player, such as a laser's. An enemy's short ones only feel for walls.
func _rays() -> Array:
	var rays := []
	for ray: Node2D in _scene.find_children("*", "RayCast2D", true, false) + _scene.find_children("*", "ShapeCast2D", true, false):
		var box := Rect2(ray.global_position, Vector2.ZERO).expand(ray.to_global(ray.target_position))
		var is_carried := _body.is_ancestor_of(ray) or ray.get_parent() is PhysicsBody2D
		if ray.enabled and ray.collision_mask & _layers and not is_carried and box.size.length() > 2.0 * _size.y:
			rays.append({"names": _names_of(ray), "box": [box.position.x - 1.0, box.position.y - 1.0, box.end.x + 1.0, box.end.y + 1.0]})
	return rays


func _tile_layers(node: Node) -> Array:
	var layers := [node] if node is TileMapLayer else []
	for child: Node in node.get_children(true):
		layers.append_array(_tile_layers(child))
	return layers


## The game's own handler runs first, and may have taken the whole room out of the tree. `first` is the area as
## it was when it was listed.
func _note_entry(other: Node, area: Area2D, first: Dictionary) -> void:
	if is_instance_valid(_body) and (other == _body or _body.is_ancestor_of(other)):
		var touch := _touch_of(area) if area.is_inside_tree() else first.duplicate()
		touch.merge({"tick": _tick, "feet": _pair(_last_feet)}, true)
		_touches.append(touch)


func _note_touch(object: Node) -> void:
	if object is CollisionObject2D and object.is_inside_tree() and _has_body():
		if object != _body and not _body.is_ancestor_of(object):
			_touches.append(_touch_of(object))


## An area is named after the enemy or the scene that it is a part of.
func _touch_of(object: Node) -> Dictionary:
	var box: Variant = Shapes.box_of(object) if object is CollisionObject2D else null
	var parent := object.get_parent()
	var is_part := parent is PhysicsBody2D or (parent.scene_file_path != "" and parent != _scene)
	return {"tick": _tick, "name": _names_of(parent if is_part else object)[0], "box": box, "feet": _pair(_last_feet)}


func _wall_touched() -> Variant:
	for index: int in _body.get_slide_collision_count() if _body is CharacterBody2D else 0:
		var collision: KinematicCollision2D = _body.get_slide_collision(index)
		if absf(collision.get_normal().x) > 0.7 and collision.get_collider() is Node:
			return _touch_of(collision.get_collider())
	return null


func _counts() -> Dictionary:
	var own := [_body] + _body.find_children("*", "", true, false) if _has_body() else []
	var room := [_scene] + _scene.get_children() if not _has_left() else []
	return Memory.counts_of(own + room + Memory.of_autoloads(_tree.root))


func _shown_texts() -> Array:
	var texts := []
	for node: Control in _tree.root.find_children("*", "Control", true, false):
		if node.is_visible_in_tree():
			texts.append(str(node.get("text")) if node is Label or node is RichTextLabel else str(node.name))
	return texts


func _state(id: int) -> Variant:
	return Shapes.box_of(_objects[id]) if _is_there(id) and Shapes.is_on(_objects[id]) else null


func _is_alike(one: Variant, other: Variant) -> bool:
	if one == null or other == null:
		return one == null and other == null
	return range(4).all(func(side: int) -> bool: return absf(one[side] - other[side]) < 0.5)


func _is_there(id: int) -> bool:
	return id >= 0 and id < _objects.size() and is_instance_valid(_objects[id]) and _objects[id].is_inside_tree()


func _stops(object: CollisionObject2D) -> bool:
	return object is PhysicsBody2D and _has_body() and object.collision_layer & _body.collision_mask != 0


func _has_body() -> bool:
	return is_instance_valid(_body) and _body.is_inside_tree()


func _has_left() -> bool:
	return not is_instance_valid(_scene) or _tree.current_scene != _scene


func _is_on_floor() -> bool:
	return _body.is_on_floor() if _body is CharacterBody2D else _body.test_move(_body.global_transform, Vector2.DOWN)


func _velocity() -> Vector2:
	return _body.get("velocity" if _body is CharacterBody2D else "linear_velocity")


func _feet() -> Vector2:
	return _body.global_position + _to_feet


func _rect(object: CollisionObject2D) -> Rect2:
	var box := Shapes.box_of(object)
	return Rect2(box[0], box[1], box[2] - box[0], box[3] - box[1])


func _middle(object: CollisionObject2D) -> Vector2:
	return _rect(object).get_center()


func _frames(seconds: float) -> int:
	return roundi(seconds * Engine.get_meta("feellab_fps"))


func _vector(pair: Array) -> Vector2:
	return Vector2(pair[0], pair[1])


func _pair(vector: Vector2) -> Array:
	return [vector.x, vector.y]
