//! The inputs that the search has tried, as a tree from the spawn. Every state in it has really been played.

use super::terrain::Atlas;
use crate::sim::{Buttons, Frame};

/// A stretch of play during which the same buttons are held.
#[derive(Clone, Copy)]
pub struct Segment {
    /// Where it branches off. There is none at the spawn.
    pub parent: Option<Node>,
    /// The frame at that point.
    pub start: Frame,
    pub buttons: Buttons,
    pub ticks: u32,
}

/// The point so many ticks along a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub segment: u32,
    pub ticks: u32,
    /// The ticks since the spawn.
    pub time: u32,
}

#[derive(Default)]
pub struct Tree {
    pub segments: Vec<Segment>,
    /// How many ticks have been simulated.
    pub ticks_run: usize,
}

impl Tree {
    /// The next frame. A player who dies stays where it died.
    #[inline]
    pub fn step(&mut self, atlas: &Atlas, frame: &mut Frame, buttons: Buttons) {
        self.ticks_run += 1;
        frame.events =
            atlas.controller.advance(atlas.level, &mut frame.state, buttons.input(frame.buttons));
        frame.buttons = buttons;
    }

    /// The inputs that lead to `node`, at least the last `ticks` of them, and the frame before them.
    pub fn inputs_to(&self, mut node: Node, ticks: usize) -> (Frame, Vec<Buttons>) {
        let mut inputs = Vec::new();
        loop {
            let segment = &self.segments[node.segment as usize];
            inputs.extend(std::iter::repeat_n(segment.buttons, node.ticks as usize));
            let Some(parent) = segment.parent.filter(|_| inputs.len() < ticks) else {
                inputs.reverse();
                return (segment.start, inputs);
            };
            node = parent;
        }
    }
}
