//! Drawing a picture's layers onto one grid of tiles.

use std::ops::Range;

use super::decided::{Decided, corner_of, decide, extent, top};
use super::meaning::{self, Decision, Role};
use super::options::{Options, ReadAs};
use super::picture::{Grid, GridKind, Label, Object, Picture, Stamp, Travel};
use super::plan::{Cell, Landmark, Plan};
use super::raster;
use super::shape::{Bounds, Point, Shape, minus, over, plus, times};
use crate::formats::{Became, Coordinates, Doubt, FormatError, NamedObject, Note, Reading};
use crate::sim::params::SPEED_LIMIT;
use crate::sim::{Platform, Rect, Tile};

/// Tiles times corners, summed over all shapes. It keeps a file of huge objects from taking hours.
const MOST_WORK: usize = 50_000_000;
/// Cells of one kind that count as objects. More than this are a stretch of water or the like.
const MOST_THINGS: usize = 500;
/// Tiles a second, for a moving platform that does not say.
const USUAL_SPEED: f32 = 3.0;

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
    let cell_size = main.filter(|_| !picture.is_tile_size_fixed).map(|grid| grid.cell_size);
    let tile_size = cell_size.or(picture.tile_size).unwrap_or([16.0; 2]);
    if !tile_size.iter().all(|&pixels| pixels.is_normal() && pixels > 0.0) {
        return Err(FormatError::new(None, "the size of a tile must be above 0"));
    }
    let down = if picture.is_y_up { -1.0 } else { 1.0 };
    let ends = options.points().map(|[x, y]| Shape::point([x, y * down])).collect::<Vec<_>>();
    let frame = picture.frame.or_else(|| extent(&layers, &ends, options, tile_size));
    let mut frame = frame.ok_or_else(|| FormatError::new(None, "nothing in it collides"))?;
    frame.low[1] = top(&layers, frame, picture.frame.is_some(), tile_size[1]);

    // The room's edges go onto the lines of its main layer.
    let origin = main.map_or([0.0; 2], |grid| grid.origin);
    let in_tiles = frame.map(|at| over(minus(at, origin), tile_size));
    let first = in_tiles.low.map(|tiles| (tiles + 0.01).floor());
    let size = minus(in_tiles.high.map(|tiles| (tiles - 0.01).ceil()), first);
    let frame = Bounds::new(plus(origin, times(first, tile_size)), times(size, tile_size));
    let mut plan = Plan::new(size.map(|tiles| tiles as usize), frame)?;
    let corner = [frame.low[0], frame.high[1] * down];
    let coordinates = Coordinates { corner, tile: times(tile_size, [1.0, -down]) };
    plan.coordinates =
        main.is_none_or(|grid| grid.kind != GridKind::Symbols).then_some(coordinates);
    plan.assumed.clone_from(&picture.assumed);
    for title in &picture.scenery {
        let reading = Reading {
            title: title.clone(),
            name: String::new(),
            became: Became::Scenery,
            doubt: None,
        };
        plan.note(Note { reading, count: 1, is_rounded: false, areas: Vec::new() });
    }

    let mut painter = Painter { plan, tile_size, work: 0 };
    // Hazards and goals go round the ground, so that must be there first.
    for is_late in [false, true] {
        let is_due = |decision: &Decision| {
            is_late == matches!(decision.reading.became, Became::Tile(Tile::Hazard | Tile::Goal))
        };
        for layer in &layers {
            for (grid, stamp, decision, cells) in
                layer.stamps().filter(|(_, _, decision, _)| is_due(decision))
            {
                painter.cells(grid, stamp, decision, &cells)?;
            }
        }
        for (object, decision) in
            layers.iter().flat_map(Decided::objects).filter(|(_, decision)| is_due(decision))
        {
            painter.object(object, decision)?;
        }
    }
    Ok(painter.plan)
}

