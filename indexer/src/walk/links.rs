//! Follows symbolic links, in an order that depends on their paths alone.
//!
//! A linked package is indexed once, under the path by which Magento loads it. Any other link is
//! only a second name for something that the walk took anyway, so it cannot bring in a secret or a
//! file from outside the shop.

use std::fs;
use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::registration::REGISTRATION;
use super::rules::{self, Rules, Verdict, is_settings};
use super::secrets::{SECRET, is_secret};
use super::{CONFIG_PHP, inside, join, relative_to, split};
use crate::scan::is_code;

/// The folders that hold packages, each with the depth at which they lie in it.
const PACKAGE_FOLDERS: [(&str, usize); 5] =
    [("vendor", 2), ("app/code", 2), ("app/design", 3), ("app/i18n", 2), ("lib/internal", 3)];
/// Parts of a shop that deployments share between releases.
const SHARED_FOLDERS: [&str; 5] = ["app", "app/etc", "lib", "lib/web", "setup"];

/// Lists the shop with its links resolved, sorted by path. `root` holds no link itself.
pub fn list_following(root: &Path, rules: &Rules) -> Listing {
    let listing = Listing::read(root, "", rules);
    let mounts = vec![Mount { target: root.to_owned(), path: String::new() }];
    let mut follower = Follower { root, rules, listing, mounts };
    let aliases = follower.mount_packages();
    follower.hide_targets_of_secrets(&aliases);
    follower.listing.sort();
    let mut aliased = Listing::default();
    for (link, target) in aliases {
        follower.alias(link, &target, &mut aliased);
    }
    let mut listing = follower.listing;
    listing.append(aliased);
    listing.sort();
    listing
}

/// A real folder, and the path under which the shop sees it.
struct Mount {
    target: PathBuf,
    path: String,
}

struct Follower<'a> {
    root: &'a Path,
    rules: &'a Rules,
    listing: Listing,
    mounts: Vec<Mount>,
}

