//! Risky code: complex functions, unguarded chains and nulls that are stored.

pub mod chains;
pub mod complexity;
pub mod measures;
pub mod null_setters;
