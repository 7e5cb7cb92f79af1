//! Asking the lab for a route from wherever the real player is.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::guide::Guide;
use super::record::{Row, Tick};
use super::{Game, LONGEST_ENDING, Task, levels};
use crate::analysis::route::{self, Impasse, Verdict};
use crate::game::godot::room::distance;
use crate::import::survey::Point;
use crate::sim::{Buttons, Controller, Frame, Level, Rect, State};

/// The time for a search of a whole room in which nothing moves.
const LONG_SEARCH: Duration = Duration::from_secs(10);
/// The time for a search of a simpler level, whose route becomes a guide.
const GUIDE_SEARCH: Duration = Duration::from_secs(4);
/// The time for a search that has a cheaper one to fall back on.
const SHORT_SEARCH: Duration = Duration::from_millis(1200);
const STAGE_SEARCH: Duration = Duration::from_secs(1);
/// Once a search has taken this long, later routes are planned in stages.
const SLOW: Duration = Duration::from_millis(300);

/// A plan looks for a route to no more of the nearest pickups than this.
const MOST_PICKUPS_TO_TRY: usize = 6;

/// The first seconds of a plan are played wherever they lead.
const SETTLING: f32 = 0.15;
/// The last seconds of a stage are planned and not played.
const LOOK_AHEAD: f32 = 0.5;

/// What the lab's searches have shown so far.
#[derive(Default)]
pub struct Searches {
    are_slow: bool,
    /// A guide for the way to each pickup, by its index, or to the exit.
    guides: HashMap<Option<usize>, Guide>,
    /// The floor nearest to the goal, from the last search that found no route.
    furthest: Option<Point>,
}

impl Game<'_, '_> {
    /// The lab's route for the try with this number. After it come ticks that end as soon as the player stands.
    pub(super) fn plan(&mut self, number: usize) -> Option<Vec<Tick>> {
        let Task { controller, coordinates, .. } = *self.task;
        let start = self.frame(self.last_row());
        // Wider windows forgive more of the difference between the game and the lab.
        let windows = [[1].as_slice(), &[4, 1], &[1], &[8, 1]][number % 4];
        self.searches.furthest = None;
        let route = self
            .route(&self.careful_level(), start, windows)
            .or_else(|| self.route_through_dangers(start, windows))
            .or_else(|| self.route_through_enemies(start, windows));
        // The floor that is nearest to the goal may be a trap, so only every other try goes there.
        let route =
            route.or_else(|| number.is_multiple_of(2).then(|| self.route_to_furthest(start))?)?;

        let frames: Vec<_> = start.run(controller, &self.level, route).collect();
        let feet = |frame: &Frame| [frame.state.x, frame.state.y];
        self.now.route_floors =
            frames.iter().filter(|frame| frame.state.grounded).map(feet).collect();
        self.now.moves.clear();
        let tick = |frame: &Frame| Tick {
            buttons: frame.buttons,
            expected: Some(coordinates.of(feet(frame))),
            // A small error grows over a chain of springs. A new plan in the air is a risk, though, since the
            // lab knows less of the player there.
            may_end_in_air: number % 3 == 2 && !frame.buttons.holds_jump(),
            ..Tick::default()
        };
        let mut plan: Vec<_> = frames.iter().map(tick).collect();
        // The real player may not start quite where the lab's can.
        plan.iter_mut().take(controller.ticks(SETTLING)).for_each(|tick| tick.is_forgiving = true);
        with_one_jump_key(&mut plan);
        let last = Tick { buttons: plan.last()?.buttons, ..Tick::default() };
        if frames.last()?.events.reached_goal {
            plan.extend([last; 2]);
        }
        plan.last_mut()?.ends_on_floor = true;
        plan.extend(vec![Tick { ends_on_floor: true, ..last }; controller.ticks(LONGEST_ENDING)]);
        Some(plan)
    }

    /// If the only way leads through places where earlier tries ended, those are forgotten.
    fn route_through_dangers(&mut self, start: Frame, windows: &[usize]) -> Option<Vec<Buttons>> {
        let dangers = Some(std::mem::take(&mut self.dangers)).filter(|all| !all.is_empty())?;
        let route = self.route(&self.careful_level(), start, windows);
        if route.is_none() {
            self.dangers = dangers;
        }
        route
    }

    /// An enemy that blocks the only way may be one to jump on, or one that only hurts. The game will tell.
    fn route_through_enemies(&mut self, start: Frame, windows: &[usize]) -> Option<Vec<Buttons>> {
        // Later in a try, the way may only seem blocked because the player is about to die.
        let survey = self.task.level.source.surveyed.as_ref().filter(|_| self.now.plans == 0)?;
        let rect =
            |&[[left, top], [right, bottom]]: &[Point; 2]| self.rect_of([left, top, right, bottom]);
        let enemies: Vec<_> = survey.enemies.iter().map(rect).collect();
        let level = levels::without_enemies(&self.level, &enemies)?;
        let route = self.route(&level, start, windows)?;
        self.level = level;
        Some(route)
    }

