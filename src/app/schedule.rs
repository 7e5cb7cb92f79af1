//! When ticks are due, when files are polled and when frames are drawn. Nothing here reads the clock.

use std::time::Duration;

use crate::sim::TICK_RATE;

/// Further behind than this, the machine was asleep or the lab suspended, and that time is skipped.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

/// How often files are checked. A change must hold for two checks, and is in play on the second.
const POLL: Duration = Duration::from_millis(30);

/// The loop's decisions about time.
pub struct Schedule {
    ticks: TickClock,
    cap: FrameCap,
    next_poll: Duration,
    /// Whether the screen may differ from the lab.
    is_stale: bool,
}

/// What the decisions depend on, besides the time.
#[derive(Clone, Copy)]
pub struct Status {
    pub is_paused: bool,
    /// Whether the last frame has gone out. Until it has, frames are dropped and never queued.
    pub is_line_free: bool,
    /// The most frames in a second.
    pub fps: u32,
    pub tick_rate: u32,
}

impl Schedule {
    pub fn new(now: Duration) -> Self {
        Self {
            ticks: TickClock::starting(now, TICK_RATE),
            cap: FrameCap::default(),
            next_poll: now,
            is_stale: true,
        }
    }

    /// The time of the next tick, if it has come, which then counts as done.
    pub fn due_tick(&mut self, now: Duration, status: Status) -> Option<Duration> {
        if status.tick_rate != self.ticks.rate {
            self.ticks = TickClock::starting(now, status.tick_rate);
        }
        let due = self.ticks.due(now)?;
        self.is_stale |= !status.is_paused;
        Some(due)
    }

    /// In play the next tick draws, so an event needs a frame of its own only while paused.
    pub fn after_input(&mut self, status: Status) {
        self.is_stale |= status.is_paused;
    }

    pub fn after_change(&mut self) {
        self.is_stale = true;
    }

    /// Whether to draw now, which then counts as done.
    pub fn should_draw(&mut self, now: Duration, status: Status) -> bool {
        let draws = self.is_stale && status.is_line_free && self.cap.admit(now, status.fps);
        self.is_stale &= !draws;
        draws
    }

    /// Whether to poll now, which then counts as done.
    pub fn should_poll(&mut self, now: Duration) -> bool {
        let polls = now >= self.next_poll;
        if polls {
            self.next_poll = now + POLL;
        }
        polls
    }

    /// When to wake, if nothing happens before.
    pub fn deadline(&self, status: Status) -> Duration {
        let next = if status.is_paused { self.next_poll } else { self.ticks.next() };
        if self.is_stale && status.is_line_free { next.min(self.cap.next) } else { next }
    }
}

/// Each tick's time is worked out from its number, so rounding never adds up to drift.
struct TickClock {
    origin: Duration,
    done: u64,
    rate: u32,
}

impl TickClock {
    fn starting(origin: Duration, rate: u32) -> Self {
        Self { origin, done: 0, rate }
    }

    fn next(&self) -> Duration {
        self.origin + Duration::from_secs(self.done + 1) / self.rate
    }

    /// The time of the next tick, if it has come, which then counts as done.
    fn due(&mut self, now: Duration) -> Option<Duration> {
        if now > self.next() + LONGEST_CATCH_UP {
            *self = Self::starting(now, self.rate);
        }
        let due = Some(self.next()).filter(|&due| due <= now)?;
        self.done += 1;
        Some(due)
    }
}

#[derive(Default)]
struct FrameCap {
    next: Duration,
}

impl FrameCap {
    /// Whether a frame may be drawn now, which then counts as drawn.
    fn admit(&mut self, now: Duration, fps: u32) -> bool {
        if now < self.next {
            return false;
        }
        // Ticks already pace frames. A second clock at the same rate would only hold them back.
        let period =
            if fps < TICK_RATE { Duration::from_secs(1) / fps.max(1) } else { Duration::ZERO };
        // Half a period of credit keeps the rate up when frames are a little late.
        self.next = self.next.max(now.saturating_sub(period / 2)) + period;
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
    fn a_paused_lab_draws_only_after_a_change_and_a_busy_line_defers_the_frame() {
        let paused = Status { is_paused: true, is_line_free: true, fps: 60, tick_rate: TICK_RATE };
        let busy = Status { is_line_free: false, ..paused };
        let mut schedule = Schedule::new(Duration::ZERO);
        let now = Duration::from_millis(100);
        assert!(schedule.should_draw(now, paused) && schedule.should_poll(now));
        while schedule.due_tick(now, paused).is_some() {}
        assert!(!schedule.should_draw(now, paused));

        schedule.after_input(busy);
        assert!(!schedule.should_draw(now, busy));
        assert_eq!(schedule.deadline(busy), now + POLL);
        assert!(schedule.deadline(paused) <= now && schedule.should_draw(now, paused));
    }

    #[test]
    fn in_play_an_event_waits_for_the_next_tick_to_draw() {
        let playing =
            Status { is_paused: false, is_line_free: true, fps: 60, tick_rate: TICK_RATE };
        let mut schedule = Schedule::new(Duration::ZERO);
        assert!(schedule.should_draw(Duration::ZERO, playing));
        schedule.after_input(playing);
        assert!(!schedule.should_draw(Duration::from_millis(5), playing));
        let due = schedule.deadline(playing);
        assert_eq!(schedule.due_tick(due, playing), Some(due));
        assert!(schedule.should_draw(due, playing));
    }

    #[test]
    fn an_hour_of_uneven_wake_ups_is_exactly_an_hour_of_ticks() {
        let mut clock = TickClock::starting(Duration::ZERO, TICK_RATE);
        let wake_ups = (0..3_600_000).step_by(37).chain([3_600_000]);
        assert_eq!(wake_ups.map(|ms| ticks_by(&mut clock, ms)).sum::<usize>(), 216_000);
    }

    #[test]
    fn a_sleep_is_skipped_and_not_raced_through() {
        let mut clock = TickClock::starting(Duration::ZERO, TICK_RATE);
        assert_eq!([100, 60_000, 60_100].map(|ms| ticks_by(&mut clock, ms)), [6, 0, 6]);
    }

    #[test]
    fn a_late_frame_does_not_delay_the_next_at_full_rate() {
        let mut cap = FrameCap::default();
        assert!([31, 33, 50].into_iter().all(|ms| cap.admit(Duration::from_millis(ms), 60)));
    }

    #[test]
    fn the_cap_holds_frames_to_its_rate() {
        for (fps, frames) in [(20, 201), (60, 600)] {
            let mut cap = FrameCap::default();
            let ticks = (1..=600).map(|tick| Duration::from_secs(60 + tick) / 60);
            assert_eq!(ticks.filter(|&now| cap.admit(now, fps)).count(), frames);
        }
    }
}
