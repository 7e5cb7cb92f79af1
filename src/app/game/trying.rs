//! Trying new numbers in the private copy, until the real game moves as the preset does.

use super::applying::{Outcome, Task};
use super::refusal;
use crate::analysis::capture::bench::Window;
use crate::analysis::capture::checkup::Checkup;
use crate::analysis::capture::course::HELD_JUMP;
use crate::analysis::capture::figures::Flight;
use crate::analysis::capture::take::Axis;
use crate::analysis::capture::tidy;
use crate::app::godot::Godot;
use crate::game::godot::add_code::{Scripts, Wording};
use crate::game::godot::{Engine, Player, Setup, prove};
use crate::game::links::{Links, Reach, Wish, share_apart};
use crate::game::patch::Patch;
use crate::sim::Params;

/// Each try corrects what the one before it was off by.
const MOST_TRIES: usize = 5;

struct Trying<'a> {
    godot: &'a Godot<'a>,
    task: &'a Task<'a>,
    setup: Setup,
    /// The game as it is.
    before: Checkup,
    /// What it prints as it is.
    old_errors: Vec<String>,
}

/// The change, or else lines that say why there is none.
pub fn until_it_holds(
    godot: &Godot,
    task: &Task,
    values: &[f64],
) -> anyhow::Result<Result<Outcome, Vec<String>>> {
    let game = &task.files.manifest.game;
    let measured = task.wish.measured;
    let mut player = godot.find_player(game, None, task.links.pixels_per_tile)?;
    godot.show_progress("Measuring the game as it is");
    let before = checkup(&mut player, measured, &task.links)?;
    let old_errors = godot.take_errors();
    let scripts = (!task.snippets.is_empty())
        .then(|| Scripts::of(godot, &mut player, measured))
        .transpose()?;
    let trying = Trying { godot, task, setup: player.setup.clone(), before, old_errors };
    drop(player);

    // Making up for someone else's change would undo it.
    let now = trying.seen_in(&trying.before, measured);
    let changes = Wish::new(measured, measured, task.links.precision()).differences(now);
    let mut changes: Vec<_> = changes
        .iter()
        .map(|param| {
            format!("its {} is {}, and was {}", param.key, param.text(&now), param.text(&measured))
        })
        .collect();
    let strays = trying.before.unfollowed(measured).into_iter().map(|(name, _)| name);
    let strays = strays.filter(|name| !game.unfollowed.iter().any(|known| known == name));
    changes.extend(strays.map(|name| format!("it moves differently in {name}")));
    changes.dedup();
    if !changes.is_empty() {
        return Ok(Err(refusal::changed_since_capture(changes)));
    }
    godot.take_errors();

    let Some(scripts) = scripts else { return trying.correct(values, &|patch| Ok(patch)) };
    let mut first_refusal = None;
    for wording in Wording::ALL {
        let add = |patch| {
            scripts
                .add(&patch, &task.snippets, &task.wish.wanted, &task.links, wording)
                .map_err(anyhow::Error::msg)
        };
        match trying.correct(values, &add).unwrap_or_else(|error| {
            Err(vec![format!("The new code could not be added or tested: {error:#}.")])
        }) {
            Ok(outcome) => {
                let proof = prove::links(
                    godot,
                    &trying.setup,
                    outcome.params,
                    &outcome.patch.new_sources(),
                )?;
                return Ok(Ok(Outcome { new_links: Some(proof.links), ..outcome }));
            }
            Err(lines) => first_refusal = first_refusal.or(Some(lines)),
        }
    }
    Ok(Err(first_refusal.unwrap_or_default()))
}

fn checkup(player: &mut Player, expected: Params, links: &Links) -> anyhow::Result<Checkup> {
    let mut checkup = Checkup::take(player, expected, links.precision())?;
    let mut params = checkup.params;
    for window in Window::ALL.into_iter().filter(|window| expected.uses(window.param())) {
        checkup.bench(player).measure(window, &mut params)?;
    }
    checkup.params = tidy(params);
    Ok(checkup)
}

