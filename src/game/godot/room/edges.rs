//! Exits that have no shape: gaps in the outer wall of a room, beyond which a parent scene loads the next.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use super::ending::Fate;
use super::known::Known;
use super::tiles::{Layer, Walls};
use super::touch::Toucher;
use super::way::Crossed;
use super::{Sides, rectangle, sides_of, tidy};
use crate::import::survey::{Body, Crossing, Object, Passage, Point, Seen};
use crate::sim::Buttons;

/// A crossing starts and ends this many cells from the outer side of the wall.
const REACH: f32 = 2.5;
/// No more gaps than this are tried in a room.
const MOST_GAPS: usize = 16;

/// The name of a gap that ends the room, and that leads to no other.
pub const UNCLEAR: &str = "gap in the wall";

type Cell = [i32; 2];

/// A run of free cells along a room's outer edge, with a wall at each end.
#[derive(Debug, PartialEq)]
struct Gap {
    /// The axis along which the player goes through it, and the sign of the way out.
    axis: usize,
    outwards: i32,
    first: Cell,
    last: Cell,
}

/// An object for each gap that ends the room. What a gap shows may correct what is `known` of an exit in it.
/// `jump_speed` is in pixels a second.
pub fn survey(
    layers: &[Layer],
    known: &mut [Known],
    jump_speed: f32,
    toucher: &mut Toucher,
) -> anyhow::Result<Vec<Object>> {
    let has_parent = toucher.room.scene.way.is_some()
        || known.iter().any(|own| own.visit.ending.is_loaded && own.seen == Seen::Exit);
    if !has_parent {
        return Ok(Vec::new());
    }
    let walls = &Walls::of(layers);
    let size = toucher.room.start.size;
    let fits = |gap: &Gap| {
        let across = 1 - gap.axis;
        (gap.last[across] - gap.first[across] + 1) as f32 * walls.cell_size[across] >= size[across]
    };
    let mut objects = Vec::new();
    for gap in gaps(&walls.cells).into_iter().filter(fits).take(MOST_GAPS) {
        objects.extend(try_gap(&gap, walls, jump_speed, toucher)?);
    }
    // A fall through a gap may only pass through something that sends the player there.
    let in_doubt = known.iter().filter(|own| matches!(own.seen, Seen::Unclear | Seen::Hazard));
    let doubted: Vec<_> = in_doubt.filter_map(|own| own.visit.ending.scene.as_ref()).collect();
    objects.retain(|gap| gap.leads_to.as_ref().is_none_or(|room| !doubted.contains(&room)));
    for own in known.iter_mut().filter(|own| own.seen == Seen::Exit) {
        if !toucher.presses.contains_key(&own.object.id) && contradicts(&objects, own) {
            own.seen = Seen::Nothing;
        }
    }
    Ok(objects)
}

/// Whether walking through one of `gaps` led elsewhere than being put into `exit`, which lies in that gap. To be
/// put there may skip what the game does as the player walks in.
fn contradicts(gaps: &[Object], exit: &Known) -> bool {
    let Some([left, top, right, bottom]) = exit.object.sides() else { return false };
    let is_around = |gap: &&Object| {
        sides_of(gap.shapes.iter().flatten().copied())
            .is_some_and(|own| own[0] < right && own[2] > left && own[1] < bottom && own[3] > top)
    };
    let ending = &exit.visit.ending;
    ending.is_loaded
        && exit.after.is_empty()
        && gaps.iter().filter(is_around).any(|gap| gap.leads_to != ending.scene)
}

