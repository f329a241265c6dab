//! `find_fieldset`: what Magento copies when it converts one object to another.

use itertools::Itertools;
use magesnap_analysis::layout::Remark;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::schema::likeliest_table;
use magesnap_analysis::uses::Uses;
use magesnap_analysis::{Error, Result, Shop, schema};
use magesnap_format::records::declaration::{CopyRule, Fieldset};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::schema::DbTable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Paging, Reference, Text, counted, is_stock};
use crate::listing::{Entry, Found, Listing};
use crate::tool::Tool;

const MAX_LISTED_RULES: usize = 40;
const FIELDS_PER_LINE: usize = 18;

pub fn tool() -> Tool {
    let description = "Merged fieldset.xml rules: the fields copied from quote to order and so on. For one field's whole way: trace_data_flow.";
    Tool::new("find_fieldset", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A fieldset, words of its name, or a field that it copies.
    pub fieldset: Option<String>,
    /// Such as `to_order`, or a part of one.
    pub aspect: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let [name, aspect] =
        [args.fieldset, args.aspect].map(|it| Query::new(&it.unwrap_or_default(), None));
    let mut found = Found::about(shop, Subject::Fieldset, &name.text)?;
    let fieldsets = schema::fieldsets(shop)?;
    let best = best_fit(&fieldsets, &aspect)?;
    let mut fitting = Vec::new();
    for mut fieldset in fieldsets {
        let all_aspects = fieldset.rules.iter().map(|rule| &rule.aspect).unique().join(", ");
        fieldset.rules.retain(|rule| aspect.fit(&rule.aspect) == Some(best));
        let by_id = name.fit(&fieldset.id);
        if by_id.is_none() {
            let is_asked = |key: &str| name.fit(key) == Some(Fit::Exact);
            fieldset.rules.retain(|rule| is_asked(&rule.field) || is_asked(&rule.target));
        }
        if !fieldset.rules.is_empty() {
            fitting.push((by_id.unwrap_or(Fit::Exact), fieldset));
        } else if by_id == Some(Fit::Exact) {
            found.notes.push(format!("{} has only the aspects {all_aspects}.", fieldset.id));
        } else {
            found.miss(&fieldset.id);
        }
    }
    let is_alone = fitting.len() == 1;
    for (fit, fieldset) in fitting {
        if is_alone || name.fit(&fieldset.id) == Some(Fit::Exact) {
            add_users(shop, &fieldset.id, &mut found)?;
            found.remarks.extend(table_notes(shop, &fieldset)?);
        }
        found.add(fit, fieldset);
    }
    found.into_listing("fieldset", if name.text.is_empty() { &aspect } else { &name }, args.paging)
}

/// How well the best aspect fits. Only such aspects count, so `to_order` leaves `to_order_item` out.
fn best_fit(fieldsets: &[Fieldset], aspect: &Query) -> Result<Fit> {
    let aspects = || fieldsets.iter().flat_map(|it| &it.rules).map(|rule| &rule.aspect);
    match aspects().filter_map(|it| aspect.fit(it)).min() {
        Some(fit) => Ok(fit),
        None if aspect.text.is_empty() => Ok(Fit::Name),
        None => Err(Error::unknown("aspect", &aspect.text, aspects())),
    }
}

/// The methods that name the fieldset, since a rule does nothing by itself.
fn add_users(shop: &Shop<'_>, id: &str, found: &mut Found) -> Result<()> {
    const CAVEAT: &str =
        "populateWithArray drops a key that has no real setter and is no custom attribute.";
    for site in Uses::find(shop, id)?.sites() {
        let Reference { symbol, place, .. } = Reference::at_site(site, String::new());
        let mut what = format!("Used by {}", symbol.as_deref().unwrap_or("a script"));
        if site.body.calls.iter().any(|call| call.name == "populateWithArray") {
            what += ", with populateWithArray";
            found.notes.retain(|note| note != CAVEAT);
            found.notes.push(CAVEAT.to_owned());
        }
        found.remarks.push(Remark { what, place });
    }
    Ok(())
}

impl Entry for Fieldset {
    fn summary(&self, out: &mut Text) {
        let scope =
            if self.scope == "global" { String::new() } else { format!(" (scope {})", self.scope) };
        let aspects = self.rules.iter().map(|rule| &rule.aspect).unique().join(", ");
        let rules = counted(self.rules.len(), "rule");
        out.fact(format_args!("{}{scope}: {rules} for {aspects}", self.id), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        let aspects = self.rules.iter().map(|rule| &rule.aspect).unique().collect_vec();
        let counts_stock = aspects.len() > 1 && self.rules.len() > MAX_LISTED_RULES;
        for aspect in aspects {
            let rules = self.rules.iter().filter(|rule| rule.aspect == *aspect);
            let (stock, mut rules): (Vec<&CopyRule>, Vec<&CopyRule>) =
                rules.partition(|rule| counts_stock && is_stock(&rule.place));
            rules.sort_by_key(|rule| (rule.place.file != self.place.file, rule.place.clone()));
            match stock.len() {
                0 => out.line(format_args!("{aspect}:")),
                count => out.line(format_args!("{aspect}: {count} of Magento's own")),
            }
            let by_file = rules.chunk_by(|a, b| a.place.file == b.place.file);
            for row in by_file.flat_map(|rules| rules.chunks(FIELDS_PER_LINE)) {
                let copy =
                    |it: &&CopyRule| [&it.field, &it.target].into_iter().dedup().join(" -> ");
                out.nested(|out| out.fact(row.iter().map(copy).join(", "), &row[0].place));
            }
        }
        if counts_stock {
            out.hint("Pass `aspect` for all its fields.");
        }
        out.ineffective(&self.ineffective);
    }
}

/// A sentence for the source, and one for the target of each aspect, as far as a table fits.
fn table_notes(shop: &Shop<'_>, fieldset: &Fieldset) -> Result<Vec<Remark>> {
    let described = |opening: &str, name: &str, keys: Vec<&String>| -> Result<_> {
        Ok(likeliest_table(shop, name, &keys)?.map(|(DbTable { name, place, .. }, columns)| {
            Remark {
                what: format!("{opening} table {name} ({columns} of {} keys)", keys.len()),
                place,
            }
        }))
    };
    let fields = fieldset.rules.iter().map(|rule| &rule.field).unique().collect();
    let mut notes = Vec::from_iter(described("Likely copied from", &fieldset.id, fields)?);
    for aspect in fieldset.rules.iter().map(|rule| &rule.aspect).unique() {
        let rules = fieldset.rules.iter().filter(|rule| rule.aspect == *aspect);
        let targets = rules.map(|rule| &rule.target).collect();
        notes.extend(described(&format!("{aspect} likely ends in"), aspect, targets)?);
    }
    Ok(notes)
}
