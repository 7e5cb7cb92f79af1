# Written by `feellab capture`, which replaces it. It puts your real player on a test course,
# presses its actions, and writes what it did to trace.csv. Leave this folder out of your exports.
extends Node2D

signal ticked

const PLAYER = "res://player.tscn"
const LEFT = "ui_left"
const RIGHT = "ui_right"
const JUMP = "ui_accept"
const OTHERS = []
const FINGERPRINT = ""

var _rate := Engine.physics_ticks_per_second
var _player: PhysicsBody2D
var _size := Vector2.ZERO
var _floor: StaticBody2D
var _test := ""
var _held := []
var _tick := 0
var _rest_y := 0.0
var _rows := PackedStringArray()


func _ready() -> void:
	# The probe looks after the player has moved, and goes on if the game is paused.
	process_physics_priority = 1000000
	process_mode = Node.PROCESS_MODE_ALWAYS
	Engine.max_fps = 0
	if not await _begin("run"):
		push_error("%s has no 2D physics body with a collision shape." % PLAYER)
		get_tree().quit(1)
		return
	await _runs()
	var air := await _held_jump()
	await _holds(air)
	await _steering(air)
	await _ledges()
	await _early_presses(air)
	await _walls(air)
	await _random()
	for action in OTHERS:
		await _begin("action " + action.replace(",", " "))
		await _hold([RIGHT], _ticks(0.5))
		await _hold([RIGHT, action], _ticks(1.0))
	_write()
	get_tree().quit()


func _physics_process(_delta: float) -> void:
	if _test != "" and is_instance_valid(_player):
		var place := _player.global_position
		var buttons := [int(LEFT in _held), int(RIGHT in _held), int(JUMP in _held)]
		var cells := [_tick, place.x, place.y] + buttons + [_floor.position.y, _test]
		_rows.append("%d,%.4f,%.4f,%d,%d,%d,%.2f,%s" % cells)
		_tick += 1
	ticked.emit()


func _runs() -> void:
	for step in [[[RIGHT], 2.0], [[], 1.5], [[RIGHT], 1.5], [[LEFT], 2.0], [[], 1.0], [[LEFT], 0.1], [[], 0.5]]:
		await _hold(step[0], _ticks(step[1]))


# Returns the ticks in the air. The button stays down for a while after the landing.
func _held_jump() -> int:
	await _begin("held jump")
	await _hold([JUMP], 3)
	var air := 3 + await _land([JUMP])
	await _hold([JUMP], _ticks(0.2))
	await _land([])
	return air


func _holds(air: int) -> void:
	await _begin("holds")
	for ticks in [1, 2, 4, air / 6, air / 4, air / 3, air * 3 / 5]:
		await _hold([JUMP], ticks)
		await _settle()
	await _begin("presses in the air")
	for delay in [air / 4, air / 2]:
		for press in 4:
			await _hold([JUMP], delay)
			await _hold([], 2)
		await _settle()


func _steering(air: int) -> void:
	await _begin("steering in the air")
	for step in [[[], [RIGHT]], [[RIGHT], []], [[RIGHT], [LEFT]], [[RIGHT], [RIGHT]]]:
		await _hold(step[0], _ticks(0.8))
		await _hold(step[0] + [JUMP], 4)
		await _hold(step[1] + [JUMP], air * 3 / 5)
		await _land(step[1])
		await _hold([], _ticks(0.5))


# The floor is taken away, which is a ledge that ends on an exact tick.
func _ledges() -> void:
	await _begin("long fall")
	_floor.position.y += 40.0 * _size.y
	await _settle()
	for late in range(1, _ticks(0.25)):
		await _begin("late press %d" % late)
		_floor.position.y += 3.0 * _size.y
		await _hold([], late)
		await _hold([JUMP], _ticks(0.2))


func _early_presses(air: int) -> void:
	await _begin("early press 0")
	await _hold([JUMP], air / 2)
	var fall := await _land([])
	for early in range(1, mini(_ticks(0.25), fall - 1)):
		await _begin("early press %d" % early)
		await _hold([JUMP], air / 2)
		await _hold([], fall - early)
		await _hold([JUMP], early + _ticks(0.2))


