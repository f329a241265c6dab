//! The state of a shop that a plan is made for.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Analysis, Shop};
use magesnap_format::{Scope, Snapshot};
use magesnap_indexer::build::{BuildOptions, Progress};
use magesnap_indexer::overlay::{self, Unsaved};

use crate::plan::Plan;
use crate::{Cause, Error, Result, splice};

/// The shop as it is on disk. `base` is any state of it, and only saves work.
pub fn current(options: &BuildOptions, base: Option<&Snapshot>) -> Result<Analysis> {
    let now = overlay::from_disk(options, base, &Unsaved::new(), &Progress::silent());
    Ok(Analysis::new(now.map_err(Error::Index)?))
}

#[derive(Clone, Copy)]
pub struct Checkout<'a> {
    pub options: &'a BuildOptions,
    /// What the files on disk give, with `unsaved` in their place.
    pub shop: &'a Shop<'a>,
    pub unsaved: &'a Unsaved,
}

/// What lies on disk in a folder. Links are not followed, and Git's own files are left out.
#[derive(Default)]
pub(crate) struct Contents {
    pub files: Vec<String>,
    pub links: Vec<String>,
}

impl Checkout<'_> {
    /// Edits that are given twice count once.
    pub fn plan(&self, edits: &[Edit]) -> Result<Plan> {
        let (mut plan, mut replaced) = (Plan::default(), BTreeMap::<_, Vec<_>>::new());
        for edit in edits.iter().sorted().dedup() {
            match edit {
                Edit::Replace { file, span, text } => {
                    replaced.entry(file).or_default().push((*span, text.as_str()));
                }
                Edit::Move { file, to } => _ = plan.moves.insert(file.clone(), to.clone()),
                Edit::Create { file, .. } => {
                    return Cause::Files.refuse(format!("{file} is new, and a plan makes no file"));
                }
            }
        }
        for (path, edits) in replaced {
            let Some(file) = self.shop.snapshot.file(path)?.filter(|file| file.class.own) else {
                return Cause::Dependency.refuse(format!("{path} is not the shop's own code"));
            };
            let rewrite = splice::rewrite(file, self.bytes(path)?, &edits)?;
            plan.rewrites
                .extend((rewrite.before != rewrite.after).then(|| (path.clone(), rewrite)));
        }
        for from in plan.moves.keys() {
            if self.options.root.join(from).is_dir() {
                let Contents { files, links } = self.contents(from, |_| true)?;
                plan.moved.extend(files.into_iter().chain(links));
            } else {
                plan.moved.insert(from.clone());
            }
        }
        Ok(plan)
    }

    /// The shop as the plan would leave it.
    pub fn after(&self, plan: &Plan) -> Result<Analysis> {
        let (snapshot, mut unsaved) = (self.shop.snapshot, self.unsaved.clone());
        for (path, rewrite) in &plan.rewrites {
            unsaved.insert(path.clone(), Some(rewrite.after.clone()));
        }
        let mut moved = Unsaved::new();
        for from in plan.moves.keys() {
            for file in magesnap_analysis::paths::files_within(self.shop, from, Scope::All)? {
                if let Entry::Vacant(to) = moved.entry(plan.destination(&file.path)) {
                    let edited = unsaved.insert(file.path.clone(), None).flatten();
                    to.insert(Some(edited.map_or_else(|| self.bytes(&file.path), Ok)?));
                }
            }
        }
        unsaved.append(&mut moved);
        let after = overlay::from_snapshot(self.options, snapshot, &unsaved);
        Ok(Analysis::new(after.map_err(Error::Index)?))
    }

    pub(crate) fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        let (unsaved, file) = (self.unsaved.get(path).cloned(), self.options.root.join(path));
        unsaved.flatten().map_or_else(|| fs::read(&file).map_err(Error::at(&file)), Ok)
    }

    pub(crate) fn contents(&self, folder: &str, enters: impl Fn(&str) -> bool) -> Result<Contents> {
        let (mut contents, mut pending) = (Contents::default(), vec![folder.to_owned()]);
        while let Some(folder) = pending.pop() {
            let whole = self.options.root.join(&folder);
            for entry in fs::read_dir(&whole).map_err(Error::at(&whole))? {
                let entry = entry.map_err(Error::at(&whole))?;
                let (name, kind) =
                    (entry.file_name(), entry.file_type().map_err(Error::at(&whole))?);
                let path =
                    format!("{folder}/{}", name.display()).trim_start_matches('/').to_owned();
                if kind.is_symlink() {
                    contents.links.push(path);
                } else if kind.is_file() {
                    contents.files.push(path);
                } else if kind.is_dir() && name != ".git" && enters(&path) {
                    pending.push(path);
                }
            }
        }
        Ok(contents)
    }

    /// Refuses a plan after which one of `links` would lead to something else.
    pub(crate) fn keep_links(&self, plan: &Plan, links: &[String]) -> Result<()> {
        let root =
            std::path::absolute(&self.options.root).map_err(Error::at(&self.options.root))?;
        for link in links {
            let Ok(text) = fs::read_link(root.join(link)) else { continue };
            let target = |link: &str| plain(&root.join(link).join("..").join(&text));
            let (was, is) = (target(link), target(&plan.destination(link)));
            let inner = was.strip_prefix(&root).ok().and_then(Path::to_str);
            if is != inner.map_or(was.clone(), |inner| root.join(plan.destination(inner))) {
                return Cause::Files.refuse(format!("the link {link} would lead nowhere"));
            }
        }
        Ok(())
    }

    /// Refuses a plan that puts `block` beside `Block`. PHP, macOS and Windows take the two for one.
    pub(crate) fn keep_names_apart(&self, plan: &Plan) -> Result<()> {
        for path in plan.moves.values().flat_map(|to| Path::new(to).ancestors()).unique() {
            let Some((folder, name)) = path.parent().zip(path.file_name()) else { continue };
            let entries = fs::read_dir(self.options.root.join(folder)).into_iter().flatten();
            let names = entries.flatten().map(|it| it.file_name());
            let alike = names.filter(|it| it.eq_ignore_ascii_case(name)).map(|it| folder.join(it));
            let stays = |it: &PathBuf| !plan.moves.keys().any(|from| it.starts_with(from));
            if let Some(other) = alike.filter(stays).exactly_one().ok().filter(|it| it != path) {
                let (path, other) = (path.display(), other.display());
                return Cause::Taken
                    .refuse(format!("{path} differs from {other} only in its case"));
            }
        }
        Ok(())
    }
}

/// Without `..`, by the names alone.
fn plain(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, part| {
        match part {
            Component::ParentDir => _ = path.pop(),
            part => path.push(part),
        }
        path
    })
}
