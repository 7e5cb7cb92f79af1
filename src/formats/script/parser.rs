//! Reading a `.tas` file.

use super::{
    Cue, LEVEL_COMMENT, MAP_MARK, OPTION_COMMENT, PRESET_COMMENT, Script, comment, opening,
};
use crate::formats::{AnnotatedLevel, FormatError, lines, without_bom};
use crate::sim::dial::did_you_mean;
use crate::sim::{Buttons, params};

const MAX_TICKS: usize = 10_000_000;
const MAX_CUES: usize = 1_000_000;
const MAX_TILES: usize = 64_000_000;
const MAX_DEPTH: usize = 16;

pub(super) fn parse(text: &str) -> Result<Script, FormatError> {
    let mut parser = Parser::default();
    let mut lines = (1..).zip(lines(without_bom(text))).peekable();
    while let Some((line, source)) = lines.next() {
        if source.starts_with(MAP_MARK) {
            let rest =
                std::iter::from_fn(|| lines.next_if(|(_, source)| source.starts_with(MAP_MARK)));
            parser.map([source].into_iter().chain(rest.map(|(_, source)| source)), line)?;
            continue;
        }
        parser.line(line, source).map_err(|cause| {
            let code = source.split('#').next().unwrap_or_default();
            FormatError::new(line, cause).marking(source, 0..code.trim_end().len())
        })?;
    }
    if let Some(open) = parser.repeats.last() {
        return Err(FormatError::new(open.line, "this `Repeat` has no `EndRepeat`"));
    }
    opening::complete(&mut parser.script);
    Ok(parser.script)
}

#[derive(Default)]
struct Parser {
    script: Script,
    repeats: Vec<OpenRepeat>,
    /// Those of all the levels so far.
    tiles: usize,
}

struct OpenRepeat {
    line: usize,
    count: usize,
    first_tick: usize,
    first_cue: usize,
}

