//! The results in forms to share: a picture, and a table for a pull request.

use std::fmt::Write;

use super::Checked;
use super::report::{caveats, summary, title, unchecked_rooms};
use crate::analysis::parallel;
use crate::analysis::route::{self, Budget, Care};
use crate::formats::printable;
use crate::pictures::room::{self, Map, Room};
use crate::sim::{Controller, Tile};

/// `controllers` has one for each preset, in the order in which the results repeat them.
pub fn as_svg<'a>(results: &'a [Checked], controllers: &'a [Controller], budget: Budget) -> String {
    let tasks = results.iter().zip(controllers.iter().cycle());
    let tasks: Vec<_> =
        tasks.map(|(one, controller)| (one.outcome.as_ref().ok(), controller)).collect();
    let reaches = parallel::map(&tasks, |(outcome, controller), _| {
        route::reach(controller, &(*outcome)?.0.level, &[], Care::Thorough, budget, &mut |_| true)
    });
    let maps = tasks.iter().zip(reaches).map(|(&(outcome, controller), reach)| {
        let (loaded, audit) = outcome?;
        let route = audit.verdict.route();
        Some(Map { level: &loaded.level, controller, route, reach, things: &audit.things })
    });
    let room = |(one, map): (&Checked, Option<Map<'a>>)| {
        let has_guessed_goal =
            one.is_won_by_collecting() && map.as_ref().is_some_and(|map| map.level.has(Tile::Goal));
        let guess = has_guessed_goal.then(|| "the flag is only a guess at the goal".to_owned());
        Room {
            title: format!("{} with {}: {}", title(one, results), one.preset, mark(one)),
            notes: [summary(one)].into_iter().chain(caveats(one)).chain(guess).collect(),
            map,
        }
    };
    room::draw(&results.iter().zip(maps).map(room).collect::<Vec<_>>())
}

fn mark(one: &Checked) -> &'static str {
    if one.holds() { "pass" } else { "FAIL" }
}

pub fn as_markdown(results: &[Checked]) -> String {
    let mut text =
        "| Level | Preset | Check | Result | Notes |\n|---|---|---|---|---|\n".to_owned();
    for one in results {
        let notes: Vec<_> = caveats(one).iter().map(|caveat| plain(caveat)).collect();
        let check = if one.holds() { mark(one).to_owned() } else { format!("**{}**", mark(one)) };
        let cells = [
            plain(&title(one, results)),
            plain(one.preset),
            check,
            plain(&summary(one)),
            notes.join("<br>"),
        ];
        let _ = writeln!(text, "| {} |", cells.join(" | "));
    }
    let passed = results.iter().filter(|one| one.holds()).count();
    let _ = writeln!(text, "\n{passed} of {} pass.", results.len());
    text + &unchecked_rooms(results).map(|line| paragraph(&line)).unwrap_or_default()
}

pub fn paragraph(text: &str) -> String {
    format!("\n{}\n", plain(text))
}

/// Markdown that shows `text` as it is.
fn plain(text: &str) -> String {
    let text = printable(text);
    let mut escaped = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if "\\`*_~[]<>|&$#".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
        // A forge makes mentions, links and emoji even of escaped text. An unseen joiner keeps it from that.
        let starts_a_word =
            "@#:".contains(letter) && letters.peek().is_some_and(|next| *next != ' ');
        if starts_a_word || escaped.ends_with("www") {
            escaped += "&#8288;";
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_text() {
        assert_eq!(super::plain("a|b <i>*c*"), r"a\|b \<i\>\*c\*");
        assert_eq!(super::plain("@me: #1"), r"@&#8288;me: \#&#8288;1");
    }
}
