//! Measures how much the link to the terminal can carry. Nothing here reads the clock.
//!
//! SSH buffers so much that a write never blocks, so only an answer from the terminal shows what has arrived.
//! Each frame therefore ends with a numbered query. Its answer is a receipt for all that was sent before it.

mod pacer;
#[cfg(test)]
mod tests;
mod thrift;

use std::time::Duration;

use crate::lab::LinkReport;
use pacer::Pacer;
use thrift::Thrift;

/// The round trip and the frame rate on screen are updated this often.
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

/// The bytes that ask the terminal for the colour with this number. No other query has an answer that repeats a
/// number of our choice and that crossterm passes on.
pub fn query(number: u8) -> Vec<u8> {
    format!("\x1b]4;{number};?\x07").into_bytes()
}

impl Link {
    /// If the user has turned queries off, the link is assumed to be fast.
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

    /// How large the next frame should be made, to find out whether a slow link has recovered.
    pub fn probe(&mut self, now: Duration) -> usize {
        self.pacer.path().map_or(0, |path| self.thrift.probe(now, path))
    }

    /// Takes note of a frame, which may be empty. Returns the number of the query to end it with.
    pub fn frame(&mut self, now: Duration, bytes: usize) -> Option<u8> {
        self.tally.frames += 1;
        (bytes > 0).then(|| self.pacer.frame(now, bytes))?
    }

    /// The number of a query to send by itself, if one is needed now.
    pub fn question(&mut self, now: Duration) -> Option<u8> {
        self.pacer.question(now)
    }

    /// The number for a last query before quitting, if the terminal can be expected to answer it.
    pub fn last_question(&mut self, now: Duration) -> Option<u8> {
        self.pacer.last_question(now)
    }

    pub fn receipt(&mut self, now: Duration, number: u8) {
        if let Some(trip) = self.pacer.receipt(now, number) {
            self.tally.receipts += 1;
            self.tally.trips += trip;
        }
    }

    /// Counts one tick of play. On a fast link, every tick gets a frame.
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
