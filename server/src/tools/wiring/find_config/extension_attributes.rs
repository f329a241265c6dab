//! Extension attributes, by their code, their interface or their type.

use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::declaration::{ExtensionAttribute, Join};
use magesnap_format::records::entry_point::Subject;

use crate::answer::Text;
use crate::listing::{Entry, Found};

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::ExtensionAttribute, &query.text)?;
    for attribute in &config::extension_attributes(shop)? {
        let texts = [attribute.interface.as_str(), &attribute.kind];
        found.offer(query, &attribute.code, &texts, || attribute.clone());
    }
    Ok(found)
}

impl Entry for ExtensionAttribute {
    fn summary(&self, out: &mut Text) {
        let Self { code, interface, kind, place, .. } = self;
        out.fact(format_args!("extension attribute {code} of {interface}: {kind}"), place);
    }

    fn detail(&self, out: &mut Text) {
        if let Some(Join { reference_table, reference_field, join_on_field, columns, place }) =
            &self.join
        {
            let on = format!("{reference_field} = {join_on_field}");
            out.fact(
                format_args!("lists join {reference_table} ({}) on {on}", columns.join(", ")),
                place,
            );
        }
        if !self.resources.is_empty() {
            out.line(format_args!("the web API shows it only to {}", self.resources.join(" and ")));
        }
        out.ineffective(&self.ineffective);
    }
}
