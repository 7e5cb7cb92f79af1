//! What the lab would like to have worked out in the background, the most pressing first.

use std::sync::Arc;

use super::track::{Subject, Track};
use super::{Knob, Lab, Layer, Overlay, Setup, View};
use crate::analysis::grade::{Grade, grade};
use crate::analysis::metrics::{Metrics, metrics};
use crate::analysis::route::{self, Budget, Care, Reach, TakeOffs, Verdict};
use crate::sim::params::PARAMS;
use crate::sim::{Controller, Frame, Tile};

/// With the rest of the lab, this keeps the process under 100 MB.
const MEGABYTES: usize = 80;
/// For one cell of a slider's track and one level.
const TRACK_TICKS: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    topic: Topic,
    setup: Setup,
}

#[derive(Clone, Debug, PartialEq)]
enum Topic {
    /// The window of the press at this index.
    Jump(Vec<Frame>, usize),
    Metrics,
    Route,
    Reach(Care),
    /// The route in one of the project's rooms.
    Room(usize),
    /// The route for one entry of the picker.
    Entry(usize),
    /// One cell of the selected slider.
    Track(Box<Subject>, usize),
}

pub struct Answer {
    question: Question,
    finding: Finding,
}

enum Finding {
    TakeOffs(TakeOffs),
    Metrics(Metrics),
    Verdict(Verdict),
    Reach(Reach),
    Grade(Grade),
}

/// Answers that outlast a change of the numbers or the level, each with what it was about.
#[derive(Default)]
pub struct Findings {
    take_offs: Option<(Question, TakeOffs)>,
    metrics: Option<(Controller, Metrics)>,
    track: Track,
}

impl Question {
    /// Works it out, unless `is_wanted` turns false first.
    pub fn answer(self, is_wanted: &dyn Fn() -> bool) -> Option<Answer> {
        let Setup { controller, level } = &self.setup;
        // The level and the search's own maps of it take about sixteen bytes a tile.
        let megabytes = MEGABYTES - level.width() * level.height() * 16 / 1_000_000;
        let budget = Budget { megabytes, ..Budget::of(Budget::DEFAULT_MEGABYTES) };
        let watcher = &mut |_| is_wanted();
        let finding = match &self.topic {
            Topic::Jump(frames, press) => {
                Finding::TakeOffs(route::take_offs(controller, level, frames.clone(), *press))
            }
            Topic::Metrics => Finding::Metrics(metrics(controller)),
            Topic::Route | Topic::Room(_) | Topic::Entry(_) => {
                let min_window = level.needs.min_window.unwrap_or(1);
                Finding::Verdict(route::find(controller, level, min_window, budget, watcher)?)
            }
            &Topic::Reach(care) => {
                let things: Vec<_> = level.things_to_reach().map(|thing| thing.bounds).collect();
                Finding::Reach(route::reach(controller, level, &things, care, budget, watcher)?)
            }
            Topic::Track(subject, cell) => {
                let levels = subject.levels.iter().map(Arc::as_ref);
                let budget = Budget { ticks: TRACK_TICKS, ..budget };
                Finding::Grade(grade(subject.params_at(*cell), levels, budget, watcher)?)
            }
        };
        Some(Answer { question: self, finding })
    }
}

impl Lab {
    pub fn open_question(&self) -> Option<Question> {
        if let Some(Overlay::Picker(picker)) = self.session.screen.overlay()
            && let Some((index, setup)) = picker.open_question()
        {
            return Some(Question { topic: Topic::Entry(index), setup: setup.clone() });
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
            Some(Question { topic: Topic::Room(index), setup })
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
            .or_else(|| {
                self.session.in_play.verdict().is_none().then(|| self.ask_about(Topic::Route))
            })
            .or_else(|| care.map(|care| self.ask_about(Topic::Reach(care))))
            .or_else(room)
            .or_else(track)
    }

    /// Takes the answer to the question that is open now.
    pub fn take_answer(&mut self, Answer { question, finding }: Answer) {
        let controller = question.setup.controller;
        match (&question.topic, finding) {
            (&Topic::Room(index), Finding::Verdict(verdict)) => {
                self.session.rooms.take_answer(index, controller, verdict.route().is_some());
            }
            (&Topic::Entry(index), Finding::Verdict(verdict)) => {
                if let Some(picker) = self.session.screen.picker() {
                    picker.take_answer(index, &question.setup, &verdict);
                }
            }
            (Topic::Track(subject, cell), Finding::Grade(grade)) => {
                self.session.findings.track.set(Subject::clone(subject), *cell, grade);
            }
            (_, Finding::Verdict(verdict)) => {
                let is_proof = self.level().why_unproved(self.borrowed_preset()).is_empty();
                self.session.in_play.set_verdict(if is_proof {
                    verdict
                } else {
                    verdict.without_proof()
                });
            }
            (_, Finding::Reach(reach)) => self.session.in_play.set_reach(reach),
            (_, Finding::Metrics(metrics)) => {
                self.session.findings.metrics = Some((controller, metrics));
            }
            (_, Finding::TakeOffs(take_offs)) => {
                self.session.findings.take_offs = Some((question, take_offs));
            }
            (_, Finding::Grade(_)) => {}
        }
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
        Question { topic, setup: self.session.in_play.setup().clone() }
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
        (here.has(Tile::Goal) && cells > 1 && self.lesson.is_none())
            .then(|| Subject::new(index, *self.controller().params(), levels, cells))
    }
}
