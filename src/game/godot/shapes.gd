# The collision shapes of a running room, in the world's pixels.
extends RefCounted

## Far enough to stand for a boundary that never ends.
const ENDLESS := 1e6
const CIRCLE_CORNERS := 16


## Whether anything can collide with an object or enter it now.
static func is_on(object: CollisionObject2D) -> bool:
	if not object.is_inside_tree() or object.collision_layer | object.collision_mask == 0:
		return false
	if object is Area2D and not object.monitoring and not object.monitorable:
		return false
	var is_removed := object.disable_mode == CollisionObject2D.DISABLE_MODE_REMOVE
	if is_removed and not object.can_process() and not object.get_tree().paused:
		return false
	return not _enabled_owners(object).is_empty()


## The box round an object, as its left, top, right and bottom.
static func box_of(object: CollisionObject2D) -> Array:
	var box := Rect2()
	var is_first := true
	for id: int in _owners(object):
		var transform := object.global_transform * object.shape_owner_get_transform(id)
		for index: int in object.shape_owner_get_shape_count(id):
			var own := _box_of_shape(object.shape_owner_get_shape(id, index), transform)
			box = own if is_first else box.merge(own)
			is_first = false
	return [box.position.x, box.position.y, box.end.x, box.end.y]


## Each outline of an object, and whether it stops a body only from above.
static func outlines_of(object: CollisionObject2D) -> Array:
	var outlines := []
	for id: int in _owners(object):
		var transform := object.global_transform * object.shape_owner_get_transform(id)
		var is_one_way := object.is_shape_owner_one_way_collision_enabled(id)
		var faces_up := transform.y.y > 0.99 * absf(transform.y.x)
		for points: PackedVector2Array in _outlines_of_owner(object, id):
			outlines.append({"points": _listed(transform * points), "is_one_way": is_one_way and faces_up})
	return outlines


## A layer's kinds of tile and its cells. Only the physics layers in `mask` stop the player, and those
## in `felt` are the ones that its areas notice.
static func of_tiles(layer: TileMapLayer, mask: int, felt: int) -> Dictionary:
	var indices := {}
	var kinds := []
	var cells := []
	for cell: Vector2i in layer.get_used_cells():
		var data := layer.get_cell_tile_data(cell)
		if data == null:
			continue
		var alternative := layer.get_cell_alternative_tile(cell)
		var key := [data, alternative]
		if not key in indices:
			indices[key] = kinds.size()
			kinds.append(_kind_of_tile(layer, data, alternative, mask, felt))
		cells.append([cell.x, cell.y, indices[key]])
	var transform := layer.global_transform
	var size := Vector2(layer.tile_set.tile_size) * Vector2(transform.x.x, transform.y.y)
	var is_upright := absf(transform.x.y) + absf(transform.y.x) < 0.001 and size.x > 0 and size.y > 0
	return {
		"origin": [transform.origin.x, transform.origin.y],
		"cell_size": [size.x, size.y],
		"is_square": is_upright and layer.tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE,
		"kinds": kinds,
		"cells": cells,
	}


static func _kind_of_tile(layer: TileMapLayer, data: TileData, alternative: int, mask: int, felt: int) -> Dictionary:
	var tiles := layer.tile_set
	var stopping := []
	var noticed := []
	var layers := 0
	for physics: int in tiles.get_physics_layers_count() if layer.collision_enabled else 0:
		var bits := tiles.get_physics_layer_collision_layer(physics)
		for index: int in data.get_collision_polygons_count(physics) if bits & (mask | felt) else 0:
			var points := PackedVector2Array()
			for point: Vector2 in data.get_collision_polygon_points(physics, index):
				points.append((_flipped(point, alternative) + tiles.tile_size / 2.0) * layer.global_scale)
			var is_one_way := data.is_collision_polygon_one_way(physics, index)
			(stopping if bits & mask else noticed).append({"points": _listed(points), "is_one_way": is_one_way})
			layers |= bits
	var marks := []
	for index: int in tiles.get_custom_data_layers_count():
		var value: Variant = data.get_custom_data_by_layer_id(index)
		if value:
			var is_text := value is String or value is StringName
			marks.append(str(value) if is_text else tiles.get_custom_data_layer_name(index))
	return {"stops": not stopping.is_empty(), "outlines": stopping if stopping else noticed, "layers": layers, "marks": marks}


