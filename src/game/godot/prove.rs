//! Proving links: change a number in the copy, and see what moves.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::candidates::{Candidate, Candidates, Rank, used_by};
use super::{Engine, MOST_PROCESSES, Player, Setup};
use crate::analysis::capture::checkup::Checkup;
use crate::analysis::capture::is_window;
use crate::analysis::capture::take::{Axis, Precision, Take};
use crate::analysis::parallel;
use crate::game::Source;
use crate::game::code::{replaced, to_digits};
use crate::game::named::Found;
use crate::import::game_table::{Effect, Follow, Link};
use crate::sim::params::Param;
use crate::sim::{Controller, Params};

/// Every number is tried at this multiple of its value.
const FIRST_FACTOR: f64 = 0.7;
/// One that matters is then tried at these, each way until the lab no longer follows.
const FURTHER_FACTORS: [&[f64]; 2] = [&[0.5], &[1.4, 2.0]];
/// Unlikely numbers are tried so many at a time, and one by one only if something moves.
const GROUP_SIZE: usize = 16;

struct Prover<'a> {
    engine: &'a dyn Engine,
    setup: Setup,
    candidates: Candidates,
    /// The files that differ from the user's in every run.
    edits: &'a [Source],
    usual: Checkup,
    /// Whether each take is the same from run to run.
    is_steady: Vec<bool>,
    patience: Duration,
    /// Players whose Godot is running and has nothing to do.
    idle: Mutex<Vec<Player<'a>>>,
}

/// One number, or a number and its copies, by their places among the candidates.
type Group = Vec<usize>;

/// What the player was like with a group's numbers at each multiple that the lab followed.
struct Outcome {
    group: Group,
    runs: Vec<(f64, Checkup)>,
    /// The power of the number by which each parameter changed in the first run, followed or not.
    slopes: Vec<(Param, f64)>,
}

/// `edits` are changes that the game is to be taken with.
pub fn links(
    engine: &dyn Engine,
    setup: &Setup,
    measured: Params,
    edits: &[Source],
) -> anyhow::Result<Found> {
    let precision = Precision::of_course(setup.pixels_per_tile);
    let started = Instant::now();
    let start = |&clears_tiles: &bool, _: &_| {
        let mut player =
            Player::new(engine, Setup { clears_tiles, ..setup.clone() }, edits.to_vec());
        anyhow::Ok((Checkup::take(&mut player, measured, precision)?, player))
    };
    let mut starts = parallel::map(&[false, true], start);
    let without_tiles = starts.pop().and_then(Result::ok);
    let (usual, mut player) = starts.remove(0)?;
    // A changed number may make a loop endless, and there are too many tries to wait long for each.
    let patience = Duration::from_secs(2) + 4 * started.elapsed();
    let used = used_by(&mut player)?;
    let alike = |other: &Checkup| {
        usual
            .takes
            .iter()
            .zip(&other.takes)
            .map(|(a, b)| a.is_like(b, precision.noise))
            .collect::<Vec<_>>()
    };
    let mut players = vec![player];
    let mut setup = setup.clone();
    let is_steady = match without_tiles.filter(|(other, _)| !alike(other).contains(&false)) {
        Some((other, second)) => {
            setup.clears_tiles = true;
            players.push(second);
            alike(&other)
        }
        // The player needs its tiles, or else there is chance in how it moves.
        None => alike(&Checkup::take(
            &mut Player::new(engine, setup.clone(), edits.to_vec()),
            measured,
            precision,
        )?),
    };
    let candidates = Candidates::of(engine, &used, edits);
    let prover = Prover {
        engine,
        setup,
        candidates,
        edits,
        usual,
        is_steady,
        patience,
        idle: Mutex::new(players),
    };
    let (links, files) = (prover.links(measured), prover.candidates.parts());
    let tried = prover.candidates.all.len();
    let note = format!("Numbers that were changed in the copy, to see what they move: {tried}.");
    let notes = [vec![note], prover.candidates.unreadable].concat();
    Ok(Found { links, offers: Vec::new(), notes, files })
}

