//! Measures the speed of the link, which is the connection to the terminal. Nothing here reads the clock: the
//! caller passes in the time.
//!
//! SSH buffers so much data that a write never blocks, so only an answer from the terminal shows what has
//! arrived. Each frame therefore ends with a numbered query. The answer to a query is called a receipt, since
//! it confirms that everything sent before the query has arrived.

mod pacer;
#[cfg(test)]
mod tests;
mod thrift;

use std::time::Duration;

use crate::lab::LinkReport;
use pacer::Pacer;
use thrift::Thrift;

/// The round-trip time and the frame rate that are shown on screen are updated this often.
const REPORT_EVERY: Duration = Duration::from_secs(1);

pub struct Link {
    pacer: Pacer,
    thrift: Thrift,
    report: LinkReport,
    tally: Tally,
}

/// What has happened since the last report.
#[derive(Default)]
struct Tally {
    ticks: u32,
    frames: u32,
    receipts: u32,
    trips: Duration,
}

/// Builds a query that asks the terminal for the palette colour with this number. The colour does not matter.
/// This query is used because the answer repeats the number, and because crossterm passes the answer on to
/// the lab. No other query has both of those properties.
pub fn query(number: u8) -> Vec<u8> {
    format!("\x1b]4;{number};?\x07").into_bytes()
}

impl Link {
    /// `may_ask` says whether queries may be sent to the terminal. If they may not, the link is assumed to be
    /// fast.
    pub fn new(may_ask: bool) -> Self {
        Self {
            pacer: Pacer::new(may_ask),
            thrift: Thrift::default(),
            report: LinkReport::default(),
            tally: Tally::default(),
        }
    }

    /// Whether another frame would arrive without waiting long in a queue.
    pub fn has_room(&self, now: Duration) -> bool {
        self.pacer.has_room(now)
    }

    pub fn is_answer_due(&self, now: Duration) -> bool {
        self.pacer.is_answer_due(now)
    }

    /// The size, in bytes, to which the next frame should be padded, to test whether a slow link has become
    /// fast again. Returns 0 if no test is due.
    pub fn probe(&mut self, now: Duration) -> usize {
        self.pacer.path().map_or(0, |path| self.thrift.probe(now, path))
    }

    /// Records a frame of `bytes` bytes, which may be 0. If a query should be sent at the end of the frame,
    /// returns that query's number.
    pub fn frame(&mut self, now: Duration, bytes: usize) -> Option<u8> {
        self.tally.frames += 1;
        (bytes > 0).then(|| self.pacer.frame(now, bytes))?
    }

    /// If a query needs to be sent now without a frame, returns that query's number.
    pub fn question(&mut self, now: Duration) -> Option<u8> {
        self.pacer.question(now)
    }

    /// Returns the number for a last query before quitting, or `None` if the terminal is not expected to
    /// answer.
    pub fn last_question(&mut self, now: Duration) -> Option<u8> {
        self.pacer.last_question(now)
    }

    pub fn receipt(&mut self, now: Duration, number: u8) {
        if let Some(trip) = self.pacer.receipt(now, number) {
            self.tally.receipts += 1;
            self.tally.trips += trip;
        }
    }

    /// Counts one tick of play, and returns the latest report on the link. The reported frame rate counts at
    /// most one frame for each tick.
    pub fn tick(&mut self, now: Duration, tick_rate: u32) -> LinkReport {
        if let Some(path) = self.pacer.path() {
            self.thrift.tick(now, path, self.pacer.has_room(now));
        }
        self.report.is_starved = self.thrift.is_on();
        self.tally.ticks += 1;
        let played = Duration::from_secs(self.tally.ticks.into()) / tick_rate;
        if played >= REPORT_EVERY {
            let tally = std::mem::take(&mut self.tally);
            self.report.fps = Some(tally.frames.min(tally.ticks));
            self.report.trip = tally.trips.checked_div(tally.receipts).or(self.report.trip);
        }
        self.report
    }
}
