//! The camera's position and the scroll positions of the lists. These depend on the window's size, so they
//! are stored here and not in `Lab`.

use ratatui::layout::{Position, Rect};

use super::camera::{Camera, Pace};
use super::{Layout, help, sliders};
use crate::lab::{CameraTuning, Lab, Pointer};

#[derive(Default)]
pub struct Window {
    pub(super) camera: Camera,
    /// The values from which the camera's position was last worked out.
    shot: Option<Shot>,
    /// The index of the first visible row in the list of sliders.
    pub(super) panel_scroll: usize,
    /// The index of the first visible line on the open page, which is the help or a diff.
    pub(super) page_scroll: usize,
    /// The open page's title, and the lab's running count of scroll steps, as they were at the last call to
    /// `follow`. The next call scrolls the page by the change in that count.
    page: Option<(&'static str, i32)>,
    /// The distance, in tiles, from the left edge of the view to the mouse pointer.
    pointer_across: f32,
}

/// Every value that decides the camera's position. The camera stays still until one of these values changes.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    subject: Subject,
    tick: usize,
    feet: [f32; 2],
    level_size: [usize; 2],
    viewport: [f32; 2],
    tuning: CameraTuning,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Player,
    /// The player, on a slow connection. The camera then jumps most of a screen at a time, instead of
    /// scrolling.
    PlayerByPages,
    WholeRoom,
    Cursor {
        place: [i32; 2],
        map_offset: [i32; 2],
        is_drawing: bool,
    },
}

impl Window {
    /// Creates a window that is already scrolled to what `lab` is showing.
    pub fn on(lab: &Lab, area: Rect) -> Self {
        let mut window = Self::default();
        window.follow(lab, area);
        window
    }

    /// Moves the camera and scrolls the lists to follow the lab's current state. Call this after each tick
    /// and each event.
    pub fn follow(&mut self, lab: &Lab, area: Rect) {
        let Some(layout) = Layout::of(lab, self, area) else { return };
        self.move_camera(lab, layout.viewport());
        self.panel_scroll = sliders::scroll(lab, &layout);

        let page = help::Page::shown(lab, layout.above_footer());
        let scrolled = lab.screen().scrolled();
        self.page_scroll = match (&page, self.page) {
            (Some(page), Some((title, before))) if page.title == title => {
                let steps = scrolled.wrapping_sub(before) as isize;
                self.page_scroll
                    .saturating_add_signed(steps)
                    .min(page.overflow(layout.above_footer()))
            }
            _ => 0,
        };
        self.page = page.map(|page| (page.title, scrolled));
    }

    /// Returns what is under the mouse pointer, and stores the pointer's horizontal position for `pointer_x`.
    pub fn point(&mut self, lab: &Lab, area: Rect, at: Position) -> Option<Pointer> {
        let layout = Layout::of(lab, self, area)?;
        self.pointer_across = layout.tiles_across(at.x);
        Some(layout.pointer(lab, at))
    }

    /// The x coordinate in the level, in tiles, that the mouse pointer is over now.
    pub fn pointer_x(&self) -> f32 {
        self.camera.corner()[0] + self.pointer_across
    }

    /// The width, in terminal cells, of the track that a slider's handle moves along.
    pub fn track_cells(&self, lab: &Lab, area: Rect) -> usize {
        Layout::of(lab, self, area).map_or(0, |layout| layout.track(lab).width.into())
    }

    fn move_camera(&mut self, lab: &Lab, viewport: [f32; 2]) {
        let frame = lab.frame();
        let setup = lab.play().setup();
        self.camera.resize(viewport);
        let shot = Shot {
            subject: self.subject(lab),
            tick: lab.timeline().cursor(),
            feet: [frame.state.x, frame.state.y],
            level_size: [setup.level.width(), setup.level.height()],
            viewport,
            tuning: lab.settings().camera,
        };
        let last = self.shot.replace(shot);
        if last == Some(shot) {
            return;
        }
        let is_next_tick = last.is_some_and(|last| last.tick + 1 == shot.tick);
        let shows_a_death = || {
            lab.feedback()
                .is_some_and(|shown| shown.shows_a_death(lab.timeline().past(), &setup.controller))
        };
        match shot.subject {
            Subject::Cursor { place, map_offset, is_drawing } => {
                match last.map(|last| last.subject) {
                    Some(Subject::Cursor { map_offset: old, .. }) => {
                        self.camera.shift([0, 1].map(|axis| (map_offset[axis] - old[axis]) as f32));
                    }
                    None => self.camera.follow(frame, setup, &shot.tuning, Pace::AtOnce),
                    Some(_) => {}
                }
                // While the user is painting with the mouse, do not move the camera, or the map would slide
                // under the pointer.
                if !is_drawing {
                    self.camera.keep_in_view(place);
                }
            }
            Subject::WholeRoom => self.camera.show_all(&setup.level),
            Subject::PlayerByPages => self.camera.turn_pages(frame, setup),
            Subject::Player if is_next_tick && shows_a_death() => self.camera.let_go(),
            Subject::Player => {
                if shot.tick == 0 {
                    self.camera.let_go();
                }
                let pace = if is_next_tick { Pace::OneTick } else { Pace::AtOnce };
                self.camera.follow(frame, setup, &shot.tuning, pace);
            }
        }
    }

    fn subject(&self, lab: &Lab) -> Subject {
        match lab.editor() {
            Some(editor) => Subject::Cursor {
                place: editor.cursor(),
                map_offset: editor.offset(),
                is_drawing: editor.is_drawing(),
            },
            None if super::shows_whole_room(lab) && self.camera.can_show_all(lab.level()) => {
                Subject::WholeRoom
            }
            None if lab.is_thrifty() => Subject::PlayerByPages,
            None => Subject::Player,
        }
    }
}
