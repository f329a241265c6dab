//! Decides whether a saved value is a secret.

use std::sync::LazyLock;

use magesnap_format::records::setting::SENSITIVE;
use magesnap_format::{Result, Scope, Snapshot};
use magesnap_lookup::types::Types;
use regex::Regex;

use crate::link::settings::HANDLING;
use crate::scan::text::regex;

/// What `Encryption\Encryptor` writes: the key's number, the cipher's number, and Base64.
pub static CIPHERTEXT: LazyLock<Regex> =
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

/// The input types that hide what is typed.
const HIDING_INPUTS: [&str; 2] = ["obscure", "password"];
/// The input types whose value is one of a list, whatever the field is called.
const CHOOSING_INPUTS: [&str; 2] = ["select", "multiselect"];

pub struct Judge<'a> {
    draft: &'a Snapshot,
    types: Types<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(draft: &'a Snapshot) -> Self {
        Self { draft, types: Types::new(draft, Scope::Production) }
    }

    pub fn is_secret(&self, path: &str, value: &str) -> Result<bool> {
        if value.trim().is_empty() {
            return Ok(false);
        }
        if CIPHERTEXT.is_match(value) || CREDENTIAL.is_match(value) {
            return Ok(true);
        }
        // What lies below a secret path, as the rows of a table do, is part of its value.
        let above = path.match_indices('/').skip(2).map(|(end, _)| &path[..end]);
        for path in above.chain([path]) {
            if self.is_secret_path(path, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_secret_path(&self, path: &str, value: &str) -> Result<bool> {
        if self.draft.get(&SENSITIVE, path)?.is_some() {
            return Ok(true);
        }
        let handling = self.draft.get(&HANDLING, path)?.unwrap_or_default();
        for name in &handling {
            if HIDING_INPUTS.contains(&name.as_str()) || self.encrypts(name)? {
                return Ok(true);
            }
        }
        // A switch or a small count, such as a password's least length, gives nothing away.
        let is_choice = CHOOSING_INPUTS.iter().any(|input| handling.contains(*input))
            || value.len() <= 2 && value.bytes().all(|byte| byte.is_ascii_digit());
        Ok(!is_choice && SECRET_NAME.is_match(path.rsplit('/').next().unwrap_or(path)))
    }

    /// Whether a backend model is `Backend\Encrypted`, extends it, or takes an encryptor.
    fn encrypts(&self, model: &str) -> Result<bool> {
        let tells = |name: &str| name.contains("Encrypt");
        Ok(tells(model)
            || self.types.lineage(model)?.iter().any(|class| {
                let parameters =
                    class.method("__construct").into_iter().flat_map(|it| &it.parameters);
                class.parent.as_deref().is_some_and(tells)
                    || parameters.filter_map(|parameter| parameter.class()).any(tells)
            }))
    }
}
