//! Reading and writing levels.

use std::ops::RangeInclusive;

use super::table::{Document, Entry};
use super::{AnnotatedLevel, FormatError, lines, printable, quoted, things, without_bom};
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::params::Move;
use crate::sim::{Level, Platform, Tile};

macro_rules! built_in {
    ($($name:literal),*) => {
        /// The name and text of each level that ships with feellab, in the order to play them.
        pub(crate) static BUILT_IN: &[(&str, &str)] =
            &[$(($name, include_str!(concat!("../../levels/", $name, ".toml")))),*];
    };
}
built_in!(
    "playground",
    "running",
    "heights",
    "gaps",
    "ceilings",
    "ledges",
    "early",
    "corners",
    "platforms",
    "fall",
    "slopes",
    "ladders",
    "springs",
    "ramps",
    "doors",
    "saws",
    "air-jump",
    "walls",
    "slide",
    "drop",
    "fast-fall",
    "dash",
    "overspeed",
    "ledge-assist",
    "sprint",
    "running-jump",
    "momentum"
);

const KEYS: [&str; 7] = ["map", "name", "hint", "needs", "preset", "platforms", "things"];
const PLATFORM_KEYS: [&str; 4] = ["from", "to", "width", "speed"];
const BACKSLASH_ADVICE: &str =
    "a backslash is an escape between \"\"\", so write the map between '''";

const SPAWN: char = 'P';

/// The versions of the level format that can be read.
const FORMATS: RangeInclusive<u32> = 1..=1;

impl Level {
    /// Reads a bare grid, as in a `.txt` level: `#` solid, `.` or space empty, `=` one-way,
    /// `^` hazard, `H` ladder, `S` spring, `/` and `\` slopes, `P` spawn and `G` goal.
    ///
    /// # Errors
    /// If a tile is unknown, there is not exactly one spawn, or the grid is too large.
    pub fn from_grid(text: &str) -> Result<Self, FormatError> {
        Ok(AnnotatedLevel::from_grid(text)?.map)
    }

    /// Reads a `.toml` level: the grid as `map`, and optionally `name`, `hint`, `needs`, `preset`,
    /// `platforms` and `things`.
    ///
    /// # Errors
    /// At the first fault in it.
    pub fn from_toml(text: &str) -> Result<Self, FormatError> {
        Ok(AnnotatedLevel::from_toml(text)?.map)
    }

    /// The tiles and the spawn as a bare grid.
    pub(crate) fn grid(&self) -> String {
        let mut text = String::new();
        for row in (0..self.height()).rev() {
            for column in 0..self.width() {
                let symbol = self.tile(column as i32, row as i32).symbol();
                text.push(if [column, row] == self.spawn_tile() { SPAWN } else { symbol });
            }
            text.push('\n');
        }
        text
    }
}

impl AnnotatedLevel {
    pub fn from_grid(text: &str) -> Result<Self, FormatError> {
        read_grid(without_bom(text), 1)
    }

    pub fn from_toml(text: &str) -> Result<Self, FormatError> {
        let document =
            Document::parse(text, FORMATS).map_err(|error| with_backslash_advice(error, text))?;
        let entry = |key: &str| document.entries().find(|entry| entry.key == key);
        if let Some(stray) = document.entries().find(|entry| !KEYS.contains(&entry.key)) {
            return Err(stray.unknown(KEYS));
        }
        let platforms = tables(entry("platforms"), "platform", &PLATFORM_KEYS)?;
        let things = tables(entry("things"), "thing", &things::KEYS)?;
        let map = entry("map").ok_or_else(|| {
            FormatError::new(1, "there is no `map`; give the grid as map = '''…'''")
        })?;
        let mut level = read_map(map)?;
        let text_of = |key| entry(key).map(Entry::string).transpose();
        level.name = text_of("name")?.unwrap_or_default();
        level.hint = text_of("hint")?.unwrap_or_default();
        level.needs.preset = text_of("preset")?;
        level.needs.moves = entry("needs").map(read_moves).transpose()?.unwrap_or_default();
        for table in platforms {
            level.add_platform(read_platform(table)?).map_err(|error| table.error(error))?;
        }
        things::read(&things, &mut level)?;
        level.name_its_things();
        Ok(level)
    }

