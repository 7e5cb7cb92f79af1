//! Mouse input. The mouse can make the player run and jump, paint in the editor, drag a slider, and scrub
//! through time on the strip (the on-screen timeline of recent ticks).

use std::time::Duration;

use crossterm::event::{MouseButton, MouseEventKind};

use super::editor::{Brush, Place};
use super::{Detail, Lab, Play, Slider, View};
use crate::input::{Action, Edit};

/// When running towards the pointer, the player stops at this distance from it, in tiles.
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
    /// A line of the picker (the searchable list). The number is an index into the entries that match the
    /// search.
    Line(usize),
    #[default]
    Nothing,
}

/// Where the mouse is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    pub target: UnderMouse,
    pub column: u16,
    /// How far the pointer is along a slider's track, from 0 to 1.
    pub along_track: f32,
    /// The tile of the level that is nearest to the pointer.
    pub tile: Place,
    /// Whether Ctrl, Alt or Shift is held.
    pub is_modified: bool,
}

/// The actions that are in progress because a mouse button is held.
#[derive(Default)]
pub(super) struct Mouse {
    drag: Option<(MouseButton, Drag)>,
    /// While the right button is held, the player runs towards the pointer. This is the direction last sent
    /// to the player: -1, 0 or 1.
    chase: Option<i8>,
}

#[derive(Clone, Copy)]
enum Drag {
    /// The selected slider follows the pointer. One undo reverts the whole drag.
    Slider {
        has_changed: bool,
    },
    /// The drag scrubs through time. It began at `tick`, with the pointer in `column`. The pointer's distance
    /// from that column decides how far to move from that tick.
    Strip {
        column: u16,
        tick: usize,
    },
    Brush,
}

impl Mouse {
    /// Steers the player towards the pointer while the right button is held. It is called on every tick,
    /// because scrolling changes the pointer's position in the level even when the mouse is still.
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
            // During a drag, ignore every button except the one that began the drag.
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

    /// Treats every key and mouse button as released when the terminal loses focus, because the terminal will
    /// not report releases that happen in another window.
    pub fn lose_focus(&mut self, at: Duration) {
        self.mouse.end_chase(at, &mut self.session.play);
        self.mouse.drag = None;
        self.editor.drop_stroke();
        self.session.play.lose_focus(at);
    }

    /// Starts a new undo step for the rest of any drag in progress. It is called when something other than
    /// the drag changes the undo history.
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
                // Within 20 columns of where the drag began, each column moves one tick. Beyond that, each
                // column moves more ticks, so that a drag of 60 columns moves about 38,000 ticks.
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
