//! A file that cannot be read declares nothing, which other files are not to be blamed for.

use std::sync::LazyLock;

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::finding::Severity;
use magesnap_format::rules::{INVALID_GRAPHQL, INVALID_XML, UNMERGEABLE_XML};
use regex::Regex;

use crate::finding::Finding;
use crate::selection::Selection;

const PHP_SYNTAX: &str = "php-syntax";

/// Only a break that is reported may stand for its consequences.
pub(super) fn drop_consequences(
    shop: &Shop<'_>,
    found: &mut Vec<Finding>,
    selection: &Selection,
) -> Result<()> {
    let (mut files, mut declared) = (HashSet::default(), Declared::default());
    for finding in found.iter().filter(|it| is_break(it) && selection.holds_finding(it)) {
        if files.insert(finding.place.file.clone()) {
            declared.add_those_of(shop, &finding.place.file)?;
        }
    }
    found.retain(|it| {
        is_break(it)
            || !files.contains(&it.place.file) && !it.names.iter().any(|name| declared.has(name))
    });
    Ok(())
}

fn is_break(finding: &Finding) -> bool {
    finding.severity == Severity::Error
        && [INVALID_XML, UNMERGEABLE_XML, INVALID_GRAPHQL, PHP_SYNTAX].contains(&&*finding.rule)
}

/// What the broken files would declare.
#[derive(Default)]
struct Declared {
    names: HashSet<String>,
    /// A setting's path is spread over nested elements.
    path_parts: HashSet<String>,
}

impl Declared {
    fn add_those_of(&mut self, shop: &Shop<'_>, path: &str) -> Result<()> {
        // The file has no tree to ask.
        static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
            let in_xml = r#" (?:name|id|for|as) *= *["']\\?"#;
            let in_graphql = "(?:type|interface|input|enum|union) +";
            Regex::new(&format!(r"(?:{in_xml}|{in_graphql})([A-Za-z0-9_.:/\\-]+)"))
                .expect("the pattern is valid")
        });
        let Some(file) = shop.snapshot.file(path)? else { return Ok(()) };
        let text = file.text()?.replace(char::is_whitespace, " ");
        match file.name() {
            "system.xml" | "config.xml" => {
                let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
                self.path_parts.extend(words.map(str::to_owned));
            }
            name if !name.ends_with(".xml") && !name.ends_with(".graphqls") => {
                self.names.extend(file.facts(&SYMBOLS)?.types.into_iter().map(|it| it.name));
                return Ok(());
            }
            _ => {}
        }
        self.names.extend(DECLARATION.captures_iter(&text).map(|found| found[1].to_owned()));
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.names.contains(name)
            || name.contains('/') && name.split('/').all(|part| self.path_parts.contains(part))
    }
}
