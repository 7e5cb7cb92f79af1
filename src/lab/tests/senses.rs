//! Feedback, deaths, and playing by mouse.

use crossterm::event::{MouseButton, MouseEventKind};

use crate::analysis::death::Death;
use crate::input::Inferred;
use crate::lab::testing::Rig;
use crate::lab::{Pointer, UnderMouse};

fn shape(rig: &Rig) -> [f32; 2] {
    rig.feedback()
        .map_or([1.0; 2], |feedback| feedback.shape(rig.timeline().past(), rig.controller()))
}

#[test]
fn the_player_stretches_and_squashes_but_not_while_paused() {
    let [rising, landed] = ["2,J", "44,J"].map(|script| shape(&Rig::after(script)));
    assert!(rising[1] > 1.2 && landed[1] < 0.85, "{rising:?} {landed:?}");
    assert_eq!(shape(&Rig::after("70,J")), [1.0; 2]);
    assert_eq!(shape(Rig::after("2,J").press("p")), [1.0; 2]);
}

#[test]
fn a_death_says_what_happened() {
    let death = |script| Rig::after(script).play().outlook().latest().death;
    assert!(matches!(death("90,R"), Some(Death::Fell { column: 9..15 })));
    let over_the_gap = "41,R; 40,R,J; 55,R";
    assert!(matches!(
        death(over_the_gap),
        Some(Death::Hazard { column: 19..22, was_rising: false })
    ));
    assert_eq!(death("90,R; 1,J"), None);
}

#[test]
fn the_right_button_runs_to_the_pointer_and_nothing_is_inferred() {
    let mut rig = Rig::new();
    let pointer = Pointer { target: UnderMouse::World, ..Pointer::default() };
    rig.pointer_x = 7.0;
    let mouse = |rig: &mut Rig, kind, pointer| {
        let now = rig.now;
        rig.mouse(kind, pointer, now);
    };
    mouse(&mut rig, MouseEventKind::Down(MouseButton::Right), pointer);
    mouse(&mut rig, MouseEventKind::Down(MouseButton::Left), pointer);
    rig.wait(5);
    mouse(&mut rig, MouseEventKind::Up(MouseButton::Left), pointer);
    let state = rig.wait(80).frame().state;
    assert!((state.x - 7.0).abs() < 0.7 && state.vx == 0.0, "{state:?}");
    assert!((1..85).all(|tick| rig.timeline().inferred(tick) == Inferred::default()));

    rig.pointer_x = 0.0;
    assert!(rig.wait(10).frame().state.vx < 0.0);
    mouse(&mut rig, MouseEventKind::Up(MouseButton::Right), pointer);
    assert_eq!(rig.wait(10).frame().state.vx, 0.0);
}
