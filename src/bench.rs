//! The workload of the benchmark: one script through a dense scrolling level with the whole
//! interface showing, drawn our way and the stock way.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Painter};
use ratatui::{Terminal, TerminalOptions, Viewport};

use crate::formats::{Presets, Script};
use crate::input::{KeyMode, Keyboard, Pad};
use crate::lab::{Lab, Settings, Tuning};
use crate::sim::{Controller, Level, Params, Tile};
use crate::terminal::{Encoder, query};
use crate::ui::dots::BITS;
use crate::ui::world::Scene;
use crate::ui::{self, Layout, Window};

/// The frames that one measurement covers.
pub const FRAMES: usize = 1200;

/// Running right without a break, with full jumps and hops.
const SCRIPT: &str = "Repeat,2000\n25,R,J\n25,R\n4,R,J\n26,R\n12,R,J\n28,R\nEndRepeat";

/// A lab that plays the workload, and two imaginary terminals that count what they are sent.
pub struct Workload {
    lab: Lab,
    window: Window,
    encoder: Encoder,
    stock: Terminal<CrosstermBackend<Counter>>,
    stock_bytes: Counter,
}

/// Bumpy ground under a sky in which over a quarter of the tiles are blocks, ledges or spikes.
#[must_use]
pub fn dense_level() -> Level {
    let tile_at = |column: usize, row: usize| {
        let noise = (column / 2 * 7919 + row * 104_729).wrapping_mul(2_654_435_761) >> 11 & 15;
        match (row, noise) {
            (0 | 1, _) | (7.., 0..=2) => Tile::Solid,
            (2, _) if column % 18 == 13 => Tile::Solid,
            (7.., 3) => Tile::OneWay,
            (9.., 4) if row.is_multiple_of(2) => Tile::Hazard,
            _ => Tile::Empty,
        }
    };
    Level::new([4096, 40], [10, 2], tile_at).expect("the size is within the limit")
}

/// The workload's inputs, which last over an hour.
#[must_use]
pub fn script() -> Script {
    Script::parse(SCRIPT).expect("the script is valid")
}

impl Workload {
    #[must_use]
    pub fn new(width: u16, height: u16) -> Self {
        let area = Rect::new(0, 0, width, height);
        let tuning =
            Tuning::new(Presets::parse("[tight]").expect("it is valid"), "tight", Params::TIGHT);
        let pad = Pad::new(Keyboard::new(KeyMode::Real, None), false);
        let mut lab =
            Lab::new(tuning, "dense".into(), dense_level().into(), Settings::default(), pad)
                .expect("the body fits");
        lab.change(|play| play.start_replay("script", script(), false)).expect("it sets nothing");
        let window = Window::on(&lab, area);
        // The baseline has colours even where `NO_COLOR` is set.
        crossterm::style::force_color_output(true);
        let stock_bytes = Counter::default();
        let options = TerminalOptions { viewport: Viewport::Fixed(area) };
        let stock = Terminal::with_options(CrosstermBackend::new(stock_bytes.clone()), options)
            .expect("counting cannot fail");
        Self { lab, window, encoder: Encoder::new(area), stock, stock_bytes }
    }

    pub fn tick(&mut self) {
        self.lab.tick(Duration::ZERO, 0.0);
        self.window.follow(&self.lab, self.encoder.area());
    }

    /// Draws a frame as the lab does, and returns its size in bytes, with the query that ends it.
    pub fn frame(&mut self) -> usize {
        let frame = self.encoder.frame(|buffer| ui::draw(&self.lab, &self.window, buffer));
        if frame.is_empty() { 0 } else { frame.len() + query(u8::MAX).len() }
    }

    /// Draws the same frame with ratatui's `Canvas` and `Terminal`, a camera by dots and RGB.
    pub fn stock_frame(&mut self) -> usize {
        let _ = self.stock.draw(|frame| {
            ui::draw_with(&self.lab, &self.window, frame.buffer_mut(), stock_world);
            for cell in &mut frame.buffer_mut().content {
                (cell.fg, cell.bg) = (rgb(cell.fg), rgb(cell.bg));
            }
        });
        self.stock_bytes.0.take()
    }
}

fn rgb(colour: Color) -> Color {
    match colour {
        Color::Red => Color::Rgb(224, 80, 80),
        Color::Green => Color::Rgb(96, 176, 96),
        Color::Magenta => Color::Rgb(200, 112, 200),
        Color::Cyan => Color::Rgb(80, 192, 208),
        Color::Indexed(index @ 16..232) => {
            let level =
                |place: u8| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / place % 6)];
            Color::Rgb(level(36), level(6), level(1))
        }
        other => other,
    }
}

fn stock_world(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let scene = Scene::of(lab, layout, [1, 1]);
    let area = layout.world();
    let [width, height] = scene.dots.size().map(|dots| f64::from(dots - 1));
    let canvas =
        Canvas::default().x_bounds([0.0, width]).y_bounds([0.0, height]).paint(|context| {
            let mut painter = Painter::from(&mut *context);
            for (cell, look) in scene.dots.looks(true, crate::lab::Glyphs::Braille) {
                let [left, top] = [2 * (cell.x - area.x), 4 * (cell.y - area.y)].map(usize::from);
                for dot in (0..8).filter(|dot| look.bits & BITS[dot / 2][dot % 2] != 0) {
                    painter.paint(left + dot % 2, top + dot / 2, look.style.fg.unwrap_or_default());
                }
            }
            context.layer();
        });
    canvas.render(area, buffer);
    for (cell, look) in scene.dots.looks(true, crate::lab::Glyphs::Braille) {
        buffer[cell].bg = look.style.bg.unwrap_or_default();
    }
}

#[derive(Clone, Default)]
struct Counter(Rc<Cell<usize>>);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.set(self.0.get() + bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// For each built-in level, a function that finds the first verdict that the lab shows, with the level's own
/// preset. It says whether there is a route.
///
/// # Panics
/// If a built-in level or preset cannot be read.
pub fn first_verdicts() -> impl Iterator<Item = (&'static str, impl Fn() -> bool)> {
    let presets = crate::Presets::built_in().unwrap();
    crate::formats::level::BUILT_IN.iter().map(move |&(name, text)| {
        let level = crate::formats::AnnotatedLevel::from_toml(text).unwrap();
        let preset = level.needs.preset.as_ref().map(|name| presets.get(name).unwrap().params);
        let controller = Controller::new(preset.unwrap_or(Params::TIGHT)).unwrap();
        let verdict = move || {
            let mut request =
                crate::check::Request::new(&level, &controller, &crate::check::Character::Chosen);
            request.budget.takes_first_route = true;
            request.run().verdict.route().is_some()
        };
        (name, verdict)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wire_stays_within_its_budget() {
        for (width, height, bytes_a_second) in
            [(80, 24, 8_600), (120, 36, 19_600), (240, 60, 41_500)]
        {
            let mut workload = Workload::new(width, height);
            let mut ours = 0;
            let mut stock = 0;
            for _ in 0..FRAMES {
                workload.tick();
                ours += workload.frame();
                stock += workload.stock_frame();
            }
            assert!(workload.lab.frame().state.x > 150.0, "the level must scroll");
            assert!(ours * 60 / FRAMES <= bytes_a_second, "{ours} bytes at {width}x{height}");
            assert!(ours * 100 <= stock * 17, "{ours} bytes against {stock} at {width}x{height}");
            assert_eq!(workload.frame(), 0, "an unchanged frame costs nothing");
        }
    }
}
