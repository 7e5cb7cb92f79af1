//! feellab's rules, with the collision of a real physics crate: rapier2d's character controller.
//!
//! `cargo run --example rapier` plays one course on both, and prints how far apart they get.

use feellab::{Contacts, Controller, Events, Input, Level, Params, Script, Senses, State, Tile};
use rapier2d::control::{CharacterLength, KinematicCharacterController};
use rapier2d::parry::query::ShapeCastOptions;
use rapier2d::prelude::*;

/// Two steps, a gap, and a ledge that only a jump off the far wall reaches.
const COURSE: &str = "\
.........................#
..................G......#
.................####....#
.........................#
.........................#
.........................#
.........###...###########
P....#######...###########
############...###########";

const PLAY: &str = "18,R\n8,R,J\n20,R\n8,R,J\n20,R\n24,R,J\n60,R\n20,R,J\n26,L,K\n30,L";

/// The gap that rapier keeps round a character. Its shape is smaller by as much.
const MARGIN: f32 = 0.005;

/// A game's own character. One of rapier's units is a tile.
struct Character {
    controller: Controller,
    state: State,
    shape: Cuboid,
    mover: KinematicCharacterController,
}

impl Character {
    fn new(controller: Controller, state: State) -> Self {
        let size = Vector::new(controller.params().body_width, controller.params().body_height);
        let mover = KinematicCharacterController {
            offset: CharacterLength::Absolute(MARGIN),
            snap_to_ground: None,
            ..KinematicCharacterController::default()
        };
        Self { controller, state, shape: Cuboid::new(size / 2.0 - Vector::splat(MARGIN)), mover }
    }

    /// Sense, decide, move, collide.
    fn tick(&mut self, world: &QueryPipeline, input: Input) -> Events {
        let mut senses = Senses::default();
        senses.wall_left = self.gap_to_wall(world, Vector::NEG_X);
        senses.wall_right = self.gap_to_wall(world, Vector::X);

        let decision = self.controller.decide(&mut self.state, input, &senses);

        let [dx, dy] = decision.velocity.map(|speed| speed * self.seconds_a_tick());
        let hit_wall = self.travel(world, Vector::new(dx, 0.0));
        let is_stopped = self.travel(world, Vector::new(0.0, dy));
        let contacts = Contacts::new(is_stopped && dy < 0.0, is_stopped && dy > 0.0, hit_wall);
        self.controller.collide(&mut self.state, decision, contacts)
    }

    /// Moves as far as rapier allows, and says whether something was in the way.
    fn travel(&mut self, world: &QueryPipeline, way: Vector) -> bool {
        let dt = self.seconds_a_tick();
        let moved =
            self.mover.move_shape(dt, world, &self.shape, &self.pose(), way, |_| {}).translation;
        self.state.x += moved.x;
        self.state.y += moved.y;
        moved.dot(way) < 0.999 * way.length_squared()
    }

    fn gap_to_wall(&self, world: &QueryPipeline, side: Vector) -> Option<f32> {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let (_, hit) = world.cast_shape(&self.pose(), side, &self.shape, options)?;
        Some((hit.time_of_impact - 2.0 * MARGIN).max(0.0))
    }

    fn pose(&self) -> Pose {
        let middle = self.state.y + self.controller.params().body_height / 2.0;
        Pose::translation(self.state.x, middle)
    }

    fn seconds_a_tick(&self) -> f32 {
        1.0 / self.controller.tick_rate() as f32
    }
}

/// A box for each solid tile.
fn world_of(level: &Level) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    for row in 0..level.height() as i32 {
        for column in (0..level.width() as i32).filter(|&at| level.tile(at, row) == Tile::Solid) {
            let middle = Vector::new(column as f32 + 0.5, row as f32 + 0.5);
            world.insert_collider(ColliderBuilder::cuboid(0.5, 0.5).translation(middle), None);
        }
    }
    world.step();
    world
}

/// How far rapier's body is from the lab's after a tick, and the events of each.
type Comparison = (f32, [Events; 2]);

fn play() -> Result<Vec<Comparison>, Box<dyn std::error::Error>> {
    let level = Level::from_grid(COURSE)?;
    let world = world_of(&level);
    let mut params = Params::TIGHT;
    params.wall_jump_height = 3.0;
    let controller = Controller::new(params)?;
    let mut character = Character::new(controller, controller.spawn(&level)?);

    let mut before = feellab::Buttons::NONE;
    let mut ticks = Vec::new();
    for lab in Script::parse(PLAY)?.play(&controller, &level)? {
        let events = character.tick(&world.query_pipeline(), lab.buttons.input(before));
        let apart = (character.state.x - lab.state.x).hypot(character.state.y - lab.state.y);
        ticks.push((apart, [events, lab.events]));
        before = lab.buttons;
    }
    Ok(ticks)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (tick, (apart, [events, _])) in (1..).zip(play()?) {
        if let Some(kind) = events.jumped {
            println!("tick {tick:3}: {kind:?} jump, {apart:.4} tiles from the lab");
        } else if events.landed {
            println!("tick {tick:3}: landed, {apart:.4} tiles from the lab");
        }
    }
    Ok(())
}

#[test]
fn rapier_follows_the_lab_over_steps_a_gap_and_a_wall_jump() {
    let ticks = play().unwrap();
    for (tick, (apart, [own, lab])) in ticks.iter().enumerate() {
        assert!(*apart < 0.02, "{apart} tiles apart on tick {tick}");
        assert_eq!((own.jumped, own.landed), (lab.jumped, lab.landed), "on tick {tick}");
    }
    assert!(ticks.iter().any(|(_, [own, _])| own.jumped == Some(feellab::JumpKind::Wall)));
    assert!(ticks.iter().any(|(_, [_, lab])| lab.reached_goal));
}
