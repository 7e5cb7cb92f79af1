//! Drawing a picture's layers onto one grid of tiles.

use std::ops::Range;

use super::meaning::{self, Decision, Doubt, Outcome, Role};
use super::options::Options;
use super::picture::{Content, Grid, GridKind, Label, Layer, Object, Picture};
use super::plan::{Landmark, Place, Plan, Source};
use super::raster;
use super::report::Topic;
use super::shape::{Bounds, Point, Shape, minus, over, plus, times};
use crate::formats::{About, FormatError, Thing};
use crate::sim::params::SPEED_LIMIT;
use crate::sim::{Platform, Rect, Tile};

/// Tiles times corners, summed over all shapes. It keeps a file of huge objects from taking hours.
const MOST_WORK: usize = 50_000_000;
/// Cells of one kind that count as objects. More than this are a stretch of water or the like.
const MOST_THINGS: usize = 500;
/// Tiles a second, for a moving platform that does not say.
const USUAL_SPEED: f32 = 3.0;

/// A layer, with a decision for each of its stamps or objects.
struct Decided<'a> {
    layer: &'a Layer,
    decisions: Vec<Decision>,
}

struct Painter {
    plan: Plan,
    tile_size: Point,
    work: usize,
}

pub fn paint(picture: &Picture, options: &Options) -> Result<Plan, FormatError> {
    let decide = |(layer, role): (_, Role)| decide(layer, role, options);
    let layers: Vec<_> =
        picture.layers.iter().zip(meaning::roles(picture, options)).map(decide).collect();
    let main = layers.iter().filter_map(|layer| Some((layer.solid_cells()?, layer.grid()?)));
    let main = main.max_by_key(|(cells, _)| *cells).map(|(_, grid)| grid);
    let tile_size = main.map(|grid| grid.cell_size).or(picture.tile_size).unwrap_or([16.0; 2]);
    if !tile_size.iter().all(|&pixels| pixels.is_normal() && pixels > 0.0) {
        return Err(FormatError::new(None, "the size of a tile must be above 0"));
    }
    let frame = picture.frame.or_else(|| extent(&layers, tile_size));
    let frame = frame.ok_or_else(|| FormatError::new(None, "nothing in it collides"))?;

    // The room's edges go onto the lines of its main layer.
    let origin = main.map_or([0.0; 2], |grid| grid.origin);
    let in_tiles = frame.map(|at| over(minus(at, origin), tile_size));
    let first = in_tiles.low.map(|tiles| (tiles + 0.01).floor());
    let size = minus(in_tiles.high.map(|tiles| (tiles - 0.01).ceil()), first);
    let frame = Bounds::new(plus(origin, times(first, tile_size)), times(size, tile_size));
    let plan = Plan::new(size.map(|tiles| tiles as usize), frame)?;

    let mut painter = Painter { plan, tile_size, work: 0 };
    for (topic, text) in &picture.notes {
        painter.plan.report.add(*topic, text, 1);
    }
    for layer in &layers {
        if let Some(grid) = layer.grid() {
            painter.cells(grid, &layer.decisions)?;
        }
    }
    // Hazards and goals go round the ground, so that must be there first.
    let mut objects: Vec<_> = layers.iter().flat_map(Decided::objects).collect();
    objects.sort_by_key(|(_, decision)| {
        matches!(decision.outcome, Outcome::Tile(Tile::Hazard | Tile::Goal))
    });
    for (object, decision) in objects {
        painter.object(object, decision)?;
    }
    Ok(painter.plan)
}

fn decide<'a>(layer: &'a Layer, role: Role, options: &Options) -> Decided<'a> {
    let decisions = match &layer.content {
        Content::Cells(grid) => meaning::of_stamps(layer, grid, role, options),
        Content::Objects(objects) => {
            objects.iter().map(|object| meaning::of_object(object, layer, role, options)).collect()
        }
    };
    Decided { layer, decisions }
}

impl Decided<'_> {
    fn grid(&self) -> Option<&Grid> {
        self.layer.grid()
    }

    fn objects(&self) -> impl Iterator<Item = (&Object, &Decision)> {
        let objects =
            if let Content::Objects(objects) = &self.layer.content { &objects[..] } else { &[] };
        objects.iter().zip(&self.decisions)
    }

    fn used_cells(&self) -> impl Iterator<Item = ([i32; 2], Outcome)> {
        let cells = self.grid().into_iter().flat_map(|grid| &grid.cells);
        let cells = cells.map(|&(cell, stamp)| (cell, self.decisions[stamp as usize].outcome));
        cells.filter(|(_, outcome)| !matches!(outcome, Outcome::LeftOut(_)))
    }

    fn solid_cells(&self) -> Option<usize> {
        let solid = self.used_cells().filter(|(_, outcome)| *outcome == Outcome::Tile(Tile::Solid));
        self.used_cells().next().map(|_| solid.count())
    }
}

