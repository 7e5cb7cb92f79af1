//! The route search, on a thread of its own so that it never delays a tick.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::lab::{Answer, Lab, Question};

pub struct Checker {
    questions: Sender<(u64, Question)>,
    answers: Receiver<(u64, Answer)>,
    /// The number of the latest question. Work on any other is stale, and stops.
    latest: Arc<AtomicU64>,
    asked: Option<Question>,
}

impl Checker {
    pub fn start() -> Self {
        let ((questions, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        let latest = Arc::new(AtomicU64::new(0));
        let wanted = latest.clone();
        thread::spawn(move || {
            crate::system::lower_thread_priority();
            for (number, question) in inbox {
                let is_wanted = || wanted.load(Ordering::Relaxed) == number;
                if let Some(answer) =
                    is_wanted().then(|| Question::answer(question, &is_wanted)).flatten()
                {
                    let _ = outbox.send((number, answer));
                }
            }
        });
        Self { questions, answers, latest, asked: None }
    }

    /// Asks what the lab wants to know, and hands it any answer. Says whether there was one.
    pub fn serve(&mut self, lab: &mut Lab) -> bool {
        let wanted = lab.open_question();
        if wanted != self.asked {
            let number = self.latest.fetch_add(1, Ordering::Relaxed) + 1;
            if let Some(question) = wanted.clone() {
                let _ = self.questions.send((number, question));
            }
            self.asked = wanted;
        }
        let latest = self.latest.load(Ordering::Relaxed);
        let Some((_, answer)) = self.answers.try_iter().find(|(number, _)| *number == latest)
        else {
            return false;
        };
        self.asked = None;
        answer(lab);
        // The next question need not wait for the next poll.
        self.serve(lab);
        true
    }
}
