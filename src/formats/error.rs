//! What is wrong with a file, and where.

use std::fmt;
use std::path::Path;

use super::{printable, with_slashes};

/// A fault in a file. It prints as `file:line: cause`, with as much of that as is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    file: Option<String>,
    line: Option<usize>,
    cause: String,
    kind: Kind,
}

/// What code may need to tell one error from another by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    MissingFile,
    Other,
}

impl FormatError {
    pub(crate) fn new(line: impl Into<Option<usize>>, cause: impl fmt::Display) -> Self {
        Self { file: None, line: line.into(), cause: cause.to_string(), kind: Kind::Other }
    }

    pub(crate) fn missing_file() -> Self {
        Self { kind: Kind::MissingFile, ..Self::new(None, "there is no such file") }
    }

    pub(crate) fn is_missing_file(&self) -> bool {
        self.kind == Kind::MissingFile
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
