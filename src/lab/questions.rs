//! What the lab would like to have worked out in the background, the most pressing first.

use std::sync::Arc;

use super::track::{Subject, Track};
use super::{Knob, Lab, Layer, Overlay, Setup, View};
use crate::analysis::diagnosis::{Diagnosis, Remedy, diagnose};
use crate::analysis::metrics::{Metrics, metrics};
use crate::analysis::route::{self, Budget, Care, TakeOffs, Watcher};
use crate::check::grade::{Grade, grade};
use crate::check::{Character, Report, Request, Standing};
use crate::sim::params::PARAMS;
use crate::sim::{Controller, Frame, Level, Tile};

/// With the rest of the lab, this keeps the process under 100 MB.
const MEGABYTES: usize = 80;
/// For one cell of a slider's track and one level.
const TRACK_TICKS: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    topic: Topic,
    setup: Setup,
    character: Character,
}

#[derive(Clone, Debug, PartialEq)]
enum Topic {
    /// The window of the press at this index.
    Jump(Vec<Frame>, usize),
    Metrics,
    Diagnosis,
    /// Rooms that have a route now, each with its name, the numbers of a remedy, and how it does now.
    Remedy(Vec<(String, Setup, Standing)>),
    Route,
    Reach(Care),
    /// The route in one of the project's rooms.
    Room(usize),
    /// The route for one entry of the picker.
    Entry(usize),
    /// One cell of the selected slider.
    Track(Box<Subject>, usize),
}

/// Gives the lab the answer to the question that is open now.
pub type Answer = Box<dyn FnOnce(&mut Lab) + Send>;

/// Answers that outlast a change of the numbers or the level, each with what it was about.
#[derive(Default)]
pub struct Findings {
    take_offs: Option<(Question, TakeOffs)>,
    metrics: Option<(Controller, Metrics)>,
    diagnosis: Option<(Controller, Diagnosis)>,
    /// The names of the rooms that each remedy of the diagnosis breaks.
    broken: Vec<(Topic, Vec<String>)>,
    track: Track,
}

/// What a remedy would do to the rooms that have a route.
#[derive(Clone, Copy)]
pub struct SideEffects<'a> {
    pub rooms: usize,
    pub broken: &'a [String],
}

impl Question {
    /// Works it out, unless `is_wanted` turns false first.
    pub fn answer(self, is_wanted: &dyn Fn() -> bool) -> Option<Answer> {
        let Setup { controller, level } = self.setup.clone();
        let budget = budget_for(&level);
        let watcher = &mut |_| is_wanted();
        Some(match self.topic.clone() {
            Topic::Jump(frames, press) => {
                let take_offs = route::take_offs(&controller, &level, frames, press);
                Box::new(|lab| lab.session.findings.take_offs = Some((self, take_offs)))
            }
            Topic::Metrics => {
                let metrics = metrics(&controller);
                Box::new(move |lab| lab.session.findings.metrics = Some((controller, metrics)))
            }
            Topic::Diagnosis => {
                let diagnosis = diagnose(&controller);
                Box::new(move |lab| {
                    lab.session.findings.diagnosis = Some((controller, diagnosis));
                    lab.session.findings.broken.clear();
                })
            }
            Topic::Remedy(rooms) => {
                let mut broken = Vec::new();
                for (name, setup, now) in rooms {
                    if self.check(&setup, watcher)?.standing() < now {
                        broken.push(name);
                    }
                }
                Box::new(|lab| lab.session.findings.broken.push((self.topic, broken)))
            }
            Topic::Route => {
                let report = self.check(&self.setup, watcher)?;
                Box::new(|lab| lab.take_report(report))
            }
            Topic::Room(index) => {
                let standing = self.check(&self.setup, watcher)?.standing();
                Box::new(move |lab| lab.session.rooms.take_answer(index, controller, standing))
            }
            Topic::Entry(index) => {
                let report = self.check(&self.setup, watcher)?;
                Box::new(move |lab| {
                    if let Some(picker) = lab.session.screen.picker() {
                        picker.take_answer(index, &report);
                    }
                })
            }
            Topic::Reach(care) => {
                let things: Vec<_> = level.things_to_reach().map(|thing| thing.bounds).collect();
                let reach = route::reach(&controller, &level, &things, care, budget, watcher)?;
                Box::new(|lab| lab.session.in_play.set_reach(reach))
            }
            Topic::Track(subject, cell) => {
                let levels = subject.levels.iter().map(Arc::as_ref);
                let budget = Budget { ticks: TRACK_TICKS, ..budget };
                let params = subject.params_at(cell);
                let grade = grade(params, levels, &self.character, budget, watcher)?;
                Box::new(move |lab| lab.session.findings.track.set(*subject, cell, grade))
            }
        })
    }

    fn check(&self, Setup { controller, level }: &Setup, watcher: Watcher) -> Option<Report> {
        Request { budget: budget_for(level), ..Request::new(level, controller, &self.character) }
            .check(watcher)
    }
}

fn budget_for(level: &Level) -> Budget {
    // The level and the search's own maps of it take about sixteen bytes a tile.
    let megabytes = MEGABYTES - level.width() * level.height() * 16 / 1_000_000;
    Budget { megabytes, ..Budget::of(Budget::DEFAULT_MEGABYTES) }
}

