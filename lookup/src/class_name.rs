//! The name of a class, an interface or a virtual type.

use std::fmt;
use std::ops::Deref;

use serde::Serialize;

/// Has no leading backslash. It keeps its case, which PHP ignores and the object manager heeds.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ClassName(String);

impl ClassName {
    /// As code or configuration writes it.
    pub fn new(written: &str) -> Self {
        Self(written.trim_start_matches('\\').to_owned())
    }

    /// As a person copies it from JSON, a path or code: with doubled backslashes, slashes or
    /// `::class`.
    pub fn from_input(given: &str) -> Self {
        let parts = given.trim().trim_end_matches("::class").split(['\\', '/']);
        Self(Vec::from_iter(parts.filter(|part| !part.is_empty())).join("\\"))
    }
}

impl Deref for ClassName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<ClassName> for String {
    fn from(name: ClassName) -> Self {
        name.0
    }
}

impl fmt::Display for ClassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
