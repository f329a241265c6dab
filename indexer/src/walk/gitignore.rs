//! Leaves out what the shop's own `.gitignore` files name, unless Magento loads it.
//!
//! People keep their local secrets out of git, but also all that Composer installs. No `.git` is
//! needed, and none is read, so that an unpacked release gives the snapshot of its checkout.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;
use magesnap_format::records::component::Components;
use magesnap_format::records::file::{FileKind, Language, Skipped};
use rayon::prelude::*;

use super::classify::is_stock;
use super::listing::Listing;
use super::patterns::{Pattern, Patterns, from_the_top};
use super::rules::{BASE_PACKAGES, GITIGNORE, Rules};
use super::{Root, SourceFile, ancestors, inside, join, read_text, split};

/// The scripts of a component that Magento includes by their names.
const LOADED_SCRIPTS: [&str; 2] = ["registration.php", "cli_commands.php"];

pub struct Gitignores {
    by_folder: HashMap<String, Patterns>,
    /// Each linked package with the folder in which git sees its files.
    linked: Vec<(String, String)>,
}

impl Gitignores {
    pub fn read(root: Root<'_>, listing: &Listing) -> Self {
        let read = |folder: &String| {
            let (path, mut patterns) = (join(folder, GITIGNORE), Patterns::default());
            patterns.add(&path, &read_text(root, &path).unwrap_or_default());
            (folder.clone(), patterns)
        };
        let by_folder = listing.gitignores.iter().map(read).collect();
        Self { by_folder, linked: listing.local_packages.clone() }
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.real_path(path).is_some_and(|path| self.outermost_match(&path, "").is_some())
    }

    /// Moves the ignored files to `skipped`, a whole folder at a time where none of it stays.
    pub fn leave_out(
        &self,
        root: Root<'_>,
        (components, rules): (&Components, &Rules),
        files: &mut Vec<SourceFile>,
        skipped: &mut Vec<Skipped>,
    ) {
        if self.by_folder.is_empty() {
            return;
        }
        let base = BASE_PACKAGES.iter().map(|it| root.join(it)).find(|it| it.is_dir());
        let verdicts: Vec<_> = (files.par_iter())
            .map(|file| self.verdict(file, components, base.as_deref()))
            .collect();
        let mut left_out = Vec::new();
        for (file, verdict) in std::mem::take(files).into_iter().zip(verdicts) {
            match verdict.filter(|_| !rules.is_note(&file.path)) {
                Some(verdict) => left_out.push((file.path, verdict)),
                None => files.push(file),
            }
        }
        let mut reasons = BTreeMap::new();
        for (path, (ignored, pattern)) in left_out {
            let folder = format!("{ignored}/");
            let next = files.get(files.partition_point(|file| file.path < folder));
            let is_whole =
                path.starts_with(&folder) && !next.is_some_and(|it| it.path.starts_with(&folder));
            reasons.entry(if is_whole { folder } else { path }).or_insert(pattern);
        }
        // What else was left out of an ignored folder would show what lies in it.
        skipped.retain(|it| {
            !from_the_top(&it.path).any(|(above, _)| reasons.contains_key(&join(above, "")))
        });
        skipped.extend(reasons.into_iter().map(|(path, pattern)| Skipped {
            path,
            reason: pattern.reason(),
            by_rule: true,
        }));
    }

    /// The ignored file or folder for which `file` is left out, and the pattern that names it.
    fn verdict(
        &self,
        file: &SourceFile,
        components: &Components,
        base_package: Option<&Path>,
    ) -> Option<(String, &Pattern)> {
        let SourceFile { path, class, .. } = file;
        let real_path = self.real_path(path)?;
        let component = class.component.as_ref().and_then(|name| components.named(name));
        // A component that is ignored as a whole was installed by something other than git.
        let home = component.and_then(|it| self.real_path(&it.path)).unwrap_or_default();
        let (ignored, pattern) = self.outermost_match(&real_path, &home)?;
        let name = split(path).1;
        let is_script = class.language == Language::Php
            && !name.starts_with(char::is_uppercase)
            && !LOADED_SCRIPTS.contains(&name);
        let is_doubtful = is_script || name.starts_with("local.");
        let is_loaded = match class.kind {
            FileKind::Settings => true,
            _ if !class.language.is_for_magento() => false,
            _ if path == "composer.json" || path.starts_with("app/etc/") => true,
            _ if is_stock(path) => {
                !is_doubtful || base_package.is_none_or(|base| base.join(path).exists())
            }
            FileKind::Other | FileKind::Doc | FileKind::Test => false,
            _ => component.is_some() && !is_doubtful,
        };
        (!is_loaded).then(|| (ignored.to_owned(), pattern))
    }

    /// The path at which git sees a file. Nothing for what Composer installed.
    fn real_path(&self, path: &str) -> Option<String> {
        let moved = |(link, real): &(String, String)| {
            Some(join(real, inside(path, link)?).trim_end_matches('/').to_owned())
        };
        let own = || (!path.starts_with("vendor/")).then(|| path.to_owned());
        self.linked.iter().find_map(moved).or_else(own)
    }

    /// Git does not look into an ignored folder. Folders down to `home` are taken as they come.
    fn outermost_match<'p>(&self, path: &'p str, home: &str) -> Option<(&'p str, &Pattern)> {
        from_the_top(path).filter(|(it, _)| it.len() > home.len()).find_map(|(it, is_folder)| {
            let nearest = ancestors(split(it).0).find_map(|folder| {
                self.by_folder.get(folder)?.last_match(inside(it, folder)?, is_folder)
            });
            Some((it, nearest.filter(|pattern| !pattern.is_negated)?))
        })
    }
}
