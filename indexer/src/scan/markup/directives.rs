//! The directives of an email template.

use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_format::records::email::Directive;
use magesnap_format::records::facts::Facts;
use magesnap_format::records::phrase::{Phrase, PhraseKind};
use regex::Regex;

use super::{Markup, STRINGS, last_group};
use crate::scan::text::{regex, unescape};

static SUBJECT: LazyLock<Regex> = LazyLock::new(|| regex(r"<!--@subject\s*(.*?)\s*@-->"));
/// `Email\Model\AbstractTemplate::loadDefault` removes the first two before the filter runs.
static DIRECTIVES: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)<!--@vars.*?@-->|\{\*.*?\*\}|\{\{([a-zA-Z]+)(.*?)\}\}"));

pub fn scan_email(text: &str, facts: &mut Facts) {
    let source = Markup::new(text);
    let directive = |name: &str, arguments: &str, line| Directive {
        name: name.to_owned(),
        arguments: arguments.split_whitespace().join(" "),
        line,
    };
    let subject = source.last_groups(&SUBJECT).next();
    facts.directives.extend(subject.map(|(text, line)| directive(Directive::SUBJECT, text, line)));
    for found in DIRECTIVES.captures_iter(text) {
        let Some(name) = found.get(1) else { continue };
        let line = source.line(name.start());
        facts.directives.push(directive(name.as_str(), &found[2], line));
        if name.as_str() == "trans"
            && let Some(quoted) = STRINGS.captures(&found[2])
        {
            let text = unescape(last_group(&quoted).as_str());
            facts.phrases.push(Phrase::new(PhraseKind::Email, text, line));
        }
    }
}
