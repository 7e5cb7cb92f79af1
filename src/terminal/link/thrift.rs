//! Decides when to switch to the thrifty picture, which redraws little but the player, and when to switch back.
//!
//! The thrifty picture sends too little to show whether the link has become fast again. So now and then a frame
//! is padded with extra bytes, and the time until the terminal answers gives the link's speed.

use std::time::Duration;

use super::pacer::Path;

/// Switch to the thrifty picture after this many ticks on which the link was too busy for a frame.
const BLOCKED_TICKS_LIMIT: f32 = 15.0;
/// A tick on which the link was free takes this much off the count of blocked ticks.
const RELIEF: f32 = 0.25;
/// Switch back when the link is this many times as fast as it was when it became too slow.
const RECOVERY: f32 = 1.5;
const PROBE_EVERY: Duration = Duration::from_millis(700);
/// The shortest stay in the thrifty picture.
const STAY: Duration = Duration::from_secs(1);
/// If the link is too slow again this soon after switching back, it had not really recovered.
const RELAPSE: Duration = Duration::from_secs(5);
const MOST_RELAPSES: u32 = 5;

#[derive(Default)]
pub struct Thrift {
    state: State,
    /// When the picture last changed.
    changed: Option<Duration>,
    /// Each false recovery in a row doubles the wait and the speed that is required, so the picture does not
    /// keep switching.
    relapses: u32,
}

enum State {
    Full { blocked_ticks: f32 },
    Thrifty { starved_at: f32, next_probe: Duration },
}

impl Default for State {
    fn default() -> Self {
        Self::Full { blocked_ticks: 0.0 }
    }
}

impl Thrift {
    pub fn is_on(&self) -> bool {
        matches!(self.state, State::Thrifty { .. })
    }

    pub fn tick(&mut self, now: Duration, path: Path, has_room: bool) {
        let lasted = self.changed.map_or(Duration::MAX, |changed| now.saturating_sub(changed));
        match &mut self.state {
            State::Full { blocked_ticks } => {
                // A link that has stalled gives no answers at all. Only late answers show that it is slow.
                *blocked_ticks += if !has_room && path.is_late { 1.0 } else { -RELIEF };
                *blocked_ticks = blocked_ticks.max(0.0);
                if *blocked_ticks >= BLOCKED_TICKS_LIMIT {
                    let relapses = (self.relapses + 1).min(MOST_RELAPSES);
                    self.relapses = if lasted < RELAPSE { relapses } else { 0 };
                    let next_probe = now + PROBE_EVERY;
                    self.state = State::Thrifty { starved_at: path.rate, next_probe };
                    self.changed = Some(now);
                }
            }
            State::Thrifty { starved_at, .. } => {
                // A late answer gives a new measure of the slow link's speed, which may be better than the
                // first one.
                if path.is_late {
                    *starved_at = starved_at.max(path.rate);
                }
                let caution = 1 << self.relapses;
                let is_fast = path.rate >= *starved_at * RECOVERY * caution as f32;
                if is_fast && !path.is_late && lasted >= STAY * caution {
                    self.state = State::default();
                    self.changed = Some(now);
                }
            }
        }
    }

    /// The size that the next frame should have at least.
    pub fn probe(&mut self, now: Duration, path: Path) -> usize {
        match &mut self.state {
            State::Thrifty { starved_at, next_probe } if now >= *next_probe => {
                *next_probe = now + PROBE_EVERY;
                // This many bytes are answered in time only if the link has become `RECOVERY` times as fast.
                (path.rate.max(*starved_at) * RECOVERY * path.slack().as_secs_f32()) as usize
            }
            _ => 0,
        }
    }
}
