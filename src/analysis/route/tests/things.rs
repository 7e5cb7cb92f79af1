//! Routes, proofs and traps in levels that have things.

use super::*;
use crate::sim::Rect;

const HALL: &str = "##############################\n\n\n\n............P................G\n##############################";
const OPEN: &str =
    ".\n\n\n\n\n\n\n\n\n\n\n\nP............................G\n##############################";

/// Each of `things` is the inside of an inline table.
fn level(map: &str, things: &[&str]) -> AnnotatedLevel {
    let tables: Vec<_> = things.iter().map(|thing| format!("{{ {thing} }}")).collect();
    AnnotatedLevel::from_toml(&format!("map = '''{map}'''\nthings = [{}]", tables.join(", ")))
        .unwrap()
}

#[track_caller]
fn assert_impossible(level: &AnnotatedLevel) {
    let verdict = verdict(&controller(&[]), level);
    assert!(
        matches!(verdict, Verdict::NotFound(Impasse { shortfall: Shortfall::Impossible, .. })),
        "{verdict:?}"
    );
}

#[test]
fn a_wall_has_its_true_height() {
    route(&[], &level(OPEN, &["kind = 'solid', at = [14, 1], size = [2, 3.2]"]));
    assert_impossible(&level(OPEN, &["kind = 'solid', at = [14, 1], size = [2, 3.45]"]));
}

#[test]
fn a_key_opens_its_door_only_if_it_is_on_the_near_side() {
    let door = "kind = 'solid', at = [20, 1], size = [1, 4], until = 'key'";
    assert_eq!(
        route(&[], &level(HALL, &[door, "name = 'key', kind = 'pickup', at = [2, 1]"])).jumps,
        []
    );
    assert_impossible(&level(HALL, &[door, "name = 'key', kind = 'pickup', at = [24, 1]"]));
}

#[test]
fn forty_coins_are_taken_in_one_order() {
    let coin = |number: u8| {
        let at = [1.0 + f32::from(number) * 0.7, f32::from(1 + number % 3)];
        format!("name = 'coin', kind = 'pickup', at = {at:?}, size = [0.5, 0.5]")
    };
    let coins: Vec<_> = (0..40).map(coin).collect();
    let mut things: Vec<_> = coins.iter().map(String::as_str).collect();
    things.push("kind = 'goal', at = [3, 1], after = 'coin'");
    let map = OPEN.replace('G', ".");
    assert!(route(&[], &level(&map, &things)).has_windows_of(EASY));
    things.push("name = 'coin', kind = 'pickup', at = [15, 11]");
    assert_impossible(&level(&map, &things));
}

#[test]
fn coins_above_a_drop_are_taken_before_it() {
    let map = "......P\n########\n\n\n\n\n\n\n##############";
    let things = [
        "name = 'coin', kind = 'pickup', at = [0, 8]",
        "name = 'coin', kind = 'pickup', at = [9, 3]",
        "name = 'coin', kind = 'pickup', at = [12, 1]",
        "kind = 'goal', at = [1, 1], after = 'coin'",
    ];
    route(&[], &level(map, &things));
}

#[test]
fn a_moving_hazard_is_waited_for_unless_it_never_makes_way() {
    let crusher = |row| {
        format!("kind = 'hazard', at = [20, 1], size = [1, 4], speed = 2, path = [[20, {row}]]")
    };
    route(&[], &level(HALL, &[&crusher(4.0)]));
    assert_impossible(&level(HALL, &[&crusher(1.5)]));
}

#[test]
fn a_spring_has_its_own_height() {
    let wall = "kind = 'solid', at = [14, 1], size = [2, 10]";
    let spring =
        |height| format!("kind = 'spring', at = [12, 1], size = [1, 0.5], height = {height}");
    route(&[], &level(OPEN, &[wall, &spring(11)]));
    assert_impossible(&level(OPEN, &[wall, &spring(7)]));
}

#[test]
fn a_key_that_is_touched_too_soon_makes_a_trap() {
    let things = [
        "name = 'lever', kind = 'pickup', at = [2, 1]",
        "kind = 'solid', at = [20, 1], size = [1, 4], after = 'lever'",
    ];
    let level = level(HALL, &things);
    route(&[], &level);
    assert_eq!(traps(&controller(&[]), &level, BUDGET), [[10, 1]]);
}

#[test]
fn a_key_that_would_shut_the_way_is_jumped_over() {
    let things = [
        "name = 'key', kind = 'pickup', at = [8, 1]",
        "kind = 'solid', at = [20, 1], size = [1, 9], after = 'key'",
    ];
    assert_eq!(route(&[], &level(OPEN, &things)).jumps.len(), 1);
}

#[test]
fn a_steep_ramp_that_passes_a_ledge_leads_up() {
    let map = ".\n.........G\n\n\n\n\n\n\n\n\nP\n##########";
    let ramp = [
        "kind = 'slope-up', at = [5, 1], size = [0.4, 9]",
        "kind = 'solid', at = [5.4, 1], size = [4.6, 9]",
    ];
    route(&[], &level(map, &ramp));
    route(&[], &level(map, &[ramp[0], ramp[1], "kind = 'solid', at = [5.1, 3], size = [1, 0.2]"]));
}

#[test]
fn a_pickup_that_never_appears_is_not_reached() {
    let things = [
        "name = 'high', kind = 'pickup', at = [5, 12]",
        "name = 'prize', kind = 'pickup', at = [5, 1], after = 'high'",
        "name = 'coin', kind = 'pickup', at = [9, 1]",
    ];
    let boxes = [[5, 1], [9, 1]].map(Rect::of_tile);
    let reach = reach(
        &controller(&[]),
        &level(OPEN, &things),
        &boxes,
        Care::ObjectsOnly,
        BUDGET,
        &mut |_| true,
    );
    assert_eq!(boxes.map(|own| reach.as_ref().unwrap().has_touched(own)), [false, true]);
}
