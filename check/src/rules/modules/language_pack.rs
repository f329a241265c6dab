//! Language packs that are registered under another name than they declare.

use magesnap_analysis::{Result, Shop};
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::finding::Severity;

use crate::file::JudgedFile;
use crate::places;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "language-pack-name",
    severity: Severity::Warning,
    meaning: "A language pack is not registered as the `vendor_package` of its `language.xml`",
    explanation: "`App\\Language\\Dictionary` looks a pack's folder up under its vendor and package, \
        joined by `_` and in lower case. If nothing is registered so, it reads none of the pack's \
        CSV files.",
    examples: &[r"
--- app/i18n/lab/de_de/language.xml
<language><code>de_DE</code><vendor>lab</vendor><package>de_de</package></language>
--- app/i18n/lab/de_de/registration.php
<?php \Magento\Framework\Component\ComponentRegistrar::register('language', '«lab_de_DE¦lab_de_de»', __DIR__);
"],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.name() == "language.xml"
        && let Some((pack, "language.xml")) = places::inside(shop, **file)?
        && pack.kind == ComponentKind::Language
        && let Some(root) = file.xml()?
        && let (Some(vendor), Some(package)) = (root.child("vendor"), root.child("package"))
    {
        let proper = format!("{}_{}", vendor.text.trim(), package.text.trim()).to_lowercase();
        if proper != pack.name {
            let message = format!(
                "the pack is registered as {}, but Magento looks for its files under {proper}, so it \
                 translates nothing",
                pack.name
            );
            report
                .warning(pack.registered_at.clone(), message)
                .with_correction(&pack.name, Some(proper));
        }
    }
    Ok(())
}
