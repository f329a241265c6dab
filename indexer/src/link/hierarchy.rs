//! Finds the file of each PHP type, and what lies directly below it.

use std::cmp::Reverse;
use std::ops::Deref;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::hierarchy::{self, Hierarchy, TypeHead, type_key};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_lookup::autoload::Autoloader;
use magesnap_lookup::builtin::Builtin;
use rayon::prelude::*;

use super::{Linked, Sources, Stage};

/// Aliases of aliases that go further than this are taken for a cycle.
const MAX_ALIAS_STEPS: usize = 16;

pub const PRODUCTION: Stage = Stage {
    role: hierarchy::PRODUCTION.role,
    reads: |_| false,
    takes: Stage::ALL,
    after: &[],
    link: |shop, out| {
        let declared = link(shop, shop.snapshot.type_heads(false)?, &hierarchy::PRODUCTION, out);
        out.count("types", declared.len());
        out.findings.extend(cycles(&declared));
        Ok(())
    },
};

pub const DEVELOPMENT: Stage = Stage {
    role: hierarchy::DEVELOPMENT.role,
    reads: |_| false,
    takes: Stage::ALL,
    after: &[],
    link: |shop, out| {
        link(shop, shop.snapshot.type_heads(true)?, &hierarchy::DEVELOPMENT, out);
        Ok(())
    },
};

pub fn is_role(role: &str) -> bool {
    [PRODUCTION.role.0, DEVELOPMENT.role.0].contains(&role)
}

struct Declared {
    key: String,
    head: TypeHead,
}

impl Deref for Declared {
    type Target = TypeHead;

    fn deref(&self) -> &TypeHead {
        &self.head
    }
}

impl Declared {
    fn supertypes(&self) -> impl Iterator<Item = &String> {
        self.entry.parent.iter().chain(&self.entry.interfaces).chain(&self.traits)
    }
}

fn link(
    shop: &Sources<'_>,
    heads: Vec<TypeHead>,
    tables: &Hierarchy,
    out: &mut Linked,
) -> Vec<Declared> {
    let keyed = heads.into_iter().map(|head| Declared { key: type_key(&head.entry.name), head });
    let mut declared = chosen(keyed.collect(), Autoloader::new(shop.components));
    let aliases = take_aliases(&mut declared);
    aliases.iter().for_each(|(key, name)| out.put(&tables.aliases, key, name));

    let mut short_names: HashMap<&str, Vec<String>> = HashMap::default();
    let mut subtypes: HashMap<String, Vec<String>> = HashMap::default();
    for one in &declared {
        out.put(&tables.types, &one.key, &one.entry);
        short_names.entry(short_name(&one.key)).or_default().push(one.entry.name.clone());
        for supertype in one.supertypes() {
            subtypes.entry(type_key(supertype)).or_default().push(one.entry.name.clone());
        }
    }
    short_names.iter().for_each(|(key, names)| out.put(&tables.short_names, key, names));
    subtypes.iter().for_each(|(key, names)| out.put(&tables.subtypes, key, names));
    declared
}

/// The one declaration or alias of each name that PHP would run, sorted by key.
fn chosen(mut all: Vec<Declared>, autoloader: Option<Autoloader<'_>>) -> Vec<Declared> {
    let mut is_certain: HashMap<String, bool> = HashMap::default();
    for one in &all {
        *is_certain.entry(one.key.clone()).or_default() |= one.conditions.is_empty();
    }
    // `if (!class_exists(A::class)) { class A {} }` asks about the other declarations of `A`.
    let exists = |class: &str, asker: &Declared| {
        let key = type_key(class);
        is_certain.get(&key).is_some_and(|&is_certain| is_certain || key != asker.key)
            || Builtin::named(class).is_some()
    };
    // Such a one stays if it has no rival, since the test may be for a class of PHP's extensions.
    let is_passed_by =
        |one: &Declared| one.conditions.iter().any(|it| it.exists != exists(&it.class, one));
    all.par_sort_by(|a, b| {
        let rank = |one| (is_passed_by(one), precedence(one, autoloader));
        a.key.cmp(&b.key).then_with(|| rank(a).cmp(&rank(b)))
    });
    all.dedup_by(|later, kept| later.key == kept.key);
    all
}

/// Gives what each alias finally stands for, and names that in its place above other types.
fn take_aliases(declared: &mut Vec<Declared>) -> HashMap<String, String> {
    let aliases = declared.extract_if(.., |one| one.stands_for.is_some());
    let direct: HashMap<_, _> =
        aliases.filter_map(|one| Some((one.key, one.head.stands_for?))).collect();
    let last = |(key, name): (&String, &String)| {
        let chain = std::iter::successors(Some(name), |name| direct.get(&type_key(name)));
        let last = chain.take(MAX_ALIAS_STEPS).find(|it| !direct.contains_key(&type_key(it)))?;
        Some((key.clone(), last.clone()))
    };
    let aliases: HashMap<_, _> = direct.iter().filter_map(last).collect();
    for TypeHead { entry, traits, .. } in declared.iter_mut().map(|one| &mut one.head) {
        for name in entry.parent.iter_mut().chain(&mut entry.interfaces).chain(traits) {
            aliases.get(&type_key(name)).into_iter().for_each(|real| name.clone_from(real));
        }
    }
    aliases
}

/// Of several declarations of a name, the autoloader's first wins. Where its rules reach none, one
/// whose path spells the name does, and among those a file of a registered component.
fn precedence<'a>(
    declared: &'a Declared,
    autoloader: Option<Autoloader<'_>>,
) -> impl Ord + use<'a> {
    let rank = autoloader.and_then(|it| it.rank(&declared.entry.name, &declared.entry.file));
    let folders = declared.entry.file.trim_end_matches(".php").rsplit('/');
    let words = declared.entry.name.rsplit(['\\', '_']);
    let spelled = folders.zip(words).take_while(|(folder, word)| folder == word).count();
    (
        rank.unwrap_or(usize::MAX),
        spelled == 0,
        !declared.is_in_component,
        Reverse(spelled),
        &declared.entry.file,
        // Editors are told of an alias by a class in a branch that never runs.
        declared.stands_for.is_none(),
    )
}

/// A depth-first search with its own stack, since inheritance may be arbitrarily deep.
fn cycles(declared: &[Declared]) -> Vec<Finding> {
    let position: HashMap<&str, usize> = declared.iter().map(|one| &*one.key).zip(0..).collect();
    let above = |index: usize| {
        declared[index].supertypes().filter_map(|name| position.get(&*type_key(name)).copied())
    };
    let (mut findings, mut entered) = (Vec::new(), HashSet::default());
    for start in 0..declared.len() {
        let mut path = Vec::from_iter(entered.insert(start).then(|| (start, above(start))));
        while let Some((_, pending)) = path.last_mut() {
            let Some(next) = pending.next() else {
                path.pop();
                continue;
            };
            if entered.insert(next) {
                path.push((next, above(next)));
            } else if let Some(first) = path.iter().position(|(index, _)| *index == next) {
                let members = path[first..].iter().map(|(index, _)| *index).chain([next]);
                let names = members.map(|index| &declared[index].entry.name).join(" > ");
                let place = Place::new(&declared[next].entry.file, declared[next].entry.line);
                let message =
                    format!("PHP cannot load types that inherit from themselves: {names}");
                findings.push(Finding::error("inheritance-cycle", place, message));
            }
        }
    }
    findings
}
