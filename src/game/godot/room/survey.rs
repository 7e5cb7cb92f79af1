//! Surveying a room: what is in it, what moves, and what each kind of thing does.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::kinds::touch_each;
use super::known::{Known, Object, PASSING, doubt_the_unclear};
use super::motion::{self, Motion};

use super::touch::Toucher;
use super::{Room, Sides, Start, edges, rectangle, sides_of, tidy, tiles};
use crate::analysis::capture::on_course;
use crate::analysis::capture::take::Precision;
use crate::game::links::share_apart;
use crate::import::godot_facts::SETTINGS_FILE;
use crate::import::survey::{self, FORMAT, Point, Seen, Survey};
use crate::sim::Params;

/// The seconds for which a room is watched, and for which it is watched if something may be on a longer patrol.
pub(super) const WATCH: f32 = 30.0;
const LONG_WATCH: f32 = 100.0;
/// An endless shape is cut off this many tiles beyond everything else.
const MARGIN: f32 = 4.0;
/// A corner that is further than this from the origin, in pixels, is that of an endless shape.
const FURTHEST: f32 = 4e5;

/// A room's survey without its fingerprints, and the `res://` paths of the files that those are for.
pub struct Surveyed {
    pub survey: Survey,
    pub files: Files,
}

#[derive(Deserialize)]
pub struct Files {
    pub room: Vec<String>,
    /// Those that its scripts name, and that were not in use when it opened.
    pub named: Vec<String>,
    /// The player's, and the project's settings, which hold its gravity.
    pub own: Vec<String>,
}

#[derive(Deserialize)]
struct Look {
    objects: Vec<Object>,
    layers: Vec<tiles::Layer>,
    rays: Vec<Ray>,
}

#[derive(Deserialize)]
struct Ray {
    names: Vec<String>,
    #[serde(rename = "box")]
    sides: Sides,
}

#[derive(Deserialize)]
pub(super) struct Watched {
    pub series: Vec<Series>,
    changed_layers: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Series {
    pub id: usize,
    from: usize,
    boxes: Vec<Option<Sides>>,
    /// The object, if it was not there at first.
    new: Option<Object>,
}

impl Room<'_> {
    /// What the scene sets for the player.
    pub fn player_settings(&self) -> &str {
        &self.start.settings
    }

    pub fn files(&mut self) -> anyhow::Result<Files> {
        let mut files: Files = self.ask("list_files", json!({}))?;
        files.own.push(format!("res://{SETTINGS_FILE}"));
        Ok(files)
    }

    /// `usual` has the player's settings and its parameters in the room where it was captured.
    pub fn survey(mut self, usual: (&str, Params)) -> anyhow::Result<Surveyed> {
        let look: Look = self.ask("look", json!({}))?;
        let files = self.files()?;
        let spawn = self.start.feet.map(tidy);
        let setup = &self.player.setup;
        let (tick_rate, tile) = (usize::from(setup.tick_rate), setup.pixels_per_tile);
        let limits = look.limits(self.start.feet, MARGIN * tile);
        let lowest_floor = look.lowest_floor();
        let Look { objects, layers, rays } = look;

        let Watched { series, changed_layers } = self.watch_for_patrols(tick_rate)?;
        let named_exits: Vec<_> =
            objects.iter().filter(|object| object.is_named_as_exit()).cloned().collect();
        let (mut known, restless) = with_motions(objects, series, tick_rate);
        let willful = known.iter().filter(|own| own.object.has_own_will()).map(|own| own.object.id);
        let mut toucher =
            Toucher::new(&mut self, willful.chain(restless.clone()).collect(), limits[3])?;
        toucher.changed_layers.extend(changed_layers);
        touch_each(&mut known, &restless, &mut toucher)?;
        doubt_the_unclear(&mut known, lowest_floor);
        let jump_speed = 2.0 * usual.1.jump_height / usual.1.time_to_apex() * tile;
        let gaps = edges::survey(&layers, &mut known, jump_speed, &mut toucher)?;
        if gaps.is_empty() {
            add_exits_that_do_not_work(&mut known, named_exits);
        }
        let layers = tiles::survey(&layers, &mut toucher)?;

        let presses = toucher.presses;
        let mut objects = stored(&known, &self.scene.path, &presses, limits);
        objects.extend(rays.into_iter().map(Ray::stored).chain(gaps));
        self.mark_other_ways(&mut objects);
        let own_numbers = self.own_numbers(usual)?;
        let survey = Survey {
            format: FORMAT,
            spawn,
            way_in: self.scene.way.clone(),
            own_numbers,
            layers,
            objects,
            ..Survey::default()
        };
        Ok(Surveyed { survey, files })
    }

