//! Every command, described once. Dispatch, the footer, the help and the settings file all come
//! from this table.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Control),
    Edit(Edit),
    Editor,
    Metrics,
    Diagnose,
    Blind,
    Mishaps,
    HardestJump,
    Respawn,
    Sticky,
    Select(i32),
    Adjust(i32),
    Fold,
    TypeValue,
    Reset,
    Undo,
    Preset(i32),
    Level(i32),
    Save,
    SaveAs,
    Apply,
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
    FullWindow,
    WholeRoom,
    Find(Scope),
    Learn,
    Help,
    Quit,
    Interrupt,
    Suspend,
    Close,
    Accept,
    Pick(i32),
    Erase,
    EraseAll,
}

/// What a picker lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    Presets,
    Levels,
}

/// The actions that move the box. A direction is -1 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Run(i8),
    Step(i8),
    Jump,
    Hop,
    /// Stops the run, and is down for a move that uses down.
    Stop,
    Up,
    /// A key that is bound to both. It jumps, unless up has a use right now.
    UpOrJump,
    Dash,
    Sprint,
}

/// What the keys do in the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Move([i8; 2]),
    Paint,
    Erase,
    Corner,
    Brush(i8),
    Width(i8),
    Speed(i8),
    Undo,
    Redo,
    PlayHere,
}

/// When a command's keys work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// Always. These keys are reserved.
    Everywhere,
    /// While the lab is asking something.
    Prompt,
    /// In the editor, before the lab's own.
    Editor,
    /// In a picker, before those of a prompt.
    Picker,
    /// At other times. Only these commands can be given other keys.
    Lab,
}

#[derive(Debug)]
pub struct Command {
    pub action: Action,
    /// Its name in the settings file.
    pub name: &'static str,
    pub title: &'static str,
    /// Its default keys, with spaces between.
    pub keys: &'static str,
    /// Whether holding the key does it again and again.
    pub repeats: bool,
}

pub struct Group {
    pub title: &'static str,
    pub context: Context,
    /// The commands of one line of the help stand together.
    pub lines: &'static [&'static [Command]],
}

const fn once(
    action: Action,
    name: &'static str,
    title: &'static str,
    keys: &'static str,
) -> Command {
    Command { action, name, title, keys, repeats: false }
}

const fn repeating(
    action: Action,
    name: &'static str,
    title: &'static str,
    keys: &'static str,
) -> Command {
    Command { repeats: true, ..once(action, name, title, keys) }
}

