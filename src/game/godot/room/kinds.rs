//! Finding out what each kind of object in a room does, first by itself and then with the pickups taken.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::known::{Known, PASSING, link};
use super::touch::{Toucher, Visit};
use crate::import::survey::Seen;

/// No more kinds of key than this are tried one by one on a thing that needs some key.
const MOST_KINDS_OF_KEY: usize = 4;

/// Touches one object of each kind, and then tries harder on those that showed nothing.
pub fn touch_each(
    known: &mut Vec<Known>,
    restless: &BTreeSet<usize>,
    toucher: &mut Toucher,
) -> anyhow::Result<()> {
    let mut visits: BTreeMap<String, (usize, Visit)> = BTreeMap::new();
    for own in known.iter_mut().filter(|own| own.object.is_on && own.object.id != PASSING) {
        let id = own.object.id;
        let may_differ = |(first, visit): &&(usize, Visit)| {
            matches!(toucher.meaning(visit), Seen::Spring(_))
                || visit
                    .changed
                    .iter()
                    .any(|change| change.id != *first && !toucher.restless.contains(&change.id))
        };
        // Each switch of one kind may have a door of its own, and each spring a ceiling.
        if let Some((first, visit)) =
            visits.get(&own.object.kind).filter(|alike| !may_differ(alike))
        {
            own.visit = Visit::like(visit);
            toucher.presses.extend(toucher.presses.get(first).cloned().map(|key| (id, key)));
            continue;
        }
        own.visit = toucher.object(id, &[])?;
        let shows = |visit: &Visit, seen| {
            seen != Seen::Nothing
                || visit.changed.iter().any(|change| !restless.contains(&change.id))
        };
        let seen = toucher.meaning(&own.visit);
        if !own.object.stops && !shows(&own.visit, seen) {
            own.visit = toucher.with_any_key(id, &[], shows)?.unwrap_or_default();
        } else if own.object.stops && own.object.is_loose && seen != Seen::Hazard {
            // An enemy may be safe to land on, and hurt from the side.
            let side = toucher.side_of(id)?;
            if toucher.meaning(&side) == Seen::Hazard {
                own.visit = side;
            }
        }
        toucher.learn_death(&own.object, &own.visit);
        visits.insert(own.object.kind.clone(), (id, own.visit.clone()));
    }
    for index in 0..known.len() {
        known[index].seen = match toucher.meaning(&known[index].visit) {
            // A bounce off an enemy may work only once.
            Seen::Spring(_) | Seen::Exit if known[index].object.is_loose => Seen::Nothing,
            // An enemy that is beaten goes as a pickup does.
            Seen::Spring(_) | Seen::Pickup
                if known[index].object.is_carried && known[index].object.has_own_will() =>
            {
                Seen::Nothing
            }
            seen => seen,
        };
        let (id, visit) = (known[index].object.id, known[index].visit.clone());
        link(known, &[id], &visit, restless);
    }
    touch_with_keys(known, restless, toucher)
}

/// Tries what showed nothing again, after the pickups and switches have been taken.
fn touch_with_keys(
    known: &mut Vec<Known>,
    restless: &BTreeSet<usize>,
    toucher: &mut Toucher,
) -> anyhow::Result<()> {
    let keys = known.iter().filter(|own| own.seen == Seen::Pickup && own.after.is_empty());
    let kinds = keys.map(|own| (own.object.kind.clone(), own.object.id)).into_group_map();
    let mut sets: Vec<_> = kinds.into_values().sorted_by_key(|ids| (ids.len(), ids[0])).collect();
    let all = sets.concat();
    sets.retain(|set| set.len() < all.len());
    sets.truncate(MOST_KINDS_OF_KEY);
    let Some((&last, others)) = all.split_last() else { return Ok(()) };

    // The last pickup may itself end the room, or open a door.
    let taken = toucher.object(last, others)?;
    if toucher.meaning(&taken) == Seen::Exit {
        return Ok(());
    }
    toucher.usual_news.push(taken.ending.news.clone());
    link(known, &all, &taken, restless);
    let mut tried = BTreeSet::new();
    for index in 0..known.len() {
        let Known { object, seen, after, .. } = &known[index];
        let id = object.id;
        if *seen != Seen::Nothing
            || object.stops
            || object.has_own_will()
            || id == PASSING
            || !tried.insert(object.kind.clone())
        {
            continue;
        }
        let first = if after.is_empty() { all.clone() } else { after.iter().copied().collect() };
        let is_new = |visit: &Visit, seen| {
            let is_door = |id: &usize| {
                known
                    .iter()
                    .any(|own| own.object.id == *id && own.object.stops && own.until.is_empty())
            };
            seen != Seen::Nothing
                || visit
                    .changed
                    .iter()
                    .any(|change| !restless.contains(&change.id) && is_door(&change.id))
        };
        let Some(visit) = toucher.with_any_key(id, &first, is_new)? else { continue };
        let mut found = (first, visit);
        for set in sets.iter().filter(|_| after.is_empty()) {
            let visit = toucher.object(id, set)?;
            if is_new(&visit, toucher.meaning(&visit)) {
                found = (set.clone(), visit);
                break;
            }
        }
        let (keys, visit) = found;
        link(known, &keys, &visit, restless);
        let own = &mut known[index];
        own.seen = match toucher.meaning(&visit) {
            // The lock of a door goes with that door.
            Seen::Pickup | Seen::Nothing => Seen::Pickup,
            seen => {
                own.after.extend(keys);
                seen
            }
        };
        own.visit = visit;
    }
    Ok(())
}