    /// The whole level as a `.toml` file, with `comments` at its top.
    pub fn to_toml(&self, comments: &[String]) -> String {
        let mut lines: Vec<_> =
            comments.iter().map(|line| format!("# {}", printable(line))).collect();
        let texts = [
            ("name", self.name()),
            ("hint", self.hint()),
            ("preset", self.needs.preset.as_deref().unwrap_or_default()),
        ];
        let stated = texts.into_iter().filter(|(_, text)| !text.is_empty());
        lines.extend(stated.map(|(key, text)| format!("{key} = {}", quoted(text))));
        if !self.needs.moves.is_empty() {
            let names: Vec<_> = self.needs.moves.iter().map(|own| quoted(&own.name())).collect();
            lines.push(format!("needs = [{}]", names.join(", ")));
        }
        lines.push(format!("\nmap = '''\n{}'''", self.grid()));
        let platforms = self.platforms().iter().map(|own| ("platforms", platform_fields(own)));
        let things = self.things().iter().map(|own| ("things", things::fields(own)));
        for (list, fields) in platforms.chain(things) {
            lines.push(format!("\n[[{list}]]"));
            lines.extend(
                fields.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?))),
            );
        }
        lines.join("\n").trim_start().to_owned() + "\n"
    }
}

/// Each key of a platform, with its value as TOML.
pub(super) fn platform_fields(platform: &Platform) -> Vec<(&'static str, Option<String>)> {
    let point = |[x, y]: [f32; 2]| format!("[{x}, {y}]");
    let Platform { from, to, width, speed } = *platform;
    let values = [point(from), point(to), width.to_string(), speed.to_string()];
    PLATFORM_KEYS.into_iter().zip(values.map(Some)).collect()
}

/// Adds advice to a syntax error on a line of a `"""` map that has a backslash.
fn with_backslash_advice(error: FormatError, text: &str) -> FormatError {
    let before: Vec<_> = text.lines().take(error.line().unwrap_or(0)).collect();
    let is_in_string = before.iter().any(|line| line.contains("\"\"\""));
    if is_in_string && before.last().is_some_and(|line| line.contains('\\')) {
        error.with_cause(BACKSLASH_ADVICE)
    } else {
        error
    }
}

fn read_map(map: Entry) -> Result<AnnotatedLevel, FormatError> {
    let mut warning = None;
    if let Some(rows) = map.source().strip_prefix("\"\"\"") {
        for (line, row) in (map.line()..).zip(rows.lines()) {
            if let Some(at) = row.find("\\\\") {
                return Err(FormatError::new(line, BACKSLASH_ADVICE).marking(row, at..at + 2));
            }
            // A file of the first release may rely on this, so it keeps its meaning.
            if row.trim().strip_suffix('\\').is_some_and(|tiles| !tiles.is_empty()) {
                warning.get_or_insert(format!(
                    "line {line} is joined to the next: {BACKSLASH_ADVICE}"
                ));
            }
        }
    }
    // TOML drops a line break that comes straight after the opening quotes.
    let opens_alone = map.source().get(3..).is_some_and(|rest| rest.starts_with(['\r', '\n']));
    let mut level = read_grid(&map.string()?, map.line() + usize::from(opens_alone))?;
    level.source.warning = warning;
    Ok(level)
}

fn read_moves(needs: Entry) -> Result<Vec<Move>, FormatError> {
    let read = |item: Entry| {
        let name = item.string()?;
        Move::named(&name).ok_or_else(|| {
            let known: Vec<_> = Move::ALL.iter().map(|own| own.name()).collect();
            let known: Vec<_> = known.iter().map(String::as_str).collect();
            item.error(format!("there is no move `{name}`{}", did_you_mean_or_list(&name, &known)))
        })
    };
    needs.items().map_or_else(|| vec![needs], Iterator::collect).into_iter().map(read).collect()
}

