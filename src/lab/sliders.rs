//! The rows of the slider panel. The movement parameters are listed in groups, followed by the settings that
//! have sliders, such as the camera's.

use super::settings::DIALS;
use super::{Detail, Lab, Settings, game};
use crate::sim::dial::{Dial, Kind};
use crate::sim::params::{Group, Move, PARAMS};
use crate::sim::{ParamError, Tile};

/// A row of the panel that can be selected. `Param` holds an index into [`PARAMS`], and `Setting` holds an
/// index into [`DIALS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slider {
    Param(usize),
    Setting(usize),
    /// A number from the files of the user's own game, such as `JUMP_VELOCITY`. It holds an index into the
    /// list of those numbers.
    Linked(usize),
    /// The heading of a group of sliders. If the group belongs to an optional move, such as the dash,
    /// adjusting the heading turns that move on or off. Adjusting any other heading folds or unfolds its
    /// group.
    Group(Group),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    /// The heading of an unfolded group that does not belong to an optional move. This row cannot be
    /// selected.
    Heading(Group),
    Slider(Slider),
    /// The "more sliders" line, under the short list that a new user sees.
    More,
}

/// The most important sliders. A new user sees only these at first.
const FIRST_SLIDERS: [&str; 7] = [
    "jump_height",
    "time_to_apex",
    "distance_to_apex",
    "fall_multiplier",
    "max_speed",
    "accel_time",
    "decel_time",
];

impl Row {
    /// Returns the rows to show. The selected slider is always included, even if its new value has just
    /// turned off the move that it belongs to.
    pub fn all(lab: &Lab) -> Vec<Self> {
        if let Some(lesson) = lab.lesson() {
            return lesson.step().sliders().map(Self::Slider).collect();
        }
        let params = lab.tuning().params();
        let selected = lab.screen().selected();
        if lab.screen().detail() < Detail::Everything {
            // A preset sets either `time_to_apex` or `distance_to_apex`. Show only the one that it sets.
            let is_given = |slider: &Slider| !matches!(*slider, Slider::Param(index) if !params.states(&PARAMS[index]));
            let sliders = FIRST_SLIDERS.into_iter().filter_map(Slider::with_key);
            let sliders = sliders.filter(|slider| is_given(slider) || *slider == selected);
            return sliders.map(Self::Slider).chain([Self::More]).collect();
        }
        let base = lab.tuning().numbers().base;
        let is_spare = |param| params.spares(param) && base.spares(param);
        let is_wanted = |&slider: &Slider| {
            slider == selected
                || !matches!(slider, Slider::Param(index) if is_spare(&PARAMS[index]))
        };
        let mut rows = Vec::new();
        let of_game = lab.game.sliders().map(Slider::group);
        let mut groups: Vec<_> =
            of_game.chain(Group::all()).chain(DIALS.iter().map(|dial| dial.group)).collect();
        groups.dedup();
        for group in groups {
            let is_inside = selected.group() == group;
            let is_absent = |tiles: &[Tile]| !tiles.iter().any(|&tile| lab.level().has(tile));
            if !is_inside && group.tiles().is_some_and(is_absent) {
                continue;
            }
            let heading = Slider::Group(group);
            let is_off = group.as_move().is_some_and(|own| !own.is_on(&params));
            let is_open =
                (!is_off && !lab.screen().is_folded(group)) || (is_inside && selected != heading);
            let is_plain = is_open && group.as_move().is_none() && selected != heading;
            rows.push(if is_plain { Self::Heading(group) } else { Self::Slider(heading) });
            rows.extend(
                lab.game
                    .sliders()
                    .chain(Slider::all())
                    .filter(|slider| is_open && slider.group() == group && is_wanted(slider))
                    .map(Self::Slider),
            );
        }
        rows
    }
}

/// Everything that is needed to draw a slider.
pub struct Reading {
    pub key: &'static str,
    pub group: Group,
    pub feel: &'static str,
    pub kind: Kind,
    pub value: f32,
    pub origin: Origin,
    /// False if the value currently has no effect. That happens if it belongs to a move that is off, if the
    /// chosen style of jump cut does not use it, if it is calculated from another value, or if it is an
    /// assist such as coyote time and forgiveness is turned off.
    pub has_effect: bool,
    /// The value that the ghost (the second player, used for comparison) has for this parameter, if that
    /// differs from `value`.
    pub ghost: Option<f32>,
}

/// Where a slider's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    File,
    Tweak,
    Recording,
}

impl Slider {
    /// Returns the slider of every parameter and setting. Headings and the numbers of the user's game are not
    /// included.
    pub fn all() -> impl Iterator<Item = Self> {
        let params = (0..PARAMS.len()).map(Self::Param);
        params.chain((0..DIALS.len()).map(Self::Setting))
    }