impl Lab {
    pub fn open_question(&self) -> Option<Question> {
        if self.blind().is_some() {
            return None;
        }
        if let Some(Overlay::Picker(picker)) = self.session.screen.overlay()
            && let Some((index, setup)) = picker.open_question()
        {
            return Some(Question { setup: setup.clone(), ..self.ask_about(Topic::Entry(index)) });
        }
        let jump = self.jump_question().filter(|_| self.take_offs().is_none());
        let lacks_metrics = self.session.screen.view() == View::Metrics
            && self.metrics().is_none_or(|(_, is_current)| !is_current);
        let has_things = self.level().things_to_reach().next().is_some();
        let care = match self.session.in_play.reach() {
            _ if !self.shows_reach() && !has_things => None,
            None => Some(Care::Quick),
            Some(reach) => (!reach.is_final).then_some(Care::Thorough),
        };
        let room = || {
            let (index, setup) = self.session.rooms.open_question(self.controller())?;
            Some(Question { setup, ..self.ask_about(Topic::Room(index)) })
        };
        let track = || {
            let subject = self.track_subject()?;
            let param = &PARAMS[subject.index];
            let cell = self.session.findings.track.open_cell(
                &subject,
                param.kind.fraction((param.get)(self.controller().params())),
            )?;
            Some(self.ask_about(Topic::Track(Box::new(subject), cell)))
        };
        jump.or_else(|| lacks_metrics.then(|| self.ask_about(Topic::Metrics)))
            .or_else(|| self.diagnosis_question())
            .or_else(|| {
                self.session.in_play.report().is_none().then(|| self.ask_about(Topic::Route))
            })
            .or_else(|| care.map(|care| self.ask_about(Topic::Reach(care))))
            .or_else(room)
            .or_else(|| self.remedy_question())
            .or_else(track)
    }

    pub fn shows_reach(&self) -> bool {
        self.session.screen.shows(Layer::Reach) || self.editor().is_some()
    }

    /// The latest sheet, and whether it is that of the numbers in play.
    pub fn metrics(&self) -> Option<(&Metrics, bool)> {
        self.session
            .findings
            .metrics
            .as_ref()
            .map(|(controller, metrics)| (metrics, controller == self.controller()))
    }

    /// The diagnosis of the numbers in play, once it is known. Turning forgiveness off is no part of them.
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        let (controller, diagnosis) = self.session.findings.diagnosis.as_ref()?;
        (*controller.params() == self.tuning().params()).then_some(diagnosis)
    }

    pub fn side_effects(&self, remedy: &Remedy) -> Option<SideEffects<'_>> {
        let rooms = self.rooms_with(remedy)?;
        let count = rooms.len();
        let topic = Topic::Remedy(rooms);
        let (_, broken) = self.session.findings.broken.iter().find(|(known, _)| *known == topic)?;
        Some(SideEffects { rooms: count, broken })
    }

    /// This room and the project's others, if they have a route now, with the numbers of `remedy`.
    fn rooms_with(&self, remedy: &Remedy) -> Option<Vec<(String, Setup, Standing)>> {
        let controller = Controller::new(remedy.after).ok()?;
        let in_play = &self.session.in_play;
        let here = (self.level_title(), &in_play.setup().level, in_play.report()?.standing());
        let all = [here]
            .into_iter()
            .chain(self.session.rooms.standings(self.session.transport.address()));
        let room = |(name, level, now): (&str, &Arc<_>, _)| {
            (name.to_owned(), Setup { controller, level: Arc::clone(level) }, now)
        };
        Some(all.filter(|&(.., now)| now > Standing::Fails).map(room).collect())
    }

    fn diagnosis_question(&self) -> Option<Question> {
        if self.session.screen.view() != View::Diagnosis || self.diagnosis().is_some() {
            return None;
        }
        let mut question = self.ask_about(Topic::Diagnosis);
        question.setup.controller = Controller::new(self.tuning().params()).ok()?;
        Some(question)
    }

    fn remedy_question(&self) -> Option<Question> {
        let shown = self.diagnosis().filter(|_| self.session.screen.view() == View::Diagnosis)?;
        let mut remedies = shown.symptoms.iter().map(|symptom| &symptom.remedy);
        let remedy = remedies.find(|remedy| self.side_effects(remedy).is_none())?;
        Some(self.ask_about(Topic::Remedy(self.rooms_with(remedy)?)))
    }

    /// Where the coming jump could take off, while paused just before it.
    pub fn take_offs(&self) -> Option<&TakeOffs> {
        let (question, take_offs) = self.session.findings.take_offs.as_ref()?;
        (*question == self.jump_question()?).then_some(take_offs)
    }

    /// The grade of each cell of the selected slider's track, if it has a say in the route.
    pub fn track(&self) -> Option<Vec<Option<Grade>>> {
        Some(self.session.findings.track.grades(&self.track_subject()?))
    }

    fn ask_about(&self, topic: Topic) -> Question {
        Question { topic, setup: self.session.in_play.setup().clone(), character: self.character() }
    }

    fn jump_question(&self) -> Option<Question> {
        let is_as_recorded = self.timeline().next_setup() == self.session.in_play.setup()
            || self.timeline().next_setup().controller == *self.controller();
        let is_shown =
            self.session.transport.is_paused() && self.editor().is_none() && is_as_recorded;
        let (frames, press) = is_shown.then(|| self.outlook().coming_jump())??;
        Some(self.ask_about(Topic::Jump(frames.to_vec(), press)))
    }

    fn track_subject(&self) -> Option<Subject> {
        let Knob::Param(index) = self.session.screen.selected() else { return None };
        let here = &self.session.in_play.setup().level;
        let others = self.session.rooms.to_finish(self.session.transport.address());
        let levels = [here].into_iter().chain(others).cloned().collect();
        let cells = self.session.screen.track_cells();
        (here.has(Tile::Goal) && cells > 1 && self.lesson.is_none() && !self.is_calm())
            .then(|| Subject::new(index, *self.controller().params(), levels, cells))
    }
}