/// The edges of a room that has none of its own.
fn extent(layers: &[Decided], tile_size: Point) -> Option<Bounds> {
    let mut parts = Vec::new();
    let mut hazards = Vec::new();
    for layer in layers {
        if let Some(grid) = layer.grid() {
            let bounds = |(cell, _)| Bounds::new(corner_of(grid, cell), grid.cell_size);
            parts.extend(layer.used_cells().map(bounds).reduce(Bounds::union));
        }
        for (object, decision) in layer.objects() {
            let Some(bounds) = Bounds::of(&object.shapes) else { continue };
            // A mark counts as the tile that it stands on top of.
            let bounds = bounds
                .union(Bounds::new(minus(bounds.middle(), [0.0, 0.02 * tile_size[1]]), [0.0; 2]));
            match decision.outcome {
                Outcome::LeftOut(_) => {}
                Outcome::Tile(Tile::Hazard) => hazards.push(bounds),
                _ => parts.push(bounds),
            }
        }
    }
    // A zone that kills may be endless, so it can add a row above or below, and no more.
    let core = parts.into_iter().reduce(Bounds::union)?;
    let all = hazards.into_iter().fold(core, Bounds::union);
    let low = [core.low[0], all.low[1].max(core.low[1] - tile_size[1])];
    Some(Bounds { low, high: [core.high[0], all.high[1].min(core.high[1] + tile_size[1])] })
}

fn corner_of(grid: &Grid, cell: [i32; 2]) -> Point {
    plus(grid.origin, times(cell.map(|at| at as f32), grid.cell_size))
}

impl Painter {
    /// In tiles from the room's top left corner.
    fn in_tiles(&self, at: Point) -> Point {
        over(minus(at, self.plan.frame.low), self.tile_size)
    }

    fn clip(&self) -> [Range<i32>; 2] {
        self.plan.size().map(|tiles| 0..tiles)
    }

    fn flipped(&self, [column, row]: [i32; 2]) -> Place {
        [column, (self.plan.size()[1] - 1).saturating_sub(row)]
    }

    fn cells(&mut self, grid: &Grid, decisions: &[Decision]) -> Result<(), FormatError> {
        let mut by_stamp = vec![Vec::new(); decisions.len()];
        for &(cell, stamp) in &grid.cells {
            by_stamp[stamp as usize].push(cell);
        }
        let shift = self.in_tiles(grid.origin);
        let is_on_grid = grid.cell_size == self.tile_size
            && shift.iter().all(|tiles| (tiles - tiles.round()).abs() < 0.1);
        let whole_cell = [Shape::rectangle([0.0; 2], grid.cell_size)];

        for ((stamp, decision), cells) in grid.stamps.iter().zip(decisions).zip(by_stamp) {
            let shapes = if stamp.shapes.is_empty() { &whole_cell[..] } else { &stamp.shapes };
            let at = |cell| {
                shapes
                    .iter()
                    .map(|shape| shape.map(|at| plus(at, corner_of(grid, cell))))
                    .collect::<Vec<_>>()
            };
            let own: Vec<_> =
                shapes.iter().map(|shape| shape.map(|at| over(at, grid.cell_size))).collect();
            let is_small = Bounds::of(&own).is_some_and(|bounds| {
                bounds.low.iter().chain(&bounds.high).all(|tiles| (-0.45..1.45).contains(tiles))
            });
            let is_air = grid.kind == GridKind::Symbols
                && stamp.label.names.iter().any(|name| name == "empty");
            self.note(decision, if is_air { 0 } else { cells.len() });
            if stamp.moves && !cells.is_empty() {
                self.note_stillness(&decision.name);
            }
            let places = cells.iter().map(|&cell| self.in_tiles(corner_of(grid, cell)));
            let places = places.map(|at| self.flipped(at.map(|tiles| tiles.round() as i32)));
            self.ask(decision, places.take(MOST_THINGS).collect());
            let source = self.plan.source(&decision.name);
            match decision.outcome {
                Outcome::Tile(tile) if is_on_grid && is_small => {
                    let (tile, is_exact) = raster::of_one_tile(&own, tile);
                    self.plan.report.add(
                        Topic::Rounded,
                        &decision.name,
                        if is_exact { 0 } else { cells.len() },
                    );
                    for cell in cells {
                        let cell = [0, 1]
                            .map(|axis| cell[axis].saturating_add(shift[axis].round() as i32));
                        self.plan.paint(self.flipped(cell), tile, source);
                    }
                }
                Outcome::Tile(tile) => {
                    for cell in cells {
                        self.area(&at(cell), tile, &decision.name, source)?;
                    }
                }
                Outcome::Spawn(_) | Outcome::LeftOut(Topic::Ignored)
                    if cells.len() <= MOST_THINGS =>
                {
                    for cell in cells {
                        self.landmark(&stamp.label, &at(cell), decision);
                    }
                }
                Outcome::Spawn(_) | Outcome::Mover | Outcome::LeftOut(_) => {}
            }
        }
        Ok(())
    }

