//! Measurements that are likely mistakes, each with a change that was run and mends it.

use std::fmt;

use crate::analysis::along;
use crate::analysis::measure::{Start, jump, on_flat_ground, peak};
use crate::analysis::presses::ticks;
use crate::sim::{Controller, Input, Level, Params, State, Tile, params};

/// A jump this near to a whole tile feels like luck.
const HAIR: f32 = 0.05;
/// Tiles. It is more than most screens are high.
const LONG_FALL: f32 = 20.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub finding: String,
    /// As `--set` takes it, or empty if none was found.
    pub fix: String,
}

type Test = fn(&Controller) -> Option<String>;

/// Each test, and the parameters that may mend what it finds.
const TESTS: [(Test, &[&str]); 4] = [
    (slow_reversal, &["turn_boost", "decel_time"]),
    (knife_edge_height, &["jump_height"]),
    (tap_is_a_hold, &["jump_cut", "cut_gravity", "sustain_time", "cut_style"]),
    (idle_fall_cap, &["max_fall_speed"]),
];

pub fn of(controller: &Controller) -> Vec<Advice> {
    let advise = |&(test, keys): &(Test, &[&str])| {
        let finding = test(controller)?;
        let fix = keys.iter().find_map(|key| nearest_fix(controller.params(), key, test));
        Some(Advice { finding, fix: fix.unwrap_or_default() })
    };
    TESTS.iter().filter_map(advise).collect()
}

/// The notch of a slider, nearest to where it is, at which `test` finds nothing.
fn nearest_fix(base: &Params, key: &str, test: Test) -> Option<String> {
    let param = params::find(key).ok()?;
    let now = (param.get)(base);
    let mends = |&value: &f32| {
        let mut params = *base;
        (param.set)(&mut params, value);
        base.uses(param)
            && Controller::new(params).is_ok_and(|controller| test(&controller).is_none())
    };
    Some(format!("{key}={}", param.kind.text(along::notches(param, now).find(mends)?)))
}

fn slow_reversal(controller: &Controller) -> Option<String> {
    let ticks_to_stop = |stick| {
        let run = on_flat_ground(controller, controller.params().max_speed, |_| {
            Input::new(stick, false, false)
        });
        Some(
            1 + run
                .take(10 * controller.tick_rate() as usize)
                .position(|sample| sample.vx <= 0.0)?,
        )
    };
    let reversing = ticks_to_stop(-1.0)?;
    let coasting = ticks_to_stop(0.0)?;
    (reversing > coasting).then(|| {
        format!(
            "Pushing the other way takes {} to stop you, but just letting go takes only {coasting}",
            ticks(reversing)
        )
    })
}

fn knife_edge_height(controller: &Controller) -> Option<String> {
    let (_, height) = peak(&jump(controller, Start::Standing, usize::MAX));
    let whole = height.round();
    let margin = height - height.round();
    let verb = if margin >= 0.0 { "clears" } else { "misses" };
    (whole > 0.0 && margin.abs() < HAIR)
        .then(|| format!("A jump {verb} a {whole}-tile wall by only {:.3} tiles", margin.abs()))
}

fn tap_is_a_hold(controller: &Controller) -> Option<String> {
    let [tap, hold] = [1, usize::MAX].map(|held| peak(&jump(controller, Start::Standing, held)).1);
    // The hang at the apex alone makes a held jump a little higher.
    (tap > 0.9 * hold).then(|| {
        format!("A tapped jump rises {tap:.2} tiles, nearly as high as a held jump at {hold:.2}")
    })
}

fn idle_fall_cap(controller: &Controller) -> Option<String> {
    let air = Level::new([256, 1], [0, 0], |_, _| Tile::Empty).ok()?;
    let mut state = State::new(128.0, 2.0 * LONG_FALL);
    let mut fastest = 0.0_f32;
    for _ in 0..10 * controller.tick_rate() {
        if state.y < LONG_FALL {
            break;
        }
        controller.step(&air, &mut state, Input::default());
        fastest = fastest.max(-state.vy);
    }
    let cap = controller.params().max_fall_speed;
    (fastest < cap).then(|| format!("max_fall_speed ({cap} t/s) is never reached: a {LONG_FALL}-tile fall reaches only {fastest:.1} t/s"))
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.finding)?;
        if self.fix.is_empty() { Ok(()) } else { write!(f, " Try {}", self.fix) }
    }
}
