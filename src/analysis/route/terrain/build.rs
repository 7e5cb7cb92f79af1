//! Cutting a level into strips, and finding the spans, floors and zones in each.

use std::ops::Range;

use super::blocks::{self, Block, Presence, Role};
use super::{Floor, Footing, Ground, Place, Span, Strip, Terrain, Zone};
use crate::sim::{Controller, Level, Rect, Tile};

/// The player may overlap an obstacle by a skin, so obstacles are taken to be this much smaller.
const SHRINK: f32 = 0.002;
/// Ground whose height changes by less than this between two strips is unbroken.
const STEP: f32 = 0.004;
/// A zone reaches this far beyond the thing that makes it.
const TOUCH: f32 = 0.01;

struct Builder<'a> {
    controller: &'a Controller,
    /// Half of the player's width, and its whole height.
    size: [f32; 2],
    terrain: Terrain,
}

pub(super) fn terrain(
    controller: &Controller,
    level: &Level,
    presence: &[Presence],
    objects: &[Rect],
    number: usize,
) -> Terrain {
    let params = controller.params();
    let size = [params.body_width / 2.0 - SHRINK, params.body_height - SHRINK];
    let blocks = blocks::all(level, presence);
    let cuts = cuts(&blocks, size[0], level.width());
    let terrain = Terrain {
        number,
        cuts,
        strips: Vec::new(),
        spans: Vec::new(),
        floors: Vec::new(),
        lowest_goal: f32::MAX,
    };
    let mut builder = Builder { controller, size, terrain };

    // These come first, so that a platform's floor has the platform's own index.
    let areas: Vec<_> = blocks.iter().filter_map(|block| builder.add_area(block)).collect();
    let mut in_strips = vec![Vec::new(); builder.terrain.cuts.len() - 1];
    for block in &blocks {
        let strips = builder.strips_under(builder.grown(block.rect).grown(-SHRINK / 4.0, 0.0));
        in_strips[strips].iter_mut().for_each(|own| own.push(block));
    }
    for blocks in &in_strips {
        builder.add_strip(blocks);
    }
    for floor in areas {
        builder.mark_area(floor);
    }
    for block in &blocks {
        builder.mark_zones(block);
    }
    for (index, &object) in objects.iter().enumerate() {
        builder.mark(builder.grown(object).grown(TOUCH, TOUCH), Place::Object(index));
    }
    builder.terrain
}

fn cuts(blocks: &[Block], half_width: f32, width: usize) -> Vec<f32> {
    let first = half_width;
    let last = (width as f32 - half_width).max(first + SHRINK);
    let off_grid = blocks.iter().flat_map(|block| [block.rect.left, block.rect.right]);
    let sides =
        (0..=width).map(|column| column as f32).chain(off_grid.filter(|x| x.fract() != 0.0));
    let inside =
        sides.flat_map(|x| [x - half_width, x + half_width]).filter(|&x| first < x && x < last);
    let mut cuts: Vec<_> = inside.chain([first, last]).collect();
    cuts.sort_unstable_by(f32::total_cmp);
    cuts.dedup_by(|later, earlier| *later - *earlier < SHRINK / 4.0);
    cuts
}

