//! Email templates.

use magesnap_format::records::email::{EMAIL_TEMPLATES, EmailTemplate};
use magesnap_format::records::setting::SETTINGS;

use crate::{Result, Shop};

/// The template that has this id or label, or is the default of this setting.
pub fn named(shop: &Shop<'_>, name: &str) -> Result<Option<EmailTemplate>> {
    let defaults = shop.snapshot.get(&SETTINGS, name)?.unwrap_or_default().defaults;
    let default = defaults.into_iter().find_map(|default| default.value);
    let id = default.as_deref().map_or(name, str::trim);
    let mut templates = shop.snapshot.scan(&EMAIL_TEMPLATES, "")?.into_iter();
    Ok(templates.find(|it| it.id == id || it.label.eq_ignore_ascii_case(name)))
}
