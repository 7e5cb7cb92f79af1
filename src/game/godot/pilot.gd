# Playing a room with keys.
extends RefCounted

const Clock := preload("clock.gd")
const Contents := preload("contents.gd")
const Memory := preload("memory.gd")
const Room := preload("room.gd")
const Shapes := preload("shapes.gd")

var _room: Room
var _contents: Contents


func _init(room: Room) -> void:
	_room = room
	_contents = room.contents


## Every area, whether or not the player can enter it.
func list_areas(_request: Dictionary) -> Array:
	var is_area := func(id: int) -> bool: return _contents.is_there(id) and _contents.objects[id] is Area2D
	return range(_contents.objects.size()).filter(is_area).map(func(id: int) -> Dictionary: return _room.touch_of(_contents.objects[id]))


## Plays keys until the player stands far from where it is expected, or leaves the room. A row has its feet,
## its velocity, and whether it is on the floor.
func follow(request: Dictionary) -> Dictionary:
	var rows := []
	var counts := _room.counts()
	var wall: Variant = null
	var floor_name: Variant = null
	_contents.list_objects()
	for tick: Dictionary in request["ticks"]:
		_room.hold(tick["keys"])
		await _room.step()
		if _room.is_over():
			break
		var feet := _room.feet()
		rows.append([Shapes.pair(feet), Shapes.pair(_room.velocity()), _room.is_on_floor()])
		wall = null
		for hit: KinematicCollision2D in _hits():
			if wall == null:
				wall = _touch_of_wall(hit)
			if hit.get_normal().y < -0.7:
				floor_name = _contents.name_of(hit.get_collider())
		var apart: float = feet.distance_to(Shapes.vector(tick["expected"])) if tick["expected"] != null else 0.0
		if tick["may_end_in_air"] and apart > 2.0 * request["leeway"]:
			break
		if _room.is_on_floor() and (apart > request["leeway"] or tick["ends_on_floor"]):
			break
	var touches := _room.touches
	_room.touches = []
	var ending := await _room.ending(false)
	return {
		"rows": rows,
		"touches": touches,
		"untaken": _room.untaken(),
		"wall": wall,
		"floor": floor_name,
		"ending": ending,
		"fallen": Memory.fallen(counts),
	}


## Puts the player at each move's start, and makes the move. Only the objects at `springs` can touch it.
func try_moves(request: Dictionary) -> Dictionary:
	_contents.list_objects()
	var is_spring := func(id: int) -> bool:
		var box := _contents.rect(_contents.objects[id]).grow(_room.size.x / 2.0)
		return box.size.y < 4.0 * _room.size.y and request["springs"].any(func(at: Array) -> bool: return box.has_point(Shapes.vector(at)))
	var springs := range(_contents.objects.size()).filter(_contents.is_there).filter(is_spring)
	var hidden := _contents.hide_all_but(springs)
	# The room is opened again after this, and it runs much faster without its enemies.
	for own: Array in hidden:
		if own[0] is CharacterBody2D or own[0] is RigidBody2D:
			own[0].process_mode = Node.PROCESS_MODE_DISABLED
	var made := []
	for move: Dictionary in request["moves"]:
		if not _room.is_over():
			made.append(await _make(move, request["bottom"]))
	if _room.has_body():
		_room.put_at_rest(Shapes.vector(request["moves"][0]["from"]))
	_contents.show_again(hidden)
	return {"moves": made, "ending": await _room.ending(false)}


## Holds each step's keys until the player lands, and then no key until it is still. A fall ends at `bottom`.
func _make(move: Dictionary, bottom: float) -> Dictionary:
	var made := {"steps": [], "path": [], "rests": false}
	_room.put_at_rest(Shapes.vector(move["from"]))
	for tick: int in 2:
		await _record(made, null, [], bottom)
	# A solid spring is a floor for one tick, so a landing takes two. It is -1 before the player has left the floor.
	var ticks_on_floor := -1
	for index: int in move["steps"].size():
		var step: Dictionary = move["steps"][index]
		for tick: int in int(step["ticks"]):
			if ticks_on_floor >= 2:
				break
			if not await _record(made, index, step["keys"], bottom):
				return made
			ticks_on_floor = 0 if not _room.is_on_floor() else ticks_on_floor + int(ticks_on_floor >= 0)
			if tick > 0 and _has_happened(step["until"]):
				break
	var ticks_still := 0
	for tick: int in Clock.frames(2.5):
		var before := _room.last_feet
		if not await _record(made, null, [], bottom):
			break
		ticks_still = ticks_still + 1 if _room.is_on_floor() and before.distance_to(_room.last_feet) < 0.02 else 0
		if ticks_still >= 2:
			made["rests"] = true
			break
	return made


## Plays one tick of a move, and says whether the move can go on.
func _record(made: Dictionary, step: Variant, keys: Array, bottom: float) -> bool:
	_room.hold(keys)
	await _room.step()
	made["steps"].append(step)
	made["path"].append(Shapes.pair(_room.last_feet))
	return not _room.is_over() and _room.last_feet.y < bottom


func _has_happened(event: Variant) -> bool:
	var is_on_wall: bool = event != null and _room.body is CharacterBody2D and _room.body.is_on_wall()
	match event:
		"edge":
			return is_on_wall or not _room.is_on_floor()
		"top":
			return _room.velocity().y >= 0.0
		"wall":
			return is_on_wall and _room.velocity().y >= 0.0
	return false


## Taps some keys in turn until the room has ended, and says how it did.
func wait_for_end(request: Dictionary) -> Dictionary:
	for tick: int in Clock.frames(request["seconds"]):
		if not _room.has_left():
			_room.tap(request["keys"], tick)
			await _room.step()
	return await _room.ending(true)


## Presses some keys once, and after a moment names the layers of tiles that stop the player.
func list_ground_after(request: Dictionary) -> Array:
	for tick: int in Clock.frames(0.3):
		_room.hold(request["keys"] if tick < 4 else [])
		await _room.step()
	return [] if not _room.has_body() else _contents.solid_layers().map(_contents.name_of)


## What a body with its feet at `from` would walk into within `reach` pixels to its right, or to its left
## if that is negative.
func find_wall(request: Dictionary) -> Variant:
	if not _room.has_body():
		return null
	var hit := KinematicCollision2D.new()
	var start := _room.body.global_transform.translated(Shapes.vector(request["from"]) - _room.feet())
	return _touch_of_wall(hit) if _room.body.test_move(start, Vector2.RIGHT * request["reach"], hit) else null


## The body's collisions with nodes on its last move.
func _hits() -> Array:
	var count: int = _room.body.get_slide_collision_count() if _room.body is CharacterBody2D else 0
	var hits := range(count).map(func(index: int) -> KinematicCollision2D: return _room.body.get_slide_collision(index))
	return hits.filter(func(hit: KinematicCollision2D) -> bool: return hit.get_collider() is Node)


func _touch_of_wall(collision: KinematicCollision2D) -> Variant:
	var is_wall := absf(collision.get_normal().x) > 0.7 and collision.get_collider() is Node
	return _room.touch_of(collision.get_collider()) if is_wall else null
