# A flat floor, and at times a wall, for one body. The body stays in its room's tree, so it keeps its
# overrides and its siblings, but nothing else in the room can touch it.
extends RefCounted

const WIDTH := 40000.0
const THICKNESS := 400.0

var body: PhysicsBody2D
var layers: int
## Where the body's feet start.
var _home: Vector2
## The body's position at the start of the trial.
var _start := Vector2.ZERO
var _floor: StaticBody2D
var _wall: StaticBody2D


func _init(player: PhysicsBody2D, lift: float, known_layers: Variant) -> void:
	body = player
	_home = (feet_of(body) + Vector2.UP * lift).round()
	layers = _layers_underfoot() if known_layers == null else int(known_layers)
	_clear_room()
	_floor = _add_box(Rect2(-WIDTH / 2.0, 0.0, WIDTH, THICKNESS))


static func box_of(player: PhysicsBody2D) -> Rect2:
	var box := Rect2(player.global_position, Vector2.ZERO)
	for id: int in player.get_shape_owners():
		if player.is_shape_owner_disabled(id):
			continue
		var transform := player.global_transform * player.shape_owner_get_transform(id)
		for index: int in player.shape_owner_get_shape_count(id):
			var own := transform * player.shape_owner_get_shape(id, index).get_rect()
			box = box.merge(own) if box.has_area() else own
	return box


static func feet_of(player: PhysicsBody2D) -> Vector2:
	var box := box_of(player)
	return Vector2(box.get_center().x, box.end.y)


static func put_feet(player: PhysicsBody2D, feet: Vector2) -> void:
	player.global_position += feet - feet_of(player) + Vector2.UP * 0.05
	if player is RigidBody2D:
		var state := PhysicsServer2D.BODY_STATE_TRANSFORM
		PhysicsServer2D.body_set_state(player.get_rid(), state, player.global_transform)


func has_body() -> bool:
	return is_instance_valid(body) and body.is_inside_tree()


## The way from the start of the trial to the body.
func place() -> Vector2:
	return body.global_position - _start


func is_on_floor() -> bool:
	return place().y > _floor.position.y - _home.y - 0.2


func is_near_start() -> bool:
	return absf(feet_of(body).y - _home.y) < box_of(body).size.y / 2.0


func reset() -> void:
	if is_instance_valid(_wall):
		_wall.free()
	_floor.position = _home
	put_feet(body, _home)
	body.set("velocity" if body is CharacterBody2D else "linear_velocity", Vector2.ZERO)


## `wall` is the gap between the body and a wall on its right, or null for no wall.
func begin_trial(wall: Variant) -> void:
	_start = body.global_position
	if wall != null:
		var left: float = box_of(body).end.x + wall - _home.x
		_wall = _add_box(Rect2(left, -WIDTH / 2.0, THICKNESS, WIDTH))


func drop_floor() -> void:
	_floor.position.y += WIDTH


## Puts the floor just under the body.
func catch_body() -> void:
	_floor.position.y = _home.y + place().y + 0.25


func remove() -> void:
	_floor.free()
	if is_instance_valid(_wall):
		_wall.free()


## The layers of the room's own ground. The body's mask may also have those of its enemies.
func _layers_underfoot() -> int:
	var hit := body.move_and_collide(Vector2.DOWN * 2000.0, true)
	if hit != null:
		return PhysicsServer2D.body_get_collision_layer(hit.get_collider_rid())
	return body.collision_mask & -body.collision_mask


func _clear_room() -> void:
	var root := body.get_tree().root
	for node: Node in root.find_children("*", "CollisionObject2D", true, false):
		if node != body and not body.is_ancestor_of(node) and not node.is_ancestor_of(body):
			node.process_mode = Node.PROCESS_MODE_DISABLED
	for layer: TileMapLayer in root.find_children("*", "TileMapLayer", true, false):
		layer.collision_enabled = false


func _add_box(area: Rect2) -> StaticBody2D:
	var rectangle := RectangleShape2D.new()
	rectangle.size = area.size
	var shape := CollisionShape2D.new()
	shape.shape = rectangle
	shape.position = area.get_center()
	var box := StaticBody2D.new()
	box.collision_layer = layers
	box.position = _home
	box.add_child(shape)
	body.get_viewport().add_child(box)
	return box
