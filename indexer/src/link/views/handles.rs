//! The files of each handle in each theme, and how handles pull one another in.

use std::collections::{BTreeMap, BTreeSet};

use magesnap_format::records::finding::Finding;
use magesnap_format::records::layout::{Folder, HANDLES, Handle, LayoutFile, design_key};
use magesnap_lookup::design::Design;

use super::collect::{Collected, ViewFiles};
use crate::link::Linked;

const UPDATE_CYCLE: &str = "layout-cycle";

/// Mirrors `View\Model\Layout\Merge::_loadFileLayoutUpdatesXml`.
pub fn link(sources: &ViewFiles<'_>, designs: &[Design<'_>], out: &mut Linked) {
    let mut names = BTreeSet::new();
    for design in designs {
        let mut handles: BTreeMap<&str, Handle> = BTreeMap::new();
        let mut updating: Vec<&LayoutFile> = Vec::new();
        for folder in [Folder::Layout, Folder::PageLayout] {
            for (name, Collected { files, ineffective, faults }) in sources.collect(design, folder)
            {
                let handle = handles.entry(name).or_default();
                handle.files.extend(files.iter().map(|source| source.id));
                handle.ineffective.extend(ineffective);
                handle.faults.extend(faults);
                let layouts = files.iter().map(|source| &source.layout);
                updating.extend(layouts.filter(|layout| !layout.updates.is_empty()));
            }
        }
        for file in &updating {
            for update in &file.updates {
                if let Some(handle) = handles.get_mut(update.name.as_str())
                    && !handle.included_by.contains(&file.handle)
                {
                    handle.included_by.push(file.handle.clone());
                }
            }
        }
        for file in updating {
            let cycles = cycles(file, &handles);
            handles.entry(&file.handle).or_default().faults.extend(cycles);
        }
        let key = design.key();
        for (name, handle) in handles {
            out.put(&HANDLES, design_key(&key, name), &handle);
            out.findings.extend(handle.faults);
            names.insert(name);
        }
    }
    out.count("layout_handles", names.len());
}

/// A finding for each `<update>` of `file` that leads back to the file's own handle.
fn cycles(file: &LayoutFile, handles: &BTreeMap<&str, Handle>) -> Vec<Finding> {
    let mut above = BTreeSet::from([file.handle.as_str()]);
    let mut pending = vec![file.handle.as_str()];
    while let Some(name) = pending.pop() {
        let includers = handles.get(name).into_iter().flat_map(|handle| &handle.included_by);
        pending.extend(includers.map(String::as_str).filter(|name| above.insert(*name)));
    }
    let cyclic = file.updates.iter().filter(|update| above.contains(update.name.as_str()));
    cyclic
        .map(|update| {
            let message = format!(
                "{} pulls in {}, which leads back to it; Magento merges each handle once, so the \
                 order depends on which of them a page asks for",
                file.handle, update.name
            );
            Finding::warning(UPDATE_CYCLE, file.place(update.line), message)
        })
        .collect()
}
