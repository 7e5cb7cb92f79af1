//! The search must find a route wherever trying every input does.

use super::super::local::{Cell, CellSet};
use super::*;
use crate::sim::{Thing, ThingKind};

/// Tries every input on every other tick, and merges only states within a sixteenth of a tile. Whatever
/// moves must repeat after `period` ticks.
fn has_route_by_brute_force(controller: &Controller, level: &Level, period: u32) -> bool {
    let mut seen = CellSet::default();
    let mut waiting = vec![Frame::start(controller.spawn_state(level))];
    while let Some(from) = waiting.pop() {
        for (direction, jumps) in
            [-1, 0, 1].into_iter().flat_map(|direction| [(direction, false), (direction, true)])
        {
            let buttons = Buttons::towards(direction) | Buttons::JUMP.when(jumps);
            let first = from.next(controller, level, buttons);
            let frames = [first, first.next(controller, level, buttons)];
            if frames.iter().any(|frame| frame.events.respawned) {
                continue;
            }
            if frames.iter().any(|frame| frame.events.reached_goal) {
                return true;
            }
            let state = frames[1].state;
            let place = [16.0 * state.x, 16.0 * state.y, state.vx / 1.5, state.vy / 1.5]
                .map(|at| at.round() as i32);
            let flags = [jumps, state.cut_armed, state.coyote_left > 0].map(i32::from);
            let rest =
                [state.touched.count(), state.clock % period / 10].map(|number| number as i32);
            if seen
                .insert(place.into_iter().chain(flags).chain(rest).fold(Cell::default(), Cell::and))
            {
                waiting.push(frames[1]);
            }
        }
    }
    false
}

/// A small room with blocks and holes, in which about `spikes` tiles in 32 are spikes.
fn small_room(seed: u64, spikes: u64) -> Level {
    let tile_at = |column: usize, row: usize| {
        let place = seed << 16 | (column as u64) << 8 | row as u64;
        let mixed = place.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let roll = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 59;
        match (column, row, roll) {
            (0, 1 | 2, _) => Tile::Empty,
            (13, 1, _) => Tile::Goal,
            (0 | 13, 0, _) | (_, 7, _) | (_, 0, 0..12) | (_, _, 0..2) => Tile::Solid,
            _ if roll >= 32 - spikes => Tile::Hazard,
            _ => Tile::Empty,
        }
    };
    Level::new([14, 8], [0, 1], tile_at).unwrap()
}

#[test]
fn a_tap_before_the_landing_passes_under_spikes_and_is_graded_as_tight() {
    for seed in [95, 120] {
        let level = AnnotatedLevel::from_grid(&small_room(seed, 4).grid()).unwrap();
        let verdict = find(&controller(&[]), &level, 1, Budget::of(400), &mut |_| true).unwrap();
        let route = verdict.route().unwrap_or_else(|| panic!("{seed}: {verdict:?}"));
        assert!(wins(&controller(&[]), &level, &route.buttons));
        assert!(route.hardest().unwrap().difficulty() < TIGHT);
    }
}

/// A smaller room, with a block and a ramp off the grid, a door with its key, and a hazard that moves.
fn room_with_things(seed: u64) -> Level {
    let mut bits = seed;
    let mut between = |low: f32, high: f32| {
        bits = bits.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        low + (high - low) * ((bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 56) as f32
            / 256.0
    };
    let mut level = Level::from_grid("#########\n\n\n\n\n\nP.......G\n##...#.##").unwrap();
    let tile = ThingKind::Tile;
    let mut things = vec![
        Thing::new(
            tile(Tile::Solid),
            [between(2.0, 5.0), between(0.0, 3.0)],
            [between(0.3, 1.5), between(0.5, 4.5)],
        ),
        Thing::new(
            tile(Tile::SlopeUp),
            [between(1.0, 4.0), 1.0],
            [between(0.5, 2.0), between(0.3, 1.5)],
        ),
        Thing::new(
            tile(Tile::Hazard),
            [between(2.0, 6.0), between(1.0, 5.0)],
            [between(0.3, 1.0), between(0.3, 2.0)],
        ),
        Thing::new(ThingKind::Pickup, [between(0.0, 7.0), between(1.0, 6.5)], [0.5; 2]),
        Thing::new(tile(Tile::Solid), [7.25, 1.0], [0.5, 6.0]),
    ];
    if seed.is_multiple_of(3) {
        things[2].path = vec![[things[2].at[0], things[2].at[1] + 1.0]];
        things[2].speed = 4.0;
    }
    things[3].name = "key".to_owned();
    things[4].until = vec!["key".to_owned()];
    level.set_things(things).unwrap();
    level
}

/// The rooms where only brute force finds a route, and how many rooms have one.
fn compare(rooms: impl Iterator<Item = Level>) -> (Vec<String>, usize) {
    let controller = controller(&[]);
    let mut missed = Vec::new();
    let mut found = 0;
    for level in rooms {
        let period = if level.things().iter().any(|thing| thing.speed > 0.0) { 30 } else { 1 };
        if find(&controller, &level, 1, Budget::of(400), &mut |_| true).unwrap().route().is_some() {
            found += 1;
        } else if has_route_by_brute_force(&controller, &level, period) {
            missed.push(AnnotatedLevel::from(level).to_toml(&[]));
        }
    }
    (missed, found)
}

#[test]
fn it_finds_what_brute_force_finds_among_spikes() {
    let (missed, found) = compare((0..20).chain([50]).map(|seed| small_room(seed, 4)));
    assert!(missed.is_empty() && found >= 3, "{found} found, and missed {missed:#?}");
}

#[test]
fn it_finds_what_brute_force_finds_among_things() {
    let (missed, found) = compare((0..16).map(room_with_things));
    assert!(missed.is_empty() && (5..16).contains(&found), "{found} found, and missed {missed:#?}");
}

#[test]
fn it_finds_a_start_on_the_very_tick_and_a_narrow_way_down_from_a_key() {
    assert_eq!(compare([36, 95].into_iter().map(room_with_things)), (Vec::new(), 2));
}

#[test]
#[ignore = "it takes minutes"]
fn it_finds_what_brute_force_finds_in_many_more_rooms() {
    let spiky = (0..150).flat_map(|seed| [4, 2].map(|spikes| small_room(seed, spikes)));
    assert_eq!(compare(spiky.chain((0..150).map(room_with_things))).0, [""; 0]);
}
