//! When ticks are due, and when frames may be drawn.

use std::time::Duration;

use crate::sim::TICK_RATE;

/// Further behind than this, the machine was asleep or the lab suspended, and that time is skipped.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

/// Each tick's time is worked out from its number, so rounding never adds up to drift.
pub struct TickClock {
    origin: Duration,
    done: u64,
}

impl TickClock {
    pub fn starting(origin: Duration) -> Self {
        Self { origin, done: 0 }
    }

    pub fn next(&self) -> Duration {
        self.origin + Duration::from_secs(self.done + 1) / TICK_RATE
    }

    /// The time of the next tick, if it has come, which then counts as done.
    pub fn due(&mut self, now: Duration) -> Option<Duration> {
        if now > self.next() + LONGEST_CATCH_UP {
            *self = Self::starting(now);
        }
        let due = Some(self.next()).filter(|&due| due <= now)?;
        self.done += 1;
        Some(due)
    }
}

pub struct FrameCap {
    period: Duration,
    next: Duration,
}

impl FrameCap {
    pub fn new(fps: u32) -> Self {
        // Ticks already pace frames. A second clock at the same rate would only hold them back.
        let period =
            if fps < TICK_RATE { Duration::from_secs(1) / fps.max(1) } else { Duration::ZERO };
        Self { period, next: Duration::ZERO }
    }

    pub fn next(&self) -> Duration {
        self.next
    }

    /// Whether a frame may be drawn now, which then counts as drawn.
    pub fn admit(&mut self, now: Duration) -> bool {
        if now < self.next {
            return false;
        }
        // Half a period of credit keeps the rate up when frames are a little late.
        self.next = self.next.max(now.saturating_sub(self.period / 2)) + self.period;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_by(clock: &mut TickClock, ms: u64) -> usize {
        std::iter::from_fn(|| clock.due(Duration::from_millis(ms))).count()
    }

    #[test]
    fn an_hour_of_uneven_wake_ups_is_exactly_an_hour_of_ticks() {
        let mut clock = TickClock::starting(Duration::ZERO);
        let wake_ups = (0..3_600_000).step_by(37).chain([3_600_000]);
        assert_eq!(wake_ups.map(|ms| ticks_by(&mut clock, ms)).sum::<usize>(), 216_000);
    }

    #[test]
    fn a_sleep_is_skipped_and_not_raced_through() {
        let mut clock = TickClock::starting(Duration::ZERO);
        assert_eq!([100, 60_000, 60_100].map(|ms| ticks_by(&mut clock, ms)), [6, 0, 6]);
    }

    #[test]
    fn a_late_frame_does_not_delay_the_next_at_full_rate() {
        let mut cap = FrameCap::new(60);
        assert!([31, 33, 50].into_iter().all(|ms| cap.admit(Duration::from_millis(ms))));
    }

    #[test]
    fn the_cap_holds_frames_to_its_rate() {
        for (fps, frames) in [(20, 201), (60, 600)] {
            let mut cap = FrameCap::new(fps);
            let ticks = (1..=600).map(|tick| Duration::from_secs(60 + tick) / 60);
            assert_eq!(ticks.filter(|&now| cap.admit(now)).count(), frames);
        }
    }
}
