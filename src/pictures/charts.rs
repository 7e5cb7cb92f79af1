//! The charts as one SVG picture, for a design document.

use std::fmt::{self, Write};

use super::escape;
use crate::analysis::charts::{Axis, Chart, Plot};
use crate::sim::Controller;

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes differ as well.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000"];
const DASHES: [&str; 5] = ["none", "7 4", "2 3", "10 3 2 3", "14 4"];

const CHART_WIDTH: f32 = 520.0;
const PLOT_SIZE: [f32; 2] = [430.0, 220.0];
/// From a chart's corner to the corner of its plot.
const PLOT_OFFSET: [f32; 2] = [66.0, 46.0];
const LINE_HEIGHT: f32 = 18.0;

/// All the charts, two by two, with a curve for each named controller.
pub fn draw(feels: &[(String, Controller)], with_euler: bool) -> String {
    let series = feels.len() * (1 + usize::from(with_euler));
    let chart_height = PLOT_OFFSET[1] + PLOT_SIZE[1] + 56.0 + LINE_HEIGHT * series as f32;
    let is_of_use =
        |chart: &Chart| feels.iter().any(|(_, controller)| chart.applies(controller.params()));
    let charts: Vec<_> =
        Chart::BASIC.into_iter().chain(Chart::OF_MOVES).filter(is_of_use).collect();
    let (width, height) = (2.0 * CHART_WIDTH, charts.len().div_ceil(2) as f32 * chart_height + 8.0);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n\
         <title>Run and jump charts</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    for (index, chart) in charts.into_iter().enumerate() {
        let with_move = feels.iter().filter(|(_, controller)| chart.applies(controller.params()));
        let mut plots: Vec<_> =
            with_move.map(|(name, controller)| (name.clone(), chart.plot(controller))).collect();
        if with_euler {
            plots.extend(feels.iter().filter_map(|(name, controller)| {
                Some((format!("{name}, Euler"), chart.euler_plot(controller)?))
            }));
        }
        let corner = [(index % 2) as f32 * CHART_WIDTH, (index / 2) as f32 * chart_height];
        // Writing to a `String` cannot fail.
        let _ = write_chart(&mut svg, chart, &plots, corner);
    }
    svg + "</svg>\n"
}

fn write_chart(
    svg: &mut String,
    chart: Chart,
    plots: &[(String, Plot)],
    corner: [f32; 2],
) -> fmt::Result {
    let [width, height] = PLOT_SIZE;
    writeln!(
        svg,
        r#"<g transform="translate({} {})">"#,
        corner[0] + PLOT_OFFSET[0],
        corner[1] + PLOT_OFFSET[1]
    )?;
    writeln!(svg, r#"<text y="-16" font-size="15" font-weight="bold">{}</text>"#, chart.title())?;

    let axes = Axis::around(plots.iter().map(|(_, plot)| plot), [8, 8]);
    let at = |[x, y]: [f32; 2]| (axes[0].fraction(x) * width, (1.0 - axes[1].fraction(y)) * height);
    let grid = |value: f32| if value == 0.0 { "#666" } else { "#e4e4e4" };
    for (value, label) in axes[0].labels() {
        let (x, _) = at([value, 0.0]);
        writeln!(svg, r#"<path d="M{x:.1} 0V{height}" stroke="{}"/>"#, grid(value))?;
        writeln!(
            svg,
            r#"<text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#,
            height + 16.0
        )?;
    }
    for (value, label) in axes[1].labels() {
        let (_, y) = at([0.0, value]);
        writeln!(svg, r#"<path d="M0 {y:.1}H{width}" stroke="{}"/>"#, grid(value))?;
        writeln!(svg, r#"<text x="-7" y="{:.1}" text-anchor="end">{label}</text>"#, y + 4.0)?;
    }
    let [across, up] = chart.axes().map(|(quantity, unit)| format!("{quantity} ({unit})"));
    writeln!(
        svg,
        r#"<text x="{}" y="{}" text-anchor="middle">{across}</text>"#,
        width / 2.0,
        height + 33.0
    )?;
    writeln!(
        svg,
        r#"<text transform="translate(-40 {}) rotate(-90)" text-anchor="middle">{up}</text>"#,
        height / 2.0
    )?;

    for (index, (name, plot)) in plots.iter().enumerate() {
        let colour = COLOURS[index % COLOURS.len()];
        let pen = format!(
            r#"fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{}""#,
            DASHES[index % DASHES.len()]
        );
        for curve in &plot.curves {
            let points: Vec<_> = curve
                .points
                .iter()
                .map(|&point| at(point))
                .map(|(x, y)| format!("{x:.1},{y:.1}"))
                .collect();
            writeln!(
                svg,
                r#"<polyline {pen} stroke-linejoin="round" points="{}"/>"#,
                points.join(" ")
            )?;
            if let Some((x, y)) = curve.mark.map(at) {
                writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{colour}"/>"#)?;
            }
        }
        let y = height + 54.0 + LINE_HEIGHT * index as f32;
        writeln!(svg, r#"<path {pen} d="M-40 {}h32"/>"#, y - 4.0)?;
        writeln!(
            svg,
            r#"<text y="{y}"><tspan font-weight="bold">{}</tspan>: {}</text>"#,
            escape(name),
            plot.caption
        )?;
    }
    writeln!(svg, "</g>")
}
