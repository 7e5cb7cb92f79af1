//! Editing the level, by keys and by mouse.

use std::sync::Arc;

use crate::formats::FormatError;
use crate::input::{Action, Edit, Inferred};
use crate::lab::camera::Pace;
use crate::lab::editor::{Brush, Canvas, Editor, Place, Sketch, Version, Way};
use crate::lab::screen::Gesture;
use crate::lab::{Detail, Lab, View};
use crate::sim::params::SPEED_LIMIT;
use crate::sim::{Buttons, Level, Platform, TICK_RATE, Tile};

/// The editor shows at most this much of the last attempt.
const PATH_TICKS: usize = 30 * TICK_RATE as usize;

impl Lab {
    pub fn toggle_editor(&mut self) {
        if self.editor().is_some() {
            self.leave_editor();
            return self.resume();
        }
        // Playing from the cursor, or a recording's own map, ends here.
        let outcome = self.show_sketch(self.session.sketch.clone());
        if outcome.is_err() {
            return self.warn_if_refused(outcome);
        }
        self.session.transport.pause();
        self.session.notices.clear();
        let past = self.timeline().past().iter().rev().take(PATH_TICKS);
        // Just after a death, the attempt that led to it is the one to see.
        let attempt = past.skip_while(|frame| {
            frame.buttons == Buttons::NONE || frame.state.clock < TICK_RATE / 2
        });
        let path = attempt
            .take_while(|frame| !frame.events.respawned)
            .map(|frame| [frame.state.x, frame.state.y])
            .collect();
        let state = self.frame().state;
        let brush = self.session.screen.last_brush();
        self.session.screen.reveal(Detail::Results);
        self.session.screen.open_editor(Editor::new(
            [state.x as i32, (state.y + 0.01) as i32],
            brush,
            path,
        ));
        self.follow(Pace::AtOnce);
    }

    /// The box stays where it was, unless that is now a wall or another part of the map.
    pub(super) fn leave_editor(&mut self) {
        let Some(editor) = self.session.screen.close_editor() else { return };
        let state = self.frame().state;
        let is_at_spawn = self.timeline().cursor() == 0;
        if is_at_spawn
            || editor.has_shifted()
            || self.level().blocks(self.controller().body(state.x, state.y))
        {
            self.play(Buttons::RESPAWN, Inferred::default());
        }
        self.follow(Pace::AtOnce);
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        let Some(editor) = self.editor() else { return };
        let cursor = editor.cursor();
        let anchor = editor.anchor();
        let brush = editor.brush();
        self.session.notices.clear();
        self.session.screen.show(View::World);
        match edit {
            Edit::Move(by) => {
                self.move_cursor([cursor[0] + i32::from(by[0]), cursor[1] + i32::from(by[1])]);
                self.follow(Pace::AtOnce);
            }
            Edit::Paint if brush == Brush::Platform && anchor.is_none() => {
                self.set_anchor(Some(cursor));
            }
            Edit::Paint => self.finish_stroke(brush),
            Edit::Erase => self.finish_stroke(Brush::ERASER),
            Edit::Corner => self.set_anchor(anchor.is_none().then_some(cursor)),
            Edit::Brush(steps) => {
                let all: Vec<_> = Brush::all().collect();
                let index = all.iter().position(|&other| other == brush).unwrap_or(0) as i32;
                self.choose_brush(
                    all[(index + i32::from(steps)).rem_euclid(all.len() as i32) as usize],
                );
            }
            Edit::Width(steps) => self.change_platform(|platform| {
                platform.width = (platform.width + f32::from(steps)).max(1.0);
            }),
            Edit::Speed(steps) => self.change_platform(|platform| {
                platform.speed = (platform.speed + f32::from(steps) / 2.0).clamp(0.0, SPEED_LIMIT);
            }),
            Edit::Undo => self.step_sketch(Way::Back),
            Edit::Redo => self.step_sketch(Way::Forward),
            Edit::PlayHere => self.play_from(cursor),
        }
    }

    pub(super) fn choose_brush(&mut self, brush: Brush) {
        self.session.screen.editor().into_iter().for_each(|editor| editor.choose(brush));
    }

    pub(super) fn set_anchor(&mut self, anchor: Option<Place>) {
        self.session.screen.editor().into_iter().for_each(|editor| editor.set_anchor(anchor));
    }

    pub(super) fn move_cursor(&mut self, place: Place) {
        let level = &self.session.in_play.setup().level;
        self.session.screen.editor().into_iter().for_each(|editor| editor.move_to(place, level));
    }

    /// A mouse button goes down on the map.
    pub(super) fn begin_drag(&mut self, place: Place, erases: bool, is_rectangle: bool) {
        let Some(editor) = self.editor() else { return };
        let anchor = editor.anchor();
        let brush = if erases { Brush::ERASER } else { editor.brush() };
        self.session.notices.clear();
        self.move_cursor(place);
        if is_rectangle || anchor.is_some() || brush == Brush::Platform {
            self.set_anchor(anchor.or(Some(place)));
            self.session.screen.set_gesture(Gesture::Outline(brush));
        } else {
            self.session.screen.set_gesture(Gesture::Paint { brush, has_changed: false });
            self.drag_to(place);
        }
    }

