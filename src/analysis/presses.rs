//! Why each press of jump or dash did or did not work.

use derive_more::Display;
use std::iter::repeat_n;

use crate::sim::{Controller, Frame, JumpKind, Level, Side, TICK_RATE};

/// A press that is more than this many seconds away from a floor was not aimed at that floor.
pub const NEAR: f32 = 0.5;
/// A buffered press is followed for at most this many seconds.
const LONGEST_BUFFER: f32 = 5.0;

/// `late` counts ticks after the ledge, and `early` ticks before the first chance to jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Floor,
    Coyote {
        late: usize,
        allowed: usize,
    },
    Buffered {
        early: usize,
    },
    AirJump,
    WallJump,
    Dropped,
    /// A spring took the place of the jump.
    Sprang,
    /// A spring's throw was faster than an air jump.
    Thrown,
    WallTooFar {
        distance: f32,
    },
    WallTooLate {
        late: usize,
    },
    TooLate {
        late: usize,
    },
    TooEarly {
        early: usize,
    },
    InMidAir,
    /// The buffer still holds the press, and a floor may yet come.
    Waiting,
    Dash(DashReason),
}

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
pub enum DashReason {
    #[display("Dash")]
    Dashed,
    #[display("Buffered dash: pressed {} early", ticks(*early))]
    Buffered { early: usize },
    #[display("Dash buffered: you will dash if that becomes possible within buffer_time")]
    Waiting,
    #[display("No dash left. Touch a floor or a ladder to refill your dashes")]
    NoneLeft,
    #[display("No dash: the previous dash had not ended")]
    UnderWay,
    #[display("No dash: dash_cooldown still had {} to go", ticks(*left))]
    CoolingDown { left: usize },
    #[display("This preset has no dash. Turn on Dash in the list of sliders")]
    Off,
}

/// The reason for the press of jump in `frames[at]`, if there is one, as far as `frames` can tell.
pub fn explain(
    frames: &[Frame],
    at: usize,
    controller: &Controller,
    level: &Level,
) -> Option<Reason> {
    let before = frames.get(at.checked_sub(1)?)?;
    let frame = frames.get(at)?;
    if !frame.pressed_jump(before) {
        return None;
    }
    let late = ticks_after_ledge(frames, at);
    Some(match frame.events.jumped {
        Some(JumpKind::Coyote) => {
            let late = late.unwrap_or(1);
            Reason::Coyote { late, allowed: late - 1 + before.state.coyote_left as usize }
        }
        Some(JumpKind::Air) => Reason::AirJump,
        Some(JumpKind::Wall) => Reason::WallJump,
        Some(_) => Reason::Floor,
        None if frame.events.dropped => Reason::Dropped,
        None if frame.events.sprang => Reason::Sprang,
        None if frame.state.throw_speed > 0.0 && controller.air_jumps_left(&frame.state) > 0 => {
            Reason::Thrown
        }
        None => explain_miss(frames, at, controller, level),
    })
}

/// For a press that did nothing on its own tick.
fn explain_miss(frames: &[Frame], at: usize, controller: &Controller, level: &Level) -> Reason {
    /// A press within this many seconds of a ledge or a landing was aimed at that, even with a wall beside it.
    const AIMED: f32 = 0.133;
    let near = controller.ticks(NEAR);
    let late = ticks_after_ledge(frames, at);
    let reason = match (outcome(frames, at, near), late.filter(|&late| late <= near)) {
        (Reason::TooEarly { early }, Some(late)) if late <= early => Reason::TooLate { late },
        (Reason::InMidAir, Some(late)) => Reason::TooLate { late },
        (Reason::Waiting, Some(late)) if !buffer_will_catch(frames, controller, level) => {
            Reason::TooLate { late }
        }
        (reason, _) => reason,
    };
    let could_be_for_a_wall = match reason {
        Reason::TooLate { late: ticks } | Reason::TooEarly { early: ticks } => {
            ticks > controller.ticks(AIMED)
        }
        Reason::Waiting => !buffer_will_catch(frames, controller, level),
        other => other == Reason::InMidAir,
    };
    let for_a_wall = could_be_for_a_wall && controller.params().has_wall_jump();
    for_a_wall.then(|| missed_wall(&frames[..=at], controller, level)).flatten().unwrap_or(reason)
}

