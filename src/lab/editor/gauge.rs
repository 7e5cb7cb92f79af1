//! Measurements that the editor shows for the tile under its cursor: the width of a gap, the height from
//! floor to ceiling, and jump arcs.

use super::Place;
use crate::sim::{Buttons, Controller, Frame, Level, State};

/// A gap between two floors or walls, at or below the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The gap's leftmost tile, in the highest row that has ground on both sides.
    pub left: Place,
    pub width: i32,
    /// The height of the floor on the gap's right minus the height of the floor on its left, in tiles.
    pub rise: i32,
}

fn is_open(level: &Level, [column, row]: Place) -> bool {
    !level.is_floor(column, row) && !level.tile(column, row).is_slope()
}

pub fn gap(level: &Level, [column, row]: Place) -> Option<Gap> {
    let columns = 0..level.width() as i32;
    let mut rows =
        (0..=row.min(level.height() as i32)).rev().take_while(|&row| is_open(level, [column, row]));
    rows.find_map(|row| {
        let is_side = |&column: &i32| !is_open(level, [column, row]);
        let left = (columns.start..column).rfind(is_side)?;
        let right = (column..columns.end).find(is_side)?;
        let top = |column| {
            (row..=level.height() as i32).find(|&row| is_open(level, [column, row])).unwrap_or(row)
        };
        Some(Gap { left: [left + 1, row], width: right - left - 1, rise: top(right) - top(left) })
    })
}

/// Counts the open tiles in this column between the floor below `place` and the ceiling above it. Also
/// returns whether that floor and that ceiling exist. Returns `None` if `place` is inside the ground.
pub fn height(level: &Level, place @ [column, row]: Place) -> Option<(i32, [bool; 2])> {
    let rows = level.height() as i32;
    let is_shut = |&row: &i32| !is_open(level, [column, row]);
    let floor = (0..row).rfind(is_shut);
    let ceiling = (row..rows).find(is_shut);
    let tiles = ceiling.unwrap_or(rows.max(row + 1)) - floor.unwrap_or(-1) - 1;
    is_open(level, place).then_some((tiles, [floor.is_some(), ceiling.is_some()]))
}

/// Simulates two full-height jumps at top speed from the given tile, one to the left and one to the right. If
/// that tile is inside the ground, the jumps start on the surface above it.
pub fn arcs(controller: &Controller, level: &Level, [column, row]: Place) -> [Vec<Frame>; 2] {
    let row = (row..level.height() as i32)
        .find(|&row| is_open(level, [column, row]))
        .unwrap_or(row.max(level.height() as i32));
    [-1, 1].map(|way: i8| {
        let feet = State::new(column as f32 + 0.5, row as f32);
        let state =
            State { vx: f32::from(way) * controller.params().max_speed, grounded: true, ..feet };
        let inputs =
            std::iter::repeat_n(Buttons::towards(way) | Buttons::JUMP, controller.ticks(5.0));
        let mut arc = vec![Frame::start(state)];
        for frame in Frame::start(state)
            .run(controller, level, inputs)
            .take_while(|frame| !frame.events.respawned && !frame.events.pushed_out)
        {
            arc.push(frame);
            if frame.state.grounded {
                break;
            }
        }
        arc
    })
}
