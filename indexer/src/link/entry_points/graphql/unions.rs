//! A union has no braces, so `GraphQlReader::parseTypes` cuts it out together with what follows it.

use itertools::Itertools;
use magesnap_format::records::finding::Finding;

use super::read::Schema;
use crate::link::release::GraphQlRules;

const RULE: &str = "misread-graphql-union";

pub fn faults(schemas: &[&Schema], rules: &GraphQlRules) -> Vec<Finding> {
    let declarations = schemas.iter().flat_map(|it| &it.types).counts_by(|it| &it.name);
    let mut findings = Vec::new();
    for (schema, cut) in schemas.iter().flat_map(|it| it.unions.iter().map(move |cut| (it, cut))) {
        let split = cut.splits_well.filter(|_| rules.splits_unions);
        if split == Some(false) {
            let message = "this definition holds the word `union` and a blank line between braces, \
                           where Magento's reader splits it and throws; remove the blank line";
            findings.push(Finding::error(RULE, cut.place.clone(), message));
        }
        let held = schema.types.get(cut.types.clone()).unwrap_or_default();
        let [union, swallowed @ ..] = held else { continue };
        let swallowed = &swallowed[..swallowed.len().saturating_sub(split.is_some().into())];
        let Some(twice) = swallowed.iter().find(|it| declarations[&it.name] > 1) else { continue };
        let fault = format!(
            "Magento reads `{}` as a part of the union `{}`, and another module declares it too",
            twice.name, union.name
        );
        let place = union.places.first().unwrap_or(&cut.place).clone();
        findings.push(if rules.splits_unions {
            let message = format!("{fault}, so the two do not merge; put a blank line between");
            Finding::warning(RULE, place, message)
        } else {
            Finding::error(RULE, place, format!("{fault}, so it throws \"defined more than once\""))
        });
    }
    findings
}
