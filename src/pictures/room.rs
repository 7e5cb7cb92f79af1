//! Checked rooms as one picture: the level, the route as an animation, and what cannot be reached.
//!
//! It has a background of its own, so it looks the same on a light page and on a dark one.

use std::fmt::Write;

use super::escape;
use crate::analysis::route::{EASY, Jump, Reach, Route, TIGHT, at_60_hz, difficulty_word};
use crate::formats::{AnnotatedLevel, NamedObject};
use crate::sim::{Controller, Frame, Level, ThingKind, Tile};
use crate::ui::wrap;

const MARGIN: f32 = 16.0;
const LINE: f32 = 18.0;
const LEAST_WIDTH: f32 = 640.0;
/// A level is drawn this wide, unless its tiles would then be outside [`TILE_SIZES`].
const USUAL_WIDTH: f32 = 1000.0;
const TILE_SIZES: [f32; 2] = [6.0, 28.0];
/// A generous guess at the width of a letter, by which lines are broken.
const LETTER: f32 = 7.0;

const INK: &str = "#1f2328";
const TROUBLE: &str = "#cf222e";
/// The least window of each grade, and its pen. The dashes differ as well as the colours.
const GRADES: [(usize, &str, &[f32]); 4] = [
    (EASY, "#009e73", &[]),
    (TIGHT, "#c98a00", &[9.0, 3.0]),
    (2, "#d55e00", &[4.0, 3.0]),
    (1, "#a0148c", &[1.5, 2.5]),
];

pub struct Room<'a> {
    pub title: String,
    /// The verdict, and then whatever it rests on.
    pub notes: Vec<String>,
    /// There is none for a room that could not be read.
    pub map: Option<Map<'a>>,
}

pub struct Map<'a> {
    pub level: &'a AnnotatedLevel,
    pub controller: &'a Controller,
    pub route: Option<&'a Route>,
    pub reach: Option<Reach>,
    /// Each object, and whether it was touched.
    pub objects: &'a [(NamedObject, bool)],
}

/// Draws a map in pixels, from the top left.
struct Painter<'a> {
    map: &'a Map<'a>,
    frames: Vec<Frame>,
    tile: f32,
    /// The height in tiles of the top edge. A route can rise above its level.
    top: f32,
    svg: String,
}

pub fn draw(rooms: &[Room]) -> String {
    let painters: Vec<_> = rooms.iter().map(|room| room.map.as_ref().map(Painter::of)).collect();
    let width =
        painters.iter().flatten().map(|painter| painter.size()[0]).fold(LEAST_WIDTH, f32::max);
    let mut body = String::new();
    let mut y = MARGIN;
    for (room, painter) in rooms.iter().zip(painters) {
        y += LINE;
        let _ = writeln!(
            body,
            r#"<text y="{y}" font-size="16" font-weight="bold">{}</text>"#,
            escape(&room.title)
        );
        for line in room.notes.iter().flat_map(|note| wrap(note, (width / LETTER) as u16)) {
            y += LINE;
            let _ = writeln!(body, r#"<text y="{y}">{}</text>"#, escape(&line));
        }
        y += LINE / 2.0;
        if let Some(painter) = painter {
            let [width, height] = painter.size();
            let _ = writeln!(
                body,
                r#"<svg y="{y}" width="{width}" height="{height}">{}</svg>"#,
                painter.paint()
            );
            y += height + LINE / 2.0;
        }
    }
    body += &legend(y + LINE);
    let [width, height] = [width + 2.0 * MARGIN, y + 2.0 * LINE + MARGIN].map(f32::ceil);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"{INK}\">\n<title>Routes</title>\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#f6f8fa\"/>\n\
         <g transform=\"translate({MARGIN})\">\n{body}</g>\n</svg>\n"
    )
}

