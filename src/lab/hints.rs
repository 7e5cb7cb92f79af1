//! Texts that name keys and sliders, such as a level's hint.

use super::Slider;

/// The first slider that `hint` names. A name of one word could be there by chance, so it does not count.
pub fn slider_named_in(hint: &str) -> Option<Slider> {
    let hint = hint.to_lowercase().replace(' ', "_");
    let place = |slider: &Slider| hint.find(slider.key()).filter(|_| slider.key().contains('_'));
    Slider::all().filter(|slider| place(slider).is_some()).min_by_key(place)
}

/// Replaces each `{name}` in `text` for which `value` gives something. Other braces stay as they are.
pub fn fill(text: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| Some(value(name)? + rest));
        filled += &known.unwrap_or_else(|| format!("{{{piece}"));
    }
    filled
}
