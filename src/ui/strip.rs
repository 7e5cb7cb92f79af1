//! The strip at the bottom of the screen. It is a timeline of the last five seconds of input, speed and
//! player state, with the newest tick on the right.
//!
//! Each column of the strip covers a fixed group of ticks, and keeps that group as it moves left. So the
//! strip scrolls by whole terminal cells, which takes few bytes to send.

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::{Layout, indent, put, theme};
use crate::analysis::presses::{DashReason, Reason};
use crate::lab::{Lab, UnderMouse};
use crate::sim::{Activity, Buttons, Frame};

/// On a slow connection, the strip is updated only once in this many seconds.
const THRIFTY_STEP: f32 = 0.5;
const LABEL_WIDTH: u16 = 12;
const SHOWN_SECONDS: f32 = 5.0;

/// What the player is doing. When several ticks share a column, the phase that comes last in this list is
/// shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Falling,
    Rising,
    Ground,
    Hang,
    Sliding,
    Climbing,
    Coyote,
    Dashing,
    Buffered,
    Respawn,
}

impl Phase {
    pub fn of(frame @ Frame { state, events, .. }: &Frame) -> Self {
        match frame.activity() {
            _ if events.respawned => Self::Respawn,
            _ if state.buffer_left > 0 => Self::Buffered,
            Activity::Rising | Activity::Falling if state.coyote_left > 0 => Self::Coyote,
            Activity::Rising | Activity::Falling if events.hung => Self::Hang,
            Activity::OnFloor => Self::Ground,
            Activity::Rising => Self::Rising,
            Activity::Falling => Self::Falling,
            Activity::Sliding => Self::Sliding,
            Activity::Climbing => Self::Climbing,
            Activity::Dashing => Self::Dashing,
        }
    }

    fn looks(self) -> (char, &'static str) {
        match self {
            Self::Ground => ('─', "ground"),
            Self::Rising => ('↑', "rising"),
            Self::Hang => ('~', "hang"),
            Self::Falling => ('↓', "falling"),
            Self::Sliding => ('│', "sliding"),
            Self::Climbing => ('H', "climbing"),
            Self::Dashing => ('»', "dashing"),
            Self::Coyote => ('c', "coyote"),
            Self::Buffered => ('b', "buffered"),
            Self::Respawn => ('×', "respawn"),
        }
    }

    pub fn name(self) -> &'static str {
        self.looks().1
    }
}

/// Which ticks each column covers.
struct Columns {
    area: Rect,
    ticks_each: usize,
    /// The index of the column at the right edge. Column 0 holds tick 0.
    rightmost: usize,
    /// The newest tick that the strip may show.
    newest: usize,
}

impl Columns {
    fn of(lab: &Lab, strip: Rect) -> Self {
        let area = lanes_area(strip);
        let cursor = lab.timeline().cursor();
        let count = usize::from(area.width);
        if lab.transport().is_paused() {
            let newest = lab.timeline().end();
            return Self { area, ticks_each: 1, rightmost: newest.min(cursor + count / 2), newest };
        }
        let ticks_each = lab.controller().ticks(SHOWN_SECONDS).div_ceil(count);
        // On a slow connection, the strip jumps by half its width instead of scrolling.
        let (step, page) = if lab.is_thrifty() {
            (lab.controller().ticks(THRIFTY_STEP), count / 2)
        } else {
            (1, 1)
        };
        let newest = cursor - cursor % step;
        let rightmost = newest.div_ceil(ticks_each).next_multiple_of(page);
        Self { area, ticks_each, rightmost, newest }
    }

    fn ticks(&self, lab: &Lab, x: u16) -> Option<RangeInclusive<usize>> {
        let column = self.rightmost.checked_sub(usize::from(self.area.right() - 1 - x))?;
        let last = column * self.ticks_each;
        let first = (last + 1).saturating_sub(self.ticks_each);
        let is_known = (lab.timeline().first()..=self.newest).contains(&first);
        is_known.then(|| first..=last.min(self.newest))
    }
}

pub(super) fn target(lab: &Lab, strip: Rect, x: u16) -> UnderMouse {
    let ticks = Columns::of(lab, strip).ticks(lab, x);
    UnderMouse::Strip { tick: ticks.map_or(lab.timeline().first(), |ticks| *ticks.end()) }
}

/// One row of the strip.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Run,
    Vertical,
    Jump,
    Dash,
    Vx,
    Vy,
    State,
}