impl Painter {
    /// In tiles from the room's top left corner.
    fn in_tiles(&self, at: Point) -> Point {
        over(minus(at, self.plan.frame.low), self.tile_size)
    }

    fn clip(&self) -> [Range<i32>; 2] {
        self.plan.size().map(|tiles| 0..tiles)
    }

    fn flipped(&self, [column, row]: [i32; 2]) -> Cell {
        [column, (self.plan.size()[1] - 1).saturating_sub(row)]
    }

    /// In tiles from the room's bottom left corner. A mark or a line gets a little thickness.
    fn rect(&self, bounds: Bounds) -> Rect {
        let Bounds { low, high } = bounds.map(|at| self.in_tiles(at));
        let [top, bottom] = [low[1], high[1]].map(|down| self.plan.size()[1] as f32 - down);
        Rect {
            left: low[0],
            right: high[0].max(low[0] + 0.01),
            bottom,
            top: top.max(bottom + 0.01),
        }
    }

    /// What each shape covers. A mark covers a tile's worth above it.
    fn areas(&self, shapes: &[Shape]) -> Vec<Rect> {
        let area = |shape: &Shape| {
            let rect = self.rect(Bounds::of(std::slice::from_ref(shape))?);
            Some(if shape.points.len() == 1 {
                Rect { top: rect.bottom + 1.0, ..rect.grown(0.5, 0.0) }
            } else {
                rect
            })
        };
        shapes.iter().filter_map(area).collect()
    }

    fn cells(
        &mut self,
        grid: &Grid,
        stamp: &Stamp,
        decision: &Decision,
        cells: &[[i32; 2]],
    ) -> Result<(), FormatError> {
        let shift = self.in_tiles(grid.origin);
        let is_on_grid = grid.cell_size == self.tile_size
            && shift.iter().all(|tiles| (tiles - tiles.round()).abs() < 0.1);
        let whole_cell = [Shape::rectangle([0.0; 2], grid.cell_size)];
        let shapes = if stamp.shapes.is_empty() { &whole_cell[..] } else { &stamp.shapes };
        let at = |&cell: &[i32; 2]| -> Vec<_> {
            shapes.iter().map(|shape| shape.map(|at| plus(at, corner_of(grid, cell)))).collect()
        };
        let own: Vec<_> =
            shapes.iter().map(|shape| shape.map(|at| over(at, grid.cell_size))).collect();
        let is_small = Bounds::of(&own).is_some_and(|bounds| {
            bounds.low.iter().chain(&bounds.high).all(|tiles| (-0.45..1.45).contains(tiles))
        });
        let reading = decision.reading.clone();
        let mut note =
            Note { reading, count: cells.len(), is_rounded: stamp.is_rounded, areas: Vec::new() };
        match note.reading.became {
            Became::Tile(tile) if is_on_grid && is_small => {
                let (tile, is_exact) = raster::of_one_tile(&own, tile);
                note.is_rounded |= !is_exact;
                let moved = |cell: &[i32; 2]| {
                    [0, 1].map(|axis| cell[axis].saturating_add(shift[axis].round() as i32))
                };
                let tiles: Vec<_> =
                    cells.iter().map(|cell| (self.flipped(moved(cell)), tile)).collect();
                self.put(&tiles, &mut note);
            }
            Became::Tile(tile) => {
                let shapes: Vec<_> = cells.iter().map(at).collect();
                self.area(&shapes, tile, &mut note)?;
            }
            Became::Scenery => {}
            became => {
                if became == Became::MovingPlatform {
                    (note.reading.became, note.reading.doubt) =
                        (Became::LeftOut, Some(Doubt::Motion));
                }
                if note.reading.doubt.is_some() {
                    note.areas = cells.iter().flat_map(|cell| self.areas(&at(cell))).collect();
                }
                for cell in cells.iter().filter(|_| cells.len() <= MOST_THINGS) {
                    self.landmark(&stamp.label, &at(cell), &note.reading, decision);
                }
            }
        }
        self.finish(note, decision);
        Ok(())
    }

