//! Decides whether the value of a setting is a secret.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_format::records::setting::SENSITIVE;
use magesnap_format::{Result, Scope, Snapshot};
use magesnap_lookup::types::Types;
use regex::Regex;

use super::declared::{HIDDEN, encrypts};
use crate::link::settings::HANDLING;
use crate::scan::text::regex;

/// What `Encryption\Encryptor` writes: the key's number, the cipher's number, and Base64.
static CIPHERTEXT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b\d+:\d:(?:[A-Za-z0-9+/:]|\\/){16,}=*"));

/// A private key, a URL with a password, a signed token, a secret inside structured text, or other
/// rows of an export that two stray quotes have made a part of the value.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"PRIVATE KEY|://[^/\s:@]*:[^/\s@]+@|://[0-9a-f]{20,}@|\beyJ[\w-]{8,}\.[\w-]{8,}\.",
        r"|\n[^\n]*\d[\t,;]\w+/\w+/[\w/]+[\t,;]",
        r"|\b[sr]k_(?:live|test)_\w{8}|hooks\.slack\.com",
        r#"|(?i:password|passwd|secret|token|(?:api|private|access|license)[_-]?key)(?:\\?["']\s*[:;]|=)"#,
    ))
});

/// The words in a path's last step that tell of a secret.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?i:passw(?:or)?d|passphrase|passcode|secret|token|credential|signature|licen[cs]e|private",
        r"|webhook|hmac|(?:api|access|auth|app|client|merchant|sign|crypt)key)",
        r"|(?:^|[_.-])(?i:keys?|pass|pwd?|salt|dsn|auth|pin|cert|certificate|serial|hash)\d*(?:$|[_.-])",
        r"|[a-z](?:Key|Pass|Pwd|Salt)",
    ))
});

/// The names that are sure signs even in `config.xml`, where most values are public.
static CREDENTIAL_NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i-u)(?:passw(?:or)?d|passphrase|secret|token|(?:api|secret|private|access|auth|licen[cs]e)_?key)$",
    )
});

/// The input types whose value is one of a list, whatever the field is called.
const CHOOSING_INPUTS: [&str; 2] = ["select", "multiselect"];

pub struct Judge<'a> {
    draft: &'a Snapshot,
    types: Types<'a>,
    hidden: BTreeSet<String>,
    /// By path, those that a `config.xml` names.
    backend_models: std::collections::HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        draft: &'a Snapshot,
        backend_models: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let (types, hidden) = (Types::new(draft, Scope::Production), draft.only(&HIDDEN)?);
        Ok(Self { draft, types, hidden, backend_models: backend_models.into_group_map() })
    }

    /// For a saved value, where any sign is enough.
    pub fn is_secret(&self, path: &str, value: &str) -> Result<bool> {
        if value.trim().is_empty() {
            return Ok(false);
        }
        if CIPHERTEXT.is_match(value) || CREDENTIAL.is_match(value) || self.is_hidden(path)? {
            return Ok(true);
        }
        // A switch or a small count, such as a password's least length, gives nothing away.
        let is_small = value.len() <= 2 && value.bytes().all(|byte| byte.is_ascii_digit());
        for path in with_paths_above(path) {
            if self.draft.get(&SENSITIVE, path)?.is_some()
                || !is_small && SECRET_NAME.is_match(last_step(path)) && !self.is_choice(path)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For a default. That of a path which is merely sensitive, such as a host, is public.
    pub fn is_secret_default(&self, path: &str, value: &str) -> Result<bool> {
        Ok(self.is_hidden(path)?
            || is_credential(last_step(path), value) && !self.is_choice(path)?)
    }

    /// For a default of whose path only the last step is known.
    pub fn is_secret_name(&self, name: &str, value: &str) -> bool {
        self.hidden.iter().any(|path| last_step(path) == name) || is_credential(name, value.trim())
    }

    fn is_hidden(&self, path: &str) -> Result<bool> {
        for path in with_paths_above(path) {
            for model in self.backend_models.get(path).into_iter().flatten() {
                if encrypts(&self.types, model)? {
                    return Ok(true);
                }
            }
        }
        Ok(with_paths_above(path).any(|path| self.hidden.contains(path)))
    }

    fn is_choice(&self, path: &str) -> Result<bool> {
        let handling = self.draft.get(&HANDLING, path)?.unwrap_or_default();
        Ok(CHOOSING_INPUTS.iter().any(|input| handling.contains(*input)))
    }
}

/// What lies below a secret path, as the rows of a table do, is part of its value.
fn with_paths_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').skip(2).map(|(end, _)| &path[..end]).chain([path])
}

fn last_step(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A value without a digit is more likely a template's or a class's name, and one without a letter
/// a number of seconds.
fn is_credential(name: &str, value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    has(u8::is_ascii_digit)
        && has(u8::is_ascii_alphabetic)
        && !value.contains("://")
        && CREDENTIAL_NAME.is_match(name)
}
