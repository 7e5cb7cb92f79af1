//! `feellab play`

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::levels;
use super::numbers::{self, Numbers};
use crate::app::level_file::{LEVELS_FOLDER, LevelFile};
use crate::app::watch::Watch;
use crate::app::workspace::{self, Workspace};
use crate::app::{self, App, Recorder, Round, Watched, files};
use crate::formats::{Script, extension};
use crate::import::Options;
use crate::input::{KeyMode, Keyboard, Pad, RepeatTiming};
use crate::lab::blind::Side;
use crate::lab::lesson::STEPS;
use crate::lab::{
    GameNews, Glyphs, Lab, Offer, Overlay, Picture, Play, Settings, Theme, Tuning, new_level,
};
use crate::terminal::{self, Ending, Modes};

const RECORDINGS: &str = "Recordings";
const TERMINAL: &str = "Keys and screen";
const LINKS: &str = "Slow links";

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// A level file, the name of a level, or a game's folder [default: playground]
    level: Option<PathBuf>,
    #[command(flatten)]
    numbers: Numbers,
    /// Write the run to an input script
    #[arg(long, value_name = "FILE", help_heading = RECORDINGS)]
    record: Option<PathBuf>,
    /// Play an input script, and again whenever it is saved
    #[arg(long, value_name = "FILE", help_heading = RECORDINGS)]
    replay: Option<PathBuf>,
    /// Start the replay again each time it ends
    #[arg(long = "loop", requires = "replay", help_heading = RECORDINGS)]
    looping: bool,
    /// Replay under your own numbers, without the script's Set lines
    #[arg(long, requires = "replay", help_heading = RECORDINGS)]
    ignore_set: bool,
    /// Pin a preset as the ghost, B
    #[arg(long, value_name = "NAME")]
    ghost: Option<String>,
    /// Play two presets in a hidden order, and say which feels better
    #[arg(long, value_names = ["A", "B"], num_args = 2, action = clap::ArgAction::Set, conflicts_with_all = ["replay", "ghost"])]
    blind: Vec<String>,
    /// Keep the player running after one tap, until you stop or turn
    #[arg(long, help_heading = TERMINAL)]
    sticky: bool,
    /// Delay input on purpose, to feel lag
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(..=1000), help_heading = LINKS)]
    input_delay: Option<u32>,
    /// Draw at most this many frames a second; the game ticks as fast as ever
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000), help_heading = LINKS)]
    fps: Option<u32>,
    /// How many bytes to spend on the picture [default: auto]
    #[arg(long, value_enum, help_heading = LINKS)]
    picture: Option<Picture>,
    /// Do not send the terminal the queries that detect a slow connection
    #[arg(long, help_heading = LINKS)]
    no_queries: bool,
    /// How to draw the world
    #[arg(long, value_enum, help_heading = TERMINAL)]
    glyphs: Option<Glyphs>,
    #[command(flatten)]
    terminal: TerminalArgs,
    #[command(flatten)]
    import: Options,
}

#[derive(clap::Args)]
pub struct LearnArgs {
    /// The step to open [default: where you left off]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=STEPS.len() as i64))]
    pub step: Option<u8>,
    #[command(flatten)]
    pub play: Args,
}

/// The options that `play` and `keys` share.
#[derive(clap::Args)]
pub struct TerminalArgs {
    /// Where key releases come from
    #[arg(long, value_enum, default_value_t, help_heading = TERMINAL)]
    keys: KeyMode,
    /// Your keyboard's auto-repeat timing, which the lab otherwise measures
    #[arg(long, value_name = "DELAY_MS,INTERVAL_MS", help_heading = TERMINAL)]
    repeat: Option<RepeatTiming>,
    #[arg(long, value_enum, help = "The colours [default: mono if NO_COLOR is set]", help_heading = TERMINAL)]
    theme: Option<Theme>,
    /// Leave the mouse to the terminal
    #[arg(long, help_heading = TERMINAL)]
    no_mouse: bool,
    /// The settings file [default: feellab/settings.toml in your config folder]
    #[arg(long, value_name = "FILE", help_heading = TERMINAL)]
    settings: Option<PathBuf>,
}

impl TerminalArgs {
    fn settings_path(&self) -> Option<PathBuf> {
        self.settings.clone().or_else(app::settings_file::usual_path)
    }

    /// The settings file, with these options on top.
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings =
            match self.settings_path().filter(|path| self.settings.is_some() || path.exists()) {
                Some(path) => Settings::parse(&files::read(&path)?)
                    .map_err(|error| error.in_file(path.display()))?,
                None => Settings::default(),
            };
        let no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        settings.theme = self.theme.or(settings.theme).or(no_colour.then_some(Theme::Mono));
        settings.mouse &= !self.no_mouse;
        Ok(settings)
    }

    pub fn keyboard(&self) -> Keyboard {
        Keyboard::new(self.keys, self.repeat)
    }

    pub fn modes(&self, settings: &Settings) -> Modes {
        let releases = self.keys != KeyMode::Emulated;
        Modes { mouse: settings.mouse, releases, queries: settings.queries }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Playing,
    Editing,
    /// At this step, or else where the lesson was left.
    Learning(Option<u8>),
}

