//! Draws the lines of text under the world, which describe the selected slider and what has just happened.
//! Errors in loading or saving a file are also drawn here, on top of the world.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{Layout, editor, indent, lesson, put, sliders, theme, width, wrap};
use crate::analysis::presses::ticks;
use crate::analysis::route::TakeOffs;
use crate::formats::printable;
use crate::input::Action;
use crate::lab::{Lab, Latest, Offer, Overlay, Prompt, Purpose, Source, Tone, View, replies};
use crate::sim::JumpKind;
use crate::sim::params::Move;

pub fn draw(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let is_prompting = matches!(lab.screen().overlay(), Some(Overlay::Prompt(_)));
    // The simplified screen for new users leaves out the line about the selected slider. But if there is no
    // side panel, draw that line anyway, since nothing else shows the slider.
    if !is_prompting
        && !lesson::hides_sliders(lab)
        && (!lab.screen().is_calm() || layout.panel.is_empty())
    {
        draw_about(lab, layout, buffer);
    }
    draw_messages(lab, messages(lab), layout, buffer);
    draw_faults(lab, layout.world(), buffer);
}

/// Draws the status line during a blind comparison. It shows only `instruction` and any temporary notice. If
/// the lab is asking the user a question, the question replaces `instruction`.
pub fn draw_with(lab: &Lab, instruction: &str, layout: &Layout, buffer: &mut Buffer) {
    let main = match lab.screen().overlay() {
        Some(Overlay::Offer(offer)) => (describe(lab, offer), theme::CURSOR),
        _ => (instruction.to_owned(), theme::ACCENT),
    };
    draw_messages(lab, notice(lab).into_iter().chain([main]).collect(), layout, buffer);
}

fn draw_messages(lab: &Lab, messages: Vec<(String, Style)>, layout: &Layout, buffer: &mut Buffer) {
    // A message that is too long for one line is wrapped, to at most two lines. The messages then extend
    // upwards, and cover the rows above the status line.
    let mut lines = Vec::new();
    for (message, style) in messages {
        let mut wrapped = wrap(&printable(&message), layout.status.width - 2);
        if wrapped.len() > 2 {
            wrapped.truncate(2);
            wrapped[1].push('…');
        }
        lines.extend(wrapped.into_iter().map(|line| (line, style)));
    }
    let mut rows = (0..layout.status.bottom()).rev().map(|y| Rect { y, ..layout.status });
    for ((line, style), row) in lines.into_iter().rev().zip(&mut rows) {
        fill(buffer, row, &line, style);
    }
    if let Some((Overlay::Prompt(prompt), row)) = lab.screen().overlay().zip(rows.next()) {
        draw_prompt(lab, prompt, row, buffer);
    }
}

/// Writes `text` over the whole of `row`.
fn fill(buffer: &mut Buffer, row: Rect, text: &str, style: Style) {
    put(buffer, row, &format!(" {text:0$}", usize::from(row.width)), style);
}

fn draw_faults(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    let faults = lab.play().notices().faults().flat_map(|(_, fault)| {
        let excerpt = fault.excerpt().into_iter().flatten();
        wrap(&fault.to_string(), area.width - 2).into_iter().chain(excerpt)
    });
    let advice = lab.play().notices().faults().last().map(|(source, _)| match source {
        Source::Saving => format!(
            "Your changes are still in the lab. Press {} to close this message",
            lab.key_for(Action::Close)
        ),
        _ => "Until you fix this, the lab uses the last version that worked".to_owned(),
    });
    for (row, line) in area
        .rows()
        .take(12)
        .zip(faults.chain(advice.iter().flat_map(|text| wrap(text, area.width - 2))))
    {
        fill(buffer, row, &line, theme::ALARM);
    }
}