impl Builder<'_> {
    /// Where the feet are while the player overlaps `rect`.
    fn grown(&self, rect: Rect) -> Rect {
        Rect { bottom: rect.bottom - self.size[1], ..rect.grown(self.size[0], 0.0) }
    }

    fn strips_under(&self, area: Rect) -> Range<usize> {
        let cuts = &self.terrain.cuts;
        let end = cuts.partition_point(|&cut| cut < area.right).min(cuts.len() - 1);
        cuts.partition_point(|&cut| cut <= area.left).saturating_sub(1).min(end)..end
    }

    fn new_floor(&mut self, footing: Footing, area: Rect) -> usize {
        let lifts = footing == Footing::Moving;
        self.terrain.floors.push(Floor {
            footing,
            area,
            starts: Vec::new(),
            lifts,
            is_below_goal: false,
            has_low_hazard: false,
            keys_underfoot: Vec::new(),
        });
        self.terrain.floors.len() - 1
    }

    /// Makes a floor of a ladder, or of a block that can move the player.
    fn add_area(&mut self, block: &Block) -> Option<usize> {
        let grown = self.grown(block.rect);
        let (footing, area) = match (block.tile, block.role) {
            (Tile::Ladder, _) => (Footing::Ladder, Rect { bottom: grown.bottom, ..block.rect }),
            (Tile::OneWay, Role::Moving { height }) => {
                (Footing::Moving, Rect { bottom: block.rect.bottom + height, ..grown })
            }
            (_, Role::Moving { .. }) if block.is_solid() => (Footing::Moving, grown),
            _ => return None,
        };
        let floor = self.new_floor(footing, area.grown(TOUCH, TOUCH));
        // The top of a moving ladder is a floor too, and it is wider than the part that is climbed.
        self.terrain.floors[floor].lifts |= block.role != Role::Fixed;
        if block.tile == Tile::Ladder && block.role != Role::Fixed {
            self.terrain.floors[floor].area = grown.grown(TOUCH, TOUCH);
        }
        Some(floor)
    }

    fn add_strip(&mut self, blocks: &[&Block]) {
        let strip = self.terrain.strips.len();
        let sides = [strip, strip + 1].map(|cut| self.controller.body(self.terrain.cuts[cut], 0.0));
        let tops = |block: &Block| sides.map(|body| block.top_under(body));
        let lowest = |[left, right]: [f32; 2]| left.min(right);

        let is_obstacle = |block: &&Block| {
            block.role == Role::Fixed && (block.is_solid() || block.tile == Tile::Hazard)
        };
        let mut obstacles: Vec<_> = (blocks.iter().copied().filter(is_obstacle))
            .map(|block| (block.rect.bottom - self.size[1], tops(block)))
            .collect();
        obstacles.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let first = self.terrain.spans.len();
        let mut low = -self.size[1] - 1.0;
        for &(high, tops) in obstacles.iter().chain([&(f32::MAX, [0.0; 2])]) {
            if high > low {
                let falls_out = Zone { place: Place::Death, low, high: low };
                let zones = Vec::from_iter((low < -self.size[1]).then_some(falls_out));
                self.terrain.spans.push(Span { strip, low, high, zones });
            }
            low = low.max(lowest(tops) - STEP);
        }
        self.terrain
            .strips
            .push(Strip { spans: first..self.terrain.spans.len(), ..Strip::default() });

        // Ground under a flat obstacle is in no span. Under a slope it may seem to be.
        obstacles.retain(|(_, [left, right])| left != right);
        let is_buried = |own: [f32; 2]| {
            obstacles.iter().any(|&(bottom, other)| {
                let above = [other[0] - own[0], other[1] - own[1]];
                bottom < lowest(own) && lowest(above) >= -STEP && above[0].max(above[1]) > STEP
            })
        };
        let sweeps = |block: &&&Block| {
            matches!(block.role, Role::Moving { .. })
                && (block.is_solid() || block.tile == Tile::Hazard)
        };
        let swept = |block: &&Block| block.rect.bottom - self.size[1]..block.rect.top - STEP;
        let swept: Vec<_> = blocks.iter().filter(sweeps).map(swept).collect();
        let ground = |block: &&Block| {
            let holds_feet = block.is_solid() || matches!(block.tile, Tile::OneWay | Tile::Ladder);
            let heights = tops(block);
            let footing = match block.tile {
                _ if !holds_feet
                    || matches!(block.role, Role::Moving { .. })
                    || is_buried(heights) =>
                {
                    return None;
                }
                Tile::Spring => Footing::Spring,
                _ if swept.iter().any(|range| range.contains(&heights[0])) => Footing::Swept,
                _ => Footing::Steady,
            };
            Some(Ground { heights, footing, floor: 0 })
        };
        let mut ground: Vec<_> = blocks.iter().filter_map(ground).collect();
        // The highest comes first, and at one height a spring does.
        let level = |ground: &Ground| ground.heights[0] + ground.heights[1];
        ground.sort_by(|a, b| level(b).total_cmp(&level(a)).then(b.footing.cmp(&a.footing)));
        ground
            .dedup_by(|a, b| (0..2).all(|side| (a.heights[side] - b.heights[side]).abs() < SHRINK));
        self.join(strip, ground);
    }

    /// Gives each piece of ground its floor. Where the ground forks, walking follows the upper way.
    fn join(&mut self, strip: usize, pieces: Vec<Ground>) {
        let before = strip.checked_sub(1).map(|before| &self.terrain.strips[before].ground);
        let mut loose_ends = before.cloned().unwrap_or_default();
        for mut ground in pieces {
            let [left, right] = ground.heights;
            let [bottom, top] = [left.min(right), left.max(right)];
            let is_around = |&span: &usize| {
                self.terrain.spans[span].low <= top && bottom <= self.terrain.spans[span].high
            };
            // A steep ramp may pass from one span into the next.
            let spans: Vec<_> =
                self.terrain.strips[strip].spans.clone().filter(is_around).collect();
            if spans.is_empty() {
                continue;
            }
            let area = Rect {
                left: self.terrain.cuts[strip],
                right: self.terrain.cuts[strip + 1],
                bottom,
                top,
            };
            let joins = |end: &Ground| {
                end.footing == ground.footing && (end.heights[1] - left).abs() < STEP
            };
            ground.floor = match loose_ends.iter().position(joins) {
                Some(end) => loose_ends.remove(end).floor,
                None => self.new_floor(ground.footing, area),
            };
            let floor = &mut self.terrain.floors[ground.floor];
            floor.area = floor.area.union(area);
            floor.lifts |= left != right;
            let zone = Zone { place: Place::Floor(ground.floor), low: bottom, high: top };
            for span in spans {
                floor.starts.push((span, top.min(self.terrain.spans[span].high)));
                self.terrain.spans[span].zones.push(zone);
            }
            self.terrain.strips[strip].ground.push(ground);
        }
    }

    fn mark_area(&mut self, floor: usize) {
        let area = self.terrain.floors[floor].area;
        for strip in self.strips_under(area) {
            self.terrain.strips[strip].areas.push(floor);
        }
        for span in self.mark(area, Place::Floor(floor)) {
            let height = area.top.min(self.terrain.spans[span].high);
            self.terrain.floors[floor].starts.push((span, height));
        }
    }

    fn mark_zones(&mut self, block: &Block) {
        let params = self.controller.params();
        let area = self.grown(block.rect);
        let can_crush = block.is_solid() && matches!(block.role, Role::Moving { .. });
        if block.tile == Tile::Hazard || can_crush {
            self.mark(area.grown(TOUCH, TOUCH), Place::Death);
        }
        if block.tile == Tile::Hazard {
            let below =
                Rect { bottom: area.bottom - 0.4 * params.jump_height, top: area.bottom, ..area };
            let near = below.grown(params.max_speed * params.time_to_apex(), 0.0);
            self.change_floors_in(near, |floor| floor.has_low_hazard = true);
        }
        if block.is_solid() && params.uses_walls() {
            self.mark(area.grown(params.wall_reach + TOUCH, -2.0 * STEP), Place::Wall);
        }
        // A goal that is flush with the far side of a wall must not reach through it.
        let inside = area.grown(-SHRINK / 4.0, 0.0);
        if let Role::Key(index) = block.role {
            self.mark(inside, Place::Key(index));
            self.change_floors_in(inside, |floor| floor.keys_underfoot.push(index));
        } else if block.tile == Tile::Goal {
            self.terrain.lowest_goal = self.terrain.lowest_goal.min(area.bottom);
            let lowest = area.bottom - params.jump_height + 0.1;
            for span in self.mark(Rect { top: area.top - 2.0 * STEP, ..inside }, Place::Goal) {
                let Terrain { spans, floors, .. } = &mut self.terrain;
                for zone in
                    spans[span].zones.iter().filter(|zone| (lowest..area.top).contains(&zone.high))
                {
                    if let Place::Floor(floor) = zone.place {
                        floors[floor].is_below_goal |= floors[floor].footing <= Footing::Spring;
                    }
                }
            }
        }
    }

    fn change_floors_in(&mut self, area: Rect, change: impl Fn(&mut Floor)) {
        let strips = self.strips_under(area);
        for ground in self.terrain.strips[strips].iter().flat_map(|strip| &strip.ground) {
            if (area.bottom..area.top).contains(&ground.heights[0]) {
                change(&mut self.terrain.floors[ground.floor]);
            }
        }
    }

    /// Adds a zone to each span that `area` overlaps, and returns those spans.
    fn mark(&mut self, area: Rect, place: Place) -> Vec<usize> {
        let strips = &self.terrain.strips[self.strips_under(area)];
        let overlaps = |&span: &usize| {
            self.terrain.spans[span].low <= area.top && area.bottom <= self.terrain.spans[span].high
        };
        let spans: Vec<_> =
            strips.iter().flat_map(|strip| strip.spans.clone()).filter(overlaps).collect();
        for &span in &spans {
            self.terrain.spans[span].zones.push(Zone { place, low: area.bottom, high: area.top });
        }
        spans
    }
}
