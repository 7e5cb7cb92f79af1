//! What a survey still looks for.

use std::collections::HashSet;

use crate::analysis::route::terrain::Floor;
use crate::sim::{Rect, State};

#[derive(Default)]
pub struct Wanted {
    pub floors: HashSet<Floor>,
    /// The objects that the body has yet to touch.
    pub things: Vec<Rect>,
}

impl Wanted {
    pub fn is_all_found(&self) -> bool {
        self.floors.is_empty() && self.things.is_empty()
    }

    #[inline]
    pub fn touch(&mut self, body: Rect) {
        self.things.retain(|thing| !thing.overlaps(body));
    }

    pub fn has_a_thing_near(&self, state: &State, tiles: f32) -> bool {
        let near = Rect { left: state.x, right: state.x, bottom: state.y, top: state.y }
            .grown(tiles, tiles);
        self.things.iter().any(|thing| thing.overlaps(near))
    }
}
