# The experiments of a survey: listing what is in a room, watching it, and putting the player into things.
extends RefCounted

const Clock := preload("clock.gd")
const Contents := preload("contents.gd")
const Files := preload("files.gd")
const Memory := preload("memory.gd")
const Room := preload("room.gd")
const Shapes := preload("shapes.gd")

## An object that has not moved yet is looked at only once in so many ticks.
const GLANCE := 15

var _room: Room
var _contents: Contents


func _init(room: Room) -> void:
	_room = room
	_contents = room.contents


## Every object, layer of tiles and long ray.
func look(_request: Dictionary) -> Dictionary:
	var layers := []
	for layer: TileMapLayer in _contents.tiles:
		var tiles := Shapes.of_tiles(layer, _room.body.collision_mask, _contents.felt)
		tiles["names"] = _contents.names_of(layer) + (_contents.names_of(layer.get_parent()) if layer.get_parent() is TileMap else [])
		layers.append(tiles)
	var objects := range(_contents.objects.size()).filter(_contents.is_there).map(_contents.describe)
	return {"objects": objects, "layers": layers, "rays": _contents.rays(2.0 * _room.size.y)}


func list_files(_request: Dictionary) -> Dictionary:
	return Files.of_room(_room.scene, _room.body)


## Follows whatever moves, or comes and goes, with the player out of the game. A row is an object's box
## on one tick, or null while it is gone or switched off.
func watch(request: Dictionary) -> Dictionary:
	if _room.has_body():
		_room.body.process_mode = Node.PROCESS_MODE_DISABLED
	var first := range(_contents.objects.size()).map(_contents.state)
	var series := {}
	var layers := {}
	for tick: int in Clock.frames(request["seconds"]):
		if not _room.has_body():
			break
		if tick % GLANCE == 0:
			for index: int in _contents.changed_layers():
				layers[index] = true
			_contents.list_objects()
			for id: int in _contents.objects.size():
				if not id in series and not _contents.is_alike(_contents.state(id), first[id] if id < first.size() else null):
					var object: Variant = _contents.describe(id) if id >= first.size() else null
					series[id] = {"id": id, "from": tick, "boxes": [], "new": object}
		for id: int in series:
			series[id]["boxes"].append(_contents.state(id))
		await _room.tree.process_frame
	return {"series": series.values(), "changed_layers": layers.keys()}


## Holds the player in an object or on it, or else at a place, where nothing else can touch it.
func visit(request: Dictionary) -> Dictionary:
	var id: int = request["id"] if request["id"] != null else -1
	var target: Variant = _contents.objects[id] if _contents.is_there(id) else null
	var before := range(_contents.objects.size()).map(_contents.state)
	var was_visible: bool = target != null and target.is_visible_in_tree()
	var counts := _room.counts()
	var fallen := {}
	var hidden := _contents.hide_all_but([id])
	var place := Shapes.vector(request["at"]) if request["at"] != null else _place_at(target, request["from_side"])
	var offset := place - _contents.middle(target) if target != null else Vector2.ZERO
	var rise := 0.0
	_room.put(place)
	for tick: int in Clock.frames(request["seconds"]):
		if request["from_side"]:
			_room.hold([_room.keys.sideways[1]])
		else:
			_room.tap(request["keys"], tick)
		var last := _room.last_feet
		await _room.step()
		for name: String in Memory.fallen(counts) if tick % 4 == 0 else []:
			fallen[name] = true
		if _room.has_left():
			break
		if not _room.has_body() or _room.was_sent:
			continue
		if _room.velocity().y < 0.0 and _room.feet().y < last.y and not _room.is_on_floor():
			rise = maxf(rise, place.y - _room.feet().y)
			continue
		if _contents.is_there(id) and rise == 0.0:
			place = _contents.middle(target) + offset
		_room.put(place)
	_room.hold([])
	var ending := await _room.ending(request["asks_if_stopped"])
	_contents.show_again(hidden)
	var changed := []
	if not _room.has_left() and _room.has_body():
		_contents.list_objects()
		for other: int in _contents.objects.size():
			if not _contents.is_alike(_contents.state(other), before[other] if other < before.size() else null):
				changed.append({"id": other, "now": _contents.describe(other) if _contents.state(other) != null else null})
	var is_taken: bool = id >= 0 and (_contents.state(id) == null or (was_visible and not target.is_visible_in_tree()))
	return {
		"ending": ending,
		"fallen": fallen.keys(),
		"rise": rise,
		"is_taken": is_taken,
		"changed": changed,
		"changed_layers": _contents.changed_layers() if not _room.has_left() else [],
	}


