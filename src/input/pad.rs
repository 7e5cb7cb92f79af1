//! Key strokes to the buttons of each tick: a gamepad made out of a terminal.

use std::collections::VecDeque;
use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent};

use super::key::physical;
use super::move_keys::MoveKeys;
use super::{Control, Keyboard, Situation, Stroke};
use crate::sim::{Buttons, Frame, JumpKind};

/// How long a silenced direction lasts on the ground.
const CARRY: Duration = Duration::from_millis(200);
/// How long the advice stays up after a carry has run out.
const ADVICE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug)]
pub enum PadEvent {
    Key(KeyEvent, Option<Control>),
    MouseButton {
        down: bool,
    },
    /// The way to the pointer while the right button is held, and otherwise 0.
    Steer(i8),
    FocusLost,
}

/// Which parts of one tick's buttons are a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "one for each part of the input")]
pub struct Inferred {
    pub run: bool,
    /// On the tick of a press, the press itself. Afterwards, that jump is still held.
    pub jump: bool,
    pub vertical: bool,
    pub dash: bool,
    /// The buttons that were released on this tick only because their keys had stopped repeating.
    pub lapsed: Buttons,
    /// Lapsed buttons that were added to this tick afterwards, to last until a landing.
    pub kept: Buttons,
}

#[derive(Clone, Debug)]
pub struct Pad {
    pub keyboard: Keyboard,
    /// Whether a direction goes on until the player says otherwise.
    pub sticky: bool,
    /// Each event waits here for the first tick that is due after it.
    queue: VecDeque<(Duration, PadEvent)>,
    run: Run,
    steered: i8,
    /// Directions pressed since the last tick. They count for it, however short the press.
    tapped: Buttons,
    hold: Hold,
    /// A press of jump for the next tick, and whether it is inferred.
    press: Option<bool>,
    /// A byte that may be a press: what it would do, and when it came.
    unsure: Option<(Hold, Duration)>,
    /// The direction of the last carry that ran out, and when it did.
    lapsed: Option<(i8, Duration)>,
    moves: MoveKeys,
}

/// What keeps the box running, besides keys that are known to be down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Run {
    Nothing,
    Believed { direction: i8 },
    Carried { direction: i8, until: Duration },
    Sticky { direction: i8 },
    Step { direction: i8, ticks_left: u8 },
}

/// What keeps jump held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hold {
    Nothing,
    Key(KeyCode),
    Mouse,
    Hop { ticks_in_air: u8 },
}

impl Pad {
    pub fn new(keyboard: Keyboard, sticky: bool) -> Self {
        Self {
            keyboard,
            sticky,
            queue: VecDeque::new(),
            run: Run::Nothing,
            steered: 0,
            tapped: Buttons::NONE,
            hold: Hold::Nothing,
            press: None,
            unsure: None,
            lapsed: None,
            moves: MoveKeys::default(),
        }
    }

    pub fn push(&mut self, event: PadEvent, at: Duration) {
        self.queue.push_back((at, event));
    }

    /// The buttons for the coming tick, from the events up to `now`.
    pub fn tick(&mut self, now: Duration, situation: &Situation) -> (Buttons, Inferred) {
        let last = situation.last;
        self.follow_moves(last);
        while let Some(&(at, event)) = self.queue.front().filter(|(at, _)| *at <= now) {
            self.queue.pop_front();
            match event {
                PadEvent::Key(key, control) => self.key(key, control, at, situation),
                PadEvent::MouseButton { down: true } => self.press(Hold::Mouse, false),
                PadEvent::MouseButton { down: false } if self.hold == Hold::Mouse => {
                    self.hold = Hold::Nothing;
                }
                PadEvent::MouseButton { down: false } => {}
                PadEvent::Steer(direction) => {
                    self.steered = direction;
                    self.run = Run::Nothing;
                }
                PadEvent::FocusLost => {
                    self.keyboard.forget_keys();
                    self.end_beliefs();
                }
            }
        }
        self.lapsed = self.lapsed.filter(|&(_, since)| now < since + ADVICE);
        let was_jump_believed = matches!(self.hold, Hold::Key(_));
        let was_run_believed = matches!(self.run, Run::Believed { .. } | Run::Carried { .. });
        let (jump, jump_inferred) = self.jump_button(now, situation);
        let (run, run_inferred) = self.run_buttons(now, last);
        let (moves, inferred) = self.moves.tick(now, run, &self.keyboard, situation);
        let lapsed_jump = last.buttons.jump_only().when(was_jump_believed && jump == Buttons::NONE);
        let lapsed_run = Buttons::towards(last.buttons.direction())
            .when(was_run_believed && run == Buttons::NONE);
        let lapsed = (lapsed_jump | lapsed_run).when(!self.keyboard.has_releases());
        (
            run | jump | moves,
            Inferred { run: run_inferred, jump: jump_inferred, lapsed, ..inferred },
        )
    }

