//! Running a user's Godot project. It only ever runs as a private copy, with a `user://` of its own.

mod copy;
mod process;
mod program;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

pub use program::Program;

use super::files;
use super::watch::Watch;
use crate::formats::{AnnotatedLevel, extension, with_slashes};
use crate::game::Source;
use crate::game::godot::room::Scene;
use crate::game::godot::search::Search;
use crate::game::godot::{Engine, HARNESS, HARNESS_FOLDER, Player, Process};
use crate::import::game_table::Game;
use crate::import::godot_facts::{self, Facts, SETTINGS_FILE};
use crate::import::survey::{self, Survey};
use crate::import::{Disk, path_from};
use copy::Copy;
use process::{Errors, Harness, run_name, run_to_end};

const LONGEST_IMPORT: Duration = Duration::from_secs(1800);
/// No more scenes than this are opened to look for the player.
const MOST_SCENES: usize = 40;

/// Says what a long step is doing.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// A Godot project, in or below a game's folder.
pub struct Project {
    game: PathBuf,
    /// The folder of its `project.godot`.
    root: PathBuf,
    has_c_sharp: bool,
    pub facts: Facts,
}

/// A project that is ready to run.
pub struct Godot<'a> {
    project: &'a Project,
    program: Program,
    copy: Copy,
    errors: Errors,
    progress: Progress<'a>,
    /// Whether the game is shown in Godot's own window, at its real speed.
    pub has_window: bool,
}

impl Project {
    /// There is none if the folder has no `project.godot`.
    pub fn open(game: &Path) -> anyhow::Result<Option<Self>> {
        let mut disk = Watch::default();
        let files = disk.list(game, 3)?;
        let all = || files.iter().filter(|file| file.ends_with(SETTINGS_FILE));
        let depth = all().map(|file| file.iter().count()).min();
        let nearest: Vec<_> = all()
            .filter(|file| Some(file.iter().count()) == depth)
            .map(|file| file.with_file_name(""))
            .collect();
        let root = match &nearest[..] {
            [] => return Ok(None),
            [root] => root.clone(),
            [first, second, ..] => bail!(
                "the game's folder has several Godot projects, such as {} and {}; give the folder of just one",
                first.display(),
                second.display()
            ),
        };
        let has_c_sharp =
            files.iter().any(|file| extension(file) == "csproj" && file.with_file_name("") == root);
        Ok(Some(Self {
            game: game.to_owned(),
            facts: godot_facts::of(&root, &mut disk),
            root,
            has_c_sharp,
        }))
    }

    /// There is none if no Godot at all is found. One that cannot run this project is an error.
    pub fn find_program(&self, named: Option<&Path>) -> anyhow::Result<Option<Program>> {
        ensure!(
            !self.facts.is_godot_3,
            "this is a Godot 3 project, and only Godot 4.3 or later can be run. Log some play, and give it with --trace"
        );
        program::find(named, self.has_c_sharp)
    }

    pub fn require_program(&self, named: Option<&Path>) -> anyhow::Result<Program> {
        self.find_program(named)?
            .context("found no Godot. Name it once with --godot PROGRAM, and it is remembered")
    }

    /// The way from the game's folder to the project.
    fn inside(&self) -> &Path {
        self.root.strip_prefix(&self.game).unwrap_or(Path::new(""))
    }

    /// The `res://` path of a file, given by the path that opens it.
    pub fn resource_of(&self, file: &Path) -> Option<String> {
        Some(format!("res://{}", with_slashes(&path_from(&self.root, file)?)))
    }

    /// The path from the game's folder to the file with this `res://` path.
    pub fn file_of(&self, resource: &str) -> Option<PathBuf> {
        Some(self.inside().join(resource.strip_prefix("res://")?))
    }

    /// The scene in the file that `level` was read from, if that is one of this project's.
    pub fn scene_of(&self, file: &Path, level: &AnnotatedLevel) -> Option<Scene> {
        let path = self.resource_of(file).filter(|_| extension(file) == "tscn")?;
        let entrance =
            level.source.coordinates.map(|coordinates| coordinates.of(level.spawn_point()));
        let presses =
            level.source.surveyed.iter().flat_map(|survey| survey.presses.clone()).collect();
        // Even a survey that no longer holds may know the way in, and the game shows whether it does.
        let survey = self.survey_of(&path).unwrap_or_default();
        let gaps = survey.objects.iter().filter(|object| object.is_gap());
        let gaps = gaps.map(|gap| (gap.names.concat(), gap.shapes.concat())).collect();
        Some(Scene { path, entrance, presses, way: survey.way_in, gaps })
    }

    /// Where the survey of the scene with this `res://` path is kept.
    pub fn path_of_survey(&self, scene: &str) -> Option<PathBuf> {
        survey::path_of(&self.game, &self.game.join(self.file_of(scene)?))
    }

    /// The survey that is kept there, whether or not it still holds.
    pub fn survey_of(&self, scene: &str) -> Option<Survey> {
        Survey::parse(&files::read(&self.path_of_survey(scene)?).ok()?).ok()
    }

    /// The scenes that pass `test` and may have a player when they run, the likeliest first.
    pub fn scenes_to_try(&self, test: impl Fn(&str) -> bool) -> Vec<String> {
        let likely = self.facts.scenes.iter().take(self.facts.with_bodies);
        let scenes = likely.filter_map(|scene| self.resource_of(scene));
        scenes.filter(|scene| test(scene)).take(MOST_SCENES).collect()
    }