impl<'a> Prover<'a> {
    fn links(&self, measured: Params) -> Vec<Link> {
        let all = &self.candidates.all;
        let (likely, mut unlikely): (Group, Group) =
            (0..all.len()).partition(|&index| all[index].is_likely);
        unlikely.sort_by_key(|&index| (all[index].needs_restart, all[index].file));
        let groups: Vec<_> = unlikely.chunks(GROUP_SIZE).chain(likely.chunks(1)).collect();
        let screened = parallel::map_on(MOST_PROCESSES, &groups, |group, done| {
            let done = done.load(Ordering::Relaxed);
            self.engine.show_progress(&format!(
                "Changing your numbers in the copy: {done} of {} tries",
                groups.len()
            ));
            self.with_player(|player| self.screen(player, group, measured))
        });
        let mut outcomes: Vec<_> = screened.into_iter().flatten().collect();

        // A speed that is written once for each direction makes sense only when both change.
        let mut lost: Group = outcomes
            .iter()
            .filter(|outcome| outcome.runs.is_empty())
            .map(|outcome| outcome.group[0])
            .collect();
        let size = |index: usize| all[index].number.value.abs();
        lost.sort_by(|&a, &b| size(a).total_cmp(&size(b)));
        let copies: Vec<_> =
            lost.chunk_by(|&a, &b| size(a) == size(b)).filter(|copies| copies.len() > 1).collect();
        let together = |copies: &&[usize], _: &_| {
            self.with_player(|player| {
                let first = self.first_run(player, copies, measured)?;
                Some(self.explore(player, copies, first, measured))
            })
        };
        outcomes.extend(parallel::map_on(MOST_PROCESSES, &copies, together).into_iter().flatten());
        outcomes.sort_by_key(|outcome| (outcome.group[0], outcome.runs.is_empty()));
        self.chosen(&outcomes)
    }