func _walls(air: int) -> void:
	for jumps in [false, true]:
		await _begin("wall jump" if jumps else "wall slide")
		_add_box(Rect2(_size.x * 1.5, -50000.0, 1000.0, 100000.0))
		await _hold([RIGHT], _ticks(0.5))
		await _hold([RIGHT, JUMP], air / 2)
		_floor.position.y += 6.0 * _size.y
		await _hold([RIGHT], air / 3)
		if jumps:
			await _hold([RIGHT, JUMP], air / 3)
		await _land([] if jumps else [RIGHT])


# The fit never sees this, so it shows how good the fit is.
func _random() -> void:
	await _begin("random play")
	var dice := RandomNumberGenerator.new()
	dice.seed = 7
	for step in 60:
		var way: Array = [[], [LEFT], [RIGHT], [RIGHT]][dice.randi() % 4]
		await _hold(way + ([JUMP] if dice.randi() % 3 == 0 else []), _ticks(dice.randf_range(0.05, 0.5)))


# Starts a test with a new player at rest on a new floor. Says whether there is a player.
func _begin(test: String) -> bool:
	_test = ""
	await _hold([], 1)
	for child in get_children():
		remove_child(child)
		child.queue_free()
	var scene: Node = load(PLAYER).instantiate()
	_player = _body_in(scene)
	if _player == null:
		return false
	if _player != scene:
		_player.owner = null
		_player.get_parent().remove_child(_player)
		scene.free()
	_player.position = Vector2.ZERO
	add_child(_player)
	var box := _box_of(_player)
	_size = box.size
	_player.position = Vector2(-box.get_center().x, -box.end.y - 1.0)
	_floor = _add_box(Rect2(-100000.0, 0.0, 200000.0, 1000.0))
	await _hold([], _ticks(0.5))
	_rest_y = _player.global_position.y
	_test = test
	await _hold([], 3)
	return _size.y > 0.0


func _body_in(scene: Node) -> PhysicsBody2D:
	var bodies := [scene] + scene.find_children("*", "PhysicsBody2D")
	bodies = bodies.filter(func(node): return node is CharacterBody2D or node is RigidBody2D)
	var named := bodies.filter(func(node): return node == scene or "player" in node.name.to_lower())
	return null if bodies.is_empty() else (named + bodies)[0]


func _box_of(body: PhysicsBody2D) -> Rect2:
	var box := Rect2()
	for owner_id in body.get_shape_owners():
		for index in 0 if body.is_shape_owner_disabled(owner_id) else body.shape_owner_get_shape_count(owner_id):
			var place := body.global_transform * body.shape_owner_get_transform(owner_id)
			var own: Rect2 = place * body.shape_owner_get_shape(owner_id, index).get_rect()
			box = box.merge(own) if box.has_area() else own
	return box


func _add_box(area: Rect2) -> StaticBody2D:
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = area.size
	shape.position = area.get_center()
	var body := StaticBody2D.new()
	body.collision_layer = _player.collision_mask
	body.add_child(shape)
	add_child(body)
	return body


# Holds exactly these actions. What is sent at the end of one tick is fresh on the next.
func _hold(actions: Array, ticks: int) -> void:
	for action in _held + actions:
		if (action in _held) != (action in actions):
			var event := InputEventAction.new()
			event.action = action
			event.pressed = action in actions
			Input.parse_input_event(event)
	Input.flush_buffered_events()
	_held = actions
	for tick in maxi(ticks, 1):
		await ticked


# Holds until the player is on the floor, and returns how many ticks that took.
func _land(actions: Array) -> int:
	for ticks in range(1, _ticks(5.0)):
		await _hold(actions, 1)
		if not is_instance_valid(_player) or _player.global_position.y > _rest_y + _floor.position.y - 0.2:
			return ticks
	return _ticks(1.0)


func _settle() -> void:
	await _land([])
	await _hold([], _ticks(0.3))


func _ticks(seconds: float) -> int:
	return roundi(seconds * _rate)


func _write() -> void:
	DirAccess.make_dir_recursive_absolute(ProjectSettings.globalize_path("res://feellab"))
	var file := FileAccess.open("res://feellab/trace.csv", FileAccess.WRITE)
	if file == null:
		push_error("Cannot write feellab/trace.csv.")
		return
	file.store_line("# player: " + FINGERPRINT)
	file.store_line("# tick_rate: %d" % _rate)
	file.store_line("# body: %.3fx%.3f" % [_size.x, _size.y])
	file.store_line("tick,x,y,left,right,jump,floor,test")
	file.store_line("\n".join(_rows))
	file.close()
