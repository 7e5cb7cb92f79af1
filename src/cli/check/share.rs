//! The results in forms to share: a picture, and a table for a pull request.

use std::fmt::Write;

use super::Checked;
use super::text::{advice, summary, title};
use crate::analysis::parallel;
use crate::analysis::route::{self, Budget, Care};
use crate::check::Outcome;
use crate::formats::printable;
use crate::pictures::room::{self, Map, Room};

pub fn as_svg(results: &[Checked], budget: Budget) -> String {
    let tasks: Vec<_> =
        results.iter().map(|one| (one.level(), &one.controller, &one.report)).collect();
    let maps = parallel::map(&tasks, |&(level, controller, report), _| {
        let level = level.filter(|_| report.error().is_none())?;
        let reach = route::reach(controller, level, &[], Care::Thorough, budget, &mut |_| true);
        Some(Map {
            level,
            controller,
            route: report.verdict.route(),
            reach,
            objects: &report.objects,
        })
    });
    let mut rooms = Vec::new();
    for (one, map) in results.iter().zip(maps) {
        let report = &one.report;
        let questions = report.findings.iter().filter_map(|finding| advice(finding, one));
        let is_guess =
            one.level().is_some_and(|level| level.guessed_ends().any(|end| end == "goal"));
        let guess = is_guess.then(|| "The flag is only a guess at the goal.".to_owned());
        rooms.push(Room {
            title: format!(
                "{} with {}: {}",
                title(one, results),
                one.player.preset.name,
                report.outcome()
            ),
            notes: [report.sentence()]
                .into_iter()
                .chain(questions.map(|(question, _)| question))
                .chain(guess)
                .collect(),
            map,
        });
    }
    room::draw(&rooms)
}

pub fn as_markdown(results: &[Checked], remarks: &[String]) -> String {
    let mut text = "| Level | Preset | Check | Result |\n|---|---|---|---|\n".to_owned();
    for one in results {
        let check = match one.report.outcome() {
            Outcome::Pass => "pass".to_owned(),
            outcome => format!("**{}**", outcome.to_string().to_uppercase()),
        };
        let cells = [
            plain(&title(one, results)),
            plain(&one.player.preset.name),
            check,
            plain(&one.report.sentence()),
        ];
        let _ = writeln!(text, "| {} |", cells.join(" | "));
    }
    for line in summary(results).iter().chain(remarks) {
        let _ = writeln!(text, "\n{}", plain(line.trim_start()));
    }
    text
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
