//! Levels of any kind, ours or another tool's.
//!
//! A reader in `read` says what a file holds, as a `Picture`. `meaning` decides what each thing in
//! it is, `paint` draws that onto a `Plan`, and `ends` gives the plan a spawn and a goal. Each
//! thing gets a `Note` in the level, which says what it became and any doubt about that.

mod decided;
mod discover;
mod disk;
mod ends;
pub mod game_table;
mod links;
pub mod manifest;
mod meaning;
mod neighbours;
mod options;
mod paint;
mod picture;
mod pieces;
mod plan;
mod read;
mod shape;
pub mod survey;
#[cfg(test)]
mod tests;
mod transform;
pub mod words;

use std::path::Path;

pub use discover::{PassedOver, discover};
pub use disk::{Disk, Read, path_from};
pub use meaning::UNNAMED;
pub use options::{Link, Mapping, Options, ReadAs};
pub use read::godot::facts::{self as godot_facts};
pub use read::{EXTENSIONS, refusal};

use crate::formats::{AnnotatedLevel, FormatError, printable};
use crate::sim::dial::did_you_mean_or_list;
use neighbours::Opening;
use plan::Plan;
use read::{Room, RoomSource};

/// The rooms of one file. Most files have one.
pub struct Project {
    rooms: Vec<Room>,
}

impl Project {
    pub fn open(
        path: &Path,
        text: &str,
        options: &Options,
        read: Read,
    ) -> Result<Self, FormatError> {
        let rooms = read::rooms(path, text, options, read)?;
        if rooms.is_empty() {
            return Err(FormatError::new(None, "the project has no levels"));
        }
        Ok(Self { rooms })
    }

    /// The name of each room, if the format names them.
    pub fn room_names(&self) -> Vec<&str> {
        self.rooms.iter().filter_map(|room| room.name.as_deref()).collect()
    }

    /// The rooms that `wanted` names. With none wanted, the first.
    pub fn choose(&self, wanted: &[String]) -> Result<Vec<usize>, FormatError> {
        let names = self.room_names();
        if wanted.is_empty() || names.is_empty() {
            return Ok(vec![0]);
        }
        choose(&names.into_iter().map(|name| vec![name]).collect::<Vec<_>>(), wanted)
    }

    pub fn level(
        &self,
        room: usize,
        options: &Options,
        read: Read,
    ) -> Result<AnnotatedLevel, FormatError> {
        if let RoomSource::Own(level) = &self.rooms[room].source {
            return own_level(level, options);
        }
        let mut plan = self.plan(room, options, read)?;
        let openings = if ends::needs_openings(&plan, options) {
            self.openings(room, &plan, options, read)?
        } else {
            Vec::new()
        };
        let mut level =
            ends::settle(&mut plan, &openings, options).map_err(|error| self.blame(room, error))?;
        level.name.clone_from(&self.rooms[room].title);
        let mut level = AnnotatedLevel::from(level);
        level.source.room = (self.rooms.len() > 1).then_some([room + 1, self.rooms.len()]);
        level.source.notes = plan.take_notes().collect();
        level.source.assumed = plan.assumed;
        level.source.warning = plan.warning;
        level.source.surveyed = plan.surveyed;
        level.source.coordinates = plan.coordinates;
        level.source.objects = plan.landmarks.into_iter().map(|landmark| landmark.object).collect();
        level.ask_for_pickups_without_exit();
        Ok(level)
    }

    /// Takes from `wanted` the names that a room has, and adds to `known` those that it might have
    /// meant.
    pub fn strike_off(
        &self,
        wanted: &mut Vec<String>,
        known: &mut Vec<String>,
        read: Read,
    ) -> Result<(), FormatError> {
        for room in &self.rooms {
            if wanted.is_empty() {
                break;
            }
            let picture = room.source.picture(read)?;
            let names = picture.names();
            wanted.retain(|wanted| {
                !names.iter().any(|name| crate::formats::names::is_called(name, wanted))
            });
            known.extend(names.into_iter().map(str::to_owned));
        }
        Ok(())
    }

