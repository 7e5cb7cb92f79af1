//! This module reads the cached results of background jobs, such as route searches, for display. It also
//! decides which job should run next.

use std::sync::Arc;

use super::jobs::{Answer, Effort, Job, Known};
use super::picker::{Picker, Status};
use super::{Lab, Layer, Overlay, Setup, Slider, View};
use crate::analysis::diagnosis::{Diagnosis, Remedy};
use crate::analysis::metrics::Metrics;
use crate::analysis::route::{Care, Reach, TakeOffs};
use crate::check::grade::Grade;
use crate::check::{Character, Report, Standing};
use crate::sim::params::{PARAMS, Param};
use crate::sim::{Controller, Tile};

/// Read-only access to the cached results of background jobs. Each method returns `None` until the job that
/// it depends on has finished.
#[derive(Clone, Copy)]
pub struct Findings<'a> {
    lab: &'a Lab,
}

/// How a remedy (a parameter change that the diagnosis suggests) would affect the levels that currently have
/// a route to their goal.
#[derive(Debug, PartialEq, Eq)]
pub struct SideEffects<'a> {
    pub rooms: usize,
    /// The names of the levels whose check result would get worse.
    pub broken: Vec<&'a str>,
}

impl<'a> Findings<'a> {
    pub(super) fn of(lab: &'a Lab) -> Self {
        Self { lab }
    }

    /// Returns the most urgent job whose result is not cached yet. `track_cells` is the width of a slider's
    /// track, in terminal cells.
    pub fn next_job(self, track_cells: usize) -> Option<Job> {
        let is_blind = self.lab.blind().is_some();
        (!is_blind).then(|| self.read_all(track_cells).err().map(|job| *job)).flatten()
    }

    /// Looks up every result that the screen needs, the most urgent first. At the first result that is not
    /// cached, it stops and returns the missing job as the error.
    fn read_all(self, track_cells: usize) -> Known<()> {
        let screen = self.lab.screen();
        if let Some(Overlay::Picker(picker)) = screen.overlay() {
            self.read_picker(picker)?;
        }
        self.known_take_offs().transpose()?;
        if screen.view() == View::Metrics {
            self.known_metrics()?;
        }
        let diagnosis = (screen.view() == View::Diagnosis).then(|| self.known_diagnosis());
        let diagnosis = diagnosis.flatten().transpose()?;
        self.known_report()?;
        let wants_reach =
            self.shows_reach() || self.lab.level().objects_to_reach().next().is_some();
        if wants_reach && !self.reach_with(Care::Quick)?.is_final {
            self.reach_with(Care::Thorough)?;
        }
        if let Some(setup) = self.lab.play().rooms().next_to_check(self.lab.controller()) {
            self.lab.jobs.report(setup, &self.character().once_tweaked())?;
        }
        for symptom in diagnosis.into_iter().flat_map(|diagnosis| &diagnosis.symptoms) {
            self.known_side_effects(&symptom.remedy)?;
        }
        self.read_track(track_cells)
    }

    /// Looks up the route check for each entry in the picker's list, starting with the entries nearest to the
    /// cursor.
    fn read_picker(self, picker: &Picker) -> Known<()> {
        let mut lines: Vec<_> = picker.matches().enumerate().collect();
        lines.sort_by_key(|(line, _)| line.abs_diff(picker.cursor()));
        for (_, entry) in lines {
            if let Status::Route(setup) = &entry.status {
                self.lab.jobs.report((**setup).clone(), &self.character())?;
            }
        }
        Ok(())
    }

    /// Looks up the grade (how hard the level would be) for each cell of the selected slider's track,
    /// starting with the cells nearest to the slider's current value.
    fn read_track(self, cells: usize) -> Known<()> {
        let Some(param) = self.graded_param().filter(|_| cells > 1) else { return Ok(()) };
        let fraction = param.kind.fraction((param.get)(self.lab.controller().params()));
        let present = (fraction * (cells - 1) as f32).round() as usize;
        let mut order: Vec<_> = (0..cells).collect();
        order.sort_by_key(|cell| cell.abs_diff(present));
        order.into_iter().try_for_each(|cell| self.grade(param, cell, cells).map(drop))
    }

    fn character(self) -> Character {
        self.lab.game.character(self.lab.tuning())
    }

    fn setup(self) -> Setup {
        self.lab.play().setup().clone()
    }

