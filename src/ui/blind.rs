//! Draws a blind comparison, in which the user plays two sets of parameters (two "feels") without knowing
//! which is which. During play, the screen leaves out anything that would tell them apart. Afterwards, it
//! shows the outcome.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::Widget;

use super::world::{CELL, Scene};
use super::{Layout, footer, frame, indent, put, put_right, status, theme, wrap};
use crate::formats::printable;
use crate::lab::Lab;
use crate::lab::blind::{Blind, ROUNDS};

const LABEL_WIDTH: u16 = 14;
const CELL_WIDTH: u16 = 18;

/// Draws the whole screen without any of the usual panels, so that a panel added later cannot show which feel
/// is in play.
pub fn draw(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let Some(blind) = lab.blind() else { return };
    let mut scene = Scene::blank(lab, layout, CELL);
    scene.paint_level(lab, &lab.frame().state);
    scene.disguised_player(lab);
    scene.dots.render(lab.settings(), buffer);
    let [round, feel] = blind.place();
    frame(format!(" Round {round} of {ROUNDS} · feel {feel} ")).render(layout.stage, buffer);
    status::draw_with(lab, &instruction(lab, blind), layout, buffer);
    footer::draw(lab, layout.footer, buffer);
}

fn instruction(lab: &Lab, blind: &Blind) -> String {
    let [_, feel] = blind.place();
    let other = 3 - feel;
    lab.play().with_keys(&if blind.can_choose() {
        format!("Which felt better? Press 1 or 2, or 3 for no difference. {{next_preset}} replays feel {other}")
    } else {
        format!("This is feel {feel}. Play it for a while, then press {{next_preset}} for feel {other}")
    })
}

pub fn draw_outcome(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    frame(" Blind comparison ").render(area, buffer);
    let Some(blind) = lab.comparisons().last() else { return };
    let inner = area.inner(Margin::new(2, 1));
    let mut rows = inner.rows();
    for (line, row) in wrap(&printable(&blind.verdict()), inner.width).iter().zip(&mut rows) {
        put(buffer, row, line, theme::TITLE);
    }
    rows.next();
    for ([label, cells @ ..], row) in blind.table().into_iter().zip(&mut rows) {
        put(buffer, row, &label, theme::FAINT);
        let style = if label.is_empty() { theme::ACCENT } else { theme::PLAIN };
        let rest = indent(row, LABEL_WIDTH);
        let width = CELL_WIDTH.min(rest.width / 2);
        for (column, cell) in (0..).zip(cells) {
            let place = Rect { width, ..indent(rest, column * width) };
            put_right(buffer, indent(place, 1), &printable(&cell), style);
        }
    }
    let note = "A lost press is a press of jump that did nothing. A press that may have been the keyboard's auto-repeat is not counted. \
                The map now marks each death with † and each lost press with !.";
    for (line, row) in wrap(note, inner.width).iter().zip(rows.skip(1)) {
        put(buffer, row, line, theme::FAINT);
    }
}
