//! Keys, routed to what they do.

use std::time::Duration;

use crossterm::event::{KeyEvent, KeyEventKind};

use crate::formats::FormatError;
use crate::input::{Action, Context, Control, Key, foreign_letter};
use crate::lab::editor::Brush;
use crate::lab::screen::Gesture;
use crate::lab::{
    Detail, Effect, HelpPage, Knob, Lab, Layer, Offer, Overlay, Prompt, Purpose, Source, View,
};

impl Lab {
    pub fn key(&mut self, event: KeyEvent, at: Duration) {
        let key = Key::from(event);
        if event.kind == KeyEventKind::Press && self.choose_by_number(key) {
            return;
        }
        let bindings = &self.settings.bindings;
        let contexts = self.session.screen.contexts();
        let resolved = self.alphabet.resolve(bindings, contexts, key);
        let command = bindings.command(contexts, resolved);
        let is_editing = contexts.contains(&Context::Editor);
        let control = bindings.control(contexts, resolved).filter(|_| self.editor().is_none());
        self.session.transport.key(event, control, at, self.session.in_play.setup());
        let brush = Brush::all().find(|brush| {
            is_editing && key.modifiers.is_empty() && key.code.as_char() == Some(brush.symbol())
        });
        if let Some(brush) = brush {
            return self.choose_brush(brush);
        }
        match (event.kind, command) {
            (KeyEventKind::Release, _) => {}
            (KeyEventKind::Repeat, Some(command)) if !command.repeats => {}
            (_, Some(command)) => self.act(command.action, at),
            (_, None) => self.unbound_key(key),
        }
    }

    /// While the lab shows a numbered list, the digits choose from it. Says whether `key` did.
    fn choose_by_number(&mut self, key: Key) -> bool {
        let digit = key.code.as_char().and_then(|typed| typed.to_digit(10));
        let Some(index) = digit.and_then(|digit| (digit as usize).checked_sub(1)) else {
            return false;
        };
        if self.session.screen.overlay().is_some() {
            return self.reply(index);
        }
        if self.blind().is_some() {
            self.vote(index);
            return true;
        }
        self.take_guess(index) || self.try_listed_remedy(index)
    }

    fn unbound_key(&mut self, key: Key) {
        let typed = key.code.as_char().filter(|_| key.modifiers.is_empty());
        if typed.is_some_and(|typed| self.session.screen.insert(&typed.to_string())) {
            return;
        }
        let is_typing = self.session.screen.contexts().last() == Some(&Context::Prompt);
        if let Some(letter) = foreign_letter(key).filter(|_| !is_typing) {
            self.session.screen.open(Overlay::Offer(Offer::Quit { letter }));
        }
    }

    /// Pasted text goes into an open prompt, and otherwise nowhere.
    pub fn paste(&mut self, text: &str) {
        self.session.screen.insert(text);
    }

    pub fn lose_focus(&mut self, at: Duration) {
        self.end_chase(at);
        self.session.screen.set_gesture(Gesture::None);
        self.session.transport.lose_focus(at);
    }

