//! The files that a call of `grep` is about.

use std::fmt;

use magesnap_analysis::paths::{self, Patterns};
use magesnap_analysis::{Error, Result, Shop, contents};
use magesnap_format::{FileRef, Scope};

use crate::answer::{clip, counted};

pub struct Selection<'a> {
    place: String,
    include: Option<(&'a str, Patterns)>,
    pub scope: Scope,
}

impl<'a> Selection<'a> {
    pub fn new(
        shop: &Shop<'_>,
        path: Option<&str>,
        include: Option<&'a str>,
        with_tests: bool,
    ) -> Result<Self> {
        let place = paths::normalized(path.unwrap_or_default())?;
        let within = if place.is_empty() {
            Vec::new()
        } else {
            paths::files_within(shop, &place, Scope::All)?
        };
        if !place.is_empty() && within.iter().all(|file| file.skipped.is_some()) {
            let why = paths::left_out(shop, &place)?.map(|it| it.reason);
            let why = why.as_deref().unwrap_or("magento_list_files says why");
            return Err(Error::invalid(format!(
                "Nothing is indexed at `{}`: {why}.",
                clip(&place, 200)
            )));
        }
        let include = include.filter(|glob| *glob != "*");
        let include = include.map(|glob| Patterns::new(glob).map(|it| (glob, it))).transpose()?;
        let only_tests = !within.is_empty() && within.iter().all(|file| file.class.development);
        let scope = if with_tests || only_tests { Scope::All } else { Scope::Production };
        Ok(Self { place, include, scope })
    }

    pub fn only_php(self) -> Result<Self> {
        Ok(Self { include: Some(("*.php", Patterns::new("*.php")?)), ..self })
    }

    pub fn holds(&self, file: FileRef<'_>) -> bool {
        self.holds_path(&file.path)
    }

    fn holds_path(&self, path: &str) -> bool {
        let fits = |(_, it): &(_, Patterns)| it.matches(paths::file_name(path)) || it.matches(path);
        paths::is_within(path, &self.place) && self.include.as_ref().is_none_or(fits)
    }

    /// In words, with the files that fit and were left out, since the match may be in those.
    pub fn without_match(&self, shop: &Shop<'_>) -> Result<String> {
        let mut files = shop.snapshot.files_under(&self.place, Scope::All)?;
        files.retain(|file| self.holds(*file));
        let listed = files.iter().filter_map(|it| Some((it.path.clone(), it.skipped.clone()?)));
        let unlisted = contents::skipped_under(shop, &self.place)?.into_iter();
        let unlisted =
            unlisted.filter(|it| self.holds_path(&it.path)).map(|it| (it.path, it.reason));
        let left_out = Vec::from_iter(listed.chain(unlisted));
        let note = left_out.first().map(|(path, reason)| {
            format!("; {} left out, as {path} ({reason})", counted(left_out.len(), "path"))
        });
        let note = note.unwrap_or_default();
        match &self.include {
            Some((glob, _)) if files.iter().all(|file| file.skipped.is_some()) => {
                let glob = clip(glob, 100);
                Err(Error::invalid(format!(
                    "Nothing was searched: `{glob}` fits no indexed file{note}."
                )))
            }
            _ => Ok(format!("{self}{note}")),
        }
    }
}

impl fmt::Display for Selection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} files", clip(self.include.as_ref().map_or("indexed", |it| it.0), 100))?;
        if !self.place.is_empty() {
            write!(f, " in {}", self.place)?;
        }
        f.write_str(if self.scope == Scope::All { "" } else { ", without tests" })
    }
}
