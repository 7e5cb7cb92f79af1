# A pygame game with uneven frames, for the logger in docs/logs.md.
import pygame
import playlog

RUN_SPEED = 150
JUMP_SPEED = -400
GRAVITY = 1250

pygame.init()
screen = pygame.display.set_mode((320, 240))
clock = pygame.time.Clock()
x, y, vy = 0.0, 0.0, 0.0
while True:
    dt = clock.tick(60) / 1000
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            raise SystemExit
        if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE and y == 0:
            vy = JUMP_SPEED
    keys = pygame.key.get_pressed()
    x += (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]) * RUN_SPEED * dt
    y = min(0.0, y + vy * dt + GRAVITY * dt * dt / 2)
    vy = vy + GRAVITY * dt if y < 0 else 0.0
    playlog.log(dt, x, y)
    pygame.display.flip()
