//! Draws the screen of `feellab keys`. It shows the input events that this terminal sends, and how the lab
//! interprets them.

use std::time::Duration;

use crossterm::event::{Event, KeyEventKind, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::Margin;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::{frame, indent, put, theme, wrap};
use crate::formats::printable;
use crate::input::{Key, Keyboard, Probe, Source, Stroke};
use crate::lab::Theme;

pub fn draw(probe: &Probe, now: Duration, theme: Option<Theme>, buffer: &mut Buffer) {
    let area = buffer.area;
    let keyboard = &probe.keyboard;
    frame(" feellab keys ")
        .title_bottom(Line::styled(" q or Enter quits ", theme::PLAIN))
        .render(area, buffer);
    let (timing, source) = keyboard.timing();
    let held: Vec<_> = keyboard
        .held(now)
        .into_iter()
        .map(|code| Key::new(code, KeyModifiers::NONE).to_string())
        .collect();
    let facts = if keyboard.has_releases() {
        [
            ("mode", "real: this terminal reports key releases".to_owned()),
            ("repeat", "not needed".to_owned()),
            ("held", held.join(" ")),
        ]
    } else {
        let source = match source {
            Source::Assumed => "assumed",
            Source::Learned => "learned",
            Source::Given => "given",
        };
        let repeat = format!(
            "after {} ms, then every {} ms ({source})",
            timing.delay.as_millis(),
            timing.interval.as_millis()
        );
        [
            ("mode", "emulated: no key release has been reported".to_owned()),
            ("repeat", repeat),
            ("held now", held.join(" ")),
        ]
    };

    let inner = area.inner(Margin::new(2, 1));
    let mut rows = inner.rows();
    for ((label, fact), row) in facts.iter().zip(&mut rows) {
        put(buffer, row, label, theme::FAINT);
        put(buffer, indent(row, 10), &printable(fact), theme::TITLE);
    }
    rows.next();
    let mut advice = wrap(&advice(keyboard, probe.multiplexer), inner.width.max(1));
    advice.resize(advice.len().max(3) + 1, String::new());
    for (line, row) in advice.iter().zip(&mut rows) {
        put(buffer, row, line, theme::ACCENT);
    }
    put(
        buffer,
        rows.next().unwrap_or_default(),
        &format!("{:>8}  {:26}taken as", "gap", "sent"),
        theme::FAINT,
    );
    for (row, (gap, event, stroke)) in rows.zip(probe.log.iter().rev()) {
        let line = format!(
            "{:5} ms  {:26}{}",
            gap.as_millis().min(99_999),
            describe(event),
            stroke.map_or("", meaning)
        );
        put(buffer, row, &printable(&line), theme::PLAIN);
    }
    if theme == Some(Theme::Mono) {
        theme::drain_colour(buffer);
    }
}

fn advice(keyboard: &Keyboard, multiplexer: Option<&str>) -> String {
    let (timing, source) = keyboard.timing();
    let [delay, interval] = [timing.delay, timing.interval].map(|time| time.as_millis());
    if keyboard.has_releases() {
        return "There is nothing to set up. Taps, holds and several keys at once all work."
            .to_owned();
    }
    if source == Source::Assumed {
        return "Hold an arrow key for two seconds, then let go.".to_owned();
    }
    let cure = match multiplexer {
        Some(name) => {
            format!(
                "{name} never reports key releases. kitty, foot and Ghostty do, if you run feellab directly in them."
            )
        }
        None => "kitty, foot, Alacritty and Ghostty do report key releases.".to_owned(),
    };
    if delay <= 200 {
        format!(
            "Your key repeat delay is short, so a tap gives a small jump. Start feellab with --repeat {delay},{interval}. {cure}"
        )
    } else {
        format!(
            "A tap counts as held for {delay} ms. For small jumps, use the hop key or the mouse, or shorten the repeat delay (on X11: xset r rate 120 40). {cure}"
        )
    }
}

fn describe(event: &Event) -> String {
    match event {
        Event::Key(key) => {
            let kind = match key.kind {
                KeyEventKind::Press => "",
                KeyEventKind::Repeat => " repeat",
                KeyEventKind::Release => " release",
            };
            format!("{}{kind}", Key::from(*key))
        }
        Event::Mouse(mouse) => format!("mouse {:?}", mouse.kind),
        Event::Paste(text) => format!("a paste of {} bytes", text.len()),
        Event::Resize(width, height) => format!("resize to {width}x{height}"),
        Event::FocusGained => "focus gained".to_owned(),
        Event::FocusLost => "focus lost".to_owned(),
    }
}

fn meaning(stroke: Stroke) -> &'static str {
    match stroke {
        Stroke::Press => "press",
        Stroke::Unsure => "press or first repeat",
        Stroke::Repeat => "still held",
        Stroke::Release => "release",
    }
}
