# Replays each of `cases` through rules.gd. The vectors have y up, and Godot has it down.
extends Node

const EVENTS = ["jumped", "air_jumped", "wall_jumped", "dashed", "dropped", "grabbed_ladder", "sprang"]


func _ready():
	for each in cases:
		var rules = load("res://rules.gd").new()
		rules.feel = each.feel
		rules.feel["pixels_per_tile"] = 1.0
		rules.air_jumps_left = each.feel.air_jumps
		var output = ""
		for line in each.ticks.split(","):
			output += tick(rules, line.split_floats(" "))
		print(output)
	get_tree().quit()


func tick(rules, told):
	rules.dash_pressed = told[2] == 1.0
	rules.sprint_held = told[3] == 1.0
	rules.on_spring = told[5] == 1.0
	rules.can_drop = told[6] == 1.0
	rules.can_grab = told[7] == 1.0
	rules.stick_y = -told[13]
	rules.to_ladder = told[14]
	rules.wall_left = INF if told[15] < 0.0 else told[15]
	rules.wall_right = INF if told[16] < 0.0 else told[16]
	rules.gradient = told[17]
	if told[4] == 1.0:
		rules.floor_velocity = Vector2(told[18], -told[19])
	var velocity = rules.tick(told[12], told[0] == 1.0, told[1] == 1.0, told[4] == 1.0)
	var bits = 0
	for event in rules.events:
		bits |= 1 << EVENTS.find(event)
	if told[11] == 1.0 and rules.motion == rules.Motion.CLIMB:
		rules.motion = rules.Motion.FREE
	rules.collide(told[8] == 1.0, told[9] == 1.0, told[10] == 1.0)
	return "out %f %f %d\n" % [velocity.x, -velocity.y, bits]
