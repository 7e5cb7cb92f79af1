//! What the solvers of one search share, and what can be asked about an exit once it has been found.

use super::Exit;
use crate::analysis::route::bound::Bound;
use crate::analysis::route::terrain::Atlas;
use crate::analysis::route::tree::{Node, Segment, Tree};
use crate::analysis::route::windows::{Trial, is_press, last_landing};
use crate::sim::{Pickups, State};

pub struct Tools<'a> {
    pub atlas: &'a Atlas<'a>,
    pub bound: Bound<'a>,
    pub tree: Tree,
    /// For each of the atlas's objects, whether any flight has touched it.
    pub touched_objects: Vec<bool>,
    pub ends_at_goal: bool,
}

impl Tools<'_> {
    /// The same landing with jump tapped just before it. The buffered jump then starts with the button
    /// already up, so it is lower than any other, and may pass under spikes.
    pub(super) fn tapped(&mut self, exit: &Exit) -> Option<Exit> {
        let Segment { start: mut frame, buttons, .. } =
            self.tree.segments[exit.node.segment as usize];
        let mut node = Node { ticks: exit.node.ticks - 2, time: exit.node.time - 2, ..exit.node };
        for _ in 0..node.ticks {
            self.tree.step(self.atlas, &mut frame, buttons);
        }
        let released = buttons.without_jump();
        for buttons in [released | frame.buttons.fresh_jump(), released] {
            let segment = self.tree.segments.len() as u32;
            self.tree.segments.push(Segment {
                parent: Some(node),
                start: frame,
                buttons,
                ticks: 1,
            });
            self.tree.step(self.atlas, &mut frame, buttons);
            node = Some(Node { segment, ticks: 1, time: node.time + 1 })
                .filter(|_| !frame.events.respawned)?;
        }
        (frame.state.grounded && frame.state.buffer_left > 0).then_some(Exit {
            node,
            frame,
            ..*exit
        })
    }

    #[inline]
    pub fn touch_objects(&mut self, state: &State) {
        let Atlas { controller, level, objects, .. } = *self.atlas;
        for (&object, is_touched) in objects.iter().zip(&mut self.touched_objects) {
            let body = controller.body(state.x, state.y);
            // One of the level's own things may be elsewhere on its way, or not there yet.
            let is_there = |index: usize| {
                let own = level.things.facts[index].own;
                let rect = controller
                    .thing_position(level, index, state)
                    .map(|at| level.things()[index].rect_at(at));
                (own != Pickups::NONE && state.touched.holds(own))
                    || rect.is_some_and(|rect| rect.overlaps(body))
            };
            *is_touched |= object.overlaps(body) && level.thing_in(object).is_none_or(is_there);
        }
    }

    /// The smallest window of the presses that lead to `exit`, counted up to `enough`. Counting stops at
    /// one that is below `least`. If the route has been on this floor before, no press may come before its arrival.
    pub fn window(&mut self, exit: &Exit, [least, enough]: [usize; 2], is_revisit: bool) -> usize {
        let atlas = self.atlas;
        if enough == 1 {
            return 1;
        }
        let length = (exit.node.time - exit.since) as usize;
        let (start, inputs) = self.tree.inputs_to(exit.node, length + enough);
        let mut frames = vec![start];
        frames.extend(start.run(atlas.controller, atlas.level, inputs));
        let presses: Vec<_> =
            (frames.len() - length..frames.len()).filter(|&tick| is_press(&frames[tick])).collect();
        Trial::extend_to_landing(atlas, &mut frames);
        self.tree.ticks_run += frames.len();

        let mut window = enough;
        // The last press has the shortest trials, and is as likely as any to settle it.
        for press in presses.into_iter().rev() {
            let earliest = last_landing(&frames, press)
                .filter(|_| is_revisit)
                .map_or(1, |landing| landing + 1);
            let trial = Trial::new(atlas, &frames, press, earliest);
            window = trial.difficulty(window, |floor| Some(floor) == trial.target);
            self.tree.ticks_run += trial.ticks_run();
            if window < least.max(2) {
                break;
            }
        }
        window
    }
}
