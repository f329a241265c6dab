//! The tools that find and read files.

mod every_file;
mod languages;
mod ranking;
mod search;
mod text_tools;
