//! Things: true edges, pickups, and boxes that move.

use feellab::{Thing, ThingKind, Tile};

use super::*;

/// A floor at y = 1 with the spawn at x = 2.5. Each of `things` is the inside of an inline table.
fn with(things: &[&str]) -> String {
    let tables: Vec<_> = things.iter().map(|thing| format!("{{ {thing} }}")).collect();
    format!("map = '''\n..P\n{}'''\nthings = [{}]", "#".repeat(40), tables.join(", "))
}

const KEY: &str = "name = 'key', kind = 'pickup', at = [0, 1]";

#[test]
fn a_box_stops_the_body_at_its_true_edges() {
    let level = with(&["kind = 'solid', at = [5.3, 1], size = [9, 1.45]"]);
    assert_near(last(&run(&level, "60,R")).x, 5.3 - 0.35, 1e-4);
    assert_near(last(&run(&level, "30,R;50,R,J")).y, 2.45, 1e-4);
    let roof = with(&["kind = 'solid', at = [0, 3.2], size = [9, 0.1]"]);
    assert_near(highest(&run(&roof, "30,J")), 3.2 - 1.3, 1e-4);
}

#[test]
fn a_ramp_of_any_angle_is_walked_up_and_down_without_leaving_it() {
    for width in [0.5, 3.0, 11.0] {
        let up = format!("kind = 'slope-up', at = [4, 1], size = [{width}, 2.7]");
        let down = format!("kind = 'slope-down', at = [{}, 1], size = [{width}, 2.7]", 4.0 + width);
        let frames = run(&with(&[&up, &down]), "200,R");
        assert!(frames.iter().all(|frame| frame.state.grounded), "{width}");
        assert_near(highest(&frames), 3.7, 0.001);
        assert!(last(&frames).x > 30.0, "{width}");
    }
}

#[test]
fn a_key_opens_a_door_until_the_next_respawn() {
    let level = with(&[KEY, "kind = 'solid', at = [6, 1], size = [1, 9], until = 'key'"]);
    assert!(last(&run(&level, "90,R")).x < 6.0);
    let frames = run(&level, "20,L;90,R");
    assert!(ticks(&frames, |events| events.picked_up).len() == 1 && last(&frames).x > 8.0);
    assert!(last(&run(&level, "20,L;1,Q;90,R")).x < 6.0);
}

#[test]
fn a_thing_that_would_appear_round_the_body_waits_until_it_has_left() {
    let over_the_key =
        |kind| with(&[KEY, &format!("kind = '{kind}', at = [0, 1], size = [2, 9], after = 'key'")]);
    let frames = run(&over_the_key("solid"), "40,L;40,R;60,L");
    assert_near(frames[39].state.x, 0.35, 1e-4);
    assert_near(last(&frames).x, 2.35, 1e-4);
    assert!(ticks(&run(&over_the_key("hazard"), "40,L;40,R;60,L"), |events| events.died)[0] > 80);
    assert!(
        ticks(&run(&over_the_key("goal"), "40,L;40,R;60,L"), |events| events.reached_goal)[0] > 80
    );
}

#[test]
fn a_moving_floor_carries_the_body_round_a_corner() {
    for kind in ["solid", "one-way"] {
        let lift = format!(
            "kind = '{kind}', at = [1, 0.5], size = [3, 0.5], path = [[1, 4.5], [7, 4.5]], speed = 4"
        );
        let frames = run(&with(&[&lift]), "150");
        assert!(frames.iter().all(|frame| frame.state.grounded), "{kind}");
        assert_near(last(&frames).x, 8.5, 0.01);
        assert_near(last(&frames).y, 5.0, 0.001);
    }
}

#[test]
fn a_moving_solid_pushes_the_body_and_crushes_it_against_a_wall() {
    let level = with(&["kind = 'solid', at = [5, 1], size = [1, 2], path = [[0, 1]], speed = 3"]);
    let frames = run(&level, "90");
    assert_near(frames[59].state.x, 2.0 - 0.35, 0.001);
    assert_eq!(ticks(&frames, |events| events.crushed && events.died), [87]);
    let press = with(&["kind = 'solid', at = [0, 4], size = [5, 1], path = [[0, 1]], speed = 120"]);
    assert_eq!(ticks(&run(&press, "1"), |events| events.crushed), [1]);
}

#[test]
fn a_fast_thin_wall_cannot_pass_through_the_body() {
    let wall =
        with(&["kind = 'solid', at = [9, 1], size = [0.1, 9], path = [[1, 1]], speed = 120"]);
    assert_near(last(&run(&wall, "4")).x, 0.65, 0.001);
}

