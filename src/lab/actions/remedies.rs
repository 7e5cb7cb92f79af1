//! Trying the remedy for a complaint.

use crate::analysis::diagnosis::{Complaint, Remedy};
use crate::input::Action;
use crate::lab::{Knob, Lab, View};
use crate::sim::Controller;

impl Lab {
    /// Says whether the diagnosis shows, with a complaint at `index`.
    pub(super) fn try_listed_remedy(&mut self, index: usize) -> bool {
        let shown = self.diagnosis().filter(|_| self.screen().view() == View::Diagnosis);
        let Some(symptom) = shown.and_then(|shown| shown.symptoms.get(index)).cloned() else {
            return false;
        };
        self.try_remedy(symptom.complaint, &symptom.remedy);
        true
    }

    pub(super) fn answer_complaint(&mut self, complaint: &'static Complaint) {
        if let Ok(controller) = Controller::new(self.tuning().params()) {
            self.try_remedy(complaint, &Remedy::of(complaint, &controller));
        }
    }

    /// All its changes are one step to undo.
    fn try_remedy(&mut self, complaint: &Complaint, remedy: &Remedy) {
        let name = complaint.name;
        let Some(knob) = remedy.changes().find_map(|param| Knob::with_key(param.key)) else {
            return self.warn(format!("For {name}, {}", remedy.by_labels()));
        };
        let outcome = self.undoably(knob, |lab| {
            let tuning = lab.session.tuning.tweaked(|params| {
                remedy.changes().for_each(|param| params.copy(param, &remedy.after));
            });
            lab.retune(tuning?)
        });
        self.session.screen.show(View::World);
        let undo = self.key_for(Action::Undo);
        self.say(format!("{undo} undoes the remedy for {name}: {}", remedy.by_labels()));
        self.warn_if_refused(outcome);
    }
}
