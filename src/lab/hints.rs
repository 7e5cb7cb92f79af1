//! Helpers for text that mentions keys or sliders, such as a level's hint.

use super::Slider;

/// Returns the first slider whose name appears in `hint`. One-word names are ignored, because such a word
/// could appear by chance.
pub fn slider_named_in(hint: &str) -> Option<Slider> {
    let hint = hint.to_lowercase().replace(' ', "_");
    let place = |slider: &Slider| hint.find(slider.key()).filter(|_| slider.key().contains('_'));
    Slider::all().filter(|slider| place(slider).is_some()).min_by_key(place)
}

/// Replaces each `{name}` in `text` with the result of `value(name)`. If that result is `None`, the name and
/// its braces stay as they are.
pub fn fill(text: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| Some(value(name)? + rest));
        filled += &known.unwrap_or_else(|| format!("{{{piece}"));
    }
    filled
}
