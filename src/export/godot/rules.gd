#region standalone
# This file is the class `Rules` of an exported character. The export writes the real numbers in
# place of this block, and keeps another block only if the preset has one of the moves that it names.
const TICK_RATE := 60
var feel = {"air_jumps": 0}
#endregion
const DT := 1.0 / TICK_RATE
# Distances of less than this many tiles count as none.
const SKIN := 0.001
# No speed passes this many tiles a second.
const SPEED_LIMIT := 500.0

enum Motion {
	FREE,
	#region dash
	DASH,
	#endregion
	CLIMB,
}

# Set these before `tick`: the other buttons, and what is around the body.
var stick_y := 0.0
#region dash
var dash_pressed := false
#endregion
#region run_button
var sprint_held := false
#endregion
var on_spring := false
var can_grab := false
var to_ladder := 0.0
var floor_velocity := Vector2.ZERO
#region drop_through
var can_drop := false
#endregion
#region wall_jump wall_slide
var wall_left := INF
var wall_right := INF
#endregion
#region slope_drag
var gradient := 0.0
#endregion

# In pixels a second. Set it to knock the character about.
var velocity := Vector2.ZERO
var facing := 1.0
var motion: int = Motion.FREE
# The names of the signals that the last tick calls for.
var events := []
var coyote_left := 0
var buffer_left := 0
# Change this to give or take an air jump. A floor sets it back.
var air_jumps_left: int = feel.air_jumps
#region dash
var dashes_used := 0
#endregion
var can_cut := false
var sustain_left := 0

var _speed := Vector2.ZERO
var _stick := 0.0
var _on_floor := false
# The upward speed that a spring alone would give now. No press of jump goes below it.
var _throw := 0.0
var _is_in_jump := true
#region platform_momentum
# Sideways speed kept from a platform. Running never sees it.
var _drift := 0.0
#endregion
#region dash
# During a dash, its ticks that are left. Afterwards, those of the cooldown.
var _dash_left := 0
var _dash_buffer_left := 0
#endregion
#region wall_jump
# Walls are on side -1 or 1, and 0 is none.
var _pushed_wall := 0.0
var _wall_coyote_left := 0
var _left_wall := 0.0
var _lock_left := 0
var _is_barred := false
#endregion

# Returns the velocity to move by on this tick, in pixels a second.
func tick(stick: float, held: bool, pressed: bool, on_floor: bool) -> Vector2:
	var tile: float = feel.pixels_per_tile
	for axis in 2:
		if velocity[axis] != (_speed * tile)[axis]:
			_speed[axis] = velocity[axis] / tile
	events = []
	_on_floor = on_floor
	_stick = stick
	#region wall_jump
	if _lock_left > 0:
		_lock_left -= 1
		_stick = -_left_wall
	#endregion
	if _stick != 0.0:
		facing = sign(_stick)

	#region dash
	_dash(stick)
	#endregion
	_climb(pressed or buffer_left > 0)
	if motion == Motion.FREE:
		_run()
	_take_off(held, pressed)
	var moving := _speed
	if motion == Motion.FREE:
		if can_cut and not held:
			_cut()
		moving.y = _pull(held)
	#region platform_momentum
	# On the tick of take-off, the platform has carried the body already.
	if not _on_floor:
		moving.x = _limited(moving.x + _drift)
	#endregion
	velocity = _speed * tile
	return moving * tile

# Call this after moving, with what the body hit.
func collide(on_floor: bool, hit_ceiling: bool, hit_wall: bool) -> void:
	if hit_wall:
		velocity.x = 0.0
	#region platform_momentum
	if hit_wall or on_floor:
		_drift = 0.0
	#endregion
	if on_floor or hit_ceiling:
		velocity.y = 0.0
		sustain_left = 0
	if on_floor:
		can_cut = false
	if on_floor and motion == Motion.CLIMB:
		motion = Motion.FREE
	#region dash
	if motion == Motion.DASH:
		_dash_left -= 1
		if _dash_left <= 0:
			_end_dash()
			for axis in 2:
				var tile: float = feel.pixels_per_tile
				velocity[axis] = _limited(velocity[axis] * feel.dash_end / tile) * tile
	#endregion
	if on_floor or motion == Motion.CLIMB:
		_refill()

func time_to_top() -> float:
	#region distance_to_apex
	if feel.distance_to_apex > 0.0:
		return _single(_single(feel.distance_to_apex) / _single(feel.max_speed))
	#endregion
	return _single(feel.time_to_apex)

