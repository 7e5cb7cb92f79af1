//! The ways to change the input at one moment, and how fiddly a person would find each.

use super::cells::{Focus, Grain};
use crate::analysis::route::terrain::Atlas;
use crate::sim::{Buttons, Frame, Tile};

/// The solver tries the ways with the lowest total price first.
pub type Price = u16;

const SPRINT: Price = 2;
const AIR_JUMP: Price = 2;
/// Changing direction on the very tick of a jump is nearly as fiddly as changing it in the air.
const TURN_WITH_JUMP: Price = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Another direction, or letting go of jump.
    Steer,
    /// The same, in a flight that is hopeless unless an air jump or a dash follows.
    SteerFirst,
    Jump,
    Dash,
    /// The same two where they cannot be part of the longest jump. Its grain leaves them until last.
    EarlyJump,
    EarlyDash,
}

impl Change {
    pub fn steers(self) -> bool {
        self < Self::Jump
    }

    pub fn dashes(self) -> bool {
        matches!(self, Self::Dash | Self::EarlyDash)
    }

    pub fn is_early(self) -> bool {
        self > Self::Dash
    }

    pub fn price(self, is_in_air: bool) -> Price {
        match (self, is_in_air) {
            (Self::Steer, false) | (Self::Jump, _) => 1,
            (Self::Steer | Self::Dash, true) => 3,
            (Self::Dash, false) => 4,
            (Self::SteerFirst | Self::EarlyJump, _) => 7,
            (Self::EarlyDash, _) => 10,
        }
    }

    /// Adds the inputs that make this change after `frame`, each with any price on top of the change's own.
    pub fn inputs(
        self,
        atlas: &Atlas,
        grain: Grain,
        frame: &Frame,
        inputs: &mut Vec<(Buttons, Price)>,
    ) {
        match self {
            Self::Steer | Self::SteerFirst if frame.state.is_dashing() => {}
            Self::Steer if frame.state.has_footing() => walks(atlas, frame, inputs),
            Self::Steer if grain.focus == Focus::RunUps => {}
            Self::Steer | Self::SteerFirst => steers(atlas, grain, frame, inputs),
            Self::Jump | Self::EarlyJump => jumps(atlas, frame, inputs),
            Self::Dash | Self::EarlyDash => dashes(atlas, frame, inputs),
        }
        if grain.focus == Focus::RunUps && !self.steers() {
            let state = &frame.state;
            let is_flat_out =
                !state.grounded || state.vx.abs() >= atlas.controller.params().max_speed * 0.99;
            let goes_on = |buttons: Buttons| {
                f32::from(buttons.direction()) * state.vx > 0.0 && buttons.vertical() >= 0
            };
            inputs.retain(|&(buttons, _)| is_flat_out && goes_on(buttons));
            // The longest jumps start as late as they can.
            let is_take_off = self == Self::Jump && !state.is_dashing();
            let lead = Price::from(is_take_off) * state.coyote_left.min(12) as Price;
            for (_, price) in inputs {
                *price += lead;
            }
        }
    }
}

fn walks(atlas: &Atlas, frame: &Frame, inputs: &mut Vec<(Buttons, Price)>) {
    let Atlas { controller, level, .. } = *atlas;
    let state = &frame.state;
    inputs.extend([Buttons::RIGHT, Buttons::LEFT, Buttons::NONE].map(|way| (way, 0)));
    if controller.params().has_sprint() {
        let price = if frame.buttons.has(Buttons::SPRINT) { 0 } else { SPRINT };
        inputs.extend([Buttons::RIGHT, Buttons::LEFT].map(|way| (way | Buttons::SPRINT, price)));
    }
    if level.has(Tile::Ladder) {
        let leads_down = state.is_climbing()
            || controller.world(level, state).has_ladder_at([state.x, state.y - 0.01]);
        inputs.extend(controller.is_at_ladder(level, state).then_some((Buttons::UP, 0)));
        inputs.extend(leads_down.then_some((Buttons::DOWN, 0)));
    }
}

