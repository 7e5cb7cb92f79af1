//! The mouse: jumping, sliding and scrubbing.

use std::time::Duration;

use crossterm::event::{MouseButton, MouseEventKind};

use super::actions::Gesture;
use super::{Knob, Lab};
use crate::input::{Control, PadEvent};

/// What is under the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    World,
    Knob(Knob),
    Slider(Knob),
    Strip { tick: usize },
    Nothing,
}

impl Lab {
    /// `along_slider` is how far the pointer's column is along the sliders, from 0 to 1.
    pub fn mouse(
        &mut self,
        kind: MouseEventKind,
        target: Target,
        column: u16,
        along_slider: f32,
        at: Duration,
    ) {
        match (kind, target) {
            (MouseEventKind::Down(MouseButton::Left), _) => {
                self.gesture = Gesture::None;
                match target {
                    Target::World if self.paused => self.toggle(Control::Jump),
                    Target::World => self.pad.push(PadEvent::MouseButton { down: true }, at),
                    Target::Knob(knob) => self.selected = knob,
                    Target::Slider(knob) => {
                        (self.selected, self.gesture) =
                            (knob, Gesture::Slide { has_changed: false });
                    }
                    Target::Strip { tick } => self.gesture = Gesture::Scrub { column, tick },
                    Target::Nothing => {}
                }
                self.drag(column, along_slider);
            }
            (MouseEventKind::Drag(MouseButton::Left), _) => self.drag(column, along_slider),
            (MouseEventKind::Up(MouseButton::Left), _) => {
                self.gesture = Gesture::None;
                self.pad.push(PadEvent::MouseButton { down: false }, at);
            }
            (MouseEventKind::ScrollUp | MouseEventKind::ScrollDown, _) => {
                let steps = if kind == MouseEventKind::ScrollUp { -1 } else { 1 };
                match target {
                    Target::Slider(knob) => {
                        self.selected = knob;
                        self.adjust(-steps);
                    }
                    Target::Strip { .. } => {
                        self.wind_to(self.timeline.cursor().saturating_add_signed(steps as isize));
                    }
                    Target::Knob(_) | Target::Nothing => self.scroll(steps),
                    Target::World => {}
                }
            }
            _ => {}
        }
    }

    fn drag(&mut self, column: u16, along_slider: f32) {
        match self.gesture {
            Gesture::Slide { has_changed } => {
                let before = self.read(self.selected);
                let turn =
                    |lab: &mut Self| lab.turn(lab.selected, before.kind.at_fraction(along_slider));
                if has_changed {
                    turn(self);
                } else {
                    self.undoably(turn);
                    self.gesture = Gesture::Slide {
                        has_changed: self.read(self.selected).value != before.value,
                    };
                }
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
}
