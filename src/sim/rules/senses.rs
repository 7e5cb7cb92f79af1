//! What passes between the rules and whatever moves the body. Distances are in tiles, with y up.

use crate::sim::Events;

/// What is near the body at the start of a tick. Start from the default, which is nothing at all,
/// and fill in what the game has. Whether it stands on a floor is [`State::grounded`](crate::State).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Senses {
    /// The gap between the body and a wall on its left. Walls beyond `wall_reach` may be left out.
    pub wall_left: Option<f32>,
    /// The same on its right.
    pub wall_right: Option<f32>,
    /// The way along x to the middle of a ladder that the vertical stick could take hold of. On
    /// [`Events::grabbed_ladder`], move the body that far.
    pub ladder: Option<f32>,
    /// Whether the floor underfoot is a spring.
    pub on_spring: bool,
    /// How high that spring throws the body, if not by `spring_height`.
    pub spring_height: Option<f32>,
    /// Whether only one-way floors are underfoot. On [`Events::dropped`], let the body through them.
    pub can_drop: bool,
    /// The rise over run of the floor in the direction of the stick.
    pub gradient: f32,
    /// The velocity of the floor underfoot, in tiles a second. Carrying the body is left to the game.
    pub floor_velocity: [f32; 2],
}

/// What the rules want of one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The mean velocity during the tick, in tiles a second. `State` has the one at its end.
    pub velocity: [f32; 2],
    /// What has happened so far.
    pub events: Events,
}

/// What the body met while it moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "any of these can happen in the same tick")]
pub struct Contacts {
    /// The feet ended on a floor.
    pub floor: bool,
    /// A ceiling stopped the head.
    pub ceiling: bool,
    /// A wall stopped the move along x.
    pub wall: bool,
    /// A climbing body is no longer on its ladder.
    pub left_ladder: bool,
    /// The feet landed on a slope during the move along x, which may have ended under them since.
    pub(crate) skimmed_floor: bool,
}

impl Contacts {
    /// The contacts of a body that is not climbing.
    #[must_use]
    pub const fn new(floor: bool, ceiling: bool, wall: bool) -> Self {
        Self { floor, ceiling, wall, left_ladder: false, skimmed_floor: false }
    }
}
