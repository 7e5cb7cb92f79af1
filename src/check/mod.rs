//! The one judge of a room. A [`Request`] gives a [`Report`]: findings, and the outcome that follows from them.
//!
//! It passes only what it has shown. `sentences` has the words for each finding, and nothing else here does.

pub mod baseline;
mod doubts;
mod finding;
pub mod grade;
mod in_game;
mod sentences;
pub mod tune;

use std::collections::BTreeMap;

pub use doubts::Question;
pub use finding::{Bearing, Code, Finding, Fix, Outcome, Report, Standing, Unproved};

pub use in_game::InGame;

use crate::analysis::route::{self, Budget, Care, Jump, Route, Verdict, Watcher};
use crate::formats::names::without_number;
use crate::formats::{AnnotatedLevel, Became, Doubt, NamedObject};
use crate::game::drift::Stale;
use crate::sim::things::Things;
use crate::sim::{Controller, Level, Rect, Thing, ThingKind, Tile};
use doubts::Doubts;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub level: &'a AnnotatedLevel,
    pub controller: &'a Controller,
    pub character: &'a Character,
    /// The least window, in ticks, that a jump may have.
    pub min_window: usize,
    pub budget: Budget,
}

/// Whose numbers the controller has.
#[derive(Clone, Debug, PartialEq)]
pub enum Character {
    Chosen,
    /// The user has not said which preset is their character, so this one stands in.
    Borrowed(String),
    /// They were captured from a game that has changed since.
    Stale(Stale),
}

impl Character {
    /// Whose the numbers are once the user has changed one. By that, they have chosen the preset.
    #[must_use]
    pub fn once_tweaked(&self) -> Self {
        if let Self::Borrowed(_) = self { Self::Chosen } else { self.clone() }
    }
}

impl<'a> Request<'a> {
    /// A request for what the level's project asks of it.
    pub fn new(
        level: &'a AnnotatedLevel,
        controller: &'a Controller,
        character: &'a Character,
    ) -> Self {
        let min_window = level.needs.min_window.unwrap_or(1);
        Self {
            level,
            controller,
            character,
            min_window,
            budget: Budget::of(Budget::DEFAULT_MEGABYTES),
        }
    }

    /// Finds all that bears on the outcome.
    pub fn run(&self) -> Report {
        self.check(&mut |_| true).unwrap_or_else(|| Report::new(Verdict::NoGoal, false))
    }

    /// As [`Self::run`], but there is no report if `watcher` stops it.
    pub fn check(&self, watcher: Watcher) -> Option<Report> {
        let level = self.level;
        if let Err(error) = level.spawn_for(self.controller) {
            return Some(Report::of_error(error));
        }
        let doubts = Doubts::of(level, self.controller);
        let mut report = Report::new(self.find(level, watcher)?, level.needs.no_route);
        report.unproved = self.unproved(&doubts);

        let objects = self.objects();
        // Only the first question is asked, since its answer may settle the others.
        let mut questions = Vec::from_iter(self.obstacle());
        if !self.is_won_by_collecting() {
            if questions.is_empty() {
                questions.extend(self.judge_route(&mut report, &doubts, watcher)?);
            }
            report.findings.push(self.route_finding(&report.verdict, &report));
            if objects.is_empty() {
                let keys = self.keys_out_of_reach(&report, watcher)?;
                report.findings.extend(self.out_of_reach(&keys));
            }
        }
        if !objects.is_empty() {
            questions.extend(self.judge_objects(&objects, &mut report, &doubts, watcher)?);
        }
        let idle_exit = level.source.surveyed.as_ref().and_then(|survey| survey.idle_exit.clone());
        if let Some(name) = idle_exit.filter(|_| report.verdict.route().is_some()) {
            report.findings.push(Finding { code: Code::IdleExit(name), place: None });
        }
        if level.needs.is_strict {
            questions.extend(doubts.nearest_to(self.spawn(), Bearing::Avoided));
        }
        report.findings.splice(..0, questions.into_iter().next());
        Some(report)
    }

