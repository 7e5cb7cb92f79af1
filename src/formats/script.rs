//! Reading and writing `.tas` input scripts.

use std::fmt::Write;

use super::{FormatError, lines, printable, without_bom};
use crate::sim::dial::did_you_mean;
use crate::sim::params::{self, Param};
use crate::sim::{Buttons, Controller, Frame, Level, Params};

const MAX_TICKS: usize = 10_000_000;
const MAX_CUES: usize = 1_000_000;
const MAX_DEPTH: usize = 16;

const LETTERS: [(char, Buttons); 5] = [
    ('L', Buttons::LEFT),
    ('R', Buttons::RIGHT),
    ('J', Buttons::JUMP),
    ('K', Buttons::OTHER_JUMP),
    ('Q', Buttons::RESPAWN),
];

/// The buttons for each tick of a run, and the parameter changes along the way.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub(crate) buttons: Vec<Buttons>,
    /// In order of tick.
    cues: Vec<Cue>,
    /// The level and the preset that a recording's comments name.
    pub(crate) level: Option<String>,
    pub(crate) preset: Option<String>,
}

/// A line that takes no time.
#[derive(Clone, Copy, Debug)]
struct Cue {
    /// The number of ticks that come before it.
    tick: usize,
    line: usize,
    /// A `Set`, or else a `***`.
    set: Option<(Param, f32)>,
}

const LEVEL_COMMENT: &str = "# level: ";
const PRESET_COMMENT: &str = "# preset: ";

impl Script {
    /// Reads the text of a `.tas` file.
    ///
    /// # Errors
    /// At the first line that is not understood, or that passes a limit.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let mut parser = Parser::default();
        for (line, source) in (1..).zip(lines(without_bom(text))) {
            parser.line(line, source).map_err(|cause| FormatError::new(line, cause))?;
        }
        match parser.repeats.last() {
            Some(open) => Err(FormatError::new(open.line, "this `Repeat` has no `EndRepeat`")),
            None => Ok(parser.script),
        }
    }

    /// The buttons of each tick, with repeats written out.
    #[must_use]
    pub fn buttons(&self) -> &[Buttons] {
        &self.buttons
    }

    /// The same inputs without the `Set` lines, to run under other numbers.
    #[must_use]
    pub fn without_sets(mut self) -> Self {
        self.cues.retain(|cue| cue.set.is_none());
        self
    }

    pub(crate) fn without_sets_of(mut self, param: Param) -> Self {
        self.cues.retain(|cue| cue.set.is_none_or(|(set, _)| set.key != param.key));
        self
    }

    /// Plays the script from the spawn, and yields the frame after each tick.
    ///
    /// # Errors
    /// If the body does not fit at the spawn, or `Set` lines lead to numbers that do not work.
    pub fn play<'a>(
        &'a self,
        controller: &Controller,
        level: &'a Level,
    ) -> Result<impl Iterator<Item = Frame> + use<'a>, FormatError> {
        self.check(controller, level)?;
        let mut controller = self.retune(0, controller)?;
        let mut frame = Frame::start(controller.spawn_state(level));
        Ok(self.buttons.iter().enumerate().map(move |(tick, &buttons)| {
            controller = self.retune(tick, &controller).unwrap_or(controller);
            frame = frame.next(&controller, level, buttons);
            frame
        }))
    }

    /// Finds any `Set` lines that would fail, so that a run never stops half way.
    pub(crate) fn check(&self, controller: &Controller, level: &Level) -> Result<(), FormatError> {
        let mut controller = *controller;
        if self.sets_at(0).next().is_none() {
            controller.spawn(level).map_err(|error| FormatError::new(None, error))?;
        }
        for batch in self.cues.chunk_by(|a, b| a.tick == b.tick) {
            controller = self.retune(batch[0].tick, &controller)?;
            let line = self.line_of(batch[0].tick, &["body_width", "body_height"]);
            controller.spawn(level).map_err(|error| FormatError::new(line, error))?;
        }
        Ok(())
    }

    /// The controller after the `Set` lines that follow `tick` ticks. They are checked together,
    /// since numbers that work may be reached through numbers that do not.
    pub(crate) fn retune(
        &self,
        tick: usize,
        controller: &Controller,
    ) -> Result<Controller, FormatError> {
        if self.cues_at(tick).is_empty() {
            return Ok(*controller);
        }
        let mut params = *controller.params();
        for (param, value) in self.sets_at(tick) {
            (param.set)(&mut params, value);
        }
        Controller::with_tick_rate(params, controller.tick_rate())
            .map_err(|error| FormatError::new(self.line_of(tick, &error.keys), error))
    }

    pub(crate) fn has_sets(&self) -> bool {
        self.cues.iter().any(|cue| cue.set.is_some())
    }

    /// Whether a `***` follows `tick` ticks.
    pub(crate) fn pauses_at(&self, tick: usize) -> bool {
        self.cues_at(tick).iter().any(|cue| cue.set.is_none())
    }

    /// The keys in which `Set` lines depart from `params`.
    pub(crate) fn overrides(&self, params: &Params) -> Vec<&'static str> {
        let sets = self.cues.iter().filter_map(|cue| cue.set);
        let departs =
            |&(param, value): &(Param, f32)| !params.states(param) || (param.get)(params) != value;
        let mut keys: Vec<_> = sets.filter(departs).map(|(param, _)| param.key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    fn cues_at(&self, tick: usize) -> &[Cue] {
        let from = &self.cues[self.cues.partition_point(|cue| cue.tick < tick)..];
        &from[..from.partition_point(|cue| cue.tick == tick)]
    }

    fn sets_at(&self, tick: usize) -> impl Iterator<Item = (Param, f32)> {
        self.cues_at(tick).iter().filter_map(|cue| cue.set)
    }

    /// The last line after `tick` ticks that sets one of `keys`.
    fn line_of(&self, tick: usize, keys: &[&str]) -> Option<usize> {
        let sets_one = |cue: &&Cue| cue.set.is_some_and(|(param, _)| keys.contains(&param.key));
        self.cues_at(tick).iter().rfind(sets_one).map(|cue| cue.line)
    }
}

