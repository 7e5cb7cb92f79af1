//! A picture's layers once each thing in them is decided, and the edges of the room that they make.

use super::links::Member;
use super::meaning::{self, Decision, Role};
use super::options::Options;
use super::picture::{Content, Grid, Layer, Object, Stamp};
use super::shape::{Bounds, Point, Shape, minus, plus, times};
use super::words;
use crate::formats::Became;
use crate::sim::Tile;

/// A room grows by no more than this to hold an object, which may be endless.
const MOST_ADDED_ROWS: f32 = 32.0;

/// A layer, with a decision for each of its stamps or objects.
pub struct Decided<'a> {
    layer: &'a Layer,
    decisions: Vec<Decision>,
}

pub fn decide<'a>(layer: &'a Layer, role: Role, options: &Options) -> Decided<'a> {
    let decisions = match &layer.content {
        Content::Cells(grid) => meaning::of_stamps(layer, grid, role, options),
        Content::Objects(objects) => meaning::of_objects(objects, layer, role, options),
    };
    Decided { layer, decisions }
}

impl Decided<'_> {
    pub fn grid(&self) -> Option<&Grid> {
        self.layer.grid()
    }

    pub fn objects(&self) -> impl Iterator<Item = (&Object, &Decision)> {
        let objects =
            if let Content::Objects(objects) = &self.layer.content { &objects[..] } else { &[] };
        objects.iter().zip(&self.decisions)
    }

    /// Each object, and each kind of cell that is in use.
    pub fn members(&mut self) -> Vec<Member<'_>> {
        let layer = self.layer;
        let own: Vec<_> = match &layer.content {
            Content::Objects(objects) => objects
                .iter()
                .map(|object| Some((&object.label, object.label.handles().collect())))
                .collect(),
            Content::Cells(grid) => {
                let mut own = vec![None; grid.stamps.len()];
                for &(_, index) in &grid.cells {
                    let stamp = &grid.stamps[index as usize];
                    own[index as usize].get_or_insert_with(|| {
                        (&stamp.label, stamp.handles().chain(layer.names()).collect())
                    });
                }
                own
            }
        };
        let member = |(own, decision): (Option<_>, _)| {
            own.map(|(label, names)| Member {
                label,
                names,
                is_object: layer.grid().is_none(),
                decision,
            })
        };
        own.into_iter().zip(&mut self.decisions).filter_map(member).collect()
    }

    /// Each kind of cell that is in use, with those cells.
    pub fn stamps(&self) -> impl Iterator<Item = (&Grid, &Stamp, &Decision, Vec<[i32; 2]>)> {
        let mut cells = vec![Vec::new(); self.decisions.len()];
        for &(cell, stamp) in self.grid().into_iter().flat_map(|grid| &grid.cells) {
            cells[stamp as usize].push(cell);
        }
        let stamps = self
            .grid()
            .into_iter()
            .flat_map(|grid| grid.stamps.iter().map(move |stamp| (grid, stamp)));
        let all = stamps.zip(&self.decisions).zip(cells).filter(|(_, cells)| !cells.is_empty());
        all.map(|(((grid, stamp), decision), cells)| (grid, stamp, decision, cells))
    }

    fn used_cells(&self) -> impl Iterator<Item = ([i32; 2], Became)> {
        let cells = self.grid().into_iter().flat_map(|grid| &grid.cells);
        let cells =
            cells.map(|&(cell, stamp)| (cell, self.decisions[stamp as usize].reading.became));
        cells.filter(|&(_, became)| is_on_map(became))
    }

    pub fn solid_cells(&self) -> Option<usize> {
        let solid = self.used_cells().filter(|(_, became)| *became == Became::Tile(Tile::Solid));
        self.used_cells().next().map(|_| solid.count())
    }
}

fn is_on_map(became: Became) -> bool {
    matches!(became, Became::Tile(_) | Became::MovingPlatform | Became::Spawn)
}

/// The edges of a room that has none of its own. They hold the `ends` that the user has given as points.
pub fn extent(
    layers: &[Decided],
    ends: &[Shape],
    options: &Options,
    tile_size: Point,
) -> Option<Bounds> {
    // A mark counts as the tile that it stands on top of.
    let with_mark = |bounds: Bounds| {
        bounds.union(Bounds::new(minus(bounds.middle(), [0.0, 0.02 * tile_size[1]]), [0.0; 2]))
    };
    let mut parts = Vec::new();
    let mut hazards = Vec::new();
    let mut doors = Vec::new();
    for layer in layers {
        if let Some(grid) = layer.grid() {
            let bounds = |(cell, _)| Bounds::new(corner_of(grid, cell), grid.cell_size);
            parts.extend(layer.used_cells().map(bounds).reduce(Bounds::union));
        }
        for (object, decision) in layer.objects() {
            let Some(bounds) = Bounds::of(&object.shapes).map(with_mark) else { continue };
            let names = || object.label.handles().chain([decision.reading.name.as_str()]);
            match decision.reading.became {
                Became::Tile(Tile::Hazard) => hazards.push(bounds),
                // A floor that lies on no grid may be rounded up into the spawn's tile.
                Became::Spawn if layers.iter().all(|layer| layer.grid().is_none()) => {
                    parts.push(bounds.union(bounds.map(|at| minus(at, [0.0, tile_size[1]]))));
                }
                became
                    if is_on_map(became)
                        || decision.links.key.is_some()
                        || names().any(|name| options.is_an_end(name)) =>
                {
                    parts.push(bounds);
                }
                _ if names().any(words::is_way_out) => doors.push(bounds),
                _ => {}
            }
        }
    }
    let mut core = parts.into_iter().reduce(Bounds::union)?;
    core = Bounds::of(ends).map_or(core, |ends| core.union(with_mark(ends)));
    // A door may be the exit. It grows the room only up and to the right, so columns and rows stay put.
    for door in doors {
        core.low[1] = core.low[1].min(door.low[1]);
        core.high[0] = core.high[0].max(door.high[0]);
    }
    // A zone that kills may be endless, so it can add a row below, and no more.
    let all = hazards.into_iter().fold(core, Bounds::union);
    core.high[1] = all.high[1].min(core.high[1] + tile_size[1]);
    Some(core)
}

/// The room's top edge, raised to hold the walls and hazards that reach above `frame`. The top is open, so
/// the player could otherwise jump over them.
pub fn top(layers: &[Decided], frame: Bounds, is_stated: bool, tile: f32) -> f32 {
    let near = if is_stated { 0.0 } else { MOST_ADDED_ROWS * tile };
    let stops = |decision: &Decision| {
        matches!(decision.reading.became, Became::Tile(Tile::Hazard | Tile::Solid))
    };
    let objects = layers.iter().flat_map(Decided::objects).filter(|(_, decision)| stops(decision));
    let is_over = |Bounds { low, high }: &Bounds| {
        low[0] + tile / 2.0 < frame.high[0]
            && high[0] - tile / 2.0 > frame.low[0]
            && high[1] > frame.low[1] - near
    };
    let tops = objects
        .filter_map(|(object, _)| Bounds::of(&object.shapes))
        .filter(is_over)
        .map(|bounds| bounds.low[1]);
    let highest = tops.filter(|&top| top < frame.low[1] - tile / 2.0).fold(frame.low[1], f32::min);
    highest.max(frame.low[1] - MOST_ADDED_ROWS * tile)
}

pub fn corner_of(grid: &Grid, cell: [i32; 2]) -> Point {
    plus(grid.origin, times(cell.map(|at| at as f32), grid.cell_size))
}
