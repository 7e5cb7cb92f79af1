//! Whether the jump is the same on a slow screen and on a fast one.

use anyhow::Context;

use super::{Engine, Player, Setup};
use crate::analysis::capture::bench::Subject;
use crate::analysis::capture::course::Course;
use crate::analysis::capture::figures::Flight;
use crate::analysis::parallel;
use crate::sim::Params;

const RATES: [u16; 2] = [30, 144];

/// A sentence on how a held jump compares at other frame rates. `usual` is its peak in tiles and its
/// seconds in the air, at the tick rate.
pub fn compare(engine: &dyn Engine, setup: &Setup, params: Params, usual: [f32; 2]) -> String {
    let pixels = |tiles: f32| tiles * setup.pixels_per_tile;
    let difference = |&rate: &u16, _: &_| {
        let mut player = Player::new(engine, setup.clone(), Vec::new());
        player.frames_a_second = rate;
        let Ok([peak, seconds]) = held_jump(&mut player, params) else {
            return Some(format!("at {rate} it could not be measured"));
        };
        // A slow screen can miss the very top, and sees the take-off and the landing a frame late.
        let frame = 1.0 / f32::from(rate.min(setup.tick_rate));
        let missed = params.jump_height * (frame / params.time_to_apex()).powi(2);
        let differs = pixels((peak - usual[0]).abs() - missed) > 1.0
            || (seconds - usual[1]).abs() > 2.1 * frame;
        differs.then(|| {
            format!(
                "at {rate} it rises {:.1} px and takes {:.0} ms",
                pixels(peak),
                1000.0 * seconds
            )
        })
    };
    let differences: Vec<_> = parallel::map(&RATES, difference).into_iter().flatten().collect();
    if differences.is_empty() {
        return "The jump is the same at 30 and at 144 frames a second.".to_owned();
    }
    format!(
        "The jump depends on the frame rate. At {} frames a second it rises {:.1} px and takes {:.0} ms, but {}. \
         Move the player in _physics_process.",
        setup.tick_rate,
        pixels(usual[0]),
        1000.0 * usual[1],
        differences.join(", and ")
    )
}

/// The peak in tiles, and the seconds in the air.
pub fn held_jump(player: &mut Player, params: Params) -> anyhow::Result<[f32; 2]> {
    let rate = player.frames_a_second;
    let takes = player.play(&[Course::of(Params { tick_rate: rate, ..params }).one_jump()])?;
    let flight = Flight::of(&takes[0]).context("the player does not land")?;
    Ok([flight.peak, flight.frames as f32 / f32::from(rate)])
}
