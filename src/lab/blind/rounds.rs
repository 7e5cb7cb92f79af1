//! The state of one blind comparison. In each round, a tester plays two sets of parameters (two "feels")
//! without knowing which is which, and votes for one. Each feel is stored in a `Side`, with statistics such
//! as its number of deaths.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::analysis::chance;
use crate::analysis::mishaps::{self, Press};
use crate::sim::{Frame, Params};

/// The number of rounds in a comparison. With fewer, even voting for the same feel in every round could
/// easily happen by chance.
pub const ROUNDS: usize = 6;

pub struct Blind {
    sides: [Side; 2],
    /// For each round, the index in `sides` of the feel that the screen labels "1".
    firsts: [usize; ROUNDS],
    /// For each finished round, the side that the tester chose. It is `None` if they felt no difference.
    choices: Vec<Option<usize>>,
    /// The turns so far. A turn is one unbroken period of playing one feel. There is always at least one
    /// turn, and the last is in progress until the comparison ends.
    turns: Vec<Turn>,
    is_over: bool,
}

pub struct Side {
    pub name: String,
    pub params: Params,
    tally: Tally,
}

#[derive(Clone, Copy)]
struct Turn {
    round: usize,
    /// Which feel is played in this turn: 0 for the feel labelled "1", and 1 for the feel labelled "2".
    place: usize,
    /// The number of the last tick before this turn began.
    start: usize,
    has_input: bool,
}

#[derive(Default)]
struct Tally {
    deaths: usize,
    presses: usize,
    lost_presses: usize,
    seconds: f32,
    best_time: Option<f32>,
}

impl Side {
    pub fn new(name: impl Into<String>, params: Params) -> Self {
        Self { name: name.into(), params, tally: Tally::default() }
    }
}

impl Blind {
    /// Shuffles the order so that each side is played first in half of the rounds. That way, a tester who
    /// tends to prefer whichever feel they played last does not bias the result.
    pub(super) fn new(sides: [Side; 2], seed: u64, start: usize) -> Self {
        let mut rounds: [usize; ROUNDS] = std::array::from_fn(|round| round);
        rounds.sort_by_key(|round| {
            let mut hasher = DefaultHasher::new();
            (seed, round).hash(&mut hasher);
            hasher.finish()
        });
        let turn = Turn { round: 0, place: 0, start, has_input: false };
        let firsts = rounds.map(|round| round % 2);
        Self { sides, firsts, choices: Vec::new(), turns: vec![turn], is_over: false }
    }

    fn turn(&self) -> Turn {
        self.turns[self.turns.len() - 1]
    }

