//! Game objects in their tree, each with its components and its place in the world.

use std::collections::HashMap;

use serde_json::Value;

use super::yaml::{self, Part};
use crate::import::shape::{Point, Shape, plus, times};
use crate::import::transform::Transform;

const DEEPEST: usize = 200;

pub struct GameObject<'a> {
    pub fields: &'a Value,
    pub components: Vec<&'a Part>,
    /// Unity's y runs up, and this takes it to one that runs down.
    pub transform: Transform,
    pub children: Vec<GameObject<'a>>,
}

struct Index<'a> {
    by_id: HashMap<i64, &'a Part>,
    components: HashMap<i64, Vec<&'a Part>>,
    /// The transforms under each transform, and under 0 those at the top.
    children: HashMap<i64, Vec<&'a Part>>,
}

/// The active objects at the top of the scene.
pub fn roots(parts: &[Part]) -> Vec<GameObject<'_>> {
    let mut index =
        Index { by_id: HashMap::new(), components: HashMap::new(), children: HashMap::new() };
    for part in parts {
        index.by_id.insert(part.id, part);
        index.components.entry(yaml::id(&part.fields["m_GameObject"])).or_default().push(part);
        if part.class.ends_with("Transform") {
            index.children.entry(yaml::id(&part.fields["m_Father"])).or_default().push(part);
        }
    }
    index.take_children(0, Transform::NONE, 0)
}

impl<'a> Index<'a> {
    /// Each list of children is taken once, so ids that make a loop cannot be followed for ever.
    fn take_children(
        &mut self,
        father: i64,
        outer: Transform,
        depth: usize,
    ) -> Vec<GameObject<'a>> {
        let children = self.children.remove(&father).filter(|_| depth < DEEPEST);
        let object = |place: &Part| {
            let id = yaml::id(&place.fields["m_GameObject"]);
            let fields = &self.by_id.get(&id)?.fields;
            let transform = outer.then(own_transform(&place.fields));
            let mut components = self.components.remove(&id).unwrap_or_default();
            components.retain(|component| yaml::flag(&component.fields["m_Enabled"], true));
            if components
                .iter()
                .any(|component| !yaml::flag(&component.fields["m_Simulated"], true))
            {
                components.retain(|component| !component.class.ends_with("Collider2D"));
            }
            let is_active = yaml::flag(&fields["m_IsActive"], true);
            is_active.then(|| GameObject {
                fields,
                components,
                transform,
                children: self.take_children(place.id, transform, depth + 1),
            })
        };
        children.into_iter().flatten().filter_map(object).collect()
    }
}

fn own_transform(fields: &Value) -> Transform {
    let [x, y, z, w] =
        ["x", "y", "z", "w"].map(|key| yaml::number(&fields["m_LocalRotation"][key]));
    let [across, up] =
        ["x", "y"].map(|key| fields["m_LocalScale"].get(key).map_or(1.0, yaml::number));
    // This is the rotation as it is seen from the front, so a half turn about y mirrors.
    let right = [1.0 - 2.0 * (y * y + z * z), -2.0 * (x * y + z * w)];
    let down = [-2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z)];
    Transform {
        origin: point(&fields["m_LocalPosition"]),
        axes: [times(right, [across; 2]), times(down, [up; 2])],
    }
}

/// A vector, with y turned to run down.
pub fn point(vector: &Value) -> Point {
    [yaml::number(&vector["x"]), -yaml::number(&vector["y"])]
}

impl<'a> GameObject<'a> {
    pub fn name(&self) -> &'a str {
        yaml::text(&self.fields["m_Name"])
    }

    pub fn layer(&self) -> usize {
        yaml::number(&self.fields["m_Layer"]) as usize % 32
    }

    pub fn all(&self, class: &str) -> impl Iterator<Item = &'a Value> {
        self.components.iter().filter(move |part| part.class == class).map(|part| &part.fields)
    }

    pub fn component(&self, class: &str) -> Option<&'a Value> {
        self.all(class).next()
    }

    /// The outlines that its composite collider had when the scene was saved, in the world.
    pub fn composite_outlines(&self) -> Vec<Shape> {
        let Some(composite) = self.component("CompositeCollider2D") else { return Vec::new() };
        let offset = point(&composite["m_Offset"]);
        let in_world = |corner| self.transform.apply(plus(point(corner), offset));
        let paths = yaml::list(&composite["m_CompositePaths"]["m_Paths"]);
        paths
            .iter()
            .map(|path| Shape::polygon(yaml::list(path).iter().map(in_world).collect()))
            .collect()
    }

    /// What one of its colliders covers in the world.
    pub fn shapes(&self, collider: &Part) -> Vec<Shape> {
        let fields = &collider.fields;
        let points = |path: &Value| yaml::list(path).iter().map(point).collect();
        let size = point(&fields["m_Size"]).map(f32::abs);
        let radius = yaml::number(&fields["m_Radius"]);
        // It makes a box or an edge thicker all round, and does not scale with the object.
        let edge_radius = yaml::number(&fields["m_EdgeRadius"]);
        let margin = self.transform.axes.map(|[x, y]| edge_radius / x.hypot(y).max(1e-6));
        let shapes = match collider.class.as_str() {
            "BoxCollider2D" | "CapsuleCollider2D" => {
                let size = plus(size, times(margin, [2.0; 2]));
                vec![Shape::rectangle(times(size, [-0.5; 2]), size)]
            }
            "CircleCollider2D" => vec![Shape::ellipse([-radius; 2], [2.0 * radius; 2])],
            "EdgeCollider2D" => {
                let line = Shape { points: points(&fields["m_Points"]), is_closed: false };
                if edge_radius > 0.0 { line.widened(margin) } else { vec![line] }
            }
            "PolygonCollider2D" => {
                let paths = yaml::list(&fields["m_Points"]["m_Paths"]);
                Shape::with_holes(paths.iter().map(|path| Shape::polygon(points(path))).collect())
            }
            _ => Vec::new(),
        };
        let offset = point(&fields["m_Offset"]);
        shapes.iter().map(|shape| shape.map(|at| self.transform.apply(plus(at, offset)))).collect()
    }
}
