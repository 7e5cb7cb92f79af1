//! Places in a tree of nodes, each of which may be moved, turned and scaled.

use super::shape::{Point, plus, times, turned};

/// Where a node's origin and axes lie in the world.
#[derive(Clone, Copy)]
pub struct Transform {
    pub origin: Point,
    pub axes: [Point; 2],
}

impl Default for Transform {
    fn default() -> Self {
        Self::NONE
    }
}

impl Transform {
    pub const NONE: Self = Self { origin: [0.0; 2], axes: [[1.0, 0.0], [0.0, 1.0]] };

    pub fn new(origin: Point, radians: f32, [across, down]: Point) -> Self {
        Self { origin, axes: [[across, 0.0], [0.0, down]].map(|axis| turned(axis, radians)) }
    }

    pub fn apply(self, at: Point) -> Point {
        plus(self.origin, self.direction(at))
    }

    pub fn direction(self, [x, y]: Point) -> Point {
        plus(times(self.axes[0], [x; 2]), times(self.axes[1], [y; 2]))
    }

    /// The transform of a child that has the transform `own`.
    #[must_use]
    pub fn then(self, own: Self) -> Self {
        Self { origin: self.apply(own.origin), axes: own.axes.map(|axis| self.direction(axis)) }
    }

    /// Whether its own top is more up than sideways.
    pub fn faces_up(self) -> bool {
        let [across, down] = self.axes[1];
        down > 0.99 * across.abs()
    }

    /// Its scale along each axis, unless it turns or mirrors.
    pub fn upright_scale(self) -> Option<Point> {
        let [[across, skew_y], [skew_x, down]] = self.axes;
        (skew_x.abs() + skew_y.abs() <= 0.001 && across > 0.0 && down > 0.0)
            .then_some([across, down])
    }
}
