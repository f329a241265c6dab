//! From each id to the lines that name it.

use std::collections::{BTreeMap, BTreeSet};

use magesnap_format::records::facts::{USES, XML};
use magesnap_format::records::requirejs::{NAMING_FILES, NAMINGS, Naming, SCRIPT_IDS, URL_FILES};
use magesnap_format::records::script::{Use, UseKind};
use magesnap_format::{FileRef, Result, encode};
use magesnap_lookup::design::ViewId;
use magesnap_lookup::requirejs;
use rayon::prelude::*;

use super::view_file::ViewFile;
use super::{check, xml};
use crate::link::{Linked, Sources};

pub fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let files = shop.files().par_iter().map(|file| read(shop, *file));
    let files = files.collect::<Result<Vec<_>>>()?;
    let mut namings: BTreeMap<String, Vec<Naming>> = BTreeMap::new();
    for (number, view) in (0_u32..).zip(files.iter().filter(|view| !view.uses.is_empty())) {
        out.put(&NAMING_FILES, number.to_be_bytes(), &view.file.path);
        for (position, (id, Use { kind, member, line, .. })) in view.uses.iter().enumerate() {
            let (holder, template) = (member.clone(), template_beside(&view.uses, position));
            let naming = Naming { kind: *kind, file: number, line: *line, holder, template };
            namings.entry(id.clone()).or_default().push(naming);
        }
    }
    out.put_all(&NAMINGS, &namings);
    let ids: BTreeSet<String> = files.iter().filter_map(|view| view.id.clone()).collect();
    out.tables.put_only(&SCRIPT_IDS, &Vec::from_iter(ids));
    let with_urls = files.iter().filter(|view| view.has_url).map(|view| view.file.path.clone());
    out.tables.put_only(&URL_FILES, &Vec::from_iter(with_urls));
    out.findings.extend(check::findings(shop, &files)?);
    Ok(())
}

/// The settings of one component follow each other, and have its name as their member.
fn template_beside(uses: &[(String, Use)], position: usize) -> Option<String> {
    let own = &uses[position].1;
    let holder = own.member.as_ref().filter(|_| own.kind == UseKind::Component)?;
    let neighbours = [position + 1, position.wrapping_sub(1)].map(|position| uses.get(position));
    let is_template =
        |it: &&Use| it.kind == UseKind::Template && it.member.as_ref() == Some(holder);
    neighbours.into_iter().flatten().map(|(_, it)| it).find(is_template).map(|it| it.name.clone())
}

fn read<'a>(shop: &Sources<'a>, file: FileRef<'a>) -> Result<ViewFile<'a>> {
    let id = ViewId::of_file(shop.components, &file).and_then(|id| id.requirejs_id());
    let (uses, has_url) = named_in(file)?;
    let uses =
        uses.into_iter().map(|found| (requirejs::asked_id(&found, id.as_deref()), found)).collect();
    Ok(ViewFile { file, id, uses, has_url })
}

pub fn takes(file: FileRef<'_>) -> Result<Vec<u8>> {
    Ok(encode((named_in(file)?, check::may_be_library(file)?)))
}

/// The ids that a file names, and whether it also names a URL.
fn named_in(file: FileRef<'_>) -> Result<(Vec<Use>, bool)> {
    let mut uses = match file.facts(&XML)? {
        Some(root) => xml::uses(&root),
        None => file.facts(&USES)?,
    };
    let has_url = uses.iter().any(|found| found.kind == UseKind::Url);
    uses.retain(|found| !matches!(found.kind, UseKind::Call | UseKind::Url | UseKind::Verb));
    Ok((uses, has_url))
}
