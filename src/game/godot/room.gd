# A running room with the player in it: its keys, what it touches, and how the room ends. It reports what
# happened, and feellab decides what that means.
extends RefCounted

const Clock := preload("clock.gd")
const Contents := preload("contents.gd")
const Course := preload("course.gd")
const Keys := preload("keys.gd")
const Memory := preload("memory.gd")
const Screen := preload("screen.gd")
const Shapes := preload("shapes.gd")

var tree: SceneTree
var keys: Keys
var scene: Node
## The part of that scene that has the ground. A parent scene may replace it with the next room.
var ground: Node
var body: PhysicsBody2D
var contents: Contents
## The body's size. It is kept here because a death may take its shapes away.
var size: Vector2
var last_feet: Vector2
## Whether the game has put the body somewhere else.
var was_sent := false
var touches := []
## The way from the body's origin to its feet.
var to_feet: Vector2
## A body that goes further than this in a tick has been put there.
var _longest_step: float
var _start: Vector2
## Each has a key, which is tapped while the body is in its box.
var _presses := []
## The path of the scene that was opened, of the room that this loaded first, and of this room.
var _opened: String
var _first_room: String
var _path: String
var _tick := 0
## In microseconds of the real clock.
var _next_frame_due := 0
var _screen: Screen
## The areas that the player has touched and that have not gone yet, each with that touch.
var _untaken := {}


func _init(game: SceneTree, keyboard: Keys, player: PhysicsBody2D, longest_step: float) -> void:
	tree = game
	keys = keyboard
	scene = tree.current_scene
	ground = Contents.ground_of(scene)
	_opened = scene.scene_file_path
	body = player
	_longest_step = longest_step


## Waits until the player stands, and starts the room's clock. `at` places a player who was added.
func enter(request: Dictionary) -> Variant:
	_first_room = request["first_room"]
	_path = request["path"]
	if request["at"] != null:
		Course.put_feet(body, Shapes.vector(request["at"]))
	for tick: int in Clock.frames(3.0):
		if has_body() and not is_on_floor():
			await tree.process_frame
	# An exit may have led straight on to yet another room.
	if not has_body() or has_left() or not _path in [_opened, ground.scene_file_path]:
		return null
	to_feet = Course.feet_of(body) - body.global_position
	size = Course.box_of(body).size
	_start = feet()
	last_feet = _start
	_presses = request["presses"]
	contents = Contents.new([scene, ground], body, _listen_to)
	var settings := [size.round(), body.collision_mask]
	for node: Node in [body] + body.find_children("*", "", true, false):
		settings.append(Memory.settings_of(node))
		if node is Area2D:
			node.area_entered.connect(_note_touch)
			node.body_entered.connect(_note_touch)
	contents.list_objects()
	_screen = Screen.new(tree.root)
	return {"feet": Shapes.pair(feet()), "size": Shapes.pair(size), "settings": str(settings)}


func ending(asks_if_stopped: bool) -> Dictionary:
	var is_stopped: bool = asks_if_stopped and not await _takes_keys()
	# A parent scene may move the player just before it replaces the room.
	for tick: int in Clock.frames(0.1):
		if not has_left() and ground != scene and (was_sent or not has_body()):
			await tree.process_frame
	var next: Variant = await next_room() if has_left() else null
	var has_ended := is_stopped or has_left() or not has_body()
	var news := _screen.news() if has_ended or asks_if_stopped else {}
	var is_loaded: bool = next != null and tree.current_scene.scene_file_path == _opened
	var is_gone := not has_body() or (has_left() and next == null)
	return {"scene": next, "is_loaded": is_loaded, "is_gone": is_gone, "was_sent": was_sent, "is_stopped": is_stopped, "news": news}


## Waits for what takes this room's place, and gives its path. A game that starts over counts as this room.
func next_room() -> Variant:
	for tick: int in Clock.frames(2.0):
		var now := tree.current_scene
		if now != null and now.scene_file_path != _opened:
			return now.scene_file_path
		if now != null:
			var next := Contents.ground_of(now)
			var has_loaded_a_room := next != now and next.owner == null
			var shows_first_room := next.scene_file_path == _first_room if has_loaded_a_room else _first_room == _opened
			if _has_left_scene() and shows_first_room:
				return _path
			if has_loaded_a_room:
				return next.scene_file_path
		await tree.process_frame
	return null


## Whether the keys for left and right still move the body. That is tried at the start of the room, where
## it cannot be stuck, and for long enough that a stun wears off.
func _takes_keys() -> bool:
	for attempt: int in 4:
		var moves := []
		for key: String in keys.sideways:
			if is_over():
				return true
			put(_start)
			hold([key])
			# The start may be right beside the way back.
			var sign := 1.0 if key == keys.sideways[1] else -1.0
			for tick: int in Clock.frames(0.25):
				if (last_feet.x - _start.x) * sign < size.x / 2.0:
					await step()
			moves.append(last_feet.x)
		hold([])
		if absf(moves[0] - moves[1]) > 0.5:
			return true
	return false