    pub(super) fn drag_to(&mut self, place: Place) {
        let Some(from) = self.editor().map(Editor::cursor) else { return };
        self.move_cursor(place);
        let (Gesture::Paint { brush, has_changed }, Some(to)) =
            (self.session.screen.gesture(), self.editor().map(Editor::cursor))
        else {
            return;
        };
        // A quick drag skips tiles, so the whole line is painted.
        let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
        let first = if brush == Brush::Spawn { steps } else { 0 };
        let is_new = self.change_level(has_changed, |canvas| {
            for step in first..=steps {
                let along = |axis: usize| {
                    from[axis]
                        + ((to[axis] - from[axis]) as f32 * step as f32 / steps as f32).round()
                            as i32
                };
                let place = [along(0), along(1)];
                canvas.paint(brush, place, place);
            }
        });
        self.session
            .screen
            .set_gesture(Gesture::Paint { brush, has_changed: has_changed || is_new });
    }

    /// Paints from the anchor to the cursor.
    pub(super) fn finish_stroke(&mut self, brush: Brush) {
        let Some(editor) = self.editor() else { return };
        let (from, to) = (editor.anchor().unwrap_or(editor.cursor()), editor.cursor());
        self.set_anchor(None);
        self.change_level(false, |canvas| canvas.paint(brush, from, to));
    }

    fn change_platform(&mut self, change: impl Fn(&mut Platform)) {
        let Some(cursor) = self.editor().map(Editor::cursor) else { return };
        if Canvas::new(self.level()).platform_at(cursor).is_none() {
            return self.say("Put the cursor on either end of a moving platform first");
        }
        self.change_level(false, |canvas| canvas.platform_at(cursor).into_iter().for_each(change));
    }

    /// Says whether anything changed.
    fn change_level(&mut self, goes_on: bool, draw: impl FnOnce(&mut Canvas)) -> bool {
        let Version { level, offset } = self.session.sketch.present().clone();
        let mut canvas = Canvas::new(&level);
        draw(&mut canvas);
        let (new, shift) = match canvas.finish(self.controller().params().body_height) {
            Ok((new, _)) if new.plays_like(&level) => return false,
            Ok(drawn) => drawn,
            Err(error) => {
                self.warn(error);
                return false;
            }
        };
        let version =
            Version { level: Arc::new(new), offset: [offset[0] + shift[0], offset[1] + shift[1]] };
        let outcome = self.show_version(&version);
        let has_changed = outcome.is_ok();
        if has_changed {
            self.session.sketch.record(version, goes_on);
        }
        self.warn_if_refused(outcome);
        has_changed
    }

    fn step_sketch(&mut self, way: Way) {
        let Some(version) = self.session.sketch.peek(way).cloned() else {
            return self.say(if way == Way::Back {
                "No stroke to undo"
            } else {
                "No stroke to redo"
            });
        };
        let outcome = self.show_version(&version);
        if outcome.is_ok() {
            self.session.sketch.step(way);
        }
        self.warn_if_refused(outcome);
    }

    /// Puts a version of the level in play, and keeps the cursor and the view on the same tiles.
    fn show_version(&mut self, version: &Version) -> Result<(), FormatError> {
        if !Arc::ptr_eq(&version.level, &self.session.in_play.setup().level) {
            self.change(self.session.tuning.clone(), version.level.clone())?;
        }
        let old = self.session.sketch.present().offset;
        let shift = [version.offset[0] - old[0], version.offset[1] - old[1]];
        self.session.screen.editor().into_iter().for_each(|editor| editor.shift(shift));
        self.session.camera.shift(shift.map(|tiles| tiles as f32));
        Ok(())
    }

    pub(super) fn show_sketch(&mut self, sketch: Sketch) -> Result<(), FormatError> {
        self.show_version(sketch.present())?;
        self.session.sketch = sketch;
        Ok(())
    }

    /// Plays with the spawn at a place, until the editor is opened again.
    fn play_from(&mut self, place: Place) {
        let level = self.session.sketch.present().level.clone();
        let spawn = place.map(|tiles| usize::try_from(tiles).unwrap_or(usize::MAX));
        let tile_at = |column, row| level.tile(column as i32, row as i32);
        let moved = Level::new(
            [level.width(), level.height().max(spawn[1].saturating_add(1))],
            spawn,
            tile_at,
        );
        let moved = moved.and_then(|mut moved| {
            level.platforms().iter().try_for_each(|&platform| moved.add_platform(platform))?;
            self.controller().spawn(&moved).map(|_| level.with_map(moved))
        });
        // A map has no way to write a spawn and a tile in one place.
        let is_free = level.tile(place[0], place[1]) == Tile::Empty;
        let Some(mut moved) = moved.ok().filter(|_| is_free) else {
            return self.warn("Put the cursor on an empty tile with room for the box");
        };
        moved.source.variant = Some("from the cursor");
        self.session.screen.close_editor();
        let outcome = self.change(self.session.tuning.clone(), Arc::new(moved));
        self.play(Buttons::RESPAWN, Inferred::default());
        self.resume();
        self.say(format!(
            "You start and respawn here, until {} opens the editor again",
            self.key_for(Action::Editor)
        ));
        self.warn_if_refused(outcome);
    }
}
