//! While the lab is paused, shows the player's position, velocity, timers and events on the current tick.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::strip::Phase;
use super::{put, theme, wrap};
use crate::lab::Lab;
use crate::sim::Frame;

pub fn draw(lab: &Lab, area: Rect, buffer: &mut Buffer) {
    let (frame @ Frame { state, events, .. }, controller) =
        (lab.frame(), &lab.timeline().setup().controller);
    // The simulation refills the coyote timer before it handles a tick's collisions, so the timer is not yet
    // full on the tick of a landing. Show it as full whenever the player has a footing.
    let coyote_left = if state.has_footing() { controller.coyote_ticks } else { state.coyote_left };
    let params = controller.params();
    let air_jumps = u32::from(params.air_jumps);
    let timers = [
        ("coyote", coyote_left, controller.coyote_ticks, true),
        ("buffer", state.buffer_left, controller.buffer_ticks, true),
        ("sustain", state.sustain_left, controller.sustain_ticks, controller.sustain_ticks > 0),
        ("air", air_jumps.saturating_sub(state.air_jumps_used.into()), air_jumps, air_jumps > 0),
        ("dashes", controller.dashes_left(state).into(), params.dashes.into(), params.has_dash()),
        (
            "cooldown",
            state.dash.ticks_left,
            controller.cooldown_ticks,
            state.dash.ticks_left > 0 && !state.is_dashing(),
        ),
        ("dash", state.dash.ticks_left, controller.dash_ticks, state.is_dashing()),
        ("wall", state.wall.coyote_left, controller.wall_coyote_ticks, params.has_wall_jump()),
        ("lock", state.wall.lock_left, controller.lock_ticks, state.wall.lock_left > 0),
    ];
    let timers: Vec<_> = timers
        .iter()
        .filter(|timer| timer.3)
        .map(|(name, left, all, _)| format!("{name}\u{a0}{left}/{all}"))
        .collect();
    let events: Vec<_> = events.names().collect();
    let drift =
        if state.drift == 0.0 { String::new() } else { format!("  drift {:+.2}", state.drift) };
    let paragraphs = [
        (
            format!(
                "x {:.3}  y {:.3}  vx {:+.2}  vy {:+.2}{drift}",
                state.x, state.y, state.vx, state.vy
            ),
            theme::PLAIN,
        ),
        (format!("{:8} {}", Phase::of(frame).name(), timers.join("  ")), theme::PLAIN),
        (events.join(", "), theme::TITLE),
    ];
    // A no-break space keeps each timer's name and count on one line. After wrapping, replace it with an
    // ordinary space.
    let lines = paragraphs.iter().flat_map(|(text, style)| {
        wrap(text, area.width - 2).into_iter().map(|line| (line.replace('\u{a0}', " "), *style))
    });
    for (row, (line, style)) in area.rows().zip(lines).filter(|(_, (line, _))| !line.is_empty()) {
        put(buffer, row, &format!(" {line} "), style);
    }
}
