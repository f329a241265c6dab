//! The code that sends an email template.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::answer::Text;
use magesnap_analysis::uses::Uses;
use magesnap_analysis::{Result, Shop};

/// The method of `Mail\Template\TransportBuilder` that every email passes through.
const SENDS: &str = "setTemplateIdentifier";

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Sender {
    symbol: String,
    role: String,
    #[serde(flatten)]
    place: Place,
}

/// What names the template's id or one of its settings. Where that is only a getter, as in the
/// identities of Magento_Sales, the classes that are given its object and call it follow.
pub fn of<'a>(shop: &Shop<'_>, names: impl Iterator<Item = &'a String>) -> Result<Vec<Sender>> {
    let mut senders = Vec::new();
    for name in names {
        for site in Uses::find(shop, name)?.sites() {
            let Some(class) = site.code.class_of(site.body) else { continue };
            let (method, sends) = (&site.body.name, calls(shop, class, SENDS)?);
            let role = if sends { "sends it".to_owned() } else { format!("reads {name}") };
            let place = site.file.place(site.line);
            senders.push(Sender { symbol: format!("{class}::{method}"), role, place });
            if !sends {
                senders.extend(users(shop, class, method)?);
            }
        }
    }
    Ok(senders.into_iter().unique_by(|sender| sender.symbol.clone()).collect())
}

fn users(shop: &Shop<'_>, class: &str, method: &str) -> Result<Vec<Sender>> {
    let mut users = Vec::new();
    for file in shop.snapshot.files_with(Index::Injects, class, Scope::Production)? {
        for declared in file.facts(&SYMBOLS)?.types {
            if calls(shop, &declared.name, method)? {
                let role = format!("gets it from {}::{method}", short_name(class));
                let line = declared.method("send").map_or(declared.lines, |send| send.lines).start;
                users.push(Sender { symbol: declared.name, role, place: file.place(line) });
            }
        }
    }
    Ok(users)
}

/// Whether the class, or one above it, calls a method of that name.
fn calls(shop: &Shop<'_>, class: &str, method: &str) -> Result<bool> {
    for owner in shop.types.lineage(class)? {
        if shop.types.code(&owner)?.calls_of(method).next().is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Sender {
    pub fn write(&self, out: &mut Text) {
        out.fact(format_args!("{} {}", short_name(&self.symbol), self.role), &self.place);
    }
}