impl From<Vec<Buttons>> for Script {
    fn from(buttons: Vec<Buttons>) -> Self {
        Self { buttons, ..Self::default() }
    }
}

#[derive(Default)]
struct Parser {
    script: Script,
    repeats: Vec<OpenRepeat>,
}

struct OpenRepeat {
    line: usize,
    count: usize,
    first_tick: usize,
    first_cue: usize,
}

impl Parser {
    fn line(&mut self, line: usize, source: &str) -> Result<(), String> {
        let Script { level, preset, .. } = &mut self.script;
        for (name, comment) in [(level, LEVEL_COMMENT), (preset, PRESET_COMMENT)] {
            *name = name.take().or(source.strip_prefix(comment).map(|rest| rest.trim().to_owned()));
        }
        let code = source.split('#').next().unwrap_or_default();
        let fields = code.split(|c: char| c == ',' || c.is_whitespace());
        let fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
        let Some((first, rest)) = fields.split_first() else { return Ok(()) };
        let tick = self.script.buttons.len();
        match (first.to_ascii_lowercase().as_str(), rest) {
            ("***", []) => self.script.cues.push(Cue { tick, line, set: None }),
            ("set", [key, value]) => {
                let set = params::find(key).and_then(|param| Ok((param, param.parse(value)?)));
                self.script.cues.push(Cue {
                    tick,
                    line,
                    set: Some(set.map_err(|error| error.to_string())?),
                });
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

    fn hold(&mut self, ticks: &str, actions: &[&str]) -> Result<(), String> {
        let ticks = count(ticks).ok_or_else(|| {
            let fix = did_you_mean(ticks, ["Set", "Repeat", "EndRepeat"]);
            format!(
                "a line starts with a whole number of ticks, as in `30,R,J`, not `{ticks}`{fix}"
            )
        })?;
        let mut held = Buttons::NONE;
        for action in actions {
            let is_it = |(letter, _): &&(char, _)| {
                action.eq_ignore_ascii_case(letter.encode_utf8(&mut [0; 4]))
            };
            let unknown = || {
                format!(
                    "unknown action `{action}`; the actions are L, R, J, K and Q, with commas between"
                )
            };
            held = held | LETTERS.iter().find(is_it).ok_or_else(unknown)?.1;
        }
        let end = within_tick_limit(self.script.buttons.len().saturating_add(ticks))?;
        self.script.buttons.resize(end, held);
        Ok(())
    }

    fn end_repeat(&mut self) -> Result<(), String> {
        let open = self.repeats.pop().ok_or("this `EndRepeat` has no `Repeat`")?;
        let Script { buttons, cues, .. } = &mut self.script;
        let (body, body_cues) = (open.first_tick..buttons.len(), open.first_cue..cues.len());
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

/// Builds the text of a recording, which gives the same states wherever it is replayed.
pub(crate) struct Recording {
    text: String,
    params: Option<Params>,
}

impl Recording {
    pub fn new(level: &str, preset: &str) -> Self {
        let [level, preset] = [level, preset].map(printable);
        Self { text: format!("{LEVEL_COMMENT}{level}\n{PRESET_COMMENT}{preset}\n"), params: None }
    }

    pub fn comment(&mut self, comment: &str) {
        let _ = writeln!(self.text, "# {}", printable(comment));
    }

    /// Sets every parameter the first time, and afterwards those that changed.
    pub fn set(&mut self, params: Params) {
        let before = self.params.replace(params);
        for param in params.stated() {
            if before.is_none_or(|before| params.changes(&before, param)) {
                let _ = writeln!(self.text, "Set, {}, {}", param.key, param.text(&params));
            }
        }
    }

    pub fn hold(&mut self, buttons: &[Buttons]) {
        for run in buttons.chunk_by(|a, b| a == b) {
            let _ = write!(self.text, "{:4}", run.len());
            for (letter, _) in LETTERS.iter().filter(|(_, button)| run[0].has(*button)) {
                self.text.extend([',', *letter]);
            }
            self.text.push('\n');
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}
