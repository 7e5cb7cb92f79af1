//! What a search comes to, and how to say it.

use std::fmt;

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
    /// Whether the way to the goal is more up or down than across.
    pub is_vertical: bool,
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

    /// The same verdict, without any claim that the level is impossible.
    #[must_use]
    pub fn without_proof(self) -> Self {
        match self {
            Self::NotFound(impasse) if impasse.shortfall == Shortfall::Impossible => {
                Self::NotFound(Impasse { shortfall: Shortfall::States, ..impasse })
            }
            other => other,
        }
    }

    /// As short as it can be said.
    pub fn brief(&self) -> String {
        match self {
            Self::Found(route) => route.hardest().map_or("route found".to_owned(), |jump| {
                format!(
                    "route found: {} ({})",
                    difficulty_word(at_60_hz(jump.difficulty(), jump.tick_rate)),
                    ticks(jump.difficulty())
                )
            }),
            Self::NotFound(impasse) if impasse.shortfall == Shortfall::Budget => {
                format!("gave up at {}", impasse.place())
            }
            Self::NotFound(impasse) => format!("no route past {}", impasse.place()),
            Self::TooHard { jump, .. } => format!("too hard at column {}", jump.column),
            Self::NoGoal => "no goal".to_owned(),
        }
    }
}

/// A grade goes by time, and is stated in ticks of a sixtieth of a second.
pub fn at_60_hz(ticks: usize, tick_rate: u32) -> usize {
    ticks.saturating_mul(60) / tick_rate.max(1) as usize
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

    pub fn hardest(&self) -> Option<&Jump> {
        self.jumps.iter().min_by_key(|jump| jump.difficulty())
    }
}

impl Jump {
    /// The smaller of its two windows.
    pub fn difficulty(&self) -> usize {
        self.hold_window.map_or(self.window, |hold| hold.min(self.window))
    }

    /// "easy (33 ticks to press)".
    pub fn in_words(&self) -> String {
        let word = difficulty_word(at_60_hz(self.difficulty(), self.tick_rate));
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

impl Impasse {
    pub fn place(&self) -> String {
        let [column, row] = self.furthest;
        if self.is_vertical { format!("row {row}") } else { format!("column {column}") }
    }
}

/// The verdict in a few words.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Found(route) => match route.hardest() {
                Some(jump) => {
                    write!(f, "route found; hardest {}: {}", jump.kind.noun(), jump.in_words())
                }
                None => write!(f, "route found; no jump needed"),
            },
            Self::NotFound(impasse) => match impasse.shortfall {
                Shortfall::Impossible => write!(f, "impossible: no route past {}", impasse.place()),
                Shortfall::States => write!(f, "no route found past {}", impasse.place()),
                Shortfall::Budget => write!(f, "search ran out of budget at {}", impasse.place()),
            },
            Self::TooHard { least, jump } => {
                let noun = jump.kind.noun();
                let window = ticks(jump.difficulty());
                write!(
                    f,
                    "too hard: the {noun} at column {} has {window}, not {least}",
                    jump.column
                )
            }
            Self::NoGoal => write!(f, "no goal to look for"),
        }
    }
}