    /// Adds what is worth knowing and decides nothing: the traps, and how far the player gets in a room
    /// without a goal.
    pub fn explore(&self, report: &mut Report, watcher: Watcher) {
        let Self { level, controller, budget, .. } = *self;
        let is_all_known =
            report.unproved.iter().all(|reason| matches!(reason, Unproved::Borrowed(_)));
        if is_all_known && report.verdict.route().is_some() {
            report.traps = route::traps(controller, level, budget);
            if let Some(&first) = report.traps.first() {
                report.findings.push(self.finding(Code::Traps(report.traps.len()), first));
            }
        }
        if self.lacks_goal()
            && level.is_imported()
            && level.needs.reach.is_empty()
            && report.outcome() != Outcome::Error
        {
            let bounds: Vec<_> = level.objects_to_reach().map(|object| object.bounds).collect();
            let Some(reach) =
                route::reach(controller, level, &bounds, Care::Quick, budget, watcher)
            else {
                return;
            };
            let touched = |object: &NamedObject| (object.clone(), reach.has_touched(object.bounds));
            report.objects = level.objects_to_reach().map(touched).collect();
            report.floors = Some(reach.share());
        }
    }

    /// What makes the room unsure, whatever a search finds.
    pub fn obstacle(&self) -> Option<Finding> {
        if let Character::Stale(stale) = self.character {
            return Some(Finding { code: Code::Stale(stale.clone()), place: None });
        }
        let goal =
            self.level.note_with(Doubt::GuessedGoal).filter(|_| !self.is_won_by_collecting());
        let end = self.level.note_with(Doubt::GuessedSpawn).or(goal).zip(Some(Bearing::Guessed));
        let (note, bearing) =
            end.or(self.level.note_with(Doubt::OwnNumbers).zip(Some(Bearing::Needed)))?;
        doubts::ask(self.level, self.controller, note, self.spawn(), bearing)
    }

    /// The boxes of the objects to take, if the room is won by collecting.
    pub fn pickups_to_win(&self) -> Vec<Rect> {
        let objects = self.objects().into_iter().filter(|_| self.is_won_by_collecting());
        objects.map(|object| object.bounds).collect()
    }

