//! The description of one adjustable value, from which its validation, parsing, slider and
//! reference entry all come.

use std::fmt;

use super::params::Group;

/// One adjustable value of a `T`. Every kind of value travels as an `f32`: a flag is 0 or 1,
/// and a choice is its index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dial<T> {
    pub key: &'static str,

    pub group: Group,
    pub audience: Audience,
    /// What it does to the feel, in one line.
    pub feel: &'static str,
    pub kind: Kind,
    pub get: fn(&T) -> f32,
    pub set: fn(&mut T, f32),
}

/// Who has a use for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    Everyone,
    /// Few characters need it. At its default, the panel and the exports leave it out.
    Advanced,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Number { unit: Unit, range: Range, slider: Slider },
    Choice(&'static [&'static str]),
    Flag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Tiles,
    TilesPerSecond,
    Seconds,
    Times,
    Count,
}

/// The values that are allowed. Slider ends are only the values that are usual.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Range {
    Positive,
    ZeroOrMore,
    PositiveUpTo(f32),
    Between(f32, f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slider {
    pub low: f32,
    pub high: f32,
    pub step: f32,
}

/// A value that is not allowed, or values that do not work together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParamError {
    /// The keys involved, so that a file can point at the line of one.
    pub(crate) keys: Vec<&'static str>,
    message: String,
}

/// A number with a slider from `low` to `high` in steps of `step`.
pub(crate) const fn number(unit: Unit, range: Range, [low, high, step]: [f32; 3]) -> Kind {
    Kind::Number { unit, range, slider: Slider { low, high, step } }
}

impl Kind {
    /// What a valid value is, to follow "must be".
    pub fn allowed(self) -> String {
        match self {
            Self::Number { unit: Unit::Count, range, .. } => format!("a whole number {range}"),
            Self::Number { range, .. } => format!("a number {range}"),
            Self::Choice(words) => format!("one of {}", words.join(", ")),
            Self::Flag => "true or false".to_owned(),
        }
    }

    pub fn is_continuous(self) -> bool {
        matches!(self, Self::Number { unit, .. } if unit != Unit::Count)
    }

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Number { .. } => &[],
            Self::Choice(words) => words,
            Self::Flag => &["false", "true"],
        }
    }

    pub fn accepts(self, value: f32) -> bool {
        let Self::Number { unit, range, .. } = self else { return true };
        let in_range = match range {
            Range::Positive => value > 0.0,
            Range::ZeroOrMore => value >= 0.0,
            Range::PositiveUpTo(most) => value > 0.0 && value <= most,
            Range::Between(least, most) => (least..=most).contains(&value),
        };
        in_range && value.is_finite() && (unit != Unit::Count || value.fract() == 0.0)
    }

    /// The value as people type it.
    pub fn text(self, value: f32) -> String {
        self.words().get(value as usize).map_or_else(|| value.to_string(), ToString::to_string)
    }

    /// The value as it stands in a TOML file.
    pub fn toml(self, value: f32) -> String {
        match self {
            Self::Choice(_) => format!("\"{}\"", self.text(value)),
            // TOML's integers end at 2^63.
            Self::Number { .. } if value > 1e15 => format!("{value:e}"),
            _ => self.text(value),
        }
    }

    /// The value `steps` notches along. Words wrap round, and numbers land on the slider's grid.
    pub fn stepped(self, value: f32, steps: i32) -> f32 {
        let Self::Number { slider, .. } = self else {
            return (value as i32 + steps).rem_euclid(self.words().len() as i32) as f32;
        };
        let notch = f64::from(value) / f64::from(slider.step);
        let from = if steps > 0 { (notch + 1e-3).floor() } else { (notch - 1e-3).ceil() };
        let stepped = slider.at_notch(from + f64::from(steps));
        if self.accepts(stepped) { stepped } else { value }
    }

    /// How far along the slider `value` is, from 0 to 1.
    pub fn fraction(self, value: f32) -> f32 {
        match self {
            Self::Number { slider, .. } => {
                ((value - slider.low) / (slider.high - slider.low)).clamp(0.0, 1.0)
            }
            _ => value / (self.words().len() - 1) as f32,
        }
    }

    /// The value at `fraction` of the way along the slider.
    pub fn at_fraction(self, fraction: f32) -> f32 {
        let fraction = fraction.clamp(0.0, 1.0);
        let Self::Number { slider, .. } = self else {
            return (fraction * (self.words().len() - 1) as f32).round();
        };
        let value = slider.low + fraction * (slider.high - slider.low);
        slider.at_notch(f64::from(value / slider.step).round())
    }
}

impl Slider {
    /// Rounded in decimal, so that a saved value reads 0.3 and not 0.30000001.
    fn at_notch(self, notch: f64) -> f32 {
        let thousandths = (f64::from(self.step) * 1000.0).round();
        (notch * thousandths / 1000.0) as f32 + 0.0
    }
}

