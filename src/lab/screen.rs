//! What the user has chosen to look at, and what the keys are talking to.

use std::time::Duration;

use crossterm::event::MouseButton;

use super::Knob;
use super::editor::{Brush, Editor};
use super::picker::Picker;
use crate::check::Question;
use crate::formats::printable;
use crate::input::Context;
use crate::sim::Tile;
use crate::sim::params::{Group, Move};

/// The most characters that a prompt takes.
const LONGEST_ANSWER: usize = 40;

#[derive(Default)]
pub struct Screen {
    detail: Detail,
    view: View,
    overlay: Option<Overlay>,
    layers: Vec<Layer>,
    selected: Knob,
    /// The groups of sliders that take one line.
    folded: Vec<Group>,
    /// The first row of the panel that shows.
    panel_scroll: usize,
    /// The width of a slider.
    track_cells: usize,
    gesture: Gesture,
    /// The mouse button that began the gesture.
    gesture_button: Option<MouseButton>,
    chase: Option<Chase>,
    editor: Option<Editor>,
    last_brush: Option<Brush>,
}

/// How the lab's parts fit the terminal.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    /// The tiles of the level that show.
    pub tiles: [f32; 2],
    pub panel_scroll: usize,
    /// How many lines of the help or of a diff do not fit.
    pub overflow: usize,
    pub track_cells: usize,
}

/// How much the panels show. A first start shows little, and it only ever grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// The sliders that matter most, and nothing about them.
    Calm,
    /// The same sliders, with what they do and what that comes to.
    Results,
    #[default]
    Everything,
}

/// What fills the world's place on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    World,
    Charts,
    Timing,
    Metrics,
    Diagnosis,
    /// What a blind comparison came to.
    Outcome,
}

/// Something extra that is drawn on a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Arcs,
    Euler,
    Reach,
    /// Where the run died, and where presses were lost.
    Mishaps,
    /// The world hides the panels.
    FullWindow,
    /// It does so too, at a size at which all of the level shows.
    WholeRoom,
}

/// What lies over the lab and gets the keys first. There is at most one.
#[derive(Clone, Debug, PartialEq)]
pub enum Overlay {
    Help(HelpPage),
    Picker(Picker),
    Prompt(Prompt),
    Offer(Offer),
    Preview(Preview),
}

/// The diff for the user's game, or the reasons why there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preview {
    pub lines: Vec<String>,
    pub can_write: bool,
    pub scroll: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HelpPage {
    /// If not, it has only the essentials.
    pub has_every_key: bool,
    pub scroll: usize,
}

/// Something that one key accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    /// A way out for a keyboard on which `letter` was pressed, and which may have no `q`.
    Quit { letter: char },
    /// To end a blind comparison before its last round.
    EndBlind,
    /// To bring back the tweaks of a lab that was killed. They are tables as in a presets file.
    Restore(String),
    /// To start with a preset that has just been saved.
    StartWith(String),
    /// The question of an unsure room, which has a key for each answer.
    Question(Question),
    /// The level needs moves that are off. It names `preset`, and without one they can be turned on.
    Moves { missing: Vec<Move>, preset: Option<String> },
}

/// A line that the user is typing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub purpose: Purpose,
    pub text: String,
    /// Why the text was refused, until it is changed.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Value(Knob),
    PresetName,
}

/// The pointer, while the right button makes the box run to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chase {
    /// In tiles from the left of the view.
    pub across: f32,
    /// The way that the box was last told to run.
    pub direction: i8,
}

/// What a held button or key is in the middle of.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Gesture {
    #[default]
    None,
    Slide {
        /// The whole drag is one step to undo.
        has_changed: bool,
    },
    Paint {
        brush: Brush,
        has_changed: bool,
    },
    /// Dragging out a rectangle, or a platform's way.
    Outline(Brush),
    Scrub {
        column: u16,
        tick: usize,
    },
    Rewind {
        since: Duration,
        latest: Duration,
    },
}

impl Screen {
    pub fn view(&self) -> View {
        self.view
    }

    pub fn detail(&self) -> Detail {
        self.detail
    }

    pub(super) fn start_calm(&mut self) {
        self.detail = Detail::Calm;
    }

    pub(super) fn reveal(&mut self, detail: Detail) {
        self.detail = self.detail.max(detail);
    }

    pub fn overlay(&self) -> Option<&Overlay> {
        self.overlay.as_ref()
    }

    /// Whether the help, a picker or a diff lies over the panels.
    pub fn is_covered(&self) -> bool {
        matches!(self.overlay, Some(Overlay::Help(_) | Overlay::Picker(_) | Overlay::Preview(_)))
    }

    pub fn shows(&self, layer: Layer) -> bool {
        self.layers.contains(&layer)
    }

    pub fn selected(&self) -> Knob {
        self.selected
    }

    pub fn panel_scroll(&self) -> usize {
        self.panel_scroll
    }

