//! Visual effects that do not change the physics: squash, stretch, dust, the dash trail and the death
//! animation. They are all calculated from the `Frame`s that have been played, each of which records one
//! tick.

use std::f32::consts::TAU;

use crate::sim::{Controller, Frame, Level, Tile};

/// A squash or a stretch wears off in this many seconds.
const SHAPE_TIME: f32 = 0.167;
const DUST_TIME: f32 = 0.267;
const PIECES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feedback {
    /// The fraction of its height that the player loses in a hard landing.
    pub squash: f32,
    /// The fraction of its height that the player gains at take-off.
    pub stretch: f32,
    /// How many specks of dust a hard landing throws to each side. A take-off or a softer landing throws
    /// fewer.
    pub dust: f32,
    /// How many seconds a dash's trail lasts.
    pub dash_trail: f32,
    /// How many seconds a death is shown for.
    pub death_time: f32,
}

/// A recent tick, whose visual effect may still be showing.
struct Recent<'a> {
    /// How far the effect has faded. It is 0 for the tick on screen, and nearly 1 for the oldest tick that
    /// still has an effect.
    age: f32,
    before: &'a Frame,
    frame: &'a Frame,
}

/// Returns the last `ticks` entries of `past`, newest first.
fn recent(past: &[Frame], ticks: usize) -> impl Iterator<Item = Recent<'_>> {
    past.windows(2).rev().take(ticks).enumerate().map(move |(age, pair)| Recent {
        age: age as f32 / ticks as f32,
        before: &pair[0],
        frame: &pair[1],
    })
}

/// Whether the horizontal line from the x coordinate `from` to the speck at `[x, y]` is clear of solid
/// ground.
fn is_in_the_open(level: &Level, from: f32, [x, y]: [f32; 2]) -> bool {
    /// Drawing rounds a speck's position to the nearest dot on screen, which can move the speck outwards by
    /// this many tiles.
    const ROUNDING: f32 = 0.13;
    let far = x + ROUNDING.copysign(x - from);
    let row = (y + 0.01).floor() as i32;
    let is_ground = |column| match level.slope(column, row) {
        Some(slope) => column == x.floor() as i32 && slope.height_at(x) > y + 0.01,
        None => level.tile(column, row) == Tile::Solid,
    };
    !(from.min(far).floor() as i32..=from.max(far).floor() as i32).any(is_ground)
}

impl Recent<'_> {
    /// How hard the player landed, from 0 to 1.
    fn impact(&self, controller: &Controller) -> Option<f32> {
        let speed = -self.before.state.vy / controller.take_off_speed();
        self.frame.events.landed.then_some(speed.clamp(0.0, 1.0))
    }
}

impl Feedback {
    /// Returns the factors by which to scale the player's width and height. The player's area stays the same.
    pub fn shape(&self, past: &[Frame], controller: &Controller) -> [f32; 2] {
        let alive = recent(past, controller.ticks(SHAPE_TIME))
            .take_while(|tick| !tick.frame.events.respawned);
        let mut gains = alive.filter_map(|tick| {
            let stretch = tick.frame.events.launched().then_some(self.stretch);
            let squash = tick.impact(controller).map(|impact| -self.squash * impact);
            Some(stretch.or(squash)? * (1.0 - tick.age))
        });
        let height = 1.0 + gains.next().unwrap_or(0.0);
        [1.0 / height, height]
    }

    /// The positions of the specks of dust. Those that would be inside a wall are left out.
    pub fn dust(&self, past: &[Frame], controller: &Controller, level: &Level) -> Vec<[f32; 2]> {
        let mut specks = Vec::new();
        for tick in recent(past, controller.ticks(DUST_TIME)) {
            let took_off = tick.frame.events.launched() && !tick.frame.events.respawned;
            let (state, force) = match tick.impact(controller) {
                Some(impact) => (tick.frame.state, impact),
                None if took_off => (tick.before.state, 0.6),
                None => continue,
            };
            let count = (self.dust * force).round() as usize;
            for speck in 0..count {
                let share = (speck + 1) as f32 / count as f32;
                let out = controller.params().body_width / 2.0 + 1.2 * share * tick.age.sqrt();
                let up = (0.2 + 0.25 * (speck % 3) as f32) * tick.age;
                let places = [-out, out].map(|out| [state.x + out, state.y + up]);
                specks.extend(
                    places.into_iter().filter(|&place| is_in_the_open(level, state.x, place)),
                );
            }
        }
        specks
    }

    /// Returns the recent frames in which the player was dashing. Each is drawn as an afterimage.
    pub fn dash_trail<'a>(
        &self,
        past: &'a [Frame],
        controller: &Controller,
    ) -> impl Iterator<Item = &'a Frame> + use<'a> {
        let frames = recent(past, controller.ticks(self.dash_trail)).map(|tick| tick.before);
        frames.filter(|frame| frame.state.is_dashing())
    }

    /// Whether a death animation is still playing. The camera does not move to the spawn until the animation
    /// ends.
    pub fn shows_a_death(&self, past: &[Frame], controller: &Controller) -> bool {
        recent(past, controller.ticks(self.death_time)).any(|tick| tick.frame.events.died)
    }

    /// The positions of the pieces that fly apart when the player dies.
    pub fn pieces(&self, past: &[Frame], controller: &Controller) -> Vec<[f32; 2]> {
        let deaths =
            recent(past, controller.ticks(self.death_time)).filter(|tick| tick.frame.events.died);
        let burst = |tick: Recent| {
            let state = tick.before.state;
            // A player that fell off the map bursts at the bottom edge, where it can be seen.
            let middle = [state.x, (state.y + controller.params().body_height / 2.0).max(0.0)];
            let radius = 0.4 + 2.0 * tick.age.sqrt();
            (0..PIECES).map(move |piece| {
                let (sine, cosine) = (TAU * piece as f32 / PIECES as f32).sin_cos();
                [middle[0] + radius * cosine, middle[1] + radius * sine]
            })
        };
        deaths.flat_map(burst).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::lab::testing::Rig;

    #[test]
    fn dust_flies_away_from_a_wall_and_never_into_it() {
        let rig = Rig::after("60,L; 8,J");
        let dust =
            rig.feedback().unwrap().dust(rig.timeline().past(), rig.controller(), rig.level());
        assert!(!dust.is_empty() && dust.iter().all(|[x, _]| *x > 0.35), "{dust:?}");
    }
}
