//! Keeps frames from piling up on a slow link (the connection to the terminal). Each frame ends with a
//! numbered query. The terminal's answer, called a receipt, confirms that the frame has arrived. No new frame
//! is sent while too many bytes are still unconfirmed.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

/// The numbers that queries can have. A query asks the terminal for the palette colour with that number.
/// Colours 0 to 15 are not used, since tmux may answer for those itself, without asking the terminal.
const NUMBERS: RangeInclusive<u8> = 16..=255;
/// The most queries that are tracked while they wait for an answer. `NUMBERS` has more values than this, so
/// no two waiting queries have the same number.
const MOST_QUERIES: usize = 200;

/// How long a frame may wait in the link's queue.
const QUEUE: Duration = Duration::from_millis(50);
/// If the round-trip time of an idle link grows by more than this, assume that the network route has changed,
/// and take the new time as the baseline.
const MOST_JITTER: Duration = Duration::from_millis(100);
/// If answers are late for no longer than this, the cause is assumed to be jitter, and not a growing queue.
const BLIP: Duration = Duration::from_millis(150);
/// When answers have been late for this long, stop sending frames until the link is idle, so that its
/// round-trip time can be measured again with an empty queue.
const LONGEST_DOUBT: Duration = Duration::from_secs(1);
/// The link's speed is worked out from the frames that were sent within this time.
const RECENT: Duration = Duration::from_secs(1);
/// Times shorter than this are too noisy to measure a speed with, so they are rounded up to this value.
const BLUR: Duration = Duration::from_millis(5);
/// Some terminals lose an answer now and then. If an answer is overdue by this long, another query is sent.
const OVERDUE: Duration = Duration::from_millis(250);
/// How long to wait for an answer from a terminal that has never answered.
const FIRST_ANSWER: Duration = Duration::from_millis(500);
/// While no answers are arriving, a frame or a query is still sent this often.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// After this long without an answer, stop waiting. The user may have attached another terminal, which never
/// answers.
const GIVE_UP: Duration = Duration::from_secs(5);

pub struct Pacer {
    may_ask: bool,
    next_number: u8,
    unanswered: VecDeque<Query>,
    /// The most recent queries that the terminal has confirmed. Their frames' sizes are used to work out the
    /// link's speed.
    answered: VecDeque<Query>,
    /// What is known about the link. It is `None` until the first answer.
    path: Option<Path>,
    /// When the current wait for an answer began. That is the time of the last answer, unless that answer
    /// left no query waiting. In that case, it is the time at which the next query was sent.
    waiting_since: Duration,
    last_frame: Duration,
    /// For the last frame that was answered in time: when the frame was sent, and when its answer arrived.
    last_prompt: Range<Duration>,
}

struct Query {
    /// The query's number. It is `None` for frames that were sent without a query, while no answer could be
    /// expected.
    number: Option<u8>,
    sent: Duration,
    /// The size of the frame that the query follows, or 0 if it was sent by itself.
    bytes: usize,
    /// Whether this query was sent without a frame, at a time when no earlier frame was waiting for an
    /// answer.
    is_alone: bool,
}

/// What the terminal's answers have shown about the link.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// The link's estimated speed, in bytes a second.
    pub rate: f32,
    /// Whether frames are waiting too long in the queue.
    pub is_late: bool,
    /// The baseline round-trip time. It is the shortest that has been seen since the network route last
    /// changed.
    base: Duration,
    /// How much longer than `base` a round trip can take when nothing is in the queue.
    jitter: Duration,
    /// When the answers began to be late, or `None` if there is no lateness to explain. The cause may be a
    /// queue or a slower network route. Only a query on an idle link can tell which.
    in_doubt_since: Option<Duration>,
}

impl Pacer {
    pub fn new(may_ask: bool) -> Self {
        Self {
            may_ask,
            next_number: *NUMBERS.start(),
            unanswered: VecDeque::new(),
            answered: VecDeque::new(),
            path: None,
            waiting_since: Duration::ZERO,
            last_frame: Duration::ZERO,
            last_prompt: Duration::ZERO..Duration::ZERO,
        }
    }

    pub fn path(&self) -> Option<Path> {
        self.path
    }

    fn in_flight(&self) -> usize {
        self.unanswered.iter().map(|query| query.bytes).sum()
    }

    /// What is known about the link. It is `None` if the terminal has never answered, or has left a query
    /// unanswered for `GIVE_UP`.
    fn live_path(&self, now: Duration) -> Option<Path> {
        self.path.filter(|_| self.unanswered.is_empty() || now < self.waiting_since + GIVE_UP)
    }

    pub fn has_room(&self, now: Duration) -> bool {
        let Some(path) = self.live_path(now) else { return true };
        // The measured speed is only a lower bound on the real speed. So while answers come in time, allow
        // more unconfirmed bytes than the measured speed alone would.
        let time = path.longest_trip() + if path.is_late { Duration::ZERO } else { QUEUE };
        let fits = self.in_flight() as f32 <= path.rate * time.as_secs_f32();
        let is_draining = path.in_doubt_since.is_some_and(|since| now >= since + LONGEST_DOUBT);
        (fits && !is_draining) || now >= self.last_frame.max(self.waiting_since) + HEARTBEAT
    }

