//! Lists folders in parallel, without following links.

use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use magesnap_format::records::file::{Language, Skipped};
use rayon::prelude::*;

use super::rules::{GITIGNORE, Rules, Verdict};
use super::{Stamp, Unsaved, ancestors, inside, join, split};

const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    pub skipped: Vec<Skipped>,
    /// Those that were entered.
    pub folders: Vec<String>,
    /// Links that are yet to be followed.
    pub links: Vec<String>,
    /// Links that have been followed, wherever they led.
    pub followed: Vec<String>,
    /// Linked packages whose source lies elsewhere in the shop's repository, each with that folder.
    pub local_packages: Vec<(String, String)>,
    /// The folders outside `vendor` that have a `.gitignore`.
    pub gitignores: Vec<String>,
}

#[derive(Clone)]
pub struct Listed {
    pub path: String,
    pub language: Language,
    pub stamp: Stamp,
}

impl Listing {
    /// Everything under `folder`, in no particular order.
    pub fn read(root: &Path, folder: &str, rules: &Rules) -> Self {
        let whole = Mutex::default();
        Self::gather(root, folder, rules, &whole);
        whole.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn gather(root: &Path, folder: &str, rules: &Rules, whole: &Mutex<Self>) {
        let mut listing = Self { folders: vec![folder.to_owned()], ..Self::default() };
        let folders = listing.read_folder(root, folder, rules).unwrap_or_else(|error| {
            listing.fault(format!("{folder}/"), unreadable(&error));
            Vec::new()
        });
        whole.lock().unwrap_or_else(PoisonError::into_inner).append(listing);
        folders.par_iter().for_each(|path| Self::gather(root, path, rules, whole));
    }

    pub fn append(&mut self, other: Self) {
        self.files.extend(other.files);
        self.skipped.extend(other.skipped);
        self.folders.extend(other.folders);
        self.links.extend(other.links);
        self.gitignores.extend(other.gitignores);
    }

    pub fn remove_folder(&mut self, folder: &str) {
        self.files.retain(|file| inside(&file.path, folder).is_none());
        self.skipped.retain(|skipped| inside(&skipped.path, folder).is_none());
        self.links.retain(|link| inside(link, folder).is_none());
    }

    /// Lists the files for which there is a reason as skipped.
    pub fn skip_files(&mut self, reason: impl Fn(&str) -> Option<String>) {
        for file in std::mem::take(&mut self.files) {
            match reason(&file.path) {
                Some(reason) => self.skip(file.path, reason),
                None => self.files.push(file),
            }
        }
    }

    /// The files under a folder, once `files` is sorted.
    pub fn under(&self, folder: &str) -> &[Listed] {
        let prefix = join(folder, "");
        let rest = &self.files[self.files.partition_point(|file| file.path < prefix)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(&prefix))]
    }

