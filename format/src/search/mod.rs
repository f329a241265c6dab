//! What a segment holds for ranked search: its terms, its vectors and a forest over them.

mod forest;
pub mod postings;
pub mod vectors;
