//! Scenes of Unity. One of its units is one of a picture's pixels.

mod objects;
mod prefabs;
mod yaml;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{stem, tiled};
use crate::formats::{Doubt, FormatError};
use crate::import::discover::PassedOver;
use crate::import::disk::folders_above;
use crate::import::picture::{Body, Content, Grid, GridKind, Label, Layer, Picture, Stamp, Stamps};
use crate::import::shape::{Bounds, Point, Shape, minus, over, plus, times};
use crate::import::words::{self, Sense};
use crate::import::{Disk, Read};
use objects::GameObject;
use prefabs::{Assets, OTHER_ASSET};

struct Walk<'a> {
    assets: Assets<'a>,
    picture: Picture,
    layer_names: Value,
    /// The layers that the player collides with.
    mask: u32,
    has_buttons: bool,
    has_triggers: bool,
    /// Whether the scene has any script or effector, which a trigger could set off.
    has_behaviour: bool,
}

/// What an object has from those above it.
#[derive(Clone)]
struct Above<'a> {
    /// Their names, the nearest first.
    groups: Vec<String>,
    /// The size of the cells of the nearest grid.
    cell: Point,
    /// The nearest object with a composite collider, which those below it can join.
    composite: Option<&'a GameObject<'a>>,
    /// The name of the nearest one that has a script and no collider.
    script: Option<String>,
}

/// The folder that has the `Assets` in which `scene` lies.
fn root_of(scene: &Path, disk: &dyn Disk) -> Option<PathBuf> {
    let is_root = |folder: &PathBuf| {
        let has_settings =
            || disk.list(&folder.join("ProjectSettings"), 0).is_ok_and(|files| !files.is_empty());
        scene.starts_with(folder.join("Assets")) || has_settings()
    };
    folders_above(scene).find(is_root)
}

fn settings(root: Option<&Path>, name: &str, disk: &dyn Disk) -> Value {
    let text = root.and_then(|root| {
        disk.peek(&root.join("ProjectSettings").join(name).with_extension("asset"))
    });
    yaml::settings(&text.unwrap_or_default())
}

fn build_list(scene: &Path, disk: &dyn Disk) -> Vec<Value> {
    let build = settings(root_of(scene, disk).as_deref(), "EditorBuildSettings", disk);
    yaml::list(&build["m_Scenes"]).to_vec()
}

pub fn has_build_list(scene: &Path, disk: &dyn Disk) -> bool {
    !build_list(scene, disk).is_empty()
}

/// Whether the game is built with this scene. Without a list of scenes, all count.
pub fn is_in_build(scene: &Path, disk: &dyn Disk) -> bool {
    let scenes = build_list(scene, disk);
    let root = root_of(scene, disk).unwrap_or_default();
    // The two paths may be spelled differently, so the files are compared.
    let is_it = |entry: &Value| {
        let listed = root.join(yaml::text(&entry["path"]));
        yaml::flag(&entry["enabled"], true)
            && listed.file_name() == scene.file_name()
            && disk.peek(&listed) == disk.peek(scene)
    };
    scenes.is_empty() || scenes.iter().any(is_it)
}

pub fn scene(path: &Path, text: &str, read: Read) -> Result<Picture, FormatError> {
    let root = root_of(path, read);
    let layer_names = settings(root.as_deref(), "TagManager", read)["layers"].clone();
    let physics = settings(root.as_deref(), "Physics2DSettings", read);
    let mut assets = Assets::of(root.as_deref(), read)?;
    let parts = assets.unpack(text)?;
    let roots = objects::roots(&parts);

    let mut walk = Walk {
        assets,
        picture: Picture::default(),
        layer_names,
        mask: u32::MAX,
        has_buttons: false,
        has_triggers: false,
        has_behaviour: parts
            .iter()
            .any(|part| part.class == "MonoBehaviour" || part.class.ends_with("Effector2D")),
    };
    if let Some(player) = walk.find_player(&roots) {
        // The matrix has four bytes for each layer, the lowest first.
        let row = yaml::text(&physics["m_LayerCollisionMatrix"])
            .get(8 * player.layer()..)
            .and_then(|rest| rest.get(..8));
        walk.mask =
            row.and_then(|row| u32::from_str_radix(row, 16).ok()).map_or(u32::MAX, u32::swap_bytes);
    }
    let top = Above { groups: Vec::new(), cell: [1.0; 2], composite: None, script: None };
    roots.iter().try_for_each(|object| walk.object(object, &top))?;

    let Walk { mut picture, has_buttons, has_triggers, .. } = walk;
    picture.is_y_up = true;
    picture.tile_size = picture.tile_size.or(Some([1.0; 2]));
    // A menu may have the player on a bit of ground. A level has something to get to as well.
    let is_menu = has_buttons && !(has_triggers && picture.player_size.is_some());
    let has_ground = picture.count_solids() != [0, 0] || !picture.parts.is_empty();
    let is_bare = !has_ground && (is_menu || picture.player_size.is_none());
    picture.no_room =
        is_bare.then_some(PassedOver::NoGround).or(is_menu.then_some(PassedOver::Menu));
    Ok(picture)
}

