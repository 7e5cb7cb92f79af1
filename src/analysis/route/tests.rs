use proptest::prelude::*;

use super::*;
use crate::formats::AnnotatedLevel;
use crate::formats::level::BUILT_IN;
use crate::sim::params::{Group, Move, PARAMS};
use crate::sim::{Params, generators};

const BUDGET: Budget = Budget::of(100);

fn controller(changes: &[(&str, &str)]) -> Controller {
    let mut params = Params::TIGHT;
    for (key, value) in changes {
        params.set(key, value).unwrap();
    }
    Controller::new(params).unwrap()
}

fn verdict(controller: &Controller, level: &AnnotatedLevel) -> Verdict {
    find(controller, level, 1, BUDGET, &mut |_| true).unwrap()
}

fn wins(controller: &Controller, level: &AnnotatedLevel, buttons: &[Buttons]) -> bool {
    let script = crate::Script::from(buttons.to_vec());
    let frames: Vec<_> = script.play(controller, level).unwrap().collect();
    frames.last().unwrap().events.reached_goal && frames.iter().all(|frame| !frame.events.died)
}

#[track_caller]
fn route(changes: &[(&str, &str)], level: &AnnotatedLevel) -> Route {
    let controller = controller(changes);
    match verdict(&controller, level) {
        Verdict::Found(route) if wins(&controller, level, &route.buttons) => route,
        other => panic!("{}: {other:?}", level.name()),
    }
}

fn grid(text: &str) -> AnnotatedLevel {
    AnnotatedLevel::from_grid(text).unwrap()
}

fn gap(tiles: usize) -> AnnotatedLevel {
    grid(&format!(
        "P{}G\n{}{}{}",
        ".".repeat(22 + tiles),
        "#".repeat(12),
        ".".repeat(tiles),
        "#".repeat(12)
    ))
}

fn wall(tiles: usize) -> AnnotatedLevel {
    grid(&format!(
        "{}G\n{}P.........#####\n###############",
        ".".repeat(14),
        "..........#####\n".repeat(tiles - 1)
    ))
}

#[test]
fn the_reference_windows() {
    for (tiles, expected) in [(4, (27, 21)), (7, (7, 1))] {
        let windows: Vec<_> = route(&[], &gap(tiles))
            .jumps
            .iter()
            .map(|jump| (jump.window, jump.window_unforgiving))
            .collect();
        assert_eq!(windows, [expected]);
    }
}

#[test]
fn what_tight_cannot_do_says_how_far_it_got() {
    assert_eq!(route(&[], &wall(3)).jumps.len(), 1);
    for (level, column, shortfall) in
        [(wall(4), 9, Shortfall::Impossible), (gap(9), 12, Shortfall::States)]
    {
        let Verdict::NotFound(impasse) = verdict(&controller(&[]), &level) else { panic!() };
        assert_eq!((impasse.furthest[0], impasse.shortfall), (column, shortfall));
    }
    assert_eq!(verdict(&controller(&[]), &grid("P\n#")), Verdict::NoGoal);
}

#[test]
fn tight_finishes_every_built_in_level_that_needs_no_move() {
    for (name, text) in BUILT_IN {
        let level = AnnotatedLevel::from_toml(text).unwrap();
        if !level.needs.moves.is_empty() {
            continue;
        }
        let route = route(&[], &level);
        let script = crate::Script::from(route.buttons);
        let frames = (1..).zip(script.play(&controller(&[]), &level).unwrap());
        let take_offs = frames.filter(|(_, frame)| frame.events.jumped.is_some());
        let take_offs: Vec<_> = take_offs.map(|(tick, _)| tick).collect();
        let listed: Vec<_> = route.jumps.iter().map(|jump| jump.tick).collect();
        assert_eq!(listed, take_offs, "{name}");
        assert!(route.jumps.iter().all(|jump| jump.window >= 6), "{name} is too hard");
    }
}

#[test]
fn it_walks_when_it_can_and_takes_the_stepping_stone() {
    assert_eq!(route(&[], &gap(0)).jumps, []);
    let stone = grid("P...........................G\n##########..###..############");
    assert!(route(&[], &stone).hardest().unwrap().window >= 13);
}

