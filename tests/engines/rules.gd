# Plays each of INPUTS through the rules of one export, on a floor with one step down.
extends Node


func _ready():
	for index in INPUTS.size():
		print("next run")
		play(load("res://%d.gd" % index).Rules.new(), INPUTS[index].split("\n", false))
	get_tree().quit()


func play(rules, lines):
	var ground = lines[0].split_floats(" ")
	var x = 0.0
	var y = 0.0
	var on_floor = true
	for tick in range(1, lines.size()):
		var input = lines[tick].split_floats(" ")
		var velocity = rules.tick(input[0], input[1] == 1.0, input[2] == 1.0, on_floor)
		x += velocity.x * rules.DT
		y += velocity.y * rules.DT
		var floor_y = 0.0 if x < ground[0] else ground[1]
		on_floor = y >= floor_y
		y = min(y, floor_y)
		rules.collide(on_floor, false, false)
		print("at %f %f" % [x, -y])
