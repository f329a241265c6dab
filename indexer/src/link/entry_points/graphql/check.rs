//! The types that a schema uses in vain, and those that nothing resolves.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::graphql::{GraphQlKind, GraphQlType};
use magesnap_format::records::place::Place;
use magesnap_format::rules::INVALID_GRAPHQL;
use magesnap_lookup::near;

use super::read::Schema;
use crate::link::release::GraphQlRules;

const UNKNOWN_TYPE: &str = "unknown-graphql-type";
const WRONG_TYPE: &str = "wrong-graphql-type";
const UNRESOLVED: &str = "missing-graphql-resolver";
const SCALARS: [&str; 5] = ["Int", "Float", "String", "Boolean", "ID"];

/// A type's name where another definition has it.
struct Use<'a> {
    name: &'a str,
    role: Role,
    place: &'a Place,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Result,
    Argument,
    InputField,
    /// The reader turns `implements` into a note, and looks its names up only at the end.
    Interface,
}

/// `schemas` are in the order of their modules.
pub fn faults(schemas: &[&Schema], rules: &GraphQlRules) -> Vec<Finding> {
    let numbered = || (0..).zip(schemas).flat_map(|(at, it)| it.types.iter().map(move |t| (at, t)));
    let mut first: HashMap<&str, (usize, &GraphQlType)> = HashMap::default();
    for (file, declared) in numbered() {
        first.entry(&declared.name).or_insert((file, declared));
    }
    // A type may be lost to a fault that is reported already.
    let mut reported = schemas.iter().flat_map(|schema| &schema.findings);
    let has_syntax_error = reported.any(|finding| finding.rule == INVALID_GRAPHQL);
    let used = numbered().flat_map(|(file, declared)| uses(declared).map(move |it| (file, it)));
    let used = used.filter(|(_, it)| !SCALARS.contains(&it.name));
    let mut findings = Vec::new();
    for (file, used) in used.unique_by(|(file, it)| (*file, it.name, it.role)) {
        let (name, place) = (used.name, used.place.clone());
        match first.get(name) {
            None if has_syntax_error => {}
            None => {
                let message = format!(
                    "no schema.graphqls declares the type `{name}`, so Magento cannot build the schema"
                );
                let meant = near::closest(name, first.keys().chain(&SCALARS));
                findings.push(
                    Finding::error(UNKNOWN_TYPE, place, message).with_correction(name, meant),
                );
            }
            Some((at, declared))
                if *at > file && used.role != Role::Interface && !rules.reads_all_files_first =>
            {
                let message = format!(
                    "the type `{name}` is declared only by a later module, in {}, and this release \
                     builds the schema after each file, so every GraphQL request fails",
                    declared.places.iter().map(|it| &it.file).join(", ")
                );
                findings.push(Finding::error(UNKNOWN_TYPE, place, message));
            }
            Some((_, declared)) => findings.extend(wrong_kind(&used, declared.kind)),
        }
    }
    findings.extend(unresolved(&Vec::from_iter(numbered().map(|(_, declared)| declared))));
    findings
}

fn uses(declared: &GraphQlType) -> impl Iterator<Item = Use<'_>> {
    let members = declared.members.iter().filter(|_| declared.kind == GraphQlKind::Union);
    let heads = members
        .map(|it| (it, Role::Result))
        .chain(declared.interfaces.iter().map(|it| (it, Role::Interface)));
    let heads =
        heads.filter_map(|(name, role)| Some(Use { name, role, place: declared.places.first()? }));
    let of_field =
        if declared.kind == GraphQlKind::Input { Role::InputField } else { Role::Result };
    heads.chain(declared.fields.iter().flat_map(move |field| {
        let arguments = field.arguments.iter().map(|argument| (&argument.takes, Role::Argument));
        let all = arguments.chain([(&field.returns, of_field)]);
        all.map(|(written, role)| {
            let name = written.trim_matches(['[', ']', '!']);
            Use { name, role, place: &field.place }
        })
    }))
}

fn wrong_kind(used: &Use<'_>, kind: GraphQlKind) -> Option<Finding> {
    let (name, place) = (used.name, used.place.clone());
    let no_input = format!("`{name}` is declared with `{kind}`, and only an input can be passed");
    Some(match (kind, used.role) {
        (GraphQlKind::Input, Role::Result) => {
            let message = format!("`{name}` is an input, so Magento refuses it as a field's type");
            Finding::error(WRONG_TYPE, place, message)
        }
        (GraphQlKind::Enum | GraphQlKind::Input, _) | (_, Role::Result | Role::Interface) => {
            return None;
        }
        (_, Role::Argument) => {
            Finding::error(WRONG_TYPE, place, no_input + ", so every request fails")
        }
        (_, Role::InputField) => Finding::warning(WRONG_TYPE, place, no_input),
    })
}

fn unresolved(all: &[&GraphQlType]) -> Vec<Finding> {
    let roots = all.iter().filter(|it| ["Query", "Mutation"].contains(&it.name.as_str()));
    let fields = roots.flat_map(|root| root.fields.iter().map(move |field| (&root.name, field)));
    let with_resolver = fields.clone().filter(|(_, field)| field.resolver.is_some());
    let mut seen: HashSet<_> = with_resolver.map(|(root, field)| (root, &field.name)).collect();
    let fields = fields.filter(|(root, field)| seen.insert((*root, &field.name)));
    let mut findings = Vec::from_iter(fields.map(|(root, field)| {
        let message = format!("{root}.{} has no @resolver, so it is always null", field.name);
        Finding::warning(UNRESOLVED, field.place.clone(), message)
    }));
    let with_resolver = all.iter().filter(|it| it.type_resolver.is_some());
    let mut seen: HashSet<_> = with_resolver.map(|it| &it.name).collect();
    for GraphQlType { name, kind, places, .. } in all {
        if matches!(kind, GraphQlKind::Interface | GraphQlKind::Union) && seen.insert(name) {
            let message = format!(
                "the {kind} `{name}` has no @typeResolver, so Magento throws when it builds the type"
            );
            findings
                .extend(places.first().map(|it| Finding::error(UNRESOLVED, it.clone(), message)));
        }
    }
    findings
}
