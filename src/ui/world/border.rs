//! The frame round the world, with its rulers, and the text that lies over it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::{CELL, Scene};
use crate::formats::printable;
use crate::input::Action;
use crate::lab::Lab;
use crate::ui::{Layout, frame, indent, inspector, lesson, put, theme, verdict, width, wrap};

/// The rulers number one tile in this many.
const NUMBERED: i32 = 5;
/// The width of the bar that shows where in a long level the view is.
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
    let rest = if lab.lesson().is_some() {
        lesson::draw_progress(lab, bottom, buffer)
    } else {
        verdict::draw(lab, bottom, buffer)
    };
    draw_place(lab, rest, buffer);

    if lab.editor().is_some() {
        // The map must not be hidden.
    } else if lab.transport().is_paused() {
        inspector::draw(lab, layout.world(), buffer);
    } else if layout.world().height >= 10 {
        draw_hint(lab, layout.world(), buffer);
    }
}

fn title(lab: &Lab) -> String {
    if let Some(lesson) = lab.lesson() {
        return format!(" {} {} ", lesson.place(), lesson.step().title);
    }
    let name: String = lab.level_title().chars().take(24).collect();
    let mark = if lab.edited_level().is_some() { "*" } else { "" };
    let room = lab.level().source.room.map(|[number, count]| format!(" ({number} of {count})"));
    printable(&format!(" {name}{mark}{} · {} ", room.unwrap_or_default(), lab.tuning().title()))
}

/// Each number stands over the column that it names.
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

/// A mark for each row, and a number for every fifth.
fn rule_rows(scene: &Scene, world: Rect, buffer: &mut Buffer) {
    for y in world.top()..world.bottom() {
        let [_, dots] = scene.dot_in(world, Position::new(world.x, y));
        let row = dots / scene.scale;
        if dots >= 0 && dots % scene.scale == 0 {
            let label = if row % NUMBERED == 0 { row.to_string() } else { "┤".to_owned() };
            // The frame is one cell wide, so a longer number reaches into the world.
            put(buffer, Rect::new(world.x - 1, y, world.width, 1), &label, theme::FAINT);
        }
    }
}

/// The part of a long level that is in view, at the right of `edge` if there is room.
fn draw_place(lab: &Lab, edge: Rect, buffer: &mut Buffer) {
    let size = [lab.level().width(), lab.level().height()].map(|tiles| tiles as f32);
    let views = [0, 1].map(|axis| size[axis] / lab.camera().viewport()[axis]);
    let axis = usize::from(views[1] > views[0]);
    let Some(spare) = edge.width.checked_sub(BAR + 2).filter(|_| views[axis] > 1.2) else { return };
    let state = &lab.frame().state;
    let here =
        lab.editor().map_or([state.x, state.y], |editor| editor.cursor().map(|at| at as f32));
    let cell = ((here[axis] / size[axis] * f32::from(BAR)) as u16).min(BAR - 1);
    let bar = indent(edge, spare);
    let [start, end] = [['├', '┤'], ['↓', '↑']][axis];
    put(buffer, bar, &format!("{start}{}{end}", "·".repeat(BAR.into())), theme::FAINT);
    put(buffer, indent(bar, cell + 1), "■", theme::HERO);
}

/// The level's hint, while the box is near the spawn.
fn draw_hint(lab: &Lab, world: Rect, buffer: &mut Buffer) {
    let ([x, y], state) = (lab.level().spawn_point(), &lab.frame().state);
    if (state.x - x).abs() >= 7.5 || (state.y - y).abs() >= 5.0 {
        return;
    }
    let mut rows = world.rows();
    let hint = wrap(&printable(lab.hint().trim()), world.width - 2);
    for (line, row) in hint.iter().filter(|line| !line.is_empty()).take(4).zip(&mut rows) {
        put(buffer, row, &format!(" {line} "), theme::PLAIN);
    }
    if lab.offers_lesson() {
        let offer = format!(" New here? {} starts a short lesson. ", lab.key_for(Action::Learn));
        put(buffer, rows.next().unwrap_or_default(), &offer, theme::ACCENT);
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
