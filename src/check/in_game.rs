//! What the game itself made of a room, and how that changes the room's report.

use std::fmt;

use itertools::Itertools;

use super::{Bearing, Code, Finding, Report};
use crate::formats::{AnnotatedLevel, Doubt, printable};
use crate::game::godot::room::play::{Cause, Outcome, Played, Remark, Stop};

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
    pub fn take_last_word(&mut self, played: Result<Played, InGame>, level: &AnnotatedLevel) {
        let (outcome, remarks) = match played {
            Ok(Played { outcome, remarks }) => (Ok(outcome), remarks),
            Err(cause) => (Err(cause), Vec::new()),
        };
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
        let finding = |remark| Finding { code: Code::RemarkInGame(remark), place: None };
        self.findings.extend(remarks.into_iter().map(finding));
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
            Self::IdleExit(_) => true,
            Self::OutOfReach { .. } => level.needs.reach.is_empty(),
            Self::Doubt(..) | Self::NoRoute | Self::Impossible | Self::CutShort => {
                !asks_for_windows
            }
            _ => false,
        }
    }
}

impl fmt::Display for InGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoScene => write!(f, "it was not played, because it is not a Godot scene"),
            Self::NoGoal => write!(f, "it was not played, because it has no exit and no pickups"),
            Self::DidNotRun(cause) => write!(f, "the room could not be played: {cause}"),
            Self::Stopped(stop) => match stop.pickups_left {
                0 => write!(f, "{}", what_stopped(stop)),
                1 => write!(f, "{}, with 1 pickup left", what_stopped(stop)),
                left => write!(f, "{}, with {left} pickups left", what_stopped(stop)),
            },
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RunAlone => write!(
                f,
                "the room was run by itself, because no exit of another room was seen to lead to it"
            ),
            Self::NewGround { key, node } => {
                let key = key.trim_start_matches("key:");
                write!(
                    f,
                    "the key {key} makes `{node}` solid, and feellab does not play with that key"
                )
            }
        }
    }
}

fn what_stopped(Stop { cause, node, next_floor, said, .. }: &Stop) -> String {
    let naming = |words: &str| node.as_ref().map(|node| format!(" {words} `{node}`"));
    let naming = |words| naming(words).unwrap_or_default();
    match (cause, node, next_floor) {
        (Cause::Died, ..) => format!("the player died{}", naming("after touching")),
        (Cause::Fell, ..) => format!("the player fell{} and died", naming("from")),
        (Cause::Sent, ..) => {
            format!("the game put the player somewhere else{}", naming("after it touched"))
        }
        (Cause::NoWayOn, _, Some(way)) => format!(
            "the way goes on {}, and no move was found that gets there{}",
            in_words(*way),
            naming("past")
        ),
        (Cause::Blocked | Cause::NoWayOn, Some(node), _) => format!("`{node}` stopped the player"),
        (Cause::Blocked, None, _) => {
            "the player did not move as the lab expected, and got no further".to_owned()
        }
        (Cause::NoWayOn, None, None) => {
            "no way on was found for the player, in the lab or by trial and error".to_owned()
        }
        (Cause::ExitDidNothing, ..) => {
            let exit = node.as_ref().map_or("the goal".to_owned(), |node| format!("`{node}`"));
            let said = said.as_ref().map(|text| format!(". The game said \"{}\"", printable(text)));
            format!(
                "the player touched {exit}, and the room did not end{}",
                said.unwrap_or_default()
            )
        }
        (Cause::PickupStayed, ..) => {
            format!("a pickup did not go{}", naming("when the player touched"))
        }
        (Cause::TakesNoInput, ..) => {
            format!("the keys did not move the player{}", naming("after it touched"))
        }
        (Cause::OutOfTime, ..) => "the time ran out".to_owned(),
        (Cause::EndedElsewhere, ..) => {
            format!("the room ended{} before the player got to its goal", naming("at"))
        }
    }
}

/// A way of so many pixels to the right and down.
fn in_words([right, down]: [f32; 2]) -> String {
    let across = (right.abs(), if right < 0.0 { "to the left" } else { "to the right" });
    let along = (down.abs(), if down < 0.0 { "higher" } else { "lower" });
    let longer = across.0.max(along.0);
    let parts = [across, along].into_iter().filter(|&(pixels, _)| pixels >= longer / 20.0);
    parts.map(|(pixels, side)| format!("{pixels:.0} px {side}")).join(" and ")
}
