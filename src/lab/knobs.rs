//! The rows of the panel: the parameters, then the camera and the input delay.

use super::camera::Pace;
use super::settings::{CAMERA, INPUT_DELAY};
use super::{Lab, Undo};
use crate::sim::dial::{Dial, Kind};
use crate::sim::params::PARAMS;

/// A row of the panel. The index is into [`PARAMS`] or [`CAMERA`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knob {
    Param(usize),
    Camera(usize),
    InputDelay,
}

/// All that there is to show about a knob.
pub struct Reading {
    pub key: &'static str,
    pub label: &'static str,
    pub group: &'static str,
    pub feel: &'static str,
    pub kind: Kind,
    pub value: f32,
    pub is_unsaved: bool,
    /// False if it is worked out from its twin, switched off, or of no use to the cut style.
    pub has_effect: bool,
    /// B's value, where it differs.
    pub ghost: Option<f32>,
}

impl Knob {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..PARAMS.len())
            .map(Self::Param)
            .chain((0..CAMERA.len()).map(Self::Camera))
            .chain([Self::InputDelay])
    }

    /// The jump's height, since that is what a newcomer wants to change first.
    pub(super) fn first() -> Self {
        Self::Param(PARAMS.iter().position(|param| param.key == "jump_height").unwrap_or(0))
    }
}

impl Reading {
    fn of<T>(dial: &Dial<T>, target: &T, saved: &T) -> Self {
        let Dial { key, label, group, feel, kind, get, .. } = *dial;
        let value = get(target);
        Self {
            key,
            label,
            group,
            feel,
            kind,
            value,
            is_unsaved: value != get(saved),
            has_effect: true,
            ghost: None,
        }
    }
}

impl Lab {
    pub fn read(&self, knob: Knob) -> Reading {
        match knob {
            Knob::Param(index) => {
                let (param, params, base) =
                    (&PARAMS[index], self.tuning.params(), self.tuning.base());
                let reading = Reading::of(param, &params, &base);
                let is_in_force = (param.get)(self.controller().params()) == reading.value;
                let ghost = self.ghost.as_ref().map(|ghost| (param.get)(ghost.controller.params()));
                Reading {
                    is_unsaved: params.changes(&base, param),
                    has_effect: params.states(param) && params.uses(param) && is_in_force,
                    ghost: ghost.filter(|&value| value != reading.value),
                    ..reading
                }
            }
            Knob::Camera(index) => {
                Reading::of(&CAMERA[index], &self.settings.camera, &self.saved_settings.camera)
            }
            Knob::InputDelay => Reading::of(&INPUT_DELAY, &self.settings, &self.settings),
        }
    }

    pub(super) fn select(&mut self, steps: i32) {
        let knobs: Vec<_> = Knob::all().collect();
        let index = knobs.iter().position(|&knob| knob == self.selected).unwrap_or(0) as i32;
        self.selected = knobs[(index + steps).rem_euclid(knobs.len() as i32) as usize];
    }

    pub(super) fn adjust(&mut self, steps: i32) {
        let Reading { kind, value, .. } = self.read(self.selected);
        self.undoably(|lab| lab.turn(lab.selected, kind.stepped(value, steps)));
    }

    pub(super) fn enter_value(&mut self, text: &str) {
        let value = match self.selected {
            Knob::Param(index) => PARAMS[index].parse(text),
            Knob::Camera(index) => CAMERA[index].parse(text),
            Knob::InputDelay => INPUT_DELAY.parse(text),
        };
        match value {
            Ok(value) => self.undoably(|lab| lab.turn(lab.selected, value)),
            Err(error) => self.warn(error),
        }
    }

    pub(super) fn reset(&mut self) {
        self.undoably(|lab| match lab.selected {
            Knob::Param(index) => {
                let mut params = lab.tuning.params();
                params.copy(&PARAMS[index], &lab.tuning.base());
                lab.retune(lab.tuning.with_params(params));
            }
            Knob::Camera(index) => {
                lab.turn(lab.selected, (CAMERA[index].get)(&lab.saved_settings.camera));
            }
            Knob::InputDelay => lab.turn(lab.selected, (INPUT_DELAY.get)(&lab.saved_settings)),
        });
    }

    pub(super) fn turn(&mut self, knob: Knob, value: f32) {
        self.notice = None;
        match knob {
            Knob::Param(index) => {
                let mut params = self.tuning.params();
                (PARAMS[index].set)(&mut params, value);
                self.retune(self.tuning.with_params(params));
            }
            Knob::Camera(index) => {
                (CAMERA[index].set)(&mut self.settings.camera, value);
                self.follow(Pace::AtOnce);
            }
            Knob::InputDelay => (INPUT_DELAY.set)(&mut self.settings, value),
        }
    }

    /// Makes a change to the selected knob, and remembers how to take it back.
    pub(super) fn undoably(&mut self, change: impl FnOnce(&mut Self)) {
        let (knob, params, value) =
            (self.selected, self.tuning.params(), self.read(self.selected).value);
        change(self);
        match knob {
            Knob::Param(index) if self.tuning.params() != params => {
                self.remember(Undo::Param {
                    preset: self.tuning.name().to_owned(),
                    param: &PARAMS[index],
                    before: params,
                });
            }
            _ if self.read(knob).value != value => {
                self.remember(Undo::Setting { knob, before: value });
            }
            _ => {}
        }
    }

    pub(super) fn undo(&mut self) {
        match self.undo.pop() {
            Some(Undo::Param { preset, param, before }) => {
                let tuning = self.tuning.with_preset(&preset);
                let mut params = tuning.params();
                params.copy(param, &before);
                if self.retune(tuning.with_params(params)) {
                    self.say(format!("Undone: {} is {} again", param.key, param.text(&params)));
                }
            }
            Some(Undo::Setting { knob, before }) => {
                self.turn(knob, before);
                let Reading { key, kind, .. } = self.read(knob);
                self.say(format!("Undone: {key} is {} again", kind.text(before)));
            }
            Some(Undo::Future { take, cursor }) => self.restore_future(take, cursor),
            None => self.say("Nothing to undo"),
        }
    }

    /// Goes to the next preset whose body fits the level.
    pub(super) fn switch_preset(&mut self, direction: i32) {
        if self
            .tuning
            .others(direction)
            .iter()
            .any(|name| self.retune(self.tuning.with_preset(name)))
        {
            let (title, description) = (self.tuning.title(), self.tuning.description());
            self.say(if description.is_empty() {
                title
            } else {
                format!("{title}: {description}")
            });
        }
    }

    pub(super) fn toggle_forgiveness(&mut self) {
        self.forgiving = !self.forgiving;
        self.retune(self.tuning.clone());
        self.say(if self.forgiving {
            "Forgiveness is on"
        } else {
            "Forgiveness is off: no coyote time, buffer or corner correction"
        });
    }
}
