//! A program that uses every public item that this release added to those of 8ba1ea2.

use std::error::Error;

use feellab::{Contacts, Controller, CutStyle, Decision, Input, Params, Senses, State};

type Outcome = Result<(), Box<dyn Error>>;

#[test]
fn it_sets_every_parameter() -> Outcome {
    let mut params = Params::TIGHT;
    params.tick_rate = 50_u16;
    params.air_accel_time = 0.2_f32;
    params.air_decel_time = 0.3_f32;
    params.air_speed = 7.0_f32;
    params.ease_accel = true;
    params.ease_decel = true;
    params.cut_style = CutStyle::Subtract;
    params.cut_repeats = true;
    params.take_off_gravity = false;
    params.jump_repeats = true;
    params.wall_slide_gravity = 0.5_f32;
    params.ladder_jump = 0.5_f32;
    assert_eq!(Controller::new(params)?.tick_rate(), 50);
    assert_eq!(CutStyle::Subtract as u8, 5);
    Ok(())
}

#[test]
fn it_runs_the_rules_between_its_own_senses_and_contacts() -> Outcome {
    let controller = Controller::new(Params::TIGHT)?;
    let mut state = State::new(0.0, 0.0);
    state.grounded = true;
    let mut senses = Senses::default();
    senses.wall_left = Some(1.0_f32);
    senses.wall_right = None;
    senses.ladder = None;
    senses.on_spring = false;
    senses.can_drop = false;
    senses.gradient = 0.0_f32;
    senses.floor_velocity = [0.0_f32; 2];

    let decision = controller.decide(&mut state, Input::new(1.0, true, true), &senses);
    let Decision { velocity, events, .. } = decision;
    assert!(velocity[1] > 0.0 && events.jumped.is_some());
    let mut contacts = Contacts::new(false, true, false);
    contacts.left_ladder = contacts.floor || contacts.wall;
    assert_eq!(controller.collide(&mut state, decision, contacts).hit_ceiling, contacts.ceiling);
    Ok(())
}
