use proptest::prelude::*;

use super::*;
use crate::import::manifest::Manifest;

/// A game with a speed, a take-off speed, and a scale on the project's gravity. `more` goes into the
/// link of the speed.
fn links(more: &str) -> Links {
    let text = format!(
        r#"pixels_per_tile = 16
measured = {{ max_speed = 8, jump_height = 3, time_to_apex = 0.3 }}
links = [
  {{ file = "a.gd", name = "SPEED", value = 128, follows = {{ max_speed = 1 }}, tried = [64, 256] {more} }},
  {{ file = "a.gd", name = "JUMP", value = -320, follows = {{ jump_height = 2, time_to_apex = 1 }}, tried = [-160, -640] }},
  {{ file = "a.gd", name = "scale", value = 1, follows = {{ jump_height = -1, time_to_apex = [2, 1, 0.5] }}, tried = [0.5, 1, 2] }},
  {{ file = "project.godot", name = "2d/default_gravity", value = 980, follows = {{ jump_height = -1, time_to_apex = -1 }}, tried = [490, 1960] }},
]"#
    );
    Links::of(&Manifest::parse(&text, "".as_ref()).unwrap().game).unwrap().unwrap()
}

/// The values for a change, and the keys that they do not bring about.
fn solved(links: &Links, key: &str, value: &str, reach: Reach) -> (Values, Vec<&'static str>) {
    let mut wanted = links.measured;
    wanted.set(key, value).unwrap();
    let wish = Wish::new(wanted, links.measured, links.precision());
    let values = links.solve(&wish, &links.values(), reach);
    let unmade = wish.differences(links.predict(&values));
    (values, unmade.iter().map(|param| param.key).collect())
}

#[test]
fn the_fewest_numbers_change_and_the_projects_gravity_is_spared() {
    let links = links("");
    assert_eq!(
        solved(&links, "max_speed", "11", Reach::Measured),
        (vec![176.0, -320.0, 1.0, 980.0], vec![])
    );
    assert_eq!(
        solved(&links, "jump_height", "3.3", Reach::Measured),
        (vec![128.0, -352.0, 1.1, 980.0], vec![])
    );
}

#[test]
fn what_cannot_be_made_is_named() {
    assert_eq!(solved(&links(""), "fall_multiplier", "1", Reach::Any).1, ["fall_multiplier"]);
    assert_eq!(solved(&links(""), "coyote_time", "0.15", Reach::Any).1, ["coyote_time"]);
    assert_eq!(solved(&links(""), "max_speed", "20", Reach::Measured).1, ["max_speed"]);
    assert_eq!(solved(&links(""), "max_speed", "20", Reach::Declared).1, [""; 0]);
    assert_eq!(
        solved(&links(", limits = [0, 150]"), "max_speed", "11", Reach::Declared).1,
        ["max_speed"]
    );
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn a_number_that_the_user_set_is_the_only_one_that_changes(index in 0..4_usize, factor in 0.6..1.9_f64) {
        let links = links("");
        let mut chosen = links.values();
        chosen[index] = to_digits(chosen[index] * factor, 4);
        let wanted = links.moved(links.measured, &links.values(), &chosen);
        let wish = Wish::new(wanted, links.measured, links.precision());
        prop_assert_eq!(links.solve(&wish, &chosen, Reach::Measured), chosen);
    }
}
