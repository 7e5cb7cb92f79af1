//! Experiments on a Godot game. They are decided here, and carried out by the scripts beside this
//! file, which run in a private copy of the project.

pub mod add_code;
mod candidates;
pub mod frame_rates;

mod player;
pub mod prove;
pub mod room;
pub mod search;

use std::path::Path;
use std::time::Duration;

pub use player::{Player, Setup};

use super::Source;
use super::code::replaced;
use super::code::tokens::{self, Kind, Language};
use crate::formats::{quoted, without_bom};

/// The folder of the copy that the harness is put in. Godot gives no warnings for an add-on.
pub const HARNESS_FOLDER: &str = "addons/feellab_harness";
/// The name and the text of each of its scripts. The first is the one to run.
pub const HARNESS: [(&str, &str); 13] = [
    ("harness.gd", include_str!("harness.gd")),
    ("course.gd", include_str!("course.gd")),
    ("room.gd", include_str!("room.gd")),
    ("screen.gd", include_str!("screen.gd")),
    ("contents.gd", include_str!("contents.gd")),
    ("probe.gd", include_str!("probe.gd")),
    ("pilot.gd", include_str!("pilot.gd")),
    ("shapes.gd", include_str!("shapes.gd")),
    ("memory.gd", include_str!("memory.gd")),
    ("keys.gd", include_str!("keys.gd")),
    ("files.gd", include_str!("files.gd")),
    ("sounds.gd", include_str!("sounds.gd")),
    ("clock.gd", include_str!("clock.gd")),
];

/// No more copies of a game than this run side by side.
pub const MOST_PROCESSES: usize = 4;

/// Godot, with a private copy of one project.
pub trait Engine: Sync {
    /// Starts the harness in a copy of its own, in which these files have been changed.
    fn start(&self, edits: &[Source], frames_a_second: u16) -> anyhow::Result<Box<dyn Process>>;

    /// The user's file with this `res://` path, if it is text inside their project.
    fn read(&self, resource: &str) -> Option<Source>;

    /// The `res://` path of one of the user's files.
    fn resource(&self, path: &Path) -> String;

    /// Says what is being done, for a step that takes a while.
    fn show_progress(&self, text: &str);
}

/// The harness, running.
pub trait Process: Send {
    /// It fails if the game has quit or crashed, or does not answer within `patience`.
    fn ask(
        &mut self,
        request: &serde_json::Value,
        patience: Duration,
    ) -> anyhow::Result<serde_json::Value>;

    /// Changes a file in its copy.
    fn write(&mut self, source: &Source) -> anyhow::Result<()>;
}

/// The copy's `project.godot` or `override.cfg`. It has no editor plugins and a `user://` of its own.
pub fn private_settings(text: &str, user_folder: &str) -> String {
    // Of two values for a setting the later wins, but one for a named system wins over both.
    let is_kept = |line: &&str| {
        !line.starts_with("config/use_custom_user_dir")
            && !line.starts_with("config/custom_user_dir_name")
    };
    let own: Vec<_> = without_bom(text).lines().filter(is_kept).collect();
    format!(
        "{}\n\n[application]\nconfig/use_custom_user_dir=true\nconfig/custom_user_dir_name={}\nboot_splash/minimum_display_time=0\n\n\
         [editor_plugins]\nenabled=PackedStringArray()\n\n\
         [debug]\nfile_logging/enable_file_logging.pc=false\ngdscript/warnings/enable=false\n",
        own.join("\n"),
        quoted(user_folder)
    )
}

/// A script as the copy has it, where the wall clock keeps step with the game's frames.
pub fn with_frame_clock(path: &Path, text: &str) -> String {
    const READINGS: [&str; 3] =
        ["Time.get_ticks_msec", "Time.get_ticks_usec", "Time.get_unix_time_from_system"];
    let language = Language::of(path).filter(|_| text.contains("Time."));
    let tokens = language.and_then(|language| tokens::of(text, language).ok()).unwrap_or_default();
    let edit = |token: &tokens::Token| {
        let new = match token.text {
            _ if token.kind != Kind::Word => return None,
            reading if READINGS.contains(&reading) => {
                reading.replacen("Time", &format!("preload(\"res://{HARNESS_FOLDER}/clock.gd\")"), 1)
            }
            "Time.GetTicksMsec" => {
                "((System.Func<ulong>)(() => 10000 + Engine.GetPhysicsFrames() * 1000 / (ulong)Engine.PhysicsTicksPerSecond))".to_owned()
            }
            _ => return None,
        };
        Some((token.start..token.end(), new))
    };
    replaced(text, tokens.iter().filter_map(edit).collect())
}
