//! What the character is like, what its players will complain of, and what to try.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::{frame, indent, put, theme, wrap};
use crate::analysis::diagnosis::{Diagnosis, Symptom};
use crate::formats::printable;
use crate::lab::{Lab, SideEffects};

/// What is said of a complaint starts under its name.
const INDENT: &str = "  ";

/// How much is said of each complaint. The most that fits is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Spaced,
    Full,
    WithoutSummary,
    OnlyFigures,
    OnlyNames,
}

/// A line, and the style of each piece of it.
type Row = Vec<(String, Style)>;

pub fn draw(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    let has_remedies =
        lab.findings().diagnosis().is_some_and(|diagnosis| !diagnosis.symptoms.is_empty());
    let keys = if has_remedies {
        " A number tries that remedy ".to_owned()
    } else {
        lab.play().with_keys(" Feels wrong all the same? Type {find}remedy ")
    };
    frame(printable(&format!(" How {} feels ", lab.tuning().title())))
        .title_bottom(Line::styled(keys, theme::ACCENT))
        .render(area, buffer);
    let inner = area.inner(Margin::new(2, 1));
    let Some(diagnosis) = lab.findings().diagnosis() else {
        put(buffer, inner, "Measuring…", theme::FAINT);
        return;
    };
    let review = lab.play().outlook().review();
    let set = |detail| rows(lab, diagnosis, review.as_deref(), detail, inner.width);
    let mut fuller = [Detail::Spaced, Detail::Full, Detail::WithoutSummary, Detail::OnlyFigures]
        .into_iter()
        .map(set);
    let rows = fuller.find(|rows| rows.len() <= inner.height.into());
    for (mut rest, row) in inner.rows().zip(rows.unwrap_or_else(|| set(Detail::OnlyNames))) {
        for (text, style) in row {
            rest = indent(put(buffer, rest, &printable(&text), style), 1);
        }
    }
}

fn rows(
    lab: &Lab,
    diagnosis: &Diagnosis,
    review: Option<&str>,
    detail: Detail,
    width: u16,
) -> Vec<Row> {
    let paragraph = |text: &str, lead: &str, style| -> Vec<Row> {
        let lines = wrap(text, width - lead.len() as u16);
        lines.into_iter().map(|line| vec![(format!("{lead}{line}"), style)]).collect()
    };
    let gap = || (detail == Detail::Spaced).then(Row::new);
    let mut rows = Vec::new();
    if detail <= Detail::Full || diagnosis.symptoms.is_empty() {
        rows.extend(paragraph(&diagnosis.summary(), "", theme::PLAIN));
    }
    for (number, Symptom { complaint, because, remedy }) in (1..).zip(&diagnosis.symptoms) {
        rows.extend(gap());
        rows.push(vec![
            (number.to_string(), theme::CURSOR),
            (complaint.name.to_owned(), theme::TITLE),
            describe(lab.findings().side_effects(remedy)),
        ]);
        if detail != Detail::OnlyNames {
            rows.extend(paragraph(because, INDENT, theme::PLAIN));
        }
        if detail <= Detail::WithoutSummary {
            rows.extend(paragraph(&format!("Try: {}", remedy.by_labels()), INDENT, theme::ACCENT));
        }
    }
    if let Some(review) = review {
        rows.extend(gap());
        rows.extend(paragraph(review, "", theme::OTHER));
    }
    rows
}

fn describe(effects: Option<SideEffects<'_>>) -> (String, Style) {
    let Some(SideEffects { rooms, broken }) = effects else {
        return ("· checking the remedy…".to_owned(), theme::FAINT);
    };
    match (rooms, &broken[..]) {
        (0, _) => (String::new(), theme::FAINT),
        (1, []) => ("· the level can still be finished with the remedy".to_owned(), theme::FAINT),
        (_, []) => {
            (format!("· all {rooms} rooms can still be finished with the remedy"), theme::FAINT)
        }
        (_, [one]) => (format!("· the remedy breaks {one}"), theme::BAD),
        _ => (
            format!("· the remedy breaks {} rooms: {}", broken.len(), broken.join(", ")),
            theme::BAD,
        ),
    }
}
