//! The words for what a check finds, which the commands and the lab share.

use std::fmt;

use super::{Bearing, Code, Finding, Outcome, Question, Report, Unproved};
use crate::analysis::presses::ticks;
use crate::analysis::route::Verdict;
use crate::formats::{Became, Doubt, Place};
use crate::import::manifest::Answer;

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place.as_ref().map(Place::to_string).unwrap_or_default();
        match &self.code {
            Code::Route(None) => write!(f, "route found; no jump needed"),
            Code::Route(Some(jump)) => {
                write!(
                    f,
                    "route found; hardest {}: {}, at {place}",
                    jump.kind.noun(),
                    jump.in_words()
                )
            }
            Code::GateClosed => {
                write!(f, "no route found past {place}, as intended")
            }
            Code::Reached(1) => write!(f, "the object can be reached"),
            Code::Reached(count) => write!(f, "all {count} objects can be reached"),
            Code::Traps(count) => {
                let floors = if *count == 1 {
                    "a trap".to_owned()
                } else {
                    format!("{count} traps, the first")
                };
                write!(
                    f,
                    "{floors} at {place}: a floor from which the player can neither finish nor die"
                )
            }
            Code::IdleExit(name) => {
                write!(f, "in the survey, touching `{name}` did not end the room")
            }
            Code::ConfirmedInGame => write!(f, "finished in the game"),
            Code::ReachedInGame => write!(f, "the player also gets there in the game"),
            Code::RemarkInGame(remark) => write!(f, "{remark}"),
            Code::NoGoal => write!(f, "the level has no goal"),
            Code::NoRoute => write!(f, "no route found past {place}"),
            Code::Impossible => {
                write!(f, "no jump can reach the goal; the player gets closest at {place}")
            }
            Code::TooHard { least, jump } => {
                write!(
                    f,
                    "too hard: the {} at {place} is {}; you asked for a window of {least} ticks or more",
                    jump.kind.noun(),
                    jump.in_words()
                )
            }
            Code::GateOpen => write!(f, "the room is meant to have no route, but one was found"),
            Code::OutOfReach { name, count: 1 } => {
                write!(f, "found no way to reach {name} at {place}")
            }
            Code::OutOfReach { name, count } => {
                write!(
                    f,
                    "found no way to reach {count} objects named {name}; the first is at {place}"
                )
            }
            Code::PartedInGame(parting) if place.is_empty() => write!(f, "in the game, {parting}"),
            Code::PartedInGame(parting) => write!(f, "in the game, at {place}, {parting}"),
            Code::CutShort => {
                write!(f, "the search used up its budget and gave up at {place}")
            }
            Code::Doubt(Question { about, .. }, bearing) => {
                let title = &about.title;
                let end = if about.became == Became::Spawn { "start" } else { "goal" };
                match bearing {
                    Bearing::Guessed => {
                        write!(f, "the lab guessed that the {end} is {title}, at {place}")
                    }
                    _ if about.doubt == Some(Doubt::OwnNumbers) => {
                        write!(f, "this room overrides some values of {title}")
                    }
                    Bearing::Needed if about.doubt == Some(Doubt::DidNotEnd) => {
                        write!(f, "only its name says that the goal is {title}, at {place}")
                    }
                    Bearing::Needed => write!(f, "the route touches {title}, at {place}"),
                    Bearing::BeforeAnObject => {
                        write!(
                            f,
                            "{title}, at {place}, may affect whether an object can be reached"
                        )
                    }
                    Bearing::MayHelp => write!(f, "{title}, at {place}, may open a route"),
                    Bearing::Avoided => {
                        write!(f, "--strict counts an open question about {title}, at {place}")
                    }
                }
            }
            Code::Stale(_) => {
                write!(f, "your game has changed since `feellab capture` measured it")
            }
            Code::Unreadable(error) => write!(f, "{error}"),
        }
    }
}

impl Finding {
    /// As short as it can be said.
    pub fn brief(&self) -> String {
        let place = self.place.map(Place::typed).unwrap_or_default();
        match &self.code {
            Code::Route(Some(jump)) => {
                format!("route found: {} ({}-tick window)", jump.grade(), jump.difficulty())
            }
            Code::Route(None) => "route found".to_owned(),
            Code::GateClosed => "no route, as intended".to_owned(),
            Code::GateOpen => "has a route, but should not".to_owned(),
            Code::NoGoal => "no goal".to_owned(),
            Code::NoRoute | Code::Impossible => format!("no route past {place}"),
            Code::TooHard { .. } => format!("too hard at {place}"),
            Code::CutShort => format!("gave up at {place}"),
            Code::OutOfReach { name, count } => format!("{name} ({count}) out of reach"),
            Code::Doubt(Question { about, .. }, Bearing::Guessed)
                if about.became == Became::Spawn =>
            {
                "start guessed".to_owned()
            }
            Code::Doubt(_, Bearing::Guessed) => "goal guessed".to_owned(),
            Code::Doubt(Question { about, .. }, _) => format!("question about {}", about.name),
            Code::Unreadable(_) => "error".to_owned(),
            _ => self.to_string(),
        }
    }
}