    /// The scene that the user means by a path, or by a file's name.
    pub fn scene_called(&self, name: &str) -> anyhow::Result<String> {
        let name = name.trim_start_matches("res://");
        let is_called = |scene: &&PathBuf| {
            let short = scene.with_extension("");
            scene.ends_with(name)
                || short.ends_with(name)
                || short.file_name().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        let scene =
            self.facts.scenes.iter().find(is_called).and_then(|scene| self.resource_of(scene));
        scene.with_context(|| {
            let names: Vec<_> =
                self.facts.scenes.iter().filter_map(|scene| scene.file_stem()?.to_str()).collect();
            format!(
                "there is no scene `{name}`{}",
                crate::sim::dial::did_you_mean_or_list(name, &names)
            )
        })
    }

    /// Brings the private copy up to date. From here on, the game's code runs.
    pub fn prepare<'a>(
        &'a self,
        program: Program,
        progress: Progress<'a>,
    ) -> anyhow::Result<Godot<'a>> {
        progress("Copying the project");
        let import = |copy: &Copy| {
            let home = copy.scratch()?;
            let start = Instant::now();
            copy::add_harness(&copy.project())?;
            let show = || {
                progress(&format!(
                    "Importing the copy, which is needed only once: {} s",
                    start.elapsed().as_secs()
                ));
            };
            let (_, printed) = run_to_end(
                program.command(&copy.project(), home.path()).args(["--headless", "--import"]),
                LONGEST_IMPORT,
                &show,
            )?;
            let has_scanned = copy.project().join(".godot").is_dir();
            ensure!(
                has_scanned,
                "Godot could not import the project: {}",
                printed.lines().last().unwrap_or_default()
            );
            Ok(())
        };
        let copy = Copy::of(&self.root, &program.version, import)?;
        if self.has_c_sharp {
            build(&copy.project(), progress)?;
        }
        Ok(Godot {
            project: self,
            program,
            copy,
            errors: Errors::default(),
            progress,
            has_window: false,
        })
    }
}

/// Godot runs a C# project's last build, whatever its sources say now.
fn build(project: &Path, progress: Progress) -> anyhow::Result<()> {
    let mut command = Command::new("dotnet");
    command.args(["build", "--nologo", "--verbosity", "quiet"]).current_dir(project);
    let built = run_to_end(&mut command, LONGEST_IMPORT, &|| progress("Building the C# code"));
    let (has_built, printed) = built.context("the project has C#, which needs the .NET SDK")?;
    let error = printed.lines().find(|line| line.contains("error")).or(printed.lines().last());
    ensure!(has_built, "the C# code does not build: {}", error.unwrap_or_default().trim());
    Ok(())
}

impl Godot<'_> {
    /// The errors that the game has printed since this was last called.
    pub fn take_errors(&self) -> Vec<String> {
        self.errors.take()
    }

    /// Looks for the player, first in the scene `first`, or else where it was last measured. `game` has what
    /// the user and earlier captures say.
    pub fn find_player(
        &self,
        game: &Game,
        first: Option<&str>,
        pixels_per_tile: f32,
    ) -> anyhow::Result<Player<'_>> {
        let last =
            game.measured_in.as_deref().and_then(|name| self.project.scene_called(name).ok());
        let first = first.or(last.as_deref());
        let others = self.project.scenes_to_try(|scene| Some(scene) != first);
        let search = Search {
            scenes: first.map(str::to_owned).into_iter().chain(others).collect(),
            player: game.player.as_deref(),
            known_keys: &game.keys,
            tick_rate: self.project.facts.tick_rate.clamp(10, 1000) as u16,
            pixels_per_tile,
        };
        search.run(self)
    }
}

impl Engine for Godot<'_> {
    fn start(&self, edits: &[Source], frames_a_second: u16) -> anyhow::Result<Box<dyn Process>> {
        let scratch = self.copy.scratch()?;
        let run = run_name(&scratch);
        let project = scratch.path().join("project");
        self.copy.lend(&project, &run)?;
        for edit in edits {
            copy::write(
                &project,
                edit.path.strip_prefix(self.project.inside())?,
                &edit.text,
                &run,
            )?;
        }
        if edits.iter().any(|edit| extension(&edit.path) == "cs") {
            build(&project, self.progress)?;
        }
        let rate = frames_a_second.to_string();
        let mut command = self.program.command(&project, &scratch.path().join("home"));
        command.args((!self.has_window).then_some("--headless"));
        command.args([
            "--fixed-fps",
            &rate,
            "--script",
            &format!("res://{HARNESS_FOLDER}/{}", HARNESS[0].0),
        ]);
        command.arg("--").arg(scratch.path()).args([&run, &rate]);
        Ok(Box::new(Harness::start(self, command, scratch)?))
    }

    fn read(&self, resource: &str) -> Option<Source> {
        let path = self.project.file_of(resource)?;
        let file = self.project.game.join(&path);
        let is_text = matches!(extension(&path).as_str(), "gd" | "cs" | "tscn" | "tres" | "godot");
        let file = (is_text && files::is_inside(&self.project.game, &file)).then_some(file)?;
        Some(Source { text: files::read(&file).ok()?, path })
    }

    fn resource(&self, path: &Path) -> String {
        format!("res://{}", with_slashes(path.strip_prefix(self.project.inside()).unwrap_or(path)))
    }

    fn show_progress(&self, text: &str) {
        (self.progress)(text);
    }
}