    fn side_at(&self, round: usize, place: usize) -> usize {
        (self.firsts[round] + place) % 2
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Returns the current round's number and the current feel's label, as the tester sees them. Both count
    /// from 1.
    pub fn place(&self) -> [usize; 2] {
        [self.turn().round + 1, self.turn().place + 1]
    }

    pub(super) fn params(&self) -> Params {
        self.sides[self.side_at(self.turn().round, self.turn().place)].params
    }

    /// Returns the parameters with which both feels are drawn, so that the tester cannot tell them apart by
    /// sight. The player has the smaller of the two widths and of the two heights. The dash and sprint keys
    /// are listed if either feel has that move.
    pub fn disguise(&self) -> Params {
        let [mut shown, other] = self.sides.each_ref().map(|side| side.params);
        shown.body_width = shown.body_width.min(other.body_width);
        shown.body_height = shown.body_height.min(other.body_height);
        shown.dashes = shown.dashes.max(other.dashes);
        if other.has_sprint() {
            shown.sprint_multiplier = other.sprint_multiplier;
        }
        shown
    }

    pub(super) fn turn_start(&self) -> usize {
        self.turn().start
    }

    pub(super) fn note_input(&mut self) {
        self.turns.last_mut().into_iter().for_each(|turn| turn.has_input = true);
    }

    /// Whether both feels have been played in this round.
    pub fn can_choose(&self) -> bool {
        let round = self.turn().round;
        let is_played = |place| {
            self.turns
                .iter()
                .any(|turn| (turn.round, turn.place) == (round, place) && turn.has_input)
        };
        is_played(0) && is_played(1)
    }

    /// Adds the deaths, jump presses and times of the turn that is ending to the statistics of the side that
    /// was played. `frames[0]` is the state just before that turn began.
    pub(super) fn count(&mut self, frames: &[Frame], presses: &[Press]) {
        let side = &mut self.sides[self.side_at(self.turn().round, self.turn().place)];
        let seconds = |ticks: usize| ticks as f32 / f32::from(side.params.tick_rate);
        let played = frames.get(1..).unwrap_or_default();
        let goals = played.iter().filter(|frame| frame.events.reached_goal);
        let times = goals.map(|frame| seconds(frame.state.clock as usize));
        let tally = &mut side.tally;
        tally.best_time = times.chain(tally.best_time).reduce(f32::min);
        tally.deaths += mishaps::deaths(frames).count();
        tally.presses += presses.len();
        tally.lost_presses += presses.iter().filter(|press| press.reason.is_miss()).count();
        tally.seconds += seconds(played.len());
    }

    pub(super) fn switch(&mut self, start: usize) {
        let Turn { round, place, .. } = self.turn();
        self.turns.push(Turn { round, place: 1 - place, start, has_input: false });
    }

    /// Ends the round with a vote for the feel at `place`, or for neither.
    pub(super) fn choose(&mut self, place: Option<usize>, start: usize) {
        let round = self.turn().round;
        self.choices.push(place.map(|place| self.side_at(round, place)));
        if self.choices.len() == ROUNDS {
            self.end();
        } else {
            self.turns.push(Turn { round: round + 1, place: 0, start, has_input: false });
        }
    }

    pub(super) fn end(&mut self) {
        self.is_over = true;
    }

    fn votes(&self) -> [usize; 2] {
        [0, 1].map(|side| self.choices.iter().filter(|&&choice| choice == Some(side)).count())
    }

    pub fn verdict(&self) -> String {
        let verdict = chance::verdict(self.sides.each_ref().map(|side| &*side.name), self.votes());
        match self.choices.iter().filter(|choice| choice.is_none()).count() {
            _ if self.choices.is_empty() => "No round was finished.".to_owned(),
            0 => verdict,
            ties => {
                format!(
                    "{verdict} No difference was felt in {ties} of {} rounds.",
                    self.choices.len()
                )
            }
        }
    }

    /// Returns the table of results. Each row has a label, followed by one cell for each side. The first row
    /// holds the names of the sides.
    pub fn table(&self) -> [[String; 3]; 6] {
        let row = |label: &str, cell: &dyn Fn(usize, &Tally) -> String| {
            let [a, b] = [0, 1].map(|side| cell(side, &self.sides[side].tally));
            [label.to_owned(), a, b]
        };
        let time = |seconds: f32| format!("{seconds:.2} s");
        [
            row("", &|side, _| self.sides[side].name.clone()),
            row("chosen", &|side, _| self.votes()[side].to_string()),
            row("deaths", &|_, tally| tally.deaths.to_string()),
            row("lost presses", &|_, tally| format!("{} of {}", tally.lost_presses, tally.presses)),
            row("best time", &|_, tally| tally.best_time.map_or("not finished".to_owned(), time)),
            row("played", &|_, tally| format!("{:.0} s", tally.seconds)),
        ]
    }

    /// Returns the result as lines of plain text.
    pub fn report(&self) -> Vec<String> {
        let [[_, a, b], figures @ ..] = self.table();
        let line = |[label, of_a, of_b]: [String; 3]| format!("{label}: {a} {of_a}, {b} {of_b}");
        let lead = format!("Blind comparison of {a} and {b}. {}", self.verdict());
        [lead].into_iter().chain(figures.map(line)).collect()
    }

    /// Returns one line for each round, which gives the tick at which each feel started and the tester's
    /// vote. These lines help a designer who replays the recording later.
    pub(super) fn log(&self) -> Vec<String> {
        let of_round = |turns: &[Turn]| {
            let round = turns[0].round;
            let played = |turn: &Turn| {
                let name = &self.sides[self.side_at(round, turn.place)].name;
                format!("{name} from tick {}", turn.start + 1)
            };
            let choice = match self.choices.get(round) {
                Some(&Some(side)) => format!("chose {}", self.sides[side].name),
                Some(None) => "no difference".to_owned(),
                None => "not finished".to_owned(),
            };
            let played: Vec<_> = turns.iter().map(played).collect();
            format!("round {}: {}; {choice}", round + 1, played.join(", "))
        };
        self.turns.chunk_by(|a, b| a.round == b.round).map(of_round).collect()
    }
}
