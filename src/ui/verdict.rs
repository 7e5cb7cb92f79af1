//! The verdict on the world's bottom edge, with whatever it rests on and what else a tweak has done.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{put, theme, width};
use crate::analysis::route::Verdict;
use crate::formats::printable;
use crate::lab::Lab;

/// The room that is kept for the bar that shows the place in the level.
const PLACE: u16 = 10;

/// Returns the part of the edge that is left.
pub fn draw(lab: &Lab, bottom: Rect, buffer: &mut Buffer) -> Rect {
    let is_trouble = lab.in_play().verdict().is_some_and(|verdict| verdict.route().is_none());
    if lab.is_calm() && !is_trouble {
        return bottom;
    }
    let mut edge = bottom;
    let (long, short, style) = match lab.in_play().verdict() {
        Some(verdict @ (Verdict::Found(_) | Verdict::NoGoal)) => {
            (verdict.to_string(), verdict.brief(), theme::FAINT)
        }
        Some(verdict) => (verdict.to_string(), verdict.brief(), theme::BAD),
        None => ("looking for a route…".to_owned(), "looking…".to_owned(), theme::FAINT),
    };
    let mut extras: Vec<(String, Style)> = Vec::new();
    let caveats = &lab.level().source.caveats.summary;
    if !caveats.is_empty() {
        extras.push((format!(" {caveats} "), theme::ACCENT));
    }
    let has_no_route = matches!(lab.in_play().verdict(), Some(Verdict::NotFound(_)));
    let is_imported = lab.level().source.caveats.unknowns.is_some();
    if let Some(name) = lab.borrowed_preset().filter(|_| has_no_route && is_imported) {
        extras.push((printable(&format!(" {name} is not your character ")), theme::ACCENT));
    }
    let [broken, mended] = lab.room_changes();
    for (verb, rooms, style) in [("broke", broken, theme::BAD), ("mended", mended, theme::ACCENT)] {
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

    let mut rest = put(buffer, edge, &format!(" {text} "), style);
    for (text, style) in extras {
        // What the edge has no room for goes over the world, since it must not be cut off.
        if width(&text) > rest.width && edge.y > 1 {
            edge.y -= 1;
            rest = edge;
        }
        rest = put(buffer, rest, &text, style);
    }
    if rest.y == bottom.y { rest } else { Rect::ZERO }
}

/// " broke A2, A3 and 4 more ", with as many names as fit.
fn listed(verb: &str, rooms: &[&str], most: u16) -> String {
    let with = |shown: usize| match rooms.len() - shown {
        0 => printable(&format!(" {verb} {} ", rooms.join(", "))),
        more => printable(&format!(" {verb} {} and {more} more ", rooms[..shown].join(", "))),
    };
    (1..=rooms.len()).rev().map(with).find(|text| width(text) <= most).unwrap_or_else(|| with(1))
}