#[rustfmt::skip]
#[allow(clippy::enum_glob_use, reason = "the table names every variant")]
pub static GROUPS: &[Group] = {
    use self::Edit as Tool;
    use Action::*;
    use Control::*;
    &[
        Group { title: "Play", context: Context::Lab, lines: &[
            &[once(Move(Run(-1)), "left", "run left", "left a"),
              once(Move(Run(1)), "right", "run right", "right d")],
            &[once(Move(Step(-1)), "step_left", "small step left", "shift-left"),
              once(Move(Step(1)), "step_right", "small step right", "shift-right")],
            &[once(Move(Jump), "jump", "jump (or click)", "space up w z")],
            &[once(Move(Hop), "hop", "small jump, or end a jump early", "x")],
            &[once(Move(Stop), "stop", "stop running, or down", "down s")],
            &[once(Move(Up), "up", "climb, or aim up", "up w")],
            &[once(Move(Dash), "dash", "dash", "/ end `")],
            &[once(Move(Sprint), "sprint", "run button", "' delete")],
            &[once(Sticky, "sticky", "keep running until stopped", "t")],
            &[once(Respawn, "respawn", "respawn", "r")],
            &[once(Level(1), "next_level", "next level", "n"),
              once(Level(-1), "previous_level", "previous level", "N")],
            &[once(Find(Scope::Levels), "pick_level", "pick a level", "ctrl-l")],
        ] },
        Group { title: "Tune", context: Context::Lab, lines: &[
            &[repeating(Select(1), "select_next", "next slider", "j"),
              repeating(Select(-1), "select_previous", "previous slider", "k")],
            &[repeating(Adjust(-1), "decrease", "lower the value", "h -"),
              repeating(Adjust(1), "increase", "raise the value", "l + =")],
            &[once(Fold, "fold", "fold this group", "[ ]")],
            &[once(TypeValue, "type_value", "type a value", "enter")],
            &[once(Reset, "reset", "go back to the saved value", "0")],
            &[once(Undo, "undo", "undo", "u")],
            &[once(Preset(1), "next_preset", "next preset", "tab"),
              once(Preset(-1), "previous_preset", "previous preset", "shift-tab")],
            &[once(Find(Scope::Presets), "pick_preset", "pick a preset", "ctrl-p")],
            &[once(Save, "save", "save", "ctrl-s"),
              once(SaveAs, "save_as", "save as new", "ctrl-n")],
            &[once(Apply, "apply", "apply to your game", "ctrl-g")],
        ] },
        Group { title: "Time", context: Context::Lab, lines: &[
            &[once(Pause, "pause", "pause, resume", "p")],
            &[repeating(TickBack, "tick_back", "one tick back", ","),
              repeating(TickForward, "tick_forward", "one tick forward", ".")],
            &[repeating(TakeOff(-1), "previous_take_off", "previous take-off", "<"),
              repeating(TakeOff(1), "next_take_off", "next take-off", ">")],
            &[once(Loop, "loop", "loop from here", "e")],
            &[once(SaveRun, "save_run", "save a recording", "o")],
        ] },
        Group { title: "See", context: Context::Lab, lines: &[
            &[once(Charts, "charts", "charts", "c"),
              once(Euler, "euler", "Euler's jump on the chart", "y")],
            &[once(Arcs, "arcs", "jump arcs", "v")],
            &[once(Diagnose, "diagnose", "diagnose the feel", "ctrl-d")],
            &[once(Timing, "timing", "timing of your presses", "i")],
            &[once(PinGhost, "pin_ghost", "pin a ghost", "b"),
              once(SwapGhost, "swap_ghost", "swap with a ghost", "B")],
            &[once(Blind, "blind", "blind comparison of my tweak and the saved preset", "&")],
            &[once(Mishaps, "mark_mishaps", "mark deaths and missed jumps", "*")],
            &[once(Forgiveness, "forgiveness", "forgiveness off, on", "f")],
            &[once(Reach, "mark_floors", "mark reachable floors", "m")],
            &[once(PlayRoute, "play_route", "play the route to the goal", "g")],
            &[once(HardestJump, "hardest_jump", "go to the hardest jump", "!")],
            &[once(Metrics, "metrics", "metrics: the widest gaps", "%")],
            &[once(Zoom(1), "zoom_1", "zoom 1", "1"),
              once(Zoom(2), "zoom_2", "zoom 2", "2"),
              once(Zoom(3), "zoom_3", "zoom 3", "3")],
            &[once(WholeRoom, "whole_room", "the whole room", "4")],
            &[once(FullWindow, "full_window", "world in the whole window", "ctrl-f")],
        ] },
        Group { title: "Lab", context: Context::Lab, lines: &[
            &[once(Editor, "edit", "edit the level, or play it", "ctrl-e f2")],
            &[once(Find(Scope::Everything), "find", "find anything by name", ":")],
            &[once(Learn, "learn", "start or leave the lesson", "ctrl-t f1")],
            &[once(Help, "help", "help", "?")],
            &[once(Quit, "quit", "quit", "q")],
        ] },
        Group { title: "Editor", context: Context::Editor, lines: &[
            &[repeating(Edit(Tool::Move([-1, 0])), "cursor_left", "cursor left", "left"),
              repeating(Edit(Tool::Move([1, 0])), "cursor_right", "cursor right", "right"),
              repeating(Edit(Tool::Move([0, 1])), "cursor_up", "cursor up", "up"),
              repeating(Edit(Tool::Move([0, -1])), "cursor_down", "cursor down", "down")],
            &[repeating(Edit(Tool::Move([-8, 0])), "cursor_far_left", "far left", "home shift-left"),
              repeating(Edit(Tool::Move([8, 0])), "cursor_far_right", "far right", "end shift-right")],
            &[repeating(Edit(Tool::Move([0, 8])), "cursor_far_up", "far up", "pageup shift-up"),
              repeating(Edit(Tool::Move([0, -8])), "cursor_far_down", "far down", "pagedown shift-down")],
            &[once(Edit(Tool::Paint), "paint", "paint (or drag)", "space")],
            &[once(Edit(Tool::Erase), "rub_out", "erase (or right drag)", "x delete backspace")],
            &[once(Edit(Tool::Corner), "corner", "start a rectangle (or Ctrl-drag)", "v")],
            &[repeating(Edit(Tool::Brush(-1)), "previous_brush", "previous brush", "["),
              repeating(Edit(Tool::Brush(1)), "next_brush", "next brush", "]")],
            &[repeating(Edit(Tool::Width(-1)), "narrower", "narrower platform", "<"),
              repeating(Edit(Tool::Width(1)), "wider", "wider platform", ">")],
            &[repeating(Edit(Tool::Speed(-1)), "slower", "slower platform", "("),
              repeating(Edit(Tool::Speed(1)), "faster", "faster platform", ")")],
            &[repeating(Edit(Tool::Undo), "undo_stroke", "undo a stroke", "u"),
              repeating(Edit(Tool::Redo), "redo_stroke", "redo a stroke", "U ctrl-r ctrl-y")],
            &[once(Edit(Tool::PlayHere), "play_here", "play from the cursor", "enter")],
        ] },
        Group { title: "Always", context: Context::Everywhere, lines: &[
            &[once(Interrupt, "interrupt", "quit", "ctrl-c")],
            &[once(Suspend, "suspend", "suspend", "ctrl-z")],
            &[once(Close, "close", "close", "esc")],
        ] },
        Group { title: "Picking", context: Context::Picker, lines: &[
            &[repeating(Pick(1), "pick_next", "next line", "down tab ctrl-n"),
              repeating(Pick(-1), "pick_previous", "previous line", "up shift-tab ctrl-p")],
            &[repeating(Pick(10), "page_down", "page down", "pagedown"),
              repeating(Pick(-10), "page_up", "page up", "pageup")],
        ] },
        Group { title: "Typing", context: Context::Prompt, lines: &[
            &[once(Accept, "accept", "accept", "enter")],
            // Some terminals send Backspace as 0x08, which is Ctrl-H.
            &[repeating(Erase, "erase", "erase a character", "backspace ctrl-h")],
            &[once(EraseAll, "erase_all", "erase the line", "ctrl-u")],
        ] },
    ]
};

