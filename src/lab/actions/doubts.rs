//! Asking the user what an import could not tell, one key for each answer.

use crate::formats::{About, Doubt};
use crate::import::ReadAs;
use crate::lab::{Effect, Lab, Offer, Overlay};
use crate::sim::Tile;

/// What goes into the project's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    ReadAs(String, ReadAs),
    Start([i32; 2]),
    End([i32; 2]),
}

const READINGS: [ReadAs; 7] = [
    ReadAs::Tile(Tile::Solid),
    ReadAs::Tile(Tile::OneWay),
    ReadAs::Tile(Tile::Hazard),
    ReadAs::Tile(Tile::Ladder),
    ReadAs::Tile(Tile::Spring),
    ReadAs::Tile(Tile::Goal),
    ReadAs::Ignore,
];

impl Lab {
    pub fn set_chose_preset(&mut self, chose: bool) {
        self.chose_preset = chose;
    }

    /// The name of the preset in play, if nothing says that it is the user's character.
    pub fn borrowed_preset(&self) -> Option<&str> {
        let tuning = self.tuning();
        let is_untouched = tuning.name() == tuning.presets().first().name && !tuning.has_tweaks();
        (is_untouched && !self.chose_preset).then(|| tuning.name())
    }

    /// Asks about the level's first doubt, unless something else is being asked.
    pub fn ask_next_doubt(&mut self) {
        self.ask_doubt(0);
    }

    fn ask_doubt(&mut self, index: usize) {
        if index < self.level().source.caveats.doubts.len() && self.screen().overlay().is_none() {
            self.session.screen.open(Overlay::Offer(Offer::Doubt(index)));
        }
    }

    /// The doubt that is being asked about.
    pub fn doubt(&self) -> Option<&Doubt> {
        let &Overlay::Offer(Offer::Doubt(index)) = self.screen().overlay()? else { return None };
        self.level().source.caveats.doubts.get(index)
    }

    /// The answers to that doubt, which the keys from 1 give.
    pub fn replies(&self) -> Vec<(&'static str, Reply)> {
        let Some(Doubt { about, places }) = self.doubt() else { return Vec::new() };
        let state = &self.frame().state;
        let here = [state.x, state.y + 0.01].map(|tiles| tiles as i32);
        let ends =
            [("at the mark", places.first().copied().unwrap_or(here)), ("where I stand", here)];
        match about {
            About::Name(name) => READINGS
                .map(|reading| (reading.name(), Reply::ReadAs(name.clone(), reading)))
                .to_vec(),
            About::Start => ends.map(|(words, place)| (words, Reply::Start(place))).to_vec(),
            About::End => ends.map(|(words, place)| (words, Reply::End(place))).to_vec(),
        }
    }

    /// Says whether there is an answer at `index`.
    pub(super) fn reply(&mut self, index: usize) -> bool {
        let Some((_, reply)) = self.replies().into_iter().nth(index) else { return false };
        let spawn = self.level().spawn_tile().map(|tiles| tiles as i32);
        if reply == Reply::End(spawn) {
            self.warn("The run starts here. Go to where the room ends first");
        } else {
            self.session.screen.take_overlay();
            self.effects.push(Effect::Reply(reply));
        }
        true
    }

    pub(super) fn skip_doubt(&mut self, index: usize) {
        self.ask_doubt(index + 1);
    }
}
