//! Draws the diagnosis view. It describes how the player's movement feels, lists the complaints that people
//! playing the game may have, and suggests a remedy for each.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::dots::Ink;
use super::{charts, frame, indent, put, scale, theme, wrap};
use crate::analysis::diagnosis::{COMPLAINTS, Comparison, Diagnosis, Symptom};
use crate::formats::printable;
use crate::lab::{Lab, SideEffects};

/// The indent for the sentences about a complaint, which lines them up under the complaint's name.
const INDENT: &str = "  ";
/// Text is wrapped at this many columns, since longer lines are hard to read.
const WIDEST_TEXT: u16 = 110;
/// The smallest area, in columns and rows, in which a chart is drawn.
const LEAST_CHART: [u16; 2] = [36, 9];
const GOOD_CHART: u16 = 14;
const TALLEST_CHART: u16 = 20;

/// How much detail the diagnosis shows. Each variant leaves out more than the one before it. The first
/// variant that fits on screen is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Everything,
    NoOtherScales,
    NoSummary,
    NoComparisons,
    NoSentences,
    OnlyNames,
}

pub fn draw(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    let diagnosis = lab.findings().diagnosis();
    let keys = if diagnosis.is_some_and(|diagnosis| !diagnosis.symptoms.is_empty()) {
        " Press a complaint's number to try its remedy ".to_owned()
    } else {
        lab.play().with_keys(" If it still feels wrong, type {find}remedy to list the remedies ")
    };
    frame(printable(&format!(" How {} feels ", lab.tuning().title())))
        .title_top(if area.width >= 70 { scale::legend() } else { Line::default() }.right_aligned())
        .title_bottom(Line::styled(keys, theme::ACCENT))
        .render(area, buffer);
    let inner = area.inner(Margin::new(2, 1));
    let Some(diagnosis) = diagnosis else {
        put(buffer, inner, "Measuring…", theme::FAINT);
        return;
    };

    let review = lab.play().outlook().review();
    let page =
        Page { lab, diagnosis, review: review.as_deref(), width: inner.width.min(WIDEST_TEXT) };
    let fits =
        |lines: &Vec<Line>, chart: u16| lines.len() + usize::from(chart) <= inner.height.into();
    let details = [
        Detail::Everything,
        Detail::NoOtherScales,
        Detail::NoSummary,
        Detail::NoComparisons,
        Detail::NoSentences,
    ];
    let versions = details.map(|detail| page.lines(detail));
    // Prefer a shorter version of the text if that leaves room for a chart of a remedy. To make room, drop
    // these in order: the gauges of figures without a complaint, the summary, and the comparisons with real games.
    let rows_for_chart = [GOOD_CHART, LEAST_CHART[1], LEAST_CHART[1], LEAST_CHART[1]];
    let with_chart = versions.iter().zip(rows_for_chart).find(|(lines, rows)| fits(lines, *rows));
    let with_chart = with_chart.map(|(lines, _)| lines).filter(|_| !diagnosis.symptoms.is_empty());
    let lines = with_chart.or_else(|| versions.iter().find(|lines| fits(lines, 0)));
    let lines = lines.cloned().unwrap_or_else(|| page.lines(Detail::OnlyNames));
    for (row, line) in inner.rows().zip(&lines) {
        line.render(row, buffer);
    }
    let spare = inner.height.saturating_sub(lines.len() as u16);
    if spare >= LEAST_CHART[1] {
        let gap = u16::from(spare > LEAST_CHART[1]);
        let top = inner.bottom() - spare + gap;
        page.draw_charts(Rect { y: top, height: TALLEST_CHART.min(spare - gap), ..inner }, buffer);
    }
}

struct Page<'a> {
    lab: &'a Lab,
    diagnosis: &'a Diagnosis,
    /// A sentence or two on how many of the user's latest presses did nothing.
    review: Option<&'a str>,
    width: u16,
}

