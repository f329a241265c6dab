//! The entry points from which a class is reached, found by going up from caller to caller.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use magesnap_format::di::Di;
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::entry_point::EntryPoint;
use magesnap_format::records::facts::Index;
use magesnap_format::{FileRef, Scope};
use serde::Serialize;

use super::callers::{self, Match, Site};
use super::methods;
use crate::{Result, Shop};

/// A name that more files call is looked for only in the files that name the class.
const COMMON_NAME: usize = 25;
const MAX_FILES: usize = 200;
const MAX_METHODS: usize = 600;

#[derive(Serialize)]
pub struct Reached {
    #[serde(flatten)]
    pub entry: EntryPoint,
    /// How many calls lie between it and the class.
    pub calls: u32,
}

#[derive(Default, Serialize)]
pub struct Reach {
    /// The nearest first.
    pub entry_points: Vec<Reached>,
    /// The calling methods that the bound left unvisited.
    pub unvisited: usize,
}

/// The files that may call a method, as far as that can be told without reading many.
pub fn likely_callers<'a>(
    shop: &Shop<'a>,
    naming: &HashSet<&str>,
    class: &str,
    method: &str,
) -> Result<(Vec<FileRef<'a>>, bool)> {
    let mut files = callers::files_calling(shop, Some(class), method)?;
    let is_common = files.len() > COMMON_NAME;
    files.retain(|file| !is_common || naming.contains(file.path.as_str()));
    Ok((files, is_common))
}

/// The calls of a method, and whether some may be missing. If more than `most_files` call one of
/// that name, only those that name the class or are given it are read.
pub fn callers_of(
    shop: &Shop<'_>,
    class: &str,
    method: &str,
    most_files: usize,
) -> Result<(Vec<Site>, bool)> {
    let mut files = callers::files_calling(shop, Some(class), method)?;
    let is_common = files.len() > most_files;
    if is_common {
        let (naming, given) = (files_naming(shop, class)?, files_given(shop, class)?);
        files.retain(|file| naming.contains(file.path.as_str()) || given.contains(&file.path));
    }
    let is_it = |name: &str| name.eq_ignore_ascii_case(method);
    Ok((callers::in_files(shop, &files, Some(class), is_it)?, is_common))
}

/// The paths of the classes that `di.xml` gives `class` as an argument, as it does a pool.
fn files_given(shop: &Shop<'_>, class: &str) -> Result<Vec<String>> {
    let di = Di::new(shop.snapshot, &shop.types);
    let mut paths = Vec::new();
    for mention in di.declarations(class)?.mentions {
        if mention.kind == MentionKind::Object {
            let owner = di.built(&mention.owner, mention.area)?.class;
            paths.extend(shop.types.entry(&owner)?.map(|entry| entry.file));
        }
    }
    Ok(paths)
}

/// The paths of the files that declare, inject or name `class`, or a type that is built as it.
pub fn files_naming<'a>(shop: &Shop<'a>, class: &str) -> Result<HashSet<&'a str>> {
    let own = shop.types.class(class)?.map(|it| shop.snapshot.file(&it.file)).transpose()?;
    let mut files = Vec::from_iter(own.flatten());
    for name in methods::names_of(shop, class)? {
        let holding = |index, name: &str| shop.snapshot.files_with(index, name, Scope::Production);
        files.extend(holding(Index::Class, &name)?);
        files.extend(holding(Index::Injects, &name)?);
        files.extend(holding(Index::Injects, &format!("{name}Factory"))?);
    }
    Ok(files.into_iter().map(|file| file.file.path.as_str()).collect())
}

/// Starts from the class's own entry points, and from the sites that call it.
pub fn entry_points(shop: &Shop<'_>, class: &str, sites: &[Site]) -> Result<Reach> {
    let own = methods::entry_points(shop, class)?.into_iter();
    let mut found = own.map(|entry| Reached { entry, calls: 0 }).collect_vec();
    let (mut pending, mut seen) = (VecDeque::new(), HashSet::default());
    let mut add = |pending: &mut VecDeque<_>, sites: &[Site], calls: u32| {
        let live = sites.iter().filter(|it| it.certainty == Match::Resolved && !it.module_off);
        let callers = live.filter_map(|site| Some((site.class.clone()?, site.method.clone())));
        pending.extend(callers.filter(|it| seen.insert(it.clone())).map(|it| (it, calls)));
    };
    add(&mut pending, sites, 1);
    let (mut files_read, mut unvisited) = (0, 0);
    let mut entries_of = HashMap::default();
    for _ in 0..MAX_METHODS {
        let Some(((class, method), calls)) = pending.pop_front() else { break };
        let entries: &Vec<_> = match entries_of.entry(class.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(methods::entry_points(shop, &class)?),
        };
        let entries = entries.iter().filter(|it| it.method.eq_ignore_ascii_case(&method)).cloned();
        found.extend(entries.map(|entry| Reached { entry, calls }));
        if files_read >= MAX_FILES {
            unvisited += 1;
            continue;
        }
        let (mut files, _) = likely_callers(shop, &files_naming(shop, &class)?, &class, &method)?;
        unvisited += usize::from(files.len() > COMMON_NAME);
        files.truncate(COMMON_NAME);
        files_read += files.len().max(1);
        let is_it = |name: &str| name.eq_ignore_ascii_case(&method);
        add(&mut pending, &callers::in_files(shop, &files, Some(&class), is_it)?, calls + 1);
    }
    let identity = |it: &Reached| (it.entry.kind, it.entry.name.clone(), it.entry.place.clone());
    let entry_points = found.into_iter().unique_by(identity).collect();
    Ok(Reach { entry_points, unvisited: unvisited + pending.len() })
}
