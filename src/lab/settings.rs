//! The user's settings for the lab itself, such as the theme, camera and key bindings, and the file that
//! stores them. No setting affects the physics.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::feedback::Feedback;
use crate::formats::FormatError;
use crate::formats::save::TableEdit;
use crate::formats::table::{Document, Entry};
use crate::input::{Bindings, Context, Key, commands};
use crate::sim::dial::Audience::Everyone;
use crate::sim::dial::Range::Between;
use crate::sim::dial::Unit::{Count, Seconds, Tiles, Times};
use crate::sim::dial::{Dial, Kind, number};
use crate::sim::params::Group;

/// The versions of the settings format that can be read.
const FORMATS: RangeInclusive<u32> = 1..=1;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// If this is `None`, the `NO_COLOR` environment variable decides the theme.
    pub theme: Option<Theme>,
    pub glyphs: Glyphs,
    /// The zoom level, from 1 to 3. With 0, the lab picks the largest zoom that still shows enough of the
    /// level.
    pub zoom: u8,
    pub mouse: bool,
    pub sticky: bool,
    pub fps: u32,
    pub picture: Picture,
    /// Whether the lab may ask the terminal to confirm which frames have arrived.
    pub queries: bool,
    pub input_delay_ms: u32,
    pub camera: CameraTuning,
    pub feedback: Feedback,
    /// The name of the preset that the lab starts with. It is ignored if no such preset exists.
    pub preset: Option<String>,
    /// The path of the Godot program that was last given with `--godot`.
    pub godot: Option<String>,
    pub bindings: Bindings,
}