/// The groups of one context.
pub fn groups(context: Context) -> impl Iterator<Item = &'static Group> {
    GROUPS.iter().filter(move |group| group.context == context)
}

/// The commands of one context.
pub fn of(context: Context) -> impl Iterator<Item = &'static Command> {
    groups(context).flat_map(Group::commands)
}

impl Action {
    /// Whether it would change the level or the preset that a step of the lesson has set up.
    pub fn upsets_a_lesson(self) -> bool {
        matches!(
            self,
            Self::Editor
                | Self::Preset(_)
                | Self::Find(_)
                | Self::Fold
                | Self::Diagnose
                | Self::Blind
                | Self::Apply
                | Self::SaveRun
                | Self::PlayRoute
                | Self::HardestJump
        )
    }

    /// Whether it moves the run through time, and so leaves the editor.
    pub fn needs_play(self) -> bool {
        matches!(
            self,
            Self::Pause
                | Self::TickBack
                | Self::TickForward
                | Self::TakeOff(_)
                | Self::Loop
                | Self::PlayRoute
                | Self::HardestJump
                | Self::Respawn
        )
    }
}

impl Group {
    pub fn commands(&self) -> impl Iterator<Item = &'static Command> {
        self.lines.iter().copied().flatten()
    }
}

impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        self.action == other.action
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_names_every_command_that_can_be_bound() {
        let page = include_str!("../../docs/settings.md");
        assert_eq!(
            of(Context::Lab).find(|command| !page.contains(&format!("`{}`", command.name))),
            None
        );
    }
}
