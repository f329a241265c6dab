//! The files that came into a shop after its snapshot was built. No answer cites them, so every
//! answer must tell of them.

use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use itertools::Itertools;
use magesnap_analysis::paths;
use magesnap_format::records::file::SKIPPED;
use magesnap_format::records::passed_over;
use magesnap_format::{Result, Snapshot};

/// The folders that hold packages, each with the depth at which they lie in it.
const PACKAGE_FOLDERS: [(&str, usize); 4] =
    [("app/code", 2), ("app/design", 3), ("app/i18n", 2), ("vendor", 2)];
const PACKAGE_FILES: [&str; 2] = ["registration.php", "composer.json"];
const MAX_NAMED: usize = 3;
/// A look at the disk counts for this many times as long as it took, which bounds its cost.
const REST: u32 = 20;

/// The last look, and until when it counts.
#[derive(Default)]
pub struct Added(Mutex<Option<(Vec<String>, Instant)>>);

impl Added {
    pub fn in_words(&self, root: &Path, snapshot: &Snapshot) -> Result<Option<String>> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let (files, _) = match &mut *last {
            Some(look) if started < look.1 => look,
            last => {
                let files = Checkout { root, snapshot }.added_files()?;
                last.insert((files, started + started.elapsed() * REST))
            }
        };
        let named = files.iter().take(MAX_NAMED).join(", ");
        let more = if files.len() > MAX_NAMED { " and more" } else { "" };
        Ok((!files.is_empty())
            .then(|| format!("added since the snapshot was built: {named}{more}")))
    }
}

struct Checkout<'a> {
    root: &'a Path,
    snapshot: &'a Snapshot,
}

impl Checkout<'_> {
    /// Those of the shop's own components, and those that declare a package anywhere.
    fn added_files(&self) -> Result<Vec<String>> {
        let mut files = Vec::new();
        let own = self.snapshot.components()?.all.iter().filter(|it| it.own);
        let mut pending = own.map(|it| it.join("")).collect_vec();
        while let Some(folder) = pending.pop() {
            for (path, kind) in self.entries(&folder)? {
                if !kind.is_dir() {
                    files.push(path);
                } else if path != "vendor" {
                    pending.push(path + "/");
                }
            }
        }
        for (top, depth) in PACKAGE_FOLDERS {
            let mut folders = vec![format!("{top}/")];
            for _ in 0..depth {
                let entries = folders.iter().map(|folder| self.entries(folder)).flatten_ok();
                folders = entries.map_ok(|(path, _)| path + "/").try_collect()?;
            }
            files.extend(folders.iter().flat_map(|it| PACKAGE_FILES.map(|name| it.clone() + name)));
        }
        let mut added = Vec::new();
        for path in files {
            if passed_over::reason(paths::file_name(&path)).is_none()
                && self.snapshot.file(&path)?.is_none()
                && self.root.join(&path).is_file()
                && !self.was_left_out(&path)?
            {
                added.push(path);
            }
        }
        Ok(added.into_iter().sorted().dedup().collect())
    }

    /// What lies in `folder`, which ends in `/`, but for what the walk passes over or left out whole.
    fn entries(&self, folder: &str) -> Result<Vec<(String, fs::FileType)>> {
        if !folder.is_empty() && self.snapshot.get(&SKIPPED, folder)?.is_some() {
            return Ok(Vec::new());
        }
        let entry = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let is_plain = !name.starts_with('.') && !name.contains(char::is_control);
            Some((format!("{folder}{name}"), entry.file_type().ok().filter(|_| is_plain)?))
        };
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        Ok(entries.filter_map(entry).collect())
    }

    fn was_left_out(&self, path: &str) -> Result<bool> {
        for path in path.match_indices('/').map(|(slash, _)| &path[..=slash]).chain([path]) {
            if self.snapshot.get(&SKIPPED, path)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