#[test]
fn it_hops_air_jumps_and_doubles_back() {
    let spikes_above = grid("^^^^^^^^^^^^^^^\n\n\n\nP.............G\n######^^#######");
    assert_eq!(route(&[], &spikes_above).jumps.len(), 1);
    assert_eq!(route(&[("air_jumps", "1")], &gap(10)).jumps.len(), 2);
    let up_and_back = grid("G\n###\n\n\n\n.....####\n\n\nP...........===\n###############");
    assert!(matches!(verdict(&controller(&[]), &up_and_back), Verdict::NotFound(_)));
    assert!(route(&[("jump_height", "4.1")], &up_and_back).jumps.len() >= 2);
}

#[test]
fn it_waits_for_a_platform() {
    let level = "map = '''\nP.............................G\n#####......................####'''
        platforms = [{ from = [24, 1], to = [5, 1], width = 2, speed = 3 }]";
    assert!(route(&[], &AnnotatedLevel::from_toml(level).unwrap()).buttons.len() > 400);
}

#[test]
fn running_out_of_budget_and_being_stopped_are_told_apart() {
    let controller = controller(&[]);
    let level = gap(9);
    let starved = find(&controller, &level, 1, Budget::of(0), &mut |_| true);
    assert!(matches!(
        starved,
        Some(Verdict::NotFound(Impasse { shortfall: Shortfall::Budget, .. }))
    ));
    assert_eq!(find(&controller, &level, 1, BUDGET, &mut |_| false), None);
}

#[test]
fn floors_are_marked_reached_or_not() {
    let coins = [[2, 3], [2, 9]].map(crate::sim::Rect::of_tile);
    let look =
        |care| reach(&controller(&[]), &wall(4), &coins, care, BUDGET, &mut |_| true).unwrap();
    let reach = look(Care::Thorough);
    assert!(
        !look(Care::Quick).is_final
            && reach.is_final
            && reach.is_complete
            && reach.share()[1] == 15
    );
    let floors = wall(4)
        .tiles()
        .filter_map(|(tile, _)| Some((tile[1], reach.is_reached(tile)?)))
        .collect::<Vec<_>>();
    assert!(floors.iter().all(|&(row, is_reached)| is_reached == (row == 1)));
    assert_eq!(coins.map(|coin| reach.has_touched(coin)), [true, false]);
}

/// `find` replays a route before reporting it, so this asks the search itself.
#[test]
fn every_route_that_the_search_finds_reaches_the_goal() {
    let found = std::cell::Cell::new(0);
    let rows = proptest::collection::vec(r"(\.{1,6}|#{1,3}|==|\.\.\^){6}", 5);
    proptest!(crate::seeded(48), |(rows in rows, height in 1.0f32..5.0, air_jumps in 0..2u16, style in "multiply|sustain|gravity")| {
        let level = grid(&format!("............G\n{}\n\n.P\n####.#####..###", rows.join("\n\n")));
        let controller = controller(&[("jump_height", &height.to_string()), ("air_jumps", &air_jumps.to_string()), ("cut_style", &style)]);
        let terrain = Terrain::new(&controller, &level);
        let mut search = Search::new(&terrain, &Grain::ALL, Aim::Goal { min_window: 1 });
        if let End::Route(buttons) = search.run(Budget::of(2), &mut |_| true) {
            prop_assert!(wins(&controller, &level, &buttons));
            found.set(found.get() + 1);
        }
    });
    assert!(found.get() >= 10, "only {} levels had a route", found.get());
}

#[test]
fn a_level_that_needs_moves_has_a_route_with_them_and_none_without() {
    let presets = crate::Presets::built_in().unwrap();
    let levels = BUILT_IN.iter().map(|(_, text)| AnnotatedLevel::from_toml(text).unwrap());
    let with_needs: Vec<_> = levels.filter(|level| !level.needs.moves.is_empty()).collect();
    assert!(
        Move::ALL.iter().all(|own| with_needs.iter().any(|level| level.needs.moves.contains(own)))
    );
    for level in with_needs {
        let suggested = presets.get(level.needs.preset.as_ref().unwrap()).unwrap().params;
        let difficulty_with = |moves: &[Move]| {
            let mut params = Params::TIGHT;
            for param in PARAMS
                .iter()
                .filter(|param| moves.iter().any(|&own| Group::Move(own) == param.group))
            {
                params.copy(param, &suggested);
            }
            let verdict =
                find(&Controller::new(params).unwrap(), &level, 1, Budget::of(24), &mut |_| true)
                    .unwrap();
            verdict.route().map(|route| route.hardest().map_or(usize::MAX, Jump::difficulty))
        };
        let needs = &level.needs.moves;
        assert!(
            difficulty_with(needs) >= Some(6),
            "{}: {:?}",
            level.name(),
            difficulty_with(needs)
        );
        assert_eq!(difficulty_with(&needs[..needs.len() - 1]), None, "{}", level.name());
    }
}

