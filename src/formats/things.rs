//! The `[[things]]` of a level's file.

use super::table::Entry;
use super::{FormatError, quoted};
use crate::sim::dial::did_you_mean_or_list;
use crate::sim::things::Things;
use crate::sim::{Level, Rect, Thing, ThingKind};

pub(super) const KEYS: [&str; 12] = [
    "name", "kind", "at", "size", "until", "after", "path", "speed", "times", "pause", "loop",
    "height",
];

/// A thing that is further than this from the map was probably given in pixels.
const MARGIN: f32 = 40.0;

/// Gives `level` the things that `tables` describe.
pub(super) fn read(tables: &[Entry], level: &mut Level) -> Result<(), FormatError> {
    let things = tables.iter().copied().map(read_one).collect::<Result<_, _>>()?;
    level.things = Things::checked(things, level.width()).map_err(|fault| {
        let table = tables[fault.index];
        table.get(fault.key).unwrap_or(table).error(fault.message)
    })?;
    let map =
        Rect { left: 0.0, right: level.width() as f32, bottom: 0.0, top: level.height() as f32 };
    let stray = level
        .things
        .facts
        .iter()
        .position(|facts| !facts.sweep.overlaps(map.grown(MARGIN, MARGIN)));
    stray.map_or(Ok(()), |index| {
        Err(tables[index]
            .error("this thing is far outside the map; `at` counts tiles from the bottom left"))
    })
}

fn read_one(table: Entry) -> Result<Thing, FormatError> {
    let required =
        |key| table.get(key).ok_or_else(|| table.error(format!("this thing has no `{key}`")));
    let mut thing = Thing::new(kind(required("kind")?)?, required("at")?.point()?, [1.0; 2]);
    for entry in table.table().into_iter().flatten() {
        match entry.key {
            "name" => thing.name = entry.string()?,
            "size" => thing.size = entry.point()?,
            "until" => thing.until = entry.strings()?,
            "after" => thing.after = entry.strings()?,
            "path" => thing.path = path(entry)?,
            "speed" => thing.speed = entry.read("a number")?,
            "times" => thing.times = entry.read("a list of seconds")?,
            "pause" => thing.pause = entry.read("a number")?,
            "loop" => thing.loops = entry.read("true or false")?,
            "height" => thing.height = Some(entry.read("a number")?),
            _ => {}
        }
    }
    if !thing.path.is_empty() && table.get("speed").is_none() && thing.times.is_empty() {
        return Err(table.error("this thing has a `path`, so it needs a `speed` in tiles a second"));
    }
    if let Some(speed) = table.get("speed").filter(|_| table.get("path").is_none()) {
        return Err(speed.error("this thing has a `speed`, so it needs a `path` to follow"));
    }
    Ok(thing)
}

fn kind(entry: Entry) -> Result<ThingKind, FormatError> {
    let name = entry.string()?;
    ThingKind::all().find(|kind| kind.name() == name).ok_or_else(|| {
        let known: Vec<_> = ThingKind::all().map(ThingKind::name).collect();
        entry.error(format!("there is no kind `{name}`{}", did_you_mean_or_list(&name, &known)))
    })
}

fn path(entry: Entry) -> Result<Vec<[f32; 2]>, FormatError> {
    let refusal = || entry.error("`path` must be a list of places, such as [[4, 3], [9, 3]]");
    let items = entry.items().ok_or_else(refusal)?;
    items.map(|item| item.point().map_err(|_| refusal())).collect()
}

/// Each key of a thing, with its value as TOML. There is no value where the key can be left out.
pub(super) fn fields(thing: &Thing) -> Vec<(&'static str, Option<String>)> {
    let point = |[x, y]: [f32; 2]| format!("[{x}, {y}]");
    let list = |items: Vec<String>| (!items.is_empty()).then(|| format!("[{}]", items.join(", ")));
    let names = |names: &[String]| list(names.iter().map(|name| quoted(name)).collect());
    let values = [
        (!thing.name.is_empty()).then(|| quoted(&thing.name)),
        Some(quoted(thing.kind.name())),
        Some(point(thing.at)),
        (thing.size != [1.0; 2]).then(|| point(thing.size)),
        names(&thing.until),
        names(&thing.after),
        list(thing.path.iter().copied().map(point).collect()),
        (!thing.path.is_empty() && thing.times.is_empty()).then(|| thing.speed.to_string()),
        list(thing.times.iter().map(f32::to_string).collect()),
        (thing.pause != 0.0).then(|| thing.pause.to_string()),
        thing.loops.then(|| "true".to_owned()),
        thing.height.map(|tiles| tiles.to_string()),
    ];
    KEYS.into_iter().zip(values).collect()
}