impl Follower<'_> {
    /// Walks every linked package, and returns the other links with their targets.
    fn mount_packages(&mut self) -> Vec<(String, PathBuf)> {
        let mut aliases = Vec::new();
        while let Some(link) = self.next_link() {
            self.listing.followed.push(link.clone());
            let Ok(target) = self.root.join(&link).canonicalize() else {
                self.list_dangling(link);
                continue;
            };
            if !target.is_dir() {
                aliases.push((link, target));
            } else if !self.listing.admits_folder(&link, self.rules) {
                continue;
            } else if self.is_loop(&link, &target) {
                self.listing.skip(format!("{link}/"), "a link to a folder that holds it");
            } else if !self.mount(&link, &target) {
                aliases.push((link, target));
            }
        }
        // A package may have moved under its link since one of its own links was met.
        aliases.retain(|(link, _)| !self.has_moved(link));
        aliases
    }

    /// Links where Magento looks for packages come first, so that they win a shared target.
    fn next_link(&mut self) -> Option<String> {
        let links = &mut self.listing.links;
        let (index, _) =
            links.iter().enumerate().min_by_key(|(_, link)| (!is_package_place(link), *link))?;
        Some(links.swap_remove(index))
    }

    fn list_dangling(&mut self, link: String) {
        let is_wanted = matches!(self.rules.file(&link), Verdict::Take(it) if it.is_for_magento())
            || is_package_place(&link) && matches!(self.rules.folder(&link), Verdict::Take(()));
        if is_wanted {
            self.listing.fault(link, "a link that leads nowhere");
        }
    }

    fn is_loop(&self, link: &str, target: &Path) -> bool {
        let holder = self.root.join(split(link).0).canonicalize();
        self.root.starts_with(target) || holder.is_ok_and(|holder| holder.starts_with(target))
    }

    /// Lists `target` under the link's path, if it is a package that has no better path.
    fn mount(&mut self, link: &str, target: &Path) -> bool {
        let in_root = relative_to(target, self.root);
        let is_mounted = self.mounts[1..].iter().any(|mount| target.starts_with(&mount.target));
        let is_candidate =
            is_package_place(link) || in_root.is_none() && target.join(REGISTRATION).is_file();
        if is_mounted || !is_candidate {
            return false;
        }
        let mut package = Listing::read(self.root, link, self.rules);
        let mut names = package.files.iter().map(|file| split(&file.path).1);
        if !is_shop_folder(link)
            && !names.any(|name| [REGISTRATION, "composer.json"].contains(&name))
        {
            return false;
        }
        if let Some(source) = in_root {
            package.skip_files(|path| self.rules.forbids(&join(&source, inside(path, link)?)));
            self.listing.remove_folder(&source);
            self.listing.skip(format!("{source}/"), format!("indexed under its link, {link}/"));
            if !is_shop_folder(link) && inside(&source, "vendor").is_none() {
                self.listing.local_packages.push((link.to_owned(), source));
            }
        }
        self.listing.append(package);
        self.mounts.push(Mount { target: target.to_owned(), path: link.to_owned() });
        true
    }

    /// The file behind a linked `env.php` or `config.php` holds the same values, whatever its name.
    fn hide_targets_of_secrets(&mut self, aliases: &[(String, PathBuf)]) {
        let links = aliases.iter().filter(|(link, _)| is_secret(link) || is_settings(link));
        let targets = Vec::from_iter(links.filter_map(|(_, target)| self.path_of(target)));
        if !targets.is_empty() {
            let is_hidden = |path: &str| targets.iter().any(|it| it == path) && !is_settings(path);
            self.listing.skip_files(|path| is_hidden(path).then(|| SECRET.to_owned()));
        }
    }

    fn has_moved(&self, path: &str) -> bool {
        self.mounts[1..].iter().any(|mount| self.root.join(path).starts_with(&mount.target))
    }

    /// The path under which the walk knows a real file or folder.
    fn path_of(&self, target: &Path) -> Option<String> {
        let holders = self.mounts.iter().filter(|mount| target.starts_with(&mount.target));
        let mount = holders.max_by_key(|mount| mount.target.as_os_str().len())?;
        let rest = relative_to(target, &mount.target)?;
        Some(if rest.is_empty() { mount.path.clone() } else { join(&mount.path, &rest) })
    }

    fn alias(&self, link: String, target: &Path, aliased: &mut Listing) {
        if target.is_dir() {
            self.alias_folder(&link, target, aliased);
        } else if let Some(language) = aliased.admits_file(&link, self.rules) {
            // Deployments link `config.php` to a shared copy, and without it no answer is right.
            let known = self.path_of(target);
            let is_own_config =
                |path: &String| !is_secret(path) || split(path).1.contains("config");
            let is_shared_config = link == CONFIG_PHP
                && (target.ends_with("config.php") || known.as_ref().is_some_and(is_own_config));
            // Under a name of another language, other rules would look for its secrets.
            let is_masked_alike = |path: &str| match language.is_for_magento() {
                true => rules::language(path).is_for_magento(),
                false => rules::language(path) == language && is_code(path) == is_code(&link),
            };
            match known.map(|it| self.listing.has(&it) && !is_settings(&it) && is_masked_alike(&it))
            {
                taken if is_shared_config || taken == Some(true) => {
                    aliased.add_file(link, language, fs::metadata(target));
                }
                Some(_) => aliased.lose(link, language, "a link to a file that is not indexed"),
                None => aliased.lose(link, language, "a link to a file outside the shop"),
            }
        }
    }

    fn alias_folder(&self, link: &str, target: &Path, aliased: &mut Listing) {
        let Some(source) = self.path_of(target) else {
            return aliased.fault(format!("{link}/"), "a link out of the shop, to no package");
        };
        let files = self.listing.under(&source);
        if files.iter().any(|file| split(&file.path).1 == REGISTRATION) {
            return aliased.skip(format!("{link}/"), format!("indexed under {source}/"));
        }
        for file in files.iter().filter(|file| !is_settings(&file.path)) {
            let mut file = file.clone();
            file.path.replace_range(..source.len(), link);
            if aliased.admits_file(&file.path, self.rules).is_some() {
                aliased.files.push(file);
            }
        }
    }
}

fn is_shop_folder(path: &str) -> bool {
    SHARED_FOLDERS.contains(&path) || PACKAGE_FOLDERS.iter().any(|(folder, _)| *folder == path)
}

pub fn is_package_place(path: &str) -> bool {
    let holds = |&(folder, depth): &(&str, usize)| {
        inside(path, folder).is_some_and(|rest| rest.split('/').count() <= depth)
    };
    SHARED_FOLDERS.contains(&path) || PACKAGE_FOLDERS.iter().any(holds)
}
