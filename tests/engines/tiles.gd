# A box of 20 by 11 tiles, with a doorway on each side. It is made here, since a tile set takes many lines in a scene.
extends TileMapLayer


func _ready() -> void:
	tile_set = TileSet.new()
	tile_set.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	tile_set.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	var data := source.get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	for column: int in 20:
		for row: int in 11:
			if row in [0, 10] or (column in [0, 19] and row < 7):
				set_cell(Vector2i(column, row), 0, Vector2i.ZERO)
