//! Passes each tick and each key event to the part of the lab that handles it.

use std::time::Duration;

use crossterm::event::{KeyEvent, KeyEventKind};

use super::editor::Brush;
use super::picker::Picker;
use super::{Effect, Lab, Layer, Offer, Overlay, Purpose, Slider, View, blind, questions};
use crate::input::{Action, Context, Key, Scope, foreign_letter};

impl Lab {
    /// Plays the tick that is due at `now`, unless the lab is paused. `pointer_x` is the mouse's x coordinate
    /// in the level, in tiles.
    pub fn tick(&mut self, now: Duration, pointer_x: f32) {
        if self.transport().is_paused() {
            return;
        }
        self.mouse.chase(pointer_x, now, &mut self.session.play);
        self.session.play.tick(now.saturating_sub(self.settings().input_delay()));
        self.catch_up();
    }

    pub fn key(&mut self, event: KeyEvent, at: Duration) {
        if !(event.kind == KeyEventKind::Press && self.choose_by_number(Key::from(event))) {
            self.look_up_key(event, at);
        }
        self.catch_up();
    }

    /// Inserts pasted text into the open prompt or search box. If neither is open, the text is ignored.
    pub fn paste(&mut self, text: &str) {
        self.session.screen.insert(text);
    }

    fn look_up_key(&mut self, event: KeyEvent, at: Duration) {
        let key = Key::from(event);
        let bindings = &self.preferences.in_use.bindings;
        let contexts = self.session.screen.contexts(self.editor.is_open());
        let resolved = self.alphabet.resolve(bindings, contexts, key);
        let command = bindings.command(contexts, resolved);
        let control = bindings.control(contexts, resolved).filter(|_| !self.editor.is_open());
        self.session.play.key(event, control, at);

        let typed = key.code.as_char().filter(|_| key.modifiers.is_empty());
        let brush =
            typed.and_then(Brush::with_symbol).filter(|_| contexts.contains(&Context::Editor));
        if let Some(brush) = brush {
            return self.editor.choose(brush);
        }
        let screen = &mut self.session.screen;
        match (event.kind, command) {
            (KeyEventKind::Release, _) => {}
            (KeyEventKind::Repeat, Some(command)) if !command.repeats => {}
            (_, Some(command)) => self.act(command.action, at),
            (_, None) if contexts.last() == Some(&Context::Prompt) => {
                screen.insert(&String::from_iter(typed));
            }
            (_, None) => {
                if let Some(letter) = foreign_letter(key) {
                    screen.open(Overlay::Offer(Offer::Quit { letter }));
                }
            }
        }
    }

    /// While the lab shows a numbered list, a digit key chooses an item from the list. Returns whether `key`
    /// was used in that way.
    fn choose_by_number(&mut self, key: Key) -> bool {
        let digit = key.code.as_char().and_then(|typed| typed.to_digit(10));
        let Some(index) = digit.and_then(|digit| (digit as usize).checked_sub(1)) else {
            return false;
        };
        if self.screen().overlay().is_some() {
            return questions::reply(index, &mut self.session, &mut self.effects);
        }
        if self.blind().is_some() {
            self.comparisons.vote(index, &mut self.session);
            return true;
        }
        let diagnosis =
            self.findings().diagnosis().filter(|_| self.screen().view() == View::Diagnosis);
        if let Some(symptom) = diagnosis.and_then(|shown| shown.symptoms.get(index)).cloned() {
            self.session.play.try_remedy(symptom.complaint, &symptom.remedy);
            self.session.screen.show(View::World);
            return true;
        }
        self.course.take_guess(index, &mut self.session.play)
    }

    /// Performs `action`. The open overlay, the lesson and a blind comparison each get a chance to intercept
    /// the action first, in that order.
    pub(super) fn act(&mut self, action: Action, at: Duration) {
        if let Some(overlay) = self.session.screen.take_overlay_for(action) {
            if action == Action::Accept {
                overlay.accept(self, at);
            }
            return;
        }
        if self.course.act(action, &mut self.session, &mut self.effects)
            || self.comparisons.act(action, &mut self.session)
        {
            return;
        }
        if !matches!(action, Action::Move(_)) {
            self.split_drag();
        }
        if action.needs_play() {
            self.editor.close(&mut self.session.play);
        }
        if let Some(effect) = effect_of(action) {
            self.effects.push(effect);
        } else if !self.session.screen.act(action, &mut self.session.play) {
            self.act_on_parts(action, at);
        }
    }

    fn act_on_parts(&mut self, action: Action, at: Duration) {
        let selected = self.screen().selected();
        let Self { session, editor, .. } = self;
        match action {
            Action::Edit(edit) => editor.act(edit, session),
            Action::Editor if editor.is_open() => {
                editor.close(&mut session.play);
                session.play.resume();
            }
            Action::Editor => editor.open(session),
            Action::Learn => self.begin_lesson(None),
            Action::Blind => {
                if let Some(sides) = blind::sides_to_compare(&mut session.play) {
                    let outcome = self.begin_blind(sides, at.subsec_nanos().into());
                    self.session.play.warn_if_refused(outcome);
                }
            }
            Action::Select(steps) | Action::Pick(steps) => selected.select_further(self, steps),
            Action::Adjust(steps) => selected.adjust(self, steps),
            Action::Reset => selected.reset(self),
            Action::TypeValue if matches!(selected, Slider::Group(_)) => selected.adjust(self, 1),
            Action::TypeValue => session.ask(Purpose::Value(selected)),
            Action::SaveAs => session.ask(Purpose::PresetName),
            Action::Find(scope) => {
                session.play.let_go();
                match scope {
                    Scope::Presets => {
                        self.show(Overlay::Picker(Picker::of(self, scope, Vec::new())));
                    }
                    Scope::Everything | Scope::Levels => {
                        self.effects.push(Effect::ListLevels(scope));
                    }
                }
            }
            Action::Zoom(zoom) => {
                session.screen.set_layer(Layer::WholeRoom, false);
                self.preferences.in_use.zoom = zoom;
            }
            Action::Help => session.screen.toggle_help(editor.is_open()),
            Action::Close => {
                editor.drop_anchor();
                session.screen.show(View::World);
                session.play.dismiss_notices();
            }
            _ => {
                let character = self.game.character(session.play.tuning());
                let report = self.jobs.best_report(session.play.setup(), &character);
                session.play.act(action, at, report, &mut self.preferences.in_use);
            }
        }
    }
}

/// Some actions, such as saving and quitting, are carried out entirely outside the lab. For such an action,
/// returns the `Effect` that requests it.
fn effect_of(action: Action) -> Option<Effect> {
    match action {
        Action::Level(direction) => Some(Effect::SwitchLevel(direction)),
        Action::Save => Some(Effect::Save),
        Action::SaveRun => Some(Effect::SaveRun),
        Action::Apply => Some(Effect::PreviewApply),
        Action::Quit | Action::Interrupt => Some(Effect::Quit),
        Action::Suspend => Some(Effect::Suspend),
        _ => None,
    }
}
