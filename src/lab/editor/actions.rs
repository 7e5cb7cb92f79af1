//! What keys and the mouse do in the editor.

use std::sync::Arc;

use super::canvas::newest_key;
use super::{Brush, Canvas, Editor, Place, Stroke, Version, Way};
use crate::input::Edit;
use crate::lab::session::Session;
use crate::lab::{Detail, Play, Pointer, View};
use crate::sim::params::SPEED_LIMIT;
use crate::sim::{Buttons, Level, Platform, Tile};

/// The editor draws the path of the player's last attempt. This is the most that it draws, in seconds of
/// play.
const LONGEST_PATH: f32 = 30.0;

impl Editor {
    pub(in crate::lab) fn open(&mut self, Session { play, screen }: &mut Session) {
        // The level being played may be a temporary one: a map from a recording, or a copy whose spawn was
        // moved to the cursor. Switch back to the real level before editing.
        if let Err(error) = play.try_level(play.present_version().level.clone()) {
            return play.warn(error.cause());
        }
        play.pause();
        play.clear_notice();
        screen.show(View::World);
        screen.reveal(Detail::Results);
        *self = Self {
            is_open: true,
            cursor: play.feet_tile(),
            brush: self.brush,
            path: last_attempt(play),
            offset: play.present_version().offset,
            ..Self::default()
        };
    }

    /// Closes the editor. The player normally stays in place. The player respawns if it is now inside a wall,
    /// if the map has grown to the left or downwards, or if the timeline is at tick 0.
    pub(in crate::lab) fn close(&mut self, play: &mut Play) {
        if !self.is_open {
            return;
        }
        self.abandon();
        let state = play.timeline().frame().state;
        let is_in_a_wall = play
            .controller()
            .world(play.level(), &state)
            .blocks(play.controller().body(state.x, state.y));
        if play.timeline().cursor() == 0 || self.has_shifted || is_in_a_wall {
            play.respawn();
        }
    }

    pub(in crate::lab) fn act(&mut self, edit: Edit, Session { play, screen }: &mut Session) {
        if !self.is_open {
            return;
        }
        play.clear_notice();
        screen.show(View::World);
        let [column, row] = self.cursor;
        match edit {
            Edit::Move([right, up]) => {
                self.move_to([column + i32::from(right), row + i32::from(up)], play.level());
            }
            Edit::Paint if self.brush == Brush::Platform && self.anchor.is_none() => {
                self.anchor = Some(self.cursor);
            }
            Edit::Paint => self.paint_from_anchor(self.brush, play),
            Edit::Erase => self.paint_from_anchor(Brush::ERASER, play),
            Edit::Corner => self.anchor = self.anchor.is_none().then_some(self.cursor),
            Edit::Brush(steps) => self.brush = self.brush.stepped(steps),
            Edit::Width(steps) => self.change_platform(play, |platform| {
                platform.width = (platform.width + f32::from(steps)).max(1.0);
            }),
            Edit::Speed(steps) => self.change_platform(play, |platform| {
                platform.speed = (platform.speed + f32::from(steps) / 2.0).clamp(0.0, SPEED_LIMIT);
            }),
            Edit::Undo => play.step_through_edits(Way::Back),
            Edit::Redo => play.step_through_edits(Way::Forward),
            Edit::PlayHere => self.play_from_cursor(play),
        }
    }

    /// Starts painting or erasing when a mouse button is pressed on the map.
    pub(in crate::lab) fn press(&mut self, pointer: Pointer, erases: bool, play: &mut Play) {
        let brush = if erases { Brush::ERASER } else { self.brush };
        play.clear_notice();
        self.move_to(pointer.tile, play.level());
        if pointer.is_modified
            || self.anchor.is_some()
            || matches!(brush, Brush::Platform | Brush::Key | Brush::Door)
        {
            self.anchor = self.anchor.or(Some(self.cursor));
            self.stroke = Some(Stroke::FromAnchor(brush));
        } else {
            self.stroke = Some(Stroke::Freehand { brush, has_changed: false });
            self.drag_to(pointer.tile, play);
        }
    }

    pub(in crate::lab) fn drag_to(&mut self, place: Place, play: &mut Play) {
        let from = self.cursor;
        self.move_to(place, play.level());
        let to = self.cursor;
        let Some(Stroke::Freehand { brush, has_changed }) = self.stroke else { return };
        // A quick drag skips tiles, so the whole line between the two places is painted.
        let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
        let first = if brush == Brush::Spawn { steps } else { 0 };
        let is_new = draw(play, has_changed, |canvas| {
            for step in first..=steps {
                let share = step as f32 / steps as f32;
                let place = [0, 1].map(|axis| {
                    from[axis] + ((to[axis] - from[axis]) as f32 * share).round() as i32
                });
                canvas.paint(brush, place, place);
            }
        });
        self.stroke = Some(Stroke::Freehand { brush, has_changed: has_changed || is_new });
    }

