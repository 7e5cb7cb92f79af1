//! The level's hint text. The first time that the lab is started, a line that offers the lesson is added to
//! the hint.

use ratatui::style::Style;

use super::{theme, wrap};
use crate::formats::printable;
use crate::input::Action;
use crate::lab::Lab;

const MOST_LINES: usize = 4;

pub fn lines(lab: &Lab, width: u16) -> Vec<(String, Style)> {
    let hint = wrap(&printable(lab.play().with_keys(lab.level().hint()).trim()), width)
        .into_iter()
        .filter(|line| !line.is_empty());
    let mut lines: Vec<_> = hint.take(MOST_LINES).map(|line| (line, theme::PLAIN)).collect();
    if lab.screen().is_calm() {
        lines.push(("Units: t is tiles, s is seconds.".to_owned(), theme::FAINT));
    }
    if lab.progress().is_first_start(lab.play()) {
        let offer = format!("New here? Press {} for a short lesson.", lab.key_for(Action::Learn));
        lines.extend(wrap(&offer, width).into_iter().map(|line| (line, theme::ACCENT)));
    }
    lines
}
