//! All the things of a level, arranged so that a tick can find those near the player quickly.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::dial::did_you_mean_or_list;
use super::thing::Track;
use super::tile::TileSet;
use super::{Rect, Thing, ThingKind};

pub(crate) const MOST_THINGS: usize = 16_384;
pub(crate) const MOST_PICKUPS: usize = 256;
/// The most pairs of a thing and a side of a thing within a tile of it along x. The route search needs memory
/// for each.
const MOST_CROWDING: usize = 2_000_000;
/// The level is divided into bands of this many columns, and each band lists the things that can be in it.
const BAND: f32 = 4.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Things {
    pub list: Vec<Thing>,
    /// One for each of `list`.
    pub facts: Vec<Facts>,
    bands: Vec<Vec<u32>>,
    pub(super) kinds: TileSet,
    pub(super) any_moves: bool,
    /// The pickups that some thing's `until` or `after` names.
    pub keys: Pickups,
}

/// What is worked out once about a thing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Facts {
    pub sweep: Rect,
    pub track: Option<Track>,
    /// The pickups that its `until` and its `after` name.
    pub until: Pickups,
    pub after: Pickups,
    /// If it is a pickup, the set that holds only itself.
    pub own: Pickups,
}

/// Some of a level's pickups, such as those that have been touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Pickups([u32; MOST_PICKUPS / 32]);

/// A thing that a level cannot have.
pub(crate) struct ThingFault {
    pub index: usize,
    /// The key whose value is wrong.
    pub key: &'static str,
    pub message: String,
}

impl Things {
    /// `width` is the level's, in columns.
    pub fn checked(list: Vec<Thing>, width: usize) -> Result<Self, ThingFault> {
        let mut names = Vec::new();
        for (index, thing) in list.iter().enumerate() {
            names.extend((thing.kind == ThingKind::Pickup).then_some(thing.name.as_str()));
            let too_many =
                |what, most| Some(("kind", format!("too many {what}; the limit is {most}")));
            let fault = match () {
                () if index == MOST_THINGS => too_many("things", MOST_THINGS),
                () if names.len() > MOST_PICKUPS => too_many("pickups", MOST_PICKUPS),
                () => thing.fault(),
            };
            if let Some((key, message)) = fault {
                return Err(ThingFault { index, key, message });
            }
        }
        names.retain(|name| !name.is_empty());
        names.sort_unstable();
        names.dedup();
        for (index, thing) in list.iter().enumerate() {
            for (key, wanted) in [("until", &thing.until), ("after", &thing.after)] {
                if let Some(name) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
                    let fix = if names.is_empty() {
                        "; add a thing with that `name` and with kind = \"pickup\"".to_owned()
                    } else {
                        did_you_mean_or_list(name, &names)
                    };
                    let message = format!("there is no pickup called `{name}`{fix}");
                    return Err(ThingFault { index, key, message });
                }
            }
        }
        let things = Self::new(list, width);
        things.most_crowded().map_or(Ok(things), |index| {
            let message =
                "too many things are above one another; make them fewer or narrower".to_owned();
            Err(ThingFault { index, key: "size", message })
        })
    }

    /// A thing with very many sides of other things above or below it, if the level has too many of those.
    fn most_crowded(&self) -> Option<usize> {
        let mut sides: Vec<_> =
            self.facts.iter().flat_map(|facts| [facts.sweep.left, facts.sweep.right]).collect();
        sides.sort_unstable_by(f32::total_cmp);
        sides.dedup();
        let up_to = |x: f32| sides.partition_point(|&side| side <= x);
        let crowd = |&index: &usize| {
            up_to(self.facts[index].sweep.right + 1.0) - up_to(self.facts[index].sweep.left - 1.0)
        };
        let total: usize = (0..self.list.len()).map(|index| crowd(&index)).sum();
        (0..self.list.len()).max_by_key(crowd).filter(|_| total > MOST_CROWDING)
    }

    /// As `checked`, for things that are known to be valid.
    pub fn new(list: Vec<Thing>, width: usize) -> Self {
        let mut own = vec![Pickups::NONE; list.len()];
        let mut by_name: BTreeMap<&str, Pickups> = BTreeMap::new();
        let pickups =
            list.iter().zip(&mut own).filter(|(thing, _)| thing.kind == ThingKind::Pickup);
        for (number, (thing, own)) in pickups.enumerate() {
            own.0[number / 32] = 1 << (number % 32);
            let alike = by_name.entry(&thing.name).or_default();
            *alike = alike.union(*own);
        }
        let named = |names: &[String]| {
            let sets = names.iter().filter_map(|name| by_name.get(name.as_str()).copied());
            sets.fold(Pickups::NONE, Pickups::union)
        };

        let mut things = Self::default();
        if !list.is_empty() {
            things.bands = vec![Vec::new(); (width as f32 / BAND) as usize + 1];
        }
        for (index, (thing, own)) in (0..).zip(list.iter().zip(own)) {
            let [until, after] = [named(&thing.until), named(&thing.after)];
            let facts = Facts { sweep: thing.sweep(), track: Track::of(thing), until, after, own };
            for band in things.bands_of(facts.sweep) {
                things.bands[band].push(index);
            }
            things.kinds = things.kinds.with(thing.kind.tile());
            things.any_moves |= facts.track.is_some();
            things.keys = things.keys.union(until).union(after);
            things.facts.push(facts);
        }
        Self { list, ..things }
    }

    #[inline]
    fn bands_of(&self, area: Rect) -> RangeInclusive<usize> {
        let band = |x: f32| ((x / BAND) as usize).min(self.bands.len().saturating_sub(1));
        band(area.left)..=band(area.right)
    }

    /// The pickups that bring something or take something away.
    pub fn keys(&self) -> Pickups {
        self.facts
            .iter()
            .fold(Pickups::NONE, |all, facts| all.union(facts.until).union(facts.after))
    }

    pub fn is_key(&self, index: usize) -> bool {
        self.facts[index].own.shared_with(self.keys()) != Pickups::NONE
    }

    /// The index of each thing that is ever in `area`.
    #[inline]
    pub fn ever_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        let first = *self.bands_of(area).start();
        let bands = (first..).zip(self.bands.get(self.bands_of(area)).unwrap_or_default());
        bands.flat_map(move |(band, indices)| {
            indices.iter().map(|&index| index as usize).filter(move |&index| {
                let sweep = self.facts[index].sweep;
                // A thing that is in several of the bands counts only in the first.
                sweep.overlaps(area) && (band == first || sweep.left >= band as f32 * BAND)
            })
        })
    }
}

impl Facts {
    /// Whether the thing is there once the pickups `touched` have been.
    #[inline]
    pub fn is_there(&self, touched: Pickups) -> bool {
        self.has_come(touched) && !self.has_gone(touched)
    }

    #[inline]
    pub fn has_come(&self, touched: Pickups) -> bool {
        touched.holds(self.after)
    }

    #[inline]
    pub fn has_gone(&self, touched: Pickups) -> bool {
        [self.until, self.own].into_iter().any(|set| set != Pickups::NONE && touched.holds(set))
    }
}

impl Pickups {
    pub const NONE: Self = Self([0; MOST_PICKUPS / 32]);

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    pub fn shared_with(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    /// Whether all of `other` are among these.
    #[inline]
    pub fn holds(self, other: Self) -> bool {
        self.shared_with(other) == other
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}
