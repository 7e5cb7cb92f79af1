//! Decides when to switch to the thrifty picture, and when to switch back. The thrifty picture is a drawing
//! mode for a slow link (the connection to the terminal), in which little except the player is redrawn.
//!
//! The thrifty picture sends too few bytes to show whether the link has become fast again. So now and then a
//! frame is padded with extra bytes, as a probe. The time that the terminal takes to acknowledge that frame
//! gives the link's speed.

use std::time::Duration;

use super::pacer::Path;

/// Switch to the thrifty picture when the count of blocked ticks reaches this limit. A tick is blocked if the
/// link is too busy for another frame and the terminal's answers are arriving late.
const BLOCKED_TICKS_LIMIT: f32 = 15.0;
/// Each tick that is not blocked subtracts this much from the count of blocked ticks.
const RELIEF: f32 = 0.25;
/// The link's speed is recorded when the thrifty picture is switched on. Switch back to the full picture when
/// the link reaches this multiple of that speed.
const RECOVERY: f32 = 1.5;
const PROBE_EVERY: Duration = Duration::from_millis(700);
/// The shortest time for which the thrifty picture stays on.
const STAY: Duration = Duration::from_secs(1);
/// If the link is too slow again within this time of switching back to the full picture, that counts as a
/// relapse: the link had not really recovered.
const RELAPSE: Duration = Duration::from_secs(5);
const MOST_RELAPSES: u32 = 5;

#[derive(Default)]
pub struct Thrift {
    state: State,
    /// The time of the last switch between the full picture and the thrifty picture.
    changed: Option<Duration>,
    /// The number of relapses in a row. Each relapse doubles both the time and the link speed that are needed
    /// to leave the thrifty picture, so that the lab does not keep switching back and forth.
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
                // Count a tick as blocked only if answers are arriving late, which shows that the link is
                // slow. A link that has only stalled gives no answers at all, and should not cause a switch.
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
                // A late answer gives a new measurement of the slow link's speed. If that is higher than the
                // recorded speed, record the new speed instead.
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

    /// The size, in bytes, to which the next frame should be padded as a probe. Returns 0 if no probe is due.
    pub fn probe(&mut self, now: Duration, path: Path) -> usize {
        match &mut self.state {
            State::Thrifty { starved_at, next_probe } if now >= *next_probe => {
                *next_probe = now + PROBE_EVERY;
                // A frame of this size is acknowledged in time only if the link has become `RECOVERY` times
                // as fast.
                (path.rate.max(*starved_at) * RECOVERY * path.slack().as_secs_f32()) as usize
            }
            _ => 0,
        }
    }
}
