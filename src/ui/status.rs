//! The lines of text under the world: the selected knob, what just happened, and broken files.

use ratatui::buffer::Buffer;
use ratatui::style::Style;

use super::{Layout, indent, knobs, put, theme, width, wrap};
use crate::formats::printable;
use crate::input::{Action, Control};
use crate::lab::Lab;

pub fn draw(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    draw_about(lab, layout, buffer);

    // A message that is too long for its line runs on upwards, over the line above.
    let (message, style) = message(lab);
    let mut lines = wrap(&printable(&message), layout.status.width - 2);
    if lines.len() > 2 {
        lines[1].push('…');
    }
    let rows =
        &[layout.about, layout.status][usize::from(lines.len() < 2 || lab.prompt.is_some())..];
    for (&row, line) in rows.iter().zip(lines) {
        put(buffer, row, &format!(" {line:0$}", usize::from(row.width)), style);
    }

    let world = layout.world();
    let faults = lab.faults.values().flat_map(|fault| wrap(fault, world.width - 2));
    let advice =
        (!lab.faults.is_empty()).then(|| "Playing on with the last good version".to_owned());
    for (row, line) in world.rows().take(8).zip(faults.chain(advice)) {
        put(buffer, row, &format!(" {line:0$}", usize::from(row.width)), theme::ALARM);
    }
}

fn draw_about(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let (reading, row) = (lab.read(lab.selected), indent(layout.about, 1));
    if let Some(prompt) = &lab.prompt {
        let question = if prompt.is_name {
            "Name of the new preset: ".to_owned()
        } else {
            format!("{} = ", reading.key)
        };
        let rest = put(buffer, row, &question, theme::ACCENT);
        let rest = put(buffer, rest, &prompt.text, theme::TITLE);
        put(buffer, rest, " ", theme::CURSOR);
        return;
    }
    let mut rest = put(buffer, row, reading.key, theme::ACCENT);
    if layout.panel.is_empty() {
        let mark = if reading.is_unsaved { "*" } else { "" };
        rest = put(buffer, rest, &format!(" {}{mark}", knobs::value(&reading)), theme::TITLE);
    }
    if width(reading.feel) + 2 <= rest.width {
        put(buffer, indent(rest, 2), reading.feel, theme::FAINT);
    }
}

fn message(lab: &Lab) -> (String, Style) {
    let key = |action| lab.settings.bindings.name(action);
    if let Some(prompt) = &lab.prompt {
        let reading = lab.read(lab.selected);
        let now = reading.kind.text(reading.value);
        let help = if prompt.is_name {
            "It gets the numbers in play".to_owned()
        } else {
            format!("Now {now}; type {}", reading.kind.allowed())
        };
        (help, theme::FAINT)
    } else if let Some(notice) = &lab.notice {
        (notice.text.clone(), if notice.is_warning { theme::BAD } else { theme::TITLE })
    } else if let Some((reason, is_inferred)) = lab.latest_reason() {
        let inferred = if is_inferred { " (inferred press)" } else { "" };
        (format!("{reason}{inferred}"), if reason.is_miss() { theme::BAD } else { theme::PLAIN })
    } else if lab.paused {
        (
            format!(
                "Run and jump keys toggle the input that {} will step with",
                key(Action::TickForward)
            ),
            theme::PLAIN,
        )
    } else if lab.pad.keyboard.has_releases() {
        ("Edit presets.toml while you play, and the change is in at once".to_owned(), theme::FAINT)
    } else {
        let [hop, nudge, stop] = [Control::Hop, Control::Step(1), Control::Stop]
            .map(|control| key(Action::Move(control)));
        (format!("No key releases seen: {hop} hops, {nudge} steps, {stop} stops"), theme::PLAIN)
    }
}
