mod bound;
mod brute_force;
mod sheets;
mod things;

use super::*;
use crate::formats::AnnotatedLevel;
use crate::formats::level::BUILT_IN;
use crate::sim::Params;
use crate::sim::params::{Group, Move, PARAMS};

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
        [(wall(4), 9, Shortfall::Impossible), (gap(9), 12, Shortfall::Impossible)]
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
    let level = gap(7);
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

#[test]
fn the_nearest_floor_is_the_nearest_of_all_that_can_be_reached() {
    let level = grid("G\n===\n\n.............===\n\n===\n.P\n################");
    let verdict = verdict(&controller(&[("jump_height", "2.3"), ("max_speed", "7.5")]), &level);
    assert_eq!(verdict.furthest(), Some([0, 3]));
}

#[test]
fn the_bound_proves_impossible_with_air_jumps_wall_moves_and_a_dash() {
    let moves: [&[_]; 4] = [
        &[("air_jumps", "2")],
        &[("wall_slide_speed", "3")],
        &[("wall_jump_height", "3")],
        &[("dashes", "1"), ("dash_aim", "eight"), ("air_jumps", "1")],
    ];
    for changes in moves {
        let Verdict::NotFound(impasse) = verdict(&controller(changes), &gap(45)) else { panic!() };
        assert_eq!(impasse.shortfall, Shortfall::Impossible, "{changes:?}");
    }
}

#[test]
fn a_long_easy_way_is_preferred_to_a_short_hard_one() {
    let rows = [
        "",
        "..======..======..======",
        "",
        "",
        "==",
        "",
        "..........P.........G",
        "############.......##########",
    ];
    let route = route(&[], &grid(&rows.join("\n")));
    assert!(route.has_windows_of(EASY), "{:?}", route.jumps);
}
