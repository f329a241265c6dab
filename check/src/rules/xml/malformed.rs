//! XML that no parser takes.

use magesnap_analysis::{Result, Shop};
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::rules;

use crate::file::JudgedFile;
use crate::places;
use crate::rule::{Judge, Report, Rule};
use crate::rules::unread::has_reader;

pub const INVALID_XML: Rule = Rule {
    id: rules::INVALID_XML,
    severity: Severity::Error,
    meaning: "A file is not well-formed XML",
    explanation: "libxml refuses the file. Magento throws as it reads a file under `etc/`, and \
        outside developer mode it logs a layout file and leaves it out. The finding is at the \
        first fault.",
    examples: &[
        r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"«¦/»>
"#,
        r#"
--- Lab_One/etc/module.xml
<module name="Lab_One"«¦/»>
"#,
    ],
    judge: Judge::File(judge),
};

/// The indexer says the same of the files that it merges, which are not all that Magento reads.
fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if let Some(fault) = file.diagnostics.first().filter(|_| file.path.ends_with(".xml"))
        && let Some((component, inner)) = places::inside(shop, **file)?
        && component.kind == ComponentKind::Module
        && has_reader(inner)
        && file.xml()?.is_none()
    {
        let message = format!("Magento cannot read this file: {}", fault.message);
        report.error(file.place(fault.line), message);
    }
    Ok(())
}