pub fn run(mut args: Args, start: Start) -> anyhow::Result<ExitCode> {
    args.numbers.use_game(&args.level);
    let args = &args;
    let made = if start == Start::Editing { make_level(args)? } else { None };
    let mut app = load(args, made.as_ref().or(args.level.as_ref()))?;
    if let [a, b] = &args.blind[..] {
        if start != Start::Playing {
            bail!(
                "--blind cannot be used with `edit` or `learn`. Use it when you play a level, as in `feellab gaps --blind {a} {b}`"
            );
        }
        begin_blind(&mut app, &args.numbers, [a, b])?;
    }
    terminal::require()?;
    if start == Start::Editing {
        app.lab.open_editor();
    }
    if let Some(path) = made {
        app.lab.say(format!(
            "{} is a new level. Drag to paint, or use the arrows and Space",
            path.display()
        ));
    }
    if let Some(path) = &args.record {
        if args
            .replay
            .as_ref()
            .is_some_and(|replay| fs::canonicalize(replay).ok() == fs::canonicalize(path).ok())
        {
            bail!("--record and --replay name the same file; record to another one");
        }
        let (recorder, kept) = Recorder::start(path, app.lab.recording())?;
        app.recorder = Some(recorder);
        if let Some(kept) = kept {
            app.lab.say(format!("The old {} is kept as {}", path.display(), kept.display()));
        }
    }
    if let Start::Learning(step) = start {
        app.lab.begin_lesson(step.map(usize::from));
    }
    let (ending, can_print) =
        terminal::run(args.terminal.modes(app.lab.settings()), |terminal| app.run(terminal))?;
    app.finish(&ending, can_print);
    Ok(exit_code(&ending, can_print))
}

fn begin_blind(app: &mut App, numbers: &Numbers, names: [&String; 2]) -> anyhow::Result<()> {
    let all = app.presets.file.load(&mut app.presets.watch)?;
    let side = |name| -> anyhow::Result<_> {
        let preset = numbers.with_sets(all.find(name)?)?;
        numbers::controller(&preset)?;
        Ok(Side::new(preset.name, preset.params))
    };
    let sides = [side(names[0])?, side(names[1])?];
    let seed = RandomState::new().hash_one(names);
    Ok(app.lab.begin_blind(sides, seed).map_err(|error| app.level.file.blame(error))?)
}

pub fn exit_code(ending: &Ending, can_print: bool) -> ExitCode {
    match ending {
        Ending::Quit => ExitCode::SUCCESS,
        Ending::Signal(signal) => ExitCode::from(128 + signal),
        Ending::Panic(message) => {
            if can_print {
                super::note(&format!("feellab has a bug: it {message}"));
            }
            ExitCode::from(101)
        }
    }
}

/// Makes the level to edit if there is none yet, and returns its path.
fn make_level(args: &Args) -> anyhow::Result<Option<PathBuf>> {
    let wanted = args
        .level
        .as_ref()
        .context("name the level to edit, or a new one, as in `feellab edit cave.toml`")?;
    if wanted.exists() || LevelFile::find(wanted).is_ok() {
        return Ok(None);
    }
    let level = new_level();
    // A bare name goes where the lab finds levels by name.
    let is_bare = wanted.components().count() == 1;
    let (path, text) = match extension(wanted).as_str() {
        "" if is_bare => {
            (Path::new(LEVELS_FOLDER).join(wanted).with_extension("toml"), level.to_toml(&[]))
        }
        "toml" => (wanted.clone(), level.to_toml(&[])),
        "txt" => (wanted.clone(), level.grid()),
        _ => {
            bail!("there is no {}, and a new level must be a .toml or .txt file", wanted.display())
        }
    };
    terminal::require()?;
    files::make_folder_for(&path)?;
    files::create(&path, &text)?;
    Ok(Some(path))
}

