//! Where animations and paths move a scene's nodes.

use std::collections::HashMap;

use super::text::{self, Fields, Value};
use super::tree::Node;
use crate::import::picture::Travel;
use crate::import::shape::{Point, minus};
use crate::import::transform::Transform;

/// For each node that moves, the places in the world that its origin visits, and how long that takes.
#[derive(Default)]
pub struct Motions(HashMap<*const Node, (Vec<Point>, Option<f32>)>);

/// A node, with the transform of the space that its position is in.
type Placed<'a> = (&'a Node, Transform);

impl Motions {
    pub fn of(root: &Node) -> Self {
        let mut motions = Self::default();
        let mut line = vec![(root, Transform::NONE)];
        motions.visit(&mut line, Self::animate);
        motions.visit(&mut line, Self::follow_path);
        motions.visit(&mut line, Self::move_remote);
        motions
    }

    pub fn travel(&self, node: &Node, outer: Transform) -> Option<Travel> {
        let Some((places, seconds)) = self.0.get(&std::ptr::from_ref(node)) else {
            return stated_travel(node, outer);
        };
        let here = node.transform(outer).origin;
        let steps = places.windows(2).map(|pair| minus(pair[1], pair[0]));
        let length: f32 = steps.map(|[x, y]| x.hypot(y)).sum();
        let speed = seconds.filter(|&seconds| seconds > 0.0).map(|seconds| length / seconds);
        (length > 0.0).then(|| Travel {
            stops: places.iter().map(|&at| minus(at, here)).collect(),
            speed,
            times: Vec::new(),
        })
    }

    /// `line` is the nodes from the root to the present one.
    fn visit(&mut self, line: &mut Vec<Placed>, act: fn(&mut Self, &[Placed]) -> Option<()>) {
        act(self, line);
        let Some(&(node, outer)) = line.last() else { return };
        for child in &node.children {
            line.push((child, child.outer(node.transform(outer))));
            self.visit(line, act);
            line.pop();
        }
    }

    fn animate(&mut self, line: &[Placed]) -> Option<()> {
        let (player, _) = line.last().filter(|(node, _)| node.kind() == "AnimationPlayer")?;
        let root = follow(line, node_path(&player.fields, "root_node").unwrap_or(".."))?;
        let haste = text::number(&player.fields, "speed_scale").unwrap_or(1.0).abs();
        let libraries =
            text::under(&player.fields, "libraries").flat_map(|(_, value)| resources(value));
        for animation in libraries.filter_map(|library| library.get("_data")).flat_map(resources) {
            for track in animation.keys().filter_map(|key| key.strip_suffix("/path")) {
                self.track(&root, animation, track, haste);
            }
        }
        Some(())
    }

    fn track(
        &mut self,
        root: &[Placed],
        animation: &Fields,
        track: &str,
        haste: f32,
    ) -> Option<()> {
        let (path, property) = node_path(animation, &format!("{track}/path"))?.split_once(':')?;
        let &(target, outer) = follow(root, path)?.last()?;
        let Value::Table(keys) = animation.get(&format!("{track}/keys"))? else { return None };
        let times: Vec<_> = keys.get("times")?.items().iter().filter_map(Value::number).collect();
        // A key that lasts less than a tick is only where the editor left the node.
        let lasts = |(index, _): &(usize, &Value)| {
            times.get(*index..index + 2).is_none_or(|pair| pair[1] - pair[0] > 0.01)
        };
        let values =
            keys.get("values")?.items().iter().enumerate().filter(lasts).map(|(_, value)| value);
        let [x, y] = text::point(&target.fields, "position").unwrap_or_default();
        let place = |value: &Value| match property {
            "position" => value.points().first().copied(),
            "position:x" => Some([value.number()? as f32, y]),
            "position:y" => Some([x, value.number()? as f32]),
            _ => None,
        };
        let places: Vec<_> = values.filter_map(place).map(|at| outer.apply(at)).collect();
        let is_along_path = property == "progress_ratio" && times.len() == 2;
        if is_along_path || places.windows(2).any(|pair| pair[0] != pair[1]) {
            self.0.entry(target).or_insert((places, Some(*times.last()? as f32 / haste)));
        }
        Some(())
    }

    fn follow_path(&mut self, line: &[Placed]) -> Option<()> {
        let &[.., (path, _), (follower, space)] = line else { return None };
        let Value::Resource(curve) =
            path.fields.get("curve").filter(|_| follower.kind() == "PathFollow2D")?
        else {
            return None;
        };
        let Value::Table(data) = curve.fields.get("_data")? else { return None };
        // Each point comes after its two handles.
        let places = data.get("points")?.points().into_iter().skip(2).step_by(3);
        self.0.entry(follower).or_default().0 = places.map(|at| space.apply(at)).collect();
        Some(())
    }

    fn move_remote(&mut self, line: &[Placed]) -> Option<()> {
        let &[.., (parent, _), (remote, _)] = line else { return None };
        let (target, _) = *follow(line, node_path(&remote.fields, "remote_path")?)?.last()?;
        let motion = self.0.get(&std::ptr::from_ref(parent))?.clone();
        self.0.insert(target, motion);
        Some(())
    }
}

fn node_path<'a>(fields: &'a Fields, key: &str) -> Option<&'a str> {
    fields.get(key)?.items().first()?.text()
}

/// The nodes from the root to the one that `path` names from the last of `line`.
fn follow<'a>(line: &[Placed<'a>], path: &str) -> Option<Vec<Placed<'a>>> {
    let mut line = line.to_vec();
    for step in path.split('/').filter(|&step| step != "." && !step.is_empty()) {
        let (node, outer) = *line.last()?;
        if step == ".." {
            line.pop();
        } else {
            let child =
                node.children.iter().find(|child| child.name == step.trim_start_matches('%'))?;
            line.push((child, child.outer(node.transform(outer))));
        }
    }
    Some(line)
}

/// Where a script that exports `travel` and `speed` moves the node, as in an exported project.
fn stated_travel(node: &Node, outer: Transform) -> Option<Travel> {
    let way = outer.direction(text::point(&node.fields, "travel")?);
    let speed = text::number(&node.fields, "speed").filter(|&speed| speed >= 0.0)?;
    Some(Travel { stops: vec![[0.0; 2], way], speed: Some(speed), times: Vec::new() })
}

/// The fields of the sub-resource that a value is, or of those that it holds.
fn resources(value: &Value) -> Vec<&Fields> {
    match value {
        Value::Resource(section) => vec![&section.fields],
        Value::Table(table) => table.values().flat_map(resources).collect(),
        _ => Vec::new(),
    }
}
