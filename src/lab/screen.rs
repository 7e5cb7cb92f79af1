//! The state of the user interface: the main view, the open overlay, the selected slider and the display
//! options.

use super::picker::Picker;
use super::{HelpPage, Offer, Overlay, Play, Slider};
use crate::check::Question;
use crate::formats::printable;
use crate::input::{Action, Context};
use crate::sim::params::Group;

/// The most characters that the user can type into a prompt.
const LONGEST_ANSWER: usize = 40;

#[derive(Default)]
pub struct Screen {
    detail: Detail,
    view: View,
    overlay: Option<Overlay>,
    layers: Vec<Layer>,
    selected: Slider,
    /// The groups of sliders that are folded to one line.
    folded: Vec<Group>,
    /// The net number of steps that the user has scrolled in the help or in a diff. Down is positive.
    scrolled: i32,
}

/// How much the panels show. A new user sees little at first, and more is revealed as they explore.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Only the main sliders.
    Calm,
    /// The main sliders, their descriptions and the measured results.
    Results,
    #[default]
    Everything,
}

/// What fills the largest part of the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    World,
    Charts,
    Timing,
    Metrics,
    Diagnosis,
    /// The result of a blind comparison.
    Outcome,
}

/// A display option that the user can turn on and off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Arcs,
    Euler,
    Reach,
    /// Marks where the player died, and where a press of jump did nothing.
    Mishaps,
    /// Hides the panels, so that the level fills the window.
    FullWindow,
    /// Hides the panels, and zooms out until the whole level is visible.
    WholeRoom,
}

impl Screen {
    pub fn view(&self) -> View {
        self.view
    }

    pub fn detail(&self) -> Detail {
        self.detail
    }

    pub fn is_calm(&self) -> bool {
        self.detail == Detail::Calm
    }

    pub fn shows(&self, layer: Layer) -> bool {
        self.layers.contains(&layer)
    }

    pub fn selected(&self) -> Slider {
        self.selected
    }

    pub fn is_folded(&self, group: Group) -> bool {
        self.folded.contains(&group)
    }

    /// Performs `action` if it changes only the display. Returns false for any other action.
    pub(super) fn act(&mut self, action: Action, play: &mut Play) -> bool {
        match action {
            Action::Charts => self.toggle_view(View::Charts),
            Action::Timing => self.toggle_view(View::Timing),
            Action::Metrics => self.toggle_view(View::Metrics),
            Action::Diagnose => self.toggle_view(View::Diagnosis),
            Action::Arcs => _ = self.toggle_layer(Layer::Arcs),
            Action::Euler => {
                let is_showing = self.view == View::Charts && self.shows(Layer::Euler);
                self.set_layer(Layer::Euler, !is_showing);
                self.show(View::Charts);
            }
            Action::Reach => play.say(if self.toggle_layer(Layer::Reach) {
                "Floors are marked: ✓ reachable, × no route found, ? the search gave up"
            } else {
                "Floors are no longer marked"
            }),
            Action::Mishaps => play.say(if self.toggle_layer(Layer::Mishaps) {
                "† marks where you died, and ! where a press of jump did nothing"
            } else {
                "Deaths and failed jump presses are no longer marked"
            }),
            Action::FullWindow | Action::WholeRoom => {
                let layer =
                    if action == Action::FullWindow { Layer::FullWindow } else { Layer::WholeRoom };
                let was_on = self.shows(layer);
                self.show_panels();
                self.set_layer(layer, !was_on);
                self.show(View::World);
                if !was_on {
                    play.say(format!(
                        "Press {} again to get the panels back",
                        play.key_for(action)
                    ));
                }
            }
            Action::Fold => self.fold(self.selected.group()),
            Action::TypeValue if self.is_covered() => {
                let is_short = self.overlay == Some(Overlay::Help(HelpPage::Essentials));
                self.open(Overlay::Help(if is_short {
                    HelpPage::EveryKey
                } else {
                    HelpPage::Essentials
                }));
            }
            Action::Erase => self.erase(1),
            Action::EraseAll => self.erase(usize::MAX),
            _ => return false,
        }
        true
    }

    pub(super) fn start_calm(&mut self) {
        self.detail = Detail::Calm;
    }

    pub(super) fn reveal(&mut self, detail: Detail) {
        self.detail = self.detail.max(detail);
    }

    pub(super) fn show(&mut self, view: View) {
        self.view = view;
        self.overlay = None;
    }

    /// Shows `view`. If that view is already showing, goes back to the view of the level.
    fn toggle_view(&mut self, view: View) {
        let is_showing = self.view == view && self.overlay.is_none();
        self.show(if is_showing { View::World } else { view });
    }

    pub(super) fn set_layer(&mut self, layer: Layer, is_on: bool) {
        self.layers.retain(|&shown| shown != layer);
        self.layers.extend(is_on.then_some(layer));
    }

