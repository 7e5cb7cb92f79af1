//! The Jinja templates, and the filters that they use.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, UndefinedBehavior};
use serde_json::{Map, Value};

use crate::formats::printable;

macro_rules! named {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!($name))),*] };
}

const TEMPLATES: &[(&str, &str)] = &named![
    "godot/character.gd.jinja",
    "godot/dialect.jinja",
    "godot/level.gd.jinja",
    "godot/level.tscn.jinja",
    "godot/movement.gd.jinja",
    "godot/platform.gd.jinja",
    "godot/player.tscn.jinja",
    "godot/project.godot.jinja",
    "godot/senses.gd.jinja",
    "godot/tiles.tres.jinja",
    "godot/trace.gd.jinja",
    "unity/body.cs.jinja",
    "unity/input.cs.jinja",
    "unity/movement.cs.jinja",
    "unity/senses.cs.jinja",
    "unity/trace.cs.jinja",
    "rust.rs.jinja",
];

pub fn render(name: &str, values: &Map<String, Value>) -> Result<String, Error> {
    environment()?.get_template(name)?.render(Serde(values))
}

fn environment() -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    environment.set_syntax(syntax.build()?);
    // In some languages a backslash can reach out of a comment.
    environment.add_filter("comment", |text: &str| printable(text).replace('\\', "/"));
    environment.add_filter("string", |text: &str| {
        printable(text).replace('\\', "\\\\").replace('"', "\\\"")
    });
    environment.add_filter("literal", |number: f64| literal(number as f32));
    environment.add_filter("short", |number: f64| (number as f32 + 0.0).to_string());
    environment.add_filter("camel", camel_case);
    environment.add_filter("pascal", pascal_case);
    for (name, text) in TEMPLATES {
        environment.add_template(name, text)?;
    }
    Ok(environment)
}

/// A number that reads as a float in all three languages.
pub fn literal(number: f32) -> String {
    format!("{number:?}")
}

pub fn pascal_case(key: &str) -> String {
    camel_case(&format!("_{key}"))
}

fn camel_case(key: &str) -> String {
    let mut words = key.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_key_in_a_template_is_an_error() {
        for template in ["{{ gravty }}", "{{ gravty | literal }}", "{% if gravty %}{% endif %}"] {
            assert!(environment().unwrap().render_str(template, ()).is_err(), "{template}");
        }
    }
}