fn load(args: &Args, level: Option<&PathBuf>) -> anyhow::Result<App> {
    let mut settings = args.terminal.settings()?;
    settings.glyphs = args.glyphs.unwrap_or(settings.glyphs);
    settings.fps = args.fps.unwrap_or(settings.fps);
    settings.picture = args.picture.unwrap_or(settings.picture);
    settings.queries &= !args.no_queries;
    settings.input_delay_ms = args.input_delay.unwrap_or(settings.input_delay_ms);
    let pad = Pad::new(args.terminal.keyboard(), args.sticky || settings.sticky);

    let mut presets = Watched { file: args.numbers.file()?, watch: Watch::default() };
    let all = presets.file.load(&mut presets.watch)?;
    let ghost = args.ghost.as_ref().map(|name| all.find(name).cloned()).transpose()?;

    let mut replay = args.replay.clone().map(|file| Watched { file, watch: Watch::default() });
    let read = |Watched { file, watch }: &mut Watched<PathBuf>| {
        Script::parse(&watch.read(file)?).map_err(|error| error.in_file(file.display()))
    };
    let script = replay.as_mut().map(read).transpose()?;

    // A tweak made during a replay belongs on the preset that it was recorded with.
    let recorded = script.as_ref().and_then(|script| all.get(script.preset.as_ref()?));
    let preset = match recorded.filter(|_| !args.numbers.names_a_preset() && !args.ignore_set) {
        Some(preset) => args.numbers.with_sets(preset)?,
        None => match settings.preset.as_ref().and_then(|name| all.get(name)) {
            Some(usual)
                if !args.numbers.names_a_preset()
                    && args.numbers.manifest()?.presets.is_empty() =>
            {
                args.numbers.with_sets(usual)?
            }
            _ => args.numbers.one(&all)?,
        },
    };
    numbers::controller(&preset)?;

    let game = level.and_then(|level| workspace::as_root(level));
    let workspace = match (&game, level.is_some() || script.is_some()) {
        (Some(game), _) => Workspace::of_game(game)?,
        (None, true) => Workspace::listing(args.numbers.root())?,
        (None, false) => Workspace::here()?,
    };
    let file = match game {
        Some(_) => levels::first_room(&workspace, &args.import)?,
        None if workspace.levels.iter().any(|file| file.is_of_a_game) => {
            levels::first_room(&workspace, &args.import)?
        }
        None => find_level(args, level, script.as_ref(), &workspace)?,
    };
    let mut level = Watched { file, watch: Watch::default() };
    let loaded = level.file.load(&mut level.watch)?;
    let tuning = Tuning::new(all, &preset.name, preset.params);
    let mut lab = Lab::new(tuning, loaded.address, loaded.level, settings, pad)
        .map_err(|error| level.file.blame(error))?;

    app::mention_rescued_files(&mut lab);
    lab.welcome(app::progress::recall());
    if args.numbers.are_chosen()? {
        lab.hear_of_game(GameNews::PresetChosen);
    }
    if let Some(caveat) = args.numbers.manifest()?.game.caveat() {
        lab.warn(caveat);
    }
    if let Some(warning) = presets.file.warning() {
        lab.warn(warning);
    }
    if let Some(ghost) = ghost {
        lab.change(|play| play.pin_ghost(&ghost.name));
    }
    if let Some(offer) = Offer::of_missing_moves(lab.play()).filter(|_| script.is_none()) {
        lab.show(Overlay::Offer(offer));
    }
    if let Some((script, path)) = script.zip(args.replay.as_ref()) {
        if let Some(note) =
            args.numbers.override_note(&script, &preset.params).filter(|_| !args.ignore_set)
        {
            lab.warn(format!("{note}; --ignore-set keeps your own values"));
        }
        if args.ignore_set {
            lab.change(Play::ignore_set_lines);
        }
        lab.change(|play| play.start_replay(&path.to_string_lossy(), script, args.looping))?;
    }
    let round = Round::new(level.file.clone(), workspace.listed(&args.import));
    let settings_path = args.terminal.settings_path();
    let changes = presets.file.drift.as_ref().and_then(|drift| drift.changes_since(None));
    if let Some(changes) = changes {
        lab.hear_of_game(GameNews::Changed(changes, None));
    }
    let mut app = App {
        unsaved: app::Unsaved::of(&presets.file.path),
        game: Watched { file: args.numbers.root().to_owned(), watch: Watch::default() },
        lab,
        presets,
        level,
        round,
        replay,
        settings_path,
        recorder: None,
        listed: Vec::new(),
        applying: app::Applying::default(),
    };
    app.follow_game()?;
    Ok(app)
}

/// The level that was asked for, else the replay's, else the project's first, else the playground.
fn find_level(
    args: &Args,
    level: Option<&PathBuf>,
    script: Option<&Script>,
    workspace: &Workspace,
) -> anyhow::Result<LevelFile> {
    let replay = script.zip(args.replay.as_deref());
    let recorded = replay.and_then(|(script, path)| Some((script.level.as_ref()?, path)));
    let wanted = match (level, recorded) {
        (Some(level), _) => level.clone(),
        (None, Some((level, path))) => {
            let find = |level: PathBuf| LevelFile::find(&level).map(|_| level);
            find(level.into())
                .or_else(|error| find(path.with_file_name(level)).map_err(|_| error))
                .with_context(|| {
                    format!("cannot find the level that {} was recorded on, so name it on the command line", path.display())
                })?
        }
        (None, None) => workspace.levels.first().map_or("playground", |file| &file.name).into(),
    };
    let options = match replay {
        Some((script, path)) => levels::options_for(script, path, &wanted, &args.import)?,
        None => args.import.clone(),
    };
    Ok(levels::find_one(workspace, &wanted, &options)?.0)
}