    /// The level checker's report on the current level with the current parameters. Until the search
    /// for an easier route has ended, it has the first route that was found.
    pub fn report(self) -> Option<&'a Report> {
        self.lab.jobs.best_report(&self.setup(), &self.character())
    }

    /// Whether the report has a first route, and an easier one is still being looked for.
    pub fn may_find_easier(self) -> bool {
        self.report().is_some() && self.known_report().is_err()
    }

    fn known_report(self) -> Known<&'a Report> {
        self.lab.jobs.final_report(self.setup(), &self.character())
    }

    /// Returns the status to show beside an entry in the picker's list. A [`Status::Route`] is replaced by
    /// the result of its route check, or is returned unchanged if that check has not finished.
    pub fn status(self, status: &Status) -> Status {
        let Status::Route(setup) = status else { return status.clone() };
        let report = self.lab.jobs.report((**setup).clone(), &self.character());
        report.map_or_else(|_| status.clone(), Status::of)
    }

    pub fn shows_reach(self) -> bool {
        self.lab.screen().shows(Layer::Reach) || self.lab.editor().is_some()
    }

    /// Returns which floors the player can reach. There is a quick search and a thorough one. The thorough
    /// result is used once it is available, unless that search ran out of budget and the quick search did
    /// not.
    pub fn reach(self) -> Option<&'a Reach> {
        let quick = self.reach_with(Care::Quick).ok()?;
        let thorough = self.reach_with(Care::Thorough).ok();
        thorough.filter(|reach| reach.is_complete || !quick.is_complete).or(Some(quick))
    }

    fn reach_with(self, care: Care) -> Known<&'a Reach> {
        self.lab.jobs.get(Job::Reach(self.setup(), care), |answer| match answer {
            Answer::Reach(reach) => Some(reach),
            _ => None,
        })
    }

    /// Returns the latest metrics, with a flag that is true if they were measured with the current
    /// parameters.
    pub fn metrics(self) -> Option<(&'a Metrics, bool)> {
        let current = self.known_metrics().ok();
        Some((current.or_else(|| self.lab.jobs.last_metrics())?, current.is_some()))
    }

    fn known_metrics(self) -> Known<&'a Metrics> {
        self.lab.jobs.get(Job::Metrics(*self.lab.controller()), |answer| match answer {
            Answer::Metrics(metrics) => Some(metrics),
            _ => None,
        })
    }

    /// Returns the diagnosis of the current parameters. It ignores the switch that temporarily turns off
    /// forgiveness (coyote time, the jump buffer and similar assists).
    pub fn diagnosis(self) -> Option<&'a Diagnosis> {
        self.known_diagnosis()?.ok()
    }

    fn known_diagnosis(self) -> Option<Known<&'a Diagnosis>> {
        let controller = Controller::new(self.lab.tuning().params()).ok()?;
        Some(self.lab.jobs.get(Job::Diagnosis(controller), |answer| match answer {
            Answer::Diagnosis(diagnosis) => Some(diagnosis),
            _ => None,
        }))
    }

    pub fn side_effects(self, remedy: &Remedy) -> Option<SideEffects<'a>> {
        self.known_side_effects(remedy).ok()
    }

    fn known_side_effects(self, remedy: &Remedy) -> Known<SideEffects<'a>> {
        let mut effects = SideEffects { rooms: 0, broken: Vec::new() };
        let Ok(controller) = Controller::new(remedy.after) else { return Ok(effects) };
        let play = self.lab.play();
        let character = self.character().once_tweaked();
        let here = (play.level_title(), &play.setup().level, self.known_report()?.standing());
        let rooms = [here].into_iter().chain(play.rooms().standings(play.transport().address()));
        for (name, level, now) in rooms.filter(|&(.., now)| now > Standing::Fails) {
            let setup = Setup { controller, level: Arc::clone(level) };
            effects.rooms += 1;
            if self.lab.jobs.report(setup, &character)?.standing() < now {
                effects.broken.push(name);
            }
        }
        Ok(effects)
    }

    /// While the lab is paused just before a jump, returns the take-off positions from which that jump would
    /// succeed.
    pub fn take_offs(self) -> Option<&'a TakeOffs> {
        self.known_take_offs()?.ok()
    }

    fn known_take_offs(self) -> Option<Known<&'a TakeOffs>> {
        let lab = self.lab;
        let is_as_recorded = lab.timeline().next_setup().controller == *lab.controller();
        let is_shown = lab.transport().is_paused() && lab.editor().is_none() && is_as_recorded;
        let (frames, press) = is_shown.then(|| lab.play().outlook().coming_jump())??;
        Some(lab.jobs.get(
            Job::TakeOffs(self.setup(), frames.to_vec(), press),
            |answer| match answer {
                Answer::TakeOffs(take_offs) => Some(take_offs),
                _ => None,
            },
        ))
    }

    /// Returns the selected parameter if its slider's track is graded, which means that the track shows how
    /// hard the level is at each value.
    pub fn graded_param(self) -> Option<Param> {
        let lab = self.lab;
        let Slider::Param(index) = lab.screen().selected() else { return None };
        let is_graded =
            lab.level().has(Tile::Goal) && lab.lesson().is_none() && !lab.screen().is_calm();
        is_graded.then_some(&PARAMS[index])
    }

    /// Returns the grade of each cell of the selected slider's track. The list is empty if the track is not
    /// graded.
    pub fn track(self, cells: usize) -> Vec<Option<Grade>> {
        let Some(param) = self.graded_param().filter(|_| cells > 1) else { return Vec::new() };
        (0..cells).map(|cell| self.grade(param, cell, cells).ok()).collect()
    }

    /// Checks this level and the project's other levels with `param` set to the value that a click on `cell`
    /// would give, and sums up the results as one grade.
    fn grade(self, param: Param, cell: usize, cells: usize) -> Known<Grade> {
        let play = self.lab.play();
        let mut params = *play.controller().params();
        (param.set)(&mut params, param.kind.at_fraction(cell as f32 / (cells - 1) as f32));
        let Ok(controller) = Controller::new(params) else { return Ok(Grade::Invalid) };
        let character = self.character().once_tweaked();
        let others = play.rooms().to_finish(play.transport().address());
        let reports = [&play.setup().level].into_iter().chain(others).map(|level| {
            let setup = Setup { controller, level: Arc::clone(level) };
            self.lab.jobs.report_with(Effort::Brief, setup, &character)
        });
        Grade::of(&controller, reports)
    }
}
