//! Answers about a feel. None of them has physics of its own: each runs `sim`.

pub mod along;
pub mod capture;
pub mod chance;
pub mod charts;
pub mod compare;
pub mod death;
pub mod diagnosis;
pub mod fit;
pub mod grace;
pub mod least_squares;
pub mod measure;
pub mod metrics;
pub mod mishaps;
pub mod parallel;
pub mod presses;
pub mod route;
