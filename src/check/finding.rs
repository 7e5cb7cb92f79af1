//! What a check finds, and the outcome that follows from it.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::{InGame, Question};
use crate::analysis::route::{Impasse, Jump, Shortfall, Verdict};
use crate::formats::{FormatError, NamedObject, Place};
use crate::game::drift::Stale;
use crate::game::godot::room::play::Remark;

/// A room's outcome is the last of these that any of its findings calls for.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    Unsure,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// Any question comes first.
    pub findings: Vec<Finding>,
    /// What the search came to. Its route may be one that needs a doubt.
    pub verdict: Verdict,
    /// Whether the room is meant to have no route.
    pub is_gate: bool,
    pub unproved: Vec<Unproved>,
    /// Each object that was looked for, and whether it was touched.
    pub objects: Vec<(NamedObject, bool)>,
    /// The tiles of floor that were reached, and all of them.
    pub floors: Option<[usize; 2]>,
    pub traps: Vec<[i32; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    pub place: Option<Place>,
}

/// The kinds of finding. A new one also needs its row in [`Code::row`], and its words in `sentences`.
#[derive(Clone, Debug, PartialEq)]
pub enum Code {
    /// There is a route, with this hardest jump.
    Route(Option<Jump>),
    GateClosed,
    /// All of so many objects can be touched.
    Reached(usize),
    Traps(usize),
    /// This object is named like an exit, and touching it in a survey did not end the room.
    IdleExit(String),
    /// The game itself has finished the room.
    ConfirmedInGame,
    /// In the game, the player got to a goal that is only a place.
    ReachedInGame,
    /// It goes with a finding of the game, and calls for no outcome itself.
    RemarkInGame(Remark),
    NoGoal,
    NoRoute,
    Impossible,
    TooHard {
        least: usize,
        jump: Jump,
    },
    GateOpen,
    OutOfReach {
        name: String,
        count: usize,
    },
    PartedInGame(InGame),
    /// The search used up its budget.
    CutShort,
    Doubt(Question, Bearing),
    Stale(Stale),
    Unreadable(FormatError),
}

/// Why a doubt matters to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    /// It is the start or the end.
    Guessed,
    /// No route was found that keeps clear of it.
    Needed,
    /// No way to an object was found that keeps clear of it.
    BeforeAnObject,
    /// There is no route, but in the game it may give one.
    MayHelp,
    /// The route keeps clear of it, and the check is strict.
    Avoided,
}

/// What settles a finding that leaves a room unsure.
pub enum Fix<'a> {
    /// A line for `feellab.toml`.
    Answer(&'a Question),
    Capture(&'a Stale),
    Budget,
}

/// Why the lack of a route in the lab does not show that there is none in the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Unproved {
    Borrowed(String),
    GuessedSpawn,
    GuessedGoal,
    LeftOut,
    Assumed,
    Rounded,
}

/// How well a room does, to tell whether a change has made it better or worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Fails,
    /// It passes if its doubts turn out well.
    Promising,
    Passes,
}

impl Code {
    /// Its name in JSON, and the outcome that it calls for.
    pub fn row(&self) -> (&'static str, Outcome) {
        match self {
            Self::Route(_) => ("route", Outcome::Pass),
            Self::GateClosed => ("gate-closed", Outcome::Pass),
            Self::Reached(_) => ("reached", Outcome::Pass),
            Self::Traps(_) => ("trap", Outcome::Pass),
            Self::IdleExit(_) => ("idle-exit", Outcome::Pass),
            Self::ConfirmedInGame | Self::ReachedInGame => ("confirmed-in-game", Outcome::Pass),
            Self::RemarkInGame(_) => ("remark-in-game", Outcome::Pass),
            Self::NoGoal => ("no-goal", Outcome::Fail),
            Self::NoRoute => ("no-route", Outcome::Fail),
            Self::Impossible => ("impossible", Outcome::Fail),
            Self::TooHard { .. } => ("too-hard", Outcome::Fail),
            Self::GateOpen => ("gate-open", Outcome::Fail),
            Self::OutOfReach { .. } => ("out-of-reach", Outcome::Fail),
            Self::PartedInGame(_) => ("parted-in-game", Outcome::Fail),
            Self::CutShort => ("cut-short", Outcome::Unsure),
            Self::Doubt(_, Bearing::Avoided) => (Self::AVOIDED, Outcome::Unsure),
            Self::Doubt(..) => (Self::DOUBT, Outcome::Unsure),
            Self::Stale(_) => (Self::STALE, Outcome::Unsure),
            Self::Unreadable(_) => ("unreadable", Outcome::Error),
        }
    }

    pub const AVOIDED: &str = "avoided-doubt";
    pub const DOUBT: &str = "doubt";
    pub const STALE: &str = "stale-capture";
}

impl Finding {
    pub fn fix(&self) -> Option<Fix<'_>> {
        match &self.code {
            Code::Doubt(question, _) => Some(Fix::Answer(question)),
            Code::Stale(stale) => Some(Fix::Capture(stale)),
            Code::CutShort => Some(Fix::Budget),
            _ => None,
        }
    }

    pub fn question(&self) -> Option<&Question> {
        if let Code::Doubt(question, _) = &self.code { Some(question) } else { None }
    }
}

impl Report {
    pub(super) fn new(verdict: Verdict, is_gate: bool) -> Self {
        Self {
            findings: Vec::new(),
            verdict,
            is_gate,
            unproved: Vec::new(),
            objects: Vec::new(),
            floors: None,
            traps: Vec::new(),
        }
    }

    pub fn of_error(error: FormatError) -> Self {
        let findings = vec![Finding { code: Code::Unreadable(error), place: None }];
        Self { findings, ..Self::new(Verdict::NoGoal, false) }
    }

    pub fn outcome(&self) -> Outcome {
        self.findings.iter().map(|finding| finding.code.row().1).max().unwrap_or(Outcome::Unsure)
    }

    pub fn standing(&self) -> Standing {
        let is_question =
            |finding: &&Finding| matches!(finding.code, Code::Doubt(..) | Code::Stale(_));
        let mut others = self.findings.iter().filter(|finding| !is_question(finding));
        match self.outcome() {
            Outcome::Pass => Standing::Passes,
            _ if others.all(|finding| finding.code.row().1 == Outcome::Pass) => Standing::Promising,
            _ => Standing::Fails,
        }
    }

    /// Whether no inputs at all reach the goal, in the game as in the lab.
    pub fn is_impossible(&self) -> bool {
        let is_bounded = matches!(
            self.verdict,
            Verdict::NotFound(Impasse { shortfall: Shortfall::Impossible, .. })
        );
        is_bounded && self.unproved.is_empty()
    }

    pub fn has(&self, is_it: impl Fn(&Code) -> bool) -> bool {
        self.findings.iter().any(|finding| is_it(&finding.code))
    }

    pub fn error(&self) -> Option<&FormatError> {
        if let Code::Unreadable(error) = &self.findings.first()?.code { Some(error) } else { None }
    }

    pub fn hardest(&self) -> Option<&Jump> {
        self.verdict.route()?.hardest()
    }
}
