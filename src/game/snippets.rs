//! The few lines that give a character a technique that it has no number for, in any language.

use super::code::to_digits;
use super::code::tokens::Language;
use super::quantities::{gravity, take_off};
use crate::sim::{CutStyle, Params};

/// Its lines run just before the player moves, after the game's own gravity and jump. A line is an
/// assignment, or `condition => assignments`. Speeds are in pixels a second, with y down.
pub struct Snippet {
    pub name: &'static str,
    /// The parameters that it brings in.
    pub keys: &'static [&'static str],
    /// Whether a character that moves as the first needs it, and nothing else, to move as the second.
    is_needed: fn(&Params, &Params) -> bool,
    /// Numbers that last from tick to tick, each starting at 0.
    pub variables: &'static [&'static str],
    lines: &'static [&'static str],
}

/// In the order in which they run.
const SNIPPETS: &[Snippet] = &[
    Snippet {
        name: "fall_weight",
        keys: &["fall_multiplier"],
        is_needed: |old, new| old.fall_multiplier == 1.0 && new.fall_multiplier != 1.0,
        variables: &[],
        lines: &["not on_floor and vy - PULL > 0.01 => vy = vy + PULL * (FALL_MULTIPLIER - 1.0)"],
    },
    Snippet {
        name: "apex_hang",
        keys: &["apex_multiplier", "apex_threshold", "apex_on_fall"],
        is_needed: |old, new| old.apex_multiplier == 1.0 && new.apex_multiplier != 1.0,
        variables: &[],
        lines: &[
            "held and not on_floor and vy - PULL > -HANG_START and vy - PULL < HANG_END => vy = vy - PULL * (1.0 - HANG_GRAVITY)",
        ],
    },
    Snippet {
        name: "air_jump",
        keys: &["air_jumps", "air_jump_scale"],
        is_needed: |old, new| old.air_jumps == 0 && new.air_jumps > 0,
        variables: &["air_jumps_left", "time_in_air"],
        lines: &[
            "pressed and not on_floor and air_jumps_left > 0.0 and time_in_air > AIR_JUMP_DELAY => vy = JUMP * AIR_JUMP_SHARE; air_jumps_left = air_jumps_left - 1.0",
            "time_in_air = time_in_air + delta",
            "on_floor => air_jumps_left = AIR_JUMPS; time_in_air = 0.0",
            "vy < 0.0 => time_in_air = AIR_JUMP_DELAY + 1.0",
        ],
    },
    Snippet {
        name: "coyote_time",
        keys: &["coyote_time"],
        is_needed: |old, new| old.coyote_time == 0.0 && new.coyote_time > 0.0,
        variables: &["coyote_left"],
        lines: &[
            "pressed and not on_floor and coyote_left > delta / 2.0 => vy = JUMP",
            "coyote_left = coyote_left - delta",
            "on_floor => coyote_left = COYOTE_TIME",
            "vy < 0.0 => coyote_left = 0.0",
        ],
    },
    Snippet {
        name: "jump_buffer",
        keys: &["buffer_time"],
        is_needed: |old, new| old.buffer_time == 0.0 && new.buffer_time > 0.0,
        variables: &["buffer_left"],
        lines: &[
            "on_floor and buffer_left > delta / 2.0 => vy = JUMP",
            "buffer_left = buffer_left - delta",
            "pressed => buffer_left = JUMP_BUFFER_TIME",
            "on_floor or (pressed and vy < 0.0) => buffer_left = 0.0",
        ],
    },
    Snippet {
        name: "jump_cut",
        keys: &["cut_style", "jump_cut"],
        is_needed: |old, new| {
            old.cut_style == CutStyle::None && new.cut_style == CutStyle::Multiply
        },
        variables: &[],
        lines: &["released and vy < PULL => vy = (vy - PULL) * JUMP_CUT + PULL"],
    },
    Snippet {
        name: "jump_cut",
        keys: &["cut_style", "jump_cut"],
        is_needed: |old, new| old.cut_style == CutStyle::None && new.cut_style == CutStyle::Clamp,
        variables: &[],
        lines: &["released and vy < -JUMP_CUT_SPEED => vy = -JUMP_CUT_SPEED + PULL"],
    },
    Snippet {
        name: "jump_cut",
        keys: &["cut_style", "cut_gravity"],
        is_needed: |old, new| old.cut_style == CutStyle::None && new.cut_style == CutStyle::Gravity,
        variables: &[],
        lines: &["not held and not on_floor and vy < PULL => vy = vy + PULL * (CUT_GRAVITY - 1.0)"],
    },
    Snippet {
        name: "fall_cap",
        keys: &["max_fall_speed"],
        is_needed: |old, new| old.max_fall_speed >= 500.0 && new.max_fall_speed < 500.0,
        variables: &[],
        lines: &["vy > MAX_FALL_SPEED => vy = MAX_FALL_SPEED"],
    },
    Snippet {
        name: "inertia",
        keys: &["accel_time", "decel_time", "turn_boost", "air_control"],
        is_needed: |old, new| {
            old.accel_time + old.decel_time == 0.0 && new.accel_time + new.decel_time > 0.0
        },
        variables: &["run_speed", "run_step"],
        lines: &[
            "run_step = ACCELERATION * delta",
            "vx == 0.0 => run_step = DECELERATION * delta",
            "vx * run_speed < 0.0 => run_step = run_step * TURN_BOOST",
            "not on_floor => run_step = run_step * AIR_CONTROL",
            "on_wall => run_speed = 0.0",
            "vx > run_speed + run_step => vx = run_speed + run_step",
            "vx < run_speed - run_step => vx = run_speed - run_step",
            "run_speed = vx",
        ],
    },
];