    pub(super) fn act(&mut self, action: Action, at: Duration) {
        // An offer gets in nobody's way: play goes on under it, and any other command closes it.
        let is_offering = matches!(self.session.screen.overlay(), Some(Overlay::Offer(_)));
        if is_offering && !matches!(action, Action::Accept | Action::Close | Action::Move(_)) {
            self.session.screen.take_overlay();
        }
        // A diff is of the numbers as they were, so a command that might change them closes it.
        let is_previewing = matches!(self.session.screen.overlay(), Some(Overlay::Preview(_)));
        if is_previewing
            && !matches!(
                action,
                Action::Accept | Action::Close | Action::Move(_) | Action::Select(_)
            )
        {
            self.session.screen.take_overlay();
        }
        if self.lesson.is_some() && self.act_in_lesson(action) {
            return;
        }
        let is_answer = is_offering && matches!(action, Action::Accept | Action::Close);
        if self.blind().is_some() && !is_answer && self.act_blind(action) {
            return;
        }
        if !matches!(action, Action::Move(_)) {
            self.session.screen.split_drag();
        }
        if action.needs_play() {
            self.leave_editor();
        }
        match action {
            Action::Edit(edit) => self.edit(edit),
            Action::Editor => self.toggle_editor(),
            Action::Metrics => self.session.screen.toggle_view(View::Metrics),
            Action::Diagnose => self.session.screen.toggle_view(View::Diagnosis),
            Action::Blind => self.compare_blind(at),
            Action::Mishaps => self.toggle_mishaps(),
            Action::HardestJump => self.go_to_hardest_jump(),
            Action::Move(Control::Sprint) if !self.controller().params().has_sprint() => {
                self.say("The run button is off in this preset. Turn it on under Run button in the panel");
            }
            Action::Move(_) => {}
            Action::Respawn => self.respawn(),
            Action::Sticky => self.toggle_sticky(),
            Action::Select(steps) | Action::Pick(steps) => self.scroll(steps),
            Action::Adjust(steps) => self.adjust(steps),
            Action::Fold => self.fold(self.session.screen.selected()),
            Action::TypeValue => match self.session.screen.selected() {
                _ if self.session.screen.is_covered() => self.turn_help_page(),
                Knob::Group(_) => self.adjust(1),
                knob => self.ask(Purpose::Value(knob)),
            },
            Action::Reset => self.reset(),
            Action::Undo => self.undo(),
            Action::Preset(direction) => self.switch_preset(direction),
            Action::Level(direction) => self.effects.push(Effect::SwitchLevel(direction)),
            Action::Save => self.effects.push(Effect::Save),
            Action::Apply => self.effects.push(Effect::PreviewApply),
            Action::SaveAs => self.ask(Purpose::PresetName),
            Action::Pause => self.toggle_pause(),
            Action::TickForward => self.step_forward(),
            Action::TickBack => self.rewind(at),
            Action::TakeOff(direction) => self.wind_to_take_off(direction),
            Action::Loop => self.toggle_loop(),
            Action::SaveRun => self.effects.push(Effect::SaveRun),
            Action::Charts => self.session.screen.toggle_view(View::Charts),
            Action::Euler => self.toggle_euler(),
            Action::Arcs => self.session.screen.toggle_layer(Layer::Arcs),
            Action::Timing => self.session.screen.toggle_view(View::Timing),
            Action::PinGhost => self.toggle_ghost(),
            Action::SwapGhost => self.swap_ghost(),
            Action::Forgiveness => self.toggle_forgiveness(),
            Action::Reach => self.toggle_reach(),
            Action::PlayRoute => self.play_route(),
            Action::Zoom(zoom) => {
                self.session.screen.set_layer(Layer::WholeRoom, false);
                self.settings.zoom = zoom;
            }
            Action::FullWindow => self.toggle_panels(Layer::FullWindow, action),
            Action::WholeRoom => self.toggle_panels(Layer::WholeRoom, action),
            Action::Find(scope) => self.open_picker(scope),
            Action::Learn => self.begin_lesson(None),
            Action::Help => self.toggle_help(),
            Action::Quit | Action::Interrupt => self.effects.push(Effect::Quit),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Close => self.close(),
            Action::Accept => self.accept(at),
            Action::Erase => self.session.screen.erase(1),
            Action::EraseAll => self.session.screen.erase(usize::MAX),
        }
    }

    /// Scrolls the help or a picker if one is open, and otherwise moves the selection.
    pub(super) fn scroll(&mut self, steps: i32) {
        if !self.session.screen.scroll_overlay(steps) {
            let selected = self.session.screen.selected();
            if selected.steps_out(self, steps) {
                self.session.screen.reveal(Detail::Everything);
            }
            self.session.screen.select(selected.stepped(self, steps));
        }
    }

    pub(super) fn ask(&mut self, purpose: Purpose) {
        self.session.transport.let_go();
        self.session.screen.open(Overlay::Prompt(Prompt::new(purpose)));
    }

