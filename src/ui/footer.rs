//! Draws the bottom line of the screen. It shows whether the terminal reports key releases, which keys the
//! lab treats as held, and hints for the most useful keys.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{indent, put, shown_params, theme, width};
use crate::input::{Action, Control, Edit, Inferred, Scope};
use crate::lab::{HelpPage, Lab, Offer, Overlay, View};
use crate::sim::{Buttons, Tile};

pub fn draw(lab: &Lab, row: Rect, buffer: &mut Buffer) {
    if lab.editor().is_some() {
        return draw_hints(lab, row, buffer);
    }
    let mode = if lab.transport().pad().keyboard.has_releases() {
        " keys: real"
    } else {
        " keys: emulated"
    };
    let rest = put(buffer, row, mode, theme::FAINT);
    let mut rest = put(buffer, indent(rest, 1), &held(lab), theme::ACCENT);

    let lag = format!("lag {} ms", lab.settings().input_delay_ms);
    let modes = [
        (lab.transport().pad().sticky, "sticky"),
        (lab.transport().pad().is_sprint_toggled(), "run"),
        (lab.settings().input_delay_ms > 0, &lag),
        (!lab.tuning().is_forgiving(), "no forgiveness"),
    ];
    for (_, mode) in modes.into_iter().filter(|(is_on, _)| *is_on) {
        rest = put(buffer, indent(rest, 1), &format!(" {mode} "), theme::CURSOR);
    }

    if let Some(link) = link(lab) {
        rest = put(buffer, indent(rest, 1), &link, theme::OTHER);
    }

    let key = |action| lab.key_for(action);
    let is_playing = lab.screen().view() == View::World && lab.screen().overlay().is_none();
    if let Some(direction) = lab.transport().pad().lapsed_carry().filter(|_| is_playing) {
        let advice = format!(
            "Stopped. {} runs again; {} keeps you running",
            key(Action::Move(Control::Run(direction))),
            key(Action::Sticky)
        );
        put(buffer, indent(rest, 2), &advice, theme::TITLE);
        return;
    }

    draw_hints(lab, rest, buffer);
}

