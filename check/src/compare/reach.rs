//! The files that differ between two states, and the files of dependencies that they can break.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use magesnap_analysis::{Result, Shop, files};
use magesnap_format::records::facts::SPELLINGS;
use magesnap_format::records::file::Language;
use magesnap_format::records::spelling::{NameKind, NameRole};
use magesnap_format::{FileRef, Scope};

/// A change of more files of dependencies is an upgrade, whose own faults are not the shop's.
const MAX_PATCHED_FILES: usize = 500;

pub(super) struct Changed<'a> {
    /// By path: the file as it was and as it is. One of a module that is off counts as absent.
    files: HashMap<&'a str, [Option<FileRef<'a>>; 2]>,
}

impl<'a> Changed<'a> {
    pub(super) fn between(old: &Shop<'a>, new: &Shop<'a>) -> Result<Self> {
        let mut all: HashMap<&str, [Option<FileRef<'_>>; 2]> = HashMap::default();
        for (side, shop) in [old, new].into_iter().enumerate() {
            for file in shop.snapshot.files(Scope::Production)? {
                if !files::is_file_off(shop, &file)? {
                    all.entry(&file.file.path).or_default()[side] = Some(file);
                }
            }
        }
        all.retain(|_, [was, is]| was.map(|it| it.hash) != is.map(|it| it.hash));
        Ok(Self { files: all })
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub(super) fn gone(&self) -> impl Iterator<Item = &'a str> {
        self.files.iter().filter(|(_, [_, is])| is.is_none()).map(|(path, _)| *path)
    }

    pub(super) fn in_dependencies(&self) -> usize {
        self.files.values().filter(|versions| !is_own(versions)).count()
    }

    /// The changed files, those that use a class which changed or a name which came or went, and
    /// those of the classes whose wiring may have changed.
    pub(super) fn reach(&self, old: &Shop<'_>, new: &Shop<'_>) -> Result<HashSet<String>> {
        let is_upgrade = self.in_dependencies() > MAX_PATCHED_FILES;
        let (mut reached, mut names) = (HashSet::default(), Names::default());
        for (path, versions) in self.files.iter().filter(|(_, it)| !is_upgrade || is_own(it)) {
            reached.insert((*path).to_owned());
            names.add(*versions)?;
        }
        for class in &names.wired {
            reached.extend(new.types.entry(class)?.map(|entry| entry.file));
        }
        for class in names.changed {
            let heirs = old.types.subtypes(&class)?.into_iter().map(|heir| heir.name);
            names.used.extend(heirs.chain([class]).map(|class| (NameKind::Class, class)));
        }
        for (kind, name) in &names.used {
            new.check_time()?;
            let users = new.snapshot.files_spelling(*kind, name, Scope::Production)?;
            reached.extend(users.iter().map(|file| file.path.clone()));
        }
        Ok(reached)
    }
}

fn is_own(versions: &[Option<FileRef<'_>>; 2]) -> bool {
    versions.iter().flatten().any(|file| file.class.own)
}

#[derive(Default)]
struct Names {
    /// The classes that changed files declare.
    changed: BTreeSet<String>,
    /// The classes that changed XML names.
    wired: BTreeSet<String>,
    /// What only the old version of some XML names, and so may have declared.
    used: HashSet<(NameKind, String)>,
}

impl Names {
    fn add(&mut self, versions: [Option<FileRef<'_>>; 2]) -> Result<()> {
        let mut in_xml = [HashSet::default(), HashSet::default()];
        for (file, named) in versions.into_iter().zip(&mut in_xml) {
            let Some(file) = file else { continue };
            for spelling in file.facts(&SPELLINGS)?.iter() {
                let (kind, name) = (spelling.kind, || spelling.name.to_owned());
                if file.class.language == Language::Xml {
                    self.wired.extend((kind == NameKind::Class).then(name));
                    named.insert((kind, name()));
                } else if kind == NameKind::Class && spelling.role == NameRole::Declaration {
                    self.changed.insert(name());
                }
            }
        }
        let [before, after] = in_xml;
        // Plain words such as `name` are everywhere, and declare nothing.
        let is_id = |name: &str| name.contains(['\\', '_', '.', '/']);
        self.used.extend(before.into_iter().filter(|it| is_id(&it.1) && !after.contains(it)));
        Ok(())
    }
}
