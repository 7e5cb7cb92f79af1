//! What goes into a tick, what it changes, and what it reports.

use serde::{Deserialize, Serialize};

use super::{Pickups, Side};

/// What the player asks for on one tick. Make one with [`Input::new`], and then set any other fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a button")]
pub struct Input {
    /// From -1 (left) to 1 (right).
    pub stick: f32,
    /// Whether jump is down.
    pub jump_held: bool,
    /// Whether jump went down since the last tick.
    pub jump_pressed: bool,
    /// From -1 (down) to 1 (up).
    pub stick_y: f32,
    /// Whether dash went down since the last tick.
    pub dash_pressed: bool,
    /// Whether the run button is down.
    pub sprint_held: bool,
}

impl Input {
    /// The input for one tick.
    #[must_use]
    pub const fn new(stick: f32, jump_held: bool, jump_pressed: bool) -> Self {
        Self {
            stick,
            jump_held,
            jump_pressed,
            stick_y: 0.0,
            dash_pressed: false,
            sprint_held: false,
        }
    }

    /// With both sticks from -1 to 1, and at rest in place of NaN.
    #[inline]
    pub(super) fn clamped(self) -> Self {
        let clamped = |stick: f32| if stick.is_nan() { 0.0 } else { stick.clamp(-1.0, 1.0) };
        Self { stick: clamped(self.stick), stick_y: clamped(self.stick_y), ..self }
    }
}

/// Everything that changes from tick to tick, moving platforms and things included. A copy is a save point.
///
/// Its form under `serde` may change between releases, so send it only to the same build.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Ticks since the spawn, which place the moving platforms and things.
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
    /// Whether no spring, dash or climb has come since the last jump.
    pub(crate) is_in_jump: bool,
    /// The upward speed that a spring's throw would have now if nothing had been pressed.
    pub(crate) throw_speed: f32,
    pub(crate) facing: Side,
    pub(crate) motion: Motion,
    pub(crate) dash: DashState,
    pub(crate) wall: WallState,
    /// The one-way floor that the body is dropping through.
    pub(crate) dropping: Option<OneWayFloor>,
    /// The velocity of the platform that was the last floor.
    pub(crate) floor_velocity: [f32; 2],
    /// Sideways speed kept from a platform. It moves the body, and running never sees it.
    pub(crate) drift: f32,
    /// The pickups that have been touched since the spawn.
    pub(crate) touched: Pickups,
}

