-- A LÖVE game with uneven frames, for the logger in docs/logs.md.
local RUN_SPEED = 150
local JUMP_SPEED = -400
local GRAVITY = 1250

local player = { x = 0, y = 0, vy = 0 }

function love.keypressed(key)
  if key == "space" and player.y == 0 then player.vy = JUMP_SPEED end
end

function love.update(dt)
  if love.keyboard.isDown("right") then player.x = player.x + RUN_SPEED * dt end
  if love.keyboard.isDown("left") then player.x = player.x - RUN_SPEED * dt end
  player.y = math.min(0, player.y + player.vy * dt + GRAVITY * dt * dt / 2)
  player.vy = player.y < 0 and player.vy + GRAVITY * dt or 0
  require("playlog")(dt, player.x, player.y)
end
