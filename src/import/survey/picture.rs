//! The reader of surveys.

use std::path::Path;

use super::{FOLDER, Layer, Object, Seen, Survey, path_of};
use crate::formats::{Doubt, FormatError, Press, Surveyed};
use crate::import::Read;
use crate::import::options::Captured;
use crate::import::picture::{self, Body, Content, Grid, GridKind, Label, Picture, Stamp, Travel};
use crate::import::shape::{Bounds, Point, Shape, minus};
use crate::import::words::{self, Sense};

/// The picture of a scene from its survey, if it has one that still holds. Otherwise it is `of_files`.
pub fn over(
    of_files: Result<Picture, FormatError>,
    scene: &Path,
    captured: &Captured,
    read: Read,
) -> Result<Picture, FormatError> {
    let path = path_of(&captured.game, scene);
    let Some(text) = path.and_then(|path| read.read(&path).ok()) else { return of_files };
    let cause = match Survey::parse(&text) {
        Err(error) => format!("its survey cannot be read ({error})"),
        Ok(survey) => match survey.changed_file(&captured.game, read) {
            Some(file) => format!("{file} has changed since the room was surveyed"),
            None => return draw(&survey, of_files.unwrap_or_default(), captured),
        },
    };
    let mut picture = of_files?;
    picture.warning = Some(format!(
        "{cause}, so the room was read from its files. `feellab capture` surveys it again"
    ));
    Ok(picture)
}

/// The files add only what has no collision shape: the room's edges, and a mark for its end.
fn draw(survey: &Survey, of_files: Picture, captured: &Captured) -> Result<Picture, FormatError> {
    let mut picture = Picture::default();
    picture.frame = of_files.frame;
    picture.tile_size = Some([captured.pixels_per_tile; 2]);
    picture.is_tile_size_fixed = true;
    picture.other_names = of_files.names().into_iter().map(str::to_owned).collect();
    for layer in &survey.layers {
        picture.count_cells(layer.map.len())?;
        picture.layers.push(tiles(layer));
    }
    for object in survey.objects.iter().filter(|object| !is_inside_a_hazard(object, survey)) {
        let is_idle_goal = object.seen == Seen::Nothing && object.is_named_as_goal();
        add(object, is_idle_goal.then_some(Doubt::DidNotEnd), &mut picture);
    }
    let doubt = (!survey.own_numbers.is_empty()).then_some(Doubt::OwnNumbers);
    picture.add_object(
        Label { doubt, ..Label::named(["player"]) },
        vec![Shape::point(survey.spawn)],
        None,
    );
    let has_seen = |seen| survey.has_seen(seen);
    picture.warning = survey.has_lost_its_exit.then(|| {
        format!("the exit that an earlier survey saw is gone or no longer works. If that is meant, delete the room's file under {FOLDER} and capture again")
    });
    let is_goal = |name: &String| !has_seen(Seen::Exit) && words::is_goal(name);
    let is_way_out = |name: &String| !has_seen(Seen::Exit) && words::is_way_out(name);
    let marks = of_files.layers.into_iter().filter(|layer| match &layer.content {
        Content::Objects(objects) => objects.iter().all(|object| {
            object.shapes.iter().all(|shape| shape.points.len() == 1)
                && object.label.names.iter().any(is_goal)
        }),
        Content::Cells(_) => false,
    });
    picture.layers.extend(marks);

    let idle = || {
        survey
            .objects
            .iter()
            .filter(|object| object.seen == Seen::Nothing && object.body == Body::Open)
    };
    // What did nothing may be an exit that needs more than a touch, unless its name says what else it is.
    // A chest that did not go is no pickup.
    let is_explained = |object: &Object| {
        let mut names = object.names.iter().chain(object.groups.first());
        !names.clone().any(|name| words::is_way_out(name))
            && names.any(|name| words::sense(name).is_some_and(|sense| sense != Sense::Pickup))
    };
    let press = |object: &Object| {
        let Bounds { low, high } = Bounds::of(&shapes(&object.shapes))?;
        Some(Press { key: object.press.clone()?, corners: [low, high] })
    };
    let enemy = |object: &Object| {
        let Bounds { low, high } = Bounds::of(&shapes(&object.shapes))?;
        is_enemy(object, survey).then_some([low, high])
    };
    picture.surveyed = Some(Surveyed {
        own_numbers: survey.own_numbers.clone().into_iter().collect(),
        is_won_by_collecting: has_seen(Seen::Pickup)
            && !survey.has_lost_its_exit
            && !has_seen(Seen::Unclear)
            && idle().all(is_explained),
        idle_exit: idle()
            .flat_map(|object| &object.names)
            .find(|name| is_goal(name) || is_way_out(name))
            .cloned(),
        exits: survey
            .objects
            .iter()
            .filter(|object| {
                object.seen == Seen::Exit
                    || (object.seen == Seen::Unclear && object.leads_to.is_some())
            })
            .map(|exit| exit.leads_to.clone())
            .collect(),
        presses: survey.objects.iter().filter_map(press).collect(),
        enemies: survey.objects.iter().filter_map(enemy).collect(),
    });
    Ok(picture)
}