/// Why the press on the last of `frames` found no wall, if one was near or had just been left.
fn missed_wall(frames: &[Frame], controller: &Controller, level: &Level) -> Option<Reason> {
    let mut params = *controller.params();
    let distance = |frame: &Frame, side| {
        level.distance_to_wall(controller.body(frame.state.x, frame.state.y), side, 1.0)
    };
    let before = &frames[frames.len() - 2];
    params.wall_reach = 1.0;
    if let Some(side) = Controller::new(params).ok()?.wall_to_jump_from(level, &before.state) {
        return Some(Reason::WallTooFar { distance: distance(before, side)? });
    }
    let is_quiet = |pair: &&[Frame]| !pair[1].events.launched() && !pair[1].state.has_footing();
    let pushes_at_wall = |pair: &[Frame]| {
        let side = Side::of(pair[1].buttons.direction().into());
        side.and_then(|side| distance(&pair[0], side))
            .is_some_and(|distance| distance <= controller.params().wall_reach)
    };
    let late = frames
        .windows(2)
        .rev()
        .take(controller.ticks(NEAR))
        .take_while(is_quiet)
        .position(pushes_at_wall)?;
    (late > controller.wall_coyote_ticks as usize).then_some(Reason::WallTooLate { late })
}

/// The reason for the press of dash in `frames[at]`, if there is one.
pub fn explain_dash(
    frames: &[Frame],
    at: usize,
    controller: &Controller,
    level: &Level,
) -> Option<Reason> {
    let before = frames.get(at.checked_sub(1)?)?;
    let frame = frames.get(at)?;
    if !frame.pressed_dash(before) {
        return None;
    }
    // While the buffer holds the press, the run is played on with the same buttons.
    let last = frames[frames.len() - 1];
    let ahead =
        last.run(controller, level, repeat_n(last.buttons, controller.ticks(LONGEST_BUFFER)));
    let mut since = frames[at..].iter().copied().chain(ahead).enumerate();
    let (waited, outcome) =
        since.find(|(_, frame)| frame.events.dashed || frame.state.dash.buffer_left == 0)?;
    Some(Reason::Dash(match waited {
        0 if outcome.events.dashed => DashReason::Dashed,
        early if outcome.events.dashed && at + early < frames.len() => {
            DashReason::Buffered { early }
        }
        _ if outcome.events.dashed => DashReason::Waiting,
        _ if !controller.params().has_dash() => DashReason::Off,
        _ if before.state.is_dashing() => DashReason::UnderWay,
        _ if controller.dashes_left(&before.state) == 0 => DashReason::NoneLeft,
        _ => DashReason::CoolingDown { left: before.state.dash.ticks_left as usize },
    }))
}

/// How long ago the body walked off a floor, if that is how it came to be in the air and this is
/// the first press since. A longer coyote time would go to an earlier press.
fn ticks_after_ledge(frames: &[Frame], at: usize) -> Option<usize> {
    for index in (0..at).rev() {
        let frame = &frames[index];
        if frame.state.has_footing() {
            return Some(at - index - 1);
        }
        let pressed = index > 0 && frame.pressed_jump(&frames[index - 1]);
        let dashed_up = frame.events.dashed && frame.state.vy > 0.0;
        if pressed
            || dashed_up
            || frame.events.launched()
            || frame.events.dropped
            || frame.events.respawned
        {
            break;
        }
    }
    None
}

