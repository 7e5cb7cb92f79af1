//! This module runs blind comparisons. In each, the user plays two sets of parameters (two "feels") without
//! knowing which is which, and votes for one. The feels are applied only temporarily, so the user's own
//! parameters do not change.

mod rounds;

pub use rounds::{Blind, ROUNDS, Side};

use super::editor::Editor;
use super::screen::Screen;
use super::session::Session;
use super::{Layer, Offer, Overlay, Play, Setup, View};
use crate::formats::FormatError;
use crate::input::Action;
use crate::sim::{Buttons, Controller};

/// The comparisons that have been started since this level was opened. Only the last one can still be in
/// progress.
#[derive(Default)]
pub struct Comparisons(Vec<Blind>);

/// Chooses the two feels to compare. If the current parameters differ from the saved preset, those two are
/// compared. Otherwise the current parameters are compared with those of the ghost (the second player that
/// the user can pin). If there is no ghost that differs, tells the user and returns `None`.
pub(super) fn sides_to_compare(play: &mut Play) -> Option<[Side; 2]> {
    let numbers = play.tuning().numbers();
    let own = numbers.in_play();
    if own != numbers.base {
        return Some([Side::new("saved", numbers.base), Side::new("tweak", own)]);
    }
    let ghost = play.ghost().map(|ghost| ghost.numbers().in_play()).filter(|&ghost| ghost != own);
    if ghost.is_none() {
        play.say(play.with_keys(
            "Nothing to compare yet. Move a slider, or press {pin_ghost} and then switch preset",
        ));
    }
    Some([Side::new(numbers.preset, own), Side::new("B", ghost?)])
}

impl Comparisons {
    /// The latest comparison, whether or not it is over.
    pub fn last(&self) -> Option<&Blind> {
        self.0.last()
    }

    pub(super) fn under_way(&self) -> Option<&Blind> {
        self.last().filter(|blind| !blind.is_over())
    }

    /// The result and the rounds of every comparison, as lines for a recording.
    pub(super) fn log(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|blind| blind.report().into_iter().chain(blind.log()))
    }

    pub(super) fn begin(
        &mut self,
        sides: [Side; 2],
        seed: u64,
        editor: &mut Editor,
        session: &mut Session,
    ) -> Result<(), FormatError> {
        let play = &mut session.play;
        for side in &sides {
            let controller =
                Controller::new(side.params).map_err(|error| FormatError::new(None, error))?;
            Setup::new(controller, play.setup().level.clone())?;
        }
        editor.close(play);
        play.take_over();
        session.screen.show(View::World);
        self.0.push(Blind::new(sides, seed, play.timeline().cursor()));
        self.begin_turn(session);
        Ok(())
    }

    /// Handles `action` during a comparison. Returns false if the rest of the lab should handle the action
    /// instead.
    pub(super) fn act(&mut self, action: Action, session: &mut Session) -> bool {
        match action {
            _ if self.under_way().is_none() => return false,
            Action::Respawn
            | Action::Sticky
            | Action::Quit
            | Action::Interrupt
            | Action::Suspend => return false,
            Action::Preset(_) => self.end_turn(session, Blind::switch),
            Action::Close => session.screen.open(Overlay::Offer(Offer::EndBlind)),
            // Ignore every other command, since it could reveal which feel is being played.
            _ => {}
        }
        true
    }

    /// Records the user's vote for this round. An `index` of 0 or 1 votes for the first or the second feel,
    /// and 2 means that the user felt no difference.
    pub(super) fn vote(&mut self, index: usize, session: &mut Session) {
        if index > 2 {
            return;
        }
        if self.under_way().is_some_and(Blind::can_choose) {
            self.end_turn(session, |blind, tick| blind.choose((index < 2).then_some(index), tick));
        } else {
            session.play.say("Play both feels before you choose");
        }
    }

    pub(super) fn end(&mut self, session: &mut Session) {
        if self.under_way().is_some() {
            self.end_turn(session, |blind, _| blind.end());
        }
    }

    /// Discards all comparisons. It is called when the user switches level, since the comparisons refer to
    /// ticks played on the old level.
    pub(super) fn forget(&mut self, screen: &mut Screen) {
        if !std::mem::take(&mut self.0).is_empty() {
            screen.show(View::World);
        }
    }

    /// After each tick, records whether the user gave any input, and shows a message if the player reached
    /// the goal.
    pub(super) fn watch(&mut self, play: &mut Play) {
        let frame = *play.timeline().frame();
        if frame.buttons.without(Buttons::RESPAWN) != Buttons::NONE {
            self.0.last_mut().into_iter().for_each(Blind::note_input);
        }
        if frame.events.reached_goal {
            play.say("You reached the goal");
        }
    }

    fn end_turn(&mut self, session: &mut Session, go_on: impl FnOnce(&mut Blind, usize)) {
        let Some(blind) = self.0.last_mut() else { return };
        let outlook = session.play.outlook();
        let presses: Vec<_> = outlook.presses_since(blind.turn_start()).collect();
        blind.count(outlook.since(blind.turn_start()), &presses);
        go_on(blind, session.play.timeline().cursor());
        self.begin_turn(session);
    }

    /// Applies the feel that is to be played next, and respawns the player. If the comparison is over,
    /// restores the user's own parameters instead, respawns the player and shows the result.
    fn begin_turn(&self, Session { play, screen }: &mut Session) {
        let params = self.under_way().map_or(play.tuning().numbers().own, Blind::params);
        let outcome = play.borrow_numbers(params);
        play.clear_notice();
        play.warn_if_refused(outcome);
        play.respawn();
        if self.under_way().is_none() {
            screen.show(View::Outcome);
            screen.set_layer(Layer::Mishaps, true);
        }
    }
}