/// The lanes that the current preset and level need. The run (sprint) button has no lane of its own, and is
/// shown in `Lane::Run` with the left and right input.
fn lanes(lab: &Lab) -> Vec<Lane> {
    let uses_down = lab.play().setup().situation(lab.frame()).uses_down();
    let is_used = |lane: &Lane| match lane {
        Lane::Vertical => uses_down,
        Lane::Dash => lab.controller().params().has_dash(),
        _ => true,
    };
    let all = [Lane::Run, Lane::Vertical, Lane::Jump, Lane::Dash, Lane::Vx, Lane::Vy, Lane::State];
    all.into_iter().filter(is_used).collect()
}

/// The part of the strip that scrolls, which is everything to the right of the labels.
pub(super) fn lanes_area(strip: Rect) -> Rect {
    indent(strip, LABEL_WIDTH)
}

/// The number of rows that the strip needs to show every lane.
pub(super) fn full_height(lab: &Lab) -> u16 {
    lanes(lab).len() as u16
}

pub fn draw(lab: &Lab, layout: &Layout, buffer: &mut Buffer) {
    if layout.strip.is_empty() {
        return;
    }
    let mut lanes = lanes(lab);
    for spared in [Lane::Vx, Lane::Vy, Lane::Vertical, Lane::Dash] {
        if lanes.len() > layout.strip.height.into() {
            lanes.retain(|&lane| lane != spared);
        }
    }
    let columns = Columns::of(lab, layout.strip);
    let cursor = lab.timeline().cursor();
    let is_paused = lab.transport().is_paused();
    let mut readout = lab.frame().state;
    for x in columns.area.left()..columns.area.right() {
        let Some(ticks) = columns.ticks(lab, x) else { continue };
        let emphasis = match *ticks.start() {
            tick if is_paused && tick == cursor => Modifier::REVERSED,
            tick if tick > cursor => Modifier::DIM,
            _ => Modifier::empty(),
        };
        for (y, lane) in (layout.strip.y..).zip(&lanes) {
            let (mark, style) = lane.mark(lab, ticks.clone());
            let cell = buffer[(x, y)].set_char(mark).set_style(style);
            // The paused tick is highlighted in reverse video. A bar for a negative speed is in reverse video
            // already, so toggle the modifier instead of setting it.
            cell.modifier =
                (cell.modifier ^ (emphasis & Modifier::REVERSED)) | (emphasis & Modifier::DIM);
        }
        if !is_paused {
            readout = frame(lab, *ticks.start()).state;
        }
    }
    // When there is no room for the speed lanes, the speeds are printed beside the labels "run" and "jump".
    for (row, lane) in layout.strip.rows().zip(&lanes) {
        let label = match lane {
            Lane::Run if !lanes.contains(&Lane::Vx) => format!(" run {:>6}", signed(readout.vx)),
            Lane::Jump if !lanes.contains(&Lane::Vy) => format!(" jump{:>6}", signed(readout.vy)),
            Lane::Run => " run".to_owned(),
            Lane::Vertical => " up, down".to_owned(),
            Lane::Jump => " jump".to_owned(),
            Lane::Dash => format!(" dash {}", lab.controller().dashes_left(&lab.frame().state)),
            Lane::Vx => format!(" vx  {:>6}", signed(readout.vx)),
            Lane::Vy => format!(" vy  {:>6}", signed(readout.vy)),
            Lane::State => " state".to_owned(),
        };
        put(buffer, Rect { width: LABEL_WIDTH, ..row }, &label, theme::FAINT);
    }
}

fn signed(speed: f32) -> String {
    if speed == 0.0 { "0.0".to_owned() } else { format!("{speed:+.1}") }
}

fn frame(lab: &Lab, tick: usize) -> &Frame {
    &lab.timeline().frames()[tick - lab.timeline().first()]
}

