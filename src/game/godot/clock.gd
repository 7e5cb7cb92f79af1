# Stands in for the wall clock in the private copy. The game runs there much faster than real time,
# and a timer that reads `Time.get_ticks_msec()` must keep step with its frames.
extends RefCounted

static var _frame := 0
static var _readings := 0


static func get_ticks_usec() -> int:
	# Each reading is a little later, so that a loop which waits for the clock does end.
	_readings = _readings + 1 if _frame == Engine.get_process_frames() else 0
	_frame = Engine.get_process_frames()
	return 10_000_000 + _frame * 1_000_000 / int(Engine.get_meta("feellab_fps", 60)) + _readings


static func get_ticks_msec() -> int:
	return get_ticks_usec() / 1000


static func get_unix_time_from_system() -> float:
	return 1.7e9 + get_ticks_usec() / 1e6


## How many frames these seconds of game time have.
static func frames(seconds: float) -> int:
	return roundi(seconds * Engine.get_meta("feellab_fps"))
