use magesnap_analysis::{Result, Shop, near, settings};
use magesnap_format::FileRef;
use magesnap_format::records::email::EMAIL_TEMPLATES;
use magesnap_format::records::finding::Severity;

use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "missing-setting-template",
    severity: Severity::Error,
    meaning: "A setting needs an email template that no `email_templates.xml` declares",
    explanation: "A field that offers email templates lists the one whose id is the field's path \
        with `_` for each `/`. Without it, the section fails with `Email template is not defined`. \
        It is a warning if only the default in `config.xml` is unknown: then sending fails until \
        an admin saves the section.",
    examples: &[r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab" showInDefault="1"><group id="mail" showInDefault="1">
    <field id="template" type="select" showInDefault="1">
        <source_model>Magento\Config\Model\Config\Source\Email\Template</source_model>
    </field>
</group></section></system>
--- Lab_One/etc/email_templates.xml
<template id="«lab_note¦lab_mail_template»" label="Note" file="note.html" type="html" module="Lab_One" area="frontend"/>
--- Lab_One/view/frontend/email/note.html
<!--@subject Note @-->
--- vendor/magento/module-backend/Template.php
<?php namespace Magento\Config\Model\Config\Source\Email; class Template extends \Magento\Framework\DataObject implements \Magento\Framework\Data\OptionSourceInterface { function toOptionArray() {} }
"#],
    judge: Judge::Shop(judge),
};

const SOURCE_MODEL: &str = r"Magento\Config\Model\Config\Source\Email\Template";

/// Mirrors that class's `toOptionArray`.
fn judge(shop: &Shop<'_>, _: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    if !shop.snapshot.components()?.is_whole_shop() {
        return Ok(());
    }
    let declared = shop.snapshot.keys(&EMAIL_TEMPLATES)?;
    for setting in settings::all(shop)?.iter() {
        let mut fields =
            setting.fields.iter().filter(|it| it.source_model.as_deref() == Some(SOURCE_MODEL));
        let Some(field) = fields.find(|it| !it.scopes.is_empty()) else { continue };
        let id = field.id.replace('/', "_");
        if !declared.contains(&id.as_str()) {
            let message = format!(
                "the field {} needs the email template `{id}`, which is not declared, so its section fails",
                field.id
            );
            report.error(field.place.clone(), message);
            continue;
        }
        for default in &setting.defaults {
            // An id may name a theme after a slash, and a number is a template of the database.
            let id = default.value.iter().flat_map(|it| it.split('/')).next().unwrap_or_default();
            if id.contains(char::is_alphabetic) && !declared.contains(&id) {
                let message =
                    format!("the email template `{id}` is not declared, so sending it fails");
                report
                    .warning(default.place.clone(), message)
                    .with_correction(id, near::closest(id, &declared));
            }
        }
    }
    Ok(())
}