# The seconds for which a held jump keeps its speed.
func sustain() -> float:
	if feel.cut_style != "sustain":
		return 0.0
	return _single(float(_ticks(feel.sustain_time)) / TICK_RATE)

func take_off_speed() -> float:
	return _single(2.0 * _single(feel.jump_height) / _single(time_to_top() + sustain()))

func gravity() -> float:
	return _single(take_off_speed() / max(_single(time_to_top() - sustain()), 0.001))

func top_speed() -> float:
	var speed: float = feel.max_speed
	#region run_button
	speed *= feel.sprint_multiplier
	#endregion
	return _limited(_single(speed))

# Rounds to 32 bits, as the lab and a Vector2 do. At the very top of a jump or the middle of a
# turn, the last bit decides which way the body is going.
func _single(value: float) -> float:
	return Vector2(value, 0.0).x

func _limited(speed: float) -> float:
	return clamp(speed, -SPEED_LIMIT, SPEED_LIMIT)

func _ticks(seconds: float) -> int:
	return int(round(_single(_single(seconds) * TICK_RATE)))

func _has_footing() -> bool:
	return _on_floor or motion == Motion.CLIMB

# What a floor, a ladder or a spring gives back.
func _refill() -> void:
	air_jumps_left = feel.air_jumps
	#region wall_jump
	_lock_left = 0
	#endregion
	#region dash
	if motion != Motion.DASH:
		dashes_used = 0
	#endregion

func _run() -> void:
	var target := Vector2(_stick, 0.0) * float(feel.max_speed)
	#region air_speed
	if feel.air_speed > 0.0 and not _on_floor:
		target = Vector2(_stick, 0.0) * float(feel.air_speed)
	#endregion
	#region run_button
	if sprint_held:
		target *= feel.sprint_multiplier
	#endregion
	#region slope_drag
	if _on_floor:
		target *= 1.0 - feel.slope_drag * gradient
	#endregion
	#region start_speed
	if feel.start_speed > 0.0 and _stick != 0.0:
		_speed.x = sign(_stick) * max(abs(_speed.x), min(feel.start_speed, abs(target.x)))
	#endregion
	var time: float = feel.decel_time if _stick == 0.0 else feel.accel_time
	var control: float = 1.0 if _on_floor else feel.air_control
	#region air_accel_time
	if feel.air_accel_time > 0.0 and not _on_floor and _stick != 0.0:
		time = feel.air_accel_time
		control = 1.0
	#endregion
	#region air_decel_time
	if feel.air_decel_time > 0.0 and not _on_floor and _stick == 0.0:
		time = feel.air_decel_time
		control = 1.0
	#endregion
	var rate: Vector2 = Vector2(feel.max_speed, 0.0) / max(time, 0.000000001)
	if _stick * _speed.x < 0.0:
		rate *= feel.turn_boost
	#region overspeed
	elif _stick != 0.0 and abs(_speed.x) > top_speed():
		rate *= feel.overspeed_drag
	#endregion
	var most: float = (rate * control * DT).x
	#region ease_accel
	if feel.ease_accel and _stick != 0.0 and most > 0.0:
		most = max(most * abs(_limited(target.x) - _speed.x) / feel.max_speed, 0.001)
	#endregion
	#region ease_decel
	if feel.ease_decel and _stick == 0.0 and most > 0.0:
		most = max(most * abs(_speed.x) / feel.max_speed, 0.001)
	#endregion
	_speed.x = move_toward(_speed.x, _limited(target.x), most)

