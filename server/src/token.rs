//! The secret by which a client shows that it may read the shop.

use std::fmt;
use std::path::Path;

use axum::http::{HeaderMap, header};

use crate::environment;

/// A token is no flag, because other users can read a process's flags.
pub const VARIABLE: &str = "MAGESNAP_TOKEN";
const MIN_LENGTH: usize = 16;

#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// The one in `file`, or else in the environment.
    pub fn configured(file: Option<&Path>) -> Result<Option<Self>, String> {
        let read = |file: &Path| match std::fs::read_to_string(file) {
            Ok(text) => Ok(text.trim().to_owned()),
            Err(cause) => Err(format!("cannot read the token in {}: {cause}", file.display())),
        };
        match file.map(read).transpose()?.or_else(|| environment::variable(VARIABLE)) {
            Some(text)
                if text.len() < MIN_LENGTH || !text.bytes().all(|b| b.is_ascii_graphic()) =>
            {
                Err(format!(
                    "the token must be at least {MIN_LENGTH} ASCII characters without spaces; \
                     `openssl rand -hex 32` makes one"
                ))
            }
            text => Ok(text.map(Self)),
        }
    }

    pub fn random() -> Result<Self, String> {
        let mut bytes = [0; 24];
        getrandom::fill(&mut bytes).map_err(|cause| format!("cannot make a token: {cause}"))?;
        Ok(Self(hex::encode(bytes)))
    }

    /// Takes the same time wherever the two differ, so that a token cannot be guessed byte by byte.
    pub fn matches(&self, given: &str) -> bool {
        let step = |difference, (a, b): (u8, u8)| std::hint::black_box(difference | (a ^ b));
        given.len() == self.0.len() && given.bytes().zip(self.0.bytes()).fold(0u8, step) == 0
    }

    /// Whether a request has it as `Authorization: Bearer TOKEN`.
    pub fn authorizes(&self, headers: &HeaderMap) -> bool {
        let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        credentials.and_then(|credentials| credentials.split_once(' ')).is_some_and(
            |(scheme, given)| scheme.eq_ignore_ascii_case("bearer") && self.matches(given.trim()),
        )
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
