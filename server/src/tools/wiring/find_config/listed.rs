//! Widgets, product types, cache types, sections of customer data, and elements of other files.

use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::declaration::Declaration;
use magesnap_format::records::entry_point::Subject;
use magesnap_lookup::etc::ConfigType;

use crate::answer::{Text, bracketed, json, labelled};
use crate::listing::{Entry, Found};

struct Listed {
    noun: String,
    declaration: Declaration,
}

json::objects! { Listed { ..declaration } }

pub fn find(shop: &Shop<'_>, query: &Query, subject: Subject) -> Result<Found> {
    let all = config::declarations(shop, subject)?.into_iter().map(|it| (subject.to_string(), it));
    Ok(with_fitting(Found::about(shop, subject, &query.text)?, query, all))
}

/// For a kind of file that has no more than its row.
pub fn find_elements(shop: &Shop<'_>, query: &Query, kind: &ConfigType) -> Result<Option<Found>> {
    let Some((elements, warnings)) = config::merged_elements(shop, kind)? else { return Ok(None) };
    Ok(Some(with_fitting(Found::with_warnings(warnings), query, elements)))
}

fn with_fitting(
    mut found: Found,
    query: &Query,
    all: impl IntoIterator<Item = (String, Declaration)>,
) -> Found {
    for (noun, declaration) in all {
        let Declaration { name, label, class, parts, .. } = &declaration;
        let texts = label.iter().chain(class).chain(parts.iter().map(|part| &part.value));
        if let Some(fit) = found.weigh(query, name, texts) {
            found.add(fit, Listed { noun, declaration });
        }
    }
    found
}

impl Entry for Listed {
    fn summary(&self, out: &mut Text) {
        let Declaration { name, label, class, place, .. } = &self.declaration;
        let label = bracketed(label.as_ref());
        out.fact(
            format_args!("{} {name}{label}{}", self.noun, labelled(": ", class.as_deref())),
            place,
        );
    }

    fn detail(&self, out: &mut Text) {
        let Declaration { description, parts, ineffective, .. } = &self.declaration;
        out.lines(description);
        for part in parts {
            out.fact(format_args!("{} {}", part.kind, part.value), &part.place);
        }
        out.ineffective(ineffective);
    }
}
