//! Why each press of jump did or did not jump.

use std::fmt;
use std::iter::repeat_n;

use crate::sim::{Controller, Frame, JumpKind, Level, TICK_RATE};

/// A press further than this many ticks from a floor was not aimed at that floor.
pub const NEAR: usize = 30;

/// `late` counts ticks after the ledge, and `early` ticks before the first chance to jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    TooLate {
        late: usize,
    },
    TooEarly {
        early: usize,
    },
    InMidAir,
    /// The buffer still holds the press, and a floor may yet come.
    Waiting,
}

/// The reason for the press in `frames[at]`, if there is one, as far as `frames` can tell.
pub fn explain(
    frames: &[Frame],
    at: usize,
    controller: &Controller,
    level: &Level,
) -> Option<Reason> {
    let (before, frame) = (frames.get(at.checked_sub(1)?)?, frames.get(at)?);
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
        Some(_) => Reason::Floor,
        None => match (outcome(frames, at), late.filter(|&late| late <= NEAR)) {
            (Reason::TooEarly { early }, Some(late)) if late <= early => Reason::TooLate { late },
            (Reason::InMidAir, Some(late)) => Reason::TooLate { late },
            (Reason::Waiting, Some(late)) if !buffer_will_catch(frames, controller, level) => {
                Reason::TooLate { late }
            }
            (reason, _) => reason,
        },
    })
}

/// How long ago the body walked off a floor, if that is how it came to be in the air and this is
/// the first press since. A longer coyote time would go to an earlier press.
fn ticks_after_ledge(frames: &[Frame], at: usize) -> Option<usize> {
    for index in (0..at).rev() {
        let frame = &frames[index];
        if frame.state.grounded {
            return Some(at - index - 1);
        }
        let pressed = index > 0 && frame.pressed_jump(&frames[index - 1]);
        if pressed || frame.events.jumped.is_some() || frame.events.respawned {
            break;
        }
    }
    None
}

/// What became of a press that did not jump on its own tick.
fn outcome(frames: &[Frame], at: usize) -> Reason {
    for (waited, frame) in frames[at..].iter().enumerate() {
        let (in_buffer, early) = (frame.state.buffer_left > 0, waited + 1);
        if frame.events.jumped == Some(JumpKind::Buffered) {
            return Reason::Buffered { early: waited };
        }
        let replaced = waited > 0 && frame.pressed_jump(&frames[at + waited - 1]);
        if replaced || frame.events.respawned || (early > NEAR && !in_buffer) {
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
        let held = repeat_n(now.buttons, (now.state.buffer_left as usize).min(10 * NEAR));
        now.run(controller, level, held).any(|frame| frame.events.jumped.is_some())
    })
}

/// The time to type for a window of `ticks`: rounded up to a hundredth, which adds under half a tick.
pub fn window_time(ticks: usize) -> f32 {
    (ticks * 100).div_ceil(TICK_RATE as usize) as f32 / 100.0
}

/// "1 tick", "2 ticks".
pub fn ticks(count: usize) -> String {
    format!("{count} tick{}", if count == 1 { "" } else { "s" })
}

impl Reason {
    pub fn is_miss(self) -> bool {
        matches!(self, Self::TooLate { .. } | Self::TooEarly { .. } | Self::InMidAir)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut missed = |count, when, key| {
            write!(
                f,
                "Missed: {} {when}; {key} {} would have caught it",
                ticks(count),
                window_time(count)
            )
        };
        match *self {
            Self::TooLate { late } => missed(late, "after the ledge", "coyote_time"),
            Self::TooEarly { early } => missed(early, "before landing", "buffer_time"),
            Self::Floor => write!(f, "Jump: from the floor"),
            Self::Coyote { late, allowed } => {
                write!(f, "Coyote jump: {} after the ledge, {allowed} allowed", ticks(late))
            }
            Self::Buffered { early } => write!(f, "Buffered: {} early", ticks(early)),
            Self::AirJump => write!(f, "Air jump"),
            Self::InMidAir => write!(f, "No jump: in mid-air, with no air jump left"),
            Self::Waiting => write!(f, "Pressed in the air: the buffer is holding it"),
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
            Reason::AirJump | Reason::InMidAir | Reason::Waiting => {}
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
        let (controller, level) = (Controller::new(Params::TIGHT).unwrap(), level());
        let script = Script::parse(&script.replace(';', "\n")).unwrap();
        let start = Frame::start(controller.spawn(&level).unwrap());
        [start].into_iter().chain(script.play(&controller, &level).unwrap()).collect()
    }

    fn last_reason(script: &str) -> Reason {
        let (frames, controller) = (frames(script), Controller::new(Params::TIGHT).unwrap());
        (0..frames.len()).rev().find_map(|at| explain(&frames, at, &controller, &level())).unwrap()
    }

    #[test]
    fn every_press_has_its_reason_as_soon_as_it_is_known() {
        for (script, expected) in [
            ("1,J", "Jump: from the floor"),
            ("24,R; 1,R,J", "Coyote jump: 3 ticks after the ledge, 6 allowed"),
            (
                "30,R; 1,R,J",
                "Missed: 9 ticks after the ledge; coyote_time 0.15 would have caught it",
            ),
            ("30,R; 1,R,J; 1,R,K; 9", "No jump: in mid-air, with no air jump left"),
            ("39,J; 4,K", "Pressed in the air: the buffer is holding it"),
            ("39,J; 5,K", "Buffered: 4 ticks early"),
            ("35,J; 8,K", "Missed: 8 ticks before landing; buffer_time 0.14 would have caught it"),
            ("5,J; 60,K", "No jump: in mid-air, with no air jump left"),
            ("Set,air_jumps,1; 5,J; 1,K", "Air jump"),
        ] {
            assert_eq!(last_reason(script).to_string(), expected, "{script}");
        }
    }

    #[test]
    fn the_value_named_catches_the_press_and_a_tick_less_does_not() {
        let late = (22..=51).map(|run| format!("{run},R; 1,R,J"));
        let early = (14..=42).map(|held| format!("{held},J; {},K", 44 - held));
        for script in late.chain(early) {
            let with = |key: &str, ticks| {
                format!(
                    "Set,coyote_time,0; Set,buffer_time,0; Set,{key},{}; {script}",
                    window_time(ticks)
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
