//! The names in a script's comments, written so that any of them reads back whole.

use crate::formats::{printable, quoted};

/// `name` as it is, or as a TOML string if a line of text could not hold it.
pub(super) fn write(name: &str) -> String {
    if needs_quotes(name) { quoted(name) } else { name.to_owned() }
}

pub(super) fn read(text: &str) -> String {
    let text = text.trim();
    unquoted(text).unwrap_or_else(|| text.to_owned())
}

fn needs_quotes(name: &str) -> bool {
    printable(name) != name || name.trim() != name || unquoted(name).is_some()
}

/// Quotes round a name that needs none are part of that name.
fn unquoted(text: &str) -> Option<String> {
    let value: toml::Value = text.starts_with('"').then(|| text.parse().ok())??;
    value.as_str().filter(|name| needs_quotes(name)).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_reads_back_from_one_safe_line() {
        for name in
            ["plain", "a\x1b[2Jb", "two\nlines", " padded ", "\"quoted\"", "\"a\\nb\"", "c:\\x"]
        {
            let line = write(name);
            assert_eq!((read(&line), printable(&line)), (name.to_owned(), line));
        }
        assert_eq!(write("\"quoted\""), "\"quoted\"");
    }
}
