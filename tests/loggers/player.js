// A Phaser game, for the logger in docs/logs.md.
const RUN_SPEED = 150;
const JUMP_SPEED = -410;

let player, cursors;

function create() {
  this.physics.world.setBounds(-1e5, -1000, 2e5, 1200);
  player = this.physics.add.existing(this.add.rectangle(160, 190, 12, 20));
  player.body.setCollideWorldBounds(true);
  cursors = this.input.keyboard.createCursorKeys();
  startLog(this, player.body, cursors);
}

function update() {
  player.body.setVelocityX((cursors.right.isDown - cursors.left.isDown) * RUN_SPEED);
  if (Phaser.Input.Keyboard.JustDown(cursors.space) && player.body.blocked.down) player.body.setVelocityY(JUMP_SPEED);
}

const config = {
  type: Phaser.CANVAS,
  width: 320,
  height: 240,
  physics: { default: "arcade", arcade: { gravity: { y: 1250 } } },
  scene: { create, update },
};
new Phaser.Game(config);