    /// The buttons that lead to the goal, or else to the next pickup.
    fn route(&mut self, level: &Level, start: Frame, windows: &[usize]) -> Option<Vec<Buttons>> {
        if self.task.pickups.is_empty() {
            return self.route_on(level, None, start, windows);
        }
        let mut left = self.pickups_left();
        left.sort_by_key(|index| {
            let tiles =
                distance(self.task.pickups[*index].middle(), [start.state.x, start.state.y]);
            (!self.left_behind.contains(index), tiles as u32)
        });
        let to_collect = if left.len() == 1 { levels::to_collect_last } else { levels::to_collect };
        // If the first few are out of reach, the fault is likely to be where the player stands.
        left.into_iter().take(MOST_PICKUPS_TO_TRY).find_map(|index| {
            let level = to_collect(level, self.task.pickups[index])?;
            self.route_on(&level, Some(index), start, windows)
        })
    }

    /// The whole route to the exit or to the pickup `aim`, or its next stage.
    fn route_on(
        &mut self,
        level: &Level,
        aim: Option<usize>,
        start: Frame,
        windows: &[usize],
    ) -> Option<Vec<Buttons>> {
        if let Some(stage) = self.next_stage(level, aim, start, windows) {
            return Some(stage);
        }
        let timeless = levels::timeless(level);
        if timeless.is_none() || !self.searches.are_slow {
            let began = Instant::now();
            let time = if timeless.is_some() { SHORT_SEARCH } else { LONG_SEARCH };
            let route = self.search(level, start, windows, time);
            self.searches.are_slow |= began.elapsed() > SLOW;
            if let Some(route) = route.as_ref().filter(|_| self.searches.are_slow) {
                self.keep_guide(aim, [level; 2], start, route);
            }
            if route.is_some() || !self.searches.are_slow {
                return route;
            }
        }
        let timeless = timeless?;
        let route = self.search(&timeless, start, &[1], GUIDE_SEARCH)?;
        self.keep_guide(aim, [level, &timeless], start, &route);
        self.next_stage(level, aim, start, windows).or_else(|| {
            let calm = levels::without_moving_hazards(level);
            let calm = calm.as_ref().unwrap_or(level);
            let route = self.search(calm, start, &[1], GUIDE_SEARCH)?;
            self.keep_guide(aim, [level, calm], start, &route);
            Some(route)
        })
    }

    /// `route` was found on `simple`, which stands for `level`.
    fn keep_guide(
        &mut self,
        aim: Option<usize>,
        [level, simple]: [&Level; 2],
        start: Frame,
        route: &[Buttons],
    ) {
        let controller = self.task.controller;
        let frames =
            [start].into_iter().chain(start.run(controller, simple, route.iter().copied()));
        let guide = Guide::new(controller, level, frames.map(|frame| frame.state).collect());
        self.searches.guides.insert(aim, guide);
    }

    /// The first part of the next stage. The end of a stage may be a moment from death, so the one after it is
    /// planned from some way before that.
    fn next_stage(
        &mut self,
        level: &Level,
        aim: Option<usize>,
        start: Frame,
        windows: &[usize],
    ) -> Option<Vec<Buttons>> {
        let controller = self.task.controller;
        let stage =
            self.searches.guides.get(&aim)?.stage_from(&start.state, level, self.stride())?;
        let spare = controller.ticks(LOOK_AHEAD);
        let frozen = levels::with_hazards_frozen(controller, &stage, &start.state, 2 * spare);
        let calm = levels::without_moving_hazards(&stage);
        // It is much quicker to keep clear of wherever the enemies will be for a moment, and to play only that long.
        self.whole_stage(&stage, start, windows)
            .or_else(|| self.first_step(&frozen?, start))
            .or_else(|| self.first_step(&calm?, start))
    }

    fn whole_stage(
        &mut self,
        stage: &Level,
        start: Frame,
        windows: &[usize],
    ) -> Option<Vec<Buttons>> {
        let controller = self.task.controller;
        let spare = controller.ticks(LOOK_AHEAD);
        let mut route = self.search(stage, start, windows, STAGE_SEARCH)?;
        let floors = ticks_on_floor(controller, stage, start, &route);
        let last = floors.into_iter().rfind(|tick| tick + spare < route.len());
        route.truncate(last.filter(|&tick| tick >= spare).map_or(usize::MAX, |tick| tick + 1));
        Some(route)
    }

    /// The first moment of a route on `simple`, which is a stage without the real timing of its enemies.
    fn first_step(&mut self, simple: &Level, start: Frame) -> Option<Vec<Buttons>> {
        let controller = self.task.controller;
        let mut route = self.search(simple, start, &[1], STAGE_SEARCH)?;
        let floors = ticks_on_floor(controller, simple, start, &route);
        let last = floors.into_iter().find(|&tick| tick >= controller.ticks(LOOK_AHEAD) / 2);
        route.truncate(last.map_or(usize::MAX, |tick| tick + 1));
        Some(route)
    }

