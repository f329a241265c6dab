//! Masks the secret values in `config.php` and in configuration exports.

use std::sync::LazyLock;

use magesnap_format::{Result, Snapshot};
use regex::Regex;

const MASK: &str = "******";

/// What `Encryption\Encryptor` writes: the key's number, the cipher's number, and Base64.
static ENCRYPTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b\d+:\d:[A-Za-z0-9+/\\:]{16,}=*").expect("the pattern is valid")
});

pub struct Masker<'a> {
    _draft: &'a Snapshot,
}

impl<'a> Masker<'a> {
    /// `draft` has every file but the settings, the components and the types.
    pub fn new(draft: &'a Snapshot) -> Self {
        Self { _draft: draft }
    }

    /// The text without its secrets and with every line in its place, or `None` if it has none.
    pub fn mask(&self, _path: &str, text: &str) -> Result<Option<String>> {
        Ok(ENCRYPTED.is_match(text).then(|| ENCRYPTED.replace_all(text, MASK).into_owned()))
    }
}
