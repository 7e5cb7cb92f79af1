//! Drawing a picture's layers onto one grid of tiles. What does not fit whole tiles becomes things.

mod course;
mod place;

use super::decided::{Decided, corner_of, decide, extent, top};
use super::links;
use super::meaning::{self, Decision, Role};
use super::options::{Options, ReadAs};
use super::picture::{Grid, GridKind, Label, Object, Picture, Stamp};
use super::pieces::Piece;
use super::plan::{Landmark, Plan};
use super::shape::{Bounds, Point, Shape, minus, over, plus, times};
use crate::formats::{Became, Coordinates, Doubt, FormatError, NamedObject, Note, Reading};
use crate::sim::{Platform, Rect, Tile};
use course::Course;

/// Cells of one kind that count as objects. More than this are a stretch of water or the like.
const MOST_OBJECTS: usize = 500;

struct Painter {
    plan: Plan,
    tile_size: Point,
    work: usize,
    /// The pieces that will be plain things, and whether each is free of doubt. They are joined at the end.
    loose: [Vec<Piece>; 2],
}

pub fn paint(picture: &Picture, options: &Options) -> Result<Plan, FormatError> {
    let decide = |(layer, role): (_, Role)| decide(layer, role, options);
    let mut layers: Vec<_> =
        picture.layers.iter().zip(meaning::roles(picture, options)).map(decide).collect();
    let mut members: Vec<_> = layers.iter_mut().flat_map(Decided::members).collect();
    links::settle(&mut members, options, picture.tile_size);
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
    plan.warning.clone_from(&picture.warning);
    plan.surveyed.clone_from(&picture.surveyed);
    for title in &picture.scenery {
        let reading = Reading {
            title: title.clone(),
            name: String::new(),
            became: Became::Scenery,
            doubt: None,
        };
        plan.note(Note::new(reading, 1));
    }

    let mut painter = Painter { plan, tile_size, work: 0, loose: Default::default() };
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
        painter.add_loose_pieces();
    }
    Ok(painter.plan)
}

impl Painter {
    /// In tiles from the room's top left corner.
    fn in_tiles(&self, at: Point) -> Point {
        over(minus(at, self.plan.frame.low), self.tile_size)
    }

    /// In tiles from the room's bottom left corner.
    fn upright(&self, at: Point) -> Point {
        let [x, down] = self.in_tiles(at);
        [x, self.plan.size()[1] as f32 - down]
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
        let whole_cell = [Shape::rectangle([0.0; 2], grid.cell_size)];
        let shapes = if stamp.shapes.is_empty() { &whole_cell[..] } else { &stamp.shapes };
        let at = |&cell: &[i32; 2]| -> Vec<_> {
            shapes.iter().map(|shape| shape.map(|at| plus(at, corner_of(grid, cell)))).collect()
        };
        let reading = decision.reading.clone();
        let mut note = Note { is_rounded: stamp.is_rounded, ..Note::new(reading, cells.len()) };
        match note.reading.became {
            Became::Tile(tile) => {
                // Each cell has the same pieces, so they are cut once, for the cell in column 0 and row 0.
                let own = if tile.is_slope() { &whole_cell[..] } else { shapes };
                let own: Vec<_> =
                    own.iter().map(|shape| shape.map(|at| plus(at, grid.origin))).collect();
                let mut own =
                    self.pieces(&own, if tile.is_slope() { Tile::Solid } else { tile })?;
                own.iter_mut().filter(|_| tile.is_slope()).for_each(|piece| piece.tile = tile);
                let [width, height] = over(grid.cell_size, self.tile_size);
                let pieces = cells.iter().flat_map(|&[column, row]| {
                    own.iter().map(move |piece| {
                        piece.shifted([column as f32 * width, -row as f32 * height])
                    })
                });
                self.spend(own.len() * cells.len())?;
                self.put(pieces.collect(), None, decision, &mut note)?;
                if stamp.is_rounded {
                    note.areas.extend(cells.iter().flat_map(|cell| self.areas(&at(cell))));
                }
            }
            Became::Pickup if decision.links.key.is_some() => {
                for cell in cells {
                    let first_thing = self.plan.things.len();
                    self.key(&at(cell), None, decision);
                    self.landmark(&stamp.label, &at(cell), &note.reading, decision, first_thing);
                }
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
                for cell in cells.iter().filter(|_| cells.len() <= MOST_OBJECTS) {
                    self.landmark(
                        &stamp.label,
                        &at(cell),
                        &note.reading,
                        decision,
                        self.plan.things.len(),
                    );
                }
            }
        }
        self.finish(note, decision);
        Ok(())
    }

