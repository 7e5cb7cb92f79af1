//! The thread that does the lab's slow jobs, so that they never delay a tick.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::lab::{Answer, Job, Lab};

pub struct Worker {
    jobs: Sender<(u64, Job)>,
    answers: Receiver<(Job, Answer)>,
    /// The number of the job that was sent last. Work on any earlier job stops.
    latest: Arc<AtomicU64>,
    /// The job that was sent last, until its answer comes.
    sent: Option<Job>,
}

impl Worker {
    pub fn start() -> Self {
        let (jobs, inbox) = mpsc::channel::<(u64, Job)>();
        let (outbox, answers) = mpsc::channel();
        let latest = Arc::new(AtomicU64::new(0));
        let wanted = latest.clone();
        thread::spawn(move || {
            crate::system::lower_thread_priority();
            for (number, job) in inbox {
                let is_wanted = || wanted.load(Ordering::Relaxed) == number;
                if let Some(answer) = is_wanted().then(|| job.answer(&is_wanted)).flatten() {
                    let _ = outbox.send((job, answer));
                }
            }
        });
        Self { jobs, answers, latest, sent: None }
    }

    /// Hands the lab any answers, and starts the job that it needs next. Returns whether there was an answer.
    pub fn serve(&mut self, lab: &mut Lab, track_cells: usize) -> bool {
        let mut has_answered = false;
        for (job, answer) in self.answers.try_iter() {
            self.sent.take_if(|sent| *sent == job);
            lab.hear_answer(job, answer);
            has_answered = true;
        }
        let wanted = lab.findings().next_job(track_cells);
        if wanted != self.sent {
            let number = self.latest.fetch_add(1, Ordering::Relaxed) + 1;
            if let Some(job) = wanted.clone() {
                let _ = self.jobs.send((number, job));
            }
            self.sent = wanted;
        }
        has_answered
    }
}