/// What sets the body's velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Motion {
    /// Running and gravity.
    Free,
    Dash,
    Climb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DashState {
    pub used: u16,
    /// During a dash, its ticks that are left. Afterwards, the coming ticks of the cooldown.
    pub ticks_left: u32,
    /// Coming ticks on which the last press is still good.
    pub buffer_left: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WallState {
    /// The side of the last wall that was pushed towards, which is good for `coyote_left` more ticks.
    pub pushed: Side,
    pub coyote_left: u32,
    /// The side of the last wall jump, from which the stick reads as away for `lock_left` more ticks.
    pub jumped_from: Side,
    pub lock_left: u32,
    /// Whether walls on that side do not count yet.
    pub is_barred: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum OneWayFloor {
    /// The tiles whose tops are at this height.
    Tiles(u16),
    Platform(u16),
    /// This thing, and any other whose top is level with it.
    Thing(u16),
}

/// What the body is doing, as a player would say it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    OnFloor,
    Rising,
    Falling,
    Sliding,
    Climbing,
    Dashing,
}

impl State {
    /// At rest in the air with the middle of the feet at a point, and with every timer expired.
    #[must_use]
    pub const fn new(x: f32, y: f32) -> Self {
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
            is_in_jump: true,
            throw_speed: 0.0,
            facing: Side::Right,
            motion: Motion::Free,
            dash: DashState { used: 0, ticks_left: 0, buffer_left: 0 },
            wall: WallState {
                pushed: Side::Right,
                coyote_left: 0,
                jumped_from: Side::Right,
                lock_left: 0,
                is_barred: false,
            },
            dropping: None,
            floor_velocity: [0.0; 2],
            drift: 0.0,
            touched: Pickups::NONE,
        }
    }

    /// -1 if the body faces left, and 1 if it faces right.
    #[must_use]
    pub fn facing(&self) -> f32 {
        self.facing.sign()
    }

    /// Whether a dash is under way.
    #[must_use]
    pub fn is_dashing(&self) -> bool {
        self.motion == Motion::Dash
    }

    /// Whether the body is on a ladder.
    #[must_use]
    pub fn is_climbing(&self) -> bool {
        self.motion == Motion::Climb
    }

    /// What the sideways stick reads as. While a wall jump's lock lasts, that is away from the wall.
    #[inline]
    pub(super) fn steering(&self, stick: f32) -> f32 {
        if self.wall.lock_left > 0 { -self.wall.jumped_from.sign() } else { stick }
    }

    /// Whether the body is on a floor or a ladder.
    pub(crate) fn has_footing(&self) -> bool {
        self.grounded || self.is_climbing()
    }

    /// Whether the body is on the way up from a jump, which letting go could still shorten.
    pub(crate) fn is_jumping(&self) -> bool {
        self.is_in_jump && self.vy > 0.0
    }

    /// `events` are those of the tick that led here.
    pub(crate) fn activity(&self, events: Events) -> Activity {
        match self.motion {
            Motion::Dash => Activity::Dashing,
            Motion::Climb => Activity::Climbing,
            Motion::Free if self.grounded => Activity::OnFloor,
            Motion::Free if events.slid_down_wall => Activity::Sliding,
            Motion::Free if self.vy > 0.0 => Activity::Rising,
            Motion::Free => Activity::Falling,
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
    /// The body touched a hazard, was crushed or fell off the map.
    pub died: bool,
    /// The spawn state returned, after a death or on request.
    pub respawned: bool,
    /// The body entered the goal.
    pub reached_goal: bool,
    /// A wall slowed the fall.
    pub slid_down_wall: bool,
    /// A dash began.
    pub dashed: bool,
    /// The body took hold of a ladder.
    pub grabbed_ladder: bool,
    /// The body began to drop through a one-way floor.
    pub dropped: bool,
    /// A spring threw the body.
    pub sprang: bool,
    /// Ledge assist lifted the feet.
    pub lifted_onto_ledge: bool,
    /// The body touched a pickup.
    pub picked_up: bool,
    /// A moving solid pressed the body against another solid, which is a death.
    pub crushed: bool,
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
    /// A jump off a wall.
    Wall,
}

impl JumpKind {
    /// The word for it, unless it is the usual kind.
    pub(crate) const fn name(self) -> Option<&'static str> {
        match self {
            Self::Floor => None,
            Self::Coyote => Some("coyote"),
            Self::Buffered => Some("buffered"),
            Self::Air => Some("air"),
            Self::Wall => Some("wall"),
        }
    }
}

impl Events {
    /// Whether a jump or a spring sent the body upwards.
    pub(crate) fn launched(self) -> bool {
        self.jumped.is_some() || self.sprang
    }

    /// The one spelling of each event, which `sim` prints and the inspector shows.
    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        // The hang lasts many ticks, so it is drawn and not listed.
        let Self {
            jumped,
            cut,
            hung: _,
            landed,
            hit_ceiling,
            slid_round_corner,
            pushed_out,
            died,
            respawned,
            reached_goal,
            slid_down_wall,
            dashed,
            grabbed_ladder,
            dropped,
            sprang,
            lifted_onto_ledge,
            picked_up,
            crushed,
        } = self;
        let kind = jumped.and_then(JumpKind::name);
        [
            (pushed_out, "pushed"),
            (dashed, "dash"),
            (grabbed_ladder, "grab"),
            (sprang, "spring"),
            (dropped, "drop"),
            (jumped.is_some(), "jump"),
            (kind.is_some(), kind.unwrap_or_default()),
            (cut, "cut"),
            (slid_down_wall, "slide"),
            (lifted_onto_ledge, "ledge"),
            (slid_round_corner, "corner"),
            (hit_ceiling, "ceiling"),
            (landed, "land"),
            (picked_up, "pickup"),
            (reached_goal, "goal"),
            (crushed, "crushed"),
            (died, "died"),
            (respawned, "respawn"),
        ]
        .into_iter()
        .filter_map(|(happened, name)| happened.then_some(name))
    }
}
