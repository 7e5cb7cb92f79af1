# Plays many levels in turn, by pressing their input actions. It runs in Godot 3 and in Godot 4.
#
# Each of the runs in runs.gd has a scene, numbers to set on its player, and a line for each tick:
# the actions that are held, with `!` before a fresh press.
extends Node

const WORDS = ["left", "right", "up", "down", "jump", "dash", "sprint"]
const SIGNALS = ["jumped", "air_jumped", "wall_jumped", "dashed", "dropped", "grabbed_ladder", "sprang", "hit_ceiling"]

var is_godot_4 = Engine.get_version_info().major == 4
var runs = load("res://runs.gd").new().runs
var run
var level
var player
var origin
var tick
var events = []


# At a fixed frame rate, this comes once between any two ticks.
func _process(_delta):
	if level == null:
		begin()
		return
	tick += 1
	if tick > 0:
		var at = (player.position - origin) / player.pixels_per_tile
		var line = "at %f %f %d" % [at.x, -at.y, int(player.is_on_floor())]
		for event in events:
			line += " " + event
		print(line)
		events = []
	# A level sees a goal on the tick after it is reached.
	if tick > run.lines.size():
		press([])
		level.free()
		level = null
	else:
		press(run.lines[min(tick, run.lines.size() - 1)].split(" "))


func begin():
	if runs.size() == 0:
		get_tree().quit()
		return
	run = runs.pop_front()
	print("run ", run.scene)
	level = load(run.scene).call("instantiate" if is_godot_4 else "instance")
	player = level.get_node("Player")
	if run.as_in_a_game:
		undo_conveniences()
	for key in run.numbers:
		player.set(key, run.numbers[key])
	origin = player.position
	events = []
	for event in SIGNALS:
		if player.has_signal(event):
			listen(player, event, "hear")
	listen(player, "landed", "hear_landing")
	# An exported level takes one tick to start.
	tick = -1 if level.has_signal("died") else 0
	if level.has_signal("died"):
		listen(level, "died", "hear")
	add_child(level)
	if tick == 0:
		press(run.lines[0].split(" "))


func listen(node, event, method):
	if is_godot_4:
		node.connect(event, get(method).bind(event))
	else:
		node.connect(event, self, method, [event])


func hear(event):
	events.append(event)


func hear_landing(_speed, event):
	events.append(event)


# Takes the level off the world's origin and the player's origin off its feet. One-way floors get
# Godot's usual margin, and the player gets the actions that it has by default.
func undo_conveniences():
	level.position = Vector2(-333.3, 777.7)
	var shift = Vector2(3.0, -7.0)
	player.position += shift
	player.get_node("Shape").position -= shift

	var tiles = level.get_node("Ground").tile_set
	if is_godot_4:
		var atlas = tiles.get_source(0)
		for index in atlas.get_tiles_count():
			var tile = atlas.get_tile_data(atlas.get_tile_id(index), 0)
			for polygon in tile.get_collision_polygons_count(0):
				tile.set_collision_polygon_one_way_margin(0, polygon, 1.0)
	else:
		for id in tiles.get_tiles_ids():
			tiles.tile_set_shape_one_way_margin(id, 0, 1.0)
	for platform in level.get_node("Platforms").get_children():
		platform.get_node("Shape").one_way_collision_margin = 1.0

	var plain = player.get_script().new()
	for word in WORDS:
		if InputMap.has_action(word):
			InputMap.erase_action(word)
		if plain.get(word + "_action") != null:
			player.set(word + "_action", plain.get(word + "_action"))
	plain.free()


func press(words):
	for word in WORDS:
		var action = player.get(word + "_action")
		if action == null:
			continue
		if not word in words or "!" + word in words:
			Input.action_release(action)
		if word in words and not Input.is_action_pressed(action):
			Input.action_press(action)
