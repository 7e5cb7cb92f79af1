//! What each key does. One table drives dispatch, the footer, the help and the settings file.

use crossterm::event::KeyCode;

use super::key::{Key, physical};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Control),
    Respawn,
    Sticky,
    Select(i32),
    Adjust(i32),
    TypeValue,
    Reset,
    Undo,
    Preset(i32),
    Level(i32),
    Save,
    SaveAs,
    Pause,
    TickForward,
    TickBack,
    TakeOff(i32),
    Loop,
    SaveRun,
    Charts,
    Euler,
    Arcs,
    Timing,
    PinGhost,
    SwapGhost,
    Forgiveness,
    Reach,
    PlayRoute,
    Zoom(u8),
    Help,
    Quit,
}

/// The actions that move the box. A direction is -1 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Run(i8),
    Step(i8),
    Jump,
    Hop,
    Stop,
}

/// One line of the help.
pub struct Row {
    pub group: &'static str,
    pub help: &'static str,
    /// Each action with its name in the settings file and its default keys.
    pub actions: &'static [(Action, &'static str, &'static str)],
}

const fn row(
    group: &'static str,
    help: &'static str,
    actions: &'static [(Action, &'static str, &'static str)],
) -> Row {
    Row { group, help, actions }
}

#[rustfmt::skip]
pub static TABLE: &[Row] = {
    use Action::{
        Adjust, Arcs, Charts, Euler, Forgiveness, Help, Level, Loop, Move, Pause, PinGhost, PlayRoute, Preset, Quit, Reach, Reset,
        Respawn, Save, SaveAs, SaveRun, Select, Sticky, SwapGhost, TakeOff, TickBack, TickForward, Timing,
        TypeValue, Undo, Zoom,
    };
    use Control::{Hop, Jump, Run, Step, Stop};
    &[
        row("Play", "run", &[(Move(Run(-1)), "left", "left a"), (Move(Run(1)), "right", "right d")]),
        row("Play", "small step", &[(Move(Step(-1)), "step_left", "shift-left"), (Move(Step(1)), "step_right", "shift-right")]),
        row("Play", "jump (or click)", &[(Move(Jump), "jump", "space up w z")]),
        row("Play", "hop; cut a jump", &[(Move(Hop), "hop", "x")]),
        row("Play", "stop running", &[(Move(Stop), "stop", "down s")]),
        row("Play", "sticky running", &[(Sticky, "sticky", "t")]),
        row("Play", "respawn", &[(Respawn, "respawn", "r")]),
        row("Play", "next, previous level", &[(Level(1), "next_level", "n"), (Level(-1), "previous_level", "N")]),
        row("Tune", "select a parameter", &[(Select(1), "select_next", "j"), (Select(-1), "select_previous", "k")]),
        row("Tune", "adjust it (or drag)", &[(Adjust(-1), "decrease", "h -"), (Adjust(1), "increase", "l + =")]),
        row("Tune", "type a value", &[(TypeValue, "type_value", "enter")]),
        row("Tune", "reset to the file", &[(Reset, "reset", "0")]),
        row("Tune", "undo", &[(Undo, "undo", "u")]),
        row("Tune", "next, previous preset", &[(Preset(1), "next_preset", "tab"), (Preset(-1), "previous_preset", "shift-tab")]),
        row("Tune", "save; as a new preset", &[(Save, "save", "ctrl-s"), (SaveAs, "save_as", "ctrl-n")]),
        row("Time", "pause, resume", &[(Pause, "pause", "p")]),
        row("Time", "one tick back, forward", &[(TickBack, "tick_back", ","), (TickForward, "tick_forward", ".")]),
        row("Time", "previous, next take-off", &[(TakeOff(-1), "previous_take_off", "<"), (TakeOff(1), "next_take_off", ">")]),
        row("Time", "loop from here", &[(Loop, "loop", "e")]),
        row("Time", "save the run", &[(SaveRun, "save_run", "o")]),
        row("See", "charts; Euler's arc on them", &[(Charts, "charts", "c"), (Euler, "euler", "y")]),
        row("See", "jump arcs", &[(Arcs, "arcs", "v")]),
        row("See", "timing of your presses", &[(Timing, "timing", "i")]),
        row("See", "pin a ghost; swap with it", &[(PinGhost, "pin_ghost", "b"), (SwapGhost, "swap_ghost", "B")]),
        row("See", "forgiveness off, on", &[(Forgiveness, "forgiveness", "f")]),
        row("See", "mark reachable floors", &[(Reach, "mark_floors", "m")]),
        row("See", "play the route to the goal", &[(PlayRoute, "play_route", "g")]),
        row("See", "zoom", &[(Zoom(1), "zoom_1", "1"), (Zoom(2), "zoom_2", "2"), (Zoom(3), "zoom_3", "3")]),
        row("Lab", "help", &[(Help, "help", "?")]),
        row("Lab", "quit", &[(Quit, "quit", "q")]),
    ]
};

