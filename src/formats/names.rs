//! Matching the names that users type to those in their files.

/// Whether `wanted` names a thing called `name`. It also names those that differ by a number at
/// the end, as the copies that an editor makes do.
pub fn is_called(name: &str, wanted: &str) -> bool {
    // A single character is a grid's symbol, in which `B` and `b` differ.
    let is_word = name.chars().count() > 1;
    let is_same = |name: &str| name.to_lowercase() == wanted.to_lowercase();
    name == wanted || (is_word && (is_same(name) || is_same(without_number(name))))
}

/// `Coin12` as `Coin`.
pub fn without_number(name: &str) -> &str {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '_');
    if stem.ends_with(char::is_alphabetic) { stem } else { name }
}

/// `first`, and then `first` with each number from 2 after `mark`.
#[cfg(feature = "lab")]
pub fn numbered(first: &str, mark: char) -> impl Iterator<Item = String> {
    [first.to_owned()].into_iter().chain((2..).map(move |number| format!("{first}{mark}{number}")))
}