    /// A direction that nobody is known to hold follows what the body has just done.
    fn follow_moves(&mut self, last: &Frame) {
        let events = last.events;
        if matches!(self.run, Run::Believed { .. }) {
            return;
        }
        if events.respawned || events.grabbed_ladder {
            self.run = Run::Nothing;
        }
        if let Run::Carried { direction, .. } | Run::Sticky { direction } = &mut self.run
            && events.jumped == Some(JumpKind::Wall)
        {
            *direction = -(last.state.wall.jumped_from as i8);
        }
    }

    fn key(
        &mut self,
        event: KeyEvent,
        control: Option<Control>,
        at: Duration,
        situation: &Situation,
    ) {
        let last = situation.last;
        let stroke = self.keyboard.stroke(event, control, at);
        let Some(stroke) = stroke.filter(|&stroke| stroke != Stroke::Release) else { return };
        if let Some((hold, _)) = self.unsure.take().filter(|_| stroke != Stroke::Repeat) {
            self.press(hold, true);
        }
        if let Run::Believed { direction } = self.run {
            self.run = Run::Carried { direction, until: at + CARRY };
        }
        let Some(control) = control else { return };
        let key = physical(event.code);
        if matches!(control, Control::Up | Control::UpOrJump) && situation.uses_up() {
            self.moves.press_vertical(1, key, at);
        } else if last.state.is_climbing() && control != Control::Sprint {
            // Any other key ends a tap of up or down, so that the body can step or jump off.
            self.moves.end_vertical();
        }
        match situation.meaning(control) {
            Control::Up | Control::UpOrJump => {}
            Control::Dash => self.moves.press_dash(stroke),
            Control::Sprint => self.moves.press_sprint(stroke),
            Control::Run(direction) => {
                self.run = if self.sticky {
                    Run::Sticky { direction }
                } else {
                    Run::Believed { direction }
                };
                self.tapped = self.tapped | Buttons::towards(direction);
                self.lapsed = None;
            }
            Control::Step(direction) => {
                self.run = Run::Step { direction, ticks_left: situation.step_ticks() }
            }
            Control::Stop => self.stop_or_down(key, stroke, at, situation),
            Control::Hop
                if stroke == Stroke::Press
                    && last.state.is_jumping()
                    && last.buttons.holds_jump() =>
            {
                self.hold = Hold::Nothing;
            }
            Control::Jump | Control::Hop => {
                let hop = Hold::Hop { ticks_in_air: 0 };
                let hold = if control == Control::Hop { hop } else { Hold::Key(key) };
                match stroke {
                    Stroke::Press => self.press(hold, false),
                    Stroke::Unsure => self.unsure = Some((hold, at)),
                    Stroke::Repeat | Stroke::Release => {}
                }
            }
        }
    }

    /// The key both stops the run and is down. A player with one key at a time cannot mean both.
    fn stop_or_down(&mut self, key: KeyCode, stroke: Stroke, at: Duration, situation: &Situation) {
        let is_real = self.keyboard.has_releases();
        let is_running = self.run != Run::Nothing;
        let is_for_a_move = !situation.last.state.grounded && situation.uses_down_in_the_air();
        let is_second_press = self.moves.vertical() < 0 && stroke == Stroke::Press;
        let only_stops = !is_real && is_running && (!is_for_a_move || is_second_press);
        if !only_stops && situation.uses_down() {
            self.moves.press_vertical(-1, key, at);
        } else {
            self.moves.end_vertical();
            self.keyboard.forget_directions();
        }
        if is_real || only_stops {
            self.run = Run::Nothing;
        }
    }

    fn press(&mut self, hold: Hold, inferred: bool) {
        (self.hold, self.press) = (hold, Some(inferred));
    }