/// What became of a press that did not jump on its own tick.
fn outcome(frames: &[Frame], at: usize, near: usize) -> Reason {
    for (waited, frame) in frames[at..].iter().enumerate() {
        let in_buffer = frame.state.buffer_left > 0;
        let early = waited + 1;
        let replaced = waited > 0 && frame.pressed_jump(&frames[at + waited - 1]);
        if !replaced && (frame.events.jumped.is_some() || frame.events.dropped) {
            return Reason::Buffered { early: waited };
        }
        if !replaced && frame.events.sprang {
            return Reason::Sprang;
        }
        if replaced || frame.events.respawned || (early > near && !in_buffer) {
            return Reason::InMidAir;
        }
        if frame.state.grounded && !in_buffer {
            return Reason::TooEarly { early };
        }
    }
    let in_buffer = frames.last().is_some_and(|frame| frame.state.buffer_left > 0);
    if in_buffer { Reason::Waiting } else { Reason::InMidAir }
}

/// Looks ahead with the same buttons, so that a miss is known at once and not a buffer later.
fn buffer_will_catch(frames: &[Frame], controller: &Controller, level: &Level) -> bool {
    frames.last().is_some_and(|now| {
        let held = repeat_n(
            now.buttons,
            (now.state.buffer_left as usize).min(controller.ticks(LONGEST_BUFFER)),
        );
        now.run(controller, level, held).any(|frame| frame.events.jumped.is_some())
    })
}

/// The time to type for a window of `ticks`, rounded up by less than a tick.
pub fn window_time(ticks: usize, tick_rate: u32) -> f32 {
    let parts = if tick_rate <= TICK_RATE { 100 } else { 1000 };
    (ticks * parts).div_ceil(tick_rate as usize) as f32 / parts as f32
}

/// "1 tick", "2 ticks".
pub fn ticks(count: usize) -> String {
    format!("{count} tick{}", if count == 1 { "" } else { "s" })
}

impl Reason {
    /// The reason in words, which say if the moment of the press is a guess.
    pub fn told(self, is_inferred: bool, tick_rate: u32) -> String {
        let missed = |count, when, key| {
            let time = window_time(count, tick_rate);
            format!("No jump: pressed {} {when}. Set {key} to {time} to allow it", ticks(count))
        };
        let words: &str = match self {
            Self::TooLate { late } => &missed(late, "after the ledge", "coyote_time"),
            Self::TooEarly { early } => &missed(early, "before landing", "buffer_time"),
            Self::WallTooLate { late } => {
                &missed(late, "after leaving the wall", "wall_coyote_time")
            }
            Self::WallTooFar { distance } => {
                let reach = ((distance - 0.0005) * 20.0).ceil() / 20.0;
                &format!(
                    "No jump: the wall was {distance:.2} tiles away. Set wall_reach to {reach} to allow it"
                )
            }
            Self::WallJump => "Wall jump",
            Self::Dropped => "Dropped through the floor",
            Self::Sprang => "No jump: the spring threw you instead",
            Self::Thrown => {
                "No air jump: the spring is already lifting you faster than an air jump would"
            }
            Self::Dash(reason) => &reason.to_string(),
            Self::Floor => "Jumped from the floor",
            Self::Coyote { late, allowed } => &format!(
                "Coyote jump: pressed {} after the ledge (the limit is {allowed})",
                ticks(late)
            ),
            Self::Buffered { early } => {
                &format!("Buffered jump: pressed {} before landing", ticks(early))
            }
            Self::AirJump => "Air jump",
            Self::InMidAir => "No jump: in mid-air, with no air jump left",
            Self::Waiting => "Jump buffered: you will jump if you land within buffer_time",
        };
        format!("{words}{}", if is_inferred { " (press guessed from key repeat)" } else { "" })
    }

    pub fn is_miss(self) -> bool {
        match self {
            Self::TooLate { .. }
            | Self::TooEarly { .. }
            | Self::InMidAir
            | Self::WallTooFar { .. }
            | Self::WallTooLate { .. } => true,
            Self::Dash(reason) => !matches!(
                reason,
                DashReason::Dashed | DashReason::Buffered { .. } | DashReason::Waiting
            ),
            _ => false,
        }
    }
}

