//! Auto-repeat, which is all that most terminals tell about a held key: one byte, a delay, and
//! then a byte every interval, until the key is released or another is pressed.

use std::str::FromStr;
use std::time::Duration;

use crossterm::event::KeyCode;

use super::Stroke;

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// How late a first repeat may be.
const DELAY_MARGIN: Duration = ms(60);
/// How late any other repeat may be. OpenSSH turns a steady 33 ms into gaps of up to 68.
const INTERVAL_MARGIN: Duration = ms(45);
/// No finger presses the same key twice this fast.
const FASTEST_DOUBLE_TAP: Duration = ms(110);
/// The repeats that a run needs before it teaches anything.
const ENOUGH_REPEATS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RepeatTiming {
    pub delay: Duration,
    pub interval: Duration,
}

/// The bytes of the one key that can be repeating.
#[derive(Clone, Debug)]
pub struct Repeats {
    timing: RepeatTiming,
    source: Source,
    latest: Option<Byte>,
    run: Option<CleanRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Assumed,
    Learned,
    Given,
}

#[derive(Clone, Copy, Debug)]
struct Byte {
    key: KeyCode,
    at: Duration,
    stroke: Stroke,
    /// The time since the same key's previous byte.
    gap: Option<Duration>,
}

/// A long gap followed by short, even ones: a key that is surely being held.
#[derive(Clone, Copy, Debug)]
struct CleanRun {
    delay: Duration,
    repeats: u32,
    total: Duration,
}

impl Repeats {
    /// With no timing given it starts from the slowest common one, so that no held key stalls.
    pub fn new(given: Option<RepeatTiming>) -> Self {
        let timing = given.unwrap_or(RepeatTiming { delay: ms(660), interval: ms(85) });
        let source = if given.is_some() { Source::Given } else { Source::Assumed };
        Self { timing, source, latest: None, run: None }
    }

    pub fn timing(&self) -> (RepeatTiming, Source) {
        (self.timing, self.source)
    }

    /// Says what a byte from `key` most likely is.
    pub fn byte(&mut self, key: KeyCode, at: Duration) -> Stroke {
        let before = self.latest.filter(|byte| byte.key == key);
        let gap = before.map(|byte| at.saturating_sub(byte.at));
        let mut stroke = Stroke::Press;
        if let Some((before, gap)) = before.zip(gap) {
            stroke = self.classify(before.stroke, gap);
            self.learn(before.gap, gap);
        } else {
            self.run = None;
        }
        self.latest = Some(Byte { key, at, stroke, gap });
        stroke
    }

    fn classify(&self, before: Stroke, gap: Duration) -> Stroke {
        let delay = self.timing.delay;
        // An assumed delay also has to cover KDE's 600 ms.
        let sooner = if self.source == Source::Assumed { ms(100) } else { ms(45) };
        let quick = match (before, self.source) {
            (Stroke::Press, _) | (Stroke::Unsure, Source::Assumed) => {
                self.patience().min(FASTEST_DOUBLE_TAP)
            }
            _ => self.patience(),
        };
        if gap <= quick {
            Stroke::Repeat
        } else if before != Stroke::Repeat
            && (delay.saturating_sub(sooner)..=delay + DELAY_MARGIN).contains(&gap)
        {
            Stroke::Unsure
        } else {
            Stroke::Press
        }
    }

    /// Looks only at gaps, never at what they were taken for, so a wrong belief cannot last.
    fn learn(&mut self, gap_before: Option<Duration>, gap: Duration) {
        let run = self.run.take();
        if gap > FASTEST_DOUBLE_TAP {
            // A long gap straight after a repeat is a stall on the line, or a new press.
            let from_a_press = gap_before.is_none_or(|gap| gap > FASTEST_DOUBLE_TAP);
            let run = CleanRun { delay: gap, repeats: 0, total: Duration::ZERO };
            self.run = (from_a_press && gap < ms(2100)).then_some(run);
        } else if let Some(run) = run.filter(|_| gap > ms(4)) {
            let run = CleanRun { repeats: run.repeats + 1, total: run.total + gap, ..run };
            // The mean, because ssh skews the median.
            let interval = run.total / run.repeats;
            let is_steady =
                run.repeats >= ENOUGH_REPEATS && interval <= ms(95).min(run.delay * 3 / 4);
            if is_steady && self.source != Source::Given {
                (self.timing, self.source) =
                    (RepeatTiming { delay: run.delay, interval }, Source::Learned);
            }
            self.run = Some(run);
        }
    }

    /// How long after one repeat the next is overdue.
    pub fn patience(&self) -> Duration {
        self.timing.interval + INTERVAL_MARGIN
    }

    /// The key whose next byte is not yet overdue, and whether repeats confirm that it is down.
    pub fn held(&self, now: Duration) -> Option<(KeyCode, bool)> {
        let byte = self.latest?;
        let repeating = byte.stroke == Stroke::Repeat;
        // An unsure byte gets the long wait: a stalled run is worse than a late stop.
        let wait = if repeating { self.patience() } else { self.timing.delay + DELAY_MARGIN };
        (now <= byte.at + wait).then_some((byte.key, repeating))
    }

    /// Whether another key has come since `key`, which ends its repeats whether it is held or not.
    pub fn is_silenced(&self, key: KeyCode) -> bool {
        self.latest.is_some_and(|byte| byte.key != key)
    }

    pub fn forget_key(&mut self) {
        (self.latest, self.run) = (None, None);
    }
}

impl FromStr for RepeatTiming {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let time = |text: &str| text.trim().parse().ok().filter(|n| (1..=5000).contains(n)).map(ms);
        text.split_once(',')
            .and_then(|(delay, interval)| {
                Some(Self { delay: time(delay)?, interval: time(interval)? })
            })
            .ok_or("give two times from 1 to 5000 ms, such as 500,30")
    }
}
