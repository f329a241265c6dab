//! Scripts, bindings and directives inside templates.
//!
//! PHP cuts these into pieces that no grammar takes, and even builds them in strings, so they are
//! found by their shape in the text.

mod directives;
mod init;

use std::sync::LazyLock;

use magesnap_format::records::facts::Facts;
use magesnap_format::records::phrase::{Phrase, PhraseKind};
use magesnap_format::records::script::{Use, UseKind, is_id};
use regex::{Captures, Regex};

use super::text::{LineIndex, regex, unescape};

pub use directives::scan_email;

/// A quoted string. Its content is the last group that matched.
const STRING: &str = r#"(?:'((?:[^'\\]|\\(?s:.))*)'|"((?:[^"\\]|\\(?s:.))*)")"#;

static STRINGS: LazyLock<Regex> = LazyLock::new(|| regex(STRING));
static COMMENTS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)<!--.*?-->|/\*\*\s.*?\*/|(?m:^[ \t]*//[^\n?]*)"));
static LOADS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?-u:\b)(define|require)(?:js)?\s*\(\s*(?:['"]([^'"\s]+)['"]\s*,\s*)?(?:\[([^\]]*))?"#)
});
static CALLS: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"(?:\$t|\.mage\.__|_\.i18n)\(\s*{STRING}\s*[,)]")));
static BINDINGS: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r#"(?:i18n:|translate(?:\s+args)?=")\s*{STRING}"#)));
static TEMPLATES: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?:template:|(?:template|render)(?:\s+args)?=")\s*(?:\{\s*name:\s*)?'([^']+/[^']+)'"#)
});
static URLS: LazyLock<Regex> = LazyLock::new(|| regex(r#"/V1/[^\s'"`<]+"#));

/// For a PHP template or a Knockout template.
pub fn scan(text: &str, facts: &mut Facts) {
    let text = without_comments(text).replace("&quot;", "\"");
    let source = Markup::new(&text);
    loads(&source, facts);
    init::scan(&source, &mut facts.uses);
    for (id, line) in source.last_groups(&TEMPLATES).filter(|(id, _)| is_id(id)) {
        facts.uses.push(Use::new(UseKind::Template, id, line));
    }
    facts.uses.extend(source.last_groups(&URLS).map(|(url, at)| Use::new(UseKind::Url, url, at)));
    facts.uses.sort_by_key(|found| found.line);
    for (kind, pattern) in [(PhraseKind::Script, &CALLS), (PhraseKind::Binding, &BINDINGS)] {
        let written = source.last_groups(pattern).filter(|(text, _)| !text.contains("<?"));
        facts.phrases.extend(written.map(|(text, line)| Phrase::new(kind, unescape(text), line)));
    }
}

/// The dependencies of a script that is not worth parsing.
pub fn skim_library(text: &str, facts: &mut Facts) {
    loads(&Markup::new(&without_comments(text)), facts);
}

fn loads(source: &Markup<'_>, facts: &mut Facts) {
    for call in LOADS.captures_iter(source.text) {
        let kind = if &call[1] == "define" { UseKind::Define } else { UseKind::Require };
        let name = call.get(2).filter(|_| kind == UseKind::Define);
        facts
            .uses
            .extend(name.map(|it| Use::new(UseKind::Name, it.as_str(), source.line(it.start()))));
        let Some(list) = call.get(3) else { continue };
        // An item that is joined to something else, or that PHP prints, is not known.
        let mut start = list.start();
        for item in list.as_str().split(',') {
            let written = item.trim();
            let quoted = STRINGS.captures(written).filter(|it| it[0].len() == written.len());
            if let Some(id) = quoted.map(|it| last_group(&it).as_str()).filter(|id| is_id(id)) {
                let line = source.line(start + item.trim_end().len());
                facts.uses.push(Use::new(kind, id, line));
            }
            start += item.len() + 1;
        }
    }
}

/// Keeps the lines where they are, and the comments that are Knockout bindings.
fn without_comments(text: &str) -> std::borrow::Cow<'_, str> {
    COMMENTS.replace_all(text, |comment: &Captures<'_>| {
        let words = comment[0].strip_prefix("<!--").unwrap_or_default();
        match words.split_whitespace().next() {
            Some("ko") => comment[0].to_owned(),
            _ => comment[0].matches('\n').collect(),
        }
    })
}

struct Markup<'t> {
    text: &'t str,
    lines: LineIndex,
}

impl<'t> Markup<'t> {
    fn new(text: &'t str) -> Self {
        Self { text, lines: LineIndex::new(text) }
    }

    fn line(&self, offset: usize) -> u32 {
        self.lines.line(offset)
    }

    /// The text and line of each match's last group.
    fn last_groups(&self, pattern: &Regex) -> impl Iterator<Item = (&'t str, u32)> {
        let groups = pattern.captures_iter(self.text).map(|found| last_group(&found));
        groups.map(|group| (group.as_str(), self.line(group.start())))
    }
}

fn last_group<'t>(found: &Captures<'t>) -> regex::Match<'t> {
    found.iter().flatten().last().expect("the whole match is a group")
}
