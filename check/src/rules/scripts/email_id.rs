//! Emails that code sends by an id that nothing declares.

use magesnap_analysis::{Result, Shop, files, near};
use magesnap_format::records::code::Value;
use magesnap_format::records::email::EMAIL_TEMPLATES;
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::Language;
use magesnap_format::records::finding::Severity;
use magesnap_lookup::context::Context;
use magesnap_lookup::strings::Strings;

use crate::file::JudgedFile;
use crate::places;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "unknown-email-template",
    severity: Severity::Error,
    meaning: "Code sends an email whose id no `email_templates.xml` declares",
    explanation: "Magento throws \"Email template is not defined\" when it builds the message. \
        `setTemplateIdentifier` takes the id of a template, and not the path of the setting that \
        holds one.",
    examples: &[r#"
--- Lab_One/etc/email_templates.xml
<template id="lab_note" label="Note" file="note.html" type="html" module="Lab_One" area="frontend"/>
--- Lab_One/view/frontend/email/note.html
<p></p>
--- Lab_One/Sender.php
class Sender { public function send($builder) { $builder->setTemplateIdentifier('lab_«ntoe¦note»'); } }
"#],
    judge: Judge::File(judge),
};

const SETTER: &str = "setTemplateIdentifier";

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.class.language != Language::Php {
        return Ok(());
    }
    let code = file.code()?;
    for (body, call) in code.calls_of(SETTER) {
        let argument = call.argument(0);
        if !matches!(code[argument], Value::Text(_) | Value::Constant(..))
            || !places::is_whole_shop(shop)?
        {
            continue;
        }
        for written in Strings::new(&shop.types).known(Context::new(code, body), argument)? {
            // A number is a template of the database, and a theme's name may follow the id.
            let id = written.split('/').next().unwrap_or_default();
            if id.bytes().all(|it| it.is_ascii_digit())
                || shop.snapshot.get(&EMAIL_TEMPLATES, id)?.is_some()
            {
                continue;
            }
            // Another builder than Magento's may take other ids.
            let is_certain = files::holding(shop, Index::Method, SETTER)?.len() <= 1;
            let severity = if is_certain { Severity::Error } else { Severity::Warning };
            let message =
                format!("no email_templates.xml declares `{written}`, so sending it throws");
            let meant = near::closest(id, shop.snapshot.keys(&EMAIL_TEMPLATES)?);
            report.add(severity, file.place(call.line), message).with_correction(&written, meant);
        }
    }
    Ok(())
}