impl Parser {
    /// Reads a level, whose first line is `line`.
    fn map<'a>(
        &mut self,
        marked: impl Iterator<Item = &'a str>,
        line: usize,
    ) -> Result<(), FormatError> {
        if !self.repeats.is_empty() {
            return Err(FormatError::new(line, "a level cannot stand inside a `Repeat`"));
        }
        let unmarked = marked.map(|source| source[1..].strip_prefix(' ').unwrap_or(&source[1..]));
        let mut level = AnnotatedLevel::from_toml(&unmarked.collect::<Vec<_>>().join("\n"))
            .map_err(|error| error.counted_from(line))?;
        self.tiles += level.width() * level.height();
        if self.tiles > MAX_TILES {
            return Err(FormatError::new(
                line,
                "its levels are too large; the limit is 64 million tiles in all",
            ));
        }
        level.source.spawn_line = None;
        level.source.variant = Some("the recording's map");
        self.script.maps.push((self.script.buttons.len(), level.into()));
        Ok(())
    }

    fn line(&mut self, line: usize, source: &str) -> Result<(), String> {
        let Script { level, preset, .. } = &mut self.script;
        for (name, start) in [(level, LEVEL_COMMENT), (preset, PRESET_COMMENT)] {
            *name = name.take().or(source.strip_prefix(start).map(comment::read));
        }
        if let Some((flag, value)) =
            source.strip_prefix(OPTION_COMMENT).and_then(|rest| rest.split_once(' '))
        {
            self.script.level_options.push((flag.to_owned(), comment::read(value)));
        }
        let code = source.split('#').next().unwrap_or_default();
        let fields = code.split(|c: char| c == ',' || c.is_whitespace());
        let fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
        let Some((first, rest)) = fields.split_first() else { return Ok(()) };
        let tick = self.script.buttons.len();
        match (first.to_ascii_lowercase().as_str(), rest) {
            (word, _) if is_breakpoint(word, rest) => {
                self.script.cues.push(Cue { tick, line, set: None });
            }
            ("set", [key, value]) => {
                let param = params::find(key).map_err(|error| error.to_string())?;
                let value = param.parse(value).map_err(|error| error.to_string())?;
                self.script.cues.push(Cue { tick, line, set: Some((param, value)) });
            }
            ("set", _) => {
                return Err("`Set` takes a key and one value, as in `Set, jump_height, 3.5`".into());
            }
            ("repeat", [times]) => {
                if self.repeats.len() == MAX_DEPTH {
                    return Err(format!("`Repeat` is nested too deep; the limit is {MAX_DEPTH}"));
                }
                let count =
                    count(times).ok_or(format!("`Repeat` takes a whole number, not `{times}`"))?;
                self.repeats.push(OpenRepeat {
                    line,
                    count,
                    first_tick: tick,
                    first_cue: self.script.cues.len(),
                });
            }
            ("repeat", _) => return Err("`Repeat` takes a count, as in `Repeat, 3`".into()),
            ("endrepeat", []) => self.end_repeat()?,
            ("end", [word]) if word.eq_ignore_ascii_case("repeat") => self.end_repeat()?,
            _ => self.hold(first, rest)?,
        }
        Ok(())
    }

    /// The letters may stand apart, together, or straight after the ticks: `1,R,J`, `1,RJ`, `1RJ`.
    fn hold(&mut self, first: &str, rest: &[&str]) -> Result<(), String> {
        let (ticks, letters) =
            first.split_at(first.find(char::is_alphabetic).unwrap_or(first.len()));
        let ticks = count(ticks).ok_or_else(|| {
            let fix = did_you_mean(first, ["Set", "Repeat", "EndRepeat"]);
            format!(
                "a line starts with a whole number of ticks, as in `30,R,J`, not `{first}`{fix}"
            )
        })?;
        let mut held = Buttons::NONE;
        for word in [letters].iter().chain(rest) {
            held = held | buttons(word).ok_or_else(|| unknown_action(word))?;
        }
        let end = within_tick_limit(self.script.buttons.len().saturating_add(ticks))?;
        self.script.buttons.resize(end, held);
        Ok(())
    }

    fn end_repeat(&mut self) -> Result<(), String> {
        let open = self.repeats.pop().ok_or("this `EndRepeat` has no `Repeat`")?;
        let Script { buttons, cues, .. } = &mut self.script;
        let body = open.first_tick..buttons.len();
        let body_cues = open.first_cue..cues.len();
        // Lines that take no time do the same once as many times.
        let count = if body.is_empty() { open.count.min(1) } else { open.count };
        within_tick_limit(body.len().saturating_mul(count).saturating_add(body.start))?;
        if body_cues.len().saturating_mul(count).saturating_add(body_cues.start) > MAX_CUES {
            return Err(
                "too many `Set` and `***` lines once repeated; the limit is 1 million".into()
            );
        }
        if count == 0 {
            buttons.truncate(body.start);
            cues.truncate(body_cues.start);
        }
        for round in 1..count {
            buttons.extend_from_within(body.clone());
            for index in body_cues.clone() {
                cues.push(Cue { tick: cues[index].tick + round * body.len(), ..cues[index] });
            }
        }
        Ok(())
    }
}

/// `***`, with any of the marks that `CelesteTAS` has for saving, forcing and speed.
fn is_breakpoint(word: &str, rest: &[&str]) -> bool {
    let are_marks =
        |marks: &str| marks.chars().all(|c| matches!(c, 's' | 'S' | '!' | '.' | '0'..='9'));
    word.strip_prefix("***").is_some_and(are_marks) && rest.iter().copied().all(are_marks)
}

/// The buttons that `letters` name. None may come twice, so that a mistyped word is not taken for them.
fn buttons(letters: &str) -> Option<Buttons> {
    letters.chars().try_fold(Buttons::NONE, |held, typed| {
        let (_, button) =
            Buttons::ALL.iter().find(|(letter, _)| letter.eq_ignore_ascii_case(&typed))?;
        (!held.has(*button)).then_some(held | *button)
    })
}

fn unknown_action(word: &str) -> String {
    let letters: Vec<_> = Buttons::ALL.iter().map(|(letter, _)| letter.to_string()).collect();
    format!("unknown action `{word}`; the actions are {}", letters.join(", "))
}

/// A whole number, which may be written `3.0`. One too large to hold is still over every limit.
fn count(text: &str) -> Option<usize> {
    let digits = text
        .split_once('.')
        .filter(|(_, rest)| rest.bytes().all(|b| b == b'0'))
        .map_or(text, |split| split.0);
    let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_whole.then(|| digits.parse().unwrap_or(usize::MAX))
}

fn within_tick_limit(ticks: usize) -> Result<usize, String> {
    if ticks > MAX_TICKS {
        return Err(
            "the script is too long; the limit is 10 million ticks, counting repeats".into()
        );
    }
    Ok(ticks)
}