impl Unit {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Tiles => " t",
            Self::TilesPerSecond => " t/s",
            Self::Seconds => " s",
            Self::Times => "×",
            Self::Count => "",
        }
    }
}

impl<T> Dial<T> {
    /// Reads a value as people type it, with or without quotes round a word.
    pub fn parse(&self, text: &str) -> Result<f32, ParamError> {
        let text = text.trim();
        let value = if let Kind::Number { .. } = self.kind {
            // Adding zero turns -0 into 0.
            with_decimal_point(text).parse::<f32>().ok().map(|number| number + 0.0)
        } else {
            let word = text.trim_matches(['"', '\'']);
            let mut words = self.kind.words().iter();
            words.position(|known| known.eq_ignore_ascii_case(word)).map(|index| index as f32)
        };
        value.filter(|&value| self.kind.accepts(value)).ok_or_else(|| self.refuse(text))
    }

    pub fn check(&self, target: &T) -> Result<(), ParamError> {
        let value = (self.get)(target);
        if self.kind.accepts(value) { Ok(()) } else { Err(self.refuse(&value.to_string())) }
    }

    pub fn refuse(&self, found: &str) -> ParamError {
        let found = if found.is_empty() { "nothing" } else { found };
        let fix = match self.kind {
            Kind::Number { .. } if found.contains(',') => "; write decimals with a point".into(),
            kind => did_you_mean(found.trim_matches('"'), kind.words().iter().copied()),
        };
        let message = format!("`{}` must be {}, not {found}{fix}", self.key, self.kind.allowed());
        ParamError::new(&[self.key], message)
    }

    pub fn text(&self, target: &T) -> String {
        self.kind.text((self.get)(target))
    }

    pub fn toml(&self, target: &T) -> String {
        self.kind.toml((self.get)(target))
    }
}

/// `4,5` as `4.5`. The comma of `1,000` could also mark thousands, so it stays and is refused.
fn with_decimal_point(text: &str) -> String {
    let Some((whole, fraction)) = text.split_once(',') else { return text.to_owned() };
    let could_be_thousands = fraction.len() == 3 && !whole.trim_start_matches('0').is_empty();
    if could_be_thousands { text.to_owned() } else { format!("{whole}.{fraction}") }
}

/// "; did you mean `x`?" for the nearest of `known`, or nothing when none is near.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.to_lowercase().chars().take(64).collect();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name))
        .filter(|&(likeness, _)| likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"))
}

/// As [`did_you_mean`], or else the list of what there is.
pub(crate) fn did_you_mean_or_list(word: &str, known: &[&str]) -> String {
    const LONGEST_LIST: usize = 40;
    let fix = did_you_mean(word, known.iter().copied());
    match known.split_at_checked(LONGEST_LIST) {
        _ if !fix.is_empty() => fix,
        Some((first, rest)) if !rest.is_empty() => {
            format!("; there are {} and {} more", first.join(", "), rest.len())
        }
        _ => format!("; there are {}", known.join(", ")),
    }
}

impl ParamError {
    pub(crate) fn new(keys: &[&'static str], message: String) -> Self {
        Self { keys: keys.to_vec(), message }
    }
}

impl fmt::Display for ParamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ParamError {}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Positive => write!(f, "above 0"),
            Self::ZeroOrMore => write!(f, "from 0 up"),
            Self::PositiveUpTo(most) => write!(f, "above 0, up to {most}"),
            Self::Between(least, most) => write!(f, "from {least} to {most}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRACTION: Kind = number(Unit::Times, Range::Between(0.0, 1.0), [0.0, 1.0, 0.05]);

    #[test]
    fn steps_land_on_the_grid_and_stop_at_the_range() {
        assert_eq!(FRACTION.stepped(0.25, 1), 0.3);
        assert_eq!(FRACTION.stepped(0.27, 1), 0.3);
        assert_eq!(FRACTION.stepped(0.27, -1), 0.25);
        assert_eq!(FRACTION.stepped(1.0, 1), 1.0);
        assert_eq!(FRACTION.text(FRACTION.stepped(0.05, -1)), "0");
    }

    #[test]
    fn a_decimal_comma_is_read_unless_it_could_mark_thousands() {
        let read = |text| crate::sim::params::find("jump_height").unwrap().parse(text).ok();
        assert_eq!(["4,5", "0,125", ",5"].map(read), [Some(4.5), Some(0.125), Some(0.5)]);
        assert_eq!(["1,000", "1,2,3", "1.2,3"].map(read), [None; 3]);
    }

    #[test]
    fn words_wrap_round() {
        assert_eq!(Kind::Flag.stepped(1.0, 1), 0.0);
        assert_eq!(Kind::Choice(&["a", "b", "c"]).stepped(0.0, -1), 2.0);
    }
}
