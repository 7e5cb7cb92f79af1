//! Draws the level editor: its overlays on the world, its brush buttons, and the status text that describes
//! the tile at the cursor.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::dots::{Dots, Ink};
use super::world::Scene;
use super::{indent, put, theme, width};
use crate::formats::printable;
use crate::input::{Action, Edit};
use crate::lab::Lab;
use crate::lab::editor::{Brush, Editor, corners, covers, gauge, is_in};

/// Paints the grid, the paths of the moving platforms, and the path of the player's last attempt. It also
/// paints the jump arcs that start at the cursor, or else the rectangle or platform path that the user is
/// drawing.
pub(super) fn paint(lab: &Lab, editor: &Editor, scene: &mut Scene) {
    let level = lab.level();
    let [columns, rows] = scene.visible_tiles();
    for column in columns.filter(|column| (0..=level.width() as i32).contains(column)) {
        for row in rows.clone().filter(|row| (0..=level.height() as i32).contains(row)) {
            scene.dots.dot(scene.at([column as f32, row as f32]), Ink::Grid);
        }
    }
    for platform in level.platforms() {
        let [from, to] =
            [platform.from, platform.to].map(|[x, y]| [x + platform.width / 2.0, y - 0.2]);
        scene.line([from, to].into_iter(), Ink::Platform, 3);
        let end = platform.to;
        scene.line(
            [[end[0], end[1] - 0.2], [end[0] + platform.width, end[1] - 0.2]].into_iter(),
            Ink::Platform,
            2,
        );
    }
    for thing in level.things().iter().filter(|thing| !thing.path.is_empty()) {
        let stops =
            [&thing.at].into_iter().chain(&thing.path).chain(thing.loops.then_some(&thing.at));
        scene.line(stops.map(|&at| thing.rect_at(at).middle()), Ink::Platform, 3);
    }
    scene.line(editor.path().iter().copied(), Ink::GhostPath, 2);
    if editor.anchor().is_none() {
        for arc in gauge::arcs(lab.controller(), level, editor.cursor()) {
            scene.path(arc.into_iter(), Ink::Path, 1);
        }
    }
    let [low, high] = corners(editor.anchor().unwrap_or(editor.cursor()), editor.cursor());
    let corner = scene.at(low.map(|at| at as f32));
    let far = scene.at(high.map(|at| at as f32 + 1.0));
    if editor.anchor().is_some() && editor.brush() != Brush::Platform {
        let size = [far[0] - corner[0], far[1] - corner[1]];
        scene.dots.fill(corner, size, Ink::Ghost, |x, y| {
            x == 0 || y == 0 || x == size[0] - 1 || y == size[1] - 1
        });
    } else if let Some(anchor) = editor.anchor() {
        let [from, to] =
            [anchor, editor.cursor()].map(|place| scene.at(place.map(|at| at as f32 + 0.5)));
        Dots::line(from, to).for_each(|dot| scene.dots.dot(dot, Ink::Ghost));
    }
}

/// Draws the cursor as text characters and not as dots, so that it stands out from every kind of tile.
pub(super) fn draw_cursor(editor: &Editor, scene: &Scene, area: Rect, buffer: &mut Buffer) {
    for position in
        area.positions().filter(|&position| scene.tile_in(area, position) == editor.cursor())
    {
        buffer[position].set_char(editor.brush().symbol()).set_style(theme::CURSOR);
    }
}

/// Lays out the brush buttons, and returns each brush with its area on screen and its label. When there is
/// too little room, only the selected brush shows its name, and the others show just their symbols.
fn buttons(editor: &Editor, area: Rect) -> Vec<(Brush, Rect, String)> {
    let lay_out = |is_named: &dyn Fn(Brush) -> bool| {
        let (mut x, mut y) = (area.x + 1, area.y);
        let button = |brush: Brush| {
            let text = if is_named(brush) {
                format!(" {} {} ", brush.symbol(), brush.name())
            } else {
                format!(" {} ", brush.symbol())
            };
            if x + width(&text) > area.right() {
                (x, y) = (area.x + 1, y + 1);
            }
            x += width(&text);
            (brush, Rect::new(x - width(&text), y, width(&text), 1), text)
        };
        Brush::all().map(button).collect::<Vec<_>>()
    };
    let full = lay_out(&|_| true);
    if full.iter().all(|(_, place, _)| place.y < area.bottom()) {
        full
    } else {
        lay_out(&|brush| brush == editor.brush())
    }
}

