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
## its sideways speed, and whether it is on the floor.
func follow(request: Dictionary) -> Dictionary:
	var rows := []
	var counts := _room.counts()
	var wall: Variant = null
	_contents.list_objects()
	for tick: Dictionary in request["ticks"]:
		_room.hold(tick["keys"])
		await _room.step()
		if _room.has_left() or not _room.has_body() or _room.was_sent:
			break
		var feet := _room.feet()
		rows.append([Shapes.pair(feet), _room.velocity().x, _room.is_on_floor()])
		wall = _wall_touched()
		if tick["expected"] != null and _room.is_on_floor() and feet.distance_to(Shapes.vector(tick["expected"])) > request["leeway"]:
			break
	var touches := _room.touches
	_room.touches = []
	return {"rows": rows, "touches": touches, "wall": wall, "ending": await _room.ending(false), "fallen": Memory.fallen(counts)}


## Taps some keys in turn until the room has ended, and says how it did.
func wait_for_end(request: Dictionary) -> Dictionary:
	for tick: int in Clock.frames(request["seconds"]):
		if not _room.has_left():
			_room.tap(request["keys"], tick)
			await _room.step()
	return await _room.ending(true)


func _wall_touched() -> Variant:
	for index: int in _room.body.get_slide_collision_count() if _room.body is CharacterBody2D else 0:
		var collision: KinematicCollision2D = _room.body.get_slide_collision(index)
		if absf(collision.get_normal().x) > 0.7 and collision.get_collider() is Node:
			return _room.touch_of(collision.get_collider())
	return null