    /// Whether the walk took this file, once `files` is sorted.
    pub fn has(&self, path: &str) -> bool {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).is_ok()
    }

    pub fn sort(&mut self) {
        self.files.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    }

    pub fn skip(&mut self, path: String, reason: impl Into<String>) {
        self.skipped.push(Skipped { path, reason: reason.into(), by_rule: true });
    }

    pub fn fault(&mut self, path: String, reason: impl Into<String>) {
        self.skipped.push(Skipped { path, reason: reason.into(), by_rule: false });
    }

    /// The loss of a file is a fault only if Magento may read it.
    pub fn lose(&mut self, path: String, language: Language, reason: impl Into<String>) {
        self.skipped.push(Skipped {
            path,
            reason: reason.into(),
            by_rule: !language.is_for_magento(),
        });
    }

    /// Whether the rules let the walk enter a folder. If not, it is listed as they say.
    pub fn admits_folder(&mut self, path: &str, rules: &Rules) -> bool {
        match rules.folder(path) {
            Verdict::Take(()) if path.matches('/').count() < MAX_DEPTH => return true,
            Verdict::Take(()) => {
                self.fault(format!("{path}/"), format!("over {MAX_DEPTH} folders deep"));
            }
            Verdict::Skip(reason) => self.skip(format!("{path}/"), reason),
            Verdict::Pass => {}
        }
        false
    }

    /// The language of a file that the rules take. Any other is listed as they say.
    pub fn admits_file(&mut self, path: &str, rules: &Rules) -> Option<Language> {
        match rules.file(path) {
            Verdict::Take(language) => return Some(language),
            Verdict::Skip(reason) => self.skip(path.to_owned(), reason),
            Verdict::Pass => {}
        }
        None
    }

    pub fn add_file(&mut self, path: String, language: Language, metadata: io::Result<Metadata>) {
        match metadata {
            Err(error) => self.lose(path, language, unreadable(&error)),
            Ok(metadata) if !metadata.is_file() => self.lose(path, language, "not a regular file"),
            Ok(metadata) => {
                self.files.push(Listed { path, language, stamp: Stamp::new(&metadata) })
            }
        }
    }

    /// Lists the files as they would be once `unsaved` were saved. `files` stays sorted.
    pub fn add_unsaved(&mut self, unsaved: &Unsaved, rules: &Rules) {
        if unsaved.is_empty() {
            return;
        }
        self.files.retain(|file| !unsaved.contains_key(&file.path));
        self.skipped.retain(|skipped| !unsaved.contains_key(&skipped.path));
        for (path, bytes) in unsaved {
            let is_entered =
                |it: &str| it.is_empty() || matches!(rules.folder(it), Verdict::Take(()));
            if let Some(bytes) = bytes
                && ancestors(split(path).0).all(is_entered)
                && let Some(language) = self.admits_file(path, rules)
            {
                // No stamp from the end of time is taken for settled, so no cache learns of it.
                let (size, never) = (bytes.len() as u64, i64::MAX);
                let stamp = Stamp { size, modified_ns: never, changed_ns: never, inode: 0 };
                self.files.push(Listed { path: path.clone(), language, stamp });
            }
        }
        self.sort();
    }

    /// Lists one folder's files and links, and returns the folders to enter.
    fn read_folder(&mut self, root: &Path, folder: &str, rules: &Rules) -> io::Result<Vec<String>> {
        let mut folders = Vec::new();
        for entry in fs::read_dir(root.join(folder))? {
            let entry = entry?;
            let kind = entry.file_type()?;
            let name = entry.file_name();
            let Some(name) = name.to_str().filter(|name| !name.contains(char::is_control)) else {
                self.refuse_name(folder, &entry, rules);
                continue;
            };
            let path = join(folder, name);
            if kind.is_symlink() {
                self.links.push(path);
            } else if kind.is_dir() {
                folders.extend(self.admits_folder(&path, rules).then_some(path));
            } else if name == GITIGNORE && inside(folder, "vendor").is_none() {
                self.gitignores.push(folder.to_owned());
            } else if let Some(language) = self.admits_file(&path, rules) {
                self.add_file(path, language, entry.metadata());
            }
        }
        Ok(folders)
    }

    /// Lists an entry whose name no answer could cite, if it would otherwise have been indexed.
    fn refuse_name(&mut self, folder: &str, entry: &DirEntry, rules: &Rules) {
        const REASON: &str = "the name is not printable UTF-8";
        let name = entry.file_name().to_string_lossy().replace(char::is_control, "\u{fffd}");
        let path = join(folder, &name);
        if entry.path().is_dir() {
            if self.admits_folder(&path, rules) {
                self.fault(format!("{path}/"), REASON);
            }
        } else if let Some(language) = self.admits_file(&path, rules) {
            self.lose(path, language, REASON);
        }
    }
}

fn unreadable(error: &io::Error) -> String {
    format!("cannot be read: {}", error.kind())
}

impl Stamp {
    #[cfg(unix)]
    pub fn new(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let nanoseconds =
            |seconds: i64, rest| seconds.wrapping_mul(1_000_000_000).wrapping_add(rest);
        Self {
            size: metadata.len(),
            modified_ns: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed_ns: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
        }
    }

    /// Other systems tell neither the inode nor the time of the last change, so creation stands in.
    #[cfg(not(unix))]
    pub fn new(metadata: &Metadata) -> Self {
        let nanoseconds = |time: io::Result<std::time::SystemTime>| {
            let elapsed =
                time.ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
            elapsed.map_or(0, |elapsed| elapsed.as_nanos() as i64)
        };
        Self {
            size: metadata.len(),
            modified_ns: nanoseconds(metadata.modified()),
            changed_ns: nanoseconds(metadata.created()),
            inode: 0,
        }
    }
}
