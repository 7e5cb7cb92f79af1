# Runs in feellab's private copy of a game, and does what feellab asks: open a scene, put a body on
# a test course, press keys, and report where the body went. It decides nothing itself.
#
# A project may treat warnings as errors, so this file lies in the copy's folder `addons`, for which
# Godot gives none.
extends SceneTree

const Clock := preload("clock.gd")
const Contents := preload("contents.gd")
const Course := preload("course.gd")
const Files := preload("files.gd")
const Keys := preload("keys.gd")
const Memory := preload("memory.gd")
const Pilot := preload("pilot.gd")
const Probe := preload("probe.gd")
const Room := preload("room.gd")
const Sounds := preload("sounds.gd")

## The folder in which requests and replies are exchanged as numbered files.
var _mailbox: String = OS.get_cmdline_user_args()[0]
var _watchdog := Thread.new()
var _keys := Keys.new()
var _sounds := Sounds.new()
var _course: Course
var _room: Room
var _memory: Memory
var _clears_tiles := false


# This runs before any of the game's code.
func _init() -> void:
	var private_name: String = OS.get_cmdline_user_args()[1]
	if not private_name in OS.get_user_data_dir():
		printerr("ERROR: The project's settings keep user:// in its real place, so it is not run.")
		OS.kill(OS.get_process_id())
	Engine.set_meta("feellab_fps", OS.get_cmdline_user_args()[2].to_int())
	_watchdog.start(_end_with_feellab)


func _initialize() -> void:
	node_added.connect(_clear_tiles)
	node_added.connect(_sounds.note)
	node_added.connect(_note_watcher_of_screen)
	process_frame.connect(_sounds.advance)
	_serve.call_deferred()


# A game that quits would wait for the watchdog for ever.
func _finalize() -> void:
	FileAccess.open(_mailbox.path_join("quit"), FileAccess.WRITE).close()
	OS.kill(OS.get_process_id())


func _clear_tiles(node: Node) -> void:
	if _clears_tiles and (node is TileMap or node is TileMapLayer):
		node.clear()


func _note_watcher_of_screen(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D:
		_bring_on_screen.call_deferred(node)


# With no window nothing is ever on the screen, so an enemy that waits for that would be missing from its room.
func _bring_on_screen(notifier: Variant) -> void:
	if not is_instance_valid(notifier) or not notifier.is_inside_tree():
		return
	if notifier is VisibleOnScreenEnabler2D:
		var target: Node = notifier.get_node_or_null(notifier.enable_node_path)
		notifier.enable_node_path = NodePath()
		if target != null:
			target.process_mode = [Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED][notifier.enable_mode]
	notifier.screen_entered.emit()


# Feellab writes one line and keeps the pipe open, so the second read ends when feellab does.
func _end_with_feellab() -> void:
	if OS.read_string_from_stdin().begins_with("feellab"):
		OS.read_string_from_stdin()
		OS.kill(OS.get_process_id())


func _serve() -> void:
	_memory = Memory.new(root)
	for number: int in 1_000_000:
		var path := _mailbox.path_join(str(number))
		while not FileAccess.file_exists(path + ".request"):
			OS.delay_usec(100)
		var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path + ".request"))
		var reply: Variant = await call("_" + request["do"], request)
		var file := FileAccess.open(path + ".part", FileAccess.WRITE)
		file.store_string(JSON.stringify(reply))
		file.close()
		DirAccess.rename_absolute(path + ".part", path + ".reply")


## Starts a scene afresh, and lists the bodies in it that could be a player.
func _open(request: Dictionary) -> Dictionary:
	_keys.hold([])
	if _course != null:
		_course.remove()
		_course = null
	paused = false
	seed(1)
	_sounds.start_again()
	_clears_tiles = request["clears_tiles"]
	var scene := Files.keep(request["scene"]) as PackedScene
	if scene == null or change_scene_to_packed(scene) != OK:
		return {"bodies": [], "tick_rate": Engine.physics_ticks_per_second}
	await _wait(3)
	for tick: int in Clock.frames(1.0):
		if _bodies().is_empty():
			await process_frame
	if request["guest"] != null and current_scene != null:
		current_scene.add_child(Files.keep(request["guest"]).instantiate())
	return await _list_bodies(request)


func _list_bodies(_request: Dictionary) -> Dictionary:
	# A room may begin with a countdown.
	for tick: int in Clock.frames(10.0):
		if paused:
			await process_frame
	return {"bodies": _bodies().map(Files.describe), "tick_rate": Engine.physics_ticks_per_second}


