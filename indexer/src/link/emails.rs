//! The email templates that modules declare.

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::email::{EMAIL_TEMPLATES, EmailTemplate, IDLE_EMAILS, ROLE};
use magesnap_format::records::file::{Area, FileKind};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::theme;
use magesnap_lookup::design::Design;
use magesnap_lookup::design::ViewId;
use magesnap_lookup::etc;

use super::dom::{self, Node};
use super::{Linked, Sources, Stage};

pub const STAGE: Stage = Stage {
    role: ROLE,
    reads: |file| etc::EMAIL_TEMPLATES.reads(file) || file.class.kind == FileKind::Email,
    takes: Stage::ALL,
    after: &[theme::ROLE],
    link,
};

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let merged = dom::merge(&etc::EMAIL_TEMPLATES, shop, Area::Global, out)?;
    let designs = Design::all(shop.snapshot)?;
    for template in merged.root.select("template").map(read) {
        out.findings.extend(missing_file(shop, &template, &designs)?);
        out.put(&EMAIL_TEMPLATES, &template.id, &template);
        out.count("email_templates", 1);
    }
    let mut idle: BTreeMap<String, Vec<Ineffective>> = BTreeMap::new();
    for node in merged.switched_off("template") {
        let id = node.attribute("id").unwrap_or_default();
        idle.entry(id.to_owned()).or_default().push(node.module_off(id));
    }
    out.put_all(&IDLE_EMAILS, &idle);
    Ok(())
}

/// Mirrors `Email\Model\Template\Config\Converter`.
fn read(node: &Node) -> EmailTemplate {
    let text = |name| node.attribute(name).unwrap_or_default().to_owned();
    let values = ["module", "file"].into_iter().filter_map(|name| node.value(name));
    EmailTemplate {
        id: text("id"),
        label: text("label"),
        template: text("file"),
        module: text("module"),
        area: Area::parse(&text("area")).unwrap_or(Area::Frontend),
        kind: text("type"),
        place: node.origins().last().map_or_else(|| node.place(), |origin| origin.place()),
        ineffective: values.flat_map(|value| value.ineffective()).collect(),
    }
}

/// The sender picks the area, and the one that is declared is only its default.
fn missing_file(
    shop: &Sources<'_>,
    template: &EmailTemplate,
    designs: &[Design<'_>],
) -> Result<Option<Finding>> {
    let id = ViewId::of_email(template);
    // No other files are indexed, and an extension's repository lacks the modules that it builds on.
    if !id.path.ends_with(".html") || shop.components.named(&template.module).is_none() {
        return Ok(None);
    }
    for design in designs {
        if design.may_have(&id)? {
            return Ok(None);
        }
    }
    let message = format!(
        "the email template `{}` names {id}, which is neither in view/{}/email of that module nor \
         in any theme, so sending it throws",
        template.id, template.area
    );
    Ok(Some(Finding::error("missing-email-template", template.place.clone(), message)))
}
