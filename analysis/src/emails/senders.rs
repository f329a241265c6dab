//! The code that sends an email template.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;

use crate::uses::Uses;
use crate::{Result, Shop};

/// The method of `Mail\Template\TransportBuilder` that every email passes through.
const SENDS: &str = "setTemplateIdentifier";

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct EmailSender {
    pub symbol: String,
    pub role: String,
    pub place: Place,
}

/// What names the template's id or one of its settings. Where that is only a getter, as in the
/// identities of Magento_Sales, the classes that are given its object and call it follow.
pub fn email_senders<'a>(
    shop: &Shop<'_>,
    names: impl Iterator<Item = &'a String>,
) -> Result<Vec<EmailSender>> {
    let mut senders = Vec::new();
    for name in names {
        for site in Uses::find(shop, name)?.sites() {
            let Some(class) = site.code.class_of(site.body) else { continue };
            let (method, sends) = (&site.body.name, has_call(shop, class, SENDS)?);
            let role = if sends { "sends it".to_owned() } else { format!("reads {name}") };
            let place = site.file.place(site.line);
            senders.push(EmailSender { symbol: format!("{class}::{method}"), role, place });
            if !sends {
                senders.extend(injecting(shop, class, method)?);
            }
        }
    }
    Ok(senders.into_iter().unique_by(|sender| sender.symbol.clone()).collect())
}

fn injecting(shop: &Shop<'_>, class: &str, method: &str) -> Result<Vec<EmailSender>> {
    let mut injecting = Vec::new();
    for file in shop.snapshot.files_with(Index::Injects, class, Scope::Production)? {
        for declared in file.facts(&SYMBOLS)?.types {
            if has_call(shop, &declared.name, method)? {
                let role = format!("gets it from {}::{method}", short_name(class));
                let line = declared.method("send").map_or(declared.lines, |send| send.lines).start;
                injecting.push(EmailSender {
                    symbol: declared.name,
                    role,
                    place: file.place(line),
                });
            }
        }
    }
    Ok(injecting)
}

/// Whether the class, or one above it, calls a method of that name.
fn has_call(shop: &Shop<'_>, class: &str, method: &str) -> Result<bool> {
    for owner in shop.types.lineage(class)? {
        if shop.types.code(&owner)?.calls_of(method).next().is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