    fn jump_button(&mut self, now: Duration, situation: &Situation) -> (Buttons, bool) {
        let last = situation.last;
        // An extra jump is better than a lost one, so waiting ends as soon as there is a floor or a
        // wall. If the buffer would have caught the press, it ends a tick sooner, so that it does.
        let patience = self.keyboard.repeats.patience();
        let is_due = |&mut (_, at): &mut (Hold, Duration)| {
            let age = now.saturating_sub(at);
            age >= patience || situation.has_foothold() || situation.buffers_to_landing(age)
        };
        if let Some((hold, _)) = self.unsure.take_if(is_due) {
            self.press(hold, true);
        }
        if let Some(inferred) = self.press.take() {
            return (last.buttons.fresh_jump(), inferred);
        }
        let buffered = last.state.buffer_left > 0;
        let (held, inferred) = match &mut self.hold {
            Hold::Nothing => (false, false),
            Hold::Mouse => (true, false),
            Hold::Hop { ticks_in_air } => {
                *ticks_in_air += u8::from(*ticks_in_air > 0 || last.events.jumped.is_some());
                (
                    if *ticks_in_air == 0 {
                        buffered
                    } else {
                        *ticks_in_air < situation.hop_ticks()
                    },
                    false,
                )
            }
            Hold::Key(_) if self.keyboard.has_releases() => (
                [Control::Jump, Control::UpOrJump]
                    .into_iter()
                    .any(|control| self.keyboard.is_down(control)),
                false,
            ),
            Hold::Key(key) if self.keyboard.repeats.is_silenced(*key) => {
                (buffered || last.state.is_jumping(), true)
            }
            Hold::Key(_) => {
                self.keyboard.repeats.held(now).map_or((false, false), |(_, sure)| (true, !sure))
            }
        };
        if !held {
            self.hold = Hold::Nothing;
            return (Buttons::NONE, false);
        }
        (last.buttons.jump_only(), inferred)
    }

    fn run_buttons(&mut self, now: Duration, last: &Frame) -> (Buttons, bool) {
        let tapped = std::mem::take(&mut self.tapped);
        if self.steered != 0 {
            return (Buttons::towards(self.steered), false);
        }
        let real = self.keyboard.has_releases();
        let believed = self.keyboard.repeats.held(now);
        let (direction, inferred) = match &mut self.run {
            Run::Sticky { direction } if self.sticky => (*direction, false),
            Run::Step { direction, ticks_left: ticks_left @ 1.. } => {
                *ticks_left -= 1;
                (*direction, false)
            }
            Run::Believed { direction } if !real && believed.is_some() => {
                (*direction, tapped == Buttons::NONE && believed.is_some_and(|(_, sure)| !sure))
            }
            Run::Carried { direction, until } if !real => {
                let is_mid_move = last.state.is_dashing() || self.moves.vertical() != 0;
                if !last.state.has_footing() || last.state.buffer_left > 0 || is_mid_move {
                    *until = now + CARRY;
                }
                if now <= *until {
                    (*direction, true)
                } else {
                    self.lapsed = Some((*direction, now));
                    (0, false)
                }
            }
            _ => (0, false),
        };
        if direction != 0 {
            return (Buttons::towards(direction), inferred);
        }
        self.run = Run::Nothing;
        let down =
            [-1, 1].into_iter().filter(|&direction| self.keyboard.is_down(Control::Run(direction)));
        (down.map(Buttons::towards).fold(tapped, |all, one| all | one), false)
    }

    /// The direction whose carry has just run out, which surprises a player who still holds the key.
    pub fn lapsed_carry(&self) -> Option<i8> {
        self.lapsed.map(|(direction, _)| direction)
    }

    /// Whether the run button is on, where it has to toggle.
    pub fn is_sprint_toggled(&self) -> bool {
        self.moves.is_sprint_toggled()
    }

    /// Ends everything that is only believed or carried, and drops waiting presses.
    pub fn let_go(&mut self) {
        for (at, event) in std::mem::take(&mut self.queue) {
            match event {
                PadEvent::Key(key, control) => drop(self.keyboard.stroke(key, control, at)),
                PadEvent::FocusLost => self.keyboard.forget_keys(),
                PadEvent::Steer(direction) => self.steered = direction,
                PadEvent::MouseButton { .. } => {}
            }
        }
        self.end_beliefs();
    }

    fn end_beliefs(&mut self) {
        (self.run, self.tapped, self.hold) = (Run::Nothing, Buttons::NONE, Hold::Nothing);
        (self.press, self.unsure, self.lapsed) = (None, None, None);
        self.moves.let_go();
    }
}