impl Trying<'_> {
    /// `add_code` finishes the patch of each try.
    fn correct(
        &self,
        values: &[f64],
        add_code: &dyn Fn(Patch) -> anyhow::Result<Patch>,
    ) -> anyhow::Result<Result<Outcome, Vec<String>>> {
        let Task { wish, chosen, .. } = self.task;
        let mut links = self.task.links.clone();
        let mut values = values.to_vec();
        let is_users_own = values == *chosen && values != links.values();
        let mut refusal = Vec::new();
        for attempt in 1..=MOST_TRIES {
            self.godot.show_progress(&format!("Trying the new numbers in the copy, try {attempt}"));
            let patch = add_code(self.task.patch(&values)?)?;
            let expected = tidy(links.predict(&values));
            let mut player = Player::new(self.godot, self.setup.clone(), patch.new_sources());
            let after = checkup(&mut player, expected, &links)?;
            let errors = self.new_errors();
            if !errors.is_empty() {
                return Ok(Err(refusal::broke_a_script(errors)));
            }
            let params = self.seen_in(&after, expected);
            let strays = self.new_strays(&after, params);
            let mut differences = wish.differences(params);
            // A number that the user set by its name stays as it was set, and no other makes up for it.
            differences.retain(|param| {
                !is_users_own
                    || share_apart(param, &params, &wish.wanted)
                        > 0.2 * share_apart(param, &wish.measured, &wish.wanted) + 0.02
            });
            if strays.is_empty() && differences.is_empty() {
                return Ok(Ok(Outcome { patch, values, params, new_links: None }));
            }
            refusal = refusal::failed_try(wish, &params, &differences, &strays);
            links = Links { measured: params, all: links.with_values(&values), ..links };
            let corrected = links.solve(wish, &values, Reach::Declared);
            // A number that does not do what its link says must not be made up for by others.
            let is_near =
                corrected.iter().zip(&values).all(|(new, old)| (new / old - 1.0).abs() < 0.2);
            if corrected == values || is_users_own || !strays.is_empty() || !is_near {
                break;
            }
            values = corrected;
        }
        Ok(Err(refusal))
    }

    /// The errors in scripts that the game did not have before. An old one may be on another line now.
    fn new_errors(&self) -> Vec<String> {
        let cause = |error: &str| error.split(" At ").next().map(str::to_owned);
        let is_old = |error: &str| self.old_errors.iter().any(|old| cause(old) == cause(error));
        let mut errors = self.godot.take_errors();
        errors.retain(|error| error.starts_with("SCRIPT ERROR") && !is_old(error));
        errors
    }

    /// The takes that `params` do not follow, among those that the lab followed before. The peak and the
    /// landing of a held jump must be right in any case.
    fn new_strays(&self, after: &Checkup, params: Params) -> Vec<&'static str> {
        let known = [self.task.wish.measured, self.before.params]
            .map(|params| self.before.unfollowed(params))
            .concat();
        let strays = after.unfollowed(params).into_iter().filter(|stray| {
            !known.contains(stray) && (stray.1 == Axis::Y || self.before.follows_runs())
        });
        let mut names: Vec<_> = strays.map(|(name, _)| name).collect();
        let jumps = Flight::of(&after.takes[0]).zip(Flight::in_lab(params));
        if !jumps.is_some_and(|(real, own)| real.is_like(own, after.precision)) {
            names.insert(0, HELD_JUMP);
        }
        names.dedup();
        names
    }

    /// The character that a checkup shows. Where its takes fit `expected` as well as anything, it is that.
    fn seen_in(&self, checkup: &Checkup, expected: Params) -> Params {
        let mut seen = checkup.params;
        let is_window = |key: &str| Window::ALL.iter().any(|window| window.param().key == key);
        let fitted = || {
            expected.stated().filter(|param| param.kind.is_continuous() && !is_window(param.key))
        };
        if !self.before.unfollowed(self.before.params).is_empty() {
            // The fit of a character that the lab does not follow depends on the course, so only its change counts.
            for param in fitted() {
                let [captured, before, now] =
                    [&self.task.wish.measured, &self.before.params, &seen].map(param.get);
                (param.set)(
                    &mut seen,
                    if before > 0.0 && captured > 0.0 { now * captured / before } else { now },
                );
            }
        }
        let mut as_expected = seen;
        fitted().for_each(|param| as_expected.copy(param, &expected));
        if checkup.is_fitted_by(as_expected) {
            return as_expected;
        }
        // A short course cannot tell every number, so one that nobody asked for is as expected unless a take
        // shows that it is not.
        let strays = |params| checkup.unfollowed(params).len();
        for param in fitted() {
            let mut as_expected = seen;
            as_expected.copy(param, &expected);
            let is_same = share_apart(param, &seen, &expected) < 0.002;
            if is_same || (!self.task.wish.is_firm(param) && strays(as_expected) <= strays(seen)) {
                seen = as_expected;
            }
        }
        tidy(seen)
    }
}