impl Page<'_> {
    fn lines(&self, detail: Detail) -> Vec<Line<'static>> {
        let Diagnosis { traits, symptoms, .. } = self.diagnosis;
        let gap = || (detail <= Detail::NoOtherScales).then(Line::default);
        let scale = |complaint| {
            scale::lines(complaint, traits, self.width, detail <= Detail::NoComparisons)
        };
        let mut lines = Vec::new();
        if detail < Detail::NoSummary || symptoms.is_empty() {
            lines.extend(self.paragraph(&self.diagnosis.summary(), "", theme::PLAIN));
        }
        for (number, Symptom { complaint, because, remedy }) in (1..).zip(symptoms) {
            lines.extend(gap());
            let (effects, style) = describe(self.lab.findings().side_effects(remedy));
            lines.push(Line::from(vec![
                Span::styled(format!("{number}"), theme::CURSOR),
                Span::styled(format!(" {} ", complaint.name), theme::TITLE),
                Span::styled(printable(&effects), style),
            ]));
            if detail == Detail::OnlyNames {
                continue;
            }
            if detail < Detail::NoSentences {
                let finding = (complaint.finding)(traits) + ".";
                let sentence = if detail < Detail::NoComparisons { because } else { &finding };
                lines.extend(self.paragraph(sentence, INDENT, theme::PLAIN));
            }
            lines.extend(scale(complaint));
            lines.extend(self.paragraph(
                &format!("Try: {}", remedy.by_labels()),
                INDENT,
                theme::ACCENT,
            ));
        }
        if detail == Detail::Everything || symptoms.is_empty() {
            let is_shown =
                |name| symptoms.iter().any(|symptom| symptom.complaint.figure_name == name);
            let others = COMPLAINTS.iter().filter(|complaint| !is_shown(complaint.figure_name));
            lines.extend(gap());
            lines.extend(others.unique_by(|complaint| complaint.figure_name).flat_map(scale));
        }
        if let Some(review) = self.review {
            lines.extend(gap());
            lines.extend(self.paragraph(review, "", theme::OTHER));
        }
        lines
    }

    fn paragraph(&self, text: &str, lead: &str, style: Style) -> Vec<Line<'static>> {
        let lines = wrap(text, self.width - lead.len() as u16).into_iter();
        lines.map(|line| Line::styled(format!("{lead}{line}"), style)).collect()
    }

    /// Draws as many of the diagnosis's charts side by side as there is room for.
    fn draw_charts(&self, area: Rect, buffer: &mut Buffer) {
        let comparisons = &self.diagnosis.comparisons;
        let count = (area.width / LEAST_CHART[0]).min(comparisons.len() as u16).max(1);
        let width = (area.width / count).min(WIDEST_TEXT);
        for (index, Comparison { chart, name, plots }) in (0..count).zip(comparisons) {
            let [now, other] = plots.clone();
            let name = format!("{name}: ");
            let plots = vec![(now, "now: ", Ink::Path), (other, &name, Ink::GhostPath)];
            let place = Rect { width: width - 1, ..indent(area, index * width) };
            charts::draw_plots(self.lab.settings(), *chart, plots, place, buffer);
        }
    }
}

fn describe(effects: Option<SideEffects<'_>>) -> (String, Style) {
    let Some(SideEffects { rooms, broken }) = effects else {
        return ("· checking the remedy…".to_owned(), theme::FAINT);
    };
    match (rooms, &broken[..]) {
        (0, _) => (String::new(), theme::FAINT),
        (1, []) => ("· with the remedy, this level can still be finished".to_owned(), theme::FAINT),
        (_, []) => {
            (format!("· with the remedy, all {rooms} rooms can still be finished"), theme::FAINT)
        }
        (_, [one]) => (format!("· the remedy breaks {one}"), theme::BAD),
        _ => (
            format!("· the remedy breaks {} rooms: {}", broken.len(), broken.join(", ")),
            theme::BAD,
        ),
    }
}
