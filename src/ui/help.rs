//! The help, which has two pages. A short page lists the essential keys. A longer page lists every key
//! binding, and explains the strip of recent input at the bottom of the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::{frame, indent, preview, put, put_right, theme, width, wrap};
use crate::input::commands::{self, Group};
use crate::input::{Action, Command, Context, Key};
use crate::lab::editor::Brush;
use crate::lab::{HelpPage, Lab, Overlay};

const LEGEND: [&str; 5] = [
    "The strip at the bottom shows your last five seconds. ▶ and █ are keys that the terminal reported. ▷, ░ and lower-case letters are keys that the lab guessed were held.",
    "Jumps: J from a floor, C coyote, B buffered, A in the air, W off a wall. D is a dash, V a drop through a floor, and X a press that did nothing.",
    "State: ─ ground, ↑ rising, ~ hang, ↓ falling, c coyote, b buffer, × respawn",
    "Speeds (vx, vy): a bar that rises from the bottom means right or up, and a bar that hangs from the top means left or down.",
    "Moves: │ wall slide, H climbing, » dashing or the run button, · no dash left.",
];

/// The sections of the short page. Each section has a heading and a list of (keys, description) pairs. A name
/// in braces is a command's name in the settings file, and is replaced by the key bound to that command.
const ESSENTIALS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Play",
        &[
            ("{left} {right}", "run"),
            ("{jump}", "jump"),
            ("{hop}", "hop, a small jump"),
            ("{stop}", "stop running"),
            ("{respawn}", "back to the start"),
            ("Mouse", "right button runs, left jumps"),
        ],
    ),
    (
        "Tune",
        &[
            ("{select_next} {select_previous}", "select a slider"),
            ("{decrease} {increase}", "lower, raise it"),
            ("{undo}", "undo"),
            ("{save}", "save to presets.toml"),
        ],
    ),
    (
        "Look closer",
        &[
            ("{pause}", "pause"),
            ("{tick_back} {tick_forward}", "one tick back, forward"),
            ("{previous_take_off}", "back to your last jump"),
            ("{arcs}", "draw the jump's arc"),
            ("{charts}", "charts"),
            ("{whole_room}", "see the whole room"),
        ],
    ),
    (
        "Go further",
        &[
            ("{learn}", "a short lesson"),
            ("{diagnose}", "diagnose the feel"),
            ("{find}", "find anything by name"),
            ("{pick_preset}", "pick a preset"),
            ("{pick_level}", "pick a level"),
        ],
    ),
];

const MARGIN: Margin = Margin::new(2, 1);
const LEAST_COLUMN_WIDTH: u16 = 36;
const COLUMN_GAP: u16 = 2;

