//! The shop at one moment, with the editor's unsaved text in it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use lsp_types::Uri;
use magesnap_analysis::{Analysis, Deadline};
use magesnap_check::Finding;
use magesnap_server::mount::Served;

use crate::text::{BOM, Text};

/// One version of a file that the editor has open.
#[derive(Clone)]
pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<Text>,
    /// The file opens with a byte order mark, which the editor hides and will save again.
    pub hides_bom: bool,
    pub is_edited: bool,
}

impl Document {
    /// What saving it would write.
    pub fn bytes(&self) -> Vec<u8> {
        [if self.hides_bom { BOM } else { "" }, self.text.whole()].concat().into()
    }
}

pub struct State {
    /// Those in the shop, by their paths there.
    pub documents: BTreeMap<String, Arc<Document>>,
    /// It passes as soon as a later state is due.
    pub outdated: Deadline,
    /// Those of the documents, once they have been asked for.
    pub findings: Mutex<Option<Arc<[Finding]>>>,
    pub(super) edits: u64,
    pub(super) saved: Arc<Served>,
    /// Nothing while no document differs from the snapshot.
    pub(super) overlay: Option<Arc<Analysis>>,
    /// The last overlay in which all unsaved text could be parsed.
    pub(super) parsed: Option<Arc<Analysis>>,
}

impl State {
    pub fn analysis(&self) -> &Analysis {
        self.overlay.as_deref().unwrap_or(&self.saved)
    }

    /// A file that is half typed declares nothing. Here it still declares what it did before.
    pub fn last_parsed(&self) -> &Analysis {
        self.parsed.as_deref().unwrap_or(&self.saved)
    }

    pub fn saved(&self) -> &Analysis {
        &self.saved
    }
}