    fn object(&mut self, object: &Object, decision: &Decision) -> Result<(), FormatError> {
        self.note(decision, 1);
        self.landmark(&object.label, &object.shapes, decision);
        let feet = self.plan.landmarks.last().map(|landmark| landmark.thing.feet);
        self.ask(decision, feet.into_iter().collect());
        let name = &decision.name;
        let is_floor = matches!(decision.outcome, Outcome::Tile(Tile::Solid | Tile::OneWay));
        if is_floor && object.label.is_active {
            self.plan.report.add(Topic::Ignored, format!("the script of {name}"), 1);
        }
        let tile = match decision.outcome {
            Outcome::Mover if self.mover(object, name) => return Ok(()),
            Outcome::Mover => Tile::OneWay,
            Outcome::Tile(tile) => tile,
            Outcome::Spawn(_) | Outcome::LeftOut(_) => return Ok(()),
        };
        if decision.outcome == Outcome::Mover && object.label.is_active {
            self.plan.report.add(Topic::Ignored, format!("the motion of {name}"), 1);
        } else if object.travel.is_some() || decision.outcome == Outcome::Mover {
            self.note_stillness(name);
        }
        if tile == Tile::Hazard && object.shapes.iter().all(|shape| shape.points.len() == 1) {
            self.plan
                .report
                .note(Topic::Assumed, format!("{name} has no size, and was taken as one tile"));
        }
        let source = self.plan.source(name);
        self.area(&object.shapes, tile, name, source)
    }

    fn note(&mut self, Decision { outcome, name, doubt, .. }: &Decision, count: usize) {
        let report = &mut self.plan.report;
        match (*outcome, doubt) {
            (Outcome::LeftOut(topic), _) => report.add(topic, name, count),
            (Outcome::Tile(_), Some(Doubt::NotUnderstood)) => {
                report.add(Topic::UnknownAndSolid, name, count);
            }
            (Outcome::Tile(tile), Some(Doubt::Ambiguous)) if count > 0 => {
                report.note(Topic::Assumed, format!("took {name} as {}", tile.name()));
            }
            _ => {}
        }
    }

    /// Leaves a question for the user if the thing at `places` was not understood.
    fn ask(&mut self, decision: &Decision, places: Vec<Place>) {
        let is_unknown = decision.outcome == Outcome::LeftOut(Topic::UnknownAndLeftOut)
            || decision.doubt == Some(Doubt::NotUnderstood);
        if is_unknown && !places.is_empty() && !decision.handle.is_empty() {
            self.plan.report.ask(About::Name(decision.handle.clone()), places);
        }
    }

    fn note_stillness(&mut self, name: &str) {
        self.plan
            .report
            .note(Topic::Assumed, format!("{name} moves, and was taken to stand still"));
    }