/// How a player's presses fall round ledges and landings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    pub early: Histogram,
    pub late: Histogram,
    pub from_floor: usize,
    /// Presses whose moment was guessed from auto-repeat. They count nowhere else.
    pub inferred: usize,
    pub corners: usize,
}

/// For each press, how many ticks off it was and whether an assist saved it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram(pub Vec<(usize, bool)>);

impl Timing {
    pub fn add(&mut self, reason: Reason) {
        match reason {
            Reason::Floor => self.from_floor += 1,
            Reason::Coyote { late, .. } => self.late.0.push((late, true)),
            Reason::TooLate { late } => self.late.0.push((late, false)),
            Reason::Buffered { early } => self.early.0.push((early, true)),
            Reason::TooEarly { early } => self.early.0.push((early, false)),
            _ => {}
        }
    }
}

impl Histogram {
    pub fn saved(&self) -> usize {
        self.0.iter().filter(|(_, saved)| *saved).count()
    }

    /// The smallest window, in ticks, that covers 95% of the presses.
    pub fn window_for_most(&self) -> Option<usize> {
        let mut ticks: Vec<_> = self.0.iter().map(|&(ticks, _)| ticks).collect();
        ticks.sort_unstable();
        ticks.get((ticks.len() * 95).div_ceil(100).checked_sub(1)?).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Script;
    use crate::sim::Params;

    /// Running right leaves the ledge on tick 22, and a jump from the spawn lands on tick 43.
    fn level() -> Level {
        Level::from_grid(&format!("P\n###{}{}", "\n".repeat(20), "#".repeat(40))).unwrap()
    }

    fn frames(script: &str) -> Vec<Frame> {
        let controller = Controller::new(Params::TIGHT).unwrap();
        let level = level();
        let script = Script::parse(&script.replace(';', "\n")).unwrap();
        let start = Frame::start(controller.spawn(&level).unwrap());
        [start].into_iter().chain(script.play(&controller, &level).unwrap()).collect()
    }

    fn last_reason(script: &str) -> Reason {
        let frames = frames(script);
        let controller = Controller::new(Params::TIGHT).unwrap();
        (0..frames.len()).rev().find_map(|at| explain(&frames, at, &controller, &level())).unwrap()
    }

    #[test]
    fn every_press_has_its_reason_as_soon_as_it_is_known() {
        for (script, expected) in [
            ("1,J", "Jumped from the floor"),
            ("24,R; 1,R,J", "Coyote jump: pressed 3 ticks after the ledge (the limit is 6)"),
            (
                "30,R; 1,R,J",
                "No jump: pressed 9 ticks after the ledge. Set coyote_time to 0.15 to allow it",
            ),
            ("30,R; 1,R,J; 1,R,K; 9", "No jump: in mid-air, with no air jump left"),
            ("39,J; 4,K", "Jump buffered: you will jump if you land within buffer_time"),
            ("39,J; 5,K", "Buffered jump: pressed 4 ticks before landing"),
            (
                "35,J; 8,K",
                "No jump: pressed 8 ticks before landing. Set buffer_time to 0.14 to allow it",
            ),
            ("5,J; 60,K", "No jump: in mid-air, with no air jump left"),
            ("Set,air_jumps,1; 5,J; 1,K", "Air jump"),
        ] {
            assert_eq!(last_reason(script).told(false, TICK_RATE), expected, "{script}");
        }
    }

    #[test]
    fn a_press_for_a_wall_or_a_dash_has_its_reason() {
        let level = Level::from_grid(&format!("{}P....#\n######", ".....#\n".repeat(9))).unwrap();
        let reason = |script: &str| {
            let script = Script::parse(&script.replace(';', "\n")).unwrap();
            let controller = script.retune(0, &Controller::new(Params::TIGHT).unwrap()).unwrap();
            let frames: Vec<_> = script.play(&controller, &level).unwrap().collect();
            let either = |at| {
                explain(&frames, at, &controller, &level).or(explain_dash(
                    &frames,
                    at,
                    &controller,
                    &level,
                ))
            };
            (0..frames.len()).rev().find_map(either).unwrap().told(false, TICK_RATE)
        };
        let walls = "Set,wall_jump_height,3; 40,R; 8,R,J";
        for (script, expected) in [
            (format!("{walls}; 1,R,K"), "Wall jump"),
            (
                format!("Set,wall_coyote_time,0; {walls}; 6,L,J; 1,K"),
                "No jump: the wall was 0.34 tiles away. Set wall_reach to 0.35 to allow it",
            ),
            (
                format!("Set,wall_coyote_time,0; Set,wall_reach,0.35; {walls}; 6,L,J; 1,K"),
                "Wall jump",
            ),
            (
                format!("{walls}; 12,L,J; 1,K"),
                "No jump: pressed 13 ticks after leaving the wall. Set wall_coyote_time to 0.22 to allow it",
            ),
            (format!("Set,wall_coyote_time,0.22; {walls}; 12,L,J; 1,K"), "Wall jump"),
            ("1; 1,X".into(), "This preset has no dash. Turn on Dash in the list of sliders"),
            (
                "Set,dashes,1; 9,J; 12,X; 1,C".into(),
                "No dash left. Touch a floor or a ladder to refill your dashes",
            ),
            (
                "Set,dashes,1; 12,X; 1,C".into(),
                "Dash buffered: you will dash if that becomes possible within buffer_time",
            ),
            ("Set,dashes,1; 12,X; 9,C".into(), "Buffered dash: pressed 3 ticks early"),
            (
                "Set,dashes,1; Set,buffer_time,0; 12,X; 1,C".into(),
                "No dash: dash_cooldown still had 3 ticks to go",
            ),
        ] {
            assert_eq!(reason(&script), expected, "{script}");
        }
    }

    #[test]
    fn an_air_jump_that_a_spring_outdoes_is_said_to_be_kept() {
        let level = Level::from_grid("P\nS").unwrap();
        let controller = Controller::new(Params { air_jumps: 1, ..Params::TIGHT }).unwrap();
        let script = Script::parse("2\n1,J").unwrap();
        let frames: Vec<_> = script.play(&controller, &level).unwrap().collect();
        assert_eq!(explain(&frames, 2, &controller, &level), Some(Reason::Thrown));
    }

    #[test]
    fn the_value_named_catches_the_press_and_a_tick_less_does_not() {
        let late = (22..=51).map(|run| format!("{run},R; 1,R,J"));
        let early = (14..=42).map(|held| format!("{held},J; {},K", 44 - held));
        for script in late.chain(early) {
            let with = |key: &str, ticks| {
                format!(
                    "Set,coyote_time,0; Set,buffer_time,0; Set,{key},{}; {script}",
                    window_time(ticks, TICK_RATE)
                )
            };
            let (key, ticks) = match last_reason(&with("air_jumps", 0)) {
                Reason::TooLate { late } => ("coyote_time", late),
                Reason::TooEarly { early } => ("buffer_time", early),
                other => panic!("{script} gave {other:?}"),
            };
            assert!(frames(&with(key, ticks)).last().unwrap().events.jumped.is_some(), "{script}");
            assert!(last_reason(&with(key, ticks - 1)).is_miss(), "{script}");
        }
    }

    #[test]
    fn the_suggested_window_leaves_out_one_press_in_twenty() {
        let presses = Histogram((1..=20).map(|ticks| (ticks, ticks <= 6)).collect());
        assert_eq!((presses.window_for_most(), presses.saved()), (Some(19), 6));
        assert_eq!(Histogram::default().window_for_most(), None);
    }
}
