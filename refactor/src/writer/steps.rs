//! What a write does on disk. Each step after the commit may be taken again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::journal::Change;
use crate::{Cause, Error, Result};

const DRAFT: &str = ".magesnap-new";

pub struct Steps<'a> {
    pub root: &'a Path,
    pub change: &'a Change,
    pub step: &'a mut dyn FnMut() -> io::Result<()>,
}

/// A file that is rewritten. Where it is a link, that stays and its target changes.
struct Drafted<'a> {
    path: &'a str,
    real: PathBuf,
    draft: PathBuf,
    hash: &'a str,
}

impl Drafted<'_> {
    fn is_unchanged(&self) -> bool {
        fs::read(&self.real).is_ok_and(|bytes| blake3::hash(&bytes).to_hex() == *self.hash)
    }
}

impl<'a> Steps<'a> {
    pub fn take<T>(&mut self, path: &Path, step: impl FnOnce() -> io::Result<T>) -> Result<T> {
        (self.step)().and_then(|()| step()).map_err(Error::at(path))
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        if let Some(Drafted { path, .. }) = self.drafted().iter().find(|it| !it.is_unchanged()) {
            return Cause::Files
                .refuse(format!("{path} has changed since the plan; nothing was written"));
        }
        for (from, to) in self.moves() {
            if !exists(&from) {
                return Cause::Files
                    .refuse(format!("{} is gone; nothing was written", from.display()));
            }
            ensure_free(&from, &to)?;
        }
        Ok(())
    }

    pub fn draft<'c>(&mut self, contents: impl Iterator<Item = &'c [u8]>) -> Result<()> {
        for (Drafted { real, draft, .. }, content) in self.drafted().iter().zip(contents) {
            let mut file = self.take(real, || empty_like(real, draft))?;
            self.take(real, || file.write_all(content).and_then(|()| file.sync_all()))?;
        }
        // An empty file makes each move first, which proves the rights and the file system.
        for (from, to) in self.moves() {
            let [start, end] = [&from, &to].map(|it| it.with_file_name(DRAFT));
            self.take(&to, || fs::create_dir_all(to.with_file_name("")))?;
            self.take(&from, || fresh(&start))?;
            self.take(&to, || fs::rename(&start, &end))?;
            self.take(&to, || fs::remove_file(&end))?;
        }
        self.sync_folders();
        Ok(())
    }

    /// Takes away what [`Self::draft`] has made.
    pub fn discard(&self) {
        for Drafted { draft, .. } in self.drafted() {
            fs::remove_file(draft).ok();
        }
        for (from, to) in self.moves() {
            fs::remove_file(from.with_file_name(DRAFT)).ok();
            fs::remove_file(to.with_file_name(DRAFT)).ok();
            self.remove_empty_folders_above(&to);
        }
    }

    pub fn finish(&mut self) -> Result<()> {
        for file in self.drafted().iter().filter(|it| exists(&it.draft)) {
            if !file.is_unchanged() {
                return Cause::Files.refuse(format!(
                    "{} has changed in the middle of `{}`, whose text for it is in {}; merge the two, and remove the latter",
                    file.path, self.change.title, file.draft.display()
                ));
            }
            self.take(&file.real, || fs::rename(&file.draft, &file.real))?;
        }
        self.sync_folders();
        for (from, to) in self.moves().iter().filter(|(from, _)| exists(from)) {
            ensure_free(from, to)?;
            self.take(from, || fs::rename(from, to))?;
        }
        self.moves().iter().for_each(|(from, _)| self.remove_empty_folders_above(from));
        self.sync_folders();
        Ok(())
    }

    fn drafted(&self) -> Vec<Drafted<'a>> {
        let drafted = |(number, (path, hash)): (usize, &'a (String, String))| {
            let real = self.root.join(path);
            let real = real.canonicalize().unwrap_or(real);
            Drafted { path, draft: real.with_file_name(format!("{DRAFT}-{number}")), real, hash }
        };
        self.change.rewrites.iter().enumerate().map(drafted).collect()
    }

    fn moves(&self) -> Vec<(PathBuf, PathBuf)> {
        self.change
            .moves
            .iter()
            .map(|(from, to)| (self.root.join(from), self.root.join(to)))
            .collect()
    }

    fn remove_empty_folders_above(&self, path: &Path) {
        for folder in path.ancestors().skip(1).take_while(|it| *it != self.root) {
            fs::remove_dir(folder).ok();
        }
    }

    /// Not every system can sync a folder, and only a power cut would tell.
    fn sync_folders(&self) {
        let moved = self.moves().into_iter().flat_map(|(from, to)| [from, to]);
        let files = self.drafted().into_iter().map(|it| it.real).chain(moved);
        let folders = files.map(|it| it.with_file_name("")).chain([self.root.to_owned()]);
        for folder in BTreeSet::from_iter(folders) {
            File::open(folder).and_then(|folder| folder.sync_all()).ok();
        }
    }
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Where the file system ignores case, a name in another case is there already.
fn ensure_free(from: &Path, to: &Path) -> Result<()> {
    let is_respelled = from.as_os_str().eq_ignore_ascii_case(to)
        && same_file::is_same_file(from, to).unwrap_or(false);
    if exists(to) && !is_respelled {
        return Cause::Taken.refuse(format!("{} is there already", to.display()));
    }
    Ok(())
}

fn fresh(path: &Path) -> io::Result<File> {
    fs::remove_file(path).ok();
    File::create_new(path)
}

/// A new file with the mode of `model`, and with its owner as far as this user may give it.
fn empty_like(model: &Path, path: &Path) -> io::Result<File> {
    let (model, file) = (model.metadata()?, fresh(path)?);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(&file, None, Some(model.gid())).ok();
        fchown(&file, Some(model.uid()), None).ok();
    }
    file.set_permissions(model.permissions())?;
    Ok(file)
}
