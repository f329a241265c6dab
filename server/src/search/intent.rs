//! The kinds of file that a query's words ask for.

use magesnap_format::records::file::{File, FileKind};

use super::query::Query;

/// Words that ask for something other than PHP, which has the most words and would win otherwise.
const REQUESTS: [(&[FileKind], &[&str]); 4] = [
    (&[FileKind::Template, FileKind::Email], &["template", "phtml", "knockout", "markup"]),
    (&[FileKind::Script], &["js", "javascript", "mixin"]),
    (&[FileKind::Layout], &["layout"]),
    (
        &[FileKind::Config, FileKind::UiComponent, FileKind::Schema],
        &["xml", "declare", "define", "definition", "endpoint", "schema"],
    ),
];

/// Kinds that are seldom meant, each with the words that show that it may be.
const PERIPHERY: [(FileKind, &[&str]); 3] = [
    (FileKind::Style, &["css", "less", "style"]),
    (FileKind::Translation, &["translation", "i18n"]),
    (FileKind::Package, &["composer", "registration"]),
];

pub struct Intent {
    requested: Vec<FileKind>,
    peripheral: Vec<FileKind>,
}

impl Intent {
    pub fn of(query: &Query) -> Self {
        let requests = REQUESTS.iter().filter(|(_, words)| query.says(words));
        let periphery = PERIPHERY.iter().filter(|(_, words)| !query.says(words));
        Self {
            requested: requests.flat_map(|(kinds, _)| *kinds).copied().collect(),
            peripheral: periphery.map(|(kind, _)| *kind).collect(),
        }
    }

    pub fn requests(&self, file: &File) -> bool {
        self.requested.contains(&file.class.kind)
    }

    pub fn is_peripheral(&self, file: &File) -> bool {
        file.is_plain_library() || self.peripheral.contains(&file.class.kind)
    }
}