static func _flipped(point: Vector2, alternative: int) -> Vector2:
	if alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
		point = Vector2(point.y, point.x)
	if alternative & TileSetAtlasSource.TRANSFORM_FLIP_H:
		point.x = -point.x
	if alternative & TileSetAtlasSource.TRANSFORM_FLIP_V:
		point.y = -point.y
	return point


static func _enabled_owners(object: CollisionObject2D) -> Array:
	var is_enabled := func(id: int) -> bool:
		return not object.is_shape_owner_disabled(id) and object.shape_owner_get_shape_count(id) > 0
	return Array(object.get_shape_owners()).filter(is_enabled)


## An object that is switched off is given the shapes that it would have.
static func _owners(object: CollisionObject2D) -> Array:
	var enabled := _enabled_owners(object)
	return enabled if enabled else Array(object.get_shape_owners())


static func _box_of_shape(shape: Shape2D, transform: Transform2D) -> Rect2:
	if shape is CircleShape2D:
		var reach: Vector2 = shape.radius * transform.get_scale().abs()
		return Rect2(transform.origin - reach, 2.0 * reach)
	if shape is WorldBoundaryShape2D:
		return transform * _beyond(shape) * Rect2(-ENDLESS, 0.0, 2.0 * ENDLESS, ENDLESS)
	return transform * shape.get_rect()


## From a half plane whose edge is the x axis to this one.
static func _beyond(shape: WorldBoundaryShape2D) -> Transform2D:
	return Transform2D(Vector2.UP.angle_to(shape.normal), shape.normal * shape.distance)


static func _outlines_of_owner(object: CollisionObject2D, id: int) -> Array:
	# Godot cuts a polygon into convex parts, whose slanting edges are not in the room.
	var polygon := object.shape_owner_get_owner(id) as CollisionPolygon2D
	if polygon != null and polygon.build_mode == CollisionPolygon2D.BUILD_SOLIDS:
		return [polygon.polygon]
	var outlines := []
	for index: int in object.shape_owner_get_shape_count(id):
		outlines.append_array(_outlines_of_shape(object.shape_owner_get_shape(id, index)))
	return outlines


static func _outlines_of_shape(shape: Shape2D) -> Array:
	var outlines := []
	if shape is CircleShape2D:
		var corner := func(step: int) -> Vector2: return Vector2.from_angle(step * TAU / CIRCLE_CORNERS) * shape.radius
		outlines.append(PackedVector2Array(range(CIRCLE_CORNERS).map(corner)))
	elif shape is ConvexPolygonShape2D:
		outlines.append(shape.points)
	elif shape is ConcavePolygonShape2D:
		for first: int in range(0, shape.segments.size() - 1, 2):
			outlines.append(shape.segments.slice(first, first + 2))
	elif shape is SegmentShape2D:
		outlines.append(PackedVector2Array([shape.a, shape.b]))
	elif shape is WorldBoundaryShape2D:
		outlines.append(_beyond(shape) * _corners(Rect2(-ENDLESS, 0.0, 2.0 * ENDLESS, ENDLESS)))
	else:
		outlines.append(_corners(shape.get_rect()))
	return outlines


static func _corners(box: Rect2) -> PackedVector2Array:
	return [box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)]


static func _listed(points: PackedVector2Array) -> Array:
	return Array(points).map(pair)


## A point as feellab sends and reads it is a pair of numbers.
static func pair(point: Vector2) -> Array:
	return [point.x, point.y]


static func vector(numbers: Array) -> Vector2:
	return Vector2(numbers[0], numbers[1])
