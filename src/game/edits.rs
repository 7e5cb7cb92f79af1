//! Writing a preset into the linked numbers of a game's files, and nothing else in them.

use super::Source;
use super::links::{PROJECT_GRAVITY, is_near};
use super::literals::{self, Literal};
use super::quantities::{self, Quantity, Scale};
use crate::formats::save::with_marks_of;
use crate::import::game_table::Link;
use crate::sim::Params;
use crate::sim::params::Param;

pub struct Plan {
    /// Each file that changes, and its new text.
    pub files: Vec<(Source, String)>,
    /// The links as they will then be.
    pub links: Vec<Link>,
    /// The changes that the game has no number for.
    pub unlinked: Vec<Param>,
    /// How the character should move afterwards.
    pub outcome: Params,
    pub warnings: Vec<String>,
}

/// What the game was measured as, and where its numbers are.
pub struct Linked<'a> {
    pub measured: Params,
    pub scale: Scale,
    pub links: &'a [Link],
    pub sources: &'a [Source],
}

impl Linked<'_> {
    pub fn quantity(&self, link: &Link) -> Result<(&'static Quantity, f32), String> {
        let names: Vec<_> = quantities::QUANTITIES.iter().map(|quantity| quantity.name).collect();
        let quantity = quantities::find(&link.quantity).ok_or_else(|| {
            format!(
                "there is no quantity `{}`{}",
                link.quantity,
                crate::sim::dial::did_you_mean_or_list(&link.quantity, &names)
            )
        })?;
        let factor = self.scale.factor(&link.unit).ok_or_else(|| {
            format!("the unit of {} must be one of {}", link.name, quantity.kind.units().join(", "))
        })?;
        Ok((quantity, factor))
    }

    /// The size that `params` implies for a linked number. It goes by proportion, so that the small error
    /// of a measurement never gets into the game.
    fn implied(&self, link: &Link, params: &Params) -> Result<f64, String> {
        let (quantity, factor) = self.quantity(link)?;
        let [before, after] =
            [&self.measured, params].map(|params| f64::from((quantity.get)(params) * factor));
        let is_sound = before > 0.0 && (before / link.value.abs() - 1.0).abs() < 0.25;
        Ok(if is_sound { link.value.abs() * after / before } else { after })
    }

    /// The number as it is in its file now. The project's gravity may be left to its default.
    fn literal(&self, link: &Link) -> Result<(&Source, Option<Literal>), String> {
        let source = self.sources.iter().find(|source| source.name() == link.file);
        let source = source.ok_or_else(|| format!("{} cannot be read", link.file))?;
        let name = link.name.rsplit('/').next().unwrap_or_default();
        match literals::of(&source.text)
            .into_iter()
            .find(|literal| literal.name == name && literal.nth == link.nth)
        {
            None if link.name != PROJECT_GRAVITY => {
                Err(format!("{} no longer has `{}`", link.file, link.name))
            }
            found => Ok((source, found)),
        }
    }

    /// The links whose numbers are still there, with the values that those have now.
    pub fn refreshed(&self) -> Vec<Link> {
        let refresh = |link: &Link| {
            let value =
                self.literal(link).ok()?.1.map_or(DEFAULT_GRAVITY, |literal| literal.value());
            Some(Link { value, ..link.clone() })
        };
        self.links.iter().filter_map(refresh).collect()
    }

    /// A sentence for each linked number that is not what `params` implies.
    pub fn mismatches(&self, params: &Params) -> Vec<String> {
        let mismatch = |link: &Link| {
            let size = self.literal(link)?.1.map_or(DEFAULT_GRAVITY, |literal| literal.size);
            let implied = self.implied(link, params)?;
            let Link { file, name, .. } = link;
            if is_near(size, implied) {
                Ok(())
            } else {
                Err(format!(
                    "`{name}` in {file} is {size}, and the preset implies {}",
                    short(implied)
                ))
            }
        };
        self.links.iter().filter_map(|link| mismatch(link).err()).collect()
    }

    pub fn plan(&self, wanted: &Params) -> Result<Plan, String> {
        let unlinked: Vec<_> = wanted
            .changes_from(self.measured)
            .filter(|param| wanted.uses(param) && !self.carries(param, wanted))
            .collect();
        let mut outcome = *wanted;
        for param in &unlinked {
            outcome.copy(param, &self.measured);
        }
        let mut plan = Plan {
            files: Vec::new(),
            links: self.links.to_vec(),
            unlinked,
            outcome,
            warnings: Vec::new(),
        };
        // Later numbers are changed first, so that the earlier ones keep their places.
        let mut edits = Vec::new();
        for link in &mut plan.links {
            let size = self.implied(link, &outcome)?;
            if (size - link.value.abs()).abs() <= 1e-4 * size {
                continue;
            }
            let (source, literal) = self.literal(link)?;
            let now = literal.as_ref().map_or(DEFAULT_GRAVITY, Literal::value);
            if now.abs() != link.value.abs() {
                let Link { file, name, value, .. } = link;
                return Err(format!(
                    "`{name}` in {file} was {value} when it was linked, and is {now} now; capture again first"
                ));
            }
            let text = match &literal {
                Some(literal) => literal.write(size, &source.text[literal.span.clone()]),
                None => format!("{size:.1}"),
            };
            let written: f64 = text.parse().unwrap_or(size);
            if !is_near(written, size) {
                plan.warnings.push(format!(
                    "`{}` is a whole number, so it is {written} and not {}",
                    link.name,
                    short(size)
                ));
            }
            if link.name == PROJECT_GRAVITY || link.file.ends_with("Physics2DSettings.asset") {
                plan.warnings
                    .push("the project's gravity moves everything else in the game too".to_owned());
            }
            link.value = written.copysign(now);
            edits.push((source, literal.map(|literal| literal.span), text));
        }
        edits.sort_by_key(|(_, span, _)| std::cmp::Reverse(span.as_ref().map(|span| span.start)));
        edits.dedup_by(|a, b| a.0.path == b.0.path && a.1 == b.1);
        for source in self.sources {
            let mut text = source.text.clone();
            for (_, span, new) in edits.iter().filter(|(own, ..)| own.path == source.path) {
                match span {
                    Some(span) => text.replace_range(span.clone(), new),
                    None => text = with_gravity(&text, new),
                }
            }
            plan.files.extend((text != source.text).then(|| (source.clone(), text)));
        }
        Ok(plan)
    }

    /// Whether the linked numbers can bring about this parameter's change.
    fn carries(&self, param: Param, wanted: &Params) -> bool {
        let linked = || self.links.iter().filter_map(|link| quantities::find(&link.quantity));
        let has = |names: &[&str]| {
            linked().any(|quantity| names.iter().any(|name| quantity.name.starts_with(name)))
        };
        let stays = |of: fn(&Params) -> f32| is_near(of(wanted).into(), of(&self.measured).into());
        if quantities::find("gravity").is_some_and(|gravity| gravity.keys.contains(&param.key)) {
            return (stays(quantities::take_off) || has(&["take_off", "jump_height"]))
                && (stays(quantities::gravity) || has(&["gravity", "time_to_apex"]));
        }
        // A number cannot make a rate instant, or stand for a technique that is turned off.
        linked().any(|quantity| {
            quantity.keys.contains(&param.key)
                && ((quantity.get)(wanted) > 0.0
                    || quantity.name == param.key && (param.get)(wanted) == 0.0)
        })
    }
}

const DEFAULT_GRAVITY: f64 = 980.0;

fn short(size: f64) -> f64 {
    format!("{size:.3e}").parse().unwrap_or(size)
}

/// `project.godot`, which has no gravity of its own yet, with one.
fn with_gravity(old: &str, value: &str) -> String {
    let text = old.replace("\r\n", "\n");
    let section = format!("[physics]\n\n{PROJECT_GRAVITY}={value}\n");
    let new = match text.split_once("[physics]\n") {
        Some((before, after)) => {
            format!("{before}{section}{}", after.strip_prefix('\n').unwrap_or(after))
        }
        None => format!("{}\n\n{section}", text.trim_end_matches('\n')),
    };
    with_marks_of(old, crate::formats::without_bom(&new))
}