fn steers(atlas: &Atlas, grain: Grain, frame: &Frame, inputs: &mut Vec<(Buttons, Price)>) {
    let Atlas { controller, level, .. } = *atlas;
    let state = &frame.state;
    let params = controller.params();
    // Up or down that was held to aim a dash or to drop is let go with the next change.
    let held = frame.buttons.without(Buttons::ANY_DASH | Buttons::VERTICAL);
    let turned = |direction| held.without(Buttons::SIDEWAYS) | Buttons::towards(direction);
    let could_hang = state.vy > 0.0 && !held.holds_jump() && params.apex_multiplier < 1.0;
    let options = [
        (turned(1), true),
        (turned(-1), true),
        (turned(0), true),
        (held.without_jump(), state.is_jumping()),
        // A press with no jump left still starts the apex hang.
        (held | Buttons::JUMP, could_hang && (grain.is_fine() || !state.is_in_jump)),
        (turned(0) | Buttons::UP, controller.is_at_ladder(level, state)),
        (held | Buttons::DOWN, params.fast_fall != 1.0 && state.vy <= 0.0),
        (
            held.without(Buttons::SPRINT) | Buttons::SPRINT.without(held),
            grain.is_fine() && params.has_sprint(),
        ),
    ];
    let unchanged = frame.buttons.without(Buttons::ANY_DASH);
    let possible =
        options.into_iter().filter(|&(buttons, is_possible)| is_possible && buttons != unchanged);
    inputs.extend(possible.map(|(buttons, _)| (buttons, 0)));
}

fn jumps(atlas: &Atlas, frame: &Frame, inputs: &mut Vec<(Buttons, Price)>) {
    let Atlas { controller, level, .. } = *atlas;
    let state = &frame.state;
    let press = frame.buttons.fresh_jump() | frame.buttons.only(Buttons::SPRINT);
    let held = frame.buttons.direction();
    let has_foothold = controller.has_foothold(level, state);
    if has_foothold || (controller.air_jumps_left(state) > 0 && is_below_the_top(atlas, frame)) {
        let is_running = state.vx != 0.0 && controller.wall_to_jump_from(level, state).is_none();
        let price = |direction| {
            Price::from(is_running && direction != held) * TURN_WITH_JUMP
                + Price::from(!has_foothold) * AIR_JUMP
        };
        inputs.extend(
            [1, -1, 0].map(|direction| (Buttons::towards(direction) | press, price(direction))),
        );
    }
    let drop = Buttons::towards(held) | Buttons::DOWN | press;
    if state.grounded
        && controller.params().drop_through
        && frame.next(controller, level, drop).events.dropped
    {
        inputs.push((drop, 0));
    }
}

fn dashes(atlas: &Atlas, frame: &Frame, inputs: &mut Vec<(Buttons, Price)>) {
    if !atlas.controller.can_dash(&frame.state) || !is_below_the_top(atlas, frame) {
        return;
    }
    let press =
        frame.buttons.fresh_dash() | frame.buttons.only(Buttons::SPRINT | Buttons::ANY_JUMP);
    let verticals: &[i8] =
        if atlas.controller.params().has_aimed_dash() { &[0, 1, -1] } else { &[0] };
    for &vertical in verticals {
        for direction in [1, -1, 0] {
            let is_into_the_floor = frame.state.grounded && (direction, vertical) == (0, -1);
            if (direction, vertical) != (0, 0) && !is_into_the_floor {
                inputs.push((Buttons::towards(direction) | Buttons::upwards(vertical) | press, 0));
            }
        }
    }
}

/// Above the level there is nothing to jump or dash for.
fn is_below_the_top(atlas: &Atlas, frame: &Frame) -> bool {
    frame.state.y < atlas.level.height() as f32 + 1.0
}
