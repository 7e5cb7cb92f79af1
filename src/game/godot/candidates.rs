//! The numbers that are worth an experiment: those in whatever the running player really uses.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::json;

use super::{Engine, Player};
use crate::analysis::capture::bench::Subject;
use crate::formats::extension;
use crate::game::Source;
use crate::game::code::tokens::{Language, Token};
use crate::game::code::{self, Declared, Number};
use crate::import::game_table::{Part, Place};
use crate::import::words::words;

/// Properties of Godot's own nodes that can move a player.
const ENGINE_FIELDS: [&str; 4] = ["wait_time", "gravity_scale", "mass", "linear_damp"];
const MOVING_WORDS: [&str; 17] = [
    "speed", "vel", "jump", "grav", "acc", "dec", "fric", "drag", "coyote", "buffer", "dash",
    "fall", "wall", "air", "apex", "run", "force",
];
const UNIT_WORDS: [&str; 10] =
    ["tile", "cell", "unit", "size", "pixel", "pixels", "meter", "grid", "fps", "block"];

/// The `res://` paths of the files that the harness found.
#[derive(Deserialize)]
pub struct Used {
    /// Those of the body and of what it holds.
    pub own: Vec<String>,
    /// Those of the nodes above it.
    around: Vec<String>,
    /// The name of each autoload and class, with one of its files.
    named: Vec<(String, String)>,
    /// The body's script, and then those that it extends.
    pub body_scripts: Vec<String>,
}

pub struct Candidate {
    /// Its place among the files.
    pub file: usize,
    pub number: Number,
    pub place: Place,
    pub rank: Rank,
    /// Whether it is likely enough to be tried alone from the start.
    pub is_likely: bool,
    /// Whether a change shows only when Godot is started again.
    pub needs_restart: bool,
    /// The scripts that have its value compiled into them.
    pub dependents: Vec<String>,
}

/// Which of two numbers that do the same is the one to change. The first is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    NamedForMoving,
    Named,
    Bare,
    /// The `2.0` of a formula, or the size of a tile.
    Constant,
    /// It moves everything else in the game too.
    ProjectGravity,
}

pub struct Candidates {
    pub files: Vec<Source>,
    /// So many of the first files belong to the player itself.
    own_count: usize,
    pub all: Vec<Candidate>,
    /// A sentence for each of the player's files that could not be read.
    pub unreadable: Vec<String>,
}

pub fn used_by(player: &mut Player) -> anyhow::Result<Used> {
    player.play(&[crate::analysis::capture::course::Trial::new("a rest")])?;
    player.ask(&json!({ "do": "list_files" }))
}

fn names_in(source: &Source) -> HashSet<String> {
    source.tokens().iter().flat_map(Token::names).map(str::to_owned).collect()
}

impl Candidates {
    /// `edits` take the place of the user's own files.
    pub fn of(engine: &dyn Engine, used: &Used, edits: &[Source]) -> Self {
        let read = |path: &String| {
            let own = engine.read(path)?;
            Some(edits.iter().find(|edit| edit.path == own.path).cloned().unwrap_or(own))
        };
        let mut unreadable = Vec::new();
        let mut files = Vec::new();
        for path in used.own.iter().filter(|path| !path.is_empty()) {
            match read(path) {
                Some(source) => files.push(source),
                None => unreadable.push(format!(
                    "{path} is not a text file inside the project, so nothing in it is linked."
                )),
            }
        }
        let own_count = files.len();
        let mut mentioned: HashSet<_> = files.iter().flat_map(names_in).collect();

        // Of any other file, only what the player's scripts mention counts.
        let named =
            used.named.iter().filter(|(name, _)| mentioned.contains(name)).map(|(_, path)| path);
        let loaded = mentioned.iter().filter(|text| {
            text.starts_with("res://") && [".gd", ".tres"].iter().any(|kind| text.ends_with(kind))
        });
        let mut others: Vec<_> = named.chain(loaded).chain(&used.around).cloned().collect();
        others.sort();
        others.dedup();
        others.push("res://project.godot".to_owned());
        files.extend(others.iter().filter(|path| !used.own.contains(path)).filter_map(read));
        for source in &files[own_count..] {
            code::used_members(source, &mut mentioned);
        }

        let mut candidates = Self { files, own_count, all: Vec::new(), unreadable };
        for file in 0..candidates.files.len() {
            let is_autoload = |source: &Source| {
                used.named.iter().any(|(_, path)| *path == engine.resource(&source.path))
            };
            let is_autoload_scene = extension(&candidates.files[file].path) == "tscn"
                && is_autoload(&candidates.files[file]);
            candidates.add_file(engine, file, file < own_count, is_autoload_scene, &mentioned);
        }
        candidates.doubt_hidden_defaults();
        candidates.all.sort_by_key(|candidate| candidate.rank);
        candidates
    }

    /// The files that decide how the player moves, beside the scenes that it is in.
    pub fn parts(&self) -> Vec<(String, Part)> {
        let part = |(index, source): (usize, &Source)| {
            let is_code = index < self.own_count && Language::of(&source.path).is_some();
            (source.name(), if is_code { Part::Code } else { Part::Numbers })
        };
        let files = self.files.iter().enumerate();
        files.filter(|(_, source)| extension(&source.path) != "tscn").map(part).collect()
    }