fn is_in_composite(collider: &Value) -> bool {
    ["m_UsedByComposite", "m_CompositeOperation"]
        .iter()
        .any(|key| yaml::flag(&collider[key], false))
}

/// Whether Unity itself may move an object, or push what touches it.
fn is_driven(object: &GameObject) -> bool {
    let drives = |class: &str| {
        class == "Animator"
            || class.ends_with("Joint2D")
            || (class.ends_with("Effector2D") && class != "PlatformEffector2D")
    };
    object.components.iter().any(|part| drives(&part.class))
}

impl Walk<'_> {
    fn find_player<'a>(&self, objects: &'a [GameObject<'a>]) -> Option<&'a GameObject<'a>> {
        objects.iter().find_map(|object| {
            if self.is_player(object) { Some(object) } else { self.find_player(&object.children) }
        })
    }

    fn is_player(&self, object: &GameObject) -> bool {
        let is_called_so = [object.name(), yaml::text(&object.fields["m_TagString"])]
            .into_iter()
            .any(|name| words::sense(name) == Some(Sense::Spawn));
        let reads_input = || {
            self.scripts(object)
                .filter_map(|script| self.assets.read.peek(script))
                .any(|text| words::reads_input(&text))
        };
        object.component("Rigidbody2D").is_some() && (is_called_so || reads_input())
    }

    /// The project's own scripts on an object. Those of Unity's packages are not among its assets.
    fn scripts(&self, object: &GameObject) -> impl Iterator<Item = &Path> {
        let scripts: Vec<_> = object
            .all("MonoBehaviour")
            .filter_map(|behaviour| self.assets.path(&behaviour["m_Script"]))
            .collect();
        scripts.into_iter()
    }

    fn label(&self, object: &GameObject, groups: &[String]) -> Label {
        // Unity numbers copies as `Coin (2)`.
        let name = object.name().rsplit_once(" (").map_or(object.name(), |(name, _)| name);
        let names = [
            name,
            yaml::text(&object.fields["m_TagString"]),
            yaml::text(&self.layer_names[object.layer()]),
        ];
        let mut label =
            Label::named(names.into_iter().filter(|name| !["Untagged", "Default"].contains(name)));
        label.names.extend(self.scripts(object).map(stem));
        label.groups = groups.to_vec();
        label.is_active = self.scripts(object).next().is_some();
        label
    }

    fn object<'a>(
        &mut self,
        object: &'a GameObject<'a>,
        above: &Above<'a>,
    ) -> Result<(), FormatError> {
        self.has_buttons |=
            object.all("MonoBehaviour").any(|behaviour| behaviour.get("m_OnClick").is_some());
        if self.is_player(object) {
            self.player(object);
            return Ok(());
        }
        let mut label = self.label(object, &above.groups);
        label.scripted_by.clone_from(&above.script);
        label.doubt = above.script.as_ref().map(|_| Doubt::Script);
        let grid = object.component("Grid");
        if grid.is_some_and(|grid| yaml::number(&grid["m_CellLayout"]) != 0.0) {
            return Err(FormatError::new(
                None,
                "its grid is isometric or hexagonal, and only square tiles can be read",
            ));
        }
        let mut here = above.clone();
        here.cell =
            grid.map_or(above.cell, |grid| objects::point(&grid["m_CellSize"]).map(f32::abs));
        here.composite =
            object.component("CompositeCollider2D").map(|_| object).or(above.composite);
        // A body that physics moves is an actor, and what it carries is no part of the level.
        let is_loose = object
            .component("Rigidbody2D")
            .is_some_and(|body| yaml::number(&body["m_BodyType"]) == 0.0);
        if let Some(asset) = object.component(OTHER_ASSET) {
            return self.other_asset(object, &asset["source"], label);
        }
        if let Some(map) = object.component("Tilemap") {
            self.tile_map(object, map, &here, label.clone())?;
        }
        let has_colliders = self.colliders(object, &label, &here, is_loose);
        if has_colliders && is_loose {
            return Ok(());
        }
        if (label.is_active || is_driven(object))
            && !has_colliders
            && self.find_player(&object.children).is_none()
        {
            here.script = Some(label.name().to_owned());
        }
        here.groups = label.names.iter().take(1).chain(&above.groups).take(8).cloned().collect();
        object.children.iter().try_for_each(|child| self.object(child, &here))
    }

    /// Adds a Tiled map that an importer such as `SuperTiled2Unity` has made into a prefab, or else a doubt.
    fn other_asset(
        &mut self,
        object: &GameObject,
        source: &Value,
        mut label: Label,
    ) -> Result<(), FormatError> {
        let origin = object.transform.origin;
        let map = self.assets.path(source).map(Path::to_owned);
        let Some((map, scale)) = map.zip(object.transform.upright_scale()) else {
            (label.scripted_by, label.doubt) = (None, Some(Doubt::MissingFile));
            self.picture.add_object(label, vec![Shape::point(origin)], None);
            return Ok(());
        };
        let read = &mut *self.assets.read;
        let settings = read.read(&map.with_extension("tmx.meta"))?;
        let stated = settings
            .lines()
            .find_map(|line| line.trim().strip_prefix("m_PixelsPerUnit: ")?.parse().ok());
        let pixels_per_unit = stated.filter(|&pixels: &f32| pixels > 0.0).unwrap_or_else(|| {
            self.picture.assumed.push(format!("{} was taken to have 100 px to a unit", stem(&map)));
            100.0
        });
        let picture = tiled::map(&map, &read.read(&map)?, read)
            .map_err(|error| error.in_file(map.display()))?;
        self.picture.include(picture, origin, scale.map(|scale| scale / pixels_per_unit));
        self.picture.parts.push(map);
        Ok(())
    }

    fn player(&mut self, player: &GameObject) {
        let with_children = [player].into_iter().chain(&player.children);
        let colliders = with_children
            .flat_map(|object| object.components.iter().map(move |&part| (object, part)));
        let solid = colliders.filter(|(_, part)| !yaml::flag(&part.fields["m_IsTrigger"], false));
        let mut shapes: Vec<_> = solid.flat_map(|(object, part)| object.shapes(part)).collect();
        if shapes.is_empty() {
            shapes.push(Shape::point(player.transform.origin));
        }
        self.picture.player_size = Bounds::of(&shapes).map(Bounds::size);
        self.picture.add_object(Label::player(player.name()), shapes, None);
    }

    /// What the engine does when the player meets a collider. It is nothing if their layers never meet.
    fn body<'a>(
        &self,
        object: &'a GameObject<'a>,
        collider: &'a Value,
        here: &Above<'a>,
    ) -> Option<Body> {
        // The settings of a composite count for each collider that has joined it.
        let composite = here.composite.filter(|_| is_in_composite(collider));
        let collider =
            composite.and_then(|owner| owner.component("CompositeCollider2D")).unwrap_or(collider);
        let object = composite.unwrap_or(object);
        let is_floor = |effector: &Value| {
            let is_turned = yaml::number(&effector["m_RotationalOffset"]).abs() > 45.0;
            yaml::flag(&effector["m_UseOneWay"], true) && !is_turned && object.transform.faces_up()
        };
        let is_one_way = yaml::flag(&collider["m_UsedByEffector"], false)
            && object.component("PlatformEffector2D").is_some_and(is_floor);
        let body = match yaml::flag(&collider["m_IsTrigger"], false) {
            true => Body::Open,
            false if is_one_way => Body::OneWay,
            false => Body::Solid,
        };
        (self.mask >> object.layer() & 1 == 1).then_some(body)
    }

    /// Adds the object by its colliders, and says whether it has any that the player can meet.
    fn colliders<'a>(
        &mut self,
        object: &'a GameObject<'a>,
        label: &Label,
        here: &Above<'a>,
        is_loose: bool,
    ) -> bool {
        let mut met = Vec::new();
        for &part in object.components.iter().filter(|part| part.class.ends_with("Collider2D")) {
            let own = self.body(object, &part.fields, here).map(|body| (body, object.shapes(part)));
            met.extend(own.filter(|(_, shapes)| !shapes.is_empty()));
        }
        // Beside a solid collider, a trigger only tells a script that the player is near.
        let body = met.iter().map(|(body, _)| *body).min_by_key(|&body| body == Body::Open);
        let mut shapes: Vec<_> = met
            .into_iter()
            .filter(|(own, _)| Some(*own) == body)
            .flat_map(|(_, shapes)| shapes)
            .collect();
        let is_mark =
            object.children.is_empty() && words::sense(label.name()) == Some(Sense::Spawn);
        if shapes.is_empty() && is_mark {
            shapes.push(Shape::point(object.transform.origin));
        } else if shapes.is_empty() {
            return false;
        }
        let is_trigger = body == Some(Body::Open);
        self.has_triggers |= is_trigger;
        if is_trigger
            && !self.has_behaviour
            && label.names.iter().all(|name| words::sense(name).is_none())
        {
            self.picture
                .scenery
                .push(format!("object {}, a trigger that no script hears", label.name()));
            return true;
        }
        let is_active = label.is_active || is_trigger || is_driven(object);
        let body = if is_loose { body.filter(|_| !is_trigger).map(|_| Body::Loose) } else { body };
        let label = Label { body, is_active, ..label.clone() };
        self.picture.add_object(label, shapes, None);
        true
    }

    fn tile_map<'a>(
        &mut self,
        object: &'a GameObject<'a>,
        map: &Value,
        here: &Above<'a>,
        mut label: Label,
    ) -> Result<(), FormatError> {
        let collider = object.component("TilemapCollider2D");
        let Some(body) = collider.and_then(|collider| self.body(object, collider, here)) else {
            self.picture.scenery.push(format!("layer {}", label.name()));
            return Ok(());
        };
        let Some(scale) = object.transform.upright_scale() else {
            let cause = format!(
                "the tile map {} is turned or mirrored, and only upright ones can be read",
                object.name()
            );
            return Err(FormatError::new(None, cause));
        };
        let tiles = yaml::list(&map["m_Tiles"]);
        self.picture.count_cells(tiles.len())?;
        // A tile's collider is none (0), its sprite's outline (1) or its whole cell (2).
        let shape_of = |tile: &Value| match tile["second"].get("m_ColliderType") {
            Some(kind) => yaml::number(kind) as u32,
            None => yaml::text(&tile["second"]["m_AllTileFlags"])
                .parse::<i64>()
                .map_or(2, |flags| flags as u32 >> 30),
        };
        let mut stamps = Stamps::new();
        let mut cells = Vec::new();
        let cell_size = times(here.cell, scale);
        // The scene has no sprite's outline, but a composite collider keeps the outline of all its tiles.
        let is_part = collider.is_some_and(is_in_composite);
        let outlines = here
            .composite
            .filter(|_| is_part)
            .map(GameObject::composite_outlines)
            .unwrap_or_default();
        let corners: usize = outlines.iter().map(|outline| outline.points.len()).sum();
        self.picture.count_cells(tiles.len() * (corners / 64))?;
        for tile in tiles.iter().filter(|tile| shape_of(tile) != 0) {
            let id = yaml::text(&tile["second"]["m_TileIndex"]);
            let [column, row] = objects::point(&tile["first"]);
            let corner = plus(object.transform.origin, times([column, row - 1.0], cell_size));
            let parts = outlines.iter().filter(|_| shape_of(tile) == 1);
            let parts = parts.map(|outline| outline.clipped(Bounds::new(corner, cell_size)));
            let shape = Shape::joined(parts.map(|part| part.map(|at| minus(at, corner))));
            let points = shape.iter().flat_map(|shape| &shape.points);
            let key: Vec<_> = points
                .map(|&at| over(at, cell_size).map(|share| (share * 256.0).round() as i16))
                .collect();
            let stamp = || {
                Ok(Stamp {
                    label: Label { body: Some(body), ..Label::default() },
                    id: format!("t{id}"),
                    is_rounded: body == Body::Solid && shape_of(tile) == 1 && shape.is_none(),
                    shapes: shape.iter().cloned().collect(),
                    ..Stamp::default()
                })
            };
            cells.push(([column as i32, (row - 1.0) as i32], stamps.index((id, key), stamp)?));
        }
        if label.is_active {
            (label.scripted_by, label.doubt) = (None, Some(Doubt::Script));
        }
        label.is_active = body == Body::Open;
        self.picture.tile_size = Some(cell_size);
        let grid = Grid {
            kind: GridKind::Bodies,
            origin: object.transform.origin,
            cell_size,
            stamps: stamps.all,
            cells,
        };
        self.picture.layers.push(Layer { label, content: Content::Cells(grid) });
        Ok(())
    }
}
