//! Draws the charts view. It shows four charts if they fit, and otherwise only the charts that relate to the
//! selected slider.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Direction, Layout, Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::dots::{Dots, Ink};
use super::{frame, indent, put, put_right, theme, width};
use crate::analysis::charts::{Axis, Chart, Plot};
use crate::formats::printable;
use crate::lab::{Lab, Layer, Settings};

/// The width, in cells, for the numbers along the y axis.
const GUTTER: u16 = 5;

pub fn draw(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    let inner = area.inner(Margin::new(1, 1));
    let halves =
        |layout: Layout, area| layout.constraints([Constraint::Fill(1); 2]).areas::<2>(area);
    let [top, bottom] = halves(Layout::default(), inner);
    let mut block = frame(printable(&format!(" Charts · {} ", lab.tuning().title())));
    let selected = lab.screen().selected();
    let wanted = Chart::of_slider(selected.key(), selected.group());
    let wanted = wanted.filter(|chart| chart.applies(lab.controller().params()));
    let charts = if inner.width >= 84 && inner.height >= 22 {
        let side_by_side = |row| halves(Layout::default().direction(Direction::Horizontal), row);
        let last = wanted.filter(|chart| !Chart::BASIC.contains(chart)).unwrap_or(Chart::Cut);
        let order = [Chart::JumpByTime, Chart::JumpByDistance, Chart::Run, last];
        order.into_iter().zip([top, bottom].into_iter().flat_map(side_by_side)).collect()
    } else {
        block =
            block.title_bottom(Line::styled(" select a slider to see its chart ", theme::FAINT));
        match wanted {
            Some(chart) => vec![(chart, inner)],
            None if inner.height < 16 => vec![(Chart::JumpByTime, inner)],
            None => vec![(Chart::JumpByTime, top), (Chart::JumpByDistance, bottom)],
        }
    };
    block.render(area, buffer);
    for (chart, area) in charts {
        draw_chart(lab, chart, indent(area, 1), buffer);
    }
}

fn draw_chart(lab: &Lab, chart: Chart, area: Rect, buffer: &mut Buffer) {
    let mut plots = vec![(chart.plot(lab.controller()), "", Ink::Path)];
    plots.extend(
        lab.play()
            .ghost()
            .filter(|ghost| chart.applies(ghost.controller().params()))
            .map(|ghost| (chart.plot(ghost.controller()), "B ", Ink::GhostPath)),
    );
    if lab.screen().shows(Layer::Euler) {
        plots.extend(chart.euler_plot(lab.controller()).map(|plot| (plot, "Euler ", Ink::Faint)));
    }
    draw_plots(lab.settings(), chart, plots, area, buffer);
}