    /// Ends the drag when the mouse button is released. If the user was dragging out a rectangle or a
    /// platform's path, it is painted now.
    pub(in crate::lab) fn release(&mut self, play: &mut Play) {
        if let Some(Stroke::FromAnchor(brush)) = self.stroke.take() {
            self.paint_from_anchor(brush, play);
        }
    }

    /// Paints from the anchor (the first corner that the user marked) to the cursor. If there is no anchor,
    /// paints only the tile at the cursor.
    fn paint_from_anchor(&mut self, brush: Brush, play: &mut Play) {
        let from = self.anchor.take().unwrap_or(self.cursor);
        if brush == Brush::Door && newest_key(play.level().things()).is_none() {
            return play.say(format!(
                "A door needs a key. Press {} and place the key first",
                Brush::Key.symbol()
            ));
        }
        draw(play, false, |canvas| canvas.paint(brush, from, self.cursor));
    }

    fn change_platform(&self, play: &mut Play, change: impl Fn(&mut Platform)) {
        if Canvas::new(play.level()).platform_at(self.cursor).is_none() {
            return play.say("Put the cursor on either end of a moving platform first");
        }
        draw(play, false, |canvas| canvas.platform_at(self.cursor).into_iter().for_each(change));
    }

    /// Closes the editor and starts play with the spawn moved to the cursor. The spawn stays there until the
    /// editor is opened again.
    fn play_from_cursor(&mut self, play: &mut Play) {
        let level = play.present_version().level.clone();
        let spawn = self.cursor.map(|tiles| usize::try_from(tiles).unwrap_or(usize::MAX));
        let tile_at = |column, row| level.tile(column as i32, row as i32);
        let size = [level.width(), level.height().max(spawn[1].saturating_add(1))];
        let moved = Level::new(size, spawn, tile_at).and_then(|mut moved| {
            level.platforms().iter().try_for_each(|&platform| moved.add_platform(platform))?;
            moved.set_things(level.things().to_vec())?;
            play.controller().spawn(&moved).map(|_| level.with_map(moved))
        });
        // Require an empty tile, because a level file cannot store a spawn and another tile in the same cell.
        let is_free = level.tile(self.cursor[0], self.cursor[1]) == Tile::Empty;
        let Some(mut moved) = moved.ok().filter(|_| is_free) else {
            return play.warn("Put the cursor on an empty tile with room for the player");
        };
        moved.source.variant = Some("from the cursor");
        self.abandon();
        let outcome = play.try_level(Arc::new(moved));
        play.respawn();
        play.resume();
        play.say(
            play.with_keys(
                "You start and respawn here until you open the editor again with {edit}",
            ),
        );
        play.warn_if_refused(outcome);
    }
}

/// Edits the level, and returns whether anything changed. If `continues` is true, this edit is part of the
/// same mouse drag as the previous edit, and one undo reverts both.
fn draw(play: &mut Play, continues: bool, paint: impl FnOnce(&mut Canvas)) -> bool {
    let Version { level, offset } = play.present_version().clone();
    let mut canvas = Canvas::new(&level);
    paint(&mut canvas);
    let (new, shift) = match canvas.finish(play.controller().params().body_height) {
        Ok((new, _)) if new.plays_like(&level) => return false,
        Ok(drawn) => drawn,
        Err(error) => {
            play.warn(error);
            return false;
        }
    };
    let offset = [offset[0] + shift[0], offset[1] + shift[1]];
    let outcome = play.edit_level(Version { level: Arc::new(new), offset }, continues);
    let has_changed = outcome.is_ok();
    play.warn_if_refused(outcome);
    has_changed
}

/// Returns the path of the player's feet since the last respawn. If the player has only just respawned after
/// a death, returns the path that led to that death instead.
fn last_attempt(play: &Play) -> Vec<[f32; 2]> {
    let controller = play.controller();
    let past = play.timeline().past().iter().rev().take(controller.ticks(LONGEST_PATH));
    let moving = past.skip_while(|frame| {
        frame.buttons == Buttons::NONE || controller.seconds(frame.state.clock) < 0.5
    });
    let attempt = moving.take_while(|frame| !frame.events.respawned);
    attempt.map(|frame| [frame.state.x, frame.state.y]).collect()
}