    /// Where keys are looked up, in order.
    pub(super) fn contexts(&self) -> &'static [Context] {
        match self.overlay {
            None if self.editor.is_some() => &[Context::Everywhere, Context::Editor, Context::Lab],
            None | Some(Overlay::Help(_)) => &[Context::Everywhere, Context::Lab],
            Some(Overlay::Picker(_)) => &[Context::Everywhere, Context::Picker, Context::Prompt],
            Some(Overlay::Prompt(_)) => &[Context::Everywhere, Context::Prompt],
            Some(Overlay::Offer(_) | Overlay::Preview(_)) => {
                &[Context::Everywhere, Context::Prompt, Context::Lab]
            }
        }
    }

    pub(super) fn open(&mut self, overlay: Overlay) {
        self.overlay = Some(overlay);
    }

    pub(super) fn take_overlay(&mut self) -> Option<Overlay> {
        self.overlay.take()
    }

    /// Changes the line that is being typed, and says whether there is one.
    fn type_in(&mut self, change: impl FnOnce(&mut String)) -> bool {
        match &mut self.overlay {
            Some(Overlay::Prompt(prompt)) => {
                change(&mut prompt.text);
                prompt.error = None;
            }
            Some(Overlay::Picker(picker)) => picker.search(change),
            _ => return false,
        }
        true
    }

    /// Types as much of the first line of `text` as there is room for. Says whether anything is asked.
    pub(super) fn insert(&mut self, text: &str) -> bool {
        self.type_in(|line| {
            let room = LONGEST_ANSWER.saturating_sub(line.chars().count());
            line.extend(printable(text.lines().next().unwrap_or_default()).chars().take(room));
        })
    }

    pub(super) fn erase(&mut self, characters: usize) {
        self.type_in(|line| {
            let kept = line.chars().count().saturating_sub(characters);
            *line = line.chars().take(kept).collect();
        });
    }

    pub(super) fn picker(&mut self) -> Option<&mut Picker> {
        if let Some(Overlay::Picker(picker)) = &mut self.overlay { Some(picker) } else { None }
    }

    pub(super) fn show(&mut self, view: View) {
        self.view = view;
        self.overlay = None;
    }

    /// Shows `view`, or the world if `view` is what shows now.
    pub(super) fn toggle_view(&mut self, view: View) {
        let is_showing = self.view == view && self.overlay.is_none();
        self.show(if is_showing { View::World } else { view });
    }

    pub(super) fn set_layer(&mut self, layer: Layer, is_on: bool) {
        self.layers.retain(|&shown| shown != layer);
        self.layers.extend(is_on.then_some(layer));
    }

    pub(super) fn show_panels(&mut self) {
        self.layers.retain(|layer| !matches!(layer, Layer::FullWindow | Layer::WholeRoom));
    }

    pub(super) fn toggle_layer(&mut self, layer: Layer) {
        self.set_layer(layer, !self.shows(layer));
    }

    pub(super) fn select(&mut self, knob: Knob) {
        self.selected = knob;
        self.reveal(if knob.matters_most() { Detail::Results } else { Detail::Everything });
    }

    pub fn is_folded(&self, group: Group) -> bool {
        self.folded.contains(&group)
    }

    pub(super) fn set_folded(&mut self, group: Group, is_folded: bool) {
        self.folded.retain(|&folded| folded != group);
        self.folded.extend(is_folded.then_some(group));
    }

    /// Says whether there is an overlay that scrolls.
    pub(super) fn scroll_overlay(&mut self, steps: i32) -> bool {
        match &mut self.overlay {
            Some(
                Overlay::Help(HelpPage { scroll, .. }) | Overlay::Preview(Preview { scroll, .. }),
            ) => {
                *scroll = scroll.saturating_add_signed(steps as isize);
            }
            Some(Overlay::Picker(picker)) => picker.step(steps),
            _ => return false,
        }
        true
    }

    pub(super) fn fit(&mut self, Fit { panel_scroll, overflow, track_cells, .. }: Fit) {
        self.track_cells = track_cells;
        self.panel_scroll = panel_scroll;
        if let Some(
            Overlay::Help(HelpPage { scroll, .. }) | Overlay::Preview(Preview { scroll, .. }),
        ) = &mut self.overlay
        {
            *scroll = overflow.min(*scroll);
        }
    }

    pub(super) fn track_cells(&self) -> usize {
        self.track_cells
    }

    pub(super) fn editing(&self) -> Option<&Editor> {
        self.editor.as_ref()
    }

    pub(super) fn editor(&mut self) -> Option<&mut Editor> {
        self.editor.as_mut()
    }

    pub(super) fn last_brush(&self) -> Brush {
        self.last_brush.unwrap_or(Brush::Tile(Tile::Solid))
    }

    pub(super) fn open_editor(&mut self, editor: Editor) {
        self.show(View::World);
        self.editor = Some(editor);
    }

    pub(super) fn close_editor(&mut self) -> Option<Editor> {
        let editor = self.editor.take()?;
        self.last_brush = Some(editor.brush());
        self.gesture = Gesture::None;
        Some(editor)
    }

    pub(super) fn chase(&self) -> Option<Chase> {
        self.chase
    }

    pub(super) fn set_chase(&mut self, chase: Option<Chase>) {
        self.chase = chase;
    }

    pub(super) fn gesture(&self) -> Gesture {
        self.gesture
    }

    pub(super) fn set_gesture(&mut self, gesture: Gesture) {
        self.gesture = gesture;
    }

    /// The mouse button that is in the middle of a drag.
    pub(super) fn dragging_button(&self) -> Option<MouseButton> {
        let is_a_drag = !matches!(self.gesture, Gesture::None | Gesture::Rewind { .. });
        self.gesture_button.filter(|_| is_a_drag)
    }

    pub(super) fn set_gesture_button(&mut self, button: MouseButton) {
        self.gesture_button = Some(button);
    }

    /// Makes the rest of any drag a step of its own to undo, since the history has changed under it.
    pub(super) fn split_drag(&mut self) {
        if let Gesture::Slide { has_changed } | Gesture::Paint { has_changed, .. } =
            &mut self.gesture
        {
            *has_changed = false;
        }
    }
}

impl Prompt {
    pub(super) fn new(purpose: Purpose) -> Self {
        Self { purpose, text: String::new(), error: None }
    }
}