/// Draws one or more plots of a chart on the same axes. Each plot comes with a name, which is written before
/// the plot's caption.
pub(super) fn draw_plots(
    settings: &Settings,
    chart: Chart,
    mut plots: Vec<(Plot, &str, Ink)>,
    area: Rect,
    buffer: &mut Buffer,
) {
    // The jump-cut chart has six curves for each preset, one for each length of press. With two presets,
    // twelve curves would cross, so draw only those for the shortest and the longest press.
    let is_thinned = chart == Chart::Cut && plots.len() > 1;
    for (plot, ..) in plots.iter_mut().filter(|_| is_thinned) {
        plot.curves.drain(1..plot.curves.len() - 1);
        let peaks = plot
            .curves
            .iter()
            .map(|curve| curve.points.iter().map(|point| point[1]).fold(0.0, f32::max));
        plot.caption = peaks.map(|peak| format!("peak {peak:.2} t")).collect::<Vec<_>>().join(", ");
    }

    let mut rows = area.rows();
    let title = if is_thinned { "A tapped jump and a held jump" } else { chart.title() };
    put(buffer, rows.next().unwrap_or_default(), title, theme::TITLE);
    for ((plot, name, ink), row) in plots.iter().zip(&mut rows) {
        let mut caption = format!("{name}{}", plot.caption);
        while let Some(comma) = caption.rfind(',').filter(|_| width(&caption) > row.width) {
            caption.truncate(comma);
        }
        put(buffer, row, &caption, ink.style());
    }
    let heading = 1 + plots.len() as u16;
    if area.height < heading + 5 {
        return;
    }

    let inside = indent(area, GUTTER + 1);
    let room = area.height - heading - 3;
    let all = || plots.iter().map(|(plot, ..)| plot);
    let [along, _] = Axis::around(all(), [inside.width / 5, room]);
    let axes = [along, Axis::filling(all(), room)];
    let canvas = Rect { y: area.y + heading, height: room + 1, width: inside.width - 1, ..inside };
    let mut dots = Dots::new(canvas);
    let size = dots.size();
    let at = |[x, y]: [f32; 2]| {
        let scaled = |axis: Axis, value, dots: i32| {
            (axis.fraction(value).clamp(0.0, 1.0) * dots as f32).round() as i32
        };
        [scaled(axes[0], x, size[0] - 1), scaled(axes[1], y, size[1] - 4) + 1]
    };
    if axes[1].low < 0.0 {
        dots.fill(at([0.0; 2]), [size[0], 1], Ink::Faint, |x, _| x % 4 == 0);
    }
    for (plot, _, ink) in &plots {
        trace(plot, *ink, &at, &mut dots);
    }
    for mark in plots[0].0.curves.iter().filter_map(|curve| curve.mark) {
        let [x, y] = at(mark);
        dots.fill([x - 1, y - 1], [3, 3], Ink::Spark, |_, _| true);
    }
    dots.render(settings, buffer);
    let cell = |point| {
        let [x, y] = at(point);
        (canvas.x + x as u16 / 2, canvas.bottom() - 1 - y as u16 / 4)
    };
    draw_axes(axes, chart.axes().map(|(_, unit)| unit), canvas, &cell, buffer);
}

/// Draws the curves of one plot. The player's current curves are solid, and curves that are shown for
/// comparison are dashed.
fn trace(plot: &Plot, ink: Ink, at: &impl Fn([f32; 2]) -> [i32; 2], dots: &mut Dots) {
    for curve in &plot.curves {
        let line = curve.points.windows(2).flat_map(|pair| Dots::line(at(pair[0]), at(pair[1])));
        for (index, dot) in line.chain(curve.points.last().copied().map(at)).enumerate() {
            if ink == Ink::Path || index % 4 < 2 {
                dots.dot(dot, ink);
            }
        }
    }
}

fn short(unit: &str) -> &str {
    if unit == "tiles" { "t" } else { unit }
}

fn draw_axes(
    axes: [Axis; 2],
    [x_unit, y_unit]: [&str; 2],
    canvas: Rect,
    cell: &impl Fn([f32; 2]) -> (u16, u16),
    buffer: &mut Buffer,
) {
    let left = canvas.x - 1;
    let base = canvas.bottom();
    for y in canvas.y..base {
        buffer[(left, y)].set_char('│').set_style(theme::FAINT);
    }
    put(
        buffer,
        Rect::new(left, base, canvas.width + 1, 1),
        &format!("└{}", "─".repeat(canvas.width.into())),
        theme::FAINT,
    );
    put_right(
        buffer,
        Rect::new(left - GUTTER, base, GUTTER, 1),
        &format!("↑{}", short(y_unit)),
        theme::FAINT,
    );
    for (value, label) in axes[1].labels() {
        let (_, y) = cell([0.0, value]);
        put_right(
            buffer,
            Rect::new(left - GUTTER, y, GUTTER, 1),
            &format!("{label:>5}"),
            theme::FAINT,
        );
        buffer[(left, y)].set_char('┤');
    }

    // The unit is written left of the axis, so that it never takes the place of a number.
    let numbers = Rect::new(left - GUTTER, base + 1, canvas.width + GUTTER + 2, 1);
    put_right(
        buffer,
        Rect { width: GUTTER - 1, ..numbers },
        &format!("→{}", short(x_unit)),
        theme::FAINT,
    );
    for (value, label) in axes[0].labels() {
        let (x, _) = cell([value, axes[1].low]);
        let start = (x - width(&label) / 2).min(numbers.right().saturating_sub(width(&label)));
        buffer[(x, base)].set_char('┬');
        put(buffer, indent(numbers, start.saturating_sub(numbers.x)), &label, theme::FAINT);
    }
}
