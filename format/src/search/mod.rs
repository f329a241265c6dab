//! What a segment holds for ranked search: its terms and links, its vectors and a forest over them.

mod forest;
pub mod links;
pub mod postings;
mod row;
pub mod vectors;