fn try_gap(
    gap: &Gap,
    walls: &Walls,
    jump_speed: f32,
    toucher: &mut Toucher,
) -> anyhow::Result<Option<Object>> {
    let [left, top] = walls.corner_of(gap.first);
    let [right, bottom] = walls.corner_of(gap.last.map(|index| index + 1));
    let along = |cells: f32| {
        let mut feet = [left.midpoint(right), bottom - 0.1];
        feet[gap.axis] += gap.outwards as f32 * (0.5 + cells) * walls.cell_size[gap.axis];
        feet.map(tidy)
    };
    let is_upwards = (gap.axis, gap.outwards) == (1, -1);
    let rise = if is_upwards { tidy(jump_speed) } else { 0.0 };
    let steers = match (gap.axis, gap.outwards) {
        (0, outwards) => vec![Buttons::towards(outwards as i8), Buttons::NONE],
        // A player who comes up through a floor falls back unless it is steered.
        (_, -1) => vec![Buttons::LEFT, Buttons::RIGHT, Buttons::NONE],
        _ => vec![Buttons::NONE],
    };
    let mut has_ended = false;
    let mut way_out = None;
    for buttons in steers {
        let steer = toucher.room.player.setup.keys_for(buttons).pop().cloned();
        let crossing = Crossing { from: along(-REACH), to: along(REACH), rise, steer };
        toucher.room.start_again()?;
        let Crossed { ending, last } = toucher.room.player.cross(&crossing)?;
        let Some(fate) = toucher.fate(&ending, &[]) else { break };
        has_ended = true;
        if fate == Fate::Left && !ending.is_loaded {
            way_out = Some(ending.clone());
        }
        let Some(next) = ending.scene.filter(|_| fate == Fate::Left && ending.is_loaded) else {
            continue;
        };
        let name = Path::new(&next).file_stem().unwrap_or_default().display().to_string();
        let room = toucher.room.scene.path.clone();
        return Ok(Some(Object {
            names: vec![format!("way to {name}")],
            body: Body::Open,
            seen: Seen::Exit,
            leads_to: Some(next),
            shapes: vec![rectangle(beyond(
                gap,
                [left, top, right, bottom],
                last,
                toucher.room.start.size,
            ))],
            passage: Some(Passage {
                room,
                touches: Vec::new(),
                press: None,
                crossing: Some(crossing),
            }),
            ..Object::default()
        }));
    }
    // A gap in the floor that ends the room in any other way is only a pit.
    let is_unclear = has_ended && (gap.axis, gap.outwards) != (1, 1);
    Ok(is_unclear.then(|| Object {
        names: vec![UNCLEAR.to_owned()],
        body: Body::Open,
        seen: if way_out.is_some() { Seen::Unclear } else { Seen::OtherWay },
        leads_to: way_out.and_then(|ending| ending.scene),
        shapes: vec![rectangle([left, top, right, bottom])],
        ..Object::default()
    }))
}

/// The box that a player of this `size` first touches when its feet are at `feet`, on its way through a gap.
fn beyond(gap: &Gap, mut sides: Sides, [x, y]: Point, [width, height]: Point) -> Sides {
    let body = [x - width / 2.0, y - height, x + width / 2.0, y];
    let front = body[gap.axis + if gap.outwards > 0 { 2 } else { 0 }];
    let far = front + gap.outwards as f32 * (sides[gap.axis + 2] - sides[gap.axis]);
    sides[gap.axis] = front.min(far);
    sides[gap.axis + 2] = front.max(far);
    sides
}

/// A cell is inside a room if it is between walls in its row or in its column.
fn gaps(walls: &BTreeSet<Cell>) -> Vec<Gap> {
    let spans = [0, 1].map(|axis| {
        walls.iter().map(|cell| (cell[1 - axis], cell[axis])).into_grouping_map().minmax()
    });
    let span = |axis: usize, line: i32| spans[axis].get(&line).and_then(|ends| ends.into_option());
    let is_inside = |cell: Cell| {
        (0..2).any(|axis| {
            span(axis, cell[1 - axis]).is_some_and(|(low, high)| (low..=high).contains(&cell[axis]))
        })
    };
    let step = |mut cell: Cell, axis: usize, by: i32| {
        cell[axis] += by;
        cell
    };
    let mut gaps = Vec::new();
    for (axis, outwards) in [(0, 1), (0, -1), (1, 1), (1, -1)] {
        let across = 1 - axis;
        let is_open = |&cell: &Cell| {
            let has_wall_beyond = span(axis, cell[across]).is_some_and(|ends: (i32, i32)| {
                [ends.0, ends.1].iter().any(|end| (end - cell[axis]) * outwards > 0)
            });
            !walls.contains(&cell)
                && is_inside(cell)
                && !has_wall_beyond
                && !is_inside(step(cell, axis, outwards))
        };
        for first in walls.iter().map(|&wall| step(wall, across, 1)).filter(is_open) {
            let run = std::iter::successors(Some(first), |&cell| {
                Some(step(cell, across, 1)).filter(is_open)
            });
            let last = run.last().filter(|&last| walls.contains(&step(last, across, 1)));
            gaps.extend(last.map(|last| Gap { axis, outwards, first, last }));
        }
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_with_a_corner_cut_out_has_a_gap_for_each_doorway_and_none_for_its_corner() {
        let rows = ["##..######", "#.........", "#...######", "#...#", "#....", "#....", "#####"];
        let cells = (0..).zip(rows).flat_map(|(row, line)| {
            (0..)
                .zip(line.chars())
                .filter(|(_, cell)| *cell == '#')
                .map(move |(column, _)| [column, row])
        });
        let found: Vec<_> = gaps(&cells.collect())
            .iter()
            .map(|gap| (gap.axis, gap.outwards, gap.first, gap.last))
            .collect();
        assert_eq!(
            found,
            [(0, 1, [4, 4], [4, 5]), (0, 1, [9, 1], [9, 1]), (1, -1, [2, 0], [3, 0])]
        );
    }
}
