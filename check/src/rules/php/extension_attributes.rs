//! The doc block from which the compiler learns which extension classes to generate.

use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::TypeKind;

use super::source::linked_types;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const EXTENSION_ATTRIBUTES_GETTER: Rule = Rule {
    id: "extension-attributes-getter",
    severity: Severity::Error,
    meaning: "An interface's `getExtensionAttributes` does not document its full return type",
    explanation: "`setup:di:compile` reads the `@return` tag of this method in every interface, to \
        generate the extension classes. It does not read imports or the declared return type, and \
        fails without a tag that names the extension interface in full.",
    examples: &[r"
--- Lab_One/Api/Data/PotInterface.php
interface PotInterface
{
    /**
     * @return «¦\Lab\One\Api\Data\»PotExtensionInterface|null
     */
    public function getExtensionAttributes();
}
"],
    judge: Judge::File(judge),
};

const GETTER: &str = "getExtensionAttributes";

/// Mirrors `PhpScanner::_fetchMissingExtensionAttributesClasses`.
fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for linked in linked_types(shop, file)?.iter().filter(|it| it.class.kind == TypeKind::Interface)
    {
        let Some(getter) = linked.class.method(GETTER).filter(|_| file.class.component.is_some())
        else {
            continue;
        };
        let place = file.place(getter.lines.start).with_span(getter.name_span);
        if !getter.doc.as_ref().is_some_and(|doc| doc.has_return) {
            if linked.knows_members
                && linked.lineage.iter().skip(1).all(|it| it.method(GETTER).is_none())
            {
                report.error(
                    place,
                    format!("setup:di:compile fails, since {GETTER}() has no @return tag"),
                );
            }
            continue;
        }
        let above = file.text()?.get(..getter.name_span.unwrap_or_default().start as usize);
        let tag = above.and_then(|it| it.rsplit_once("@return")?.1.split_whitespace().next());
        let written = tag.and_then(|it| it.split('|').find(|it| *it != "null")).unwrap_or_default();
        let Some(stem) = written.strip_suffix("ExtensionInterface") else { continue };
        let source = format!("{}Interface", stem.trim_start_matches('\\'));
        if classes::is_missing(shop, &source)? {
            let message = format!(
                "setup:di:compile fails, since it takes {written} for a full name, and {source} does not exist"
            );
            report.error(place, message);
        }
    }
    Ok(())
}
