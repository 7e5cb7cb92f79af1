//! How a room ended, and whether that was a death or a way out.

use serde::Deserialize;

use crate::import::words;

#[derive(Clone, Debug, Default, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "the harness reports each of these facts")]
pub struct Ending {
    /// The scene that has taken the room's place.
    pub scene: Option<String>,
    /// Whether that is a room which the same parent scene has loaded.
    pub is_loaded: bool,
    pub is_gone: bool,
    /// Whether the player was put somewhere else.
    pub was_sent: bool,
    /// Whether the game has stopped taking input.
    pub is_stopped: bool,
    pub news: News,
}

/// What has appeared on the screen.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct News {
    /// What the labels say.
    pub texts: Vec<String>,
    /// The names of the controls that are not labels.
    names: Vec<String>,
    label_names: Vec<String>,
    /// Whether a script has written on one of those labels, which may then say anything, whatever it is called.
    is_rewritten: bool,
}

impl News {
    pub fn tells_of_winning(&self) -> bool {
        self.says(words::tells_of_winning) || self.announces_a_win()
    }

    fn says(&self, test: impl Fn(&str) -> bool) -> bool {
        self.texts.iter().chain(&self.names).any(|text| test(text))
    }

    fn announces_a_win(&self) -> bool {
        let names = self.names.iter().chain(&self.label_names).filter(|_| !self.is_rewritten);
        self.texts.iter().chain(names).any(|text| words::announces_a_win(text))
            && !self.says(words::asks_for_more)
    }

    /// Leaves out what `other` has too.
    pub fn remove(&mut self, other: &Self) {
        self.texts.retain(|text| !other.texts.contains(text));
        self.names.retain(|name| !other.names.contains(name));
        self.label_names.retain(|name| !other.label_names.contains(name));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Died,
    Left,
}

impl Ending {
    pub fn is_over(&self) -> bool {
        self.scene.is_some() || self.is_gone || self.was_sent || self.is_stopped
    }

    pub fn is_only_sent(&self) -> bool {
        self.was_sent && self.scene.is_none() && !self.is_gone
    }

    /// What became of the player in the scene `room`, if the room has ended. `deaths` are endings that are known
    /// to be deaths, and `fallen` are the names of the game's numbers that went down meanwhile.
    pub fn fate(&self, room: &str, deaths: &[Self], fallen: &[String]) -> Option<Fate> {
        let opened = self.scene.as_deref().filter(|&scene| scene != room);
        if opened.is_none() && (self.scene.is_some() || self.is_gone || self.was_sent) {
            return Some(Fate::Died);
        }
        if opened.is_none() && !self.is_stopped && !self.news.announces_a_win() {
            return None;
        }
        // A death may open a scene or stop the game too, so any sign of one rules out an exit.
        let is_alike = |death: &Self| match opened {
            Some(_) => death.scene == self.scene,
            None => {
                death.is_stopped == self.is_stopped
                    && death.scene.is_none()
                    && death.news == self.news
            }
        };

        let is_death = deaths.iter().any(is_alike)
            || fallen.iter().any(|name| words::is_health(name))
            || opened.is_some_and(words::tells_of_death)
            || self.news.says(words::tells_of_death);
        Some(if is_death { Fate::Died } else { Fate::Left })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_or_a_stop_is_a_way_out_only_without_any_sign_of_death() {
        let opens = |scene: &str| Ending { scene: Some(scene.to_owned()), ..Ending::default() };
        let stops = |text: &str| Ending {
            is_stopped: true,
            news: News { texts: vec![text.to_owned()], ..News::default() },
            ..Ending::default()
        };
        let deaths = [opens("res://b.tscn"), stops("Oh")];
        let fate = |ending: Ending| ending.fate("res://room.tscn", &deaths, &[]);
        assert_eq!(fate(Ending::default()), None);
        for way_out in [opens("res://a.tscn"), stops("Well done")] {
            assert_eq!(way_out.fate("", &[], &["lives".to_owned()]), Some(Fate::Died));
            assert_eq!(fate(way_out), Some(Fate::Left));
        }
        let sent = Ending { was_sent: true, ..Ending::default() };
        let scenes = ["res://room.tscn", "res://b.tscn", "res://ui/game_over.tscn"].map(opens);
        for death in scenes.into_iter().chain([stops("Oh"), stops("You died!"), sent]) {
            assert_eq!(fate(death.clone()), Some(Fate::Died), "{death:?}");
        }
    }

    #[test]
    fn the_name_of_a_label_announces_a_win_only_if_its_text_leaves_no_doubt() {
        let shows = |text: &str, is_rewritten| News {
            texts: vec![text.to_owned()],
            label_names: vec!["WinLabel".to_owned()],
            is_rewritten,
            ..News::default()
        };
        assert!(shows("Thank you!", false).announces_a_win());
        assert!(shows("You win!", true).announces_a_win());
        assert!(!shows("Come back later", true).announces_a_win());
        assert!(!shows("You need the key", false).announces_a_win());
    }
}