/// The settings in use, and the settings as they are saved in the file.
pub struct Preferences {
    pub(super) in_use: Settings,
    saved: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraTuning {
    /// The width and height, in tiles, of the area in which the player can move without moving the camera.
    pub dead_zone: f32,
    pub look_ahead: f32,
    /// The time constant, in seconds, of the exponential smoothing with which the camera follows the player.
    pub smoothing: f32,
    pub follow_on_landing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Theme {
    /// Colours that suit a dark or a light background
    Color,
    /// Only bold, dim and reverse
    Mono,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Glyphs {
    /// 2 × 4 dots a cell
    Braille,
    /// 2 × 2 blocks a cell, for fonts without braille
    Blocks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Picture {
    /// Use `thrifty` while the connection is too slow for `full`
    Auto,
    /// Scroll smoothly, and draw trails and dust
    Full,
    /// Move the camera a screen at a time, and leave out trails and dust, for a slow link
    Thrifty,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: None,
            glyphs: Glyphs::Braille,
            zoom: 0,
            mouse: true,
            sticky: false,
            fps: 60,
            picture: Picture::Auto,
            queries: true,
            input_delay_ms: 0,
            camera: CameraTuning {
                dead_zone: 2.0,
                look_ahead: 2.0,
                smoothing: 0.1,
                follow_on_landing: true,
            },
            feedback: Feedback {
                squash: 0.35,
                stretch: 0.3,
                dust: 4.0,
                dash_trail: 0.2,
                death_time: 0.35,
            },
            preset: None,
            godot: None,
            bindings: Bindings::default(),
        }
    }
}

/// Builds a [`Dial`] (the definition of a slider) for a number in the `camera` or `feedback` table of the
/// settings.
macro_rules! setting {
    ($group:expr, $table:ident.$field:ident, $unit:expr, $most:literal, $slider:expr, $feel:literal) => {
        Dial {
            key: stringify!($field),
            group: $group,
            audience: Everyone,
            feel: $feel,
            kind: number($unit, Between(0.0, $most), $slider),
            get: |settings| settings.$table.$field,
            set: |settings, value| settings.$table.$field = value,
        }
    };
}

const CAMERA: Group = Group::Settings("Camera");
const FEEDBACK: Group = Group::Settings("Feedback");

/// The groups of sliders that are saved to the settings file. Each group is saved in the TOML table of the
/// same name.
const TABLES: [Group; 2] = [CAMERA, FEEDBACK];

/// The settings that have sliders.
#[rustfmt::skip]
pub static DIALS: [Dial<Settings>; 10] = [
    setting!(CAMERA, camera.dead_zone, Tiles, 100.0, [0.0, 12.0, 0.5],
        "How far the player can move before the camera follows"),
    setting!(CAMERA, camera.look_ahead, Tiles, 100.0, [0.0, 8.0, 0.5],
        "How far the camera looks ahead in the direction you run"),
    setting!(CAMERA, camera.smoothing, Seconds, 10.0, [0.0, 0.6, 0.02],
        "How long the camera takes to catch up. At 0 it never lags"),
    Dial {
        key: "follow_on_landing", group: CAMERA, audience: Everyone,
        feel: "The camera keeps its height until you land from a jump",
        kind: Kind::Flag,
        get: |settings| f32::from(settings.camera.follow_on_landing),
        set: |settings, flag| settings.camera.follow_on_landing = flag != 0.0,
    },
    setting!(FEEDBACK, feedback.squash, Times, 0.8, [0.0, 0.8, 0.05],
        "How much the player is squashed on landing. 0 is off"),
    setting!(FEEDBACK, feedback.stretch, Times, 2.0, [0.0, 1.0, 0.05],
        "How much the player is stretched on take-off. 0 is off"),
    setting!(FEEDBACK, feedback.dust, Count, 100.0, [0.0, 12.0, 1.0],
        "How many specks of dust a take-off or a landing throws up"),
    setting!(FEEDBACK, feedback.dash_trail, Seconds, 10.0, [0.0, 0.6, 0.05],
        "How long the trail behind a dash stays visible"),
    setting!(FEEDBACK, feedback.death_time, Seconds, 10.0, [0.0, 1.0, 0.05],
        "How long the camera stays on the place where you died"),
    INPUT_DELAY,
];

/// This slider is only for trying out lag, so it is never saved.
const INPUT_DELAY: Dial<Settings> = Dial {
    key: "input_delay",
    group: Group::Settings("Input"),
    audience: Everyone,
    feel: "Delays your keys by this many ms, to show how lag feels",
    kind: number(Count, Between(0.0, 1000.0), [0.0, 200.0, 10.0]),
    get: |settings| settings.input_delay_ms as f32,
    set: |settings, ms| settings.input_delay_ms = ms as u32,
};

fn dials_of(table: &str) -> impl Iterator<Item = &'static Dial<Settings>> {
    DIALS.iter().filter(move |dial| dial.group.title().eq_ignore_ascii_case(table))
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        const KEYS: &[&str] = &[
            "preset",
            "godot",
            "theme",
            "glyphs",
            "zoom",
            "mouse",
            "sticky",
            "fps",
            "picture",
            "queries",
            "input_delay",
            "camera",
            "feedback",
            "bindings",
        ];
        let mut settings = Self::default();
        for entry in Document::parse(text, FORMATS)?.entries() {
            let table = || {
                entry
                    .table()
                    .ok_or_else(|| entry.error(format!("start this table with [{}]", entry.key)))
            };
            match entry.key {
                "preset" => settings.preset = Some(entry.string()?),
                "godot" => settings.godot = Some(entry.string()?),
                "theme" => settings.theme = Some(word(entry)?),
                "glyphs" => settings.glyphs = word(entry)?,
                "zoom" => settings.zoom = whole_number(entry, 0, 3)? as u8,
                "mouse" => settings.mouse = entry.read("true or false")?,
                "sticky" => settings.sticky = entry.read("true or false")?,
                "fps" => settings.fps = whole_number(entry, 1, 1000)?,
                "picture" => settings.picture = word(entry)?,
                "queries" => settings.queries = entry.read("true or false")?,
                "input_delay" => entry.turn(&INPUT_DELAY, &mut settings)?,
                "camera" | "feedback" => {
                    for line in table()? {
                        let dial = dials_of(entry.key).find(|dial| dial.key == line.key);
                        let known = dials_of(entry.key).map(|dial| dial.key);
                        line.turn(dial.ok_or_else(|| line.unknown(known))?, &mut settings)?;
                    }
                }
                "bindings" => settings.bindings = read_bindings(table()?)?,
                _ => return Err(entry.unknown(KEYS.iter().copied())),
            }
        }
        Ok(settings)
    }

    pub fn input_delay(&self) -> Duration {
        Duration::from_millis(self.input_delay_ms.into())
    }

    /// Whether the sliders in `group` are saved to the settings file.
    pub(super) fn saves(group: Group) -> bool {
        TABLES.contains(&group)
    }
}

impl Preferences {
    pub(super) fn new(settings: Settings) -> Self {
        Self { saved: settings.clone(), in_use: settings }
    }

    pub(super) fn saved(&self) -> &Settings {
        &self.saved
    }

    /// Returns the edits that a save would make to the settings file. They cover the sliders whose values
    /// differ from the saved values.
    pub fn unsaved(&self) -> Vec<TableEdit> {
        let edit = |table: &str| {
            let turned =
                dials_of(table).filter(|dial| (dial.get)(&self.in_use) != (dial.get)(&self.saved));
            let changes: Vec<_> = turned.map(|dial| (dial.key, dial.toml(&self.in_use))).collect();
            TableEdit { table: table.to_lowercase(), whole: changes.clone(), changes }
        };
        let edits = TABLES.into_iter().map(Group::title).map(edit);
        edits.filter(|edit| !edit.changes.is_empty()).collect()
    }

