//! What the game itself made of a room, and how that changes the room's report.

use std::fmt;

use super::{Bearing, Code, Finding, Report};
use crate::formats::{AnnotatedLevel, Doubt};
use crate::game::godot::room::play::{Cause, Outcome, Stop};

/// Why a room was not finished in the game.
#[derive(Clone, Debug, PartialEq)]
pub enum InGame {
    NoScene,
    NoGoal,
    DidNotRun(String),
    Stopped(Stop),
}

impl Report {
    /// A room that the game has finished needs no more proof, and one that it has not finished does not pass.
    pub fn take_last_word(&mut self, outcome: Result<Outcome, InGame>, level: &AnnotatedLevel) {
        let (code, place) = match outcome {
            Ok(outcome @ (Outcome::Finished(_) | Outcome::Collected(_))) => {
                if let Outcome::Collected(_) = outcome {
                    self.findings
                        .retain(|finding| !matches!(finding.code, Code::OutOfReach { .. }));
                    self.objects.iter_mut().for_each(|(_, is_touched)| *is_touched = true);
                }
                self.findings.retain(|finding| !finding.code.is_overruled_by_a_finish(level));
                (Code::ConfirmedInGame, None)
            }
            // That shows a way to the place, and not that the place is the room's end.
            Ok(Outcome::Arrived(_)) => {
                let is_on_the_way = |code: &Code| matches!(code, Code::Doubt(_, Bearing::Needed));
                self.findings.retain(|finding| !is_on_the_way(&finding.code));
                (Code::ReachedInGame, None)
            }
            Ok(Outcome::Stopped(stop)) => {
                let tile = [stop.place[0], stop.place[1] + 0.05].map(|tiles| tiles.floor() as i32);
                (Code::PartedInGame(InGame::Stopped(stop)), Some(level.place(tile)))
            }
            Err(cause) => (Code::PartedInGame(cause), None),
        };
        self.findings.push(Finding { code, place });
    }
}

impl Code {
    /// What the project asks for beyond a way through, such as a least window, still has to hold.
    fn is_overruled_by_a_finish(&self, level: &AnnotatedLevel) -> bool {
        let asks_for_windows = level.needs.min_window.is_some_and(|ticks| ticks > 1);
        match self {
            Self::Doubt(_, Bearing::Avoided) => false,
            // The player was put where the lab guessed.
            Self::Doubt(question, _) if question.about.doubt == Some(Doubt::GuessedSpawn) => false,
            Self::GoalByName(_) => true,
            Self::Doubt(..) | Self::NoRoute | Self::Impossible | Self::CutShort => {
                !asks_for_windows
            }
            _ => false,
        }
    }
}

impl fmt::Display for InGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stop { cause, node, has_guest, .. } = match self {
            Self::NoScene => {
                return f.write_str("it was not played, because it is not a Godot scene");
            }
            Self::NoGoal => {
                return f.write_str("it was not played, because it has no exit and no pickups");
            }
            Self::DidNotRun(cause) => return write!(f, "the room could not be played: {cause}"),
            Self::Stopped(stop) => stop,
        };
        match (cause, node) {
            (Cause::Died, Some(node)) => write!(f, "the player died after touching `{node}`"),
            (Cause::Died, None) => write!(f, "the player died"),
            (Cause::Blocked | Cause::NoWayOn, Some(node)) => {
                write!(f, "`{node}` stopped the player")
            }
            (Cause::Blocked, None) => {
                write!(f, "the player did not move as the lab expected, and got no further")
            }
            (Cause::NoWayOn, None) => {
                write!(f, "no way on was found for the player, in the lab or by trial and error")
            }
            (Cause::ExitDidNothing, Some(node)) => {
                write!(f, "the player touched `{node}`, and the room did not end")
            }
            (Cause::ExitDidNothing, None) => {
                write!(f, "the player touched the goal, and the room did not end")
            }
            (Cause::TakesNoInput, Some(node)) => {
                write!(f, "the keys did not move the player after it touched `{node}`")
            }
            (Cause::TakesNoInput, None) => write!(f, "the keys did not move the player"),
            (Cause::OutOfTime, _) => {
                write!(f, "the time ran out while the lab looked for a way on")
            }
            (Cause::EndedElsewhere, Some(node)) => {
                write!(f, "the room ended at `{node}`, before the player got to its goal")
            }
            (Cause::EndedElsewhere, None) => {
                write!(f, "the room ended before the player got to its goal")
            }
        }?;
        if *has_guest {
            f.write_str(". The room was run by itself, since no exit of another room was seen to lead to it")?;
        }
        Ok(())
    }
}
