//! `check` must find each jump that `metrics` lists, with the same window.

use super::*;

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

/// The obstacles of each built-in preset's sheet that `check` grades below it.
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
            let least = jump.window.clamp(1, 30);
            let verdict = find(&controller, &level, least, Budget::of(400), &mut |_| true).unwrap();
            if verdict.route().is_none() {
                missed.push(format!("{} {jump:?} after {run_up} tiles: {verdict:?}", preset.name));
            }
        }
    }
    missed
}

#[test]
fn a_sample_of_the_gaps_on_the_metrics_sheets_have_their_window() {
    assert_eq!(missed_obstacles(&[23], |count| count % 40 == 0), [""; 0]);
}

#[test]
fn a_jump_with_an_air_jump_or_a_dash_has_the_window_that_its_sheet_gives() {
    let presets = crate::formats::Presets::built_in().unwrap();
    let cases = [
        ("floaty", 40, 13, 8, 16),
        ("floaty", 23, 14, 8, 8),
        ("floaty", 40, 26, -5, 16),
        ("celeste-moves", 23, 11, 7, 13),
        ("celeste-moves", 23, 14, 6, 8),
        ("celeste-moves", 23, 17, 2, 5),
    ];
    for (preset, run_up, gap, rise, least) in cases {
        let controller = Controller::new(presets.get(preset).unwrap().params).unwrap();
        let level = obstacle(run_up, gap, rise);
        let verdict = find(&controller, &level, least, Budget::of(400), &mut |_| true).unwrap();
        assert!(verdict.route().is_some(), "{preset}: {verdict:?}");
    }
}

#[test]
#[ignore = "it takes minutes"]
fn the_widest_gaps_on_the_metrics_sheets_have_their_window_whatever_the_run_up() {
    let missed = missed_obstacles(&[23, 40], |_| true);
    assert!(missed.is_empty(), "{missed:#?}");
}