fn draw_prompt(lab: &Lab, prompt: &Prompt, row: Rect, buffer: &mut Buffer) {
    let question = match prompt.purpose {
        Purpose::PresetName => "Name of the new preset: ".to_owned(),
        Purpose::Value(slider) => format!("{} = ", lab.game().name_of(slider)),
    };
    fill(buffer, row, "", theme::PLAIN);
    let rest = put(buffer, indent(row, 1), &question, theme::ACCENT);
    let rest = put(buffer, rest, &prompt.text, theme::TITLE);
    put(buffer, rest, " ", theme::CURSOR);
}

fn draw_about(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    let reading = lab.screen().selected().read(lab);
    let mut rest = put(
        buffer,
        indent(layout.about, 1),
        lab.game().name_of(lab.screen().selected()),
        theme::ACCENT,
    );
    if layout.panel.is_empty() {
        let value = format!(" {}{}", sliders::value(&reading), sliders::mark(reading.origin));
        rest = put(buffer, rest, value.trim_end(), theme::TITLE);
    }
    let linked = lab.game().linked().filter(|_| lab.lesson().is_none());
    if linked.is_some_and(|linked| linked.needs_code(lab.screen().selected())) {
        rest = put(
            buffer,
            indent(rest, 2),
            "Your game has no such value, so this would need new code",
            theme::BAD,
        );
    } else if width(reading.feel) + 2 <= rest.width {
        rest = put(buffer, indent(rest, 2), reading.feel, theme::FAINT);
    }
    if lab.findings().graded_param().is_some() && !layout.panel.is_empty() {
        sliders::draw_legend(rest, buffer);
    }
}

fn prompt_message(lab: &Lab, prompt: &Prompt) -> (String, Style) {
    match (&prompt.error, prompt.purpose) {
        (Some(error), _) => (error.clone(), theme::BAD),
        (None, Purpose::PresetName) if lab.lesson().is_some() => (
            "The preset will have all the values that you chose in the lesson".to_owned(),
            theme::FAINT,
        ),
        (None, Purpose::PresetName) => {
            ("The preset will have the values that you are playing with".to_owned(), theme::FAINT)
        }
        (None, Purpose::Value(slider)) => {
            let reading = slider.read(lab);
            let now = reading.kind.text(reading.value);
            (format!("The value is now {now}. Type {}", reading.kind.allowed()), theme::FAINT)
        }
    }
}

fn describe(lab: &Lab, offer: &Offer) -> String {
    let accept = lab.key_for(Action::Accept);
    match offer {
        Offer::Question(question) => {
            let replies = (1..)
                .zip(replies(question, lab.play()))
                .map(|(key, (words, _))| format!("  {key}:{words}"));
            printable(&question.to_string()) + &replies.collect::<String>()
        }
        Offer::Quit { letter } => {
            format!(
                "`{letter}` is not bound. Switch to a Latin keyboard layout, or press {accept} to quit"
            )
        }
        Offer::EndBlind => format!(
            "End the comparison now? Press {accept} to end it, or {} to go on",
            lab.key_for(Action::Close)
        ),
        Offer::Restore(_) => {
            format!("Your last session ended with unsaved changes. Press {accept} to restore them")
        }
        Offer::StartWith(preset) => {
            format!("Start with {preset} next time? Press {accept} for yes")
        }
        Offer::Moves { missing, preset: Some(preset) } => {
            format!(
                "This level needs {}. Press {accept} to switch to the preset {preset}",
                Move::list(missing)
            )
        }
        Offer::Moves { missing, preset: None } => {
            format!("This level needs {}. Press {accept} to turn that on", Move::list(missing))
        }
    }
}

