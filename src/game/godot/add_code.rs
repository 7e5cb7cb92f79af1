//! Putting snippets into a player's `GDScript`, with its own names and indentation.

use std::ops::Range;

use serde_json::json;

use super::candidates::used_by;
use super::{Engine, Player, Setup};
use crate::analysis::capture::bench::Subject;
use crate::analysis::capture::course::Course;
use crate::formats::names::numbered;
use crate::formats::{extension, quoted};
use crate::game::Source;
use crate::game::code::tokens::{Kind, Language, Token};
use crate::game::code::{indentation, replaced};
use crate::game::links::Links;
use crate::game::patch::Patch;
use crate::game::snippets::{Dialect, Snippet, constants, mentions};
use crate::sim::Params;

/// How the added lines get the game's take-off speed and gravity. Each is tried until one is proved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// By the game's own expressions.
    Own,
    /// The same, in a game whose gravity acts after its jump.
    OwnThenGravity,
    /// By constants that come with the lines.
    Constants,
}

/// The player's scripts.
pub struct Scripts {
    all: Vec<Source>,
    /// The index of the body's script, or of its base that moves the body.
    body: usize,
    /// The action that jumps, in quotes.
    action: Option<String>,
    /// The calls of `move_and_slide` that moved the player on the course, each by its [`mark`].
    calls_in_use: Vec<String>,
}

/// A call of `move_and_slide`.
struct Move<'a> {
    /// The start of its line.
    line: Range<usize>,
    /// Its indentation, and whatever it is called on.
    lead: [&'a str; 2],
}

impl Wording {
    pub const ALL: [Self; 3] = [Self::Own, Self::OwnThenGravity, Self::Constants];
}

impl Scripts {
    pub fn of(engine: &dyn Engine, player: &mut Player, params: Params) -> anyhow::Result<Self> {
        let used = used_by(player)?;
        let read = used.own.iter().filter_map(|path| engine.read(path));
        let all: Vec<_> = read.filter(|source| extension(&source.path) == "gd").collect();
        let index_of =
            |path: &String| all.iter().position(|source| engine.resource(&source.path) == *path);
        let of_body: Vec<_> = used.body_scripts.iter().filter_map(index_of).collect();
        let moving = of_body.iter().rfind(|&&index| !moves(&all[index]).is_empty());
        let body = *moving
            .or(of_body.first())
            .ok_or_else(|| anyhow::anyhow!("the player's body has no GDScript file"))?;
        let calls_in_use = calls_in_use(engine, &player.setup, &all, params)?;
        anyhow::ensure!(!calls_in_use.is_empty(), "the player never moves by move_and_slide()");
        Ok(Self { action: jump_action(&player.setup, &all), all, body, calls_in_use })
    }

