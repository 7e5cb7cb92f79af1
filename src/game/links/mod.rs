//! The game's own numbers, and how the lab's parameters follow them. Nothing here needs the game.

mod differences;
mod solve;
#[cfg(test)]
mod tests;

pub use differences::{Wish, share_apart};
pub use solve::{Reach, allows, sizes};

use super::code::{PROJECT_GRAVITY, to_digits};
use super::quantities::{self, QUANTITIES};
use crate::analysis::capture::take::Precision;
use crate::import::game_table::{Effect, Follow, Game, Link};
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::params::{self, PARAMS, Param};
use crate::sim::{Params, ToApex};

/// A value for each of [`Links::numbers`].
pub type Values = Vec<f64>;

#[derive(Clone, Debug)]
pub struct Links {
    /// How the character moves while each number has the value in its link.
    pub measured: Params,
    pub all: Vec<Link>,
    pub pixels_per_tile: f32,
}

impl Links {
    /// There are none until the game has been captured.
    pub fn of(game: &Game) -> Result<Option<Self>, String> {
        let Some((measured, pixels_per_tile)) = game.measured.zip(game.pixels_per_tile) else {
            return Ok(None);
        };
        for link in &game.links {
            if let Effect::Named { quantity, .. } = &link.effect
                && quantities::find(quantity).is_none()
            {
                let names: Vec<_> = QUANTITIES.iter().map(|quantity| quantity.name).collect();
                return Err(format!(
                    "there is no quantity `{quantity}`{}",
                    did_you_mean_or_list(quantity, &names)
                ));
            }
        }
        let all = game.links.iter().filter(|link| link.value.is_normal()).cloned().collect();
        Ok(Some(Self { measured, all, pixels_per_tile }))
    }

    /// The numbers that can be changed one by one. A copy of one is not among them, and changes with it.
    pub fn numbers(&self) -> impl Iterator<Item = &Link> {
        let is_first = |&(index, link): &(usize, &Link)| {
            !self.all[..index].iter().any(|other| is_copy(link, other))
        };
        self.all.iter().enumerate().filter(is_first).map(|(_, link)| link)
    }

    pub fn values(&self) -> Values {
        self.numbers().map(|link| link.value).collect()
    }

    /// Every link, with the value that it has when the numbers have `values`.
    pub fn with_values(&self, values: &[f64]) -> Vec<Link> {
        let changed = |link: &Link| {
            let own = self
                .numbers()
                .zip(values)
                .find(|(number, _)| *number == link || is_copy(link, number));
            let own = own.filter(|(number, value)| number.value != **value);
            let value = own.map_or(link.value, |(number, value)| {
                to_digits(link.value * value / number.value, 7)
            });
            Link { value, ..link.clone() }
        };
        self.all.iter().map(changed).collect()
    }

    /// How the character moves when its numbers have these values.
    pub fn predict(&self, values: &[f64]) -> Params {
        let mut params = with_apex_time(self.measured);
        for quantity in QUANTITIES {
            let is_it = |link: &Link| matches!(&link.effect, Effect::Named { quantity: own, .. } if own == quantity.name);
            let size = (quantity.get)(&self.measured);
            if let Some((link, value)) =
                self.numbers().zip(values).find(|(link, _)| is_it(link) && size > 0.0)
            {
                (quantity.set)(&mut params, size * (value / link.value) as f32);
            }
        }
        for (link, &value) in
            self.numbers().zip(values).filter(|(link, value)| link.value != **value)
        {
            let Effect::Proved { tried, follows, .. } = &link.effect else { continue };
            for (param, follow) in
                follows.iter().filter_map(|(key, follow)| Some((params::find(key).ok()?, follow)))
            {
                let ratio = follow_at(follow, tried, value) / follow_at(follow, tried, link.value);
                let followed = (param.get)(&params) * ratio as f32;
                (param.set)(&mut params, followed);
            }
        }
        params
    }

    /// `params`, changed as the character changes when its numbers go from `old` to `new`.
    pub fn moved(&self, params: Params, old: &[f64], new: &[f64]) -> Params {
        let [before, after] = [old, new].map(|values| self.predict(values));
        let mut moved = params;
        for param in changed_between(before, after) {
            let [own, before, after] = [&params, &before, &after].map(param.get);
            // A value that the user has turned off or on by hand has no proportion to keep.
            let value = if own > 0.0 && before > 0.0 { own * after / before } else { after };
            (param.set)(&mut moved, to_digits(value.into(), 5) as f32);
        }
        moved
    }