impl Snippet {
    /// Whether its lines start a jump of their own.
    pub fn jumps(&self) -> bool {
        self.lines.iter().any(|line| line.contains("=> vy = JUMP"))
    }
}

/// The snippets that bring `old` towards `new`.
pub fn needed(old: &Params, new: &Params) -> Vec<&'static Snippet> {
    SNIPPETS.iter().filter(|snippet| (snippet.is_needed)(old, new)).collect()
}

/// The value of each constant that a snippet may use, for a game with this many pixels to a tile.
pub fn constants(wanted: &Params, pixels: f32) -> Vec<(&'static str, f64)> {
    let speed = take_off(wanted) * pixels;
    let tick = 1.0 / f32::from(wanted.tick_rate);
    let in_ticks = |seconds: f32| (seconds / tick).round() * tick;
    let rate = |time: f32| wanted.max_speed * pixels / time.max(0.0001);
    let hang = wanted.apex_threshold * speed;
    let first_pull = if wanted.take_off_gravity { gravity(wanted) * pixels * tick } else { 0.0 };
    let all = [
        ("TAKE_OFF_SPEED", speed - first_pull),
        ("RISE_GRAVITY", gravity(wanted) * pixels),
        ("FALL_MULTIPLIER", wanted.fall_multiplier),
        ("HANG_GRAVITY", wanted.apex_multiplier),
        ("HANG_START", hang),
        ("HANG_END", if wanted.apex_on_fall { hang } else { 0.0 }),
        ("AIR_JUMPS", wanted.air_jumps.into()),
        ("AIR_JUMP_SHARE", wanted.air_jump_scale.sqrt()),
        ("AIR_JUMP_DELAY", in_ticks(wanted.coyote_time) - tick / 2.0),
        ("COYOTE_TIME", in_ticks(wanted.coyote_time)),
        ("JUMP_BUFFER_TIME", in_ticks(wanted.buffer_time)),
        ("JUMP_CUT", wanted.jump_cut),
        ("JUMP_CUT_SPEED", wanted.jump_cut * speed),
        ("CUT_GRAVITY", wanted.cut_gravity),
        ("MAX_FALL_SPEED", wanted.max_fall_speed * pixels),
        ("ACCELERATION", rate(wanted.accel_time)),
        ("DECELERATION", rate(wanted.decel_time)),
        ("TURN_BOOST", wanted.turn_boost),
        ("AIR_CONTROL", wanted.air_control),
    ];
    all.map(|(name, value)| (name, to_digits(value.into(), 4))).to_vec()
}

/// What a snippet's words are in one game, and how that game's language writes them.
pub struct Dialect<'a> {
    pub language: Language,
    /// One level of indentation.
    pub indent: &'a str,
    /// The game's own expression for a word. A word that has none stays as it is.
    pub words: Vec<(&'static str, String)>,
}