fn legend(y: f32) -> String {
    let mut svg = String::new();
    for (index, (least, ..)) in GRADES.into_iter().enumerate() {
        let x = 110 * index;
        let _ = writeln!(svg, r#"<path {} d="M{x} {}h28"/>"#, pen(least), y - 4.0);
        let _ = writeln!(svg, r#"<text x="{}" y="{y}">{}</text>"#, x + 34, difficulty_word(least));
    }
    let cross = format!(r#"<tspan fill="{TROUBLE}" font-weight="bold">×</tspan>"#);
    let words = format!(
        "A jump's number is its window in ticks. {cross} no way found; ? the search ran out of budget."
    );
    svg + &format!("<text y=\"{}\">{words}</text>\n", y + LINE)
}

/// The attributes of a line for a window of this many ticks at 60 Hz.
fn pen(window: usize) -> String {
    let (_, colour, dashes) =
        GRADES.into_iter().find(|(least, ..)| window >= *least).unwrap_or(GRADES[3]);
    let dashes = if dashes.is_empty() {
        String::new()
    } else {
        format!(r#" stroke-dasharray="{} {}""#, dashes[0], dashes[1])
    };
    format!(r#"fill="none" stroke="{colour}" stroke-width="3"{dashes}"#)
}

impl<'a> Painter<'a> {
    fn of(map: &'a Map) -> Self {
        let Map { level, controller, .. } = *map;
        let start = Frame::start(controller.spawn_state(level));
        let buttons = map.route.iter().flat_map(|route| route.buttons.iter().copied());
        let frames: Vec<_> =
            [start].into_iter().chain(start.run(controller, level, buttons)).collect();
        let heads = frames.iter().map(|frame| frame.state.y + controller.params().body_height);
        let top = heads.fold(level.height() as f32, f32::max).ceil() + 1.0;
        let tile = (USUAL_WIDTH / level.width() as f32).round().clamp(TILE_SIZES[0], TILE_SIZES[1]);
        Self { map, frames, tile, top, svg: String::new() }
    }

    fn size(&self) -> [f32; 2] {
        [self.map.level.width() as f32, self.top].map(|tiles| tiles * self.tile)
    }

    fn at(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x, self.top - y].map(|tiles| (tiles * self.tile * 10.0).round() / 10.0)
    }

    fn points(&self, places: impl Iterator<Item = [f32; 2]>, between: &str) -> String {
        let points = places.map(|place| self.at(place)).map(|[x, y]| format!("{x},{y}"));
        points.collect::<Vec<_>>().join(between)
    }

    fn paint(mut self) -> String {
        self.svg += r##"<rect width="100%" height="100%" fill="#e3eef7"/>"##;
        self.tiles();
        self.things();
        self.out_of_reach();
        let way = self.points(self.frames.iter().map(feet), " ");
        let _ = writeln!(
            self.svg,
            r#"<polyline fill="none" stroke="{INK}" stroke-opacity=".5" points="{way}"/>"#
        );
        for jump in self.map.route.iter().flat_map(|route| &route.jumps) {
            self.jump(jump);
        }
        let controller = self.map.controller;
        for platform in self.map.level.platforms() {
            let corner = |frame: &Frame| controller.platform_position(platform, &frame.state);
            self.moving_box([platform.width, 0.3], "#0072b2", corner);
        }
        let [width, height] = [controller.params().body_width, controller.params().body_height];
        self.moving_box([width, height], "#f26b00", |frame| {
            [frame.state.x - width / 2.0, frame.state.y + height]
        });
        self.svg
    }

    /// One path for each kind of tile, drawn in tiles from the bottom left.
    fn tiles(&mut self) {
        let looks = [
            (Tile::Solid, "#6e7781", "h1v1h-1z"),
            (Tile::OneWay, "#6e7781", "m0 .75h1v.25h-1z"),
            (Tile::Hazard, TROUBLE, "h1l-.5 .95z"),
            (
                Tile::Ladder,
                "#9a6700",
                "m.15 0h.12v1h-.12zm.58 0h.12v1h-.12zm-.46 .2h.46v.12h-.46zm0 .5h.46v.12h-.46z",
            ),
            (Tile::Spring, "#0072b2", "h1l-1 1h1z"),
            (Tile::Goal, "#8250df", "m.1 0v1l.8 -.3l-.68 -.3v-.4z"),
        ];
        let level = self.map.level;
        let _ = writeln!(
            self.svg,
            r#"<g transform="matrix({0} 0 0 -{0} 0 {1})">"#,
            self.tile,
            self.top * self.tile
        );
        for (kind, colour, shape) in looks {
            let mut path = String::new();
            for ([column, row], _) in level.tiles().filter(|(_, tile)| *tile == kind) {
                let hangs = level.has_hanging_spike([column, row]);
                let _ = write!(
                    path,
                    "M{column} {row}{}",
                    if hangs { "m0 1h1l-.5 -.95z" } else { shape }
                );
            }
            if kind == Tile::Solid {
                path += &slopes(level);
            }
            if !path.is_empty() {
                let _ = writeln!(self.svg, r#"<path fill="{colour}" d="{path}"/>"#);
            }
        }
        self.svg += "</g>\n";
    }

    /// Each thing moves, comes and goes as it does on the route.
    fn things(&mut self) {
        let level = self.map.level;
        for (index, thing) in level.things().iter().enumerate() {
            let colour = match thing.kind.tile() {
                Tile::Hazard => TROUBLE,
                Tile::Goal => "#8250df",
                Tile::Empty | Tile::Ladder => "#9a6700",
                _ if thing.is_linked() => "#9a6700",
                tile if tile == Tile::Spring || !thing.path.is_empty() => "#0072b2",
                _ => "#6e7781",
            };
            let [width, height] = thing.size.map(|tiles| (tiles * self.tile * 10.0).round() / 10.0);
            // It is drawn from its bottom left corner, and y runs down.
            let outline = match thing.kind.tile() {
                Tile::SlopeUp => format!("h{width}v-{height}"),
                Tile::SlopeDown => format!("h{width}L0 -{height}"),
                Tile::OneWay => format!("m0 -{height}h{width}v{}H0", height.min(self.tile / 4.0)),
                Tile::Empty => {
                    format!("m{0} 0l{0} -{1}l-{0} -{1}l-{0} {1}", width / 2.0, height / 2.0)
                }
                _ => format!("h{width}v-{height}H0"),
            };
            let [x, y] = self.at(thing.at);
            let title = escape(&format!("{} {}", thing.kind.name(), thing.name));
            let _ = write!(
                self.svg,
                r#"<path fill="{colour}" d="M0 0{outline}z" transform="translate({x} {y})"><title>{}</title>"#,
                title.trim_end()
            );
            let controller = self.map.controller;
            let corner = |frame: &Frame| controller.thing_position(level, index, &frame.state);
            if !thing.path.is_empty() {
                self.travel(|frame| corner(frame).unwrap_or(thing.at));
            }
            if thing.is_linked() || thing.kind == ThingKind::Pickup {
                let opacity = |_: &Self, frame: &Frame| {
                    if corner(frame).is_some() { "1" } else { ".2" }.to_owned()
                };
                self.animate(r#"animate attributeName="opacity""#, opacity);
            }
            self.svg += "</path>\n";
        }
    }

    fn out_of_reach(&mut self) {
        if let Some(reach) = &self.map.reach {
            for [column, row] in reach.missed_floors() {
                let place = [column as f32 + 0.5, row as f32 + 0.1];
                self.label(place, if reach.is_complete { "×" } else { "?" }, TROUBLE);
            }
        }
        for (object, is_touched) in self.map.objects {
            let bounds = object.bounds;
            let place = [bounds.left.midpoint(bounds.right), bounds.bottom];
            if *is_touched {
                self.label(place, "◆", "#0072b2");
            } else {
                self.label(place, &format!("× {}", object.name()), TROUBLE);
            }
        }
    }

    /// Its flight, up to the landing or the next press, with its window at the top.
    fn jump(&mut self, jump: &Jump) {
        let ends = |frame: &Frame| {
            frame.state.has_footing() || frame.events.jumped.is_some() || frame.events.dashed
        };
        let after = self.frames.iter().skip(jump.tick + 1);
        let end = jump.tick + 1 + after.take_while(|frame| !ends(frame)).count();
        let flight = &self.frames[jump.tick - 1..=end.min(self.frames.len() - 1)];
        let points = self.points(flight.iter().map(feet), " ");
        let pen = pen(at_60_hz(jump.difficulty(), jump.tick_rate));
        let [x, y] =
            flight.iter().map(feet).max_by(|a, b| a[1].total_cmp(&b[1])).unwrap_or_default();
        let title = format!(
            "{} at {}: {}",
            jump.kind.noun(),
            self.map.level.place([jump.column, jump.row]),
            jump.in_words()
        );
        let _ = writeln!(
            self.svg,
            r#"<polyline {pen} points="{points}"><title>{title}</title></polyline>"#
        );
        self.label([x, y + 5.0 / self.tile], &jump.difficulty().to_string(), INK);
    }

    fn label(&mut self, place: [f32; 2], text: &str, colour: &str) {
        let [x, y] = self.at(place);
        let look =
            format!(r#"fill="{colour}" font-size="12" font-weight="bold" text-anchor="middle""#);
        let _ = writeln!(self.svg, r#"<text x="{x}" y="{y}" {look}>{}</text>"#, escape(text));
    }

    /// A box whose top left is at `corner` on each tick.
    fn moving_box(&mut self, size: [f32; 2], colour: &str, corner: impl Fn(&Frame) -> [f32; 2]) {
        let [width, height] = size.map(|tiles| tiles * self.tile);
        let [x, y] = self.at(corner(&self.frames[0]));
        let _ = write!(
            self.svg,
            r#"<rect width="{width:.1}" height="{height:.1}" fill="{colour}" transform="translate({x} {y})">"#
        );
        self.travel(corner);
        self.svg += "</rect>\n";
    }

    fn travel(&mut self, corner: impl Fn(&Frame) -> [f32; 2]) {
        let place = |drawing: &Self, frame: &Frame| drawing.points([corner(frame)].into_iter(), "");
        self.animate(r#"animateTransform attributeName="transform" type="translate""#, place);
    }

    /// Gives an attribute its `value` for each tick. It waits a second at the end, and starts again.
    fn animate(&mut self, opening: &str, value: impl Fn(&Self, &Frame) -> String) {
        let [_, .., last] = &self.frames[..] else { return };
        let rate = self.map.controller.tick_rate() as usize;
        let frames = self.frames.iter().chain(std::iter::repeat_n(last, rate));
        let values = frames.map(|frame| value(self, frame)).collect::<Vec<_>>().join(";");
        let seconds = (self.frames.len() + rate - 1) as f32 / rate as f32;
        let _ = write!(
            self.svg,
            r#"<{opening} dur="{seconds:.3}s" repeatCount="indefinite" values="{values}"/>"#
        );
    }
}

fn feet(frame: &Frame) -> [f32; 2] {
    [frame.state.x, frame.state.y]
}

fn slopes(level: &Level) -> String {
    let outline = |([column, row], _): ([i32; 2], Tile)| {
        let slope = level.slope(column, row)?;
        let [left, right] = [column, column + 1].map(|x| slope.height_at(x as f32));
        Some(format!("M{column} {row}h1V{right}L{column} {left}z"))
    };
    level.tiles().filter_map(outline).collect()
}
