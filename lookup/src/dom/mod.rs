//! Magento's one merge for the XML files under `etc/`, which keeps the origin of every value.

mod includes;
mod merge;
mod node;
mod text;

use magesnap_format::records::facts::XML;
use magesnap_format::records::finding::Finding;
use magesnap_format::rules::INVALID_XML;
use magesnap_format::{FileRef, Result};

pub use self::includes::expand_includes;
pub use self::merge::{IdFinder, merge_by, merge_roots};
pub use self::node::{Node, Origin, Value};

/// The root of any XML file. If Magento could not parse it, there is a finding instead.
pub fn read(file: FileRef<'_>, findings: &mut Vec<Finding>) -> Result<Option<Node>> {
    if let Some(root) = file.facts(&XML)? {
        return Ok(Some(Node::new(root, &file.path, file.class.component.as_deref())));
    }
    if let Some(fault) = file.diagnostics.first() {
        let message = format!("Magento cannot read this file: {}", fault.message);
        findings.push(Finding::error(INVALID_XML, file.place(fault.line), message));
    } else if let Some(reason) = &file.skipped {
        let message = format!("this file was not read: {reason}");
        findings.push(Finding::warning(INVALID_XML, file.place(1), message));
    }
    Ok(None)
}