    pub fn is_answer_due(&self, now: Duration) -> bool {
        let patience = if self.path.is_some() { GIVE_UP } else { FIRST_ANSWER };
        !self.unanswered.is_empty() && now < self.waiting_since + patience
    }

    pub fn frame(&mut self, now: Duration, bytes: usize) -> Option<u8> {
        self.last_frame = now;
        // The first frame is the largest, so it gives the best measurement of the link's speed. End it with a
        // query, even though the terminal has not answered yet.
        let is_first = self.path.is_none() && self.unanswered.len() == 1;
        if is_first || self.live_path(now).is_some() {
            return Some(self.ask(now, bytes));
        }
        match self.unanswered.back_mut() {
            Some(last @ Query { number: None, .. }) => last.bytes += bytes,
            Some(_) => {
                self.unanswered.push_back(Query {
                    number: None,
                    sent: now,
                    bytes,
                    is_alone: false,
                });
            }
            None => {}
        }
        None
    }

    pub fn question(&mut self, now: Duration) -> Option<u8> {
        let is_needed = match (self.path, self.unanswered.back()) {
            (None, last) => self.may_ask && last.is_none(),
            (Some(path), None) => path.in_doubt_since.is_some(),
            (Some(path), Some(last)) => {
                let wait = self.live_path(now).map_or(HEARTBEAT, |_| path.base + OVERDUE);
                now >= last.sent.max(self.waiting_since) + wait
            }
        };
        is_needed.then(|| self.ask(now, 0))
    }

    pub fn last_question(&mut self, now: Duration) -> Option<u8> {
        self.live_path(now).map(|_| self.ask(now, 0))
    }

    fn ask(&mut self, now: Duration, bytes: usize) -> u8 {
        let number = self.next_number;
        self.next_number = number.checked_add(1).unwrap_or(*NUMBERS.start());
        if self.unanswered.is_empty() {
            self.waiting_since = now;
        } else if self.unanswered.len() >= MOST_QUERIES {
            self.unanswered.drain(..MOST_QUERIES / 2);
        }
        let is_alone = self.in_flight() + bytes == 0;
        self.unanswered.push_back(Query { number: Some(number), sent: now, bytes, is_alone });
        number
    }

    /// Records an answer from the terminal. Returns the round-trip time, or `None` if no query with that
    /// number was waiting.
    pub fn receipt(&mut self, now: Duration, number: u8) -> Option<Duration> {
        let index = self.unanswered.iter().position(|query| query.number == Some(number))?;
        let Query { sent, bytes, is_alone, .. } = self.unanswered[index];
        self.answered.extend(self.unanswered.drain(..=index));
        self.answered.retain(|query| query.sent + RECENT >= sent);
        self.waiting_since = now;

        let trip = now.saturating_sub(sent);
        let path = self.path.get_or_insert(Path::new(trip));
        path.learn_trip(trip, is_alone);
        if bytes > 0 {
            if trip <= path.longest_trip() {
                self.last_prompt = sent..now;
            }
            let is_late = now > self.last_prompt.end + BLIP;
            if is_late {
                // Frames from before the queue formed are ignored, since the link may have been faster then.
                self.answered.retain(|query| query.sent >= self.last_prompt.start);
            }
            let rate = least_rate(&self.answered, now.saturating_sub(path.base));
            path.learn_rate(now, rate, is_late);
        }
        Some(trip)
    }
}

/// The lowest speed, in bytes a second, at which all of `frames` could have arrived by the time `done`.
fn least_rate(frames: &VecDeque<Query>, done: Duration) -> f32 {
    let mut bytes = 0;
    let rates = frames.iter().rev().map(|frame| {
        bytes += frame.bytes;
        bytes as f32 / done.saturating_sub(frame.sent).max(BLUR).as_secs_f32()
    });
    rates.fold(0.0, f32::max)
}

impl Path {
    fn new(base: Duration) -> Self {
        Self { rate: 0.0, is_late: false, base, jitter: Duration::ZERO, in_doubt_since: None }
    }

    /// How much longer than `base` a round trip can take before the answer counts as late.
    pub fn slack(&self) -> Duration {
        self.jitter + QUEUE
    }

    fn longest_trip(&self) -> Duration {
        self.base + self.slack()
    }

    fn learn_trip(&mut self, trip: Duration, is_alone: bool) {
        if let Some(shorter_by) = self.base.checked_sub(trip) {
            self.base = trip;
            self.jitter = self.jitter.max(shorter_by).min(MOST_JITTER);
        }
        if is_alone {
            // The link was idle, so none of this round trip was spent in a queue.
            match trip.saturating_sub(self.base) {
                excess if excess > MOST_JITTER => self.base = trip,
                excess => self.jitter = (self.jitter * 3 / 4).max(excess),
            }
            self.in_doubt_since = None;
        }
    }

    fn learn_rate(&mut self, now: Duration, rate: f32, is_late: bool) {
        self.is_late = is_late;
        self.in_doubt_since = self.in_doubt_since.or(Some(now)).filter(|_| self.is_late);
        // An answer that came in time shows only that the link is at least as fast as `rate`. So only a late
        // answer may lower the estimated speed.
        self.rate = if self.is_late { rate } else { self.rate.max(rate) };
    }
}