/// Describes the next jump's timing windows: how many ticks the user has to press jump, and to release it.
fn describe_window(take_offs: &TakeOffs) -> (String, Style) {
    if take_offs.places.is_empty() {
        return (
            "This jump cannot reach another floor, however early or late you press".to_owned(),
            theme::BAD,
        );
    }
    let lead = match take_offs.missed_by {
        0 => "This jump".to_owned(),
        late @ 1.. => format!("{} late", ticks(late.unsigned_abs())),
        early => format!("{} early", ticks(early.unsigned_abs())),
    };
    let helps = [JumpKind::Coyote, JumpKind::Buffered];
    let helps = helps.map(|kind| (take_offs.count(kind), kind.name().unwrap_or_default()));
    let helps: Vec<_> = helps
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, name)| format!("{count} {name}"))
        .collect();
    let helps = if helps.is_empty() { String::new() } else { format!(" ({})", helps.join(", ")) };
    let hold = take_offs.hold_window.map_or("hold as long as you like".to_owned(), |hold| {
        format!("{} to release", ticks(hold))
    });
    let style = if take_offs.missed_by == 0 { theme::PLAIN } else { theme::BAD };
    (
        format!("{lead}: you have {} to press jump{helps}; {hold}", ticks(take_offs.places.len())),
        style,
    )
}

/// Returns the status lines, from top to bottom. A temporary notice normally replaces the main message. But
/// if the main message is a question, or reports a failure such as a missed press or a death, it stays
/// visible below the notice. While the user is typing into a prompt, only the prompt's message is shown.
fn messages(lab: &Lab) -> Vec<(String, Style)> {
    let (main, must_show) = match lab.screen().overlay() {
        Some(Overlay::Prompt(prompt)) => return vec![prompt_message(lab, prompt)],
        Some(Overlay::Offer(offer)) => ((describe(lab, offer), theme::CURSOR), true),
        _ => {
            let message = message(lab);
            let is_trouble = message.1 == theme::BAD;
            (message, is_trouble)
        }
    };
    match notice(lab) {
        Some(notice) if must_show => vec![notice, main],
        notice => vec![notice.unwrap_or(main)],
    }
}

fn notice(lab: &Lab) -> Option<(String, Style)> {
    let (tone, text) = lab.play().notices().latest()?;
    Some((text.to_owned(), if tone == Tone::Warning { theme::BAD } else { theme::TITLE }))
}

/// Describes the latest jump or dash press, and any death that followed the press. After a death, the press
/// is described only if it did nothing.
fn describe_latest(lab: &Lab) -> Option<(String, Style)> {
    let Latest { press, death } = lab.play().outlook().latest();
    let is_miss = press.is_some_and(|(reason, _)| reason.is_miss());
    let press = press
        .filter(|_| is_miss || death.is_none())
        .map(|(reason, is_inferred)| reason.told(is_inferred, lab.controller().tick_rate()));
    let parts: Vec<_> = death.iter().map(ToString::to_string).chain(press).collect();
    let style = if is_miss || death.is_some() { theme::BAD } else { theme::PLAIN };
    (!parts.is_empty()).then(|| (parts.join(". "), style))
}

fn message(lab: &Lab) -> (String, Style) {
    let key = |action| lab.key_for(action);
    if matches!(lab.screen().view(), View::Outcome | View::Diagnosis) {
        (String::new(), theme::PLAIN)
    } else if let Some(editor) = lab.editor() {
        (editor::reading(lab, editor), theme::PLAIN)
    } else if let Some(take_offs) = lab.findings().take_offs() {
        describe_window(take_offs)
    } else if let Some(latest) = describe_latest(lab) {
        latest
    } else if lab.transport().is_paused() {
        (
            format!(
                "Paused. Set the next input with the run and jump keys; {} plays one tick",
                key(Action::TickForward)
            ),
            theme::PLAIN,
        )
    } else if lab.lesson().is_some()
        || (lab.screen().is_calm() && lab.transport().pad().keyboard.has_releases())
    {
        (String::new(), theme::PLAIN)
    } else if lab.transport().pad().keyboard.has_releases() {
        (
            "Edit presets.toml while you play. Changes apply as soon as you save the file"
                .to_owned(),
            theme::FAINT,
        )
    } else {
        let text = "In this terminal, one tap runs a few tiles. Press {stop} to stop, {hop} for a small jump";
        (lab.play().with_keys(text), theme::PLAIN)
    }
}