impl Dialect<'_> {
    /// The words for `JUMP` and `PULL` in a game whose own are not known.
    pub fn plain_words() -> [(&'static str, String); 2] {
        [("JUMP", "-TAKE_OFF_SPEED".to_owned()), ("PULL", "RISE_GRAVITY * delta".to_owned())]
    }

    /// The snippet's statements, each line as this language has it.
    pub fn statements(&self, snippet: &Snippet) -> Vec<String> {
        let end = if self.has_braces() { ";" } else { "" };
        let mut lines = Vec::new();
        for line in snippet.lines {
            let Some((condition, body)) = line.split_once(" => ") else {
                lines.push(self.assignment(line) + end);
                continue;
            };
            let condition = self.translate(condition);
            let (open, close) = match self.language {
                Language::GdScript | Language::Python => (format!("if {condition}:"), None),
                Language::Lua => (format!("if {condition} then"), Some("end")),
                Language::Rust => (format!("if {condition} {{"), Some("}")),
                _ => (format!("if ({condition}) {{"), Some("}")),
            };
            lines.push(open);
            lines.extend(
                body.split("; ")
                    .map(|step| format!("{}{}{end}", self.indent, self.assignment(step))),
            );
            lines.extend(close.map(str::to_owned));
        }
        lines
    }

    /// A declaration of a constant, or of a variable that starts with this value.
    pub fn declaration(&self, name: &str, value: f64) -> String {
        let is_constant = name.starts_with(char::is_uppercase);
        let value = self.translate(&format!("{value:?}"));
        match (self.language, is_constant) {
            (Language::GdScript, true) => format!("const {name}: float = {value}"),
            (Language::GdScript, false) => format!("var {name}: float = {value}"),
            (Language::Python, _) => format!("{name} = {value}"),
            (Language::Lua, _) => format!("local {name} = {value}"),
            (Language::JavaScript, true) => format!("const {name} = {value};"),
            (Language::JavaScript, false) => format!("let {name} = {value};"),
            (Language::CSharp, true) => format!("const float {name} = {value};"),
            (Language::CSharp | Language::C, _) => format!("float {name} = {value};"),
            (Language::Rust, true) => format!("const {name}: f32 = {value};"),
            (Language::Rust, false) => format!("let mut {name}: f32 = {value};"),
        }
    }

    fn has_braces(&self) -> bool {
        !self.language.is_indented() && self.language != Language::Lua
    }

    fn assignment(&self, step: &str) -> String {
        let (target, value) = step.split_once(" = ").unwrap_or((step, ""));
        let own = value.strip_prefix(target).and_then(|rest| rest.trim_start().split_once(' '));
        let is_simple = |(sign, rest): &(&str, &str)| *sign != "*" || !rest.contains([' ']);
        match own.filter(|own| is_simple(own) && self.language != Language::Lua) {
            Some((sign, rest)) => self.translate(&format!("{target} {sign}= {rest}")),
            None => self.translate(step),
        }
    }

    fn translate(&self, code: &str) -> String {
        let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
        let characters: Vec<_> = code.chars().collect();
        let pieces =
            characters.chunk_by(|a, b| is_in_word(*a) == is_in_word(*b)).map(String::from_iter);
        let translated: String = pieces
            .map(|piece| match piece.as_str() {
                "and" if self.has_braces() => "&&".to_owned(),
                "or" if self.has_braces() => "||".to_owned(),
                "not" if self.has_braces() => "!".to_owned(),
                _ if matches!(self.language, Language::CSharp | Language::C)
                    && piece.starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    piece + "f"
                }
                word => self
                    .words
                    .iter()
                    .find(|(own, _)| *own == word)
                    .map_or_else(|| piece.clone(), |(_, text)| text.clone()),
            })
            .collect();
        translated.replace("! ", "!")
    }
}

/// Whether `word` stands in the code as a whole word.
pub fn mentions(lines: &[String], word: &str) -> bool {
    lines
        .iter()
        .any(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|own| own == word))
}

/// The lines for the user to add to a game that the lab cannot run.
pub fn to_paste(
    snippets: &[&Snippet],
    wanted: &Params,
    pixels: f32,
    language: Language,
) -> Vec<String> {
    let own = [
        ("vy", "fall_speed"),
        ("vx", "side_speed"),
        ("held", "jump_held"),
        ("pressed", "jump_pressed"),
        ("released", "jump_released"),
    ];
    let words =
        own.map(|(word, text)| (word, text.to_owned())).into_iter().chain(Dialect::plain_words());
    let dialect = Dialect { language, indent: "    ", words: words.collect() };
    let statements: Vec<_> =
        snippets.iter().flat_map(|snippet| dialect.statements(snippet)).collect();
    let variables = snippets.iter().flat_map(|snippet| snippet.variables).map(|name| (*name, 0.0));
    let used =
        constants(wanted, pixels).into_iter().filter(|(name, _)| mentions(&statements, name));
    let comment = |text: &str| format!("{} {text}", language.comment_mark());

    let mut lines =
        vec![comment("These go with the player's other numbers, and last from frame to frame.")];
    lines.extend(used.chain(variables).map(|(name, value)| dialect.declaration(name, value)));
    lines.push(comment("These run after your own gravity and jump, just before the player moves. Put your own names in."));
    lines.push(comment("Speeds are for each second, `fall_speed` is positive downwards, and `delta` is in seconds."));
    lines.extend(statements);
    lines
}