    /// `patch`, with a function for each snippet, and a call of it before each `move_and_slide()` that
    /// the course uses. One for a ladder, or for another body, is left as it is.
    pub fn add(
        &self,
        patch: &Patch,
        snippets: &[&Snippet],
        wanted: &Params,
        links: &Links,
        wording: Wording,
    ) -> Result<Patch, String> {
        let body = patch.applied_to(&self.all[self.body]);
        let taken: Vec<_> = self.all.iter().map(|source| source.text.clone()).collect();
        let free = |name: &str| {
            numbered(name, '_').find(|name| !mentions(&taken, name)).unwrap_or_default()
        };
        let variables =
            snippets.iter().flat_map(|snippet| snippet.variables).map(|name| (*name, 0.0));
        let declared: Vec<_> =
            constants(wanted, links.pixels_per_tile).into_iter().chain(variables).collect();
        let mut words = self.own_words(&body, links, wording, &free);
        words.extend(declared.iter().map(|(name, _)| (*name, free(name))));
        let indent = body
            .text
            .lines()
            .map(|line| indentation(line, 0))
            .find(|indent| !indent.is_empty())
            .unwrap_or("\t");
        let dialect = Dialect { language: Language::GdScript, indent, words };

        let mut functions = Vec::new();
        let mut calls = Vec::new();
        for snippet in snippets {
            let mut statements = dialect.statements(snippet);
            if ["pressed", "held", "released"].iter().any(|word| mentions(&statements, word)) {
                return Err(
                    "the player jumps by a key that has no action in the input map".to_owned()
                );
            }
            if mentions(&statements, "delta") {
                statements
                    .insert(0, "var delta: float = get_physics_process_delta_time()".to_owned());
            }
            let name = free(&format!("apply_{}", snippet.name));
            functions.extend([String::new(), String::new(), format!("func {name}() -> void:")]);
            functions.extend(statements.iter().map(|line| format!("{indent}{line}")));
            calls.push(name);
        }
        let used = declared
            .iter()
            .map(|(name, value)| (free(name), *value))
            .filter(|(name, _)| mentions(&functions, name));
        let declarations: Vec<_> =
            used.map(|(name, value)| dialect.declaration(&name, value)).collect();

        let mut patch = patch.clone();
        for (index, old) in self.all.iter().enumerate() {
            let source = patch.applied_to(old);
            let line_end = if source.text.contains("\r\n") { "\r\n" } else { "\n" };
            let block =
                |rows: &[String]| rows.iter().flat_map(|line| [line, line_end]).collect::<String>();
            let mut edits = Vec::new();
            for (nth, call) in moves(&source).into_iter().enumerate() {
                if self.calls_in_use.contains(&mark(index, nth)) {
                    let lead = call.lead.concat();
                    let calls: Vec<_> =
                        calls.iter().map(|name| format!("{lead}{name}()")).collect();
                    edits.push((call.line, block(&calls)));
                }
            }
            if index == self.body {
                let end = source.text.len();
                let last_line_end = if source.text.ends_with('\n') { "" } else { line_end };
                edits.push((after_declarations(&source), block(&declarations)));
                edits.push((end..end, last_line_end.to_owned() + &block(&functions)));
            }
            if !edits.is_empty() {
                patch.set(old, replaced(&source.text, edits));
            }
        }
        Ok(patch)
    }

    fn own_words(
        &self,
        body: &Source,
        links: &Links,
        wording: Wording,
        free: &dyn Fn(&str) -> String,
    ) -> Vec<(&'static str, String)> {
        let mut words = Vec::from(
            [
                ("vx", "velocity.x"),
                ("vy", "velocity.y"),
                ("on_floor", "is_on_floor()"),
                ("on_wall", "is_on_wall()"),
            ]
            .map(|(word, text)| (word, text.to_owned())),
        );
        for (word, call) in
            [("pressed", "just_pressed"), ("held", "pressed"), ("released", "just_released")]
        {
            words.extend(
                self.action
                    .as_ref()
                    .map(|action| (word, format!("Input.is_action_{call}({action})"))),
            );
        }
        // The jump is the assignment that uses a number which was proved to move the jump.
        let moves_jump =
            |index: usize| links.moved_by(index).iter().any(|param| param.key == "jump_height");
        let of_jump: Vec<_> = links
            .numbers()
            .enumerate()
            .filter(|(index, _)| moves_jump(*index))
            .map(|(_, link)| &link.place.name)
            .collect();
        let is_own = wording != Wording::Constants;
        let jumps = assigned(body, "velocity.y", "=");
        let is_linked = |value: &&&str| of_jump.iter().any(|name| value.contains(name.as_str()));
        let jump = jumps.iter().filter(is_linked).min_by_key(|value| value.len());
        let jump = jump
            .or(jumps.iter().find(|value| value.to_lowercase().contains("jump")))
            .filter(|_| is_own);
        let jump = jump.map_or_else(|| format!("-{}", free("TAKE_OFF_SPEED")), ToString::to_string);

        let vector = assigned(body, "velocity", "+=")
            .first()
            .filter(|value| value.starts_with("get_gravity()"))
            .map(|value| value.replacen("()", "().y", 1));
        let pull = assigned(body, "velocity.y", "+=")
            .first()
            .map(ToString::to_string)
            .or(vector)
            .filter(|_| is_own);
        let pull = pull.map_or_else(
            || format!("{} * delta", free("RISE_GRAVITY")),
            |pull| as_term(pull.replace("_delta", "delta")),
        );
        let jump = if wording == Wording::OwnThenGravity {
            format!("({jump} + {pull})")
        } else {
            as_term(jump)
        };
        words.extend([("JUMP", jump), ("PULL", pull)]);
        words
    }
}

