//! Where one jump of a played run could have taken off, whether or not it worked.

use super::terrain::Atlas;
use super::windows::{Trial, furthest_shift};
use crate::sim::{Controller, Frame, JumpKind, Level};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TakeOffs {
    /// One for each tick of the window, in order.
    pub places: Vec<TakeOff>,
    /// How many ticks the press was before (-) or after (+) the window. It is 0 inside it.
    pub missed_by: isize,
    pub hold_window: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TakeOff {
    /// Where the feet are just before it.
    pub feet: [f32; 2],
    pub kind: Option<JumpKind>,
}

/// The window of the press in `frames[press]`, or the nearest one if that press failed.
pub fn take_offs(
    controller: &Controller,
    level: &Level,
    mut frames: Vec<Frame>,
    press: usize,
) -> TakeOffs {
    let atlas = Atlas::new(controller, level, &[]);
    let death = (press..frames.len()).find(|&tick| frames[tick].events.respawned);
    frames.truncate(death.unwrap_or(usize::MAX).max(press + 1));
    if death.is_none() {
        Trial::extend_to_landing(&atlas, &mut frames);
    }
    let earliest = frames[..press]
        .iter()
        .rposition(|frame| frame.events.respawned)
        .map_or(1, |respawn| respawn + 1);
    let trial = Trial::new(&atlas, &frames, press, earliest).held_to_the_end();
    // A jump that got nowhere is taken to be aimed at any other floor.
    let target = trial.target.filter(|_| !trial.is_pointless());
    let is_safe = |floor| target.map_or(Some(floor) != trial.origin, |target| floor == target);

    let at = |shift: isize| trial.take_off(shift, is_safe);
    let furthest = furthest_shift(controller) as isize;
    let Some(nearest) =
        (0..=furthest).flat_map(|ticks| [-ticks, ticks]).find(|&shift| at(shift).is_some())
    else {
        return TakeOffs::default();
    };
    let mut places: Vec<_> = (-furthest..nearest).rev().map_while(at).collect();
    places.reverse();
    places.extend((nearest..=furthest).map_while(at));
    TakeOffs {
        places,
        missed_by: -nearest,
        hold_window: trial.hold_window_at(nearest, usize::MAX, is_safe),
    }
}

impl TakeOffs {
    pub fn count(&self, kind: JumpKind) -> usize {
        self.places.iter().filter(|place| place.kind == Some(kind)).count()
    }
}