    /// Marks the ways to earlier rooms, which do not finish this one.
    fn mark_other_ways(&self, objects: &mut Vec<survey::Object>) {
        for object in objects.iter_mut().filter(|object| !object.is_named_as_goal()) {
            if self.scene.earlier_rooms().any(|room| Some(room) == object.leads_to.as_ref()) {
                (object.seen, object.leads_to, object.passage) = (Seen::OtherWay, None, None);
            }
        }
        let has_exit = objects.iter().any(|object| object.seen == Seen::Exit);
        let has_key = objects.iter().any(|object| object.key.is_some());
        for way in objects.iter_mut().filter(|object| object.seen == Seen::OtherWay) {
            // A gap that seems to kill may be the only exit, and a key may lead the player back through its way in.
            if (!has_exit && way.names == [edges::UNCLEAR])
                || (has_exit && has_key && self.starts_in(way))
            {
                way.seen = Seen::Unclear;
            }
        }
        // The way in does nothing until it is entered again.
        objects.retain(|object| object.seen != Seen::OtherWay || !self.starts_in(object));
    }

    fn starts_in(&self, object: &survey::Object) -> bool {
        let Start { feet: [x, y], size: [width, height], .. } = self.start;
        sides_of(object.shapes.iter().flatten().copied()).is_some_and(
            |[left, top, right, bottom]| {
                left < x + width / 2.0 && right > x - width / 2.0 && top < y && bottom > y - height
            },
        )
    }

    fn watch_for_patrols(&mut self, tick_rate: usize) -> anyhow::Result<Watched> {
        let watched = self.watch(WATCH)?;
        let may_patrol = |own: &Series| {
            own.new.is_none() && motion::may_repeat_later(own.from, &own.boxes, tick_rate)
        };
        if !watched.series.iter().any(may_patrol) {
            return Ok(watched);
        }
        self.start_again()?;
        self.watch(LONG_WATCH)
    }

    pub(super) fn watch(&mut self, seconds: f32) -> anyhow::Result<Watched> {
        self.ask("watch", json!({ "seconds": seconds }))
    }

    /// Measures the player again if this room sets anything for it.
    fn own_numbers(
        &mut self,
        (settings, usual): (&str, Params),
    ) -> anyhow::Result<BTreeMap<String, String>> {
        if self.start.settings == settings {
            return Ok(BTreeMap::new());
        }
        let _: bool = self.player.ask(&json!({ "do": "forget" }))?;
        let setup = &mut self.player.setup;
        setup.room.clone_from(&self.scene.path);
        setup.way.clone_from(&self.scene.way);
        setup.body = self.body.clone();
        setup.ground_layers = None;
        setup.keys.retain(|role, _| !["dash", "run"].contains(&role.as_str()));
        let (tick_rate, scale) = (setup.tick_rate, setup.pixels_per_tile);
        let has_same_size =
            (0..2).all(|axis| (setup.size[axis] - self.start.size[axis]).abs() < 0.5);
        let body = if has_same_size {
            [usual.body_width, usual.body_height]
        } else {
            self.start.size.map(|pixels| pixels / scale)
        };
        let own =
            on_course::measure(&mut self.player, tick_rate, body, Precision::of_course(scale))?
                .params;
        let changes =
            own.changes_from(usual).filter(|param| share_apart(param, &own, &usual) > 0.005);
        Ok(changes.map(|param| (param.key.to_owned(), param.toml(&own).replace('"', ""))).collect())
    }
}

