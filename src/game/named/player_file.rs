//! Which of a game's source files is the player's, and which ones that imports.

use std::path::Path;

use crate::game::Source;
use crate::game::code::tokens::{self, Kind, Language, Token};
use crate::import::Disk;
use crate::import::words::{names_the_player, words};

/// Folders of other people's code.
const FOREIGN: [&str; 8] =
    ["venv", "env", "site-packages", "vendor", "addons", "plugins", "third_party", "thirdparty"];
/// Names by which the engines give their input.
const INPUTS: [&str; 18] = [
    "get_pressed",
    "KEYDOWN",
    "isDown",
    "keypressed",
    "isScancodeDown",
    "createCursorKeys",
    "keydown",
    "GetAxis",
    "GetAxisRaw",
    "GetKey",
    "GetKeyDown",
    "GetButtonDown",
    "InputValue",
    "ReadValue",
    "IsKeyDown",
    "KeyCode",
    "get_axis",
    "is_action_pressed",
];
/// A library, or a bundle of the whole game, is much longer than any one script.
const LONGEST_SCRIPT: usize = 300_000;

#[derive(Default)]
pub struct Scripts {
    pub all: Vec<Source>,
    /// A sentence for each script that could not be read.
    pub unreadable: Vec<String>,
    /// Whether one of those is named like the player.
    may_lack_the_player: bool,
}

impl Scripts {
    pub fn read(root: &Path, disk: &dyn Disk) -> Result<Self, String> {
        let mut scripts = Self::default();
        for file in disk.list(root, usize::MAX).map_err(|error| error.to_string())? {
            let path = file.strip_prefix(root).unwrap_or(&file).to_owned();
            let is_foreign =
                path.iter().any(|part| FOREIGN.iter().any(|name| part.eq_ignore_ascii_case(name)));
            let Some(language) = Language::of(&path).filter(|_| !is_foreign) else { continue };
            let text = disk.peek(&file);
            let is_text = text.is_some();
            let source = Source { path, text: text.unwrap_or_default() };
            let name = source.name();
            let cause = match tokens::of(&source.text, language) {
                _ if !is_text => format!("{name} cannot be read as text"),
                _ if source.text.len() > LONGEST_SCRIPT => {
                    format!("{name} is longer than {} kB", LONGEST_SCRIPT / 1000)
                }
                Err(error) => error.in_file(&name).to_string(),
                Ok(_) => {
                    scripts.all.push(source);
                    continue;
                }
            };
            scripts.may_lack_the_player |= names_the_player(&name);
            scripts.unreadable.push(format!("{cause}, so nothing in it is linked."));
        }
        Ok(scripts)
    }

    /// The player's file, or else the ones that it could be.
    pub fn player(&self, named: Option<&str>) -> Result<Result<&Source, Vec<&Source>>, String> {
        let stem = |source: &Source| {
            source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        };
        let those = |is_one: &dyn Fn(&Source) -> bool| {
            self.all.iter().filter(|source| is_one(source)).collect::<Vec<_>>()
        };
        if let Some(named) = named {
            let is_named = |source: &Source| {
                source.path.ends_with(named) || Path::new(named).ends_with(&source.path)
            };
            let longest = those(&is_named)
                .into_iter()
                .max_by_key(|source| (source.path == Path::new(named), source.name().len()));
            return longest.map(Ok).ok_or_else(|| {
                format!("--player {named}: there is no such source file that can be read")
            });
        }
        let is_for_player = |source: &Source| names_the_player(&stem(source));
        let reads_input = |source: &Source| names(source).iter().any(|name| INPUTS.contains(name));
        let only_player = those(&|source| is_for_player(source) && words(&stem(source)).len() == 1);
        let ways = [
            only_player,
            those(&|source| is_for_player(source) && reads_input(source)),
            those(&is_for_player),
            those(&reads_input),
        ];
        Ok(match ways.into_iter().find(|way| !way.is_empty()).unwrap_or_default()[..] {
            [only] if !self.may_lack_the_player => Ok(only),
            ref several => Err(several.to_vec()),
        })
    }

    /// Of several files with an imported name, the one beside the importer is meant.
    pub fn imported_by(&self, importer: &Source) -> Vec<&Source> {
        let mut found: Vec<&Source> = Vec::new();
        for module in modules(importer) {
            let is_it = |source: &&Source| {
                let is_alike = Language::of(&source.path) == Language::of(&importer.path);
                is_alike
                    && source.path != importer.path
                    && source.path.with_extension("").ends_with(&module)
            };
            let all: Vec<_> = self.all.iter().filter(is_it).collect();
            let beside = all.iter().find(|source| source.path.parent() == importer.path.parent());
            let meant = beside.or(all.first().filter(|_| all.len() == 1));
            found.extend(meant.filter(|source| !found.contains(source)));
        }
        found
    }
}

fn names(source: &Source) -> Vec<&str> {
    source.tokens().iter().flat_map(Token::names).collect()
}

/// Whether the script mentions the last part of this name.
pub fn uses(source: &Source, name: &str) -> bool {
    names(source).contains(&name.rsplit('.').next().unwrap_or(name))
}

/// The paths, without their extensions, that a script imports. C# and Java name a class to use its file.
fn modules(source: &Source) -> Vec<String> {
    const IMPORTS: [&str; 7] = ["import", "from", "require", "dofile", "include", "use", "mod"];
    let tokens = source.tokens();
    let mut modules = Vec::new();
    for line in tokens.split(|token| token.kind == Kind::LineEnd) {
        let imports = line.iter().any(|token| token.is_one_of(&IMPORTS));
        for token in line {
            let path = token.text.trim_matches(['"', '\'']).trim_start_matches(['.', '/']);
            if imports && matches!(token.kind, Kind::Word | Kind::Text) {
                let has_extension = Language::of(Path::new(path)).is_some();
                let path =
                    path.rsplit_once('.').filter(|_| has_extension).map_or(path, |(stem, _)| stem);
                modules.push(path.replace('.', "/"));
            } else if matches!(Language::of(&source.path), Some(Language::CSharp | Language::C))
                && token.kind == Kind::Word
            {
                modules.extend(path.split_once('.').map(|(class, _)| class.to_owned()));
            }
        }
    }
    modules.sort();
    modules.dedup();
    modules.retain(|module| !module.is_empty());
    modules
}
