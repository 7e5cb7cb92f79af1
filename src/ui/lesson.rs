//! What a step of the lesson says and asks.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::{put, theme, wrap};
use crate::input::Action;
use crate::lab::Lab;
use crate::lab::lesson::{Lesson, STEPS};

/// The rows that it gets on a screen of this size.
pub fn height(screen: Rect) -> u16 {
    let wanted = if screen.width < 76 { 7 } else { 4 };
    wanted.min(screen.height - 8)
}

pub fn draw(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    let Some(lesson) = lab.lesson() else { return };
    let area = area.inner(Margin::new(1, 0));
    let (story, asks) = paragraphs(lab, lesson);
    let lines = |(text, style): &(String, Style)| {
        let style = *style;
        wrap(text, area.width).into_iter().map(move |line| (line, style))
    };
    // When room is short, the story gives way to what is asked.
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
            if lesson.is_last() { "saves your feel as a preset" } else { "goes to the next step" };
        let judgement = lesson.judgement().map(|text| format!(" {text}")).unwrap_or_default();
        let onward = format!("✓ Done.{judgement} {} {next}.", lab.key_for(Action::Level(1)));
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

/// A mark for each step, which is solid once that is done.
pub fn draw_progress(lab: &Lab, edge: Rect, buffer: &mut Buffer) -> Rect {
    let marks = (0..STEPS.len()).map(|index| if lab.progress().is_done(index) { '●' } else { '○' });
    put(buffer, edge, &format!(" {} ", marks.collect::<String>()), theme::ACCENT)
}
