//! The metrics sheet as a picture: from one ledge, every tile that can be landed on.

use super::escape;
use crate::analysis::metrics::{Metrics, Sheet};

const TILE: usize = 28;
const MARGIN: usize = 24;
const LINE: usize = 20;
/// The tiles of floor that are drawn before the ledge.
const RUN_UP: usize = 2;
/// Light to dark with the difficulty, so that they can be told apart in grey too.
const FILLS: [(&str, &str); 3] = [("#c7ecdc", "#222"), ("#f0b840", "#222"), ("#a83a00", "#fff")];

pub fn draw(preset: &str, metrics: &Metrics) -> String {
    let mut parts = vec![format!(
        r#"<text y="14" font-size="20" font-weight="bold">What {} can jump</text>"#,
        escape(preset)
    )];
    parts.push(text(38, "Each tile is the first of the far floor. Its number is the ticks in which the jump can be pressed."));
    for (index, ((least, name), (fill, _))) in
        metrics.sheets[0].grades.into_iter().zip(FILLS).enumerate()
    {
        let x = 190 * index;
        parts.push(format!(r#"<rect x="{x}" y="48" width="14" height="14" fill="{fill}"/><text x="{}" y="60">{name}: {least} or more</text>"#, x + 20));
    }
    let mut y = 100;
    for sheet in &metrics.sheets {
        parts.push(format!(r#"<g transform="translate(0 {y})">{}</g>"#, draw_sheet(sheet)));
        y += TILE * (sheet.rises().len() + 1) + 3 * LINE;
    }
    for line in metrics.facts().into_iter().chain(metrics.advice.iter().map(ToString::to_string)) {
        parts.push(text(y, &line));
        y += LINE;
    }
    let widest = metrics.sheets.iter().flat_map(|sheet| &sheet.jumps).map(|jump| jump.gap).max();
    let (width, height) =
        (2 * MARGIN + (TILE * (widest.unwrap_or(0) + RUN_UP + 3)).max(680), y + MARGIN);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<title>Metrics sheet</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n<g transform=\"translate({MARGIN} {MARGIN})\">\n{}\n</g>\n</svg>\n",
        parts.join("\n")
    )
}

fn draw_sheet(sheet: &Sheet) -> String {
    let rises = sheet.rises();
    let top_of =
        |rise: i32| LINE + TILE * (rises.first().copied().unwrap_or(0).max(0) - rise) as usize;
    let left_of = |gap: usize| TILE * (1 + RUN_UP + gap);
    let centred = |x: usize, y: usize, ink: &str, label: &dyn std::fmt::Display| {
        format!(
            r#"<text x="{}" y="{}" text-anchor="middle" fill="{ink}">{label}</text>"#,
            x + TILE / 2,
            y + TILE / 2 + 4
        )
    };
    let bottom = LINE + TILE * rises.len();
    let mut parts = vec![
        format!(
            r#"<text font-size="15" font-weight="bold">{} <tspan font-size="12" font-weight="normal">{}</tspan></text>"#,
            sheet.technique.title(),
            sheet.footnote()
        ),
        format!(
            r##"<rect x="{TILE}" y="{}" width="{}" height="{}" fill="#555"/>"##,
            top_of(0),
            RUN_UP * TILE,
            bottom.saturating_sub(top_of(0))
        ),
        format!(
            r##"<rect x="{}" y="{}" width="18" height="{TILE}" rx="3" fill="#0072b2"/>"##,
            left_of(0) - 22,
            top_of(0).saturating_sub(TILE)
        ),
        centred(0, bottom, "#666", &"rise"),
        centred(left_of(0) - TILE, bottom, "#666", &"gap"),
    ];
    parts.extend(rises.iter().map(|&rise| centred(0, top_of(rise), "#666", &sheet.row(rise)[0])));
    let widest = sheet.jumps.iter().map(|jump| jump.gap).max().unwrap_or(0);
    parts.extend((0..=widest).map(|gap| centred(left_of(gap), bottom, "#666", &gap)));
    for jump in &sheet.jumps {
        let (fill, ink) =
            FILLS[sheet.grades.iter().position(|&(least, _)| jump.window >= least).unwrap_or(2)];
        let (x, y) = (left_of(jump.gap), top_of(jump.rise));
        parts.push(format!(r##"<rect x="{x}" y="{y}" width="{TILE}" height="{TILE}" fill="{fill}" stroke="#fff"/>"##));
        parts.push(centred(x, y, ink, &jump.window));
    }
    parts.join("\n")
}

fn text(y: usize, line: &str) -> String {
    format!(r#"<text y="{y}">{}</text>"#, escape(line))
}
