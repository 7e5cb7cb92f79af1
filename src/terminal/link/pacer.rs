//! Keeps frames from piling up on a slow link. Each frame ends with a numbered query to the terminal, and the
//! answer is a receipt for it. New frames wait while too many bytes have no receipt.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

/// A query asks for the colour with its number. The first 16 are not used, since tmux may answer for those
/// itself.
const NUMBERS: RangeInclusive<u8> = 16..=255;
/// This is less than the count of `NUMBERS`, so no two queries that are waiting have the same number.
const MOST_QUERIES: usize = 200;

/// How long a frame may wait in the link's queue.
const QUEUE: Duration = Duration::from_millis(50);
/// If a round trip on an idle link grows by more than this, the network route has changed.
const MOST_JITTER: Duration = Duration::from_millis(100);
/// Late answers for no longer than this are taken as jitter, and not as a queue building up.
const BLIP: Duration = Duration::from_millis(150);
/// After late answers for this long, sending pauses, so that the idle link's round trip can be measured again.
const LONGEST_DOUBT: Duration = Duration::from_secs(1);
/// The link's speed is worked out from the frames that were sent within this time.
const RECENT: Duration = Duration::from_secs(1);
/// Times shorter than this are too noisy to measure a speed with.
const BLUR: Duration = Duration::from_millis(5);
/// Some terminals lose an answer now and then. One that is this overdue is asked for again.
const OVERDUE: Duration = Duration::from_millis(250);
/// A terminal that has never answered is waited for this long.
const FIRST_ANSWER: Duration = Duration::from_millis(500);
/// While the link is silent, a frame or a query still goes out this often.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// After this long without an answer, stop waiting. The user may have attached another terminal, which never
/// answers.
const GIVE_UP: Duration = Duration::from_secs(5);

pub struct Pacer {
    may_ask: bool,
    next_number: u8,
    unanswered: VecDeque<Query>,
    /// The latest frames that have their receipts.
    answered: VecDeque<Query>,
    /// What is known about the link. It is `None` until the first answer.
    path: Option<Path>,
    /// When the silence began: at the last answer, or at the first query after all earlier ones were answered.
    waiting_since: Duration,
    last_frame: Duration,
    /// The round trip of the last frame that was answered in time.
    last_prompt: Range<Duration>,
}

struct Query {
    /// The query's number. It is `None` for frames that were sent without a query, while no answer could be
    /// expected.
    number: Option<u8>,
    sent: Duration,
    /// The size of the frame that the query follows, or 0 if it was sent by itself.
    bytes: usize,
    /// Whether the link was idle when it was sent.
    is_alone: bool,
}

/// What the terminal's answers have shown about the link.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Bytes a second.
    pub rate: f32,
    /// Whether frames are waiting too long in the queue.
    pub is_late: bool,
    /// The shortest round trip that has been seen.
    base: Duration,
    /// How much longer a round trip can be with nothing in the queue.
    jitter: Duration,
    /// When the answers began to be late. The cause may be a queue or a slower network route, and only a query
    /// on an idle link can tell which.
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

    /// What is known about the link. It is `None` if the terminal gives no answers.
    fn live_path(&self, now: Duration) -> Option<Path> {
        self.path.filter(|_| self.unanswered.is_empty() || now < self.waiting_since + GIVE_UP)
    }

    pub fn has_room(&self, now: Duration) -> bool {
        let Some(path) = self.live_path(now) else { return true };
        // The measured speed is only a lower bound, so more is sent as long as answers come in time.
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
        // The first frame is the largest, and so the best measure of the rate.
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

    /// Takes an answer from the terminal. Returns its round trip, if a query with that number was waiting.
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

    /// How much longer than the shortest one a round trip can be, before it counts as late.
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
        // An answer that came in time only shows that the link is at least this fast, so it cannot lower the
        // estimate.
        self.rate = if self.is_late { rate } else { self.rate.max(rate) };
    }
}
