//! The way that an object moves, and any doubt about it.

use crate::formats::Doubt;
use crate::import::options::ReadAs;
use crate::import::picture::{Label, Travel};
use crate::import::shape::{Point, over, plus, times};
use crate::sim::Thing;
use crate::sim::params::SPEED_LIMIT;

/// Tiles a second, for a moving platform that does not say.
const USUAL_SPEED: f32 = 3.0;

/// How an object moves, in tiles with y up.
pub struct Course {
    /// Each as a shift from where it is drawn.
    stops: Vec<Point>,
    pub speed: f32,
    times: Vec<f32>,
    pub doubt: Option<Doubt>,
}

impl Course {
    pub fn of(label: &Label, travel: &Travel, told: Option<ReadAs>, tile_size: Point) -> Self {
        let in_tiles = |&shift: &Point| times(over(shift, tile_size), [1.0, -1.0]);
        let mut stops: Vec<_> = travel.stops.iter().map(in_tiles).collect();
        if !travel.times.is_empty() {
            return Self { stops, speed: 0.0, times: travel.times.clone(), doubt: None };
        }
        stops.dedup();
        let tile = tile_size[0];
        let known = if let Some(ReadAs::Speed(speed)) = told { Some(speed) } else { travel.speed };
        // A bare number is pixels a second, unless that would be a crawl.
        let bare = label.number("speed").filter(|&speed| speed > 0.0);
        let bare = bare.map(|speed| if speed < tile / 2.0 { speed * tile } else { speed });
        let speed = known.or(bare).unwrap_or(USUAL_SPEED * tile);
        let mut course =
            Self { stops, speed: (speed / tile).min(SPEED_LIMIT), times: Vec::new(), doubt: None };
        course.doubt = match travel.speed {
            // An animation may take each leg at a speed of its own.
            Some(_) if course.ends().is_none() => Some(Doubt::Motion),
            _ => (known.is_none() && told != Some(ReadAs::AsIs)).then_some(Doubt::Speed(speed)),
        };
        course
    }

    /// Where it starts and where it turns round, if it only goes back and forth between two places.
    pub fn ends(&self) -> Option<[Point; 2]> {
        let &from = self.stops.first().filter(|_| self.times.is_empty())?;
        let to = self.stops.get(1).copied().unwrap_or(from);
        self.stops.iter().all(|stop| [from, to].contains(stop)).then_some([from, to])
    }

    pub fn given_to(&self, thing: Thing) -> Thing {
        let stops = self.ends().map_or(self.stops.clone(), Vec::from);
        let mut places = stops.iter().map(|&shift| plus(thing.at, shift));
        let at = places.next().unwrap_or(thing.at);
        let mut path: Vec<_> = places.collect();
        let loops =
            self.times.is_empty() && path.len() > 1 && path.pop_if(|last| *last == at).is_some();
        Thing { at, path, loops, speed: self.speed, times: self.times.clone(), ..thing }
    }
}