# A press and a floor each stay good for a few ticks. A jump spends both.
func _take_off(_held: bool, pressed: bool) -> void:
	var has_press: bool = pressed or buffer_left > 0
	var has_floor: bool = _has_footing() or coyote_left > 0
	#region jump_repeats
	has_press = has_press or (feel.jump_repeats and _held and has_floor)
	#endregion
	buffer_left = _ticks(feel.buffer_time) if pressed else buffer_left - 1
	coyote_left = _ticks(feel.coyote_time) if _has_footing() else coyote_left - 1
	_throw = max(min(_throw, -_speed.y), 0.0)
	#region wall_jump
	var wall := _wall_to_jump_from()
	#endregion
	if on_spring and _on_floor:
		_throw = _launch_speed(feel.spring_height, 0.0)
		_launch(_throw)
		_refill()
		events.append("sprang")
	#region ladder_jump
	elif motion == Motion.CLIMB and feel.ladder_jump == 0.0:
		pass
	#endregion
	#region drop_through
	elif has_press and feel.drop_through and stick_y > 0.0 and can_drop and _on_floor:
		#region dash
		_end_dash()
		#endregion
		buffer_left = 0
		coyote_left = 0
		events.append("dropped")
	#endregion
	elif has_press and has_floor:
		var height: float = feel.jump_height
		#region running_jump
		height += feel.speed_jump_bonus * min(abs(_speed.x) / top_speed(), 1.0)
		_speed.x = _limited(_speed.x + feel.jump_boost * _stick)
		#endregion
		#region ladder_jump
		if motion == Motion.CLIMB:
			height *= feel.ladder_jump
		#endregion
		_jump(height)
		#region platform_momentum
		_drift = _limited(floor_velocity.x * feel.platform_momentum)
		_speed.y = _limited(_speed.y + min(floor_velocity.y * feel.platform_momentum, 0.0))
		#endregion
	#region wall_jump
	elif has_press and wall != 0.0:
		_jump(feel.wall_jump_height)
		_speed.x = -wall * feel.wall_jump_speed
		#region platform_momentum
		_drift = 0.0
		#endregion
		_left_wall = wall
		_lock_left = _ticks(feel.wall_jump_lock)
		_is_barred = true
		events.append("wall_jumped")
	#endregion
	elif pressed and air_jumps_left > 0:
		_air_jump()

# An air jump that is slower than a spring's throw would add nothing, so it is kept for later.
func _air_jump() -> void:
	var height: float = feel.jump_height * feel.air_jump_scale
	if _jump_speed(height) > _throw:
		air_jumps_left -= 1
		_jump(height)
		events.append("air_jumped")

func _jump(height: float) -> void:
	_launch(max(_jump_speed(height), _throw))
	can_cut = true
	_is_in_jump = true
	if _jump_speed(height) >= _throw:
		sustain_left = _ticks(sustain())
	events.append("jumped")

func _jump_speed(height: float) -> float:
	return _launch_speed(height, sustain())

# The speed that rises `height`, if gravity starts after `delay` seconds.
func _launch_speed(height: float, delay: float) -> float:
	if height == feel.jump_height and delay == sustain():
		return take_off_speed()
	var delayed := gravity() * delay
	return _limited(_single(sqrt(delayed * delayed + 2.0 * gravity() * height) - delayed))

func _launch(speed: float) -> void:
	#region dash
	_end_dash()
	#endregion
	_change_motion(Motion.FREE)
	_speed.y = -speed
	buffer_left = 0
	coyote_left = 0
	#region wall_jump
	_wall_coyote_left = 0
	#endregion

# Nothing is left of an earlier jump.
func _change_motion(next: int) -> void:
	motion = next
	can_cut = false
	_is_in_jump = false
	sustain_left = 0
	#region wall_jump
	_lock_left = 0
	#endregion
	if next != Motion.FREE:
		_throw = 0.0
		#region platform_momentum
		_drift = 0.0
		#endregion

# Letting go of jump cuts it short, once.
func _cut() -> void:
	#region min_sustain_time
	if sustain_left > 0 and _ticks(sustain()) - sustain_left < _ticks(feel.min_sustain_time):
		return
	#endregion
	can_cut = false
	sustain_left = 0
	if _speed.y >= 0.0:
		return
	#region cut_repeats
	can_cut = feel.cut_repeats
	#endregion
	if feel.cut_style == "multiply":
		_speed.y = max(_speed.y, _speed.y * _single(feel.jump_cut))
	elif feel.cut_style == "clamp":
		_speed.y = max(_speed.y, -take_off_speed() * _single(feel.jump_cut))
	elif feel.cut_style == "subtract":
		_speed.y += take_off_speed() * _single(feel.jump_cut)
	#region sustain_cut
	if feel.cut_style == "sustain" and feel.sustain_cut < 1.0:
		_speed.y = max(_speed.y, -take_off_speed() * _single(feel.sustain_cut))
	#endregion
	_speed.y = min(_speed.y, -_throw)