    fn with_player<T>(&self, work: impl FnOnce(&mut Player<'a>) -> T) -> T {
        let idle = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut player = idle
            .unwrap_or_else(|| Player::new(self.engine, self.setup.clone(), self.edits.to_vec()));
        player.setup.clears_tiles = self.setup.clears_tiles;
        player.patience = self.patience;
        let result = work(&mut player);
        if let Ok(mut idle) = self.idle.lock() {
            idle.push(player);
        }
        result
    }

    /// An outcome for each of the numbers that moves the player.
    fn screen(&self, player: &mut Player, numbers: &[usize], measured: Params) -> Vec<Outcome> {
        let takes = self.first_run(player, numbers, measured);
        match (numbers, takes) {
            (_, Some(takes)) if self.moved(&takes).is_empty() => Vec::new(),
            ([_], Some(takes)) => vec![self.explore(player, numbers, takes, measured)],
            // The change broke the game.
            ([_], None) => Vec::new(),
            _ => numbers
                .chunks(numbers.len().div_ceil(4))
                .flat_map(|part| self.screen(player, part, measured))
                .collect(),
        }
    }

    fn first_run(
        &self,
        player: &mut Player,
        numbers: &[usize],
        measured: Params,
    ) -> Option<Vec<Take>> {
        self.vary(player, numbers, FIRST_FACTOR).ok()?;
        self.usual.bench(player).play(&self.usual.trials(measured)).ok()
    }

    /// The indexes of the takes that differ from the usual ones.
    fn moved(&self, takes: &[Take]) -> Vec<usize> {
        let differs = |&index: &usize| {
            !takes[index].is_like(&self.usual.takes[index], self.usual.precision.noise)
        };
        (0..takes.len()).filter(|&index| self.is_steady[index]).filter(differs).collect()
    }

    /// Measures the player over a range of a group's numbers. `first` are the takes of its first run.
    fn explore(
        &self,
        player: &mut Player,
        group: &[usize],
        first: Vec<Take>,
        measured: Params,
    ) -> Outcome {
        let course_length = self.usual.course_length();
        let mut moved = self.moved(&first);
        moved.retain(|&index| index < course_length);
        let is_open = |takes: &[Take], index: usize| {
            self.usual.windows[index].is_open_in(&takes[course_length + index], &measured)
        };
        let windows: Vec<_> = (0..self.usual.windows.len())
            .filter(|&index| is_open(&first, index) != is_open(&self.usual.takes, index))
            .collect();
        let finish = |player: &mut Player, mut run: Checkup, judged: usize| {
            run.refit();
            for &index in &windows {
                self.usual
                    .bench(player)
                    .measure(self.usual.windows[index], &mut run.params)
                    .ok()?;
            }
            let usual = self.usual.strays(self.usual.params);
            let is_followed = run.strays(run.params).iter().all(|stray| {
                stray.0 >= judged
                    || usual.contains(stray)
                    || (stray.1 == Axis::X && !self.usual.follows_runs())
            });
            Some((run, is_followed))
        };

        let mut outcome = Outcome { group: group.to_vec(), runs: Vec::new(), slopes: Vec::new() };
        let first_factor = self.real_factor(group, FIRST_FACTOR);
        // The takes of the windows count only for a number that shows nowhere else.
        let judged = if moved.is_empty() { usize::MAX } else { course_length };
        let Some((first, is_followed)) =
            finish(player, Checkup { takes: first, ..self.usual.clone() }, judged)
        else {
            return outcome;
        };
        let slopes = self.slopes(first_factor, &first.params);
        outcome.slopes.clone_from(&slopes);
        if !is_followed {
            return outcome;
        }
        outcome.runs.push((first_factor, first));
        for factors in FURTHER_FACTORS.into_iter().filter(|_| !slopes.is_empty()) {
            for &asked in factors {
                let factor = self.real_factor(group, asked);
                let expected = self.extrapolated(&slopes, factor);
                let mut run = Checkup { params: expected, ..self.usual.clone() };
                let trials = self.usual.trials(expected);
                let trials: Vec<_> = moved.iter().map(|&index| trials[index].clone()).collect();
                let takes = self
                    .vary(player, group, asked)
                    .and_then(|()| self.usual.bench(player).play(&trials));
                let Ok(takes) = takes else { break };
                for (&index, take) in moved.iter().zip(takes) {
                    run.takes[index] = take;
                }
                let Some((run, true)) = finish(player, run, course_length) else { break };
                outcome.runs.push((factor, run));
            }
        }
        outcome
    }

    /// The power of the factor by which each parameter changed, for those that did.
    fn slopes(&self, factor: f64, params: &Params) -> Vec<(Param, f64)> {
        let slope = |param: Param| {
            let ratio = f64::from((param.get)(params) / (param.get)(&self.usual.params));
            (param.kind.is_continuous() && ratio.is_normal() && (ratio - 1.0).abs() > 0.004)
                .then(|| (param, ratio.ln() / factor.ln()))
        };
        params.stated().filter_map(slope).collect()
    }

    fn extrapolated(&self, slopes: &[(Param, f64)], factor: f64) -> Params {
        let mut params = self.usual.params;
        for (param, slope) in slopes {
            let before = params;
            (param.set)(&mut params, (param.get)(&before) * factor.powf(*slope) as f32);
            params = if param.check(&params).is_ok() { params } else { before };
        }
        if Controller::new(params).is_ok() { params } else { self.usual.params }
    }

    /// A number that is written whole stays so where it can, so that its type does not change.
    fn varied(&self, candidate: &Candidate, factor: f64) -> f64 {
        let size = candidate.number.value.abs();
        let is_written_whole = !self.candidates.files[candidate.file].text
            [candidate.number.span.clone()]
        .contains('.');
        if candidate.number.declared.is_whole || (is_written_whole && size >= 10.0) {
            (size * factor).round().max(1.0)
        } else {
            to_digits(size * factor, 4)
        }
    }

    fn real_factor(&self, group: &[usize], factor: f64) -> f64 {
        let first = &self.candidates.all[group[0]];
        self.varied(first, factor) / first.number.value.abs()
    }

    /// Gives the player's game these numbers at a multiple of their values, and all others as they were.
    fn vary(&self, player: &mut Player, numbers: &[usize], factor: f64) -> anyhow::Result<()> {
        let Candidates { files, all, .. } = &self.candidates;
        let varied = || numbers.iter().map(|&index| &all[index]);
        // In a mixed group each number gets a factor of its own, so that no two changes cancel.
        let is_mixed =
            varied().any(|one| one.number.value.abs() != all[numbers[0]].number.value.abs());
        let mut edits = self.edits.to_vec();
        for (file, source) in files.iter().enumerate() {
            let own = (0..).zip(varied()).filter(|(_, candidate)| candidate.file == file);
            let edit = |(nth, candidate): (u8, &Candidate)| {
                let factor = factor - if is_mixed { 0.01 * f64::from(nth) } else { 0.0 };
                (
                    candidate.number.span.clone(),
                    candidate.number.written(self.varied(candidate, factor), &source.text),
                )
            };
            let text = replaced(&source.text, own.map(edit).collect());
            if text != source.text {
                edits.retain(|edit| edit.path != source.path);
                edits.push(Source { text, ..source.clone() });
            }
        }
        let dependents =
            varied().flat_map(|candidate| candidate.dependents.clone()).sorted().dedup().collect();
        player.edit(edits, files, dependents, varied().any(|candidate| candidate.needs_restart))
    }

    /// The links, without any bare number or constant that adds nothing to the better numbers before it.
    fn chosen(&self, outcomes: &[Outcome]) -> Vec<Link> {
        let mut links = Vec::new();
        let mut directions: Vec<BTreeMap<&str, f64>> = Vec::new();
        for outcome in outcomes {
            let rank = self.candidates.all[outcome.group[0]].rank;
            let (factors, follows) = self.follows(outcome);
            // A named number that the lab cannot follow is still no reason to change its formula.
            let is_lost = outcome.runs.is_empty() && rank <= Rank::Named;
            let slopes = outcome.slopes.iter().map(|(param, slope)| (param.key, *slope));
            let slopes = slopes.filter(|(key, _)| is_lost || follows.contains_key(*key));
            let new = new_direction(slopes.collect(), &directions);
            let adds_nothing = new.is_none() && matches!(rank, Rank::Bare | Rank::Constant);
            directions.extend(new);
            if follows.is_empty() || adds_nothing {
                continue;
            }
            let group = (outcome.group.len() > 1).then_some(links.len() + 1);
            for Candidate { number, place, .. } in
                outcome.group.iter().map(|&index| &self.candidates.all[index])
            {
                let tried =
                    factors.iter().map(|factor| to_digits(number.value * factor, 5)).collect();
                links.push(Link {
                    place: place.clone(),
                    value: number.value,
                    effect: Effect::Proved { tried, follows: follows.clone(), group },
                    is_whole: number.declared.is_whole,
                    limits: number.declared.limits,
                });
            }
        }
        links
    }

    /// The multiples that were tried, in order, and how each parameter follows them.
    fn follows(&self, outcome: &Outcome) -> (Vec<f64>, BTreeMap<String, Follow>) {
        let mut runs: Vec<_> = outcome
            .runs
            .iter()
            .map(|(factor, run)| (*factor, run))
            .chain([(1.0, &self.usual)])
            .collect();
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        runs.dedup_by(|a, b| a.0 == b.0);
        let mut follows = BTreeMap::new();
        for (param, slope) in outcome.slopes.iter().copied() {
            let is_power = |power: &f64| {
                runs.iter().all(|(factor, run)| {
                    let value = (param.get)(&self.usual.params) * factor.powf(*power) as f32;
                    let apart = (value - (param.get)(&run.params)).abs();
                    let mut params = run.params;
                    (param.set)(&mut params, value);
                    let ticks = apart * f32::from(params.tick_rate);
                    if is_window(param) {
                        ticks < 0.1 + power.abs().min(1.0) as f32
                    } else {
                        apart < 0.006 * value || run.is_fitted_by(params)
                    }
                })
            };
            let table: Vec<_> =
                runs.iter().map(|(_, run)| to_digits((param.get)(&run.params).into(), 4)).collect();
            let follow = match [0.0, slope.round(), (2.0 * slope).round() / 2.0]
                .into_iter()
                .find(is_power)
            {
                Some(0.0) => continue,
                Some(power) => Follow::Power(power),
                None if table.iter().all(|value| *value > 0.0) => Follow::Table(table),
                None => Follow::Power(to_digits(slope, 3)),
            };
            follows.insert(param.key.to_owned(), follow);
        }
        (runs.iter().map(|(factor, _)| *factor).collect(), follows)
    }
}

/// What is left of `slopes` once all that `known` can do is taken out, at a length of 1. There is none
/// if little is left.
fn new_direction<'a>(
    mut slopes: BTreeMap<&'a str, f64>,
    known: &[BTreeMap<&'a str, f64>],
) -> Option<BTreeMap<&'a str, f64>> {
    let length = |slopes: &BTreeMap<&str, f64>| {
        slopes.values().map(|slope| slope * slope).sum::<f64>().sqrt()
    };
    let whole = length(&slopes);
    for direction in known {
        let along: f64 =
            direction.iter().map(|(key, part)| part * slopes.get(key).unwrap_or(&0.0)).sum();
        for (key, part) in direction {
            *slopes.entry(key).or_default() -= along * part;
        }
    }
    let left = length(&slopes);
    (left > 0.15 * whole)
        .then(|| slopes.into_iter().map(|(key, slope)| (key, slope / left)).collect())
}