    /// The objects that must all be within reach.
    fn objects(&self) -> Vec<&'a NamedObject> {
        let needs = &self.level.needs;
        self.level
            .objects_to_reach()
            .filter(|_| !needs.reach.is_empty() && !needs.no_route)
            .collect()
    }

    fn lacks_goal(&self) -> bool {
        !self.level.has(Tile::Goal) || self.level.note_with(Doubt::GuessedGoal).is_some()
    }

    /// Whether the objects to reach stand in for a goal that the room does not have.
    fn is_won_by_collecting(&self) -> bool {
        self.lacks_goal()
            && !self.objects().is_empty()
            && self.level.note_with(Doubt::BuriedGoal).is_none()
    }

    fn find(&self, level: &Level, watcher: Watcher) -> Option<Verdict> {
        // A gate must have no route at all, and only a search that ends by itself can show that.
        let is_gate = self.level.needs.no_route;
        let budget = Budget {
            is_patient: is_gate,
            takes_first_route: is_gate || self.budget.takes_first_route,
            ..self.budget
        };
        route::find(self.controller, level, self.least_window(), budget, watcher)
    }

    fn least_window(&self) -> usize {
        if self.level.needs.no_route { 1 } else { self.min_window }
    }

    /// Replaces the report's route by one that keeps clear of every doubt, or else asks about a doubt.
    #[expect(clippy::option_option, reason = "the outer one says whether the search was stopped")]
    fn judge_route(
        &self,
        report: &mut Report,
        doubts: &Doubts,
        watcher: Watcher,
    ) -> Option<Option<Finding>> {
        let Some(route) = report.verdict.route() else {
            let stuck = report.verdict.furthest().filter(|_| !report.verdict.is_cut_short());
            let rounding = |tile| doubts.rounding_nearest_to(tile).filter(|_| report.is_gate);
            let question = stuck.and_then(|tile| {
                doubts.nearest_to(tile, Bearing::MayHelp).or_else(|| rounding(tile))
            });
            let (None, Some(stuck), Some(level)) =
                (&question, stuck, doubts.without_unsure_edges())
            else {
                return Some(question);
            };
            let verdict = self.find(&level, watcher)?;
            return Some(
                verdict.route().and_then(|route| doubts.edge_in_the_way_of(&level, route, stuck)),
            );
        };
        let Some(careful) = doubts.forbidden() else { return Some(None) };
        let replayed = route::replay(self.controller, careful, &route.buttons);
        let grade = |route: &Route| route.hardest().map(Jump::grade);
        let is_as_easy =
            |own: &Route| own.has_windows_of(self.least_window()) && grade(own) == grade(route);
        let verdict = match replayed.filter(is_as_easy) {
            Some(route) => Verdict::Found(route),
            None => self.find(careful, watcher)?,
        };
        if let Some(stuck) = verdict.furthest() {
            return Some(doubts.in_the_way_of(route, stuck));
        }
        report.verdict = verdict;
        Some(None)
    }

    fn route_finding(&self, verdict: &Verdict, report: &Report) -> Finding {
        let code = match verdict {
            Verdict::Found(_) if report.is_gate => Code::GateOpen,
            Verdict::Found(route) => Code::Route(route.hardest().copied()),
            Verdict::NoGoal => Code::NoGoal,
            &Verdict::TooHard { least, jump } => Code::TooHard { least, jump },
            _ if verdict.is_cut_short() => Code::CutShort,
            Verdict::NotFound(_) if report.is_gate => Code::GateClosed,
            Verdict::NotFound(_) if report.is_impossible() => Code::Impossible,
            Verdict::NotFound(_) => Code::NoRoute,
        };
        let hardest = verdict.route().and_then(|route| route.hardest());
        let tile = hardest.map(|jump| [jump.column, jump.row]).or(verdict.furthest());
        Finding { code, place: tile.map(|tile| self.level.place(tile)) }
    }

    /// Says which of `objects` can be touched, and asks about a doubt if that hangs on one.
    #[expect(clippy::option_option, reason = "the outer one says whether the search was stopped")]
    fn judge_objects(
        &self,
        objects: &[&NamedObject],
        report: &mut Report,
        doubts: &Doubts,
        watcher: Watcher,
    ) -> Option<Option<Finding>> {
        let mut untouched = |level: &Level, objects: &[&'_ NamedObject]| {
            let bounds: Vec<_> = objects.iter().map(|object| object.bounds).collect();
            let reach = route::reach(
                self.controller,
                level,
                &bounds,
                Care::ObjectsOnly,
                self.budget,
                watcher,
            )?;
            let missed = objects.iter().filter(|object| !reach.has_touched(object.bounds));
            Some(missed.map(|&object| object.clone()).collect::<Vec<_>>())
        };
        let mut missed = untouched(doubts.forbidden().unwrap_or(self.level), objects)?;
        let question = missed
            .first()
            .and_then(|object| doubts.nearest_to(object.feet, Bearing::BeforeAnObject));
        if question.is_some() {
            missed = untouched(self.level, &missed.iter().collect::<Vec<_>>())?;
        }
        report.objects =
            objects.iter().map(|&object| (object.clone(), !missed.contains(object))).collect();

        report.findings.extend(self.out_of_reach(&missed));
        if missed.is_empty() {
            report.findings.push(Finding { code: Code::Reached(objects.len()), place: None });
        }
        let asks_for_windows =
            missed.is_empty() && self.min_window > 1 && self.is_won_by_collecting();
        for object in objects.iter().filter(|_| asks_for_windows) {
            let level = with_goal_at(
                doubts.forbidden().filter(|_| question.is_none()).unwrap_or(self.level),
                object,
            );
            let verdict = self.find(&level, watcher)?;
            if verdict.route().is_none() {
                report.findings.push(self.route_finding(&verdict, report));
                break;
            }
        }
        Some(question)
    }

    /// The pickups that open something and cannot be reached, if that may be why there is no route.
    fn keys_out_of_reach(&self, report: &Report, watcher: Watcher) -> Option<Vec<NamedObject>> {
        let Self { level, controller, budget, .. } = *self;
        let is_key = |object: &&NamedObject| {
            object.is_pickup
                && level.thing_in(object.bounds).is_some_and(|index| level.things.is_key(index))
        };
        let keys: Vec<_> = level.source.objects.iter().filter(is_key).collect();
        let has_no_route = report.has(|code| matches!(code, Code::NoRoute | Code::Impossible));
        if keys.is_empty() || !has_no_route {
            return Some(Vec::new());
        }
        let bounds: Vec<_> = keys.iter().map(|key| key.bounds).collect();
        let reach = route::reach(controller, level, &bounds, Care::ObjectsOnly, budget, watcher)?;
        Some(keys.into_iter().filter(|key| !reach.has_touched(key.bounds)).cloned().collect())
    }

    /// A finding for each name among `missed`.
    fn out_of_reach(&self, missed: &[NamedObject]) -> Vec<Finding> {
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for object in missed {
            by_name.entry(without_number(object.name())).or_default().push(object.feet);
        }
        let finding = |(name, tiles): (&str, Vec<_>)| {
            self.finding(Code::OutOfReach { name: name.to_owned(), count: tiles.len() }, tiles[0])
        };
        by_name.into_iter().map(finding).collect()
    }

    /// Why a search of this level cannot show that the game's room is impossible.
    fn unproved(&self, doubts: &Doubts) -> Vec<Unproved> {
        let level = self.level;
        let is_left_out = |became| became == Became::LeftOut;
        let borrowed = match self.character {
            Character::Borrowed(name) if level.is_imported() => {
                Some(Unproved::Borrowed(name.clone()))
            }
            _ => None,
        };
        let is_stale = matches!(self.character, Character::Stale(_));
        let reasons = [
            (Unproved::GuessedSpawn, level.note_with(Doubt::GuessedSpawn).is_some()),
            (Unproved::GuessedGoal, level.note_with(Doubt::GuessedGoal).is_some()),
            (Unproved::LeftOut, doubts.kinds().any(is_left_out)),
            (
                Unproved::Assumed,
                !doubts.kinds().all(is_left_out) || !level.source.assumed.is_empty() || is_stale,
            ),
            (Unproved::Rounded, level.source.notes.iter().any(|note| note.is_rounded)),
        ];
        borrowed
            .into_iter()
            .chain(reasons.into_iter().filter_map(|(reason, holds)| holds.then_some(reason)))
            .collect()
    }

    fn spawn(&self) -> [i32; 2] {
        self.level.spawn_tile().map(|tiles| tiles as i32)
    }

    fn finding(&self, code: Code, tile: [i32; 2]) -> Finding {
        Finding { code, place: Some(self.level.place(tile)) }
    }
}

/// `level`, with `object` as its only goal.
fn with_goal_at(level: &Level, object: &NamedObject) -> Level {
    let mut changed = level.clone();
    for ([column, row], _) in level.tiles().filter(|(_, tile)| *tile == Tile::Goal) {
        // The place is inside the level, so this cannot fail.
        let _ = changed.set_tile(column as usize, row as usize, Tile::Empty);
    }
    let kind = ThingKind::Tile(Tile::Goal);
    let own = level.thing_in(object.bounds).map(|index| level.things()[index].clone());
    let goal =
        own.map_or(Thing::of_rect(kind, object.bounds), |own| Thing { kind, height: None, ..own });
    let others = level.things().iter().filter(|thing| thing.kind != kind).cloned();
    changed.things = Things::new(others.chain([goal]).collect(), level.width());
    changed
}