/// An expression that can stand in a product.
fn as_term(expression: String) -> String {
    if [" + ", " - ", " if "].iter().any(|sign| expression.contains(sign)) {
        format!("({expression})")
    } else {
        expression
    }
}

fn moves(source: &Source) -> Vec<Move<'_>> {
    const NAME: &str = "move_and_slide";
    let is_call = |token: &Token| token.kind == Kind::Word && token.names().last() == Some(NAME);
    let call = |token: Token| {
        let line = line_start(&source.text, token.start);
        let before = &source.text[line.start..token.end() - NAME.len()];
        let body = before.rsplit([' ', '\t', '=']).next().unwrap_or_default();
        Move { line, lead: [indentation(&source.text, token.start), body] }
    };
    source.tokens().into_iter().filter(is_call).map(call).collect()
}

/// A name for one call of `move_and_slide` in one script.
fn mark(script: usize, nth: usize) -> String {
    format!("feellab_call_{script}_{nth}")
}

/// Has each call leave its mark on the body that it moves, plays the course, and reads the player's marks.
fn calls_in_use(
    engine: &dyn Engine,
    setup: &Setup,
    scripts: &[Source],
    params: Params,
) -> anyhow::Result<Vec<String>> {
    let marked = |(index, source): (usize, &Source)| {
        let marks = moves(source).into_iter().enumerate().map(|(nth, call)| {
            let lead = call.lead.concat();
            (call.line, format!("{lead}set_meta(\"{}\", true)\n", mark(index, nth)))
        });
        Source { path: source.path.clone(), text: replaced(&source.text, marks.collect()) }
    };
    let edits = scripts.iter().enumerate().map(marked).collect();
    let mut player = Player::new(engine, setup.clone(), edits);
    player.play(&Course::of(params).trials())?;
    player.ask(&json!({ "do": "list_marks" }))
}

/// The right side of each statement that starts with this target and sign.
fn assigned<'a>(source: &'a Source, target: &str, sign: &str) -> Vec<&'a str> {
    let tokens = source.tokens();
    let value = |line: &[Token]| {
        let start = line.windows(2).position(|pair| pair[0].is(target) && pair[1].is(sign))?;
        Some(&source.text[line.get(start + 2)?.start..line.last()?.end()])
    };
    tokens.split(|token| token.kind == Kind::LineEnd).filter_map(value).collect()
}

fn line_start(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    start..start
}

/// The start of the line after the last one with code, before the first function and its annotations.
fn after_declarations(source: &Source) -> Range<usize> {
    let tokens = source.tokens();
    let lines =
        tokens.split_inclusive(|token| token.kind == Kind::LineEnd).filter(|line| line.len() > 1);
    let is_function = |line: &[Token]| {
        line.iter().take(2).any(|token| token.is("func"))
            && indentation(&source.text, line[0].start).is_empty()
    };
    let declarations = lines.take_while(|line| !is_function(line));
    let declares = |line: &&[Token]| !line[0].is("@") || line.iter().any(|token| token.is("var"));
    let end = declarations.filter(declares).last().and_then(<[Token]>::last).map_or(0, Token::end);
    end..end
}

/// Of the actions on the jump key, the one that the scripts use.
fn jump_action(setup: &Setup, scripts: &[Source]) -> Option<String> {
    let key = setup.keys.get("jump")?;
    let on_key = setup.actions.iter().filter(|action| action.keys.contains(key));
    let names = on_key.map(|action| quoted(&action.name));
    let used = names.filter(|name| scripts.iter().any(|source| source.text.contains(name)));
    used.min_by_key(|name| name.starts_with("\"ui_"))
}