fn is_enemy(object: &Object, survey: &Survey) -> bool {
    let carries_it =
        |body: &Object| body.body == Body::Loose && body.names.first() == object.groups.first();
    object.seen == Seen::Hazard
        && (object.body == Body::Loose || survey.objects.iter().any(carries_it))
}

/// An enemy's body is often solid, with a larger hazard round it. No route can touch the body, and each thing
/// that moves slows the search.
fn is_inside_a_hazard(object: &Object, survey: &Survey) -> bool {
    let bounds = |object: &Object| Bounds::of(&shapes(&object.shapes));
    let covers = |hazard: &Object| {
        let is_always_there = hazard.until.is_empty() && hazard.after.is_empty();
        let is_around = || {
            bounds(hazard)
                .zip(bounds(object))
                .is_some_and(|(outer, inner)| outer.union(inner) == outer)
        };
        hazard.seen == Seen::Hazard && is_always_there && hazard.path == object.path && is_around()
    };
    object.seen == Seen::Nothing && !object.path.is_empty() && survey.objects.iter().any(covers)
}

fn tiles(layer: &Layer) -> picture::Layer {
    let stamp = |(symbol, tile): (&char, &super::Tile)| Stamp {
        label: Label {
            names: tile.names.clone(),
            body: Some(tile.body),
            seen: Some(tile.seen),
            ..Label::default()
        },
        id: symbol.to_string(),
        shapes: shapes(&tile.shapes),
        ..Stamp::default()
    };
    let symbols: Vec<_> = layer.tiles.keys().copied().collect();
    let mut cells = Vec::new();
    for (row, line) in (0..).zip(layer.map.lines()) {
        let cell =
            |(column, symbol)| Some(([column, row], symbols.binary_search(&symbol).ok()? as u32));
        cells.extend((0..).zip(line.chars()).filter_map(cell));
    }
    let grid = Grid {
        kind: GridKind::Bodies,
        origin: layer.origin,
        cell_size: layer.cell_size,
        stamps: layer.tiles.iter().map(stamp).collect(),
        cells,
    };
    let doubt = layer.changes.then_some(Doubt::Motion);
    let label = Label { names: layer.names.clone(), doubt, ..Label::default() };
    picture::Layer { label, content: Content::Cells(grid) }
}

fn add(object: &Object, doubt: Option<Doubt>, picture: &mut Picture) {
    let mut label = Label {
        names: object.names.clone(),
        groups: object.groups.clone(),
        body: Some(object.body),
        seen: Some(object.seen),
        id: object.key.clone().unwrap_or_default(),
        until: object.until.clone(),
        after: object.after.clone(),
        doubt,
        ..Label::default()
    };
    if let Some([low, high]) = object.roams {
        let anywhere = Label {
            body: Some(Body::Open),
            seen: Some(Seen::Unsteady),
            groups: object.groups.clone(),
            ..Label::named(object.names.iter().map(String::as_str))
        };
        picture.add_object(anywhere, vec![Shape::rectangle(low, minus(high, low))], None);
        if !matches!(object.body, Body::Solid | Body::OneWay) {
            return;
        }
        label.doubt = Some(Doubt::Motion);
    }
    let travel = (!object.path.is_empty()).then(|| Travel {
        stops: [[0.0; 2]].into_iter().chain(object.path.iter().map(|&[_, x, y]| [x, y])).collect(),
        speed: None,
        times: object.path.iter().map(|&[seconds, ..]| seconds).collect(),
    });
    picture.add_object(label, shapes(&object.shapes), travel);
}

fn shapes(outlines: &[Vec<Point>]) -> Vec<Shape> {
    let is_sound = |points: &&Vec<Point>| {
        points.len() > 1 && points.as_flattened().iter().all(|at| at.is_finite())
    };
    outlines.iter().filter(is_sound).cloned().map(Shape::polygon).collect()
}