    /// Returns whether the layer is now on.
    fn toggle_layer(&mut self, layer: Layer) -> bool {
        self.set_layer(layer, !self.shows(layer));
        self.shows(layer)
    }

    pub(super) fn show_panels(&mut self) {
        self.layers.retain(|layer| !matches!(layer, Layer::FullWindow | Layer::WholeRoom));
    }

    pub(super) fn select(&mut self, slider: Slider) {
        self.selected = slider;
        self.reveal(if slider.matters_most() { Detail::Results } else { Detail::Everything });
    }

    pub(super) fn set_folded(&mut self, group: Group, is_folded: bool) {
        self.folded.retain(|&folded| folded != group);
        self.folded.extend(is_folded.then_some(group));
    }

    /// Folds a group of sliders to one line, or unfolds the group if it is already folded.
    pub(super) fn fold(&mut self, group: Group) {
        self.set_folded(group, !self.is_folded(group));
        self.select(Slider::Group(group));
    }
}

/// Methods for the overlay: the help, searchable list, prompt, question or diff that is drawn over the lab.
impl Screen {
    pub fn overlay(&self) -> Option<&Overlay> {
        self.overlay.as_ref()
    }

    /// Whether the help, a picker or a diff hides the panels.
    pub fn is_covered(&self) -> bool {
        matches!(self.overlay, Some(Overlay::Help(_) | Overlay::Picker(_) | Overlay::Preview(_)))
    }

    /// The level checker's question about the level, while that question is on screen.
    pub fn question(&self) -> Option<&Question> {
        let Overlay::Offer(Offer::Question(question)) = self.overlay.as_ref()? else { return None };
        Some(question)
    }

    /// The net number of steps scrolled. It is not clamped here, because only the drawing code knows how far
    /// a page can scroll.
    pub fn scrolled(&self) -> i32 {
        self.scrolled
    }

    /// Returns the groups of key bindings that are active now, in the order in which a key is looked up in
    /// them.
    pub(super) fn contexts(&self, is_editing: bool) -> &'static [Context] {
        match self.overlay {
            None if is_editing => &[Context::Everywhere, Context::Editor, Context::Lab],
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

    /// Closes the overlay if `action` should close it. If `action` is `Accept` or `Close`, also returns the
    /// overlay, so that the caller can act on it.
    pub(super) fn take_overlay_for(&mut self, action: Action) -> Option<Overlay> {
        match (&self.overlay, action) {
            (_, Action::Accept | Action::Close) => return self.overlay.take(),
            (_, Action::Move(_)) | (Some(Overlay::Preview(_)), Action::Select(_)) => {}
            // Any other command dismisses a one-line question. Such a command also closes a diff, because the
            // command could make the diff out of date.
            (Some(Overlay::Offer(_) | Overlay::Preview(_)), _) => self.overlay = None,
            _ => {}
        }
        None
    }

    pub(super) fn close_question(&mut self) {
        if self.question().is_some() {
            self.overlay = None;
        }
    }

    pub(super) fn toggle_help(&mut self, is_editing: bool) {
        if self.overlay.take().is_none() {
            // The short help page lists only the keys for playing. So in the editor, open the full page,
            // which starts with the editor's keys.
            self.open(Overlay::Help(if is_editing {
                HelpPage::EveryKey
            } else {
                HelpPage::Essentials
            }));
        }
    }

    pub(super) fn picker(&mut self) -> Option<&mut Picker> {
        if let Some(Overlay::Picker(picker)) = &mut self.overlay { Some(picker) } else { None }
    }

    /// Scrolls the help, a diff or a picker. Returns false if none of them is open.
    pub(super) fn scroll_overlay(&mut self, steps: i32) -> bool {
        match &mut self.overlay {
            Some(Overlay::Help(_) | Overlay::Preview(_)) => {
                self.scrolled = self.scrolled.wrapping_add(steps);
            }
            Some(Overlay::Picker(picker)) => picker.step(steps),
            _ => return false,
        }
        true
    }

    /// Appends the first line of `text` to the line that the user is typing, up to the length limit.
    pub(super) fn insert(&mut self, text: &str) {
        let Some(first) = text.lines().next() else { return };
        self.change_line(|line| {
            let room = LONGEST_ANSWER.saturating_sub(line.chars().count());
            line.extend(printable(first).chars().take(room));
        });
    }

    fn erase(&mut self, characters: usize) {
        self.change_line(|line| {
            let kept = line.chars().count().saturating_sub(characters);
            *line = line.chars().take(kept).collect();
        });
    }

    /// Changes the line that is being typed, if there is one.
    fn change_line(&mut self, change: impl FnOnce(&mut String)) {
        match &mut self.overlay {
            Some(Overlay::Prompt(prompt)) => {
                change(&mut prompt.text);
                prompt.error = None;
            }
            Some(Overlay::Picker(picker)) => picker.search(change),
            _ => {}
        }
    }
}