    pub fn is_own(&self) -> bool {
        matches!(self.rooms[0].source, RoomSource::Own(_))
    }

    fn plan(&self, room: usize, options: &Options, read: Read) -> Result<Plan, FormatError> {
        let plan = self.rooms[room]
            .source
            .picture(read)
            .and_then(|picture| paint::paint(&picture, options));
        plan.map_err(|error| self.blame(room, error))
    }

    /// The ways to a room's neighbours, from the one nearest to the project's first room.
    fn openings(
        &self,
        room: usize,
        plan: &Plan,
        options: &Options,
        read: Read,
    ) -> Result<Vec<Opening>, FormatError> {
        let sites: Vec<_> = self.rooms.iter().map(|room| room.site).collect();
        let Some(here) = sites[room] else { return Ok(Vec::new()) };
        let depths = neighbours::depths(&sites);
        let mut others: Vec<_> = (0..sites.len()).collect();
        others.sort_by_key(|&other| depths[other]);
        let mut openings = Vec::new();
        for other in others {
            let Some(its_site) = sites[other] else { continue };
            let Some(side) = here.side_towards(its_site) else { continue };
            let beyond = self.plan(other, options, read)?;
            let places = neighbours::passage((plan, here), side, (&beyond, its_site));
            if !places.is_empty() {
                // Rooms may touch without a way between them, so the only way in is the way back.
                let leads_back = openings.is_empty() && depths[room] > 0;
                openings.push(Opening {
                    neighbour: self.rooms[other].title.clone(),
                    side,
                    places,
                    leads_back,
                });
            }
        }
        Ok(openings)
    }

    fn blame(&self, room: usize, error: FormatError) -> FormatError {
        let room = &self.rooms[room];
        match (&room.file, &room.name) {
            (Some(file), _) => error.in_file(file.display()),
            (None, Some(name)) if self.rooms.len() > 1 => error.about(name),
            _ => error,
        }
    }
}

/// The indices of the rooms that are wanted, each by one of its names or by a pattern.
pub fn choose(rooms: &[Vec<&str>], wanted: &[String]) -> Result<Vec<usize>, FormatError> {
    let those = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..rooms.len()).filter(|&room| rooms[room].iter().any(|name| fits(name))).collect()
    };
    let mut chosen = Vec::new();
    for wanted in wanted {
        // A name that cannot be typed goes by the way that it is shown.
        let mut found = those(&|name| name == wanted || printable(name) == *wanted);
        if found.is_empty() {
            let lower = wanted.to_lowercase();
            let pattern = glob::Pattern::new(&lower).ok();
            found = those(&|name| {
                let name = name.to_lowercase();
                name == lower || pattern.as_ref().is_some_and(|pattern| pattern.matches(&name))
            });
        }
        if found.is_empty() {
            let names: Vec<_> = rooms.iter().map(|names| names[0]).collect();
            let fix = did_you_mean_or_list(wanted, &names);
            return Err(FormatError::new(None, format!("there is no level `{wanted}`{fix}")));
        }
        chosen.extend(found);
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}

fn own_level(own: &AnnotatedLevel, options: &Options) -> Result<AnnotatedLevel, FormatError> {
    if options.from.is_none() && options.to.is_none() {
        return Ok(own.clone());
    }
    let mut plan = Plan::of_level(own)?;
    let mut level = own.with_map(ends::settle(&mut plan, &[], options)?);
    level.source.notes = plan.take_notes().filter(|note| note.reading.doubt.is_some()).collect();
    Ok(level)
}

/// The id that a Unity `.meta` file gives its asset.
pub fn unity_guid(meta: &str) -> Option<String> {
    Some(meta.lines().find_map(|line| line.strip_prefix("guid: "))?.trim().to_owned())
}
