//! Whatever is pressed, no flight may get to a place that the bound leaves out.

use proptest::prelude::*;

use super::super::bound::{Hope, Wanted};
use super::*;
use crate::sim::{Rect, generators};

/// The bound claims nothing if a boost can build up, or if letting go of jump can help. All else stays.
fn within_the_bound(controller: &Controller) -> Controller {
    let mut params = Params { apex_multiplier: 0.6, jump_boost: 0.0, ..*controller.params() };
    params.fast_fall = params.fast_fall.max(1.0);
    params.air_jumps = params.air_jumps.min(2);
    params.dashes = params.dashes.min(2);
    Controller::with_tick_rate(params, controller.tick_rate().min(240)).unwrap_or(*controller)
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn every_place_that_is_played_to_is_within_the_bound(
        controller in generators::controller(), level in generators::level_with_things(), inputs in generators::inputs()
    ) {
        let controller = within_the_bound(&controller);
        let start = Frame::start(controller.spawn_state(&level));
        let frames: Vec<_> = start.run(&controller, &level, inputs).collect();
        // An object just inside the top of the head shows where the player was, and how high.
        let mark = |frame: &Frame| {
            let body = controller.body(frame.state.x, frame.state.y);
            Rect { bottom: body.top - 0.001, ..body.grown(-0.004, 0.0) }
        };
        let objects: Vec<_> = frames.iter().step_by(8).map(mark).collect();
        let atlas = Atlas::new(&controller, &level, &objects);
        let mut bound = Bound::new(&atlas);
        let Some(ever) = bound.ever_from(&start.state) else { return Ok(()) };

        let mut take_off = None;
        for (index, Frame { state, events, .. }) in frames.iter().enumerate() {
            prop_assert!(!events.reached_goal || ever.contains(&Place::Goal));
            prop_assert!(!events.died || ever.contains(&Place::Death));
            take_off = take_off.filter(|&(keys, _)| !events.respawned && keys == atlas.keys(state));
            let terrain = atlas.terrain(atlas.keys(state));
            let is_waiting = controller.world(&level, state).has_waiting_thing();
            let object = Some(Place::Object(index / 8)).filter(|_| index % 8 == 0 && !is_waiting);
            prop_assert!(object.is_none_or(|object| ever.contains(&object)), "{state:?}");
            if let Some(ways) = take_off.filter(|_| !is_waiting).and_then(|(_, floor)| bound.ways_from(&terrain, floor)) {
                let lands_elsewhere = || ways.iter().any(|way| matches!(way, Place::Floor(floor) if terrain.floors[*floor].lifts));
                prop_assert!(object.is_none_or(|object| ways.contains(&object)) || lands_elsewhere(), "{state:?}");
            }
            if state.has_footing() || is_waiting {
                take_off = terrain.floor(state).filter(|_| !is_waiting).map(|floor| (atlas.keys(state), floor));
            }
        }
    }

    #[test]
    fn no_flight_that_lands_is_called_hopeless(
        controller in generators::unround_controller(), level in generators::level(), inputs in generators::inputs()
    ) {
        let controller = within_the_bound(&controller);
        let atlas = Atlas::new(&controller, &level, &[]);
        let terrain = atlas.terrain(crate::sim::Pickups::NONE);
        let mut bound = Bound::new(&atlas);
        let start = Frame::start(controller.spawn_state(&level));
        prop_assume!(bound.ever_from(&start.state).is_some());
        let frames: Vec<_> = start.run(&controller, &level, inputs).collect();
        for flight in frames.split_inclusive(|frame| frame.state.has_footing() || frame.events.respawned || frame.events.landed) {
            let [in_air @ .., last] = flight else { continue };
            let Some(floor) = terrain.floor(&last.state).filter(|_| !last.events.respawned) else { continue };
            let lifting = (0..terrain.floors.len()).filter(|&floor| terrain.floors[floor].lifts);
            let wanted = Wanted::new(&terrain, lifting.chain([floor]).map(Place::Floor).collect());
            for Frame { state, .. } in in_air {
                let hope = bound.hope(&terrain, state, [0.0; 3], &wanted);
                prop_assert!(!matches!(hope, Hope::None), "{state:?} to {:?}\n{}", last.state, level.grid());
            }
        }
    }
}
