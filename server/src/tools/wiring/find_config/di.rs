//! Preferences, virtual types, plugins and arguments, by any name in them.

use itertools::Itertools;
use magesnap_analysis::di::{DiDeclaration, applies};
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Result, Shop, di};

use crate::answer::{Text, json, labelled};
use crate::listing::{Entry, Found};

json::objects! { DiDeclaration { name, kind, member, value, area, off, ..place } }

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::with_warnings(di::rejected_files(shop, None)?);
    let all = di::all_declarations(shop)?;
    for (names, it) in &all.0 {
        if applies(it.area, query.area) && query.is_in_lower(names) {
            let fit = if it.is_named(&query.text) { Fit::Exact } else { Fit::Text };
            found.add(fit, it.clone());
        }
    }
    if found.is_empty() {
        found.miss_all(all.0.iter().map(|(_, it)| &it.name).dedup());
    }
    Ok(found)
}

impl Entry for DiDeclaration {
    fn summary(&self, out: &mut Text) {
        let Self { name, value, area, .. } = self;
        let kind = self.kind.replace('_', " ");
        let member = labelled(" ", self.member.as_deref());
        let off = labelled(", ", self.off.as_deref());
        out.fact(format_args!("{name} ({area}{off}) {kind}{member}: {value}"), &self.place);
    }
}
