//! The mouse: running, jumping, painting, and dragging a slider or the strip.

use std::time::Duration;

use crossterm::event::{MouseButton, MouseEventKind};

use super::editor::{Brush, Place};
use super::{Detail, Lab, Play, Slider, View};
use crate::input::{Action, Edit};

/// The player stops running this near to the pointer, in tiles.
const NEAR_POINTER: f32 = 0.6;

/// What is under the mouse.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum UnderMouse {
    World,
    Label(Slider),
    Track(Slider),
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
    /// How far its column is along a slider's track, from 0 to 1.
    pub along_track: f32,
    /// The tile of the level that is nearest to it.
    pub tile: Place,
    /// Whether Ctrl, Alt or Shift is held.
    pub is_modified: bool,
}

/// What the mouse's buttons are in the middle of.
#[derive(Default)]
pub(super) struct Mouse {
    drag: Option<(MouseButton, Drag)>,
    /// While the right button makes the player run to the pointer, the direction that it last gave.
    chase: Option<i8>,
}

#[derive(Clone, Copy)]
enum Drag {
    /// The selected slider follows the pointer. The whole drag is one step to undo.
    Slider {
        has_changed: bool,
    },
    /// The run is wound from `tick`, by how far the pointer has moved from `column`.
    Strip {
        column: u16,
        tick: usize,
    },
    Brush,
}

impl Mouse {
    /// Runs towards the pointer. The camera moves under a still mouse, so this is done on every tick.
    pub fn chase(&mut self, pointer_x: f32, now: Duration, play: &mut Play) {
        let ahead = pointer_x - play.timeline().frame().state.x;
        let direction = if ahead.abs() < NEAR_POINTER { 0 } else { ahead.signum() as i8 };
        if self.chase.is_some_and(|last| last != direction) {
            self.chase = Some(direction);
            play.steer(direction, now);
        }
    }

    fn end_chase(&mut self, at: Duration, play: &mut Play) {
        if self.chase.take().is_some() {
            play.steer(0, at);
        }
    }
}

impl Lab {
    pub fn mouse(&mut self, kind: MouseEventKind, pointer: Pointer, at: Duration) {
        let is_on_world = pointer.target == UnderMouse::World;
        let is_on_map = is_on_world && self.editor.is_open() && self.screen().view() == View::World;
        let is_other = |button| self.mouse.drag.is_some_and(|(own, _)| own != button);
        let play = &mut self.session.play;
        match kind {
            MouseEventKind::Up(MouseButton::Right) if self.mouse.chase.is_some() => {
                self.mouse.end_chase(at, play);
            }
            // A drag belongs to the button that began it.
            MouseEventKind::Down(button) | MouseEventKind::Up(button) if is_other(button) => {}
            MouseEventKind::Down(button) if is_on_map => {
                self.mouse.drag = Some((button, Drag::Brush));
                self.editor.press(pointer, button == MouseButton::Right, play);
            }
            MouseEventKind::Down(MouseButton::Left) => {
                self.mouse.drag = self.click(pointer, at).map(|drag| (MouseButton::Left, drag));
                self.drag(pointer);
            }
            MouseEventKind::Down(MouseButton::Right) if is_on_world => self.mouse.chase = Some(0),
            MouseEventKind::Drag(_) => self.drag(pointer),
            MouseEventKind::Up(button) => {
                self.mouse.drag = None;
                self.editor.release(play);
                if button == MouseButton::Left {
                    play.mouse_button(false, at);
                }
            }
            MouseEventKind::ScrollUp => self.wheel(pointer.target, -1),
            MouseEventKind::ScrollDown => self.wheel(pointer.target, 1),
            _ => {}
        }
        self.catch_up();
    }

    /// The terminal will not report keys or buttons that are let go elsewhere, so all count as let go now.
    pub fn lose_focus(&mut self, at: Duration) {
        self.mouse.end_chase(at, &mut self.session.play);
        self.mouse.drag = None;
        self.editor.drop_stroke();
        self.session.play.lose_focus(at);
    }

    /// Makes the rest of any drag a new step to undo. It is called when something else changes the history.
    pub(super) fn split_drag(&mut self) {
        if let Some((_, Drag::Slider { has_changed })) = &mut self.mouse.drag {
            *has_changed = false;
        }
        self.editor.split_stroke();
    }

    /// Returns the drag that the click begins, if any.
    fn click(&mut self, Pointer { target, column, .. }: Pointer, at: Duration) -> Option<Drag> {
        let screen = &mut self.session.screen;
        match target {
            UnderMouse::Brush(brush) => self.editor.choose(brush),
            UnderMouse::Line(line) => {
                screen.picker()?.point_at(line);
                self.act(Action::Accept, at);
            }
            UnderMouse::World if !self.editor.is_open() => self.session.play.mouse_button(true, at),
            UnderMouse::Label(Slider::Group(group)) => screen.fold(group),
            UnderMouse::Label(slider) => screen.select(slider),
            UnderMouse::Track(slider @ Slider::Group(_)) => {
                screen.select(slider);
                slider.adjust(self, 1);
            }
            UnderMouse::Track(slider) => {
                screen.select(slider);
                return Some(Drag::Slider { has_changed: false });
            }
            UnderMouse::Strip { tick } => return Some(Drag::Strip { column, tick }),
            UnderMouse::MoreSliders => screen.reveal(Detail::Everything),
            UnderMouse::World | UnderMouse::Nothing => {}
        }
        None
    }

    fn drag(&mut self, pointer: Pointer) {
        let Some((button, drag)) = self.mouse.drag else { return };
        match drag {
            Drag::Brush => self.editor.drag_to(pointer.tile, &mut self.session.play),
            Drag::Slider { has_changed } => {
                let slider = self.screen().selected();
                let before = slider.read(self);
                let value = before.kind.at_fraction(pointer.along_track);
                let outcome =
                    if has_changed { slider.turn(self, value) } else { slider.set(self, value) };
                self.session.play.warn_if_refused(outcome);
                let has_changed = has_changed || slider.read(self).value != before.value;
                self.mouse.drag = Some((button, Drag::Slider { has_changed }));
            }
            Drag::Strip { column, tick } => {
                // Nearby, a column is one tick. Further away it is more, so that 60 columns are 38,000 ticks.
                let columns = pointer.column as isize - column as isize;
                let further = (columns.abs() - 20).max(0).pow(3) * 3 / 5;
                let ticks = columns + columns.signum() * further;
                self.session.play.wind_to(tick.saturating_add_signed(ticks));
            }
        }
    }

    fn wheel(&mut self, target: UnderMouse, steps: i32) {
        if self.blind().is_some() {
            return;
        }
        self.split_drag();
        match target {
            UnderMouse::Track(slider) => {
                self.session.screen.select(slider);
                slider.adjust(self, -steps);
            }
            UnderMouse::Strip { .. } => {
                let tick = self.timeline().cursor().saturating_add_signed(steps as isize);
                self.session.play.wind_to(tick);
            }
            UnderMouse::World => {
                self.editor.act(Edit::Move([4 * steps as i8, 0]), &mut self.session);
            }
            UnderMouse::Brush(_) => self.editor.act(Edit::Brush(steps as i8), &mut self.session),
            _ => self.screen().selected().select_further(self, steps),
        }
    }
}