    /// The route to the floor nearest to the goal, which saves trial and error the easy part. It is taken once.
    fn route_to_furthest(&mut self, start: Frame) -> Option<Vec<Buttons>> {
        let furthest = self.searches.furthest.take()?;
        let been_to = self.now.furthest_floors.iter().copied().chain([self.place()]);
        if been_to.map(|place| distance(place, furthest)).any(|tiles| tiles < 6.0 * self.stride()) {
            return None;
        }
        self.now.furthest_floors.push(furthest);
        let level = self.careful_level();
        self.search(
            &levels::ending_at(&level, furthest, Vec::new(), |_| true)?,
            start,
            &[4, 1],
            SHORT_SEARCH,
        )
    }

    fn search(
        &mut self,
        level: &Level,
        start: Frame,
        windows: &[usize],
        time: Duration,
    ) -> Option<Vec<Buttons>> {
        windows.iter().find_map(|&least| {
            let end = self
                .patience
                .deadline
                .min(Instant::now() + if least > 1 { SHORT_SEARCH.min(time) } else { time });
            let verdict = route::onwards(self.task.controller, level, start, least, &mut |_| {
                Instant::now() < end
            });
            match verdict? {
                Verdict::Found(route) => Some(route.buttons),
                Verdict::NotFound(Impasse { furthest: [column, row], .. }) => {
                    self.searches.furthest = Some([column as f32 + 0.5, row as f32]);
                    None
                }
                _ => None,
            }
        })
    }

    /// The places to stand that the lab's last route goes on to, well after it has passed `place`.
    pub(super) fn places_beyond(&self, place: Point) -> Vec<Rect> {
        let floors = &self.now.route_floors;
        let place = self.now.last_parting.unwrap_or(place);
        let apart = |&index: &usize| distance(floors[index], place);
        let nearest = (0..floors.len()).min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(0);
        let later = (nearest..floors.len())
            .skip_while(|index| apart(index) < apart(&nearest) + 2.0 * self.stride());
        later.map(|index| levels::floor_at(floors[index])).chain(self.aims()).collect()
    }

    /// Whether the lab soon finds a way to the exit for a player who stands with its feet at so many pixels.
    pub(super) fn knows_the_way_from(&mut self, feet: Point) -> bool {
        let level = self.careful_level();
        let start = self.frame(Row { feet, velocity: [0.0; 2], is_on_floor: true });
        self.search(&levels::timeless(&level).unwrap_or(level), start, &[1], SHORT_SEARCH).is_some()
    }

    /// The lab's player, placed as the real one is in `row`.
    fn frame(&self, row: Row) -> Frame {
        let Task { controller, coordinates, .. } = *self.task;
        let [x, y] = self.tiles_of(row.feet);
        let clock = self.now.rows.len() as u32;
        let at = |[x, y]: Point| State {
            clock: clock.saturating_sub(1),
            touched: self.now.touched,
            ..State::new(x, y)
        };
        // The real body may be round, and so be where the lab's box cannot.
        let nudges = [0.0, 0.03, -0.03, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5];
        let mut places =
            [0.05, 0.25, 0.5].into_iter().flat_map(|up| nudges.map(|across| [x + across, y + up]));
        let is_free = |&place: &Point| {
            !controller.world(&self.level, &at(place)).blocks(controller.body(place[0], place[1]))
        };
        let free = at(places.find(is_free).unwrap_or([x, y]));
        let falling = State { vy: -0.3 * controller.tick_rate() as f32, ..free };
        let landed = Frame::start(falling).next(controller, &self.level, Buttons::NONE).state;
        let state =
            if row.is_on_floor && landed.grounded { State { x: free.x, ..landed } } else { free };
        let [vx, vy] = [0, 1].map(|axis| row.velocity[axis] / coordinates.tile[axis]);
        let vy = if row.is_on_floor { state.vy } else { vy };
        Frame::start(State { vx, vy, clock, touched: self.now.touched, ..state })
    }
}

/// The ticks of a route after which the player stands, for longer than on a spring.
fn ticks_on_floor(
    controller: &Controller,
    level: &Level,
    start: Frame,
    route: &[Buttons],
) -> Vec<usize> {
    let frames = start
        .run(controller, level, route.iter().copied())
        .take_while(|frame| !frame.events.reached_goal);
    let stands = |(now, next): (Frame, Frame)| now.state.grounded && next.state.grounded;
    frames.tuple_windows().positions(stands).collect()
}

/// The lab has a second button for jump, and one for dash, so that it can press again without letting go. A game
/// has one key for each, and for jump that comes up a tick before such a press.
fn with_one_jump_key(plan: &mut [Tick]) {
    for tick in 0..plan.len() {
        let now = plan[tick].buttons;
        let presses_again =
            plan.get(tick + 1).is_some_and(|next| next.buttons.input(now).jump_pressed);
        plan[tick].buttons = now.without_jump().without(Buttons::ANY_DASH)
            | Buttons::JUMP.when(now.holds_jump() && !presses_again)
            | Buttons::DASH.when(now.has(Buttons::ANY_DASH));
    }
}
