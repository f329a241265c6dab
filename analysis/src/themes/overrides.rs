//! The files of a theme that take the place of others, and how far each is from its original.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{Design, ViewId};
use rayon::prelude::*;
use similar::{Algorithm, DiffTag};

use crate::{Result, Shop};

pub struct Override {
    pub place: Place,
    /// The file that would be used without it.
    pub original: Place,
    /// The module or theme of that file, unless it is of `lib/web`.
    pub component: Option<String>,
    /// Lines, of which blank ones and indentation do not count.
    pub added: usize,
    pub removed: usize,
    /// The share of the two files' lines that only one has, in percent. Only equal files have 0.
    pub drift: u32,
}

/// Those of the design's theme itself, the furthest from its original first.
pub fn overrides(shop: &Shop<'_>, design: &Design<'_>) -> Result<Vec<Override>> {
    let compared = copies(design)?.into_par_iter().map(|(copy, original)| {
        shop.check_time()?;
        Override::new(copy, original)
    });
    let mut all = compared.collect::<Result<Vec<_>>>()?;
    all.sort_by_key(|it| Reverse((it.drift, it.added + it.removed)));
    Ok(all)
}

impl Override {
    fn new(copy: FileRef<'_>, original: FileRef<'_>) -> Result<Self> {
        let texts = [original.text()?, copy.text()?];
        let [old, new] = texts.each_ref().map(|text| {
            let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
            lines.filter(|line| !line.is_empty()).collect_vec()
        });
        let steps = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
        let equal = steps.iter().filter(|step| step.tag() == DiffTag::Equal);
        let kept: usize = equal.map(|step| step.old_range().len()).sum();
        let (added, removed) = (new.len() - kept, old.len() - kept);
        let drift = (100 * (added + removed)).div_ceil((old.len() + new.len()).max(1)) as u32;
        let component = original.class.component.clone();
        Ok(Self {
            place: copy.place(1),
            original: original.place(1),
            component,
            added,
            removed,
            drift,
        })
    }
}

/// Each file of the design's theme that hides another, with that one.
pub fn copies<'a>(design: &Design<'a>) -> Result<Vec<(FileRef<'a>, FileRef<'a>)>> {
    let Some(theme) = design.theme() else { return Ok(Vec::new()) };
    let mut copies = Vec::new();
    for file in design.snapshot.files_under(&theme.folder, Scope::Production)? {
        copies.extend(hidden_by(design, file)?.first().map(|original| (file, *original)));
    }
    Ok(copies)
}

/// What would be used in `design` without a file of its theme, the nearest first. The file may be of
/// another state of the shop.
pub fn hidden_by<'a>(design: &Design<'a>, file: FileRef<'_>) -> Result<Vec<FileRef<'a>>> {
    let (snapshot, area) = (design.snapshot, design.area);
    let components = snapshot.components()?;
    let inner = design.theme().and_then(|theme| file.path.strip_prefix(&theme.folder));
    let paths: Vec<String> = match inner.unwrap_or_default().split('/').collect_vec()[..] {
        [module, folder, "override", "base", name] if folder.ends_with("layout") => {
            let paths = [area.as_str(), "base"].map(|area| format!("view/{area}/{folder}/{name}"));
            paths.iter().filter_map(|path| Some(components.named(module)?.join(path))).collect()
        }
        [module, folder, "override", "theme", vendor, theme, name]
            if folder.ends_with("layout") =>
        {
            let theme = components.named(&format!("{area}/{vendor}/{theme}"));
            Vec::from_iter(theme.map(|theme| theme.join(&format!("{module}/{folder}/{name}"))))
        }
        _ => match ViewId::of_file(components, &file) {
            Some(id) => design.candidates(&id, None)?,
            None => Vec::new(),
        },
    };
    let others = paths.iter().filter(|path| **path != file.path);
    Ok(others.filter_map(|path| snapshot.file(path).transpose()).try_collect()?)
}