/// Returns text that gives the frame rate and the round-trip time of the connection to the terminal. Each
/// figure is shown only while it is bad enough for the user to notice.
fn link(lab: &Lab) -> Option<String> {
    let report = lab.link();
    let trip = report.delay().map(|delay| format!("ping {} ms", (delay.as_millis() + 5) / 10 * 10));
    let is_short =
        |fps: &u32| lab.is_thrifty() || *fps < lab.fps().min(lab.controller().tick_rate()) * 3 / 4;
    // If the terminal does not answer the lab's timing queries, a low frame rate could be due to a busy
    // machine and not a slow connection. In that case, do not show the frame rate.
    let fps = report.fps.filter(is_short).filter(|_| report.trip.is_some());
    let parts =
        [trip, fps.map(|fps| format!("{fps} fps")), lab.is_thrifty().then(|| "thrifty".into())];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn draw_hints(lab: &Lab, mut rest: Rect, buffer: &mut Buffer) {
    // The last hint says how to get help or leave, so it is always shown. When there is too little room, the
    // other hints are dropped, starting from the right.
    let mut hints = hints(lab);
    if lab.screen().view() == View::World
        && lab.screen().overlay().is_none()
        && lab.lesson().is_none()
        && lab.blind().is_none()
        && (lab.tuning().has_tweaks() || lab.play().edited_level().is_some())
    {
        hints.insert(2, (lab.key_for(Action::Save), "save"));
    }
    let needed = |hints: &[(String, &str)]| {
        hints.iter().map(|(keys, what)| width(keys) + width(what) + 3).sum::<u16>()
    };
    while hints.len() > 1 && needed(&hints) > rest.width {
        hints.remove(hints.len() - 2);
    }
    for (keys, what) in hints {
        rest = put(buffer, indent(rest, 2), &keys, theme::TITLE);
        rest = put(buffer, indent(rest, 1), what, theme::PLAIN);
    }
}

/// Returns symbols that show whether left, jump and right are held. A symbol is solid if the terminal
/// reported the key, and hollow if the lab only inferred that the key is held. While the lab is paused, the
/// symbols show the input for the next tick.
fn held(lab: &Lab) -> String {
    let (buttons, inferred) = if lab.transport().is_paused() {
        (lab.transport().next_buttons(), Inferred::default())
    } else {
        (lab.frame().buttons, lab.timeline().inferred(lab.timeline().cursor()))
    };
    let slots = [
        (buttons.has(Buttons::LEFT), inferred.run, ['◀', '◁']),
        (buttons.holds_jump(), inferred.jump, ['▲', '△']),
        (buttons.has(Buttons::RIGHT), inferred.run, ['▶', '▷']),
    ];
    let marks = slots.map(
        |(is_held, is_inferred, marks)| {
            if is_held { marks[usize::from(is_inferred)] } else { '·' }
        },
    );
    let mut text = if lab.transport().is_paused() { "next " } else { "" }.to_owned();
    text.extend(marks);
    // The symbols for up and down, dash and the run button are shown only if the preset or the level uses
    // those inputs.
    if lab.play().setup().situation(lab.frame()).uses_down() && lab.blind().is_none() {
        text.push(['↓', '·', '↑'][(buttons.vertical() + 1) as usize]);
    }
    let params = shown_params(lab);
    for (is_used, button, mark) in
        [(params.has_dash(), Buttons::ANY_DASH, 'D'), (params.has_sprint(), Buttons::SPRINT, '»')]
    {
        text.extend(is_used.then_some(if buttons.has(button) { mark } else { '·' }));
    }
    text
}

/// One hint in the footer: the names of one or more keys, and a label that says what they do.
type Hint = (String, &'static str);

fn hint(lab: &Lab, actions: &[Action], what: &'static str) -> Hint {
    let keys: Vec<_> = actions.iter().map(|&action| lab.key_for(action)).collect();
    (keys.join(" "), what)
}

fn hints(lab: &Lab) -> Vec<Hint> {
    let hint = |actions: &[Action], what| hint(lab, actions, what);
    let help = hint(&[Action::Help], "help");
    let close = hint(&[Action::Close], "close");
    let select = [Action::Select(1), Action::Select(-1)];
    match lab.screen().overlay() {
        Some(Overlay::Prompt(_)) => {
            return vec![hint(&[Action::Accept], "accept"), hint(&[Action::Close], "cancel")];
        }
        Some(Overlay::Offer(Offer::Question(_))) => {
            return vec![hint(&[Action::Close], "later")];
        }
        Some(Overlay::Offer(_)) => {
            return vec![hint(&[Action::Accept], "yes"), hint(&[Action::Close], "no")];
        }
        Some(Overlay::Preview(preview)) => {
            let write = preview.can_write.then(|| hint(&[Action::Accept], "write it"));
            return write.into_iter().chain([hint(&select, "scroll"), close]).collect();
        }
        Some(Overlay::Picker(_)) => {
            let moving = hint(&[Action::Pick(-1), Action::Pick(1)], "move");
            return vec![moving, hint(&[Action::Accept], "choose"), close];
        }
        Some(Overlay::Help(HelpPage::Essentials)) => {
            return vec![
                hint(&[Action::TypeValue], "every key"),
                hint(&[Action::Quit], "quit"),
                close,
            ];
        }
        Some(Overlay::Help(HelpPage::EveryKey)) => {
            return vec![hint(&select, "scroll"), hint(&[Action::Quit], "quit"), close];
        }
        None => {}
    }
    match lab.screen().view() {
        View::Charts if lab.lesson().is_some() => vec![close],
        View::Charts => vec![
            hint(&[Action::PinGhost], "pin a ghost"),
            hint(&[Action::Euler], "Euler's arc"),
            hint(&[Action::Preset(1)], "preset"),
            close,
        ],
        View::Diagnosis => {
            vec![hint(&[Action::Undo], "undo"), hint(&[Action::Preset(1)], "preset"), close]
        }
        View::Outcome => vec![hint(&[Action::Quit], "quit"), hint(&[Action::Close], "see the map")],
        View::World if lab.blind().is_some() => {
            let mut hints = moving_hints(lab);
            hints.push(hint(&[Action::Close], "end"));
            hints
        }
        View::Metrics => vec![hint(&[Action::Preset(1)], "preset"), close],
        View::World if lab.editor().is_some() => {
            let tool = |edit, what| hint(&[Action::Edit(edit)], what);
            vec![
                hint(&[Action::Editor], "play"),
                tool(Edit::Paint, "paint"),
                tool(Edit::Erase, "erase"),
                tool(Edit::Corner, "rectangle"),
                tool(Edit::Undo, "undo"),
                tool(Edit::PlayHere, "play here"),
                hint(&[Action::Metrics], "metrics"),
                help,
            ]
        }
        View::Timing => vec![hint(&[Action::Forgiveness], "forgiveness off, on"), close],
        View::World if lab.transport().is_paused() => vec![
            hint(&[Action::Pause], "resume"),
            hint(&[Action::TickBack, Action::TickForward], "tick"),
            hint(&[Action::TakeOff(-1), Action::TakeOff(1)], "take-off"),
            hint(&[Action::Loop], "loop"),
            hint(&[Action::Undo], "undo"),
            help,
        ],
        View::World => playing_hints(lab),
    }
}

fn moving_hints(lab: &Lab) -> Vec<Hint> {
    let hint = |actions: &[Action], what| hint(lab, actions, what);
    let moving = |control, what| hint(&[Action::Move(control)], what);
    let mut hints = vec![
        hint(&[-1, 1].map(|way| Action::Move(Control::Run(way))), "run"),
        moving(Control::Jump, "jump"),
    ];
    let params = shown_params(lab);
    hints.extend(params.has_dash().then(|| moving(Control::Dash, "dash")));
    hints.extend(params.has_sprint().then(|| moving(Control::Sprint, "faster")));
    if lab.level().has(Tile::Ladder) {
        hints.push(hint(&[Control::Up, Control::Stop].map(Action::Move), "climb"));
    }
    if lab.lesson().is_some() {
        hints.push(hint(&[Action::Level(1), Action::Level(-1)], "next, previous step"));
    }
    if !lab.transport().pad().keyboard.has_releases() {
        hints.extend([moving(Control::Stop, "stop"), moving(Control::Hop, "hop")]);
    }
    hints
}

fn playing_hints(lab: &Lab) -> Vec<Hint> {
    let hint = |actions: &[Action], what| hint(lab, actions, what);
    let mut hints = moving_hints(lab);
    if lab.lesson().is_some() {
        hints.extend([hint(&[Action::Respawn], "again"), hint(&[Action::Learn], "leave")]);
        return hints;
    }
    hints.extend([
        hint(&[Action::Find(Scope::Everything)], "find"),
        hint(&[Action::Pause], "pause"),
        hint(&[Action::Preset(1)], "preset"),
        hint(&[Action::Level(1)], "level"),
        hint(&[Action::Editor], "edit"),
        hint(&[Action::Quit], "quit"),
        hint(&[Action::Help], "help"),
    ]);
    hints
}
