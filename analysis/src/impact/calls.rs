//! The methods that call a class, and the entry points above them.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::php::Modifiers;
use magesnap_lookup::types::Class;
use rayon::prelude::*;

use super::found::{Effect, Found};
use crate::graph::Certainty;
use crate::graph::callers::{self, CallSite};
use crate::graph::neighbours::Neighbours;
use crate::graph::reach::{self, COMMON_NAME, Reached};
use crate::scripts::{self, Sender};
use crate::uses::Reference;
use crate::words::{self, clip, counted};
use crate::{Result, Shop, files};

/// The files that are read for calls. The methods that the fewest files call come first.
const MAX_FILES: usize = 300;

pub fn impact(shop: &Shop<'_>, class: &Class) -> Result<Found> {
    let mut found = Found::default();
    let mut sites = calls(shop, class, &mut found.notes)?;
    let reach = reach::entry_points(shop, &class.name, &sites)?;
    if reach.unvisited > 0 {
        let methods = counted(reach.unvisited, "calling method");
        found.notes.push(format!("The search for entry points did not go above {methods}."));
    }
    for Reached { entry, calls, certainty } in reach.entry_points {
        if entry.kind == Subject::Api && certainty == Certainty::Resolved {
            for Sender { id, route, place, .. } in scripts::senders_of(shop, &entry.name)? {
                let usage = format!("{id} calls {route}");
                found.push(Effect::PageScript, Reference::located(shop, &place, None, usage)?);
            }
        }
        let usage = match calls as usize {
            0 => format!("{}, its own", words::entry_point(&entry)),
            calls => format!("{}, {} away", words::entry_point(&entry), counted(calls, "call")),
        };
        let usage = if certainty == Certainty::Resolved { usage } else { usage + ", perhaps" };
        found.push(Effect::EntryPoint, Reference::located(shop, &entry.place, None, usage)?);
    }
    sites.retain(|site| site.place.file != class.file);
    for sites in sites.chunk_by(|a, b| a.place.file == b.place.file && a.method == b.method) {
        let CallSite { class, method, place, .. } = &sites[0];
        let symbol = class.as_ref().map(|class| format!("{class}::{method}"));
        let called = sites.iter().map(|site| &site.called).unique().join(", ");
        found.push(Effect::Caller, Reference::located(shop, place, symbol, called)?);
    }
    Ok(found)
}

/// A method, with the files that may call it.
struct Sought<'m, 'a> {
    method: &'m str,
    files: Vec<FileRef<'a>>,
    /// Whether only the class's neighbours are among them.
    is_narrowed: bool,
}

/// The resolved calls of the methods that the class itself declares.
fn calls(shop: &Shop<'_>, class: &Class, notes: &mut Vec<String>) -> Result<Vec<CallSite>> {
    let sought = sought(shop, class)?;
    let (mut files, mut seen, mut partial) = (Vec::new(), HashSet::default(), Vec::new());
    for it in &sought {
        let mut new = it.files.iter().filter(|file| !seen.contains(&file.file.path)).collect_vec();
        let room = MAX_FILES - files.len();
        if it.is_narrowed || new.len() > room {
            partial.push(it.method);
        }
        new.truncate(room);
        seen.extend(new.iter().map(|file| &file.file.path));
        files.extend(new);
    }
    if !partial.is_empty() {
        notes.push(format!(
            "The callers of {} with common names were sought only in some files; find_callers \
             gives all of one: {}",
            counted(partial.len(), "method"),
            clip(&partial.iter().rev().join(", "), 160)
        ));
    }
    let methods = sought.iter().map(|it| it.method).collect_vec();
    let mut sites = callers::calls_in(shop, &files::own_first(files), Some(&class.name), &methods)?;
    sites.retain(|site| site.certainty <= Certainty::Override);
    Ok(sites)
}

/// The methods that other classes can call, those with the fewest files first.
fn sought<'m, 'a>(shop: &Shop<'a>, class: &'m Class) -> Result<Vec<Sought<'m, 'a>>> {
    let neighbours = Neighbours::new(shop, &class.name)?;
    let open = class
        .methods
        .par_iter()
        .filter(|it| !it.modifiers.has(Modifiers::PRIVATE) && !it.name.starts_with("__"));
    let sought = open.map(|method| {
        let mut files = callers::files_calling(shop, Some(&class.name), &method.name)?;
        let is_narrowed = files.len() > COMMON_NAME;
        if is_narrowed {
            neighbours.narrow(&mut files);
        }
        Ok(Sought { method: &method.name, files, is_narrowed })
    });
    let mut sought = sought.collect::<Result<Vec<_>>>()?;
    sought.sort_by_key(|it| it.files.len());
    Ok(sought)
}
