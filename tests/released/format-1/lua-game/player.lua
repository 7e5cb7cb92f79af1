-- The player, in pixels and seconds.
local RUN_SPEED = 120
local JUMP_SPEED = -330 -- Up is negative.
local GRAVITY = 1100.0
local JUMP_CUT = 0.5
local LIVES = 3
