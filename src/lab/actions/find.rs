//! Finding a command, a slider, a preset or a level by name.

use std::sync::Arc;
use std::time::Duration;

use crate::analysis::diagnosis::{COMPLAINTS, Complaint};
use crate::formats::script::Address;
use crate::formats::{AnnotatedLevel, FormatError};
use crate::input::{Action, Context, Scope, commands};
use crate::lab::picker::{Choice, Entry, Picker, Status};
use crate::lab::{Effect, Knob, Lab, Overlay, Setup, Tuning};
use crate::sim::params::{Group, Move};

/// A level that can be opened, under the name that the user knows it by.
pub struct Listed {
    pub name: String,
    pub level: Result<(Address, AnnotatedLevel), FormatError>,
}

impl Lab {
    pub(super) fn open_picker(&mut self, scope: Scope) {
        self.session.transport.let_go();
        match scope {
            Scope::Presets => self.show_picker(scope, Vec::new()),
            Scope::Everything | Scope::Levels => self.effects.push(Effect::ListLevels(scope)),
        }
    }

    pub fn show_picker(&mut self, scope: Scope, levels: Vec<Listed>) {
        let mut entries = Vec::new();
        let mut present = 0;
        if scope == Scope::Everything {
            entries.extend(self.command_entries());
            entries.extend(COMPLAINTS.iter().map(remedy_entry));
            entries.extend(self.slider_entries());
        }
        if scope != Scope::Levels {
            let tuning = &self.session.tuning;
            entries.extend(
                tuning.names().iter().map(|name| self.preset_entry(&tuning.with_preset(name))),
            );
            present = entries
                .iter()
                .position(|entry| entry.alias == self.session.tuning.name())
                .unwrap_or(0);
        }
        for (index, listed) in levels.into_iter().enumerate() {
            if listed
                .level
                .as_ref()
                .is_ok_and(|(address, _)| address == self.session.transport.address())
            {
                present = index;
            }
            entries.push(self.level_entry(index, listed));
        }
        entries.sort_by_key(Entry::is_demo);
        let mut picker = Picker::new(scope, entries);
        picker.point_at(if scope == Scope::Everything { 0 } else { present });
        self.session.screen.open(Overlay::Picker(picker));
    }

    fn command_entries(&self) -> Vec<Entry> {
        let contexts = self.editor().map(|_| Context::Editor).into_iter().chain([Context::Lab]);
        let mut entries = Vec::new();
        for command in contexts.flat_map(commands::of) {
            let keys = self.settings.bindings.keys(command.action).map(|key| key.to_string());
            entries.push(Entry {
                choice: Choice::Command(command.action),
                name: command.title.to_owned(),
                alias: command.name.to_owned(),
                description: String::new(),
                status: Status::Text(keys.collect::<Vec<_>>().join("  ")),
            });
        }
        // Moving the box needs a key to be held, so those come last.
        entries.sort_by_key(|entry| matches!(entry.choice, Choice::Command(Action::Move(_))));
        entries
    }

    fn slider_entries(&self) -> impl Iterator<Item = Entry> {
        let moves = Move::ALL.iter().map(|&own| Knob::Group(Group::Move(own)));
        moves.chain(Knob::all()).map(|knob| {
            let reading = knob.read(self);
            let value = reading.kind.text(reading.value);
            Entry {
                choice: Choice::Slider(knob),
                name: reading.label(),
                alias: reading.key.to_owned(),
                description: reading.feel.to_owned(),
                status: Status::Text(match knob {
                    Knob::Group(_) => value,
                    _ => format!("{} = {value}", reading.key),
                }),
            }
        })
    }

    fn preset_entry(&self, tuning: &Tuning) -> Entry {
        Entry {
            choice: Choice::Preset(tuning.name().to_owned()),
            name: tuning.title(),
            alias: tuning.name().to_owned(),
            description: tuning.description().to_owned(),
            status: status(tuning, self.session.in_play.setup().level.clone()),
        }
    }

    fn level_entry(&self, index: usize, Listed { name, level }: Listed) -> Entry {
        let (alias, description, status) = match level {
            Ok((address, level)) => {
                let level = self.sketch_of(&address, level).present().level.clone();
                (
                    level.name().to_owned(),
                    self.with_keys(level.hint()),
                    status(&self.session.tuning, level),
                )
            }
            Err(error) => {
                (String::new(), error.to_string(), Status::Trouble("does not open".to_owned()))
            }
        };
        Entry { choice: Choice::Level(index), name, alias, description, status }
    }

    pub(super) fn choose(&mut self, picker: Picker, at: Duration) {
        let Some(entry) = picker.chosen() else {
            return self.session.screen.open(Overlay::Picker(picker));
        };
        match &entry.choice {
            &Choice::Command(action @ Action::Move(_)) => {
                self.say(format!("Press {} to do that", self.key_for(action)));
            }
            &Choice::Command(action) => self.act(action, at),
            &Choice::Remedy(complaint) => self.answer_complaint(complaint),
            &Choice::Slider(knob) => {
                self.session.screen.show_panels();
                self.session.screen.select(knob);
            }
            Choice::Preset(name) => {
                let outcome = self.retune(self.session.tuning.with_preset(name));
                self.describe_preset();
                self.warn_if_refused(outcome);
            }
            &Choice::Level(index) => self.effects.push(Effect::OpenLevel(index)),
        }
    }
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
        .map_or_else(|_| Status::Trouble("the body does not fit".to_owned()), Status::Unknown)
}