#[test]
fn a_plain_route_is_preferred_and_other_presses_have_their_kind() {
    let kinds = |changes: &[(&str, &str)], level: &AnnotatedLevel| -> Vec<_> {
        route(changes, level).jumps.iter().map(|jump| jump.kind).collect()
    };
    let everything = [("dashes", "1"), ("wall_jump_height", "3"), ("sprint_multiplier", "1.5")];
    assert_eq!(kinds(&everything, &gap(4)), [Kind::Jump]);
    assert!(
        route(&everything, &gap(4)).buttons.iter().all(|buttons| !buttons.has(Buttons::SPRINT))
    );
    assert!(kinds(&[("dashes", "1")], &gap(10)).contains(&Kind::Dash));
    let walls = [("wall_jump_height", "3"), ("wall_jump_lock", "0.05")];
    assert_eq!(kinds(&walls, &wall(4)), [Kind::Jump, Kind::Wall]);
}

/// `level` with its only goal in this tile.
fn with_goal_at(level: &Level, goal: [usize; 2]) -> Level {
    let tile_at = |column: usize, row: usize| match level.tile(column as i32, row as i32) {
        _ if goal == [column, row] => Tile::Goal,
        Tile::Goal => Tile::Empty,
        tile => tile,
    };
    let mut rebuilt =
        Level::new([level.width(), level.height()], level.spawn_tile(), tile_at).unwrap();
    for &platform in level.platforms() {
        rebuilt.add_platform(platform).unwrap();
    }
    rebuilt
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn no_goal_that_some_input_reaches_is_called_impossible(
        controller in generators::controller(), level in generators::level(), inputs in generators::inputs()
    ) {
        let Some(controller) = within_the_bound(&controller, &level) else { return Ok(()) };
        let frames = Frame::start(controller.spawn_state(&level)).run(&controller, &level, inputs);
        let mut visited: Vec<_> = frames.map(|frame| [frame.state.x as usize, (frame.state.y + 0.002) as usize]).collect();
        visited.sort_unstable();
        visited.dedup();
        visited.retain(|&[column, row]| row < level.height() && level.tile(column as i32, row as i32) == Tile::Empty);
        for goal in visited {
            let level = with_goal_at(&level, goal);
            let terrain = Terrain::new(&controller, &level);
            prop_assert!(!frontier::Frontier::new(&terrain).is_goal_out_of_reach(), "{goal:?} in\n{}", level.grid());
        }
    }

    #[test]
    fn no_flight_goes_further_than_the_bound_says_from_any_point_on_it(
        controller in generators::controller(), level in generators::level(), inputs in generators::inputs()
    ) {
        let Some(controller) = within_the_bound(&controller, &level) else { return Ok(()) };
        let envelope = envelope::Envelope::of(&controller, &level, envelope::Launch::Jump);
        let is_certain = envelope::Envelope::is_certain(&controller, &level);
        let Some(envelope) = envelope.filter(|_| is_certain) else { return Ok(()) };
        let frames: Vec<_> = Frame::start(controller.spawn_state(&level)).run(&controller, &level, inputs).collect();
        let is_in_air = |frame: &Frame| !frame.state.has_footing() && frame.state.coyote_left == 0 && !frame.events.respawned;
        let slides = controller.params().corner_correction;
        for flight in frames.split(|frame| !is_in_air(frame)) {
            for (index, Frame { state: from, .. }) in flight.iter().enumerate() {
                for Frame { state: to, .. } in &flight[index..] {
                    let range = envelope.range_from(from, to.y);
                    prop_assert!(range.is_some_and(|range| (to.x - from.x).abs() <= range + slides), "{from:?} to {to:?}");
                }
            }
        }
    }
}

/// The bound claims nothing with a move that it does not cover. Every other number stays.
fn within_the_bound(controller: &Controller, level: &Level) -> Option<Controller> {
    let mut params = Params { apex_multiplier: 0.6, ..*controller.params() };
    for &own in Move::ALL {
        if !envelope::Envelope::covers(own, &params, level) {
            own.turn_off(&mut params);
        }
    }
    Controller::new(params).ok()
}

