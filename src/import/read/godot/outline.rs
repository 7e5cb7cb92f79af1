//! The collision shapes of a body.

use super::text::{self, Section};
use super::tree::{Node, Project};
use crate::formats::FormatError;
use crate::import::shape::{Point, Shape, times, turned};
use crate::import::transform::Transform;

/// Far enough to stand for a boundary that never ends, in pixels.
const ENDLESS: f32 = 1e6;

/// From where a shape stops the player.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stops {
    Always,
    FromAbove,
    /// It is one-way, and turned so that it is a wall or a ceiling.
    FromOneSide,
}

impl Stops {
    pub const ALL: [Self; 3] = [Self::Always, Self::FromAbove, Self::FromOneSide];
}

/// The shapes of `body` in the world.
pub fn of_body(
    body: &Node,
    transform: Transform,
    project: &mut Project,
) -> Result<Vec<(Stops, Shape)>, FormatError> {
    let mut shapes = Vec::new();
    for child in
        body.children.iter().filter(|child| text::flag(&child.fields, "disabled") != Some(true))
    {
        let transform = child.transform(transform);
        let placed = |shape: &Shape| shape.map(|at| transform.apply(at));
        let stops = match text::flag(&child.fields, "one_way_collision") {
            Some(true) if transform.faces_up() => Stops::FromAbove,
            Some(true) => Stops::FromOneSide,
            _ => Stops::Always,
        };
        let own = match (child.kind(), child.fields.get("polygon"), child.fields.get("shape")) {
            ("CollisionPolygon2D", Some(polygon), _) => {
                let polygon = placed(&Shape::polygon(polygon.points()));
                let is_hollow = text::number(&child.fields, "build_mode") == Some(1.0);
                vec![if is_hollow { polygon.hollow() } else { polygon }]
            }
            ("CollisionShape2D", _, Some(shape)) => {
                let Some(shape) = project.resource(shape, &child.file)? else { continue };
                of_resource(&shape).iter().map(placed).collect()
            }
            _ => continue,
        };
        shapes.extend(own.into_iter().map(|shape| (stops, shape)));
    }
    Ok(shapes)
}

fn of_resource(shape: &Section) -> Vec<Shape> {
    let fields = &shape.fields;
    let corner = |size: Point| times(size, [-0.5; 2]);
    let centred = |size: Point| Shape::rectangle(corner(size), size);
    let width = 2.0 * text::number(fields, "radius").unwrap_or(10.0);
    let points = |key| fields.get(key).map(text::Value::points).unwrap_or_default();
    let one = match shape.kind() {
        "RectangleShape2D" => centred(text::point(fields, "size").unwrap_or([20.0; 2])),
        "CapsuleShape2D" => centred([width, text::number(fields, "height").unwrap_or(30.0)]),
        "CircleShape2D" => Shape::ellipse(corner([width; 2]), [width; 2]),
        "SegmentShape2D" => Shape::line(vec![
            text::point(fields, "a").unwrap_or_default(),
            text::point(fields, "b").unwrap_or([0.0, 10.0]),
        ]),
        "WorldBoundaryShape2D" => {
            let [x, y] = text::point(fields, "normal").unwrap_or([0.0, -1.0]);
            let top = -text::number(fields, "distance").unwrap_or(0.0);
            Shape::rectangle([-ENDLESS, top], [2.0 * ENDLESS, ENDLESS])
                .map(|at| turned(at, x.atan2(-y)))
        }
        "ConvexPolygonShape2D" => Shape::polygon(points("points")),
        _ => {
            return points("segments")
                .chunks_exact(2)
                .map(|ends| Shape::line(ends.to_vec()))
                .collect();
        }
    };
    vec![one]
}
