//! Places to ask about, which fit any shop since they are taken from its own files.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;
use serde_json::{Value, json};

use crate::shop;

const PLACES: usize = 40;
const TYPE_WITH_PLUGIN: &str = r#"<type name="([\w\\]+)">\s*<plugin"#;
const PLUGIN: &str = r#"<plugin\s[^>]*\btype="([\w\\]+)""#;

/// A class's name in a file.
pub struct Place {
    /// Relative to the root.
    pub file: PathBuf,
    pub text: String,
    pub bytes: Range<usize>,
}

pub struct Places {
    /// The class of the first plugin in a `di.xml`, so one in `app/code` if there is any.
    pub plugin: Place,
    /// Types that have plugins, in `di.xml`, spread evenly over the shop.
    pub types: Vec<Place>,
    /// The declarations of those types, in PHP.
    pub classes: Vec<Place>,
}

impl Places {
    pub fn in_shop(root: &Path) -> Result<Self> {
        let all = shop::files_under(root)?;
        let mut files = Vec::from_iter(all.iter().filter_map(|file| file.strip_prefix(root).ok()));
        files.retain(|file| file.starts_with("app/code") || file.starts_with("vendor"));
        files.retain(|file| !file.iter().any(|it| it == "Test" || it == "tests"));
        let disabled = shop::disabled_modules(root)?;
        files.retain(|file| !disabled.iter().any(|module| file.starts_with(module)));
        files.sort();
        let find = |name: &str, pattern: &str| {
            let pattern = Regex::new(pattern)?;
            let named = files.iter().filter(|file| file.file_name().is_some_and(|it| it == name));
            anyhow::Ok(Vec::from_iter(named.flat_map(|file| matches(root, file, &pattern))))
        };

        let plugin =
            find("di.xml", PLUGIN)?.into_iter().next().context("the shop has no plugin")?;
        let named = find("di.xml", TYPE_WITH_PLUGIN)?.into_iter();
        let by_name = BTreeMap::from_iter(named.map(|place| (place.name().to_owned(), place)));
        let step = by_name.len().div_ceil(PLACES).max(1);
        let types = Vec::from_iter(by_name.into_values().step_by(step));
        let mut classes = Vec::new();
        for (namespace, name) in types.iter().filter_map(|place| place.name().rsplit_once('\\')) {
            let namespace = regex::escape(namespace.trim_start_matches('\\'));
            let declaration =
                format!(r"(?s)namespace {namespace};.*?(?:class|interface) ({name})\b");
            classes.extend(find(&format!("{name}.php"), &declaration)?.into_iter().next());
        }
        Ok(Self { plugin, types, classes })
    }
}

/// The places of the pattern's first group.
fn matches(root: &Path, file: &Path, pattern: &Regex) -> Vec<Place> {
    let text = fs::read_to_string(root.join(file)).unwrap_or_default();
    let names = pattern.captures_iter(&text).filter_map(|found| found.get(1));
    names.map(|it| Place { file: file.to_owned(), text: text.clone(), bytes: it.range() }).collect()
}

impl Place {
    pub fn name(&self) -> &str {
        &self.text[self.bytes.clone()]
    }

    pub fn short_name(&self) -> &str {
        self.name().rsplit('\\').next().unwrap_or_default()
    }

    /// Of the name's last part, in the protocol's UTF-16 units.
    pub fn position(&self) -> Value {
        let before = &self.text[..self.bytes.end - self.short_name().len()];
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        json!({ "line": before.matches('\n').count(), "character": in_line.encode_utf16().count() })
    }
}
