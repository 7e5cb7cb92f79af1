//! The lab's apply, which works on a thread of its own because it may run the game.

use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::App;
use super::game::applying::{self, Answer, Plan, Request};
use crate::lab::{Overlay, Preview};

/// How far the lab's apply has got.
#[derive(Default)]
pub enum Applying {
    #[default]
    Idle,
    Working(Receiver<News>),
    /// Its diff is on the screen.
    Shown(Box<Plan>),
}

pub enum News {
    Progress(String),
    Done(anyhow::Result<Answer>),
}

impl App {
    /// Starts to work out the diff for the numbers in play.
    pub(super) fn preview_apply(&mut self) {
        if matches!(self.applying, Applying::Working(_)) {
            return;
        }
        let request = Request {
            root: self.game.file.clone(),
            wanted: self.lab.tuning().params(),
            chosen: self
                .lab
                .game()
                .linked()
                .map(|linked| linked.values(self.lab.tuning().params())),
            adds_code: true,
            godot: None,
        };
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let tell =
                |text: &str| {
                    drop(sender.send(News::Progress(format!(
                        "Running a private copy of your game. {text}"
                    ))));
                };
            let answer = applying::plan(&request, &|| tell(""), &tell);
            let _ = sender.send(News::Done(answer));
        });
        self.applying = Applying::Working(receiver);
    }

    /// Shows what the thread has to say, and says whether there was anything. It waits while the user is
    /// in the middle of something, so that a key meant for that cannot accept the diff.
    pub(super) fn hear_of_apply(&mut self) -> bool {
        let Applying::Working(receiver) = &self.applying else { return false };
        let Some(news) =
            self.lab.screen().overlay().is_none().then(|| receiver.try_iter().last()).flatten()
        else {
            return false;
        };
        let answer = match news {
            News::Progress(text) => {
                self.lab.say(text);
                return true;
            }
            News::Done(answer) => answer,
        };
        self.applying = Applying::Idle;
        match answer {
            Ok(Answer::Ready(plan)) if plan.is_empty() => self.lab.say(plan.notes.join(" ")),
            Ok(Answer::Ready(plan)) => {
                let diff = plan.patch.diff();
                let lines =
                    plan.notes.iter().cloned().chain(diff.lines().map(str::to_owned)).collect();
                self.lab.show(Overlay::Preview(Preview { lines, can_write: true }));
                self.applying = Applying::Shown(plan);
            }
            Ok(Answer::Refused(lines)) => {
                self.lab.show(Overlay::Preview(Preview { lines, can_write: false }));
            }
            Err(error) => self.lab.warn(format!("{error:#}")),
        }
        true
    }

    /// Writes the diff that was shown.
    pub(super) fn write_apply(&mut self) -> anyhow::Result<()> {
        let Applying::Shown(plan) = std::mem::take(&mut self.applying) else { return Ok(()) };
        let said =
            plan.write(&self.game.file).map_err(|error| error.context("Nothing was changed"))?;
        // The lab takes the saved preset now, so that the reload does not replace the message.
        self.follow_game()?;
        self.lab.say(said.join(" "));
        Ok(())
    }
}
