//! What is wrong with a file, and where.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use super::{printable, with_slashes};

/// A fault in a file. It prints as `file:line: cause`, with as much of that as is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    file: Option<String>,
    line: Option<usize>,
    cause: String,
    pub(crate) is_missing_file: bool,
    /// The line at fault, cut into the text before the place, the place itself, and the rest.
    excerpt: Option<Box<[String; 3]>>,
}

impl FormatError {
    pub(crate) fn new(line: impl Into<Option<usize>>, cause: impl fmt::Display) -> Self {
        let cause = cause.to_string();
        Self { file: None, line: line.into(), cause, is_missing_file: false, excerpt: None }
    }

    /// A fault in the bytes `span` of a whole file's `text`.
    pub(crate) fn at(text: &str, span: Range<usize>, cause: impl fmt::Display) -> Self {
        let before = text.get(..span.start).unwrap_or(text);
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let source = text[line_start..].lines().next().unwrap_or_default();
        let span = before.len() - line_start..span.end.saturating_sub(line_start);
        Self::new(1 + before.matches('\n').count(), cause).marking(source, span)
    }

    /// Keeps the line at fault, `source`, in which the bytes `span` are the place.
    pub(crate) fn marking(mut self, source: &str, span: Range<usize>) -> Self {
        let (before, rest) = source.split_at_checked(span.start).unwrap_or((source, ""));
        let (place, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
        self.excerpt = Some(Box::new([before, place, after].map(printable)));
        self
    }

    /// The line at fault and a mark under the place, as two short lines, if the line is known.
    #[cfg(feature = "lab")]
    pub(crate) fn excerpt(&self) -> Option<[String; 2]> {
        use unicode_width::UnicodeWidthStr;
        /// The most characters that are shown of each part.
        const SHOWN: usize = 24;
        let [before, place, after] = &**self.excerpt.as_ref()?;
        let start = |text: &str| text.chars().take(SHOWN).collect::<String>();
        let hidden = before.chars().count().saturating_sub(SHOWN);
        let shown: String = "…".chars().take(hidden).chain(before.chars().skip(hidden)).collect();
        let marked = start(place);
        let rest = if marked == *place { start(after) } else { "…".to_owned() };
        let mark = " ".repeat(shown.width()) + &"^".repeat(marked.width().max(1));
        Some([format!("  | {shown}{marked}{rest}"), format!("  | {mark}")])
    }

    /// The same fault at the same place, in other words.
    pub(crate) fn with_cause(self, cause: &str) -> Self {
        Self { cause: cause.to_owned(), ..self }
    }

    /// The same fault, in a text that starts on `first_line` of its file.
    pub(crate) fn counted_from(self, first_line: usize) -> Self {
        Self { line: Some(first_line + self.line.unwrap_or(1) - 1), ..self }
    }

    pub(crate) fn missing_file() -> Self {
        Self { is_missing_file: true, ..Self::new(None, "there is no such file") }
    }

    /// Names the part of the file that is at fault, unless the error is about another file.
    pub(crate) fn about(mut self, part: &str) -> Self {
        if self.file.is_none() {
            self.cause = format!("{part}: {}", self.cause);
        }
        self
    }

    /// Names the file that the text came from, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        // A path that was joined on Windows would otherwise show both kinds of slash.
        self.file.get_or_insert_with(|| with_slashes(Path::new(&file.to_string())));
        self
    }

    /// The line at fault, counting from 1.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", printable(file))?,
            (Some(file), None) => write!(f, "{}: ", printable(file))?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(&self.cause))
    }
}

impl std::error::Error for FormatError {}
