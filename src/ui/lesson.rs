//! Draws the explanation and the task for the current step of the lesson. They go at the top of the screen,
//! where people start reading.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::{put, theme, wrap};
use crate::input::Action;
use crate::lab::Lab;
use crate::lab::lesson::{Guess, Lesson, STEPS};

/// The lesson's text is wrapped at this many columns, since longer lines are hard to read.
const WIDEST_TEXT: u16 = 100;

/// The number of rows that the lesson takes on a screen of this size. That includes one row for the title
/// and, on a tall screen, one blank row.
pub fn height(screen: Rect) -> u16 {
    let wanted = if screen.width < 76 { 8 } else { 5 + u16::from(screen.height >= 30) };
    wanted.min(screen.height - 8)
}

/// Whether the learner is being asked for a character's fault, which its sliders would give away.
pub fn hides_sliders(lab: &Lab) -> bool {
    matches!(
        lab.lesson().and_then(|lesson| lesson.open_guess(lab.play())),
        Some(Guess::Complaint(_))
    )
}

pub fn draw(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    let Some(lesson) = lab.lesson() else { return };
    let mut area = area.inner(Margin::new(1, 0));
    if area.height > 4 {
        let rest = put(
            buffer,
            area,
            &format!("{} {}  ", lesson.place(), lesson.step().title),
            theme::TITLE,
        );
        let marks =
            (0..STEPS.len()).map(|index| if lab.progress().is_done(index) { '●' } else { '○' });
        put(buffer, rest, &marks.collect::<String>(), theme::ACCENT);
        area = Rect {
            y: area.y + 1,
            height: area.height - 1,
            width: area.width.min(WIDEST_TEXT),
            ..area
        };
    }
    let (story, asks) = paragraphs(lab, lesson);
    let lines = |(text, style): &(String, Style)| {
        let style = *style;
        wrap(text, area.width).into_iter().map(move |line| (line, style))
    };
    // When the text does not fit, the explanation is cut short and the task is kept.
    let asks: Vec<_> = asks.iter().flat_map(lines).collect();
    let story = lines(&story).take(usize::from(area.height).saturating_sub(asks.len()));
    for (row, (line, style)) in area.rows().zip(story.chain(asks)) {
        put(buffer, row, &line, style);
    }
}

fn paragraphs(lab: &Lab, lesson: &Lesson) -> ((String, Style), Vec<(String, Style)>) {
    let step = lesson.step();
    if let Some(learned) = lesson.learned() {
        let next =
            if lesson.is_last() { "to save your feel as a preset" } else { "for the next step" };
        let judgement = lesson.judgement().map(|text| format!(" {text}")).unwrap_or_default();
        let onward = format!("✓ Done.{judgement} Press {} {next}.", lab.key_for(Action::Level(1)));
        return ((learned.to_owned(), theme::PLAIN), vec![(onward, theme::GOOD.bold())]);
    }
    let ask = |mark, text, style| (format!("{mark} {}", lesson.say(text, lab)), style);
    let now = theme::ACCENT.bold();
    let story = (lesson.story(lab), theme::PLAIN);
    if let Some(guess) = lesson.open_guess(lab.play()) {
        let options = (1..).zip(guess.options()).map(|(key, option)| format!("  {key} {option} "));
        return (story, vec![(format!("? {}", guess.question()), now), (options.collect(), now)]);
    }
    let asks = match step.change {
        None => vec![ask('▸', step.deed.1, now)],
        Some((_, text)) if lesson.has_change(lab) => {
            vec![ask('✓', text, theme::GOOD), ask('▸', step.deed.1, now)]
        }
        Some((_, text)) => vec![ask('▸', text, now), ask(' ', step.deed.1, theme::FAINT)],
    };
    (story, asks)
}