pub const INTERRUPT: Key = Key::ctrl('c');
pub const SUSPEND: Key = Key::ctrl('z');

/// The keys in force.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings(Vec<(Key, Action)>);

impl Bindings {
    pub fn action(&self, key: Key) -> Option<Action> {
        let bound = |key| self.0.iter().find(|(bound, _)| *bound == key).map(|&(_, action)| action);
        // Shift or Caps Lock must not stop a letter that has no capital meaning of its own.
        bound(key).or_else(|| bound(Key { code: physical(key.code), ..key }))
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = Key> {
        self.0.iter().filter(move |(_, bound)| *bound == action).map(|&(key, _)| key)
    }

    /// The main key of `action`, for a sentence on screen.
    pub fn name(&self, action: Action) -> String {
        self.keys(action).next().map_or_else(|| "(no key)".to_owned(), |key| key.to_string())
    }

    /// Gives `action` these keys in place of its own.
    pub fn rebind(&mut self, action: Action, keys: &[Key]) {
        self.0.retain(|(_, bound)| *bound != action);
        self.0.extend(keys.iter().map(|&key| (key, action)));
    }

    /// Says what else one of the keys of `action` does, if anything.
    pub fn clash(&self, action: Action) -> Option<String> {
        self.keys(action).find_map(|key| {
            if [INTERRUPT, SUSPEND].contains(&key) || key.code == KeyCode::Esc {
                return Some(format!(
                    "{key} cannot be bound to `{}`: it is reserved",
                    name_of(action)
                ));
            }
            let (_, other) =
                self.0.iter().find(|(bound, other)| *bound == key && *other != action)?;
            let (action, other) = (name_of(action), name_of(*other));
            Some(format!(
                "`{key}` is bound to both `{action}` and `{other}`; give one of them another key"
            ))
        })
    }
}

/// Every action with its name in the settings file and its default keys.
pub fn actions() -> impl Iterator<Item = (Action, &'static str, &'static str)> {
    TABLE.iter().flat_map(|row| row.actions).copied()
}

fn name_of(action: Action) -> &'static str {
    actions().find(|known| known.0 == action).map_or("", |known| known.1)
}

impl Default for Bindings {
    fn default() -> Self {
        let bind = |(action, _, keys): (_, _, &'static str)| {
            keys.split(' ')
                .map(move |key| (key.parse().expect("the default keys are valid"), action))
        };
        Self(actions().flat_map(bind).collect())
    }
}

impl Action {
    pub fn control(self) -> Option<Control> {
        if let Self::Move(control) = self { Some(control) } else { None }
    }

    /// Whether holding the key should do it again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Select(_)
                | Self::Adjust(_)
                | Self::TickForward
                | Self::TickBack
                | Self::TakeOff(_)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_default_keys_clash() {
        let bindings = Bindings::default();
        assert_eq!(actions().find_map(|(action, ..)| bindings.clash(action)), None);
    }

    #[test]
    fn the_manual_names_every_action() {
        let page = include_str!("../../docs/settings.md");
        assert_eq!(actions().find(|(_, name, _)| !page.contains(&format!("`{name}`"))), None);
    }

    #[test]
    fn a_capital_falls_back_to_its_letter_unless_it_is_bound() {
        let action = |key: &str| Bindings::default().action(key.parse().unwrap());
        assert_eq!(action("D"), Some(Action::Move(Control::Run(1))));
        assert_eq!(action("shift-n"), Some(Action::Level(-1)));
        assert_eq!(action("Ctrl+S"), Some(Action::Save));
        assert_eq!(action("alt-q"), None);
    }
}
