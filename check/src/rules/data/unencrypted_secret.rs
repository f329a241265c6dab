use magesnap_analysis::{Result, Shop, settings};
use magesnap_format::FileRef;
use magesnap_format::records::finding::Severity;

use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "unencrypted-secret",
    severity: Severity::Warning,
    meaning: "An obscure field has no backend model to encrypt it",
    explanation: "The type `obscure` only shows stars in the form. Without the backend model \
        `Magento\\Config\\Model\\Config\\Backend\\Encrypted` the secret is stored as it is, and the \
        next save of the section overwrites it with those stars.",
    examples: &[r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab" showInDefault="1"><group id="api" showInDefault="1">
    <field id="key" type="obscure" showInDefault="1">
        «¦<backend_model>Magento\Config\Model\Config\Backend\Encrypted</backend_model>»
    </field>
</group></section></system>
--- vendor/magento/module-backend/Encrypted.php
<?php namespace Magento\Config\Model\Config\Backend; class Encrypted {}
"#],
    judge: Judge::Shop(judge),
};

/// Any backend model will do, since one of a module's own may encrypt in any way.
fn judge(shop: &Shop<'_>, _: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    for field in settings::all(shop)?.iter().flat_map(|setting| &setting.fields) {
        if field.kind == "obscure" && field.backend_model.is_none() && !field.scopes.is_empty() {
            let message = format!(
                "the obscure field {} has no backend model, so its value is stored in the clear and lost at the next save",
                field.id
            );
            report.warning(field.place.clone(), message);
        }
    }
    Ok(())
}