impl Look {
    /// A box round `spawn` and all that the player can meet, apart from the far corners of an endless shape.
    fn limits(&self, spawn: Point, margin: f32) -> Sides {
        let of_objects =
            self.objects.iter().filter(|object| object.can_be_met).flat_map(Object::corners);
        let corners = of_objects.chain(self.tile_corners()).chain([spawn]);
        let near = corners.filter(|corner| corner.iter().all(|at| at.abs() < FURTHEST));
        let boxes: Vec<_> =
            near.map(|[x, y]| [x - margin, y - margin, x + margin, y + margin]).collect();
        motion::union(boxes.iter()).unwrap_or_default()
    }

    fn lowest_floor(&self) -> f32 {
        let solids = self.objects.iter().filter(|object| object.stops).filter_map(Object::sides);
        let tops = solids.map(|[_, top, ..]| top).chain(self.tile_corners().map(|[_, y]| y));
        tops.fold(f32::MIN, f32::max)
    }

    fn tile_corners(&self) -> impl Iterator<Item = Point> {
        self.layers.iter().flat_map(tiles::Layer::corners)
    }
}

impl Ray {
    /// The player cannot be put into a ray as into an area, so what it does stays in doubt.
    fn stored(self) -> survey::Object {
        let shapes = vec![rectangle(self.sides)];
        survey::Object {
            names: self.names,
            seen: Seen::Unclear,
            shapes,
            ..survey::Object::default()
        }
    }
}

/// An exit that is switched off, or that cannot notice the player, must not leave a room that any coin finishes.
fn add_exits_that_do_not_work(known: &mut Vec<Known>, named_exits: Vec<Object>) {
    if known.iter().any(|own| own.seen == Seen::Exit) {
        return;
    }
    for object in named_exits.into_iter().filter(|object| !object.outlines.is_empty()) {
        let id = object.id;
        if !known.iter().any(|own| own.object.id == id && own.is_ever_there()) {
            known.push(Known {
                seen: Seen::Unclear,
                ..Known::new(Object { is_on: true, ..object })
            });
        }
    }
}

/// The objects as a survey keeps them. `presses` has the key that each one waits for, by its id.
fn stored(
    known: &[Known],
    room: &str,
    presses: &BTreeMap<usize, String>,
    limits: Sides,
) -> Vec<survey::Object> {
    let keys: BTreeSet<_> = known.iter().flat_map(|own| own.until.union(&own.after)).collect();
    let stored = |own: &Known| {
        let id = &own.object.id;
        own.stored(room, keys.contains(id), presses.get(id), limits)
    };
    known.iter().filter(|own| own.is_ever_there()).flat_map(stored).collect()
}

/// The objects that the player can meet, and the ids of all those that change by themselves.
fn with_motions(
    objects: Vec<Object>,
    series: Vec<Series>,
    tick_rate: usize,
) -> (Vec<Known>, BTreeSet<usize>) {
    let mut restless: BTreeSet<_> = series.iter().map(|own| own.id).collect();
    let mut known: Vec<_> = objects.into_iter().map(Known::new).collect();
    let (old, new): (Vec<_>, Vec<_>) = series.into_iter().partition(|own| own.new.is_none());
    for own in old {
        let Some(known) = known.iter_mut().find(|known| known.object.id == own.id) else {
            continue;
        };
        // One that has gone for good was there at first.
        known.motion =
            motion::of(own.from, &own.boxes, tick_rate).or(known.object.sides().map(Motion::Roams));
        // An exit may be switched off for a moment as its room opens.
        known.object.is_on |= !known.object.stops && matches!(known.motion, Some(Motion::Rests(_)));
    }
    // The shots of one gun become one object.
    let kinds = new
        .into_iter()
        .filter_map(|own| Some((own.new?, own.boxes)))
        .into_group_map_by(|(object, _)| object.names.last().cloned());
    for (_, alike) in kinds.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        let around = motion::union(alike.iter().flat_map(|(_, boxes)| boxes.iter().flatten()));
        let object = Object { id: PASSING, stops: false, ..alike[0].0.clone() };
        known.extend(
            around.map(|sides| Known { motion: Some(Motion::Roams(sides)), ..Known::new(object) }),
        );
        restless.insert(PASSING);
    }
    known.retain(|own| own.object.can_be_met && !own.object.outlines.is_empty());
    (known, restless)
}
