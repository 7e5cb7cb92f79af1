extends CharacterBody2D

const JUMP_VELOCITY = -340.0

@export var speed := 100.0


func _physics_process(delta: float) -> void:
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP_VELOCITY
	velocity.x = speed * Input.get_axis("ui_left", "ui_right")
	move_and_slide()
