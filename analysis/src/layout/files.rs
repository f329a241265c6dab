//! The files of a page, in the order in which Magento reads them.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::layout::{Folder, LayoutFile, Tag};
use magesnap_lookup::design::{Design, TWIN_PREFIX};
use magesnap_lookup::layouts;

use super::Remark;
use crate::Result;

const DEFAULT_HANDLE: &str = "default";

/// Controllers add `<handle>_<key>_<value>` for these keys, beside the handle itself.
const VARIANT_KEYS: [&str; 5] = ["_type_", "_id_", "_sku_", "_selectable_", "_displaymode_"];
const MAX_UPDATE_DEPTH: usize = 100;

pub struct PageFiles {
    /// Every handle that has files, in the order in which the merge reaches it.
    pub handles: Vec<String>,
    /// Its name, and the last file that gives one.
    pub page_layout: Option<Remark>,
    /// The files of the page layout, which are read first.
    pub frame: Vec<LayoutFile>,
    pub files: Vec<LayoutFile>,
    /// The files that declare the blocks inside each UI component.
    pub(super) embedded: HashMap<String, Vec<LayoutFile>>,
    pub warnings: Vec<Finding>,
    /// The handles that were asked for, and those that only they pull in.
    own: HashSet<String>,
}

impl PageFiles {
    /// The page of `asked`, which has `default` too unless they are fragments or a page layout.
    pub fn load(design: &Design<'_>, asked: &[String]) -> Result<Self> {
        let is_frame = is_page_layout(design, asked)?;
        let given = if is_frame { Vec::new() } else { given_with(design, asked)? };
        let mut merge = Merge::new(design, None);
        let mut own: HashSet<String> = asked.iter().cloned().collect();
        for (handle, is_asked) in given {
            let before = merge.handles.len();
            merge.add(&handle, 0)?;
            own.extend(merge.handles.iter().skip(before).filter(|_| is_asked).cloned());
        }
        let mut frame = Merge::new(design, Some(Folder::PageLayout));
        let page_layout = merge.page_layout.filter(|layout| !layout.what.is_empty());
        if let Some(layout) = &page_layout {
            frame.add(&layout.what, 0)?;
        } else if is_frame {
            asked.iter().try_for_each(|name| frame.add(name, 0))?;
            own.extend(frame.handles.iter().cloned());
        }

        let mut embedded = HashMap::default();
        let instructions = frame.files.iter().chain(&merge.files).flat_map(|it| &it.instructions);
        for instruction in instructions.filter(|it| it.tag == Tag::UiComponent) {
            let component = design.ui_component(&instruction.name)?.unwrap_or_default();
            let files =
                component.layout_files.iter().map(|id| layouts::layout_file(design.snapshot, *id));
            embedded.insert(instruction.name.clone(), files.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(Self {
            handles: merge.handles.into_iter().collect(),
            page_layout,
            frame: frame.files,
            files: merge.files,
            embedded,
            warnings: [frame.warnings, merge.warnings].concat(),
            own,
        })
    }

    pub fn reads(&self, file: &LayoutFile) -> bool {
        let mut all = self.frame.iter().chain(&self.files).chain(self.embedded.values().flatten());
        all.any(|read| read.path == file.path)
    }

    /// Whether the file is there because of the handles that were asked for.
    pub fn is_own(&self, file: &LayoutFile) -> bool {
        file.folder == Folder::UiComponent || self.own.contains(&file.handle)
    }
}

fn is_page_layout(design: &Design<'_>, asked: &[String]) -> Result<bool> {
    let [name] = asked else { return Ok(false) };
    // A handle lists its `layout` files first.
    let first = design.handle(name)?.and_then(|handle| handle.files.first().copied());
    let first = first.map(|id| layouts::layout_file(design.snapshot, id)).transpose()?;
    Ok(first.is_some_and(|file| file.folder == Folder::PageLayout))
}

/// The handles that a page with `asked` is given, each with whether it was asked for.
fn given_with(design: &Design<'_>, asked: &[String]) -> Result<Vec<(String, bool)>> {
    let mut handles = IndexSet::new();
    let mut is_page = false;
    for given in asked {
        let name = design.twin_original(given)?.unwrap_or(given);
        let variant = VARIANT_KEYS.iter().filter_map(|key| name.find(key)).min();
        if let Some(base) = variant.map(|end| &name[..end])
            && design.handle(base)?.is_some()
        {
            handles.insert(base.to_owned());
        }
        handles.insert(name.to_owned());
        let files = design.handle(given)?.map(|handle| handle.files).unwrap_or_default();
        is_page |= files.is_empty();
        for id in files {
            is_page = is_page || layouts::layout_file(design.snapshot, id)?.is_page;
        }
    }
    if is_page {
        handles.shift_insert(0, DEFAULT_HANDLE.to_owned());
    }
    let mut given: Vec<_> =
        handles.into_iter().map(|it| (it.clone(), asked.contains(&it))).collect();
    if design.is_hyva()? {
        // Mirrors `AddLayoutHandles`.
        let twin = |(name, is_asked): &(String, bool)| {
            let twin = format!("{TWIN_PREFIX}{name}");
            let is_asked = *is_asked || asked.contains(&twin);
            (twin, is_asked)
        };
        given.extend(given.iter().map(twin).collect::<Vec<_>>());
    }
    Ok(given)
}

/// Mirrors `View\Model\Layout\Merge`.
struct Merge<'a> {
    design: &'a Design<'a>,
    only: Option<Folder>,
    handles: IndexSet<String>,
    files: Vec<LayoutFile>,
    page_layout: Option<Remark>,
    warnings: Vec<Finding>,
}

impl<'a> Merge<'a> {
    fn new(design: &'a Design<'a>, only: Option<Folder>) -> Self {
        let (handles, files, page_layout, warnings) = Default::default();
        Self { design, only, handles, files, page_layout, warnings }
    }

    /// What a file pulls in comes before the file, wherever its `<update>` stands.
    fn add(&mut self, name: &str, depth: usize) -> Result<()> {
        if self.handles.contains(name) || depth > MAX_UPDATE_DEPTH {
            return Ok(());
        }
        let Some(handle) = self.design.handle(name)? else { return Ok(()) };
        self.handles.insert(name.to_owned());
        self.warnings.extend(handle.faults);
        for id in handle.files {
            let file = self.design.layout_file(id)?;
            if self.only.is_some_and(|folder| folder != file.folder) {
                continue;
            }
            for update in &file.updates {
                self.add(&update.name, depth + 1)?;
            }
            // Mirrors Hyvä's `AddLayoutHandlesUpdates`, which passes over a `<layout>`.
            if file.is_page && self.design.is_hyva()? {
                for update in &file.updates {
                    self.add(&format!("{TWIN_PREFIX}{}", update.name), depth + 1)?;
                }
            }
            if let Some(layout) = &file.page_layout {
                self.page_layout =
                    Some(Remark { what: layout.name.clone(), place: file.place(layout.line) });
            }
            self.warnings.extend(file.faults.iter().cloned());
            if self.files.iter().all(|earlier| earlier.digest != file.digest) {
                self.files.push(file);
            }
        }
        Ok(())
    }
}