    fn add_file(
        &mut self,
        engine: &dyn Engine,
        file: usize,
        is_own: bool,
        is_autoload_scene: bool,
        mentioned: &HashSet<String>,
    ) {
        let source = &self.files[file];
        let numbers = code::numbers(source).unwrap_or_else(|error| {
            self.unreadable.push(format!("{error}, so nothing in it is linked."));
            Vec::new()
        });
        let kind = extension(&source.path);
        let is_script = Language::of(&source.path).is_some();
        let script_tokens: Vec<_> = self.files.iter().map(Source::tokens).collect();
        for number in numbers.iter().filter(|number| number.value != 0.0) {
            let field = number.field();
            let declared = script_tokens.iter().find_map(|tokens| code::declared(tokens, field));
            let member = number.owners.first().map_or(field, String::as_str);
            let is_used = match kind.as_str() {
                "godot" => true,
                _ if !is_script => {
                    (declared.is_some() && mentioned.contains(field))
                        || (is_own && ENGINE_FIELDS.contains(&field))
                }
                // Each change to C# costs a build.
                "cs" => number.is_named && (is_own || mentioned.contains(field)),
                _ if is_a_code(source, number) => false,
                _ => {
                    is_own
                        || (mentioned.contains(member) && !member.starts_with('_'))
                        || (number.name.contains('.') && declared.is_some())
                }
            };
            if !is_used {
                continue;
            }
            let line = line_of(source, number);
            let rank = rank(number, &kind);
            let is_about_moving = rank == Rank::NamedForMoving
                || ["velocity", "gravity"].iter().any(|word| line.contains(word));
            let keeps_old_value = line.trim_start().starts_with("static ")
                || (source.text.contains("extends Resource") && !line.contains("const "));
            let inherited = declared.filter(|_| !is_script).unwrap_or(Declared::default());
            self.all.push(Candidate {
                file,
                place: number.place(source, &numbers),
                rank,
                is_likely: (is_own && is_about_moving) || kind == "godot",
                needs_restart: kind == "cs" || is_autoload_scene || (is_script && keeps_old_value),
                dependents: if line.contains("const ") {
                    self.dependents(engine, source)
                } else {
                    Vec::new()
                },
                number: Number {
                    declared: if is_script { number.declared } else { inherited },
                    ..number.clone()
                },
            });
        }
    }

    /// The other scripts that mention one of this script's constants.
    fn dependents(&self, engine: &dyn Engine, source: &Source) -> Vec<String> {
        let own = source.tokens();
        let constants: Vec<_> =
            own.windows(2).filter(|pair| pair[0].is("const")).map(|pair| pair[1].text).collect();
        let depends = |other: &&Source| {
            other.path != source.path
                && extension(&other.path) == "gd"
                && constants.iter().any(|name| other.text.contains(name))
        };
        self.files.iter().filter(depends).map(|other| engine.resource(&other.path)).collect()
    }

    /// A script's default is unlikely to matter if a scene or a resource gives the field a value.
    fn doubt_hidden_defaults(&mut self) {
        let is_script =
            |candidate: &Candidate| Language::of(&self.files[candidate.file].path).is_some();
        let stated =
            self.all.iter().filter(|candidate| !is_script(candidate) && candidate.is_likely);
        let stated: HashSet<_> = stated.map(|candidate| candidate.number.name.clone()).collect();
        let hidden: Vec<_> = self
            .all
            .iter()
            .map(|one| {
                is_script(one) && one.number.owners.is_empty() && stated.contains(&one.number.name)
            })
            .collect();
        for (candidate, is_hidden) in self.all.iter_mut().zip(hidden) {
            candidate.is_likely &= !is_hidden;
        }
    }
}

/// Whether a number only stands for something: a sign, a direction, a state or a layer.
fn is_a_code(source: &Source, number: &Number) -> bool {
    let is_one = number.value.abs() == 1.0
        && (!number.is_named || !source.text[number.span.clone()].contains('.'));
    let is_in_enum =
        number.owners.first().is_some_and(|owner| source.text.contains(&format!("enum {owner}")));
    let line = line_of(source, number);
    (is_one && rank(number, "gd") != Rank::NamedForMoving)
        || is_in_enum
        || line.starts_with("enum")
        || line.contains("<<")
}

fn line_of<'a>(source: &'a Source, number: &Number) -> &'a str {
    let start = source.text[..number.span.start].rfind('\n').map_or(0, |end| end + 1);
    source.text[start..].lines().next().unwrap_or_default()
}

fn rank(number: &Number, kind: &str) -> Rank {
    let is_declared = number.is_named && (kind != "gd" || number.owners.is_empty());
    let own = words(&format!(
        "{} {}",
        number.name,
        if number.name == "wait_time" { number.scope() } else { String::new() }
    ));
    let is_for_moving =
        own.iter().any(|word| MOVING_WORDS.iter().any(|start| word.starts_with(start)));
    match kind {
        "godot" => Rank::ProjectGravity,
        _ if is_declared && is_for_moving => Rank::NamedForMoving,
        _ if is_declared && own.iter().any(|word| UNIT_WORDS.contains(&word.as_str())) => {
            Rank::Constant
        }
        _ if is_declared => Rank::Named,
        _ if number.value.abs() == 2.0 => Rank::Constant,
        _ => Rank::Bare,
    }
}
