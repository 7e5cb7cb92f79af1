//! TOML tables whose entries know their line, for the files that people edit by hand.

use std::ops::RangeInclusive;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::{FormatError, without_bom};
use crate::sim::dial::{Dial, Kind, did_you_mean};

/// A parsed file.
pub(crate) struct Document<'a> {
    text: &'a str,
    root: DeTable<'a>,
}

/// One `key = value`, or one table.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    text: &'a str,
    pub key: &'a str,
    key_span: [usize; 2],
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    /// Parses `text`, whose `format` number must be one of `formats`. Absent, it is 1.
    pub fn parse(text: &'a str, formats: RangeInclusive<u32>) -> Result<Self, FormatError> {
        let text = without_bom(text);
        let root = DeTable::parse(text)
            .map_err(|error| {
                // "duplicate key" alone would name nothing.
                let span = error.span().unwrap_or_default();
                let place = text.get(span.clone()).filter(|place| (1..60).contains(&place.len()));
                let place = place.map(|place| format!(" at `{place}`")).unwrap_or_default();
                FormatError::at(text, span, format!("{}{place}", error.message()))
            })?
            .into_inner();
        if let Some(entry) = entries(text, &root).find(|entry| entry.key == "format") {
            check_format(entry, formats)?;
        }
        Ok(Self { text, root })
    }

    /// The top-level entries in the order written, without `format`.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        entries(self.text, &self.root).filter(|entry| entry.key != "format")
    }
}

fn check_format(entry: Entry, formats: RangeInclusive<u32>) -> Result<(), FormatError> {
    let format: f64 = entry.read("the version of the file's format, a number")?;
    let oldest = *formats.start();
    let newest = *formats.end();
    if formats.map(f64::from).any(|known| known == format) {
        return Ok(());
    }
    let readable =
        if oldest == newest { format!("format {newest}") } else { format!("{oldest} to {newest}") };
    Err(entry.error(format!("this is format {format}, and this feellab reads {readable}")))
}

fn entries<'a>(text: &'a str, table: &'a DeTable<'a>) -> impl Iterator<Item = Entry<'a>> {
    table.iter().map(move |(key, value)| Entry {
        text,
        key: key.get_ref(),
        key_span: [key.span().start, key.span().end],
        value,
    })
}

impl<'a> Entry<'a> {
    pub fn line(self) -> usize {
        1 + self.text.bytes().take(self.value.span().start).filter(|&byte| byte == b'\n').count()
    }

    pub fn error(self, cause: impl std::fmt::Display) -> FormatError {
        FormatError::at(self.text, self.value.span(), cause)
    }

    /// An error that marks the key, and not its value.
    pub fn key_error(self, cause: impl std::fmt::Display) -> FormatError {
        FormatError::at(self.text, self.key_span[0]..self.key_span[1], cause)
    }

    pub fn unknown<'k>(self, known: impl IntoIterator<Item = &'k str>) -> FormatError {
        self.key_error(format!("unknown key `{}`{}", self.key, did_you_mean(self.key, known)))
    }

    /// The value as it is written.
    pub fn source(self) -> &'a str {
        self.text.get(self.value.span()).unwrap_or_default()
    }

    /// The entries inside, if this is a table.
    pub fn table(self) -> Option<impl Iterator<Item = Entry<'a>>> {
        Some(entries(self.text, self.value.get_ref().as_table()?))
    }

    /// The entry with this key, if this is a table that has one.
    pub fn get(self, key: &str) -> Option<Entry<'a>> {
        self.table()?.find(|entry| entry.key == key)
    }

    /// The items inside, if this is an array.
    pub fn items(self) -> Option<impl Iterator<Item = Entry<'a>>> {
        let array = self.value.get_ref().as_array()?;
        Some(array.iter().map(move |value| Entry { value, ..self }))
    }

    /// The value as a `T`, which `expected` describes to the user.
    pub fn read<T: Deserialize<'a>>(self, expected: &str) -> Result<T, FormatError> {
        T::deserialize(ValueDeserializer::from(self.value.clone()))
            .map_err(|_| self.error(format!("`{}` must be {expected}", self.key)))
    }

    pub fn string(self) -> Result<String, FormatError> {
        self.read("text in quotes")
    }

    /// One text, or a list of them.
    pub fn strings(self) -> Result<Vec<String>, FormatError> {
        self.items()
            .map_or_else(|| Ok(vec![self.string()?]), |items| items.map(Self::string).collect())
    }

    pub fn point(self) -> Result<[f32; 2], FormatError> {
        const POINT: &str = "two numbers, such as [4, 3]";
        let numbers: Vec<f32> = self.read(POINT)?;
        numbers.try_into().map_err(|_| self.error(format!("`{}` must be {POINT}", self.key)))
    }

    /// Sets `dial` in `target` to this value.
    pub fn turn<T>(self, dial: &Dial<T>, target: &mut T) -> Result<(), FormatError> {
        let value = match (dial.kind, self.value.get_ref()) {
            // The digits go straight to `f32`, exactly as they do from a script or `--set`.
            (Kind::Number { .. }, DeValue::Float(number)) => dial.parse(number.as_str()),
            (Kind::Number { .. }, DeValue::Integer(_)) => {
                dial.parse(&self.read::<f64>("a number")?.to_string())
            }
            (Kind::Choice(_), DeValue::String(word)) => dial.parse(word),
            (Kind::Flag, DeValue::Boolean(flag)) => Ok(f32::from(*flag)),
            _ => Err(dial.refuse(self.source())),
        };
        (dial.set)(target, value.map_err(|error| self.error(error))?);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_accepts_its_own_range() {
        let accepts = |text| Document::parse(text, 1..=2).is_ok();
        assert_eq!(["", "format = 1", "format = 2.0"].map(accepts), [true; 3]);
        assert_eq!(["format = 0", "format = 1.5", "format = 3"].map(accepts), [false; 3]);
    }
}
