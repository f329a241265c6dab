//! Email templates.

mod detail;
mod senders;

use magesnap_format::records::email::{EMAIL_TEMPLATES, EmailTemplate, IDLE_EMAILS, ROLE};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::setting::SETTINGS;

pub use self::detail::{EmailDetail, EmailSetting, with_settings};
pub use self::senders::{EmailSender, email_senders};
use crate::{Result, Shop};

/// The template that has this id or label, or is the default of this setting.
pub fn named(shop: &Shop<'_>, name: &str) -> Result<Option<EmailTemplate>> {
    let defaults = shop.snapshot.get(&SETTINGS, name)?.unwrap_or_default().defaults;
    let default = defaults.into_iter().find_map(|default| default.value);
    let id = default.as_deref().map_or(name, str::trim);
    let mut templates = shop.snapshot.scan(&EMAIL_TEMPLATES, "")?.into_iter();
    Ok(templates.find(|it| it.id == id || it.label.eq_ignore_ascii_case(name)))
}

pub fn rejected_files(shop: &Shop<'_>) -> Result<Vec<Finding>> {
    Ok(shop.snapshot.rejected_files(ROLE, &["email_templates.xml"], None)?)
}

/// Its declarations in modules that are off.
pub fn switched_off(shop: &Shop<'_>, id: &str) -> Result<Vec<Ineffective>> {
    Ok(shop.snapshot.get(&IDLE_EMAILS, id)?.unwrap_or_default())
}
