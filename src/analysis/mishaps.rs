//! What went wrong in a run: its deaths, and its presses of jump that did nothing.

use super::presses::{self, Reason, window_time};
use crate::sim::{Controller, Frame, Level};

/// No window longer than this many seconds is advised. A press that late was not just mistimed.
const LONGEST_WINDOW: f32 = 0.2;

/// One press of jump, and where the feet were.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Press {
    pub reason: Reason,
    pub feet: [f32; 2],
}

/// The presses in `frames`, newest first, but for those at an index that `is_inferred`.
pub fn presses<'a>(
    frames: &'a [Frame],
    controller: &'a Controller,
    level: &'a Level,
    is_inferred: impl Fn(usize) -> bool + 'a,
) -> impl Iterator<Item = Press> + 'a {
    let held = (1..frames.len()).rev().filter(|&index| frames[index].buttons.holds_jump());
    held.filter_map(move |index| {
        let reason = presses::explain(frames, index, controller, level)?;
        let state = &frames[index].state;
        (!is_inferred(index)).then_some(Press { reason, feet: [state.x, state.y] })
    })
}

/// Where the feet were just before each death.
pub fn deaths(frames: &[Frame]) -> impl Iterator<Item = [f32; 2]> {
    let fatal = frames.windows(2).filter(|pair| pair[1].events.died);
    fatal.map(|pair| [pair[0].state.x, pair[0].state.y])
}

/// How many of some presses did nothing, and the window that would have saved the most.
pub fn review(reasons: &[Reason], tick_rate: u32) -> Option<String> {
    let all = reasons.len();
    let lost = reasons.iter().filter(|reason| reason.is_miss()).count();
    let rescue = |name: &str, ticks_off: fn(&Reason) -> Option<usize>| {
        let times = reasons.iter().filter_map(ticks_off).map(|ticks| window_time(ticks, tick_rate));
        let times: Vec<_> = times.filter(|&time| time <= LONGEST_WINDOW).collect();
        let time = times.iter().copied().reduce(f32::max)?;
        Some(format!(" A {name} of {time} s would have made {} of your presses work.", times.len()))
    };
    let coyote = rescue("coyote time", |reason| match reason {
        Reason::TooLate { late } => Some(*late),
        _ => None,
    });
    let buffer = rescue("buffer time", |reason| match reason {
        Reason::TooEarly { early } => Some(*early),
        _ => None,
    });
    let advice: String = coyote.into_iter().chain(buffer).collect();
    match (all, lost) {
        (0, _) => None,
        (1, 0) => Some("You have pressed jump once, and it worked.".to_owned()),
        (1, _) => Some(format!("You have pressed jump once, and it did nothing.{advice}")),
        (_, 0) => Some(format!("Your last {all} jump presses all worked.")),
        _ => Some(format!("{lost} of your last {all} jump presses did nothing.{advice}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_review_counts_only_what_a_sensible_window_saves() {
        let late = |late| Reason::TooLate { late };
        let reasons = [Reason::Floor, late(2), late(4), late(25), Reason::InMidAir, Reason::Floor];
        assert_eq!(
            review(&reasons, 60).unwrap(),
            "4 of your last 6 jump presses did nothing. A coyote time of 0.07 s would have made 2 of your presses work."
        );
        assert_eq!(review(&[], 60), None);
    }
}