## Carries the player along a line, until the room ends. It enters the next one with the upward speed `rise`,
## and with the key `steer` down until it stands. `last` is where it was just before the room ended.
func cross(request: Dictionary) -> Dictionary:
	var place := Shapes.vector(request["from"])
	var end := Shapes.vector(request["to"])
	var pace := place.distance_to(end) / Clock.frames(1.0)
	var last := place
	for tick: int in Clock.frames(2.5):
		if _room.is_over():
			break
		last = place.move_toward(Shapes.vector(request["from"]), pace)
		_room.put(place)
		await _room.step()
		place = place.move_toward(end, pace)
	var next: Variant = await _room.next_room() if _room.has_left() else null
	if next != null and _room.has_body() and _room.body is CharacterBody2D:
		_room.body.velocity.y = -request["rise"]
		_room.hold([request["steer"]] if request["steer"] else [])
		for tick: int in Clock.frames(2.0):
			if tick < Clock.frames(0.1) or (_room.has_body() and not _room.is_on_floor()):
				await _room.step()
		_room.hold([])
	return {"ending": await _room.ending(false), "last": Shapes.pair(last)}


## Waits until the player has been still for a moment, or is gone. A game may well carry it into a room.
func settle(_request: Dictionary) -> bool:
	var ticks_still := 0
	for tick: int in Clock.frames(5.0):
		var before := _room.last_feet
		await _room.step()
		ticks_still = ticks_still + 1 if before.distance_to(_room.last_feet) < 0.02 else 0
		if ticks_still >= Clock.frames(0.25):
			break
	return true


## On top of a solid, or on its left. In anything else, and clear of the walls, on a floor if it has one.
func _place_at(target: Variant, from_side: bool) -> Vector2:
	if target == null:
		return _room.feet()
	var box := _contents.rect(target)
	if box.size.x > Shapes.ENDLESS / 2.0 or box.size.y > Shapes.ENDLESS / 2.0:
		var inner := box.grow(-_room.size.y)
		box = Rect2(_room.feet().clamp(inner.position, inner.end), Vector2.ZERO).grow(_room.size.y)
	var top := Vector2(box.get_center().x, box.position.y)
	if _contents.stops(target):
		return Vector2(box.position.x - _room.size.x / 2.0 - 0.2, box.end.y - 0.2) if from_side else top + Vector2.UP * 0.1
	var middle := box.get_center() + Vector2.DOWN * _room.size.y / 2.0
	var aside := Vector2.RIGHT * (box.size.x + _room.size.x - 4.0) / 2.0
	var below := Vector2(top.x, box.end.y + _room.size.y - 2.0)
	for place: Vector2 in [middle, Vector2(top.x, box.end.y - 0.2), top + Vector2.DOWN * 2.0, middle - aside, middle + aside, below]:
		var transform := _room.body.global_transform
		transform.origin = place - _room.to_feet
		if not _room.body.test_move(transform, Vector2.ZERO, null, 0.001, true):
			var hit := KinematicCollision2D.new()
			var fall := Vector2.DOWN * maxf(box.end.y + _room.size.y / 2.0 - place.y, 0.0)
			return place + hit.get_travel() if _room.body.test_move(transform, fall, hit) else place
	return middle