#[test]
fn a_fast_hazard_cannot_pass_through_the_body() {
    let bullet = with(&[
        "kind = 'hazard', at = [5, 1.5], size = [0.1, 0.1], path = [[-20, 1.5]], speed = 400",
    ]);
    assert_eq!(ticks(&run(&bullet, "1"), |events| events.died), [1]);
}

#[test]
fn a_spring_throws_by_its_own_height() {
    let spring =
        |height| with(&[&format!("kind = 'spring', at = [2, 1], size = [1, 0.5]{height}")]);
    assert_near(highest(&run(&spring(", height = 4"), "60")), 5.5, 0.05);
    assert_near(highest(&run(&spring(""), "60")), 8.5, 0.05);
}

#[test]
fn a_path_is_followed_back_or_in_a_loop_with_a_pause_at_each_end() {
    let controller = Controller::new(Params::TIGHT).unwrap();
    let places = |loops| {
        let mut thing = Thing::new(ThingKind::Tile(Tile::Hazard), [20.0, 5.0], [1.0; 2]);
        thing.path = vec![[23.0, 5.0], [23.0, 9.0]];
        thing.speed = 1.0;
        thing.pause = 2.0;
        thing.loops = loops;
        let mut level = Level::from_grid(FLAT).unwrap();
        level.set_things(vec![thing]).unwrap();
        let frames: Vec<_> =
            Script::parse("1200").unwrap().play(&controller, &level).unwrap().collect();
        [4, 8, 13, 17].map(|second| {
            controller.thing_position(&level, 0, &frames[second * 60 - 1].state).unwrap()
        })
    };
    assert_eq!(places(false), [[23.0, 6.0], [23.0, 9.0], [23.0, 5.0], [20.0, 5.0]]);
    assert_eq!([places(true)[2], places(true)[3]], [[20.0, 5.0], [23.0, 5.0]]);
}

#[test]
fn a_thing_with_times_waits_and_changes_speed_as_they_say() {
    let controller = Controller::new(Params::TIGHT).unwrap();
    let mut thing = Thing::new(ThingKind::Tile(Tile::Hazard), [20.0, 5.0], [1.0; 2]);
    thing.path = vec![[20.0, 5.0], [24.0, 5.0], [20.0, 5.0]];
    thing.times = vec![2.0, 6.0, 8.0];
    let mut level = Level::from_grid(FLAT).unwrap();
    level.set_things(vec![thing]).unwrap();
    let frames: Vec<_> = Script::parse("720").unwrap().play(&controller, &level).unwrap().collect();
    let x_at = |second: usize| {
        controller.thing_position(&level, 0, &frames[second * 60 - 1].state).unwrap()[0]
    };
    assert_eq!([1, 3, 7, 9, 12].map(x_at), [20.0, 21.0, 22.0, 20.0, 22.0]);
}

#[test]
fn a_wrong_thing_is_refused_with_its_cause() {
    let cases = [
        ("kind = 'solid', at = [1, 1], path = [[2, 1]], times = [1]", "ends at `at`"),
        ("kind = 'solid', at = [1, 1], path = [[2, 1], [1, 1]], times = [2, 1]", "must rise"),
        ("kind = 'soild', at = [1, 1]", "did you mean `solid`"),
        ("kind = 'solid'", "this thing has no `at`"),
        ("kind = 'solid', at = [1, nan]", "`at` must be numbers"),
        ("kind = 'solid', at = [1, 1], size = [0, 1]", "`size` must be numbers from 0.01"),
        ("kind = 'solid', at = [1, 1], until = ['kye']", "there is no pickup called `kye`"),
        ("kind = 'solid', at = [1, 1], path = [[2, 2]]", "needs a `speed`"),
        ("kind = 'solid', at = [1, 1], path = [2, 2], speed = 1", "a list of places"),
        ("kind = 'solid', at = [1, 1], speed = 1", "needs a `path`"),
        ("kind = 'solid', at = [320, 96]", "far outside the map"),
        ("kind = 'solid', at = [1, 1], height = 3", "only for a spring"),
    ];
    for (thing, cause) in cases {
        let error = Level::from_toml(&with(&[KEY, thing])).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = Level::from_toml(&with(&[KEY; 257])).unwrap_err().to_string();
    assert!(error.contains("too many pickups; the limit is 256"));
}