    pub fn with_key(key: &str) -> Option<Self> {
        Self::all().find(|slider| slider.key() == key)
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Param(index) => PARAMS[index].key,
            Self::Setting(index) => DIALS[index].key,
            Self::Linked(_) => game::KEY,
            Self::Group(group) => group.title(),
        }
    }

    pub(super) fn matters_most(self) -> bool {
        FIRST_SLIDERS.contains(&self.key())
    }

    /// Whether moving the selection by `steps` would go past either end of the list that is shown.
    pub(super) fn steps_out(self, lab: &Lab, steps: i32) -> bool {
        let rows = Row::all(lab);
        let index = rows.iter().position(|&row| row == Row::Slider(self));
        let next = index.and_then(|index| rows.get(index.checked_add_signed(steps as isize)?));
        !matches!(next, Some(Row::Slider(_)))
    }

    /// Returns the slider that is `steps` places further down the panel. The list wraps round.
    pub(super) fn stepped(self, lab: &Lab, steps: i32) -> Self {
        let rows = Row::all(lab).into_iter();
        let sliders: Vec<_> = rows
            .filter_map(|row| if let Row::Slider(slider) = row { Some(slider) } else { None })
            .collect();
        let index = sliders.iter().position(|&slider| slider == self).unwrap_or(0) as i32;
        sliders[(index + steps).rem_euclid(sliders.len() as i32) as usize]
    }

    pub fn group(self) -> Group {
        match self {
            Self::Param(index) => PARAMS[index].group,
            Self::Setting(index) => DIALS[index].group,
            Self::Linked(_) => game::GROUP,
            Self::Group(group) => group,
        }
    }

    /// If this row is the heading of an optional move, such as the dash, returns that move.
    pub fn as_move(self) -> Option<Move> {
        self.group().as_move().filter(|_| matches!(self, Self::Group(_)))
    }

    pub fn read(self, lab: &Lab) -> Reading {
        let settings = lab.settings();
        let saved = lab.preferences.saved();
        match self {
            Self::Param(index) => Reading::of_param(lab, index),
            Self::Setting(index) => {
                let is_saved = Settings::saves(self.group());
                Reading::of(&DIALS[index], settings, if is_saved { saved } else { settings })
            }
            Self::Linked(index) => match lab.game.linked() {
                Some(linked) => linked.read(index, lab.play()),
                None => Reading::of_group(lab, game::GROUP),
            },
            Self::Group(group) => Reading::of_group(lab, group),
        }
    }

    pub(super) fn parse(self, text: &str) -> Result<f32, ParamError> {
        match self {
            Self::Group(group) => Err(ParamError::new(
                &[],
                format!("{} is a heading, so it has no value to type", group.title()),
            )),
            Self::Param(index) => PARAMS[index].parse(text),
            Self::Setting(index) => DIALS[index].parse(text),
            Self::Linked(_) => game::parse(text),
        }
    }
}

/// The jump's height is selected at first, since that is what a newcomer wants to change.
impl Default for Slider {
    fn default() -> Self {
        Self::with_key("jump_height").unwrap_or(Self::Param(0))
    }
}

impl Reading {
    /// The slider's label, which is `key` with spaces in place of underscores.
    pub fn label(&self) -> String {
        self.key.replace('_', " ")
    }

    fn of<T>(dial: &Dial<T>, target: &T, saved: &T) -> Self {
        let Dial { key, group, feel, kind, get, .. } = *dial;
        let value = get(target);
        let origin = if value == get(saved) { Origin::File } else { Origin::Tweak };
        Self { key, group, feel, kind, value, origin, has_effect: true, ghost: None }
    }

    fn of_group(lab: &Lab, group: Group) -> Self {
        let numbers = lab.tuning().numbers();
        let (words, is_on, feel): (&[_], _, _) = match group.as_move() {
            Some(own) => (&["off", "on"], own.is_on(&numbers.in_play()), own.feel()),
            None => (&["folded", "open"], !lab.screen().is_folded(group), "A group of sliders"),
        };
        let is_tweaked = numbers.tweaks().any(|param| param.group == group);
        Self {
            key: group.title(),
            group,
            feel,
            kind: Kind::Choice(words),
            value: f32::from(is_on),
            origin: if is_tweaked { Origin::Tweak } else { Origin::File },
            has_effect: is_on,
            ghost: None,
        }
    }

    fn of_param(lab: &Lab, index: usize) -> Self {
        let param = &PARAMS[index];
        let numbers = lab.tuning().numbers();
        let params = numbers.in_play();
        let reading = Self::of(param, &params, &numbers.base);
        let origin = if params.changes(&numbers.own, param) {
            Origin::Recording
        } else if params.changes(&numbers.base, param) {
            Origin::Tweak
        } else {
            Origin::File
        };
        let is_in_force = (param.get)(lab.controller().params()) == reading.value;
        let ghost = lab.play().ghost().map(|ghost| (param.get)(ghost.controller().params()));
        Self {
            origin,
            has_effect: params.states(param) && params.uses(param) && is_in_force,
            ghost: ghost.filter(|&value| value != reading.value),
            ..reading
        }
    }
}
