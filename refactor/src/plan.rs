//! A change to a shop's files, in the bytes that are on disk.

use std::collections::{BTreeMap, BTreeSet};

use magesnap_analysis::paths::{file_name, is_within};
use magesnap_format::records::file::Language;
use magesnap_indexer::scan::mask_credentials;
use similar::TextDiff;

/// Every path is of the shop as it is before the change.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub(crate) rewrites: BTreeMap<String, Rewrite>,
    /// Of files and folders. One inside a folder that moves is made first.
    pub(crate) moves: BTreeMap<String, String>,
    /// The files that the moves take along.
    pub(crate) moved: BTreeSet<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Rewrite {
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// What a diff shows in their place, if they hold a secret.
    pub masked: Option<[String; 2]>,
}

impl Plan {
    pub fn replace(&mut self, path: &str, before: Vec<u8>, after: Vec<u8>) {
        let texts = [&before, &after].map(|bytes| String::from_utf8_lossy(bytes));
        let language = Language::for_name(file_name(path)).unwrap_or(Language::Text);
        let masks = texts.each_ref().map(|text| mask_credentials(path, language, text));
        let shown = |side: usize| masks[side].clone().unwrap_or_else(|| texts[side].to_string());
        let masked = masks.iter().any(Option::is_some).then(|| [shown(0), shown(1)]);
        if before != after {
            self.rewrites.insert(path.to_owned(), Rewrite { before, after, masked });
        }
    }

    /// Of a file that both rewrite, the content of `other` counts.
    pub fn extend(&mut self, other: Self) {
        self.rewrites.extend(other.rewrites);
        self.moves.extend(other.moves);
        self.moved.extend(other.moved);
    }

    pub fn is_empty(&self) -> bool {
        self.rewrites.is_empty() && self.moves.is_empty()
    }

    /// Those that are rewritten or moved.
    pub fn files(&self) -> BTreeSet<&str> {
        self.rewrites.keys().chain(&self.moved).map(String::as_str).collect()
    }

    pub fn rewrites(&self, path: &str) -> bool {
        self.rewrites.contains_key(path)
    }

    /// Where a file or folder will be.
    pub fn destination(&self, path: &str) -> String {
        self.moves.iter().rev().fold(path.to_owned(), |path, (from, to)| {
            if is_within(&path, from) { format!("{to}{}", &path[from.len()..]) } else { path }
        })
    }

    /// As `git diff` writes it.
    pub fn diff(&self) -> Vec<u8> {
        self.files().into_iter().flat_map(|path| self.diff_of(path)).collect()
    }

    pub fn diff_of(&self, path: &str) -> Vec<u8> {
        let to = self.destination(path);
        let mut diff = format!("diff --git a/{path} b/{to}\n").into_bytes();
        if to != path {
            diff.extend(format!("rename from {path}\nrename to {to}\n").bytes());
        }
        let Some(Rewrite { before, after, masked }) = self.rewrites.get(path) else { return diff };
        let [before, after] =
            masked.as_ref().map_or([&before[..], after], |it| it.each_ref().map(String::as_bytes));
        // A character for each byte carries any encoding through a diff of text.
        let text = |bytes: &[u8]| String::from_iter(bytes.iter().copied().map(char::from));
        let texts = [text(before), text(after)];
        let [before, after] = texts.each_ref().map(|it| Vec::from_iter(it.split_inclusive('\n')));
        let lines = TextDiff::configure().newline_terminated(true).diff_slices(&before, &after);
        diff.extend(format!("--- a/{path}\n+++ b/{to}\n").bytes());
        diff.extend(lines.unified_diff().to_string().chars().map(|it| it as u8));
        diff
    }
}
