//! The mouse: running, jumping, sliding and scrubbing.

use std::time::Duration;

use crossterm::event::{MouseButton, MouseEventKind};

use crate::input::{Action, Edit};
use crate::lab::editor::{Brush, Place};
use crate::lab::screen::{Chase, Gesture};
use crate::lab::{Detail, Knob, Lab, View};

/// What is under the mouse.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum UnderMouse {
    World,
    Knob(Knob),
    Slider(Knob),
    MoreSliders,
    Strip {
        tick: usize,
    },
    Brush(Brush),
    /// A line of the picker, counted from its first match.
    Line(usize),
    #[default]
    Nothing,
}

/// Where the mouse is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    pub target: UnderMouse,
    pub column: u16,
    /// How far its column is along the sliders, from 0 to 1.
    pub along_slider: f32,
    /// The tile of the world that is nearest to it.
    pub tile: Place,
    /// How many tiles it is from the left of the view.
    pub across: f32,
    /// Whether Ctrl, Alt or Shift is held.
    pub is_modified: bool,
}

impl Lab {
    pub fn mouse(&mut self, kind: MouseEventKind, pointer: Pointer, at: Duration) {
        let Pointer { target, column, .. } = pointer;
        let is_on_map = target == UnderMouse::World
            && self.editor().is_some()
            && self.session.screen.view() == View::World;
        let is_other =
            |button| self.session.screen.dragging_button().is_some_and(|own| own != button);
        match kind {
            MouseEventKind::Up(MouseButton::Right) if self.session.screen.chase().is_some() => {
                self.end_chase(at);
            }
            // A drag belongs to the button that began it.
            MouseEventKind::Down(button) | MouseEventKind::Up(button) if is_other(button) => {}
            MouseEventKind::Down(button) if is_on_map => {
                self.session.screen.set_gesture_button(button);
                self.begin_drag(pointer.tile, button == MouseButton::Right, pointer.is_modified);
            }
            MouseEventKind::Down(MouseButton::Left) => {
                self.session.screen.set_gesture_button(MouseButton::Left);
                self.click(target, column, at);
                self.drag(pointer);
            }
            MouseEventKind::Down(MouseButton::Right) if target == UnderMouse::World => {
                self.session.screen.set_chase(Some(Chase { across: pointer.across, direction: 0 }));
            }
            MouseEventKind::Drag(_) => {
                let moved = self
                    .session
                    .screen
                    .chase()
                    .map(|chase| Chase { across: pointer.across, ..chase });
                self.session.screen.set_chase(moved);
                self.drag(pointer);
            }
            MouseEventKind::Up(button) => {
                if let Gesture::Outline(brush) = self.session.screen.gesture() {
                    self.finish_stroke(brush);
                }
                self.session.screen.set_gesture(Gesture::None);
                if button == MouseButton::Left {
                    self.session.transport.mouse_button(false, at, self.session.in_play.setup());
                }
            }
            MouseEventKind::ScrollUp => self.wheel(target, -1),
            MouseEventKind::ScrollDown => self.wheel(target, 1),
            _ => {}
        }
    }

    /// Runs towards the pointer while the right button is held. The camera moves under a still mouse,
    /// so this is worked out on every tick.
    pub(super) fn chase_pointer(&mut self, now: Duration) {
        /// The box stops this near to the pointer, in tiles.
        const NEAR: f32 = 0.6;
        let Some(chase) = self.session.screen.chase() else { return };
        let ahead = self.session.camera.corner()[0] + chase.across - self.frame().state.x;
        let direction = if ahead.abs() < NEAR { 0 } else { ahead.signum() as i8 };
        if direction != chase.direction {
            self.session.screen.set_chase(Some(Chase { direction, ..chase }));
            self.session.transport.steer(direction, now);
        }
    }

    pub(super) fn end_chase(&mut self, at: Duration) {
        if self.session.screen.chase().is_some() {
            self.session.screen.set_chase(None);
            self.session.transport.steer(0, at);
        }
    }

    fn click(&mut self, target: UnderMouse, column: u16, at: Duration) {
        self.session.screen.set_gesture(Gesture::None);
        match target {
            UnderMouse::Brush(brush) => self.choose_brush(brush),
            UnderMouse::Line(line) => {
                self.session.screen.picker().into_iter().for_each(|picker| picker.point_at(line));
                self.act(Action::Accept, at);
            }
            UnderMouse::World if self.editor().is_some() => {}
            UnderMouse::World => {
                self.session.transport.mouse_button(true, at, self.session.in_play.setup());
            }
            UnderMouse::Knob(knob @ Knob::Group(_)) => self.fold(knob),
            UnderMouse::Slider(knob @ Knob::Group(_)) => {
                self.session.screen.select(knob);
                self.adjust(1);
            }
            UnderMouse::Knob(knob) => self.session.screen.select(knob),
            UnderMouse::Slider(knob) => {
                self.session.screen.select(knob);
                self.session.screen.set_gesture(Gesture::Slide { has_changed: false });
            }
            UnderMouse::Strip { tick } => {
                self.session.screen.set_gesture(Gesture::Scrub { column, tick });
            }
            UnderMouse::MoreSliders => self.session.screen.reveal(Detail::Everything),
            UnderMouse::Nothing => {}
        }
    }

    fn drag(&mut self, Pointer { column, along_slider, tile, .. }: Pointer) {
        match self.session.screen.gesture() {
            Gesture::Paint { .. } | Gesture::Outline(_) => self.drag_to(tile),
            Gesture::Slide { has_changed } => {
                let knob = self.session.screen.selected();
                let before = knob.read(self);
                let turn = |lab: &mut Self| lab.turn(knob, before.kind.at_fraction(along_slider));
                let outcome = if has_changed { turn(self) } else { self.undoably(knob, turn) };
                self.warn_if_refused(outcome);
                let has_changed = has_changed || knob.read(self).value != before.value;
                self.session.screen.set_gesture(Gesture::Slide { has_changed });
            }
            Gesture::Scrub { column: start, tick } => {
                // A tick a column nearby, then ever faster: sixty columns reach back ten minutes.
                let columns = column as isize - start as isize;
                let further = (columns.abs() - 20).max(0).pow(3) * 3 / 5;
                self.wind_to(tick.saturating_add_signed(columns + columns.signum() * further));
            }
            Gesture::None | Gesture::Rewind { .. } => {}
        }
    }

    fn wheel(&mut self, target: UnderMouse, steps: i32) {
        if self.blind().is_some() {
            return;
        }
        self.session.screen.split_drag();
        match target {
            UnderMouse::Slider(knob) => {
                self.session.screen.select(knob);
                self.adjust(-steps);
            }
            UnderMouse::Strip { .. } => {
                self.wind_to(self.timeline().cursor().saturating_add_signed(steps as isize));
            }
            UnderMouse::Knob(_)
            | UnderMouse::MoreSliders
            | UnderMouse::Line(_)
            | UnderMouse::Nothing => self.scroll(steps),
            UnderMouse::World => self.edit(Edit::Move([4 * steps as i8, 0])),
            UnderMouse::Brush(_) => self.edit(Edit::Brush(steps as i8)),
        }
    }
}