# Applies gravity, and returns the vertical speed to move by.
func _pull(held: bool) -> float:
	var before := _speed.y
	#region take_off_gravity
	if not feel.take_off_gravity and ("jumped" in events or (_on_floor and before == 0.0)):
		return before
	#endregion
	var fall_weight: float = feel.fall_multiplier
	var fastest: float = feel.max_fall_speed
	#region fast_fall
	if stick_y > 0.0 and not _is_sliding():
		fall_weight *= feel.fast_fall
		fastest *= feel.fast_fall
	#endregion
	#region wall_slide
	if _is_sliding() and feel.wall_slide_speed > 0.0:
		fastest = min(fastest, feel.wall_slide_speed)
	#endregion

	var weight := 1.0
	var is_near_top: bool = abs(before) < _single(_single(feel.apex_threshold) * take_off_speed())
	if sustain_left > 0:
		sustain_left -= 1
		weight = 0.0
	elif held and is_near_top and (before <= 0.0 or feel.apex_on_fall):
		weight = feel.apex_multiplier
	elif before > 0.0:
		weight = fall_weight
	elif before < 0.0 and _is_in_jump and not held and feel.cut_style == "gravity":
		weight = feel.cut_gravity
	#region wall_slide_gravity
	if _is_sliding() and before > 0.0:
		weight *= feel.wall_slide_gravity
	#endregion
	_speed.y = before + (Vector2(0.0, gravity()) * weight * DT).y
	if _throw > 0.0:
		_throw = _single(_throw - (Vector2(0.0, gravity()) * DT).y)
		_speed.y = min(_speed.y, -_throw)
	_speed.y = min(_speed.y, _limited(fastest))
	if feel.integrator == "euler":
		return _speed.y
	# Moving by the mean of before and after keeps the height the same at any tick rate.
	return (before + _speed.y) / 2.0
#region wall_slide fast_fall

func _is_sliding() -> bool:
	#region wall_slide
	var wall: float = wall_right if _stick > 0.0 else wall_left
	var slides: bool = feel.wall_slide_speed > 0.0
	#region wall_slide_gravity
	slides = slides or feel.wall_slide_gravity != 1.0
	#endregion
	if slides and not _on_floor and _stick != 0.0 and wall <= SKIN:
		return true
	#endregion
	return false
#endregion

func _climb(has_jump_press: bool) -> void:
	var points_away: bool = abs(to_ladder) > SKIN and _stick * to_ladder < 0.0
	var grabs: bool = can_grab and stick_y != 0.0 and motion == Motion.FREE
	var is_for_jump: bool = stick_y > 0.0 and has_jump_press
	if grabs and -_speed.y <= feel.climb_speed and not points_away and not is_for_jump:
		_change_motion(Motion.CLIMB)
		_on_floor = false
		floor_velocity = Vector2.ZERO
		events.append("grabbed_ladder")
	if motion == Motion.CLIMB:
		_speed = Vector2(0.0, stick_y * feel.climb_speed)
		if stick_y == 0.0 and _stick != 0.0 and not has_jump_press:
			motion = Motion.FREE
#region dash

func _dash(stick: float) -> void:
	var is_ready: bool = dashes_used < feel.dashes and _dash_left <= 0
	var has_press: bool = dash_pressed or _dash_buffer_left > 0
	_dash_buffer_left = _ticks(feel.buffer_time) if dash_pressed else _dash_buffer_left - 1
	if motion != Motion.DASH:
		_dash_left -= 1
	if not (has_press and is_ready):
		return
	var aim := Vector2(sign(stick), sign(stick_y) if feel.dash_aim == "eight" else 0.0).normalized()
	if aim == Vector2.ZERO:
		aim.x = facing
	_change_motion(Motion.DASH)
	_dash_left = int(max(_ticks(feel.dash_time), 1))
	_dash_buffer_left = 0
	_speed = aim * feel.dash_distance / (_dash_left * _single(DT))
	_speed = Vector2(_limited(_speed.x), _limited(_speed.y))
	dashes_used += 1
	if aim.y < 0.0:
		_on_floor = false
		coyote_left = 0
	events.append("dashed")

func _end_dash() -> void:
	if motion == Motion.DASH:
		motion = Motion.FREE
		_dash_left = _ticks(feel.dash_cooldown)
#endregion
#region wall_jump

# The side of a wall that is in reach, or that was pushed towards a moment ago.
func _wall_to_jump_from() -> float:
	# After a wall jump, that side does not count while the body still moves away from it.
	_is_barred = _is_barred and not _has_footing() and _speed.x * _left_wall < 0.0
	if _has_footing() or feel.wall_jump_height <= 0.0:
		_wall_coyote_left = 0
		return 0.0
	var left: float = INF if _is_barred and _left_wall < 0.0 else wall_left
	var right: float = INF if _is_barred and _left_wall > 0.0 else wall_right
	var near := 0.0
	if min(left, right) < INF:
		near = facing if abs(left - right) <= SKIN else sign(left - right)
	var remembered: float = _pushed_wall if _wall_coyote_left > 0 else 0.0
	_wall_coyote_left -= 1
	if near * _stick > 0.0:
		_pushed_wall = near
		_wall_coyote_left = _ticks(feel.wall_coyote_time)
	return near if near != 0.0 else remembered
#endregion
