//! How far coyote time and the jump buffer reach, found by pressing ever later and ever earlier.

use std::sync::LazyLock;

use super::measure::{self, Sample, Start};
use crate::sim::{Controller, Input, Level, State, Tile};

/// No press further than so many ticks from its ledge or landing is tried.
fn longest(controller: &Controller) -> usize {
    2 * controller.tick_rate() as usize
}

/// The most distant press that still jumps.
pub struct Grace {
    /// Its distance in time from the ledge or the landing.
    pub ticks: usize,
    /// In tiles: how far past the last foothold it is, or how high above the floor.
    pub reach: f32,
    /// The path with that press, a sample a tick.
    pub path: Vec<Sample>,
    /// The ticks of `path` that come before the press.
    pub press: usize,
}

/// Running off a ledge at top speed. Distances count from where the floor is lost.
pub fn coyote(controller: &Controller) -> Grace {
    let unhelped = without_air_jumps(controller);
    let jumps = |late: &usize| off_a_ledge(&unhelped, *late).1;
    let ticks = (1..=longest(controller)).take_while(jumps).count();
    let path = off_a_ledge(&unhelped, ticks).0;
    let reach = ticks.checked_sub(1).map_or(0.0, |index| path[index].distance);
    Grace { ticks, reach, path, press: ticks }
}

/// The jump with a press after `late` ticks without a floor, and whether that press jumps.
pub fn off_a_ledge(controller: &Controller, late: usize) -> (Vec<Sample>, bool) {
    const EDGE: usize = 110;
    const TOP: usize = 200;
    static CLIFF: LazyLock<Level> = LazyLock::new(|| {
        let tile_at =
            |column, row| if column < EDGE && row == TOP - 1 { Tile::Solid } else { Tile::Empty };
        Level::new([400, TOP + 1], [55, TOP], tile_at).expect("the size is within the limit")
    });
    let params = controller.params();
    // The body stands on its last hundredth of a tile.
    let x = EDGE as f32 + params.body_width / 2.0 - 0.01;
    let start = State { x, vx: params.max_speed, ..controller.spawn_state(&CLIFF) };
    let mut state = start;
    let mut path = Vec::new();
    let mut has_jumped = false;
    for tick in 0..late + 10 * longest(controller) {
        let events =
            controller.step(&CLIFF, &mut state, Input::new(1.0, tick >= late, tick == late));
        has_jumped |= events.jumped.is_some();
        let distance = state.x - start.x;
        let height = state.y - start.y;
        path.push(Sample { distance, height, vx: state.vx, grounded: state.grounded });
        if events.respawned || (tick >= late && height < 0.0 && state.vy < 0.0) {
            break;
        }
    }
    (path, has_jumped)
}

/// Coming down from a full jump, and pressing again.
pub fn buffer(controller: &Controller) -> Grace {
    let unhelped = without_air_jumps(controller);
    let first = measure::jump(&unhelped, Start::Standing, usize::MAX);
    let landing = first.len();
    let with_press = |early: usize| {
        let input = move |tick| Input::new(0.0, true, tick == 0 || tick + early == landing);
        measure::on_flat_ground(&unhelped, 0.0, input)
    };
    let jumps = |early: &usize| with_press(*early).nth(landing).is_some_and(|next| !next.grounded);
    let ticks = (1..landing.min(longest(controller))).take_while(jumps).count();
    let press = landing - ticks;
    let path = with_press(ticks).take(landing + measure::peak(&first).0).collect();
    Grace { ticks, reach: first[press - 1].height, path, press }
}

/// An air jump would answer a press that the forgiveness does not.
fn without_air_jumps(controller: &Controller) -> Controller {
    let mut params = *controller.params();
    params.air_jumps = 0;
    Controller::new(params).unwrap_or(*controller)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Params;

    #[test]
    fn tight_forgives_six_ticks_either_way() {
        let tight = Controller::new(Params::TIGHT).unwrap();
        let late = coyote(&tight);
        let early = buffer(&tight);
        assert_eq!((late.ticks, early.ticks), (6, 6));
        assert!((late.reach - 0.9).abs() < 1e-3, "{}", late.reach);
        assert!((1.5..2.2).contains(&early.reach), "{}", early.reach);
    }

    #[test]
    fn an_air_jump_is_no_forgiveness() {
        let params = Params { air_jumps: 1, ..Params::TIGHT.unforgiving() };
        let strict = Controller::new(params).unwrap();
        assert_eq!([coyote(&strict), buffer(&strict)].map(|grace| grace.reach), [0.0; 2]);
    }
}