    fn area(
        &mut self,
        shapes: &[Shape],
        tile: Tile,
        name: &str,
        source: Source,
    ) -> Result<(), FormatError> {
        let shapes: Vec<_> = shapes.iter().map(|shape| shape.map(|at| self.in_tiles(at))).collect();
        for shape in &shapes {
            let Some(bounds) = Bounds::of(std::slice::from_ref(shape)) else { continue };
            let [columns, rows] = raster::span(bounds, &self.clip());
            self.work += (columns.len() + 1) * (rows.len() + 1) * shape.points.len();
        }
        if self.work > MOST_WORK {
            return Err(FormatError::new(None, "its objects are too many and too large to draw"));
        }
        let raster = raster::of_shapes(&shapes, tile, &self.clip());
        let mut tiles: Vec<_> =
            raster.tiles.into_iter().map(|(cell, tile)| (self.flipped(cell), tile)).collect();
        // A zone that dips into the ground leaves the ground there. One that is all ground takes it.
        let is_ground =
            |&(place, _): &(Place, Tile)| self.plan.tile(place).is_some_and(Tile::is_solid);
        if tile == Tile::Hazard && !tiles.iter().all(is_ground) {
            tiles.retain(|tile| !is_ground(tile));
        }
        let is_hidden = tile == Tile::Goal
            && !tiles
                .iter()
                .any(|&(place, _)| matches!(self.plan.tile(place), Some(Tile::Empty | Tile::Goal)));
        if is_hidden || tiles.is_empty() {
            self.plan.report.add(
                Topic::Ignored,
                format!("{name} outside the room or in a wall"),
                1,
            );
        } else if !raster.is_exact && tile != Tile::Goal {
            self.plan.report.add(Topic::Rounded, name, 1);
        }
        for (place, tile) in tiles {
            self.plan.paint(place, tile, source);
        }
        Ok(())
    }

    fn landmark(&mut self, label: &Label, shapes: &[Shape], decision: &Decision) {
        let Some(bounds) = Bounds::of(shapes) else { return };
        let bounds = bounds.map(|at| self.in_tiles(at));
        let feet = [bounds.middle()[0], bounds.high[1] - 0.01].map(|tiles| tiles.floor() as i32);
        let top = bounds.low[1].min(bounds.high[1] - 0.01);
        let drawn = Bounds {
            low: [bounds.low[0], top],
            high: [bounds.high[0].max(bounds.low[0] + 0.01), bounds.high[1]],
        };
        let [columns, rows] = raster::span(drawn, &self.clip());
        let height = self.plan.size()[1];
        let mut names: Vec<_> = label.handles().map(str::to_owned).collect();
        if !names.contains(&decision.handle) {
            names.push(decision.handle.clone());
        }
        let [left, right] = [drawn.low[0], drawn.high[0]];
        let [top, bottom] = [drawn.low[1], drawn.high[1]].map(|down| height as f32 - down);
        let bounds = Rect { left, right, bottom, top };
        self.plan.landmarks.push(Landmark {
            title: decision.name.clone(),
            thing: Thing { names, feet: self.flipped(feet), bounds, is_pickup: decision.is_pickup },
            is_left_out: matches!(decision.outcome, Outcome::LeftOut(_)),
            area: [columns, height.saturating_sub(rows.end)..height - rows.start],
            spawn_claim: if let Outcome::Spawn(claim) = decision.outcome {
                Some(claim)
            } else {
                None
            },
        });
    }

    /// Adds a moving platform, if it says where it goes.
    fn mover(&mut self, object: &Object, name: &str) -> bool {
        let (Some(bounds), Some(travel)) = (Bounds::of(&object.shapes), &object.travel) else {
            return false;
        };
        let height = self.plan.size()[1] as f32;
        let stop = |shift: &Point| {
            let [x, y] = self.in_tiles(plus(bounds.low, *shift));
            [x, height - y]
        };
        let stops: Vec<_> = travel.stops.iter().map(stop).collect();
        let Some(&from) = stops.first() else { return false };
        let distance = |to: &&Point| (to[0] - from[0]).hypot(to[1] - from[1]);
        let to = *stops.iter().max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&from);

        let mut assume =
            |text: String| self.plan.report.note(Topic::Assumed, format!("{name} {text}"));
        if stops.iter().any(|stop| *stop != from && *stop != to) {
            assume("was taken to go straight between its two ends".to_owned());
        }
        let width = bounds.size()[0] / self.tile_size[0];
        if width <= 0.0 {
            assume("has no size, and was taken as one tile wide".to_owned());
        }
        let speed = travel.speed.map_or_else(
            || {
                // A bare number is pixels a second, unless that would be a crawl.
                let stated = object.label.number("speed").filter(|&speed| speed > 0.0);
                let in_tiles = |speed: f32| {
                    if speed < self.tile_size[0] / 2.0 { speed } else { speed / self.tile_size[0] }
                };
                let speed = stated.map_or(USUAL_SPEED, in_tiles);
                assume(format!("was taken to move at {speed} tiles a second"));
                speed
            },
            |pixels| pixels / self.tile_size[0],
        );
        let width = if width > 0.0 { width } else { 1.0 };
        self.plan.platforms.push(Platform::new(from, to, width, speed.min(SPEED_LIMIT)));
        self.plan.report.add(Topic::Read, format!("{name} as a moving platform"), 1);
        true
    }
}