    fn object(&mut self, object: &Object, decision: &Decision) -> Result<(), FormatError> {
        let Object { label, shapes, travel } = object;
        let reading = decision.reading.clone();
        let mut note = Note { reading, count: 1, is_rounded: false, areas: self.areas(shapes) };
        let is_mark = shapes.iter().all(|shape| shape.points.len() == 1);
        let mut doubt = None;
        match (note.reading.became, travel.as_ref().zip(Bounds::of(shapes))) {
            (Became::MovingPlatform, Some((travel, bounds))) => {
                doubt = self.mover(label, travel, bounds, decision.told);
            }
            (Became::MovingPlatform, None) => {
                note.reading.became = Became::Tile(Tile::OneWay);
                doubt = Some(Doubt::Motion);
            }
            (Became::Tile(tile), Some(_)) if tile != Tile::Goal => doubt = Some(Doubt::Motion),
            (Became::Tile(Tile::Hazard), None) if is_mark => doubt = Some(Doubt::Ambiguous),
            _ => {}
        }
        // To say that it is a floor says nothing of its speed, and its speed says nothing of its path.
        let is_open = matches!(decision.told, None | Some(ReadAs::Speed(_)))
            || matches!(doubt, Some(Doubt::Speed(_)));
        note.reading.doubt = note.reading.doubt.or(doubt.filter(|_| is_open));
        if let Became::Tile(tile) = note.reading.became {
            let true_areas = std::mem::take(&mut note.areas);
            self.area(std::slice::from_ref(shapes), tile, &mut note)?;
            note.areas.extend(true_areas.into_iter().filter(|_| travel.is_some()));
        }
        if let Some((travel, start)) =
            travel.as_ref().zip(note.areas.iter().copied().reduce(Rect::union))
        {
            let moved = |&[x, y]: &Point| {
                let [across, down] = over([x, y], self.tile_size);
                Rect {
                    left: start.left + across,
                    right: start.right + across,
                    bottom: start.bottom - down,
                    top: start.top - down,
                }
            };
            note.areas = vec![travel.stops.iter().map(moved).fold(start, Rect::union)];
        }
        self.landmark(label, shapes, &note.reading, decision);
        self.finish(note, decision);
        Ok(())
    }

    fn finish(&mut self, mut note: Note, decision: &Decision) {
        let is_confirmed =
            |doubt: &mut Doubt| *doubt == Doubt::BuriedGoal && decision.told == Some(ReadAs::AsIs);
        note.reading.doubt.take_if(is_confirmed);
        // Only a thing that may be asked about needs its areas.
        if note.reading.doubt.is_none() && (!note.is_rounded || decision.told.is_some()) {
            note.areas.clear();
        }
        if matches!(note.reading.doubt, Some(Doubt::Copies | Doubt::MissingFile)) {
            note.areas.push(self.rect(self.plan.frame));
        }
        self.plan.note(note);
    }

    /// Paints each of `things`, which is the shapes of one object or cell.
    fn area(
        &mut self,
        things: &[Vec<Shape>],
        tile: Tile,
        note: &mut Note,
    ) -> Result<(), FormatError> {
        let mut all = Vec::new();
        for shapes in things {
            let shapes: Vec<_> =
                shapes.iter().map(|shape| shape.map(|at| self.in_tiles(at))).collect();
            for shape in &shapes {
                let Some(bounds) = Bounds::of(std::slice::from_ref(shape)) else { continue };
                let [columns, rows] = raster::span(bounds, &self.clip());
                self.work += (columns.len() + 1) * (rows.len() + 1) * shape.points.len();
            }
            if self.work > MOST_WORK {
                return Err(FormatError::new(
                    None,
                    "its objects are too many and too large to draw",
                ));
            }
            let raster = raster::of_shapes(&shapes, tile, &self.clip());
            note.is_rounded |= !raster.is_exact && tile != Tile::Goal;
            let mut tiles: Vec<_> =
                raster.tiles.into_iter().map(|(cell, tile)| (self.flipped(cell), tile)).collect();
            // A zone that dips into the ground leaves the ground there. One that is all ground takes it.
            let is_ground =
                |&(place, _): &(Cell, Tile)| self.plan.tile(place).is_some_and(Tile::is_solid);
            if tile == Tile::Hazard && !tiles.iter().all(is_ground) {
                tiles.retain(|tile| !is_ground(tile));
            }
            all.append(&mut tiles);
        }
        self.put(&all, note);
        Ok(())
    }

