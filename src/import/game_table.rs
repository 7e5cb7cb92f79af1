//! What `feellab.toml` keeps of a capture.

use std::fmt::Write;

use serde::Deserialize;

use crate::formats::table::Entry;
use crate::formats::{FormatError, printable, quoted};
use crate::sim::Params;
use crate::sim::params::find;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    pub tick_rate: Option<u32>,
    pub pixels_per_tile: Option<f32>,
    /// The player's scene, if it was named.
    pub player: Option<String>,
    /// How the character moved while its numbers had the values in `links`.
    pub measured: Option<Params>,
    pub links: Vec<Link>,
    /// The tests in which the lab did not follow the character.
    pub unfollowed: Vec<String>,
}

/// One number in the game's files, and the quantity that it is.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub quantity: String,
    pub file: String,
    pub name: String,
    /// Which of the file's numbers of that name it is, from 1.
    #[serde(default = "first")]
    pub nth: usize,
    pub value: f64,
    #[serde(default)]
    pub unit: String,
}

fn first() -> usize {
    1
}

impl Game {
    /// What every verdict with this character rests on, if its capture was not exact.
    pub fn caveat(&self) -> Option<String> {
        let tests = printable(&self.unfollowed.join(", "));
        (!tests.is_empty()).then(|| format!("the lab moves unlike your character in: {tests}"))
    }

    pub(super) fn take(&mut self, entry: Entry) -> Result<(), FormatError> {
        match entry.key {
            "tick_rate" => self.tick_rate = Some(entry.read("a whole number")?),
            "unfollowed" => self.unfollowed = entry.read("a list of names")?,
            "player" => self.player = Some(entry.string()?),
            "pixels_per_tile" => {
                let pixels = Some(entry.read::<f32>("a number")?)
                    .filter(|pixels| pixels.is_normal() && *pixels > 0.0);
                self.pixels_per_tile =
                    Some(pixels.ok_or_else(|| entry.error("`pixels_per_tile` must be above 0"))?);
            }
            "links" => {
                const LINK: &str = "a list of tables with quantity, file, name, value and unit";
                self.links = entry.read(LINK)?;
            }
            _ => {
                let mut params = Params::TIGHT;
                for setting in
                    entry.table().ok_or_else(|| entry.error("`measured` must be a table"))?
                {
                    setting.turn(
                        find(setting.key).map_err(|error| setting.error(error))?,
                        &mut params,
                    )?;
                }
                self.measured = Some(params);
            }
        }
        Ok(())
    }
}

/// `params` as the value of `measured`.
pub fn measured_toml(params: &Params) -> String {
    let settings: Vec<_> = params
        .changes_from(Params::TIGHT)
        .map(|param| format!("{} = {}", param.key, param.toml(params)))
        .collect();
    format!("{{ {} }}", settings.join(", "))
}

impl Link {
    pub fn toml(&self) -> String {
        let Self { quantity, file, name, nth, value, unit } = self;
        let [quantity, file, name, unit] = [quantity, file, name, unit].map(|text| quoted(text));
        let mut text = format!("{{ quantity = {quantity}, file = {file}, name = {name}");
        if *nth > 1 {
            let _ = write!(text, ", nth = {nth}");
        }
        format!("{text}, value = {value:?}, unit = {unit} }}")
    }

    pub fn is_of_same_number(&self, other: &Self) -> bool {
        (&self.file, &self.name, self.nth) == (&other.file, &other.name, other.nth)
    }
}
