//! What a search comes to.

use crate::analysis::presses::ticks;
use crate::sim::Buttons;

/// A window of this many ticks is comfortable.
pub const EASY: usize = 12;
/// One of this many is tight, but fair.
pub const TIGHT: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Found(Route),
    NotFound(Impasse),
    /// There is a route, but none was found whose every jump has a window of `least`.
    TooHard {
        least: usize,
        /// The jump of the route found that stands in the way.
        jump: Jump,
    },
    NoGoal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub buttons: Vec<Buttons>,
    pub jumps: Vec<Jump>,
}

/// One timed press of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    pub kind: Kind,
    /// The tick of the take-off, from 1.
    pub tick: usize,
    /// The tile that it takes off from.
    pub column: i32,
    pub row: i32,
    /// The consecutive ticks on which the press could come and still land safely.
    pub window: usize,
    /// The same without any of the forgiveness.
    pub window_unforgiving: usize,
    /// The consecutive lengths of hold that work. There is none if holding until the landing works.
    pub hold_window: Option<usize>,
    pub tick_rate: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Jump,
    Air,
    Wall,
    Dash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impasse {
    /// The column and row of the floor reached that is nearest to the goal.
    pub furthest: [i32; 2],
    pub shortfall: Shortfall,
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// No jump is high or long enough, whatever is pressed.
    Impossible,
    /// The search tried all the states that it can tell apart.
    States,
    Budget,
}

impl Verdict {
    pub fn route(&self) -> Option<&Route> {
        if let Self::Found(route) = self { Some(route) } else { None }
    }

    /// Where a search that found no good route got stuck.
    pub fn furthest(&self) -> Option<[i32; 2]> {
        match self {
            Self::NotFound(impasse) => Some(impasse.furthest),
            Self::TooHard { jump, .. } => Some([jump.column, jump.row]),
            Self::Found(_) | Self::NoGoal => None,
        }
    }

    pub fn is_cut_short(&self) -> bool {
        matches!(self, Self::NotFound(Impasse { shortfall: Shortfall::Budget, .. }))
    }

    /// The window of the hardest jump at 60 Hz, if there is a route at all.
    pub fn hardest_window(&self) -> Option<usize> {
        let jump = match self {
            Self::Found(route) => route.hardest(),
            Self::TooHard { jump, .. } => Some(jump),
            Self::NotFound(_) | Self::NoGoal => return None,
        };
        Some(jump.map_or(usize::MAX, |jump| at_60_hz(jump.difficulty(), jump.tick_rate)))
    }
}

/// A grade goes by time, and is stated in ticks of a sixtieth of a second.
pub fn at_60_hz(ticks: usize, tick_rate: u32) -> usize {
    ticks.saturating_mul(60) / tick_rate.max(1) as usize
}

/// The fewest ticks at `tick_rate` that last as long as this many at 60 Hz.
pub fn from_60_hz(ticks: usize, tick_rate: u32) -> usize {
    (ticks * tick_rate as usize).div_ceil(60)
}

/// The least window of the next easier grade, if there is one.
pub fn next_grade(window: usize, tick_rate: u32) -> Option<usize> {
    [2, TIGHT, EASY]
        .map(|least| from_60_hz(least, tick_rate))
        .into_iter()
        .find(|&least| least > window)
}

/// The least window of the grade that `window` has.
pub fn grade_of(window: usize) -> usize {
    [EASY, TIGHT, 2].into_iter().find(|&least| window >= least).unwrap_or(1)
}

pub fn difficulty_word(window: usize) -> &'static str {
    match window {
        EASY.. => "easy",
        TIGHT.. => "tight",
        2.. => "very tight",
        _ => "exact",
    }
}

impl Route {
    /// The difficulty of its hardest jump, if it has any.
    pub fn window(&self) -> Option<usize> {
        self.hardest().map(Jump::difficulty)
    }

    pub fn has_windows_of(&self, least: usize) -> bool {
        self.window().is_none_or(|window| window >= least)
    }

    pub fn hardest(&self) -> Option<&Jump> {
        self.jumps.iter().min_by_key(|jump| jump.difficulty())
    }
}

impl Jump {
    /// The smaller of its two windows.
    pub fn difficulty(&self) -> usize {
        self.hold_window.map_or(self.window, |hold| hold.min(self.window))
    }

    pub fn grade(&self) -> &'static str {
        difficulty_word(at_60_hz(self.difficulty(), self.tick_rate))
    }

    /// "easy (33 ticks to press)".
    pub fn in_words(&self) -> String {
        let word = self.grade();
        let what = if self.difficulty() < self.window { "let go" } else { "press" };
        format!("{word} ({} to {what})", ticks(self.difficulty()))
    }
}

impl Kind {
    /// What `check` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Jump => "jump",
            Self::Air => "air",
            Self::Wall => "wall",
            Self::Dash => "dash",
        }
    }

    pub fn noun(self) -> &'static str {
        if self == Self::Dash { "dash" } else { "jump" }
    }
}
