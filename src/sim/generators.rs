//! Random parameters, levels and inputs for property tests. They draw from the tables, so a new
//! parameter, tile or button is covered as soon as it has a row.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::dial::{Kind, Unit};
use super::params::{PARAMS, Param};
use super::{Buttons, Controller, Level, Params, Platform, Thing, ThingKind, Tile};

const SIZE: [usize; 2] = [16, 12];

/// Each parameter tries those of these that it allows.
const EXTREMES: [f32; 13] =
    [0.0, 1e-44, 1e-38, 0.01, 0.034, 0.9, 1.0, 1.0015, 2.0, 80.0, 500.0, 10_000.0, 3e38];

/// Proptest's own range of floats trips an assertion of its own on some bounds.
fn between(low: f32, high: f32) -> impl Strategy<Value = f32> {
    (0..1_000_003_u32).prop_map(move |step| low + (high - low) * step as f32 / 1_000_003.0)
}

/// Mostly values along the slider and some way past its end, and now and then an extreme one.
fn value(param: Param) -> BoxedStrategy<f32> {
    let kind = param.kind;
    let on_slider = (0.0f32..=1.0).prop_map(move |fraction| kind.at_fraction(fraction));
    let Kind::Number { unit, slider, .. } = kind else { return on_slider.boxed() };
    let anywhere = between(slider.low, 2.0 * slider.high).prop_map(move |value| {
        let value = if unit == Unit::Count { value.round() } else { value };
        if kind.accepts(value) { value } else { slider.high }
    });
    let extremes: Vec<_> = EXTREMES.into_iter().filter(|&value| kind.accepts(value)).collect();
    let default = Just((param.get)(&Params::TIGHT));
    prop_oneof![1 => default, 2 => on_slider, 2 => anywhere, 1 => select(extremes)].boxed()
}

/// A controller whose body fits at the spawn of any [`level`].
pub fn controller() -> impl Strategy<Value = Controller> {
    controller_of(PARAMS.iter().map(value).collect())
}

/// The same with usual values only, and none of them round.
pub fn unround_controller() -> impl Strategy<Value = Controller> {
    let value = |param: Param| match param.kind {
        Kind::Number { unit, slider, .. } if unit != Unit::Count => {
            between(slider.low, slider.high).boxed()
        }
        kind => (0.0f32..=1.0).prop_map(move |fraction| kind.at_fraction(fraction)).boxed(),
    };
    controller_of(PARAMS.iter().map(value).collect())
}

fn controller_of(values: Vec<BoxedStrategy<f32>>) -> impl Strategy<Value = Controller> {
    let tick_rate = select(&[10, 60, 60, 240, 1000][..]);
    (values, tick_rate).prop_filter_map("valid together", |(values, tick_rate)| {
        let mut params = Params::TIGHT;
        for (param, value) in PARAMS.iter().zip(values) {
            (param.set)(&mut params, value);
        }
        params.body_width = params.body_width.min(2.5);
        params.body_height = params.body_height.min(2.5);
        Controller::with_tick_rate(params, tick_rate).ok()
    })
}

fn tile() -> impl Strategy<Value = Tile> {
    let weight = |tile| match tile {
        Tile::Empty => 40,
        Tile::Solid => 12,
        // More would end most runs at once.
        Tile::Hazard => 1,
        _ => 4,
    };
    select(Tile::ALL.iter().flat_map(|&tile| vec![tile; weight(tile)]).collect::<Vec<_>>())
}

/// Scattered tiles and platforms above a solid floor, with room round the spawn.
pub fn level() -> impl Strategy<Value = Level> {
    // These are exact in binary, so a mirrored platform has exactly the same length of way.
    let tiles = |range: std::ops::Range<i16>| {
        (range.start * 64..range.end * 64).prop_map(|count| f32::from(count) / 64.0 + 1.0 / 128.0)
    };
    let point = || [tiles(-2..18), tiles(-2..14)];
    let speed = prop_oneof![0.0f32..9.0, Just(500.0)];
    let platforms = vec((point(), point(), tiles(0..6), speed), 0..4);
    (vec(tile(), SIZE[0] * SIZE[1]), platforms).prop_map(|(tiles, platforms)| {
        let tile_at = |column, row| match (column, row) {
            (_, 0) => Tile::Solid,
            (7..=9, 5..=7) => Tile::Empty,
            _ => tiles[row * SIZE[0] + column],
        };
        let mut level = Level::new(SIZE, [8, 5], tile_at).unwrap();
        for (from, to, width, speed) in platforms {
            level.add_platform(Platform::new(from, to, width, speed)).unwrap();
        }
        level
    })
}

/// A [`level`] with fewer tiles, and with things of every kind. Some move, and some come or go with a key.
pub fn level_with_things() -> impl Strategy<Value = Level> {
    let point = || [between(0.0, 16.0), between(1.0, 12.0)];
    let kind =
        select(ThingKind::all().chain([ThingKind::Tile(Tile::Solid); 3]).collect::<Vec<_>>());
    let path = prop_oneof![2 => Just(Vec::new()), 1 => vec(point(), 1..3)];
    let motion = (path, between(0.0, 12.0), between(0.0, 0.3), any::<bool>());
    let thing = (kind, point(), [between(0.05, 4.0), between(0.05, 3.0)], motion, 0..8);
    let thing = thing.prop_map(|(kind, at, size, (path, speed, pause, loops), link)| {
        let key = |is_linked: bool| Vec::from_iter(is_linked.then(|| "key".to_owned()));
        Thing {
            path,
            speed,
            pause,
            loops,
            until: key(link == 0),
            after: key(link == 1),
            ..Thing::new(kind, at, size)
        }
    });
    (level(), vec(thing, 0..14), point()).prop_map(|(mut level, mut things, key)| {
        for ([column, row], _) in
            level.clone().tiles().filter(|([column, row], _)| *row > 0 && (column + row) % 3 > 0)
        {
            level.set_tile(column as usize, row as usize, Tile::Empty).unwrap();
        }
        let spawn = super::Rect { left: 7.0, right: 10.0, bottom: 5.0, top: 8.0 };
        things.retain(|thing| !thing.rect().overlaps(spawn));
        things
            .push(Thing { name: "key".to_owned(), ..Thing::new(ThingKind::Pickup, key, [3.0; 2]) });
        level.set_things(things).unwrap();
        level
    })
}

/// Any buttons, each set held for a while.
pub fn inputs() -> impl Strategy<Value = Vec<Buttons>> {
    let maybe = |&(_, button): &(char, Buttons)| {
        let chance = if button == Buttons::RESPAWN { 0.01 } else { 0.35 };
        proptest::option::weighted(chance, Just(button))
    };
    let each: Vec<_> = Buttons::ALL.iter().map(maybe).collect();
    let held = each.prop_map(|each| each.into_iter().flatten().fold(Buttons::NONE, |a, b| a | b));
    vec((held, 1usize..25), 1..40)
        .prop_map(|holds| holds.into_iter().flat_map(|(held, ticks)| vec![held; ticks]).collect())
}
