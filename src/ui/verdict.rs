//! Draws the level checker's verdict on the bottom border of the world view. Beside the verdict, it shows
//! anything about the level that the checker is unsure of. It also names the project's other rooms that the
//! current parameter values have broken or fixed.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{put, theme, width};
use crate::check::{Code, Finding, Outcome, Standing, Unproved};
use crate::formats::printable;
use crate::lab::Lab;

/// The width, in cells, that is kept free for the bar that shows the player's position in the level.
const PLACE: u16 = 10;

/// Draws the verdict on `bottom`, the bottom border of the world view. Returns the part of that border that
/// is still free.
pub fn draw(lab: &Lab, bottom: Rect, buffer: &mut Buffer) -> Rect {
    let report = lab.findings().report();
    if lab.screen().is_calm() && report.is_none_or(|report| report.outcome() == Outcome::Pass) {
        return bottom;
    }
    let mut edge = bottom;
    // Some findings only say that the result is uncertain. Such a finding is shown beside the result of the
    // route search, and does not replace that result.
    let is_question = |finding: &&Finding| matches!(finding.code, Code::Doubt(..) | Code::Stale(_));
    let findings = || report.into_iter().flat_map(|report| &report.findings);
    let found = findings()
        .filter(|finding| !is_question(finding))
        .max_by_key(|finding| finding.code.row().1);
    let is_trouble = report.is_some_and(|report| report.standing() == Standing::Fails);
    let (long, short, style) = match found {
        Some(found) if is_trouble && found.code != Code::NoGoal => {
            (found.to_string(), found.brief(), theme::BAD)
        }
        Some(_) if lab.findings().may_find_easier() => (
            "route found; looking for an easier one…".to_owned(),
            "route found…".to_owned(),
            theme::FAINT,
        ),
        Some(found) => (found.to_string(), found.brief(), theme::FAINT),
        None => ("looking for a route…".to_owned(), "looking…".to_owned(), theme::FAINT),
    };
    let question =
        findings().find(is_question).map(|finding| format!("unsure: {}", finding.brief()));
    let borrowed = report.and_then(|report| report.unproved.first()).filter(|_| is_trouble);
    let borrowed =
        borrowed.filter(|reason| matches!(reason, Unproved::Borrowed(_))).map(Unproved::to_string);
    let remarks =
        question.into_iter().chain(lab.level().source.variant.map(str::to_owned)).chain(borrowed);
    let mut extras: Vec<(String, Style)> =
        remarks.map(|remark| (printable(&format!(" {remark} ")), theme::ACCENT)).collect();
    let [broken, mended] = lab.play().room_changes();
    for (verb, rooms, style) in [("broke", broken, theme::BAD), ("fixed", mended, theme::ACCENT)] {
        if !rooms.is_empty() {
            extras.push((listed(verb, &rooms, edge.width), style));
        }
    }
    let extra_width: u16 = extras.iter().map(|(text, _)| width(text)).sum();
    let fits = |text: &str| width(text) + 2 + extra_width <= edge.width;
    let is_alone = !fits(&short);
    let leaves_room = width(&long) + 2 + extra_width + PLACE <= edge.width;
    let text =
        if leaves_room || (is_alone && width(&long) + 2 <= edge.width) { long } else { short };

    let mut rest = put(buffer, edge, &printable(&format!(" {text} ")), style);
    for (text, style) in extras {
        // Text that does not fit on the border moves up a row and is drawn over the world, so that the text
        // is not cut off.
        if width(&text) > rest.width && edge.y > 1 {
            edge.y -= 1;
            rest = edge;
        }
        rest = put(buffer, rest, &text, style);
    }
    if rest.y == bottom.y { rest } else { Rect::ZERO }
}

/// Builds text such as " broke A2, A3 and 4 more ", with as many room names as fit in `most` columns.
fn listed(verb: &str, rooms: &[&str], most: u16) -> String {
    let with = |shown: usize| match rooms.len() - shown {
        0 => printable(&format!(" {verb} {} ", rooms.join(", "))),
        more => printable(&format!(" {verb} {} and {more} more ", rooms[..shown].join(", "))),
    };
    (1..=rooms.len()).rev().map(with).find(|text| width(text) <= most).unwrap_or_else(|| with(1))
}