func step() -> void:
	await tree.process_frame
	_tick += 1
	# With a fixed frame rate Godot never waits for the clock, and someone is watching its window.
	if DisplayServer.get_name() != "headless":
		OS.delay_usec(maxi(_next_frame_due - Time.get_ticks_usec(), 0))
		_next_frame_due = Time.get_ticks_usec() + 1_000_000 / Clock.frames(1.0)
	if has_body():
		was_sent = was_sent or feet().distance_to(last_feet) > _longest_step
		last_feet = feet()
	if not has_left():
		_forget_what_is_taken()


## The touches of the areas that are still there. A pickup that ignores a dead player is among them.
func untaken() -> Array:
	return _untaken.values()


func _forget_what_is_taken() -> void:
	for id: int in _untaken.keys():
		var area := instance_from_id(id) as Node2D
		if area == null or _is_going(area) or not area.is_visible_in_tree() or not Shapes.is_on(area):
			_untaken.erase(id)


func _is_going(node: Node) -> bool:
	return node != null and node != scene and node != ground and (node.is_queued_for_deletion() or _is_going(node.get_parent()))


func hold(held: Array) -> void:
	# A key must never press a button of the game's menus.
	tree.root.gui_release_focus()
	var own := Rect2(last_feet - Vector2(size.x / 2.0, size.y), size)
	for press: Dictionary in _presses if _tick % 4 < 2 else []:
		if own.intersects(Rect2(Shapes.vector(press["box"][0]), Vector2.ZERO).expand(Shapes.vector(press["box"][1]))):
			held = held + [press["key"]]
	keys.hold(held)


func tap(tapped: Array, tick: int) -> void:
	hold([tapped[tick / 8 % tapped.size()]] if tapped and tick % 8 < 4 else [])


func put(place: Vector2) -> void:
	body.global_position = place - to_feet
	last_feet = place
	if body is CharacterBody2D:
		body.velocity.y = minf(body.velocity.y, 0.0)
	else:
		PhysicsServer2D.body_set_state(body.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM, body.global_transform)


func put_at_rest(place: Vector2) -> void:
	put(place)
	body.set("velocity" if body is CharacterBody2D else "linear_velocity", Vector2.ZERO)


func _listen_to(area: Area2D) -> void:
	var note := _note_entry.bind(area, touch_of(area))
	area.body_entered.connect(note)
	area.area_entered.connect(note)


func touch_of(object: Node) -> Dictionary:
	return contents.touch_of(object).merged({"tick": _tick, "feet": Shapes.pair(last_feet)})


## The game's own handler runs first, and may have taken the whole room out of the tree. `first` is the area as
## it was when it was listed.
func _note_entry(other: Node, area: Area2D, first: Dictionary) -> void:
	if is_instance_valid(body) and (other == body or body.is_ancestor_of(other)):
		var touch := touch_of(area) if area.is_inside_tree() else first.duplicate()
		touch.merge({"tick": _tick, "feet": Shapes.pair(last_feet)}, true)
		_keep_touch(area, touch)


func _keep_touch(object: Node, touch: Dictionary) -> void:
	touches.append(touch)
	if not _is_going(object):
		_untaken[object.get_instance_id()] = touch


func _note_touch(object: Node) -> void:
	if object is CollisionObject2D and object.is_inside_tree() and has_body():
		if object != body and not body.is_ancestor_of(object):
			_keep_touch(object, touch_of(object))


func counts() -> Dictionary:
	var own := [body] + body.find_children("*", "", true, false) if has_body() else []
	var room := [scene] + scene.get_children() if not _has_left_scene() else []
	var autoloads := Memory.of_autoloads(tree.root)
	for node: Node in autoloads.duplicate():
		autoloads.append_array(Memory.helpers_of(node))
	return Memory.counts_of(own + room + autoloads)


## Whether the player has died or has left.
func is_over() -> bool:
	return has_left() or not has_body() or was_sent


func has_body() -> bool:
	return is_instance_valid(body) and body.is_inside_tree()


func has_left() -> bool:
	return _has_left_scene() or not is_instance_valid(ground) or ground.is_queued_for_deletion() or not ground.is_inside_tree()


func _has_left_scene() -> bool:
	return not is_instance_valid(scene) or tree.current_scene != scene


func is_on_floor() -> bool:
	return body.is_on_floor() if body is CharacterBody2D else body.test_move(body.global_transform, Vector2.DOWN)


func velocity() -> Vector2:
	return body.get("velocity" if body is CharacterBody2D else "linear_velocity")


func feet() -> Vector2:
	return body.global_position + to_feet