    fn object(&mut self, object: &Object, decision: &Decision) -> Result<(), FormatError> {
        let Object { label, shapes, travel } = object;
        let first_thing = self.plan.things.len();
        let reading = decision.reading.clone();
        let mut note = Note { areas: self.areas(shapes), ..Note::new(reading, 1) };
        let is_mark = shapes.iter().all(|shape| shape.points.len() == 1);
        let course =
            travel.as_ref().map(|travel| Course::of(label, travel, decision.told, self.tile_size));
        let mut doubt = course.as_ref().and_then(|course| course.doubt);
        let mut tile = if let Became::Tile(tile) = note.reading.became { Some(tile) } else { None };
        match (note.reading.became, course.as_ref().zip(Bounds::of(shapes))) {
            (Became::MovingPlatform, Some((course, bounds))) => {
                let rect = self.rect(bounds);
                let has_width = bounds.size()[0] > 0.0;
                doubt = if has_width { doubt } else { Some(Doubt::Motion) };
                match course
                    .ends()
                    .filter(|_| !decision.is_solid && !decision.links.needs_a_thing())
                {
                    Some(ends) => {
                        let [from, to] = ends.map(|shift| plus(self.upright(bounds.low), shift));
                        let width = if has_width { rect.right - rect.left } else { 1.0 };
                        self.plan.platforms.push(Platform::new(from, to, width, course.speed));
                    }
                    None => tile = Some(if decision.is_solid { Tile::Solid } else { Tile::OneWay }),
                }
            }
            (Became::MovingPlatform, None) => {
                note.reading.became = Became::Tile(Tile::OneWay);
                tile = Some(Tile::OneWay);
                doubt = Some(Doubt::Motion);
            }
            (Became::Tile(Tile::Hazard), None) if is_mark => doubt = Some(Doubt::Ambiguous),
            (Became::Pickup, _) if decision.links.key.is_some() => {
                self.key(shapes, course.as_ref(), decision);
            }
            (Became::Tile(tile), _) if tile != Tile::Goal => {}
            _ => doubt = None,
        }
        // To say that it is a floor says nothing of its speed, and its speed says nothing of its path.
        let is_open = matches!(decision.told, None | Some(ReadAs::Speed(_)))
            || matches!(doubt, Some(Doubt::Speed(_)));
        note.reading.doubt = note.reading.doubt.or(doubt.filter(|_| is_open));
        if let Some(tile) = tile {
            let true_areas = std::mem::take(&mut note.areas);
            let pieces = self.pieces(shapes, tile)?;
            // A point that a goal refers to is more often where it leads than where it goes.
            self.put(pieces, course.as_ref().filter(|_| tile != Tile::Goal), decision, &mut note)?;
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
        self.landmark(label, shapes, &note.reading, decision, first_thing);
        self.finish(note, decision);
        Ok(())
    }

    fn finish(&mut self, mut note: Note, decision: &Decision) {
        let is_confirmed =
            |doubt: &mut Doubt| *doubt == Doubt::BuriedGoal && decision.told == Some(ReadAs::AsIs);
        note.reading.doubt.take_if(is_confirmed);
        // Only a thing that may be asked about needs its areas.
        if decision.told == Some(ReadAs::AsIs) {
            note.unsure_edges.clear();
        }
        if note.reading.doubt.is_none()
            && (!note.is_rounded || decision.told.is_some() || !note.unsure_edges.is_empty())
        {
            note.areas.clear();
        }
        if matches!(note.reading.doubt, Some(Doubt::Copies | Doubt::MissingFile)) {
            note.areas.push(self.rect(self.plan.frame));
        }
        self.plan.note(note);
    }

    fn landmark(
        &mut self,
        label: &Label,
        shapes: &[Shape],
        reading: &Reading,
        decision: &Decision,
        first_thing: usize,
    ) {
        let Some(bounds) = Bounds::of(shapes).map(|bounds| self.rect(bounds)) else { return };
        let middle = bounds.left.midpoint(bounds.right);
        let feet = [middle, bounds.bottom + 0.01].map(|tiles| tiles.floor() as i32);
        let things = first_thing..self.plan.things.len();
        let bounds =
            if let [thing] = &self.plan.things[things.clone()] { thing.sweep() } else { bounds };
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
            things,
        });
    }
}