    pub fn mark_saved(&mut self) {
        self.saved.camera = self.in_use.camera;
        self.saved.feedback = self.in_use.feedback;
    }

    pub fn start_with(&mut self, preset: &str) {
        self.in_use.preset = Some(preset.to_owned());
    }
}

fn word<T: clap::ValueEnum>(entry: Entry) -> Result<T, FormatError> {
    let word = entry.string()?;
    T::from_str(&word, true).map_err(|_| {
        let known = T::value_variants().iter().filter_map(T::to_possible_value);
        let known: Vec<_> = known.map(|value| value.get_name().to_owned()).collect();
        entry.error(format!("`{}` must be {}, not `{word}`", entry.key, known.join(" or ")))
    })
}

fn whole_number(entry: Entry, least: u16, most: u16) -> Result<u32, FormatError> {
    let expected = format!("a whole number from {least} to {most}");
    let number: f64 = entry.read(&expected)?;
    if number.fract() != 0.0 || !(least.into()..=most.into()).contains(&number) {
        return Err(entry.error(format!("`{}` must be {expected}, not {number}", entry.key)));
    }
    Ok(number as u32)
}

fn read_bindings<'a>(table: impl Iterator<Item = Entry<'a>>) -> Result<Bindings, FormatError> {
    let mut in_force = Bindings::default();
    let mut rebound = Vec::new();
    for entry in table {
        let command = commands::of(Context::Lab).find(|command| command.name == entry.key);
        let names = commands::of(Context::Lab).map(|command| command.name);
        let command = command.ok_or_else(|| entry.unknown(names))?;
        let items: Vec<_> = entry.items().map_or_else(|| vec![entry], Iterator::collect);
        let key = |item: Entry| item.string()?.parse::<Key>().map_err(|cause| item.error(cause));
        in_force.rebind(command, &items.into_iter().map(key).collect::<Result<Vec<_>, _>>()?);
        rebound.push((entry, command));
    }
    // Check for keys that are bound twice only after every binding is applied, so that the file can swap the
    // keys of two actions.
    let clash = rebound
        .into_iter()
        .find_map(|(entry, command)| Some(entry.error(in_force.clash(command)?)));
    clash.map_or(Ok(in_force), Err)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Action;

    #[test]
    fn a_file_changes_only_what_it_names() {
        let text = "glyphs = 'blocks'\nfps = 30.0\n[camera]\nlook_ahead = 4\n[bindings]\npause = 'q'\nquit = ['p', 'ctrl-q']";
        let settings = Settings::parse(text).unwrap();
        assert_eq!(
            (settings.glyphs, settings.fps, settings.camera.look_ahead),
            (Glyphs::Blocks, 30, 4.0)
        );
        assert_eq!(settings.bindings.name(Action::Pause), "q");
        assert_eq!(settings.bindings.keys(Action::Quit).last(), "ctrl-q".parse().ok());
        assert_eq!(Settings::parse("").unwrap(), Settings::default());
    }

    #[test]
    fn a_released_file_keeps_every_key_that_it_binds() {
        let text = include_str!("../../tests/released/format-1/oldest/settings.toml");
        let bindings = Settings::parse(text).unwrap().bindings;
        let file: toml::Table = text.parse().unwrap();
        for (name, keys) in file["bindings"].as_table().unwrap() {
            for key in keys.as_array().map_or(std::slice::from_ref(keys), Vec::as_slice) {
                let key = key.as_str().unwrap().parse().unwrap();
                assert_eq!(bindings.command(&[Context::Lab], key).unwrap().name, name);
            }
        }
    }

    #[test]
    fn faults_and_clashes_are_named() {
        for (text, expected) in [
            ("[bindings]\nselect_next = 'j'\njump = ['space', 'j']", "`j` is bound to both"),
            ("[bindings]\njump = 'ctrl-c'", "line 2: Ctrl-C cannot be bound to `jump`"),
            ("[bindings]\njump = 'spacebar'", "line 2: unknown key `spacebar`"),
            ("[bindings]\njmup = 'space'", "did you mean `jump`?"),
            ("theme = 'dark'", "`theme` must be color or mono, not `dark`"),
            ("zoom = 7", "`zoom` must be a whole number from 0 to 3"),
            ("[camera]\nsmoothing = nan", "line 2: `smoothing` must be"),
        ] {
            let message = Settings::parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