    fn accept(&mut self, at: Duration) {
        match self.session.screen.take_overlay() {
            Some(Overlay::Prompt(mut prompt)) => {
                if let Err(error) = self.answer(prompt.purpose, prompt.text.trim()) {
                    prompt.error = Some(error.cause().to_owned());
                    self.session.screen.open(Overlay::Prompt(prompt));
                }
            }
            Some(Overlay::Offer(Offer::Quit { .. })) => self.effects.push(Effect::Quit),
            Some(Overlay::Offer(Offer::EndBlind)) => self.end_blind(),
            Some(Overlay::Offer(Offer::Restore(text))) => self.restore_tweaks(&text),
            Some(Overlay::Offer(Offer::Moves { missing, preset })) => {
                self.get_moves(&missing, preset.as_deref());
            }
            Some(Overlay::Offer(Offer::StartWith(preset))) => {
                self.effects.push(Effect::StartWith(preset));
            }
            Some(Overlay::Preview(preview)) => {
                self.effects.extend(preview.can_write.then_some(Effect::WriteApply));
            }
            Some(Overlay::Picker(picker)) => self.choose(picker, at),
            Some(Overlay::Help(_) | Overlay::Offer(Offer::Question(_))) | None => {}
        }
    }

    fn answer(&mut self, purpose: Purpose, text: &str) -> Result<(), FormatError> {
        if text.is_empty() {
            return Ok(());
        }
        match purpose {
            Purpose::Value(knob) => {
                let value = knob.parse(text).map_err(|error| FormatError::new(None, error))?;
                self.undoably(knob, |lab| lab.turn(knob, value))
            }
            Purpose::PresetName if self.lesson.is_some() => self.finish_lesson(text),
            Purpose::PresetName => {
                self.session.tuning.check_name_is_free(text)?;
                self.effects.push(Effect::SaveAs(text.to_owned()));
                Ok(())
            }
        }
    }

    /// Closes the overlay, or else whatever hides the world.
    fn close(&mut self) {
        if self.session.screen.take_overlay().is_none() {
            self.set_anchor(None);
            self.session.screen.show(View::World);
            self.session.notices.clear();
            self.session.notices.mend(Source::Saving);
        }
    }

    fn toggle_help(&mut self) {
        if self.session.screen.take_overlay().is_none() {
            // The short page has only the keys of play. The long one starts with the editor's.
            let has_every_key = self.editor().is_some();
            self.session.screen.open(Overlay::Help(HelpPage { has_every_key, scroll: 0 }));
        }
    }

    fn turn_help_page(&mut self) {
        let has_every_key = matches!(self.session.screen.overlay(), Some(Overlay::Help(page)) if !page.has_every_key);
        let page = HelpPage { has_every_key, scroll: 0 };
        self.session.screen.open(Overlay::Help(page));
    }

    /// Gives the world the whole window by way of `layer`, or brings the panels back.
    fn toggle_panels(&mut self, layer: Layer, action: Action) {
        let was_on = self.session.screen.shows(layer);
        self.session.screen.show_panels();
        self.session.screen.set_layer(layer, !was_on);
        self.session.screen.show(View::World);
        if !was_on {
            self.say(format!("{} brings the panels back", self.key_for(action)));
        }
    }

    fn toggle_euler(&mut self) {
        let is_showing =
            self.session.screen.view() == View::Charts && self.session.screen.shows(Layer::Euler);
        self.session.screen.set_layer(Layer::Euler, !is_showing);
        self.session.screen.show(View::Charts);
    }

    fn toggle_reach(&mut self) {
        self.session.screen.toggle_layer(Layer::Reach);
        self.say(if self.session.screen.shows(Layer::Reach) {
            "Floors: ✓ reached by the search, × no way found, ? out of budget"
        } else {
            "Floor marks are off"
        });
    }

    fn toggle_mishaps(&mut self) {
        self.session.screen.toggle_layer(Layer::Mishaps);
        self.say(if self.session.screen.shows(Layer::Mishaps) {
            "In this run: † a death, ! a press of jump that did nothing"
        } else {
            "Deaths and lost presses are no longer marked"
        });
    }

    fn toggle_sticky(&mut self) {
        self.session.transport.toggle_sticky();
        if self.session.transport.pad().sticky {
            let stop = self.key_for(Action::Move(Control::Stop));
            self.say(format!(
                "Sticky running: a direction lasts until {stop} or the other direction"
            ));
        } else {
            self.say("Sticky running is off");
        }
    }
}
