//! Keys, routed to what they do.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::toggles::Toggles;
use super::{Effect, Lab, View};
use crate::formats::printable;
use crate::input::bindings::{INTERRUPT, SUSPEND};
use crate::input::{Action, Control, Key, PadEvent, Stroke};

/// A line that the user is typing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    /// The name of a new preset, or else a value for the selected knob.
    pub is_name: bool,
    pub text: String,
}

/// What a held button or key is in the middle of.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Gesture {
    #[default]
    None,
    Slide {
        /// The whole drag is one step to undo.
        has_changed: bool,
    },
    Scrub {
        column: u16,
        tick: usize,
    },
    Rewind {
        since: Duration,
        latest: Duration,
    },
}

impl Lab {
    pub fn key(&mut self, event: KeyEvent, at: Duration) {
        let key = Key::from(event);
        let action = self.settings.bindings.action(key).filter(|_| self.prompt.is_none());
        let control = action.and_then(Action::control);
        if !self.paused {
            self.pad.push(PadEvent::Key(event, control), at);
        } else if let (Some(Stroke::Press | Stroke::Unsure), Some(control)) =
            (self.pad.keyboard.stroke(event, control, at), control)
        {
            self.toggle(control);
        }

        let is_repeat = event.kind == KeyEventKind::Repeat;
        match action {
            _ if event.kind == KeyEventKind::Release => {}
            _ if key == INTERRUPT => self.effects.push(Effect::Quit),
            _ if key == SUSPEND => self.effects.push(Effect::Suspend),
            _ if self.prompt.is_some() => self.type_key(key, is_repeat),
            _ if key.code == KeyCode::Esc => (self.view, self.notice) = (View::World, None),
            Some(action) if !is_repeat || action.repeats() => self.act(action, at),
            _ => {}
        }
    }

    pub(super) fn toggle(&mut self, control: Control) {
        let shown = Toggles::giving(self.next_buttons(), self.frame());
        self.toggles.get_or_insert(shown).toggle(control, self.timeline.frame());
    }

    fn act(&mut self, action: Action, at: Duration) {
        match action {
            Action::Move(_) => {}
            Action::Respawn => self.respawn(),
            Action::Sticky => {
                self.pad.sticky = !self.pad.sticky;
                let stop = self.settings.bindings.name(Action::Move(Control::Stop));
                let on = format!(
                    "Sticky running: a direction lasts until {stop} or the other direction"
                );
                self.say(if self.pad.sticky { &on } else { "Sticky running is off" });
            }
            Action::Select(steps) => self.scroll(steps),
            Action::Adjust(steps) => self.adjust(steps),
            Action::TypeValue | Action::SaveAs => {
                self.pad.let_go();
                self.prompt =
                    Some(Prompt { is_name: action == Action::SaveAs, text: String::new() });
            }
            Action::Reset => self.reset(),
            Action::Undo => self.undo(),
            Action::Preset(direction) => self.switch_preset(direction),
            Action::Level(direction) => self.effects.push(Effect::SwitchLevel(direction)),
            Action::Save => self.effects.push(Effect::Save),
            Action::Pause if self.paused => self.resume(),
            Action::Pause => self.pause(),
            Action::TickForward => self.step_forward(),
            Action::TickBack => self.rewind(at),
            Action::TakeOff(direction) => self.wind_to_take_off(direction),
            Action::Loop => self.toggle_loop(),
            Action::SaveRun => self.effects.push(Effect::SaveRun),
            Action::Charts => self.toggle_view(View::Charts),
            Action::Euler => {
                (self.shows_euler, self.view) =
                    (!self.shows_euler || self.view != View::Charts, View::Charts);
            }
            Action::Arcs => self.shows_arcs = !self.shows_arcs,
            Action::Timing => self.toggle_view(View::Timing),
            Action::PinGhost => self.toggle_ghost(),
            Action::SwapGhost => self.swap_ghost(),
            Action::Forgiveness => self.toggle_forgiveness(),
            Action::Reach => self.toggle_reach(),
            Action::PlayRoute => self.play_route(),
            Action::Zoom(zoom) => self.settings.zoom = zoom,
            Action::Help => self.toggle_view(View::Help { scroll: 0 }),
            Action::Quit => self.effects.push(Effect::Quit),
        }
    }

    fn toggle_view(&mut self, view: View) {
        let is_open = std::mem::discriminant(&self.view) == std::mem::discriminant(&view);
        self.view = if is_open { View::World } else { view };
    }

    pub(super) fn scroll(&mut self, steps: i32) {
        match &mut self.view {
            View::Help { scroll } => {
                *scroll = scroll.saturating_add_signed(steps as isize);
            }
            _ => self.select(steps),
        }
    }

    /// One tick back. After the key has been held for three seconds, the stride doubles each second.
    fn rewind(&mut self, at: Duration) {
        let since = match self.gesture {
            Gesture::Rewind { since, latest }
                if at.saturating_sub(latest) < Duration::from_millis(120) =>
            {
                since
            }
            _ => at,
        };
        self.gesture = Gesture::Rewind { since, latest: at };
        let stride = 1 << at.saturating_sub(since).as_secs().saturating_sub(2).min(9);
        self.wind_to(self.timeline.cursor().saturating_sub(stride));
    }

    fn type_key(&mut self, key: Key, is_repeat: bool) {
        let Some(prompt) = &mut self.prompt else { return };
        match key.code {
            KeyCode::Char(c) if key.modifiers == KeyModifiers::NONE => self.paste(&c.to_string()),
            KeyCode::Backspace => drop(prompt.text.pop()),
            KeyCode::Esc => self.prompt = None,
            KeyCode::Enter if !is_repeat => {
                let (is_name, text) = (prompt.is_name, prompt.text.trim().to_owned());
                self.prompt = None;
                match (text.is_empty(), is_name) {
                    (true, _) => {}
                    (false, true) => self.effects.push(Effect::SaveAs(text)),
                    (false, false) => self.enter_value(&text),
                }
            }
            _ => {}
        }
    }

    /// Pasted text goes into an open prompt, and otherwise nowhere.
    pub fn paste(&mut self, text: &str) {
        if let Some(prompt) = &mut self.prompt {
            let room = 40usize.saturating_sub(prompt.text.chars().count());
            prompt
                .text
                .extend(printable(text.lines().next().unwrap_or_default()).chars().take(room));
        }
    }

    pub fn lose_focus(&mut self, at: Duration) {
        self.pad.push(PadEvent::FocusLost, at);
        if self.paused {
            self.pad.let_go();
        }
    }
}
