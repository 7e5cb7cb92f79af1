//! How an engine's runs compare with the lab's.

use std::collections::BTreeSet;
use std::fmt::Write;

use feellab::{Events, JumpKind};

use crate::cases::Case;

/// How far a character may be from the lab's on any tick, in tiles.
const TOLERANCE: f32 = 0.1;
/// How far it may be where it is to be just like the lab's.
const EXACT: f32 = 0.001;
/// The signals, and the six things that have none.
const ALL_HAPPENINGS: usize = 15;

#[derive(Default)]
pub struct Tally {
    runs: usize,
    ticks: usize,
    /// The largest error of the runs that stayed within the tolerance.
    pub widest: f32,
    /// How many ticks have signals or a footing that are not the lab's.
    pub unlike_ticks: usize,
    /// The runs that left the tolerance, each with its largest error.
    strayed: Vec<(String, f32)>,
    /// The runs with a tick whose signals or footing are not the lab's, or that is a little off.
    uneven: Vec<String>,
    /// Where each of those first differs.
    report: String,
    /// What has happened in the runs that did not stray.
    covered: BTreeSet<&'static str>,
}

impl Tally {
    /// `output` has a line `at X Y ON_FLOOR SIGNALS...` for each tick, in tiles from the spawn.
    pub fn add(&mut self, case: &Case, output: &str) {
        let lines: Vec<_> = output.lines().filter_map(|line| line.strip_prefix("at ")).collect();
        let (start, frames) = (case.frames[0].state, &case.frames[1..]);
        assert!(lines.len() >= frames.len(), "{}: {output}", case.name);
        let (mut widest, mut first_fault) = (0.0f32, None);
        for (tick, (frame, line)) in (1..).zip(frames.iter().zip(lines)) {
            let words: Vec<_> = line.split_whitespace().collect();
            let [x, y] = [0, 1].map(|axis| words[axis].parse::<f32>().unwrap());
            let ours = [frame.state.x - start.x, frame.state.y - start.y];
            let error = (x - ours[0]).abs().max((y - ours[1]).abs());
            widest = widest.max(error);

            let heard: BTreeSet<_> = words[3..].iter().copied().collect();
            let expected = signals(frame.events);
            let is_alike = heard == expected && (words[2] == "1") == frame.state.grounded;
            self.unlike_ticks += usize::from(!is_alike);
            if first_fault.is_none() && (error > EXACT || !is_alike) {
                first_fault = Some(format!("tick {tick}, `{line}` for {ours:?} {expected:?}"));
            }
        }

        self.runs += 1;
        self.ticks += frames.len();
        if let Some(fault) = first_fault {
            self.uneven.push(case.name.clone());
            writeln!(
                self.report,
                "  {} with {}: {widest:.3} tiles; {fault}",
                case.name, case.preset
            )
            .unwrap();
        }
        if widest > TOLERANCE {
            return self.strayed.push((case.name.clone(), widest));
        }
        self.widest = self.widest.max(widest);
        self.covered.extend(frames.iter().flat_map(|frame| happenings(frame.events)));
    }

    pub fn has_strayed(&self, case: &Case) -> bool {
        self.strayed.iter().any(|(name, _)| *name == case.name)
    }

    /// No run may stray but those that are `excused`, and each of those only by so many tiles.
    #[track_caller]
    pub fn require_near(&self, title: &str, excused: &[(&str, f32)]) {
        let Self { runs, ticks, widest, strayed, report, .. } = self;
        let count = strayed.len();
        println!(
            "{title}: {runs} runs, {ticks} ticks, {count} strayed, the rest within {widest:.4} tiles\n{report}"
        );
        let is_excused = |(name, error): &(String, f32)| {
            excused.iter().any(|(own, limit)| own == name && error <= limit)
        };
        assert!(strayed.iter().all(is_excused), "{strayed:?}");
    }

    /// Every signal must come on its tick, too.
    #[track_caller]
    pub fn require_alike(&self, title: &str) {
        self.require_near(title, &[]);
        assert!(self.uneven.is_empty(), "{:?}", self.uneven);
    }

    #[track_caller]
    pub fn require_every_move(&self) {
        assert_eq!(self.covered.len(), ALL_HAPPENINGS, "{:?}", self.covered);
    }
}

/// The signals that a character should give for these events.
fn signals(events: Events) -> BTreeSet<&'static str> {
    let all = [
        ("jumped", events.jumped.is_some()),
        ("air_jumped", events.jumped == Some(JumpKind::Air)),
        ("wall_jumped", events.jumped == Some(JumpKind::Wall)),
        ("dashed", events.dashed),
        ("dropped", events.dropped),
        ("grabbed_ladder", events.grabbed_ladder),
        ("sprang", events.sprang),
        ("hit_ceiling", events.hit_ceiling),
        ("landed", events.landed),
    ];
    all.into_iter().filter_map(|(name, happened)| happened.then_some(name)).collect()
}

fn happenings(events: Events) -> impl Iterator<Item = &'static str> {
    let unsignalled = [
        ("corner", events.slid_round_corner),
        ("ledge", events.lifted_onto_ledge),
        ("slide", events.slid_down_wall),
        ("cut", events.cut),
        ("coyote", events.jumped == Some(JumpKind::Coyote)),
        ("buffered", events.jumped == Some(JumpKind::Buffered)),
    ];
    let unsignalled =
        unsignalled.into_iter().filter_map(|(name, happened)| happened.then_some(name));
    signals(events).into_iter().chain(unsignalled)
}
