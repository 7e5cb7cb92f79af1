//! Putting the player into things, and judging from what follows what each one is.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::ending::{Ending, Fate, News};
use super::known::Object;
use super::survey::WATCH;
use super::{Room, tidy};
use crate::import::survey::{Point, Seen};
use crate::import::words;

/// A death or a fade may take this many seconds to end the room.
const LONGEST_EFFECT: f32 = 3.5;
/// The seconds for which the player is put into each key that it takes on the way.
pub const TAKING: f32 = 0.2;
/// How far below the room's lowest point a fall is tried, in tiles.
const PIT_DEPTH: f32 = 200.0;

pub struct Toucher<'a, 'b> {
    pub room: &'b mut Room<'a>,
    /// The numbers that fall even when the player touches nothing.
    restless_numbers: Vec<String>,
    /// What appears on the screen even then, or once the pickups are taken.
    pub usual_news: Vec<News>,
    /// The ways in which a death has been seen to end the room.
    deaths: Vec<Ending>,
    /// The keys that do nothing by themselves, once they have been looked for.
    quiet_keys: Option<Vec<String>>,
    /// The key that each object waits for, by its id.
    pub presses: BTreeMap<usize, String>,
    /// The ids of the objects that may change without any key.
    pub restless: BTreeSet<usize>,
    /// The indices of the layers of tiles that any touch has changed.
    pub changed_layers: BTreeSet<usize>,
}

/// What followed a touch.
#[derive(Clone, Default, Deserialize)]
pub struct Visit {
    pub ending: Ending,
    /// The names of the game's whole numbers that went down.
    pub fallen: Vec<String>,
    /// How many pixels the player was thrown up.
    rise: f32,
    /// Whether the object went, or was switched off or hidden.
    is_taken: bool,
    pub changed: Vec<Change>,
    changed_layers: Vec<usize>,
    /// The ids of the objects that did not stay as the touch left them.
    #[serde(skip)]
    pub changed_again: Vec<usize>,
}

#[derive(Clone, Deserialize)]
pub struct Change {
    pub id: usize,
    /// There is none if it has gone or has been switched off.
    pub now: Option<Object>,
}

impl<'a, 'b> Toucher<'a, 'b> {
    /// Learns what the game does by itself, and what a fall to below the height `bottom` does.
    pub fn new(
        room: &'b mut Room<'a>,
        restless: BTreeSet<usize>,
        bottom: f32,
    ) -> anyhow::Result<Self> {
        let mut toucher = Self {
            room,
            restless_numbers: Vec::new(),
            usual_news: Vec::new(),
            deaths: Vec::new(),
            quiet_keys: None,
            presses: BTreeMap::new(),
            restless,
            changed_layers: BTreeSet::new(),
        };
        let idle = toucher.fresh(&[], json!({}))?;
        anyhow::ensure!(
            !idle.ending.is_over(),
            "the player cannot be moved in it, or it ends by itself"
        );
        toucher.restless_numbers = idle.fallen;
        toucher.usual_news.push(idle.ending.news);
        let depth = bottom + PIT_DEPTH * toucher.room.player.setup.pixels_per_tile;
        let pit = toucher.fresh(&[], json!({ "at": [toucher.room.start.feet[0], depth] }))?;
        toucher.deaths.push(pit.ending);
        Ok(toucher)
    }

    /// Touches an object in a fresh room, after each of the objects `first`.
    pub fn object(&mut self, id: usize, first: &[usize]) -> anyhow::Result<Visit> {
        self.fresh(first, json!({ "id": id, "keys": Vec::from_iter(self.presses.get(&id)) }))
    }

    /// Walks into a solid object.
    pub fn side_of(&mut self, id: usize) -> anyhow::Result<Visit> {
        self.fresh(&[], json!({ "id": id, "from_side": true }))
    }

    /// As `object`. If that shows nothing, the game's other keys are pressed too, and the one that works is
    /// remembered. There is no visit unless one passes `shows`.
    pub fn with_any_key(
        &mut self,
        id: usize,
        first: &[usize],
        shows: impl Fn(&Visit, Seen) -> bool,
    ) -> anyhow::Result<Option<Visit>> {
        let keys = self.quiet_keys();
        let all = self.fresh(first, json!({ "id": id, "keys": keys }))?;
        if !shows(&all, self.meaning(&all)) {
            return Ok(None);
        }
        for key in [None].into_iter().chain(keys.into_iter().map(Some)) {
            let visit =
                self.fresh(first, json!({ "id": id, "keys": Vec::from_iter(key.as_ref()) }))?;
            // A throw after a key was pressed may be the player's own jump.
            let is_own_jump = key.is_some() && visit.rise > 0.0;
            if !is_own_jump && shows(&visit, self.meaning(&visit)) {
                self.presses.extend(key.map(|key| (id, key)));
                return Ok(Some(visit));
            }
        }
        Ok(None)
    }