pub(super) fn brush_at(editor: &Editor, area: Rect, at: Position) -> Option<Brush> {
    buttons(editor, area)
        .into_iter()
        .find(|(_, place, _)| place.contains(at))
        .map(|(brush, ..)| brush)
}

pub(super) fn draw_brushes(editor: &Editor, area: Rect, buffer: &mut Buffer) {
    for (brush, place, text) in buttons(editor, area) {
        let place = place.intersection(area);
        if brush == editor.brush() {
            put(buffer, place, &text, theme::CURSOR);
        } else {
            put(buffer, place, &text, theme::FAINT);
            put(buffer, indent(place, 1), &brush.symbol().to_string(), theme::TITLE);
        }
    }
}

/// The status text for the editor. It gives the cursor's column and row, and the size of the rectangle,
/// platform or gap at the cursor.
pub(super) fn reading(lab: &Lab, editor: &Editor) -> String {
    let (level, cursor @ [column, row]) = (lab.level(), editor.cursor());
    let key = |edit| lab.key_for(Action::Edit(edit));
    let mut parts = vec![format!("Column {column}, row {row}")];
    if let Some(anchor) = editor.anchor() {
        let [across, up] = [0, 1].map(|axis| anchor[axis].abs_diff(cursor[axis]) + 1);
        parts.push(if editor.brush() == Brush::Platform {
            format!("press {} where the platform should turn round", key(Edit::Paint))
        } else {
            format!(
                "{across} × {up} tiles: {} fills, {} clears",
                key(Edit::Paint),
                key(Edit::Erase)
            )
        });
    } else if let Some(platform) =
        level.platforms().iter().rfind(|platform| is_in(platform, [cursor; 2]))
    {
        parts.push(format!(
            "platform {} wide (change: {} {})",
            platform.width,
            key(Edit::Width(-1)),
            key(Edit::Width(1))
        ));
        parts.push(format!(
            "{} t/s (change: {} {})",
            platform.speed,
            key(Edit::Speed(-1)),
            key(Edit::Speed(1))
        ));
    } else if let Some(thing) = level.things().iter().rfind(|thing| covers(thing, [cursor; 2])) {
        let [width, height] = thing.size;
        parts.push(format!("{} {width:.2} × {height:.2}", thing.kind.name()).replace(".00", ""));
        let names = [
            ("called", std::slice::from_ref(&thing.name)),
            ("until", &thing.until),
            ("after", &thing.after),
        ];
        let stated = names.into_iter().filter(|(_, names)| !names.concat().is_empty());
        parts
            .extend(stated.map(|(word, names)| format!("{word} {}", printable(&names.join(", ")))));
    } else if !(0..level.width() as i32).contains(&column) || row < 0 {
        parts.push("outside the map, which grows if you paint here".to_owned());
    } else {
        parts.extend(gauge::gap(level, cursor).map(|gap| match gap.rise {
            0 => format!("gap {} wide", gap.width),
            up @ 1.. => format!("gap {} tiles wide, right side {up} higher", gap.width),
            down => format!("gap {} tiles wide, right side {} lower", gap.width, -down),
        }));
        parts.push(match gauge::height(level, cursor) {
            Some((tiles, [true, true])) => format!("headroom {tiles} tiles"),
            Some((tiles, [false, true])) => format!("no floor, and a ceiling at row {tiles}"),
            Some((_, [true, false])) => "no ceiling".to_owned(),
            Some(_) => "no floor".to_owned(),
            None => level.tile(column, row).name().to_owned(),
        });
    }
    parts.join(" · ")
}