/// Each is a question that its `yes` answers.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = &self.about.title;
        let became = self.about.became.name();
        match (self.about.doubt, &self.yes) {
            (Some(Doubt::GuessedSpawn), _) => write!(f, "Does the player start at {title}?"),
            (Some(Doubt::GuessedGoal), _) => write!(f, "Does the room end at {title}?"),
            (Some(Doubt::DidNotEnd), _) => {
                write!(f, "Touching {title} did not end the room. Is it the goal all the same?")
            }
            (Some(Doubt::OwnNumbers), _) => {
                write!(f, "Does {title} move the same in this room as when it was captured?")
            }
            (_, Answer::SpringHeight(tiles)) => {
                write!(f, "Does {title} throw the player {tiles} tiles high?")
            }
            (Some(Doubt::Speed(speed)), _) => {
                write!(f, "Does {title} move at {speed} px a second?")
            }
            (Some(Doubt::MissingFile), _) => {
                write!(f, "The file of {title} cannot be read. Is it safe to ignore?")
            }
            _ if matches!(self.about.became, Became::LeftOut | Became::Hidden) => {
                write!(f, "Can the player pass through {title} unharmed?")
            }
            (Some(Doubt::Script), _) if self.about.became == Became::MovingPlatform => {
                write!(f, "Does {title} always move as the lab shows it?")
            }
            (Some(Doubt::Script | Doubt::Properties | Doubt::Motion), _) => {
                write!(f, "Can the lab treat {title} as {became}, in the place shown?")
            }
            (Some(Doubt::Copies), _) => {
                write!(f, "A script makes copies of {title}. Do they stay out of the player's way?")
            }
            (None, _) => write!(
                f,
                "The lab has only an approximate outline of {title}. Is that close enough?"
            ),
            _ => write!(f, "Is {title} {became}?"),
        }
    }
}

impl Report {
    /// Everything on one line. What follows a question is short, since it hangs on the answer.
    pub fn sentence(&self) -> String {
        let has_question = self.has(|code| matches!(code, Code::Doubt(..) | Code::Stale(_)));
        let words = |(index, finding): (usize, &Finding)| {
            if has_question && index > 0 { finding.brief() } else { finding.to_string() }
        };
        self.findings.iter().enumerate().map(words).collect::<Vec<_>>().join("; ")
    }

    /// The finding that decides the outcome, in a few words.
    pub fn brief(&self) -> String {
        let outcome = self.outcome();
        let decisive = self.findings.iter().find(|finding| finding.code.row().1 == outcome);
        let brief = decisive.map(Finding::brief).unwrap_or_default();
        if outcome == Outcome::Unsure { format!("unsure: {brief}") } else { brief }
    }

    /// What has become of the room called `room` since the report `before`, if anything has.
    pub fn change_since(&self, before: &Self, room: &str) -> Option<String> {
        match (before.hardest(), self.hardest(), &before.verdict, &self.verdict) {
            _ if self.standing() != before.standing() => {
                Some(format!("the result for {room} is now \"{}\"", self.findings.last()?.brief()))
            }
            (Some(old), Some(new), ..) if old.difficulty() != new.difficulty() => Some(format!(
                "{room}'s hardest jump now has a window of {} (it was {})",
                ticks(new.difficulty()),
                old.difficulty()
            )),
            (None, Some(new), Verdict::Found(_), _) => Some(format!(
                "{room} now needs a jump, with a window of {}",
                ticks(new.difficulty())
            )),
            _ => None,
        }
    }
}

impl fmt::Display for Unproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Borrowed(name) => return write!(f, "{name} is not your character"),
            Self::GuessedSpawn => "the spawn is a guess",
            Self::GuessedGoal => "the goal is a guess",
            Self::LeftOut => "an object that the lab ignored may open a route",
            Self::Assumed => "the lab's assumptions about the room or the player may be wrong",
            Self::Rounded => "shapes were rounded to whole tiles",
        })
    }
}