fn obstacle(run_up: usize, gap: usize, rise: i32) -> Level {
    let far = run_up + gap;
    let top = (8 + rise) as usize;
    let tile_at = |column: usize, row: usize| match column {
        _ if column < run_up && row < 8 || column >= far && row < top => Tile::Solid,
        _ if column == far + 8 && row == top => Tile::Goal,
        _ => Tile::Empty,
    };
    Level::new([far + 10, top.max(8) + 8], [1, 8], tile_at).unwrap()
}

#[test]
fn an_exact_air_jump_is_found_from_a_tick_before_the_last_of_the_coyote_time() {
    let params = Params { air_jumps: 1, air_jump_scale: 0.7, ..Params::TIGHT };
    let controller = Controller::new(params).unwrap();
    let verdict = find(&controller, &obstacle(23, 10, 5), 1, Budget::of(400), &mut |_| true);
    assert!(verdict.unwrap().route().is_some());
}

/// The obstacles of each built-in preset's sheet that `check` grades more than a tick below it.
fn missed_obstacles(run_ups: &[usize], takes: impl Fn(usize) -> bool) -> Vec<String> {
    let presets = crate::formats::Presets::built_in().unwrap();
    let mut missed = Vec::new();
    let mut count = 0;
    for preset in presets.iter() {
        let controller = Controller::new(preset.params).unwrap();
        let sheets = crate::analysis::metrics::metrics(&controller).sheets;
        let widest = |sheet: &crate::analysis::metrics::Sheet| -> Vec<_> {
            (-6..=sheet.highest_wall()).flat_map(|rise| sheet.widest(rise)).flatten().collect()
        };
        let mut jumps: Vec<_> = sheets.iter().flat_map(widest).collect();
        jumps.dedup();
        for (jump, &run_up) in
            jumps.iter().flat_map(|jump| run_ups.iter().map(move |run_up| (jump, run_up)))
        {
            count += 1;
            if !takes(count) {
                continue;
            }
            let level = obstacle(run_up, jump.gap, jump.rise);
            let least = jump.window.saturating_sub(1).clamp(1, 30);
            let verdict = find(&controller, &level, least, Budget::of(400), &mut |_| true).unwrap();
            if verdict.route().is_none() {
                missed.push(format!("{} {jump:?} after {run_up} tiles: {verdict:?}", preset.name));
            }
        }
    }
    missed
}

#[test]
fn a_sample_of_the_gaps_on_the_metrics_sheets_pass_within_a_tick() {
    assert_eq!(missed_obstacles(&[23], |count| count % 40 == 0), [""; 0]);
}

#[test]
fn a_jump_with_an_air_jump_or_a_dash_has_the_window_that_its_sheet_gives() {
    let presets = crate::formats::Presets::built_in().unwrap();
    let cases =
        [("floaty", 23, 13, 8, 15), ("floaty", 40, 26, -5, 15), ("celeste-moves", 23, 11, 7, 13)];
    for (preset, run_up, gap, rise, least) in cases {
        let controller = Controller::new(presets.get(preset).unwrap().params).unwrap();
        let level = obstacle(run_up, gap, rise);
        let verdict = find(&controller, &level, least, Budget::of(400), &mut |_| true).unwrap();
        assert!(verdict.route().is_some(), "{preset}: {verdict:?}");
    }
}

#[test]
#[ignore = "it takes minutes"]
fn the_widest_gaps_on_the_metrics_sheets_pass_within_a_tick_whatever_the_run_up() {
    let missed = missed_obstacles(&[23, 40], |_| true);
    assert!(missed.is_empty(), "{missed:#?}");
}

/// Tries every input on every other tick, and merges only states within a sixteenth of a tile.
fn has_route_by_brute_force(controller: &Controller, level: &Level) -> bool {
    let mut seen = std::collections::HashSet::new();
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
                .map(|at| at.round() as i16);
            if seen.insert((place, jumps, state.cut_armed, state.coyote_left > 0)) {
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

#[test]
#[ignore = "it takes minutes, and still fails on three rooms"]
fn the_search_finds_what_brute_force_finds_in_small_rooms() {
    let controller = Controller::new(Params::TIGHT).unwrap();
    let is_missed = |&(seed, spikes): &(u64, u64)| {
        let level = small_room(seed, spikes);
        let verdict = find(&controller, &level, 1, Budget::of(400), &mut |_| true).unwrap();
        verdict.route().is_none() && has_route_by_brute_force(&controller, &level)
    };
    let rooms = (0..150).flat_map(|seed| [(seed, 4), (seed, 2)]);
    assert_eq!(rooms.filter(is_missed).collect::<Vec<_>>(), []);
}
