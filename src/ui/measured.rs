//! Draws the measured results of the current parameters, such as the height that a jump really reaches. The
//! results are shown with the sliders.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};

use super::{Layout, indent, put, put_right, sliders, theme};
use crate::analysis::grace;
use crate::analysis::measure::moves::{MoveFigure, figures_for};
use crate::analysis::measure::{
    AIR_MS, ApexTime, FIGURES, Figure, GRAVITY, JUMP_DISTANCE, PEAK_HEIGHT, PEAK_MS, STOP_MS,
    TAP_HEIGHT, TOP_SPEED_MS, TURN_MS,
};
use crate::analysis::presses::ticks;
use crate::formats::printable;
use crate::lab::Lab;
use crate::sim::params::{DISTANCE_TO_APEX, TIME_TO_APEX};

const PAIRS: [[Figure; 2]; 4] =
    [[AIR_MS, PEAK_MS], [TAP_HEIGHT, JUMP_DISTANCE], [STOP_MS, TOP_SPEED_MS], [TURN_MS, GRAVITY]];

pub(super) fn height(lab: &Lab) -> u16 {
    match lab.play().ghost() {
        _ if lab.screen().is_calm() => 0,
        Some(_) => 8,
        None => 5,
    }
}

pub fn draw(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let figures = lab.play().figures();
    let [_, area] = layout.panel_parts(lab);
    if area.is_empty() {
        let others = [AIR_MS, TAP_HEIGHT, JUMP_DISTANCE]
            .map(|figure| format!("{} {}", figure.label, figure.text(figures)));
        let mut rest =
            put(buffer, layout.summary, &format!(" {}", height_reached(lab)), theme::PLAIN);
        for other in others.iter().map(|other| format!("  {other}")) {
            if super::width(&other) <= rest.width {
                rest = put(buffer, rest, &other, theme::PLAIN);
            }
        }
        return;
    }

    let title = lab.play().ghost().map_or("Measured".to_owned(), |ghost| {
        format!("Measured · ghost B is {}", printable(&ghost.numbers().preset))
    });
    sliders::heading(&title, Rect { y: area.y - 1, height: 1, ..area }, buffer);
    let mut rows = area.inner(Margin::new(1, 0)).rows();
    let of_move = of_selected_move(lab);
    if !of_move.is_empty() {
        return draw_move(lab, &of_move, rows, buffer);
    }
    if let Some(ghost) = lab.play().ghost() {
        for (row, figure) in rows.zip(&FIGURES) {
            let own = figure.text(figures);
            let other = figure.text(ghost.figures());
            cell(figure.label, &own, Rect { width: 17, ..row }, buffer);
            let (text, style) = if own == other {
                ("same".to_owned(), theme::FAINT)
            } else {
                (format!("B {other}"), theme::OTHER)
            };
            put_right(buffer, row, &text, style);
        }
        return;
    }
    for (line, row) in headline(lab).iter().zip(&mut rows) {
        put(buffer, row, line, theme::PLAIN);
    }
    for (row, pair) in rows.zip(&PAIRS) {
        let left = Rect { width: row.width * 2 / 5, ..row };
        for (area, figure) in [left, indent(row, left.width + 2)].into_iter().zip(pair) {
            // Gravity's unit is too long for half a row.
            let value = if figure.key == GRAVITY.key {
                figure.number(figures)
            } else {
                figure.text(figures)
            };
            cell(figure.label, &value, area, buffer);
        }
    }
}

fn height_reached(lab: &Lab) -> String {
    let asked = (lab.controller().params().jump_height * 100.0).round() / 100.0;
    format!("set to {asked} t, reaches {}", PEAK_HEIGHT.text(lab.play().figures()))
}

/// The measured result of the selected slider, which can differ from the value that it is set to.
fn headline(lab: &Lab) -> Vec<String> {
    let controller = lab.controller();
    match lab.screen().selected().key() {
        TIME_TO_APEX | DISTANCE_TO_APEX => {
            let ApexTime { asked, measured, parts } = ApexTime::of(controller);
            let parts: Vec<_> =
                parts.iter().map(|(cause, ms)| format!("{cause} {ms:+} ms")).collect();
            vec![format!("{measured} ms to apex (set to {asked})"), parts.join(", ")]
        }
        "coyote_time" => {
            let grace = grace::coyote(controller);
            vec![format!("{}, or {:.2} t past a ledge", ticks(grace.ticks), grace.reach)]
        }
        "buffer_time" => {
            let grace = grace::buffer(controller);
            vec![format!("{}, or {:.2} t above a floor", ticks(grace.ticks), grace.reach)]
        }
        _ => vec![height_reached(lab)],
    }
}

/// The measurements for the optional move, such as the dash, that the selected slider belongs to. The list is
/// empty if the slider does not belong to such a move.
fn of_selected_move(lab: &Lab) -> Vec<&'static MoveFigure> {
    let group = lab.screen().selected().group();
    let is_shown =
        |figure: &&MoveFigure| group.as_move().is_some_and(|own| figure.moves.contains(&own));
    figures_for(lab.controller().params()).filter(is_shown).collect()
}

/// Draws the measurements for an optional move. If the ghost has that move too, the ghost's value is drawn
/// under each of the player's values.
fn draw_move(
    lab: &Lab,
    shown: &[&MoveFigure],
    mut rows: impl Iterator<Item = Rect>,
    buffer: &mut Buffer,
) {
    for MoveFigure { figure, applies, .. } in shown {
        cell(
            figure.label,
            &figure.text(lab.play().figures()),
            rows.next().unwrap_or_default(),
            buffer,
        );
        if let Some(ghost) = lab.play().ghost().filter(|ghost| applies(ghost.controller().params()))
        {
            let text = format!("B {}", figure.text(ghost.figures()));
            put_right(buffer, rows.next().unwrap_or_default(), &text, theme::OTHER);
        }
    }
    for (figure, row) in [PEAK_HEIGHT, JUMP_DISTANCE].iter().zip(rows) {
        cell(
            &format!("plain jump's {}", figure.label),
            &figure.text(lab.play().figures()),
            row,
            buffer,
        );
    }
}

fn cell(label: &str, value: &str, area: Rect, buffer: &mut Buffer) {
    put(buffer, area, label, theme::FAINT);
    let is_tight = super::width(label) + super::width(value) >= area.width;
    put_right(
        buffer,
        area,
        &if is_tight { format!(" {}", value.replace(' ', "")) } else { value.to_owned() },
        theme::PLAIN,
    );
}
