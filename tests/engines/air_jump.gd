# A game's own code, which hands out an air jump.
extends Node

const Player = preload("res://player.gd")


func _ready() -> void:
	var rules := Player.Rules.new()
	for gift in [0, 1, 0]:
		rules.air_jumps_left += gift
		rules.velocity = Vector2.ZERO
		var rises := rules.tick(0.0, true, true, false).y < 0.0
		print(rules.air_jumps_left, " ", rises)
	get_tree().quit()