impl Lane {
    fn mark(self, lab: &Lab, ticks: RangeInclusive<usize>) -> (char, Style) {
        let controller = lab.controller();
        // Speeds come from a column's first tick, so that the newest column does not flicker.
        let first = frame(lab, *ticks.start());
        let held =
            ticks.clone().map(|tick| (frame(lab, tick).buttons, lab.timeline().inferred(tick)));
        match self {
            Self::Run if first.buttons.has(Buttons::SPRINT) && first.buttons.direction() != 0 => {
                (if first.buttons.direction() < 0 { '«' } else { '»' }, theme::ACCENT)
            }
            Self::Run => stick_mark(
                held.map(|(held, inferred)| (held.direction(), inferred.run)),
                [['◁', '◀'], ['▷', '▶']],
            ),
            Self::Vertical => stick_mark(
                held.map(|(held, inferred)| (held.vertical(), inferred.vertical)),
                [['▽', '▼'], ['△', '▲']],
            ),
            Self::Jump => jump_mark(lab, ticks),
            Self::Dash => dash_mark(lab, ticks),
            Self::Vx => bar(first.state.vx / controller.params().max_speed),
            Self::Vy => bar(first.state.vy / controller.take_off_speed()),
            Self::State => {
                let phase = ticks.map(|tick| Phase::of(frame(lab, tick))).max();
                (phase.unwrap_or(Phase::Ground).looks().0, theme::FAINT)
            }
        }
    }
}

/// Returns the arrow for the last direction that was held in a column's ticks. The arrow is solid if the
/// terminal reported the key, and hollow if the lab only inferred that the key was held.
fn stick_mark(
    ticks: impl DoubleEndedIterator<Item = (i8, bool)> + Clone,
    marks: [[char; 2]; 2],
) -> (char, Style) {
    let Some((direction, _)) = ticks.clone().rfind(|&(way, _)| way != 0) else {
        return (' ', theme::PLAIN);
    };
    let was_seen = ticks.into_iter().any(|tick| tick == (direction, false));
    (marks[usize::from(direction > 0)][usize::from(was_seen)], theme::ACCENT)
}

/// Returns the letter that shows the result of a jump or dash press. The letter is in lower case if the press
/// was inferred from the keyboard's auto-repeat.
fn press_mark(reason: Reason, is_inferred: bool) -> (char, Style) {
    let (mark, style) = match reason {
        Reason::Floor => ('J', theme::TITLE),
        Reason::Coyote { .. } => ('C', theme::GOOD),
        Reason::Buffered { .. } | Reason::Dash(DashReason::Buffered { .. }) => ('B', theme::GOOD),
        Reason::AirJump => ('A', theme::TITLE),
        Reason::WallJump => ('W', theme::TITLE),
        Reason::Dropped => ('V', theme::TITLE),
        Reason::Sprang => ('S', theme::PLAIN),
        Reason::Dash(DashReason::Dashed) => ('D', theme::TITLE),
        Reason::Waiting | Reason::Dash(DashReason::Waiting) => ('?', theme::PLAIN),
        _ => ('X', theme::BAD),
    };
    (if is_inferred { mark.to_ascii_lowercase() } else { mark }, style)
}

/// Returns the mark for one column of the jump lane. The mark is a letter if jump was pressed in these ticks,
/// and a block if jump was only being held.
fn jump_mark(lab: &Lab, ticks: RangeInclusive<usize>) -> (char, Style) {
    let holding = ticks.filter(|&tick| frame(lab, tick).buttons.holds_jump());
    let is_inferred = |tick| lab.timeline().inferred(tick).jump;
    let press = holding
        .clone()
        .find_map(|tick| Some(press_mark(lab.play().outlook().reason(tick)?, is_inferred(tick))));
    let hold = holding
        .map(is_inferred)
        .min()
        .map_or(' ', |is_inferred| if is_inferred { '░' } else { '█' });
    press.unwrap_or((hold, theme::ACCENT))
}

/// Returns the mark for one column of the dash lane. The mark is a letter if dash was pressed in these ticks.
/// Otherwise it is a dot if the player has no dashes left.
fn dash_mark(lab: &Lab, mut ticks: RangeInclusive<usize>) -> (char, Style) {
    let is_spent = lab.controller().dashes_left(&frame(lab, *ticks.start()).state) == 0;
    let press = ticks.find_map(|tick| {
        Some(press_mark(
            lab.play().outlook().dash_reason(tick)?,
            lab.timeline().inferred(tick).dash,
        ))
    });
    press.unwrap_or((if is_spent { '·' } else { ' ' }, theme::FAINT))
}

/// Returns a bar that shows a speed. `share` is that speed as a fraction of the usual top speed. The bar for
/// a negative speed hangs from the top of the cell.
fn bar(share: f32) -> (char, Style) {
    const BARS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    match ((share.abs() * 6.0 - 0.001).ceil() as usize).min(7) {
        eighths @ 1.. if share < 0.0 => (BARS[8 - eighths], theme::OTHER.reversed()),
        eighths => (BARS[eighths], theme::FAINT),
    }
}
