//! The modules that `data-mage-init`, `x-magento-init` and the `mageInit` binding start.

use std::sync::LazyLock;

use magesnap_format::records::script::{Use, UseKind, holds_template, is_id};
use regex::Regex;

use super::Markup;
use crate::scan::text::regex;

/// Each ends with the brace that opens the object.
static OPENINGS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"data-mage-init\s*=\s*\\?['"]\s*\{|mageInit:\s*\{|x-magento-init[^<>]*>\s*\{"#)
});

/// PHP, a string with or without PHP in it, a word, or punctuation.
static TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?s)<\?.*?\?>|"(?:<\?.*?\?>|\\.|[^"\\])*"|'(?:<\?.*?\?>|\\.|[^'\\\n])*'|</script|[A-Za-z0-9_]+|[{}\[\]:,]"#,
    )
});

pub fn scan(source: &Markup<'_>, uses: &mut Vec<Use>) {
    let mut openings = OPENINGS.find_iter(source.text).peekable();
    while let Some(opening) = openings.next() {
        // An object that PHP closes must not swallow the next one.
        let end = openings.peek().map_or(source.text.len(), |next| next.start());
        let (kind, module_depth) = match opening.as_str().starts_with('x') {
            true => (UseKind::MagentoInit, 2),
            false => (UseKind::MageInit, 1),
        };
        let (mut depth, mut previous, mut key) = (1, "", "");
        for token in TOKENS.find_iter(&source.text[opening.end()..end]) {
            let text = token.as_str().trim_matches(['"', '\'']);
            let mut add = |kind, name: &str| {
                let line = source.line(opening.end() + token.start());
                uses.extend(is_id(name).then(|| Use::new(kind, name, line)));
            };
            match token.as_str() {
                "{" | "[" => depth += 1,
                "}" | "]" if depth > 1 => depth -= 1,
                "}" | "]" | "</script" => break,
                ":" if depth == module_depth => add(kind, previous),
                ":" => key = previous,
                _ if previous != ":" || depth <= module_depth || text == token.as_str() => {}
                _ if key == "component" => add(UseKind::Component, text),
                _ if holds_template(key) && text.contains('/') => add(UseKind::Template, text),
                _ => {}
            }
            previous = text;
        }
    }
}