/// One section of a help page: a heading and a list of (keys, description) pairs.
type Section = (&'static str, Vec<(String, String)>);

/// The help or a diff, laid out for an area of a given size.
pub struct Page {
    pub title: &'static str,
    column_width: u16,
    columns: Vec<Vec<Line<'static>>>,
    legend: Vec<String>,
}

impl Page {
    /// Lays out the help page or the diff that is open. Returns `None` if neither is open.
    pub fn shown(lab: &Lab, area: Rect) -> Option<Self> {
        match lab.screen().overlay()? {
            &Overlay::Help(page) => Some(Self::of(lab, page, area)),
            Overlay::Preview(shown) => {
                let column_width = area.inner(MARGIN).width;
                let (title, lines) = preview::of(shown, column_width);
                Some(Self { title, column_width, columns: vec![lines], legend: Vec::new() })
            }
            _ => None,
        }
    }

    pub fn draw(&self, lab: &Lab, scroll: usize, area: Rect, buffer: &mut Buffer) {
        frame(self.title).render(area, buffer);
        let inner = area.inner(MARGIN);
        for (row, number) in inner.rows().zip(scroll..) {
            self.draw_line(number, row, buffer);
        }
        let hidden = self.overflow(area).saturating_sub(scroll);
        if hidden > 0 {
            let more =
                lab.play().with_keys(&format!(" {hidden} more lines: {{select_next}} scrolls "));
            put_right(buffer, Rect { y: inner.bottom(), height: 1, ..inner }, &more, theme::ACCENT);
        }
    }

    fn of(lab: &Lab, page: HelpPage, area: Rect) -> Self {
        let width = area.inner(MARGIN).width;
        if page == HelpPage::EveryKey {
            let entry = |line: &&[Command]| Some((keys(lab, line)?, title(line)));
            let section =
                |group: &Group| (group.title, group.lines.iter().filter_map(entry).collect());
            let contexts = lab.editor().map(|_| Context::Editor).into_iter().chain([Context::Lab]);
            let sections: Vec<_> = contexts.flat_map(commands::groups).map(section).collect();
            return Self::new(" Keys ", width, &sections, &LEGEND);
        }
        let entry = |&(keys, what): &(&str, &str)| (lab.play().with_keys(keys), what.to_owned());
        let sections = ESSENTIALS.map(|(title, lines)| (title, lines.iter().map(entry).collect()));
        let more = lab
            .play()
            .with_keys("Press {type_value} to list every key and explain the strip at the bottom.");
        Self::new(" Help ", width, &sections, &[&more])
    }

    /// Divides the sections among as many columns as fit, up to three, so that the columns are about equally
    /// long.
    fn new(title: &'static str, width: u16, sections: &[Section], legend: &[&str]) -> Self {
        let count = ((width + COLUMN_GAP) / (LEAST_COLUMN_WIDTH + COLUMN_GAP)).clamp(1, 3);
        let column_width = (width + COLUMN_GAP) / count - COLUMN_GAP;
        let sections: Vec<_> = sections.iter().map(|section| set(section, column_width)).collect();
        let total: usize = sections.iter().map(Vec::len).sum();
        let mut columns = vec![Vec::new(); count.into()];
        let mut before = 0;
        for lines in sections {
            let middle = before + lines.len() / 2;
            before += lines.len();
            columns[middle * usize::from(count) / total].extend(lines);
        }
        let legend = legend.iter().flat_map(|line| wrap(line, width)).collect();
        Self { title, column_width, columns, legend }
    }

    fn longest_column(&self) -> usize {
        self.columns.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The number of the page's lines that do not fit in `area`.
    pub fn overflow(&self, area: Rect) -> usize {
        (self.longest_column() + self.legend.len()).saturating_sub(area.inner(MARGIN).height.into())
    }

    fn draw_line(&self, number: usize, row: Rect, buffer: &mut Buffer) {
        for (index, column) in (0..).zip(&self.columns) {
            if let Some(line) = column.get(number) {
                line.render(indent(row, index * (self.column_width + COLUMN_GAP)), buffer);
            }
        }
        let in_legend = number.checked_sub(self.longest_column());
        if let Some(line) = in_legend.and_then(|index| self.legend.get(index)) {
            put(buffer, row, line, theme::FAINT);
        }
    }
}

/// Lays out one section in a column, with a blank line after it. Text that is too wide is wrapped.
fn set((heading, entries): &Section, column_width: u16) -> Vec<Line<'static>> {
    let widest_keys = entries.iter().map(|(keys, _)| width(keys)).max().unwrap_or(0);
    let keys_width = widest_keys.min(column_width * 5 / 12);
    let mut lines = vec![Line::styled(*heading, theme::ACCENT)];
    for (keys, text) in entries {
        let keys = wrap(keys, keys_width);
        let text = wrap(text, column_width - keys_width - 2);
        for index in 0..keys.len().max(text.len()) {
            let [keys, text] =
                [&keys, &text].map(|part| part.get(index).cloned().unwrap_or_default());
            let padding = " ".repeat((keys_width + 2).saturating_sub(width(&keys)).into());
            let keys = Span::styled(keys, theme::TITLE);
            lines.push(Line::from(vec![keys, padding.into(), Span::styled(text, theme::PLAIN)]));
        }
    }
    lines.push(Line::default());
    lines
}

/// Joins the titles of commands that share a line. "run left" and "run right" become "run left, right".
fn title(line: &[Command]) -> String {
    let titles: Vec<Vec<_>> =
        line.iter().map(|command| command.title.split(' ').collect()).collect();
    let first = &titles[0];
    let all_share = |is_in: &dyn Fn(&[&str]) -> bool, count: usize| {
        titles.iter().all(|title| title.len() > count && is_in(title))
    };
    let before = (0..first.len())
        .rfind(|&count| all_share(&|title| title.starts_with(&first[..count]), count));
    let before = before.unwrap_or(0);
    let after = (0..first.len() - before).rfind(|&count| {
        all_share(&|title| title.ends_with(&first[first.len() - count..]), before + count)
    });
    let after = after.unwrap_or(0);
    let middles: Vec<_> =
        titles.iter().map(|title| title[before..title.len() - after].join(" ")).collect();
    [&first[..before], &[&middles.join(", ")], &first[first.len() - after..]].concat().join(" ")
}

/// The keys of the commands that share a line. In the editor, a key that does something else there is
/// left out, and so is the whole line if it has no key left.
fn keys(lab: &Lab, line: &[Command]) -> Option<String> {
    let bindings = &lab.settings().bindings;
    let works_in_editor = |command: &Command, key: Key| {
        let typed = key.code.as_char().filter(|_| key.modifiers.is_empty());
        let found = bindings.command(&[Context::Editor, Context::Lab], key);
        typed.and_then(Brush::with_symbol).is_none()
            && found.is_some_and(|found| found.action == command.action)
            && !matches!(command.action, Action::Move(_))
    };
    let of_command = |command: &Command| {
        let keys = bindings.keys(command.action);
        let keys = keys.filter(|&key| lab.editor().is_none() || works_in_editor(command, key));
        keys.map(|key| key.to_string()).collect::<Vec<_>>()
    };
    let each: Vec<_> = line.iter().map(of_command).collect();
    let separator = if each.iter().any(|keys| keys.len() > 1) { " · " } else { " " };
    let is_shown = lab.editor().is_none() || each.iter().all(|keys| !keys.is_empty());
    is_shown.then(|| each.iter().map(|keys| keys.join(" ")).collect::<Vec<_>>().join(separator))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::testing::Rig;

    #[test]
    fn no_line_is_wider_than_its_column_at_any_size() {
        for (keys, page) in
            [("", HelpPage::Essentials), ("", HelpPage::EveryKey), ("ctrl-e", HelpPage::EveryKey)]
        {
            let mut rig = Rig::new();
            rig.press(keys);
            for screen_width in 30..160 {
                let area = Rect::new(0, 0, screen_width, 23);
                let page = Page::of(&rig, page, area);
                let widest = page.columns.iter().flatten().map(Line::width).max().unwrap();
                assert!(widest <= page.column_width.into(), "{screen_width}");
                let all = page.columns.len() as u16 * (page.column_width + COLUMN_GAP) - COLUMN_GAP;
                assert!(all <= area.inner(MARGIN).width, "{screen_width}");
            }
        }
    }
}
