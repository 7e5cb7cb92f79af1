//! How the level, or the whole project, fares along the selected slider.

use std::sync::Arc;

use crate::check::grade::Grade;
use crate::formats::AnnotatedLevel;
use crate::sim::Params;
use crate::sim::params::PARAMS;

/// What a track's grades depend on. The slider's own value is no part of it.
#[derive(Clone, Debug)]
pub struct Subject {
    pub index: usize,
    /// With the slider at its lowest.
    params: Params,
    pub levels: Vec<Arc<AnnotatedLevel>>,
    cells: usize,
}

#[derive(Default)]
pub struct Track {
    subject: Option<Subject>,
    grades: Vec<Option<Grade>>,
}

impl Subject {
    pub fn new(
        index: usize,
        mut params: Params,
        levels: Vec<Arc<AnnotatedLevel>>,
        cells: usize,
    ) -> Self {
        (PARAMS[index].set)(&mut params, PARAMS[index].kind.at_fraction(0.0));
        Self { index, params, levels, cells }
    }

    /// The numbers that a click on a cell of the track would give.
    pub fn params_at(&self, cell: usize) -> Params {
        let param = &PARAMS[self.index];
        let mut params = self.params;
        (param.set)(&mut params, param.kind.at_fraction(cell as f32 / (self.cells - 1) as f32));
        params
    }
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        let addresses = |subject: &Self| subject.levels.iter().map(Arc::as_ptr).collect::<Vec<_>>();
        (self.index, self.params, self.cells) == (other.index, other.params, other.cells)
            && addresses(self) == addresses(other)
    }
}

impl Track {
    /// The grade of each cell, as far as it is known.
    pub fn grades(&self, subject: &Subject) -> Vec<Option<Grade>> {
        if self.subject.as_ref() == Some(subject) {
            self.grades.clone()
        } else {
            vec![None; subject.cells]
        }
    }

    /// The unknown cell that is nearest to the slider's knob, at `fraction` of the way along.
    pub(super) fn open_cell(&self, subject: &Subject, fraction: f32) -> Option<usize> {
        let knob = (fraction * (subject.cells - 1) as f32).round() as usize;
        let grades = self.grades(subject);
        (0..subject.cells)
            .filter(|&cell| grades[cell].is_none())
            .min_by_key(|cell| cell.abs_diff(knob))
    }

    pub(super) fn set(&mut self, subject: Subject, cell: usize, grade: Grade) {
        self.grades = self.grades(&subject);
        // A slider with few notches has several cells for each.
        for other in
            (0..subject.cells).filter(|&other| subject.params_at(other) == subject.params_at(cell))
        {
            self.grades[other] = Some(grade);
        }
        self.subject = Some(subject);
    }
}
