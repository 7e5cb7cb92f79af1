//! A `Sketch` holds one level's unsaved edits and their undo history.

use std::sync::Arc;

use crate::formats::AnnotatedLevel;

/// The undo history holds about this many tiles in all. Beyond that, its oldest versions are dropped.
const MOST_TILES: usize = 32 << 20;

#[derive(Clone)]
pub struct Sketch {
    /// The level as it is saved in its file.
    saved: Arc<AnnotatedLevel>,
    present: Version,
    past: Vec<Version>,
    future: Vec<Version>,
    /// If the level's file changes on disk while there are unsaved edits, the file's map replaces the edited
    /// map. Each replaced map is kept here until the user restores it with undo.
    displaced: Vec<Arc<AnnotatedLevel>>,
}

#[derive(Clone)]
pub struct Version {
    pub level: Arc<AnnotatedLevel>,
    /// How many tiles the map has grown to the left and downwards. The coordinates of everything in the map
    /// have shifted by this amount.
    pub offset: [i32; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Back,
    Forward,
}

impl Sketch {
    pub fn new(level: Arc<AnnotatedLevel>) -> Self {
        let present = Version { level: level.clone(), offset: [0; 2] };
        Self { saved: level, present, past: Vec::new(), future: Vec::new(), displaced: Vec::new() }
    }

    pub fn present(&self) -> &Version {
        &self.present
    }

    pub fn saved(&self) -> &Arc<AnnotatedLevel> {
        &self.saved
    }

    pub fn has_edits(&self) -> bool {
        !Arc::ptr_eq(&self.present.level, &self.saved)
            && !self.present.level.plays_like(&self.saved)
    }

    pub fn has_history(&self) -> bool {
        !self.past.is_empty() || !self.future.is_empty()
    }

    /// The edited maps that are not in any file, and so would be lost on quitting.
    pub fn unsaved(&self) -> impl Iterator<Item = &AnnotatedLevel> {
        let edited = self.has_edits().then_some(&self.present.level);
        let all = edited.into_iter().chain(&self.displaced).map(Arc::as_ref);
        all.filter(|level| !level.plays_like(&self.saved))
    }

    /// Makes `version` the current version. If `continues` is true, this edit is part of the same mouse drag
    /// as the previous edit, and one undo reverts both.
    pub fn record(&mut self, version: Version, continues: bool) {
        let before = std::mem::replace(&mut self.present, version);
        if !continues {
            let kept = (MOST_TILES / (before.level.width() * before.level.height())).max(2);
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(kept));
        }
        self.future.clear();
    }

    pub fn peek(&self, way: Way) -> Option<&Version> {
        if way == Way::Back { self.past.last() } else { self.future.last() }
    }

    pub fn step(&mut self, way: Way) {
        let (from, to) = if way == Way::Back {
            (&mut self.past, &mut self.future)
        } else {
            (&mut self.future, &mut self.past)
        };
        if let Some(version) = from.pop() {
            self.displaced.retain(|displaced| !Arc::ptr_eq(displaced, &version.level));
            to.push(std::mem::replace(&mut self.present, version));
        }
    }

    /// Returns a copy of this sketch, updated because the file on disk now contains `level`. If the file's
    /// map has changed, that map replaces the user's edits, which undo can restore.
    #[must_use]
    pub fn with_file(&self, level: AnnotatedLevel) -> Self {
        let mut sketch = self.clone();
        if level.says_the_same(&self.saved) && level.source.notes == self.saved.source.notes {
            return sketch;
        }
        sketch.saved = Arc::new(level);
        let own = &self.present.level;
        if sketch.saved.plays_like(own) {
            sketch.present.level = sketch.saved.clone();
        } else if sketch.saved.plays_like(&self.saved) {
            sketch.present.level = Arc::new(sketch.saved.with_map(own.map.clone()));
        } else {
            sketch.displaced.extend(self.has_edits().then(|| own.clone()));
            sketch.record(
                Version { level: sketch.saved.clone(), offset: self.present.offset },
                false,
            );
        }
        sketch
    }

    /// Returns a copy of this sketch, updated after a save. `level` is what was read back from the saved
    /// file.
    #[must_use]
    pub fn saved_as(&self, level: AnnotatedLevel) -> Self {
        let saved = Arc::new(level);
        let present = Version { level: saved.clone(), offset: self.present.offset };
        Self { saved, present, ..self.clone() }
    }
}
