//! One patch as it is declared, in any of the plugins' notations.

use magesnap_format::records::place::Place;
use serde_json::{Map, Value};

use super::applier::{self, Applier};

/// vaimo's name for a patch to several packages.
pub const BUNDLE: &str = "*";

pub struct Definition {
    /// A URL, or a path from the shop's root.
    pub source: String,
    pub description: String,
    /// Nothing for a hotfix or a bundle.
    pub package: Option<String>,
    /// Where the paths in the patch start.
    pub folder: String,
    pub levels: Vec<usize>,
    pub applier: Applier,
    /// Whether a version, another package or an exclusion decides if it is applied.
    pub is_conditional: bool,
    /// Whether `source` is only a part of its path, for a template of `patches-base`.
    pub is_templated: bool,
    pub place: Place,
}

/// What the objects around a patch's source say about it.
#[derive(Clone, Default)]
pub struct Terms {
    pub description: String,
    pub level: Option<usize>,
    pub cwd: Option<String>,
    pub is_conditional: bool,
    pub is_skipped: bool,
}

impl Terms {
    pub fn with(&self, fields: &Value) -> Self {
        let first = |keys: &[&str]| keys.iter().find_map(|key| fields.get(key));
        let text = |keys| first(keys).and_then(Value::as_str).map(str::to_owned);
        let is_set = |keys| first(keys).is_some_and(|value| *value != false);
        Self {
            description: text(&["description", "label"]).unwrap_or(self.description.clone()),
            level: first(&["depth", "level"]).and_then(applier::level).or(self.level),
            cwd: text(&["cwd"]).or(self.cwd.clone()),
            is_conditional: self.is_conditional || is_set(&["version", "depends", "local"]),
            is_skipped: self.is_skipped || is_set(&["skip"]),
        }
    }

    /// The folder that the plugin applies a patch to `package` in.
    pub fn folder(&self, package: &str) -> String {
        match self.cwd.as_deref() {
            Some("project") => String::new(),
            Some("vendor") => "vendor".to_owned(),
            _ if package == BUNDLE => "vendor".to_owned(),
            // A snapshot has these files where Composer copies them to.
            _ if package.ends_with("/magento2-base") => String::new(),
            _ => format!("vendor/{package}"),
        }
    }
}

/// Each source in a value of `patches`, with its package.
pub fn listed(patches: &Value) -> Vec<(&str, &str, Terms)> {
    let (shared, mut found) = (Terms::default().with(&patches["_config"]), Vec::new());
    for (package, list) in members(patches) {
        let terms = shared.with(&list["_config"]);
        let described = members(list)
            .map(|(label, entry)| (entry, Terms { description: label.clone(), ..terms.clone() }));
        let numbered = list.as_array().into_iter().flatten().map(|entry| (entry, terms.clone()));
        for (entry, terms) in described.chain(numbered) {
            let sources = sources(entry, terms).into_iter();
            found.extend(sources.map(|(source, terms)| (package.as_str(), source, terms)));
        }
    }
    found
}

fn sources(entry: &Value, terms: Terms) -> Vec<(&str, Terms)> {
    match (entry, entry.get("source").or(entry.get("url"))) {
        (Value::String(source), _) => vec![(source.as_str(), terms)],
        (_, Some(source)) => sources(source, terms.with(entry)),
        (Value::Array(items), _) => {
            items.iter().flat_map(|it| sources(it, terms.clone())).collect()
        }
        // The keys are constraints on the package's version.
        _ => {
            let terms = Terms { is_conditional: true, ..terms };
            members(entry).flat_map(|(_, it)| sources(it, terms.clone())).collect()
        }
    }
}

/// A key that starts with `_` is a comment, or holds what the others share.
fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten().filter(|(key, _)| !key.starts_with('_'))
}

/// The package and the terms that a patch declares with tags such as `@package` above its diff.
/// Mirrors vaimo's `PatchesSearch`.
pub fn embedded(patch: &str) -> Option<(String, Terms)> {
    let header = patch.lines().take_while(|line| !line.starts_with("--- "));
    let tags = header.filter_map(|line| line.trim().strip_prefix('@')).map(|tag| {
        let (name, value) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        (name.to_owned(), Value::from(value.trim()))
    });
    let tags = Value::from(Map::from_iter(tags));
    let mut terms = Terms::default().with(&tags);
    if tags["type"].as_str().is_some_and(|types| types.contains("bundle")) {
        return Some((BUNDLE.to_owned(), terms));
    }
    let names = ["package", "target", "module", "version", "depends"];
    let named = names.iter().filter_map(|name| tags[name].as_str()).find(|it| it.contains('/'))?;
    terms.is_conditional |= named.contains(':');
    Some((named.split(':').next()?.trim().to_owned(), terms))
}
