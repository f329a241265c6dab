//! Widgets, product types, cache types and sections of customer data.

use magesnap_format::Table;
use magesnap_format::records::declaration::{
    CACHE_TYPES, Declaration, PRODUCT_TYPES, SECTIONS, WIDGETS,
};
use magesnap_format::records::entry_point::Subject;
use serde::Serialize;

use crate::answer::{Text, bracketed, labelled};
use crate::listing::{Entry, Found, Query};
use magesnap_analysis::{Result, Shop};

#[derive(Serialize)]
struct Listed {
    #[serde(skip)]
    subject: Subject,
    #[serde(flatten)]
    declaration: Declaration,
}

pub fn find_widgets(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    find(shop, query, Subject::Widget, &WIDGETS, "/widget.xml")
}

pub fn find_product_types(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    find(shop, query, Subject::ProductType, &PRODUCT_TYPES, "/product_types.xml")
}

pub fn find_cache_types(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    find(shop, query, Subject::Cache, &CACHE_TYPES, "/cache.xml")
}

pub fn find_sections(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    find(shop, query, Subject::Section, &SECTIONS, "/sections.xml")
}

fn find(
    shop: &Shop<'_>,
    query: &Query,
    subject: Subject,
    table: &Table<Declaration>,
    file: &str,
) -> Result<Found> {
    let mut found = Found::resting_on(shop, table.role, &[file])?;
    found.add_switched_off(shop, subject, &query.text)?;
    for declaration in shop.snapshot.scan(table, "")? {
        let Declaration { name, label, class, parts, .. } = &declaration;
        let texts = label.iter().chain(class).chain(parts.iter().map(|part| &part.value));
        if let Some(fit) = found.weigh(query, name, texts) {
            found.add(fit, Listed { subject, declaration });
        }
    }
    Ok(found)
}

impl Entry for Listed {
    fn summary(&self, out: &mut Text) {
        let Declaration { name, label, class, place, .. } = &self.declaration;
        let label = bracketed(label.as_ref());
        out.fact(
            format_args!("{} {name}{label}{}", self.subject, labelled(": ", class.as_deref())),
            place,
        );
    }

    fn detail(&self, out: &mut Text) {
        let Declaration { description, parts, losers, .. } = &self.declaration;
        out.lines(description);
        for part in parts {
            out.fact(format_args!("{} {}", part.kind, part.value), &part.place);
        }
        out.losers(losers);
    }
}
