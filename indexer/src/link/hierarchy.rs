//! Finds the file of each PHP type, and what lies directly below it.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::hierarchy::{self, Hierarchy, TypeEntry, TypeHead, type_key};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_lookup::autoload::Autoloader;
use rayon::prelude::*;

use super::{Linked, Shop, Stage};

pub const PRODUCTION: Stage = Stage {
    role: hierarchy::PRODUCTION.role,
    reads: |_| false,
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
    after: &[],
    link: |shop, out| {
        link(shop, shop.snapshot.type_heads(true)?, &hierarchy::DEVELOPMENT, out);
        Ok(())
    },
};

struct Declared {
    key: String,
    entry: TypeEntry,
    traits: Vec<String>,
    is_in_component: bool,
}

impl Declared {
    fn new(TypeHead { entry, traits, is_in_component }: TypeHead) -> Self {
        Self { key: type_key(&entry.name), entry, traits, is_in_component }
    }

    fn supertypes(&self) -> impl Iterator<Item = &String> {
        self.entry.parent.iter().chain(&self.entry.interfaces).chain(&self.traits)
    }
}

fn link(
    shop: &Shop<'_>,
    heads: Vec<TypeHead>,
    tables: &Hierarchy,
    out: &mut Linked,
) -> Vec<Declared> {
    let mut declared = heads.into_iter().map(Declared::new).collect_vec();
    let autoloader = Autoloader::new(shop.components);
    declared.par_sort_by(|a, b| {
        a.key.cmp(&b.key).then_with(|| precedence(a, autoloader).cmp(&precedence(b, autoloader)))
    });
    declared.dedup_by(|later, kept| later.key == kept.key);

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
