//! This module builds the entries of a picker (a searchable list), and defines what choosing each entry does.

use std::sync::Arc;
use std::time::Duration;

use super::{Choice, Entry, Picker, Status};
use crate::analysis::diagnosis::{COMPLAINTS, Complaint, Remedy};
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::{Action, Context, Scope, commands};
use crate::lab::session::Session;
use crate::lab::{Effect, Lab, Play, Setup, Slider, Tuning, View};
use crate::sim::Controller;
use crate::sim::params::{Group, Move};

/// A level to list, with the name to show for it. If the level failed to load, `level` holds the error.
pub struct Listed {
    pub name: String,
    pub level: Result<(Address, AnnotatedLevel), FormatError>,
}

impl Picker {
    /// Builds the picker for `scope`. In a list of only presets or only levels, the cursor starts on the
    /// current preset or level.
    pub fn of(lab: &Lab, scope: Scope, levels: Vec<Listed>) -> Self {
        let play = lab.play();
        let tuning = play.tuning();
        let mut entries = Vec::new();
        let mut present = None;
        if scope == Scope::Everything {
            entries.extend(command_entries(lab));
            entries.extend(COMPLAINTS.iter().map(remedy_entry));
            entries.extend(slider_entries(lab));
        }
        if scope != Scope::Levels {
            entries.extend(
                tuning.names().iter().map(|name| preset_entry(&tuning.with_preset(name), play)),
            );
            present = Some(Choice::Preset(tuning.name().to_owned()));
        }
        for (index, listed) in levels.into_iter().enumerate() {
            if listed.level.as_ref().is_ok_and(|(address, _)| address == play.transport().address())
            {
                present = Some(Choice::Level(index));
            }
            entries.push(level_entry(index, listed, play));
        }
        entries.sort_by_key(Entry::is_demo);
        let present = present.filter(|_| scope != Scope::Everything);
        let line = entries.iter().position(|entry| Some(&entry.choice) == present.as_ref());
        let mut picker = Self::new(scope, entries);
        picker.point_at(line.unwrap_or(0));
        picker
    }
}

impl Choice {
    pub(in crate::lab) fn take(&self, lab: &mut Lab, at: Duration) {
        let Session { play, screen } = &mut lab.session;
        match *self {
            Self::Command(action @ Action::Move(_)) => {
                play.say(format!("Press {} to do that", play.key_for(action)));
            }
            Self::Command(action) => lab.act(action, at),
            Self::Remedy(complaint) => {
                if let Ok(controller) = Controller::new(play.tuning().params()) {
                    play.try_remedy(complaint, &Remedy::of(complaint, &controller));
                    screen.show(View::World);
                }
            }
            Self::Slider(slider) => {
                screen.show_panels();
                screen.select(slider);
            }
            Self::Preset(ref name) => {
                let outcome = play.choose_preset(name);
                play.warn_if_refused(outcome);
            }
            Self::Level(index) => lab.effects.push(Effect::OpenLevel(index)),
        }
    }
}

fn command_entries(lab: &Lab) -> Vec<Entry> {
    let contexts = lab.editor().map(|_| Context::Editor).into_iter().chain([Context::Lab]);
    let mut entries = Vec::new();
    for command in contexts.flat_map(commands::of) {
        let keys = lab.settings().bindings.keys(command.action).map(|key| key.to_string());
        entries.push(Entry {
            choice: Choice::Command(command.action),
            name: command.title.to_owned(),
            alias: command.name.to_owned(),
            description: String::new(),
            status: Status::Text(keys.collect::<Vec<_>>().join("  ")),
        });
    }
    // List the movement commands last. They work only from their keys, and cannot be run from this list.
    entries.sort_by_key(|entry| matches!(entry.choice, Choice::Command(Action::Move(_))));
    entries
}

fn slider_entries(lab: &Lab) -> impl Iterator<Item = Entry> {
    let moves = Move::ALL.iter().map(|&own| Slider::Group(Group::Move(own)));
    moves.chain(Slider::all()).map(|slider| {
        let reading = slider.read(lab);
        Entry {
            choice: Choice::Slider(slider),
            name: reading.label(),
            alias: reading.key.to_owned(),
            description: reading.feel.to_owned(),
            status: Status::Text(reading.kind.text(reading.value)),
        }
    })
}

fn preset_entry(tuning: &Tuning, play: &Play) -> Entry {
    Entry {
        choice: Choice::Preset(tuning.name().to_owned()),
        name: tuning.title(),
        alias: tuning.name().to_owned(),
        description: tuning.description().to_owned(),
        status: status(tuning, play.setup().level.clone()),
    }
}

fn level_entry(index: usize, Listed { name, level }: Listed, play: &Play) -> Entry {
    let (alias, description, status) = match level {
        Ok((address, level)) => {
            let level = play.sketch_of(&address, level).present().level.clone();
            (level.name().to_owned(), play.with_keys(level.hint()), status(play.tuning(), level))
        }
        Err(error) => {
            (String::new(), error.to_string(), Status::Trouble("does not open".to_owned()))
        }
    };
    Entry { choice: Choice::Level(index), name, alias, description, status }
}

fn remedy_entry(complaint: &'static Complaint) -> Entry {
    Entry {
        choice: Choice::Remedy(complaint),
        name: complaint.name.to_owned(),
        alias: "remedy".to_owned(),
        description: complaint.cure.to_owned(),
        status: Status::Text("try a remedy".to_owned()),
    }
}

fn status(tuning: &Tuning, level: Arc<AnnotatedLevel>) -> Status {
    let missing = level.missing_moves(&tuning.params());
    if !missing.is_empty() {
        return Status::Trouble(format!("needs {}", Move::list(&missing)));
    }
    let setup = tuning.controller().and_then(|controller| Setup::new(controller, level));
    setup
        .map(Box::new)
        .map_or_else(|_| Status::Trouble("the player is too big".to_owned()), Status::Route)
}