/// The tables of a list such as `[[platforms]]`, each of which is one `noun` and may have only these `keys`.
fn tables<'a>(
    list: Option<Entry<'a>>,
    noun: &str,
    keys: &[&str],
) -> Result<Vec<Entry<'a>>, FormatError> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let items =
        list.items().ok_or_else(|| list.error(format!("start each {noun} with [[{noun}s]]")))?;
    let tables: Vec<_> = items.collect();
    let mut entries = tables.iter().filter_map(|table| table.table()).flatten();
    match entries.find(|entry| !keys.contains(&entry.key)) {
        None => Ok(tables),
        Some(stray) if KEYS.contains(&stray.key) => {
            Err(stray.error(format!("`{}` must come before the first [[{noun}s]]", stray.key)))
        }
        Some(stray) => Err(stray.unknown(keys.iter().copied())),
    }
}

fn read_platform(table: Entry) -> Result<Platform, FormatError> {
    let [from, to, width, speed] = PLATFORM_KEYS.map(|key| {
        table.get(key).ok_or_else(|| table.error(format!("this platform has no `{key}`")))
    });
    Ok(Platform::new(
        from?.point()?,
        to?.point()?,
        width?.read("a number")?,
        speed?.read("a number")?,
    ))
}

/// The rows of a grid from the top, each with its line number, without the blank space round them.
pub(crate) fn grid_rows(text: &str, first_line: usize) -> Vec<(usize, &str)> {
    let numbered = (first_line..).zip(lines(text.trim_end()).map(str::trim_end));
    numbered.skip_while(|(_, row)| row.is_empty()).collect()
}

fn read_grid(text: &str, first_line: usize) -> Result<AnnotatedLevel, FormatError> {
    let rows = grid_rows(text, first_line);
    let size = [rows.iter().map(|(_, row)| row.chars().count()).max().unwrap_or(0), rows.len()];
    Level::check_size(size).map_err(|error| FormatError::new(first_line, error))?;

    let mut tiles = vec![vec![Tile::Empty; size[0]]; size[1]];
    let mut spawn = None;
    for (&(line, text), row) in rows.iter().zip((0..size[1]).rev()) {
        for (column, (at, symbol)) in text.char_indices().enumerate() {
            let fault = |cause: String| {
                FormatError::new(line, cause).marking(text, at..at + symbol.len_utf8())
            };
            if symbol == SPAWN {
                if let Some((_, first)) = spawn.replace(([column, row], line)) {
                    return Err(fault(format!("a second spawn `P`; the first is on line {first}")));
                }
            } else if symbol != ' ' {
                let known = Tile::from_symbol(symbol);
                tiles[row][column] = known.ok_or_else(|| fault(unknown_tile(symbol, column)))?;
            }
        }
    }
    let (spawn, line) = spawn
        .ok_or_else(|| FormatError::new(first_line, "there is no spawn; put a `P` in the grid"))?;
    let mut level = Level::new(size, spawn, |column, row| tiles[row][column])
        .map(AnnotatedLevel::from)
        .map_err(|error| FormatError::new(first_line, error))?;
    level.source.spawn_line = Some(line);
    Ok(level)
}

fn unknown_tile(symbol: char, column: usize) -> String {
    let capital = symbol.to_ascii_uppercase();
    let fix = if symbol == '\t' {
        "a tab has no fixed width, so use spaces or dots".to_owned()
    } else if capital == SPAWN || Tile::from_symbol(capital).is_some() {
        format!("did you mean `{capital}`?")
    } else {
        let tiles: Vec<_> =
            Tile::ALL.iter().map(|tile| format!("{} {}", tile.symbol(), tile.name())).collect();
        format!("tiles are {} and {SPAWN} spawn", tiles.join(", "))
    };
    format!("unknown tile `{}` in column {}; {fix}", symbol.escape_debug(), column + 1)
}
