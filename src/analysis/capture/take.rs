//! A stretch of a real character's play, and how far our rules stray from it.

use crate::formats::{FormatError, trace};
use crate::sim::{Buttons, Contacts, Controller, Senses, State};

const LONGEST_TRACE: usize = 200_000;

/// Ticks in a row, which start at rest on the floor.
#[derive(Clone)]
pub struct Take {
    pub name: String,
    pub samples: Vec<Sample>,
    /// The x at which a wall on the right stops the body.
    pub wall: Option<f32>,
}

/// One tick: what was held, and where the body was after it, in tiles with y up.
#[derive(Clone, Copy)]
pub struct Sample {
    pub tick: usize,
    pub buttons: Buttons,
    pub x: f32,
    pub y: f32,
    /// The y at which the body would stand here.
    pub floor: f32,
    pub is_grounded: bool,
}

pub struct Trace {
    pub takes: Vec<Take>,
    /// Positions are no more exact than this many tiles.
    pub noise: f32,
}

impl Trace {
    /// Reads a trace with `scale` units to a tile. A probe's has the columns `test` and `floor` too.
    pub fn parse(text: &str, scale: f32, is_y_down: bool) -> Result<Self, FormatError> {
        let rows = trace::parse(text)?;
        if !(30..=LONGEST_TRACE).contains(&rows.len()) {
            let cause =
                format!("it has {} rows, and must have from 30 to {LONGEST_TRACE}", rows.len());
            return Err(FormatError::new(None, cause));
        }
        let buttons = buttons(text, rows.len())?;
        let texts = |name| {
            trace::column(text, name).map(|cells| {
                cells.unwrap_or_default().into_iter().map(|(_, cell)| cell).collect::<Vec<_>>()
            })
        };
        let (names, floors) = (texts("test")?, texts("floor")?);
        let is_rounded =
            scale >= 4.0 && rows.iter().flat_map(|row| row.position).all(|at| at.fract() == 0.0);
        let noise = if is_rounded { 0.5 / scale } else { (0.2 / scale).min(0.0125) };

        let up = if is_y_down { -1.0 } else { 1.0 } / f64::from(scale);
        let mut takes: Vec<Take> = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let name = names.get(index).map_or("play", String::as_str);
            if takes.last().is_none_or(|take| take.name != name) {
                takes.push(Take { name: name.to_owned(), samples: Vec::new(), wall: None });
            } else if row.tick != rows[index - 1].tick + 1 {
                return Err(FormatError::new(
                    None,
                    format!("the tick before {} is missing; log every physics tick", row.tick),
                ));
            }
            let [x, y] = [0, 1].map(|axis| row.position[axis] - rows[0].position[axis]);
            let floor = floors.get(index).and_then(|cell| cell.parse::<f64>().ok()).unwrap_or(0.0);
            let [x, y, floor] =
                [x / f64::from(scale), y * up, floor * up].map(|tiles| tiles as f32);
            let sample =
                Sample { tick: row.tick, buttons: buttons[index], x, y, floor, is_grounded: false };
            takes.last_mut().into_iter().for_each(|take| take.samples.push(sample));
        }
        for take in &mut takes {
            take.find_ground(noise, !floors.is_empty());
        }
        Ok(Self { takes, noise })
    }
}

fn buttons(text: &str, rows: usize) -> Result<Vec<Buttons>, FormatError> {
    let mut buttons = vec![Buttons::NONE; rows];
    for (name, button) in
        [("left", Buttons::LEFT), ("right", Buttons::RIGHT), ("jump", Buttons::JUMP)]
    {
        let advice =
            format!("there is no column `{name}`; the header must be tick,x,y,left,right,jump");
        let cells = trace::column(text, name)?.ok_or_else(|| FormatError::new(None, advice))?;
        for (held, (line, cell)) in buttons.iter_mut().zip(cells) {
            match cell.to_lowercase().as_str() {
                "1" | "1.0" | "true" => *held = *held | button,
                "0" | "0.0" | "false" | "" => {}
                _ => {
                    return Err(FormatError::new(
                        line,
                        format!("`{name}` must be 0 or 1, not `{cell}`"),
                    ));
                }
            }
        }
    }
    Ok(buttons)
}

impl Take {
    /// The ground is where the body most often keeps its height. Ticks before the first on it are dropped.
    fn find_ground(&mut self, noise: f32, starts_on_it: bool) {
        let height = |sample: &Sample| sample.y - sample.floor;
        let level = self.samples.windows(2).filter(|pair| (pair[0].y - pair[1].y).abs() < noise);
        let mut heights: Vec<_> = level.map(|pair| height(&pair[1])).collect();
        heights.sort_by(f32::total_cmp);
        let first = self.samples.first().filter(|_| starts_on_it).map(height);
        let ground = first.or(heights.get(heights.len() / 2).copied()).unwrap_or(0.0);
        for sample in &mut self.samples {
            sample.y -= ground;
            sample.is_grounded = height(sample).abs() <= noise;
        }
        let first = self.samples.iter().position(|sample| sample.is_grounded);
        self.samples.drain(..first.unwrap_or(self.samples.len()));
        if self.name.starts_with("wall") {
            // A body that squashes as it jumps gets nearer to the wall, so only the walk to it counts.
            let walk = self.samples.iter().take_while(|sample| !sample.buttons.holds_jump());
            self.wall = walk.map(|sample| sample.x).reduce(f32::max);
        }
    }

    /// Plays the take through our rules, and gives the error in x and in y after each tick but the first.
    ///
    /// The real body says when there is a floor or a wall, so that one wrong jump does not spoil the
    /// rest. An error builds up through a flight, and fades on the ground.
    pub fn follow(&self, controller: &Controller, noise: f32, mut tell: impl FnMut([f32; 2])) {
        /// A body that has missed a jump falls no further behind than this, in tiles.
        const FURTHEST: f32 = 3.0;
        let dt = controller.seconds(1) as f32;
        let mut state = State { grounded: true, ..State::new(0.0, 0.0) };
        let mut x_error = 0.0;
        let mut had_to_wait = false;
        let mut y = self.samples.first().map_or(0.0, |first| first.y);
        for pair in self.samples.windows(2) {
            let [before, now] = [&pair[0], &pair[1]];
            let gap = |sample: &Sample| self.wall.map(|wall| (wall - sample.x - noise).max(0.0));
            let senses = Senses { wall_right: gap(before), ..Senses::default() };
            let was_buffered = state.buffer_left > 0;
            let decision =
                controller.decide(&mut state, now.buttons.input(before.buttons), &senses);
            let [dx, dy] = decision.velocity.map(|speed| speed * dt);

            // Some games take a buffered jump a tick later than our rules do.
            let is_early = was_buffered && dy > 0.0 && now.is_grounded && !had_to_wait;
            had_to_wait = is_early;
            if is_early {
                state.buffer_left = 2;
            }

            let hits_wall = dx > 0.0 && gap(now) == Some(0.0);
            x_error = if hits_wall { 0.0 } else { x_error + dx - (now.x - before.x) };
            y = (y + dy).max(if now.is_grounded { now.y } else { now.y - FURTHEST });
            tell([x_error, y - now.y]);
            if now.is_grounded {
                x_error *= 0.85;
                y = now.y;
            }
            controller.collide(
                &mut state,
                decision,
                Contacts::new(now.is_grounded, false, hits_wall),
            );
        }
    }

    /// Each stretch in the air, with the tick on the ground before it.
    pub fn flights(&self) -> impl Iterator<Item = &[Sample]> {
        self.samples.chunk_by(|_, next| !next.is_grounded).filter(|flight| flight.len() > 1)
    }
}
