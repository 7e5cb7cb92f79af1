//! The keys in force: the defaults, and the user's own on top.

use super::commands::{Action, Command, Context, Control, GROUPS};
use super::key::{Key, physical};

#[derive(Clone, Debug, PartialEq)]
pub struct Bindings(Vec<Binding>);

#[derive(Clone, Debug, PartialEq)]
struct Binding {
    key: Key,
    context: Context,
    command: &'static Command,
    /// Whether it is a default key, which the user may take for another command.
    yields: bool,
}

impl Bindings {
    /// What `key` does in the first of `contexts` that has it.
    pub fn command(&self, contexts: &[Context], key: Key) -> Option<&'static Command> {
        self.find(contexts, key).map(|binding| binding.command)
    }

    /// How `key` moves the box, if it does.
    pub fn control(&self, contexts: &[Context], key: Key) -> Option<Control> {
        let found = self.find(contexts, key)?;
        let Action::Move(control) = found.command.action else { return None };
        let is_shared = self
            .0
            .iter()
            .any(|other| other.key == found.key && can_share(other.command, found.command));
        Some(if is_shared { Control::UpOrJump } else { control })
    }

    fn find(&self, contexts: &[Context], key: Key) -> Option<&Binding> {
        let in_context = |context: Context, key: Key| {
            self.0.iter().find(|binding| binding.key == key && binding.context == context)
        };
        let bound = |key| contexts.iter().find_map(|&context| in_context(context, key));
        // Shift or Caps Lock must not stop a letter that has no capital meaning of its own.
        bound(key).or_else(|| bound(Key { code: physical(key.code), ..key }))
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = Key> {
        let bindings = self.0.iter().filter(move |binding| binding.command.action == action);
        bindings.map(|binding| binding.key)
    }

    /// The main key of `action`, for a sentence on screen.
    pub fn name(&self, action: Action) -> String {
        self.keys(action).next().map_or_else(|| "(no key)".to_owned(), |key| key.to_string())
    }

    /// Gives `command` these keys in place of its own.
    pub fn rebind(&mut self, command: &'static Command, keys: &[Key]) {
        // A letter also stands for its capital, so a default on the capital yields too.
        let is_taken = |key: Key| {
            keys.contains(&key) || keys.contains(&Key { code: physical(key.code), ..key })
        };
        self.0.retain(|binding| {
            let gives_way =
                binding.yields && is_taken(binding.key) && !can_share(binding.command, command);
            binding.command != command && !gives_way
        });
        let bind = |&key| Binding { key, context: Context::Lab, command, yields: false };
        self.0.extend(keys.iter().map(bind));
    }

    /// Says what else one of the keys of `command` does, if anything.
    pub fn clash(&self, command: &Command) -> Option<String> {
        let name = command.name;
        self.keys(command.action).find_map(|key| {
            let mut others = self.0.iter().filter(|other| {
                other.key == key && other.command != command && !can_share(other.command, command)
            });
            others.find_map(|other| match other.context {
                Context::Everywhere => {
                    Some(format!("{key} cannot be bound to `{name}`: it is reserved"))
                }
                Context::Lab => Some(format!(
                    "`{key}` is bound to both `{name}` and `{}`; give one of them another key",
                    other.command.name
                )),
                Context::Prompt | Context::Picker | Context::Editor => None,
            })
        })
    }
}

/// One key may be both jump and up.
fn can_share(a: &Command, b: &Command) -> bool {
    let pair = [Control::Jump, Control::Up].map(Action::Move);
    a != b && pair.contains(&a.action) && pair.contains(&b.action)
}

impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Vec::new();
        for group in GROUPS {
            for command in group.commands() {
                for name in command.keys.split_whitespace() {
                    bindings.push(Binding {
                        key: name.parse().expect("the default keys are valid"),
                        context: group.context,
                        command,
                        yields: group.context == Context::Lab,
                    });
                }
            }
        }
        Self(bindings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::commands;

    fn action(bindings: &Bindings, key: &str) -> Option<Action> {
        bindings.command(&[Context::Lab], key.parse().unwrap()).map(|command| command.action)
    }

    #[test]
    fn no_default_keys_clash() {
        let bindings = Bindings::default();
        assert_eq!(commands::of(Context::Lab).find_map(|command| bindings.clash(command)), None);
    }

    #[test]
    fn a_capital_falls_back_to_its_letter_unless_it_is_bound() {
        let action = |key| action(&Bindings::default(), key);
        assert_eq!(action("D"), Some(Action::Move(Control::Run(1))));
        assert_eq!(action("shift-n"), Some(Action::Level(-1)));
        assert_eq!(action("Ctrl+S"), Some(Action::Save));
        assert_eq!(action("alt-q"), None);
    }

    #[test]
    fn a_default_key_yields_to_the_users_binding() {
        let pause = commands::of(Context::Lab).find(|command| command.name == "pause").unwrap();
        let mut bindings = Bindings::default();
        bindings.rebind(pause, &["j".parse().unwrap()]);
        assert_eq!(bindings.clash(pause), None);
        assert_eq!(action(&bindings, "j"), Some(Action::Pause));
    }
}