    fn put(&mut self, tiles: &[(Cell, Tile)], note: &mut Note) {
        for &(place, tile) in tiles {
            self.plan.paint(place, tile, note.reading.doubt.is_none());
        }
        let shows = |&(place, tile): &(Cell, Tile)| {
            self.plan.tile(place).is_some_and(|there| there == tile || tile != Tile::Goal)
        };
        if !tiles.iter().any(shows) {
            if note.reading.became == Became::Tile(Tile::Goal) {
                note.reading.doubt = Some(Doubt::BuriedGoal);
            }
            note.reading.became = Became::Hidden;
            note.is_rounded = false;
        }
        note.areas.extend(tiles.iter().map(|&(place, _)| Rect::of_tile(place)));
    }

    fn landmark(
        &mut self,
        label: &Label,
        shapes: &[Shape],
        reading: &Reading,
        decision: &Decision,
    ) {
        let Some(bounds) = Bounds::of(shapes).map(|bounds| self.rect(bounds)) else { return };
        let middle = bounds.left.midpoint(bounds.right);
        let feet = [middle, bounds.bottom + 0.01].map(|tiles| tiles.floor() as i32);
        let mut names: Vec<_> = label.handles().map(str::to_owned).collect();
        if !names.contains(&reading.name) {
            names.push(reading.name.clone());
        }
        let object =
            NamedObject { names, feet, bounds, is_pickup: reading.became == Became::Pickup };
        self.plan.landmarks.push(Landmark {
            reading: reading.clone(),
            object,
            claim: decision.claim,
        });
    }

    /// Adds a moving platform, and returns any doubt about how it moves.
    fn mover(
        &mut self,
        label: &Label,
        travel: &Travel,
        bounds: Bounds,
        told: Option<ReadAs>,
    ) -> Option<Doubt> {
        let height = self.plan.size()[1] as f32;
        let stop = |shift: &Point| {
            let [x, y] = self.in_tiles(plus(bounds.low, *shift));
            [x, height - y]
        };
        let stops: Vec<_> = travel.stops.iter().map(stop).collect();
        let &from = stops.first()?;
        let distance = |to: &&Point| (to[0] - from[0]).hypot(to[1] - from[1]);
        let &to = stops.iter().max_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let tile = self.tile_size[0];
        let known = if let Some(ReadAs::Speed(speed)) = told { Some(speed) } else { travel.speed };
        // A bare number is pixels a second, unless that would be a crawl.
        let bare = label.number("speed").filter(|&speed| speed > 0.0);
        let bare = bare.map(|speed| if speed < tile / 2.0 { speed * tile } else { speed });
        let speed = known.or(bare).unwrap_or(USUAL_SPEED * tile);
        let width = Some(bounds.size()[0] / tile).filter(|&width| width > 0.0);
        let tiles_a_second = (speed / tile).min(SPEED_LIMIT);
        self.plan.platforms.push(Platform::new(from, to, width.unwrap_or(1.0), tiles_a_second));

        let is_straight = stops.iter().all(|&stop| stop == from || stop == to);
        if !is_straight || width.is_none() {
            return Some(Doubt::Motion);
        }
        (known.is_none() && told != Some(ReadAs::AsIs)).then_some(Doubt::Speed(speed))
    }
}