## Opens a scene, and gives the path of the room that its script then loads, or else null.
func _find_loaded_room(request: Dictionary) -> Variant:
	var scene := Files.keep(request["scene"]) as PackedScene
	if scene == null or not scene.get_state().get_node_type(0) in ["Node", "Node2D", "Control"]:
		return null
	await _open(request)
	var is_open := current_scene != null and current_scene.scene_file_path == scene.resource_path
	var ground := Contents.ground_of(current_scene) if is_open else null
	return ground.scene_file_path if ground != current_scene and ground != null and ground.owner == null else null


func _list_keys(_request: Dictionary) -> Array:
	return Keys.of_actions()


## Moves a body on to a new course. Replies with its size and the layers of the floor, or with null if
## it does not rest there.
func _stage(request: Dictionary) -> Variant:
	var body := root.get_node_or_null(request["body"]) as PhysicsBody2D
	if body == null:
		return null
	_course = Course.new(body, request["lift"], request["layers"])
	await _wait(Clock.frames(request["wait"]))
	if not await _come_to_rest() or not await _wake(request["wake"]):
		return null
	var size := Course.box_of(body).size
	return [[size.x, size.y], _course.layers]


## Plays each trial from rest. A row has the number of its step, the body's place, and whether it is
## on the floor.
func _play(request: Dictionary) -> Array:
	var paths := []
	for trial: Dictionary in request["trials"]:
		if not await _come_to_rest():
			break
		paths.append(await _play_trial(trial))
	return paths


func _play_trial(trial: Dictionary) -> Array:
	var rows := []
	_course.begin_trial(trial["wall"])
	for index: int in trial["steps"].size():
		var step: Dictionary = trial["steps"][index]
		# A key must never press a button of the game's menus.
		root.gui_release_focus()
		_keys.hold(step["keys"])
		if step["floor"] == "drops":
			_course.drop_floor()
		elif step["floor"] == "catches":
			_course.catch_body()
		for tick: int in int(step["ticks"]):
			await process_frame
			if paused or not _course.has_body():
				return rows
			var place := _course.place()
			rows.append([index, place.x, place.y, _course.is_on_floor()])
			if step["ends_on_floor"] and _course.is_on_floor():
				break
	return rows


## Makes the autoloads as they were before any room was opened.
func _forget(_request: Dictionary) -> bool:
	_keys.hold([])
	unload_current_scene()
	_memory.restore()
	return true


## Takes a body as the player of the room that is open. Replies with null if it is gone.
func _enter(request: Dictionary) -> Variant:
	var body := root.get_node_or_null(request["body"]) as PhysicsBody2D
	if body == null:
		return null
	_keys.sideways = request["sideways"]
	_room = Room.new(self, _keys, body, request["longest_step"])
	return await _room.enter(request)


func _in_room(request: Dictionary) -> Variant:
	var probe := Probe.new(_room)
	var actor: RefCounted = probe if probe.has_method(request["what"]) else Pilot.new(_room)
	return await actor.call(request["what"], request)


func _list_files(_request: Dictionary) -> Dictionary:
	return Files.used_by(_course.body)


func _list_marks(_request: Dictionary) -> Array:
	return _course.body.get_meta_list()


func _reload(request: Dictionary) -> bool:
	_keys.hold([])
	unload_current_scene()
	return Files.load_again(request["paths"], root)


func _bodies() -> Array:
	var all := root.find_children("*", "PhysicsBody2D", true, false)
	return all.filter(func(body: Node) -> bool: return body is CharacterBody2D or body is RigidBody2D)


## Puts the body back at the start with no key down, and waits until it has been still for a while.
func _come_to_rest() -> bool:
	_keys.hold([])
	if _course == null or not _course.has_body():
		return false
	_course.reset()
	var still := 0
	var before := _course.place()
	for tick: int in Clock.frames(4.0):
		await process_frame
		if paused or not _course.has_body():
			return false
		var now := _course.place()
		still = still + 1 if now.distance_to(before) < 0.01 else 0
		before = now
		if still >= Clock.frames(0.2):
			return _course.is_near_start()
	return false


## Presses the keys in turn until the body moves, since a room may take no input at first.
func _wake(keys: Array) -> bool:
	if keys.is_empty():
		return true
	var start := _course.place()
	for tick: int in Clock.frames(12.0):
		root.gui_release_focus()
		_keys.hold([keys[tick / Clock.frames(0.25) % keys.size()]])
		await process_frame
		if not _course.has_body():
			return false
		if _course.place().distance_to(start) > 0.01:
			return true
	return false


func _wait(frames: int) -> void:
	for frame: int in frames:
		await process_frame
