//! The tools that find and read files.

mod search;
mod text_tools;
