//! Draws a horizontal scale for one measurement of the player's movement. The scale marks the player's value,
//! and the values of some real games for comparison.

use ratatui::text::{Line, Span};

use super::theme;
use crate::analysis::diagnosis::{COMPLAINTS, Complaint, GAMES, Traits};

pub fn legend() -> Line<'static> {
    Line::from(vec![
        Span::styled(" ●", theme::PLAYER),
        Span::styled(" you  ◆ real games  ", theme::PLAIN),
        Span::styled("═", theme::BAD),
        Span::styled(" complaint ", theme::PLAIN),
    ])
}

/// Returns the scale for the measurement that `complaint` is based on. If `has_names` is true, a second line
/// names the games.
pub fn lines(
    complaint: &Complaint,
    traits: &Traits,
    width: u16,
    has_names: bool,
) -> Vec<Line<'static>> {
    let own = (complaint.figure)(traits);
    let label = format!("  {:15} {:>6}  ", complaint.figure_name, (complaint.text)(own));
    let cells = usize::from(width).saturating_sub(label.len());
    let games: Vec<_> =
        GAMES.iter().map(|game| ((complaint.figure)(&game.traits), game.short_name())).collect();
    let values = games.iter().map(|(value, _)| *value).chain([own, 1.4 * complaint.limit.value()]);
    let axis = Axis::over(values, complaint.limit.value(), cells);
    if cells < 10 {
        return vec![Line::styled(label, theme::PLAIN)];
    }

    let is_complained_of = |value: f32| {
        let mut alike =
            COMPLAINTS.iter().filter(|other| other.figure_name == complaint.figure_name);
        alike.any(|other| other.applies_at(value))
    };
    let mark = |cell: usize| match () {
        () if cell == axis.cell(own) => Span::styled("●", theme::PLAYER),
        () if games.iter().any(|(value, _)| axis.cell(*value) == cell) => {
            Span::styled("◆", theme::PLAIN)
        }
        () if is_complained_of(axis.value(cell)) => Span::styled("═", theme::BAD),
        () => Span::styled("─", theme::FAINT),
    };
    let lead = " ".repeat(label.len());
    let mut lines =
        vec![[Span::styled(label, theme::PLAIN)].into_iter().chain((0..cells).map(mark)).collect()];
    lines.extend(has_names.then(|| Line::styled(lead + &names(games, own, axis), theme::FAINT)));
    lines
}

/// Builds the line of game names that goes under the scale. Each name has a `^` that points at that game's
/// mark. Where two names would touch, only the game whose value is nearer to the player's value, `own`, is
/// named.
fn names(mut games: Vec<(f32, &str)>, own: f32, axis: Axis) -> String {
    games.sort_by_key(|(value, _)| axis.cell(*value).abs_diff(axis.cell(own)));
    let mut row = " ".repeat(axis.cells);
    for (value, name) in games {
        let cell = axis.cell(value);
        let (start, name) = if cell + name.len() < axis.cells {
            (Some(cell), format!("^{name}"))
        } else {
            (cell.checked_sub(name.len()), format!("{name}^"))
        };
        let Some(start) = start else { continue };
        let end = start + name.len();
        if row[start.saturating_sub(1)..axis.cells.min(end + 1)].trim().is_empty() {
            row.replace_range(start..end, &name);
        }
    }
    row
}

/// A roughly logarithmic axis, which gives more room to low values. The values differ widely: Sonic skids
/// sixty times as far as Celeste.
#[derive(Clone, Copy)]
struct Axis {
    /// The axis is nearly linear for values well below this one, and nearly logarithmic for values well above
    /// it.
    knee: f32,
    low: f32,
    high: f32,
    cells: usize,
}

impl Axis {
    fn over(values: impl Iterator<Item = f32> + Clone, knee: f32, cells: usize) -> Self {
        let finite = values.filter(|value| value.is_finite());
        let low = finite.clone().fold(0.4 * knee, f32::min);
        let high = finite.fold(knee, f32::max);
        Self { knee, low, high, cells }
    }

    fn squeezed(self, value: f32) -> f32 {
        ((value + self.knee) / (self.low + self.knee)).ln()
    }

    fn cell(self, value: f32) -> usize {
        let share = (self.squeezed(value) / self.squeezed(self.high)).clamp(0.0, 1.0);
        (share * (self.cells - 1) as f32).round() as usize
    }

    fn value(self, cell: usize) -> f32 {
        let share = cell as f32 / (self.cells - 1) as f32;
        (share * self.squeezed(self.high)).exp() * (self.low + self.knee) - self.knee
    }
}
