//! Moving by the rules' decision, and reporting what was hit.

use super::slope::Footing;
use super::sweep::Rise;
use super::{Body, drop, ladder, ledge};
use crate::sim::{Contacts, Decision, Events};

impl Body<'_> {
    /// `was_grounded` is from before the rules. Help round a corner or on to a ledge is added to the
    /// decision's events.
    #[inline(always)]
    pub fn travel(&mut self, decision: &mut Decision, was_grounded: bool) -> Contacts {
        let [dx, dy] = decision.velocity.map(|speed| speed * self.controller.dt);
        let events = &mut decision.events;
        if events.grabbed_ladder {
            self.aside(|body| ladder::centre_on(body, was_grounded));
            self.state.riding = None;
        }
        if events.dropped {
            self.aside(drop::start);
        } else if events.launched() {
            self.state.dropping = None;
        }
        let contacts = if self.state.is_climbing() {
            self.aside(|body| ladder::travel(body, dy))
        } else {
            self.travel_freely(dx, dy, events)
        };
        drop::end_if_clear(self, contacts);
        contacts
    }

    /// Moves along x, and then along y.
    #[inline(always)]
    fn travel_freely(&mut self, dx: f32, dy: f32, events: &mut Events) -> Contacts {
        let stayed_down = self.state.grounded && !events.launched();
        let mut footing = if dy > 0.0 {
            Footing::Rises
        } else if stayed_down && !events.dropped {
            Footing::Follows
        } else {
            Footing::Falls
        };

        let from = self.state.x;
        let mut contacts = Contacts { wall: self.slide(dx, &mut footing), ..Contacts::default() };
        if contacts.wall
            && self.params.ledge_assist > 0.0
            && self.aside(|body| ledge::lift(body, dx))
        {
            events.lifted_onto_ledge = true;
            let rest = (dx.abs() - (self.state.x - from).abs()).max(0.0).copysign(dx);
            contacts.wall = self.aside(|body| body.slide(rest, &mut footing));
        }

        contacts.floor = match footing {
            // A level dash can end against a wall at the very top of a slope, where rounding must not decide.
            Footing::Falls if dy == 0.0 && contacts.wall && self.level.has_slopes() => {
                self.settle(0.0)
            }
            Footing::Falls | Footing::Follows => self.fall(-dy),
            Footing::OnSlope if stayed_down => self.settle(-dy),
            Footing::OnSlope => {
                contacts.skimmed_floor = true;
                self.state.dropping = None;
                self.settle(0.0)
            }
            Footing::Rises => {
                let heads_right = self.state.vx > 0.0 && !contacts.wall;
                let rise = self.rise(dy, heads_right);
                events.slid_round_corner = rise == Rise::RoundCorner;
                contacts.ceiling = rise == Rise::Ceiling;
                self.board_platform(self.state.y, false)
            }
        };
        contacts
    }
}
