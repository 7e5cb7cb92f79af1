//! The keys in force: the defaults, and the user's own on top.

use super::commands::{self, Action, Command, Context, Control, GROUPS};
use super::key::{Key, physical};
use crate::sim::Release;

#[derive(Clone, Debug, PartialEq)]
pub struct Bindings(Vec<Binding>);

#[derive(Clone, Debug, PartialEq)]
struct Binding {
    key: Key,
    context: Context,
    command: &'static Command,
    /// Whether the user may take the key for another command without rebinding this one.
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
        // A letter also stands for its capital, so a later default on the capital yields too.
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

/// Whether a command that came after the first release has this default key. Such a key yields to a
/// settings file, which may be older than it. A file that takes any other default key is refused.
fn is_a_later_key(name: &str) -> bool {
    let mut later = commands::of(Context::Lab).filter(|command| command.since > Release::First);
    later.any(|command| command.keys.split_whitespace().any(|key| key == name))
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
                        yields: group.context == Context::Lab && is_a_later_key(name),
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
    fn a_later_default_yields_to_the_users_binding() {
        let named = |name| commands::of(Context::Lab).find(|command| command.name == name).unwrap();
        let mut bindings = Bindings::default();
        let key = "f9".parse().unwrap();
        bindings.0.push(Binding {
            key,
            context: Context::Lab,
            command: named("help"),
            yields: true,
        });
        bindings.rebind(named("pause"), &[key]);
        assert_eq!(bindings.clash(named("pause")), None);
        assert_eq!(action(&bindings, "f9"), Some(Action::Pause));
    }
}
