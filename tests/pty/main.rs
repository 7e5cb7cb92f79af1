//! The pty.
