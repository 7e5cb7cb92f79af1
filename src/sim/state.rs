//! What goes into a tick, what it changes, and what it reports.

/// What the player asks for on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// From -1 (left) to 1 (right).
    pub stick: f32,
    /// Whether jump is down.
    pub jump_held: bool,
    /// Whether jump went down since the last tick.
    pub jump_pressed: bool,
}

impl Input {
    /// The input for one tick.
    #[must_use]
    pub const fn new(stick: f32, jump_held: bool, jump_pressed: bool) -> Self {
        Self { stick, jump_held, jump_pressed }
    }
}

/// Everything that changes from tick to tick, moving platforms included. A copy is a save point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// The middle of the feet, in tiles from the map's left side.
    pub x: f32,
    /// The feet, in tiles up from the map's bottom.
    pub y: f32,
    /// Tiles a second to the right.
    pub vx: f32,
    /// Tiles a second upwards.
    pub vy: f32,
    /// Whether the feet are on a floor.
    pub grounded: bool,
    /// Ticks since the spawn, which place the moving platforms.
    pub(crate) clock: u32,
    /// The index of the platform underfoot.
    pub(crate) riding: Option<u16>,
    /// Coming ticks on which the last floor is still good.
    pub(crate) coyote_left: u32,
    /// Coming ticks on which the last press is still good.
    pub(crate) buffer_left: u32,
    /// Coming ticks without gravity.
    pub(crate) sustain_left: u32,
    pub(crate) air_jumps_used: u16,
    /// Whether this jump has yet to see its button released.
    pub(crate) cut_armed: bool,
}

impl State {
    /// At rest in the air, with every timer expired.
    pub(crate) const fn at(x: f32, y: f32) -> Self {
        Self {
            x,
            y,
            vx: 0.0,
            vy: 0.0,
            grounded: false,
            clock: 0,
            riding: None,
            coyote_left: 0,
            buffer_left: 0,
            sustain_left: 0,
            air_jumps_used: 0,
            cut_armed: false,
        }
    }
}

/// What happened in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "any of these can happen in the same tick")]
pub struct Events {
    /// A take-off, and what allowed it.
    pub jumped: Option<JumpKind>,
    /// Letting go shortened the jump.
    pub cut: bool,
    /// The apex hang scaled gravity.
    pub hung: bool,
    /// The feet met a floor.
    pub landed: bool,
    /// The head met a ceiling.
    pub hit_ceiling: bool,
    /// The head slid round a corner.
    pub slid_round_corner: bool,
    /// A larger body or an edited level left the body in a wall, and it was moved out.
    pub pushed_out: bool,
    /// The body touched a hazard or fell off the map.
    pub died: bool,
    /// The spawn state returned, after a death or on request.
    pub respawned: bool,
    /// The body entered the goal.
    pub reached_goal: bool,
}

/// What allowed a take-off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JumpKind {
    /// A press while on a floor.
    Floor,
    /// A press just after leaving a floor.
    Coyote,
    /// A press just before landing.
    Buffered,
    /// An air jump.
    Air,
}

impl Events {
    /// The names that `sim` prints and the inspector shows.
    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        [
            (self.pushed_out, "pushed"),
            (self.jumped.is_some(), "jump"),
            (self.jumped == Some(JumpKind::Coyote), "coyote"),
            (self.jumped == Some(JumpKind::Buffered), "buffered"),
            (self.jumped == Some(JumpKind::Air), "air"),
            (self.cut, "cut"),
            (self.slid_round_corner, "corner"),
            (self.hit_ceiling, "ceiling"),
            (self.landed, "land"),
            (self.reached_goal, "goal"),
            (self.died, "died"),
            (self.respawned, "respawn"),
        ]
        .into_iter()
        .filter_map(|(happened, name)| happened.then_some(name))
    }
}