    fn quiet_keys(&mut self) -> Vec<String> {
        if self.quiet_keys.is_none() {
            let mut keys = Vec::new();
            for key in self.room.other_keys() {
                // A key may even make the game quit.
                let visit = self.fresh(&[], json!({ "keys": [&key], "seconds": 0.5 }));
                let is_quiet =
                    |visit: Visit| visit.rise == 0.0 && self.meaning(&visit) == Seen::Nothing;
                keys.extend(visit.is_ok_and(is_quiet).then_some(key));
            }
            self.quiet_keys = Some(keys);
        }
        self.quiet_keys.clone().unwrap_or_default()
    }

    /// What the tile at the player's feet does. One that opens another scene may as well be a spike.
    pub fn tile(&mut self, feet: Point) -> anyhow::Result<Seen> {
        let visit = self.fresh(&[], json!({ "at": feet }))?;
        Ok(match self.meaning(&visit) {
            Seen::Exit => Seen::Unclear,
            seen => seen,
        })
    }

    /// Remembers how the room ended, if that was by something that is named as dangerous.
    pub fn learn_death(&mut self, object: &Object, visit: &Visit) {
        if object.is_dangerous() {
            self.deaths.push(visit.ending.clone());
        }
    }

    pub fn fate(&self, ending: &Ending, fallen: &[String]) -> Option<Fate> {
        ending.fate(&self.room.scene.path, &self.deaths, fallen)
    }

    pub fn meaning(&self, visit: &Visit) -> Seen {
        let is_hurt = visit.fallen.iter().any(|name| words::is_health(name));
        let least_throw = self.room.player.setup.pixels_per_tile;
        // A room's only coin is still a coin, if the game goes on after it.
        let fate = self.fate(&visit.ending, &visit.fallen);
        match fate.filter(|_| visit.ending.is_over() || !visit.is_taken) {
            Some(Fate::Died) => Seen::Hazard,
            Some(Fate::Left) => Seen::Exit,
            None if is_hurt => Seen::Hazard,
            // A throw that costs something may be a blow.
            None if visit.rise >= least_throw && visit.fallen.is_empty() && !visit.is_taken => {
                Seen::Spring(tidy(visit.rise))
            }
            None if visit.is_taken && visit.rise < least_throw => Seen::Pickup,
            None => Seen::Nothing,
        }
    }

    /// `changed` also has what the objects `first` changed.
    fn fresh(&mut self, first: &[usize], request: Value) -> anyhow::Result<Visit> {
        self.room.start_again()?;
        let mut changed = Vec::new();
        for &id in first {
            let taking = json!({ "id": id, "keys": Vec::from_iter(self.presses.get(&id)), "seconds": TAKING, "asks_if_stopped": false });
            changed.extend(self.visit(taking)?.changed);
        }
        let target = request["id"].as_u64().map(|id| id as usize);
        let mut visit = self.visit(request)?;
        visit.fallen.retain(|name| !self.restless_numbers.contains(name));
        // A game that has ended shows its own screen, whatever led to that.
        if !visit.ending.is_over() {
            self.usual_news.iter().for_each(|usual| visit.ending.news.remove(usual));
        }
        visit.changed.splice(..0, changed);
        self.changed_layers.extend(&visit.changed_layers);
        let is_other = |change: &Change| {
            Some(change.id) != target
                && !first.contains(&change.id)
                && !self.restless.contains(&change.id)
        };
        if visit.changed.iter().any(is_other) && self.meaning(&visit) != Seen::Hazard {
            visit.changed_again =
                self.room.watch(WATCH)?.series.iter().map(|series| series.id).collect();
        }
        Ok(visit)
    }

    fn visit(&mut self, request: Value) -> anyhow::Result<Visit> {
        self.room.ask("visit", visit_request(request))
    }
}

/// `request` needs only what differs from a long touch with no key down.
pub fn visit_request(mut request: Value) -> Value {
    let usual = json!({ "id": null, "at": null, "keys": [], "from_side": false, "seconds": LONGEST_EFFECT, "asks_if_stopped": true });
    for (key, value) in usual.as_object().into_iter().flatten() {
        if request.get(key).is_none() {
            request[key] = value.clone();
        }
    }
    request
}

impl Visit {
    /// What touching another object of the same kind would show.
    pub fn like(other: &Self) -> Self {
        Self { changed: Vec::new(), ..other.clone() }
    }
}
