//! Draws the border round the world view, the rulers on that border, and the text that is shown on top of the
//! world.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::{CELL, Scene};
use crate::formats::printable;
use crate::lab::Lab;
use crate::ui::{
    Layout, frame, hint, indent, inspector, put, shows_whole_room, theme, verdict, width,
};

/// The rulers show a number at intervals of this many tiles.
const NUMBERED: i32 = 5;
/// The width, in cells, of the bar that shows the player's position in a long level.
const BAR: u16 = 8;

pub fn draw_frame(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let title = title(lab);
    let transport = transport(lab);
    let top = Rect { y: layout.stage.y, height: 1, ..layout.world() };
    let free = indent(top, width(&title));
    let free = Rect { width: free.width.saturating_sub(width(&transport)), ..free };
    frame(title)
        .title_top(Line::styled(transport, theme::ACCENT).right_aligned())
        .render(layout.stage, buffer);
    let scene = Scene::blank(lab, layout, CELL);
    rule_columns(&scene, layout.world(), free, buffer);
    rule_rows(&scene, layout.world(), buffer);
    let bottom = Rect { y: layout.stage.bottom() - 1, ..top };
    let rest = if lab.lesson().is_some() { bottom } else { verdict::draw(lab, bottom, buffer) };
    draw_place(lab, layout, rest, buffer);

    let world = layout.world();
    // The level's hint is drawn over the world, except in the editor. On the simplified screen that a new
    // user sees first, the hint is in the side panel instead.
    let is_hint_elsewhere = lab.screen().is_calm() && !layout.panel.is_empty();
    let has_hint = world.height >= 10 && !is_hint_elsewhere && !shows_whole_room(lab);
    if lab.editor().is_some() {
        return;
    }
    if lab.transport().is_paused() {
        inspector::draw(lab, world, buffer);
    } else if has_hint {
        draw_hint(lab, world, buffer);
    }
}

fn title(lab: &Lab) -> String {
    if lab.lesson().is_some() {
        return String::new();
    }
    let name: String = lab.play().level_title().chars().take(24).collect();
    let mark = if lab.play().edited_level().is_some() { "*" } else { "" };
    let room = lab.level().source.room.map(|[number, count]| format!(" ({number} of {count})"));
    printable(&format!(" {name}{mark}{} · {} ", room.unwrap_or_default(), lab.tuning().title()))
}

/// Draws the column numbers along the top edge.
fn rule_columns(scene: &Scene, world: Rect, free: Rect, buffer: &mut Buffer) {
    for x in free.left()..free.right() {
        let [dots, _] = scene.dot_in(world, Position::new(x, world.y));
        if dots >= 0 && dots % (NUMBERED * scene.scale) == 0 {
            let label = format!("┬{}", dots / scene.scale);
            if x + width(&label) <= free.right() {
                put(buffer, indent(free, x - free.x), &label, theme::FAINT);
            }
        }
    }
}

/// Draws the ruler on the left edge. Every fifth row of tiles gets a number, and the other rows get a small
/// mark.
fn rule_rows(scene: &Scene, world: Rect, buffer: &mut Buffer) {
    for y in world.top()..world.bottom() {
        let [_, dots] = scene.dot_in(world, Position::new(world.x, y));
        let row = dots / scene.scale;
        if dots >= 0 && dots % scene.scale == 0 {
            let label = if row % NUMBERED == 0 { format!("{row:2}") } else { " ┤".to_owned() };
            put(buffer, Rect::new(world.x - 2, y, world.width, 1), &label, theme::FAINT);
        }
    }
}

/// Draws a bar that shows the position of the player, or of the editor's cursor, in a long level. The bar
/// goes at the right end of `edge`, if there is room.
fn draw_place(lab: &Lab, layout: &Layout, edge: Rect, buffer: &mut Buffer) {
    let size = [lab.level().width(), lab.level().height()].map(|tiles| tiles as f32);
    let views = [0, 1].map(|axis| size[axis] / layout.camera.viewport()[axis]);
    let axis = usize::from(views[1] > views[0]);
    let Some(spare) = edge.width.checked_sub(BAR + 2).filter(|_| views[axis] > 1.2) else { return };
    let state = &lab.frame().state;
    let here =
        lab.editor().map_or([state.x, state.y], |editor| editor.cursor().map(|at| at as f32));
    let cell = ((here[axis] / size[axis] * f32::from(BAR)) as u16).min(BAR - 1);
    let bar = indent(edge, spare);
    let [start, end] = [['├', '┤'], ['↓', '↑']][axis];
    put(buffer, bar, &format!("{start}{}{end}", "·".repeat(BAR.into())), theme::FAINT);
    put(buffer, indent(bar, cell + 1), "■", theme::PLAYER);
}

/// Draws the level's hint, but only while the player is near the spawn point.
fn draw_hint(lab: &Lab, world: Rect, buffer: &mut Buffer) {
    let [x, y] = lab.level().spawn_point();
    let state = &lab.frame().state;
    if (state.x - x).abs() >= 7.5 || (state.y - y).abs() >= 5.0 {
        return;
    }
    for (row, (line, style)) in world.rows().zip(hint::lines(lab, world.width - 2)) {
        put(buffer, row, &format!(" {line} "), style);
    }
}

fn transport(lab: &Lab) -> String {
    let cursor = lab.timeline().cursor();
    let end = lab.timeline().end();
    let replay = lab
        .transport()
        .replay()
        .and_then(|replay| Some((replay.is_looping(), replay.progress(cursor)?)));
    match replay {
        _ if lab.editor().is_some() => " editing ".to_owned(),
        _ if lab.transport().is_paused() && cursor < end => {
            format!(" paused, tick {cursor}/{end} ")
        }
        _ if lab.transport().is_paused() => format!(" paused, tick {cursor} "),
        Some((looping, (done, all))) => {
            let [done, all] =
                [done, all].map(|ticks| ticks.div_ceil(lab.controller().tick_rate() as usize));
            format!(" {} {done}/{all} s ", if looping { "loop" } else { "replay" })
        }
        None => String::new(),
    }
}
