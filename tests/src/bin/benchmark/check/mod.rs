//! The figures of `docs/check.md`: what `magesnap check` finds, and how fast.

mod judge;
mod kinds;
pub mod recall;
pub mod speed;
pub mod trial;