    /// The parameters that one of the numbers moves.
    pub fn moved_by(&self, index: usize) -> Vec<Param> {
        let mut values = self.values();
        let before = self.predict(&values);
        values[index] *= 1.1;
        changed_between(before, self.predict(&values)).collect()
    }

    /// The parameters that any of the numbers moves. Each of the others needs code.
    pub fn movable(&self) -> Vec<Param> {
        (0..self.numbers().count()).flat_map(|index| self.moved_by(index)).collect()
    }

    pub fn precision(&self) -> Precision {
        Precision::of_course(self.pixels_per_tile)
    }

    /// The values that come nearest to `params`, starting from `chosen`.
    pub fn values_for(&self, params: Params, chosen: &[f64]) -> Values {
        self.solve(&Wish::new(params, self.measured, self.precision()), chosen, Reach::Measured)
    }

    /// `values` with one of them changed, if its link can say what that does.
    pub fn with_one(&self, values: &[f64], index: usize, value: f64) -> Result<Values, String> {
        let link = self.numbers().nth(index).ok_or("there is no such number")?;
        if !allows(link, value, Reach::Measured) || value.signum() != link.value.signum() {
            let [least, most] = sizes(link, Reach::Measured).map(|size| size.copysign(link.value));
            let kind = if link.is_whole { "a whole number" } else { "a number" };
            return Err(format!("it must be {kind} from {least} to {most}"));
        }
        let mut values = values.to_vec();
        values[index] = value;
        Ok(values)
    }

    /// The number that the user means by `name`. One of the lab's keys, typed exactly, is the lab's, and
    /// `game.` before it makes it the game's.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let name = name.trim();
        let labels = self.labels();
        let own = name.strip_prefix("game.").unwrap_or(name);
        let exact = labels.iter().position(|label| label == own || label == name);
        match params::find(name) {
            Ok(param) => exact.filter(|_| param.key != name),
            Err(_) => {
                exact.or_else(|| labels.iter().position(|label| label.eq_ignore_ascii_case(own)))
            }
        }
    }

    /// What the user calls each number, in as few words as tell it from the others.
    pub fn labels(&self) -> Vec<String> {
        let short = |link: &Link| match link.place.name.as_str() {
            PROJECT_GRAVITY => "default_gravity".to_owned(),
            name => name.trim_start_matches("self.").trim_start_matches("this.").to_owned(),
        };
        let label = |link: &Link| {
            let name = short(link);
            let is_shared = self.numbers().filter(|other| short(other) == name).count() > 1;
            let owner = link.place.scope.as_deref().and_then(|scope| scope.rsplit('/').next());
            let name = owner
                .filter(|_| is_shared)
                .map_or_else(|| name.clone(), |owner| format!("{owner}.{name}"));
            if is_shared && link.place.nth > 1 {
                format!("{name}#{}", link.place.nth)
            } else {
                name
            }
        };
        self.numbers().map(label).collect()
    }
}

fn is_copy(link: &Link, other: &Link) -> bool {
    match (&link.effect, &other.effect) {
        (Effect::Named { quantity, .. }, Effect::Named { quantity: other, .. }) => {
            quantity == other
        }
        (Effect::Proved { group, .. }, Effect::Proved { group: other, .. }) => {
            group.is_some() && group == other
        }
        _ => false,
    }
}

/// Links speak of the time to the apex, and never of the distance.
pub fn with_apex_time(params: Params) -> Params {
    Params { to_apex: ToApex::Time(params.time_to_apex()), ..params }
}

fn changed_between(before: Params, after: Params) -> impl Iterator<Item = Param> {
    let differs = move |param: &Param| {
        ((param.get)(&after) - (param.get)(&before)).abs() > 1e-5 * (param.get)(&before)
    };
    PARAMS
        .iter()
        .filter(move |param| after.states(param) && param.kind.is_continuous())
        .filter(differs)
}

/// Between two values that were tried, and beyond the last, a table goes by the power that joins them.
fn follow_at(follow: &Follow, tried: &[f64], value: f64) -> f64 {
    match follow {
        Follow::Power(power) => value.abs().powf(*power),
        Follow::Table(table) => {
            let next =
                tried.partition_point(|own| own.abs() < value.abs()).clamp(1, tried.len() - 1);
            let power = (table[next] / table[next - 1]).ln() / (tried[next] / tried[next - 1]).ln();
            table[next] * (value / tried[next]).abs().powf(power)
        }
    }
}
