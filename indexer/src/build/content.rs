//! A file's text as a snapshot may hold it.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_format::records::file::{Diagnostic, File, MAX_FILE_BYTES};
use regex::Regex;

use crate::cache::ContentHash;
use crate::scan;
use crate::scan::text::{line_at, regex};
use crate::walk::{self, Root};

/// A language pack may hold every phrase of a shop in one dictionary.
const MAX_DICTIONARY_BYTES: u64 = 64 << 20;
/// A CSV file that is named for a locale.
static DICTIONARY: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:^|/)[a-z]{2,3}(?:_[A-Za-z]{2,4}){1,2}\.csv$"));

/// The hash of a file that cannot be opened.
pub const UNREADABLE: ContentHash = [0; 32];

/// The fields mean what they do in the file's record.
#[derive(Clone, Default)]
pub struct Content {
    pub text: String,
    pub hash: ContentHash,
    pub skipped: Option<String>,
    pub(super) by_rule: bool,
    pub(super) masked: bool,
    pub(super) masks: Option<Vec<(u32, u32)>>,
    /// Whether a byte order mark comes before the text.
    pub(super) has_bom: bool,
    /// Where the bytes first are not text.
    pub(super) undecodable: Option<Diagnostic>,
}

impl Content {
    /// Reads a file, and masks the credentials that their shape gives away.
    pub fn read(root: Root<'_>, path: &str) -> Self {
        Self::read_unmasked(root, path).mask(path, None)
    }

    /// As a snapshot has it.
    pub(crate) fn stored(file: &File, text: &str) -> Self {
        let File { hash, skipped, by_rule, masked, masks, .. } = file.clone();
        Self { text: text.to_owned(), hash, skipped, by_rule, masked, masks, ..Self::default() }
    }

    pub(super) fn read_unmasked(root: Root<'_>, path: &str) -> Self {
        let language = walk::language(path);
        let skipped = |reason: String| Self {
            hash: blake3::hash(reason.as_bytes()).into(),
            skipped: Some(reason),
            by_rule: !language.is_for_magento(),
            ..Self::default()
        };
        let limit = if DICTIONARY.is_match(path) { MAX_DICTIONARY_BYTES } else { MAX_FILE_BYTES };
        let bytes = match read_bounded(root, path, limit) {
            Ok(Some(bytes)) => bytes,
            Ok(None) => return skipped(format!("it is larger than {} MiB", limit >> 20)),
            Err(cause) => {
                let reason = format!("it cannot be read: {}", cause.kind());
                return Self { hash: UNREADABLE, ..skipped(reason) };
            }
        };
        let text = match scan::decode(&bytes) {
            Ok(text) => text,
            Err(binary) => return skipped(binary.to_string()),
        };
        if let Some(reason) = walk::secrets_in_patch(path, &text)
            .or_else(|| scan::unwanted::reason(path, language, &text))
        {
            return Self { by_rule: true, ..skipped(reason.to_owned()) };
        }
        let is_verbatim = bytes.ends_with(text.as_bytes());
        let replaced = if is_verbatim { None } else { text.find(char::REPLACEMENT_CHARACTER) };
        let undecodable = replaced.filter(|_| language.is_for_magento()).map(|offset| {
            let message = "not UTF-8, so some characters are unknown; save the file as UTF-8";
            Diagnostic::new(line_at(&text, offset), message)
        });
        let hash = blake3::hash(&bytes).into();
        let has_bom = bytes.starts_with("\u{feff}".as_bytes());
        Self { text: text.into_owned(), hash, has_bom, undecodable, ..Self::default() }
    }

    /// `edited` is the text without the secrets that only the rest of the shop could tell. Even the
    /// hash becomes that of the masked text, since the original's would let a reader test guesses.
    pub(super) fn mask(self, path: &str, edited: Option<String>) -> Self {
        let text = edited.as_ref().unwrap_or(&self.text);
        let masked = scan::mask_credentials(path, walk::language(path), text);
        let Some(text) = masked.or(edited) else { return self };
        let is_as_on_disk = blake3::hash(self.text.as_bytes()) == self.hash;
        let masks = stars(&self.text, &text).filter(|_| is_as_on_disk);
        // The mark bears on the file's record and facts, so a change of it must change the hash.
        let mark = if self.has_bom { "\u{feff}" } else { "" };
        let hash = blake3::hash([mark, text.as_str()].concat().as_bytes()).into();
        Self { hash, text, masked: true, masks, ..self }
    }
}

/// Nothing for a file over the limit.
fn read_bounded<'a>(root: Root<'a>, path: &str, limit: u64) -> io::Result<Option<Cow<'a, [u8]>>> {
    if let Some(Some(bytes)) = root.unsaved.get(path) {
        return Ok((bytes.len() as u64 <= limit).then_some(bytes.into()));
    }
    let file = fs::File::open(root.join(path))?;
    let size = file.metadata()?.len();
    if size > limit {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let read = file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((read as u64 <= limit).then_some(bytes.into()))
}

/// The runs of stars that masking wrote, if they are all that it changed.
fn stars(original: &str, masked: &str) -> Option<Vec<(u32, u32)>> {
    let mut runs = Vec::new();
    let pairs = (0..).zip(original.bytes().zip(masked.bytes()));
    for (is_star, run) in &pairs.chunk_by(|(_, (_, new))| *new == b'*') {
        let run = run.collect_vec();
        match (run.iter().any(|(_, (old, new))| old != new), is_star) {
            (true, true) => runs.push((run[0].0, run[0].0 + run.len() as u32)),
            (true, false) => return None,
            (false, _) => {}
        }
    }
    (original.len() == masked.len()).then_some(runs)
}
