//! Turns the files of a segment into what ranked search reads: terms, links and vectors.

mod card;
mod links;
mod terms;
mod vectors;
mod zones;

use magesnap_format::records::facts::Facts;
use magesnap_format::records::file::File;

pub use self::terms::terms;
pub use self::vectors::vectors;

/// A scanned file. One that was skipped has no text.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub file: &'a File,
    pub text: &'a str,
    pub facts: &'a Facts,
    /// What `magesnap describe` was told of the file.
    pub description: Option<&'a str>,
}

impl Document<'_> {
    /// The file's name without its extension.
    fn stem(&self) -> &str {
        let name = self.file.name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    fn folder(&self) -> &str {
        self.file.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}
