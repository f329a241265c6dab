//! Alpine components, browser events and reads of customer data, as Hyvä's templates have them.
//!
//! PHP prints parts of the names and of the scripts, so these are found by their shape in the text.

use std::sync::LazyLock;

use magesnap_format::records::browser::{BrowserName, BrowserRole};
use magesnap_format::records::code::GAP;
use magesnap_format::records::facts::{Facts, Section};
use magesnap_format::records::place::Lines;
use regex::{Captures, Regex};

use super::text::{LineIndex, regex};

/// Stands for each byte of a tag in which PHP prints something.
const PRINTED: &str = "\x01";
const CUSTOMER_DATA_EVENT: &str = "private-content-loaded";
/// The browser dispatches these itself.
#[rustfmt::skip]
const NATIVE_EVENTS: &[&str] = &[
    "abort", "beforeunload", "blur", "cancel", "change", "click", "close", "contextmenu", "copy",
    "dblclick", "DOMContentLoaded", "drop", "ended", "error", "focus", "focusin", "focusout",
    "hashchange", "input", "invalid", "keydown", "keypress", "keyup", "load", "message", "mousedown",
    "mouseenter", "mouseleave", "mousemove", "mouseout", "mouseover", "mouseup", "orientationchange",
    "pagehide", "pageshow", "paste", "pause", "play", "pointerdown", "pointermove", "pointerup",
    "popstate", "readystatechange", "reset", "resize", "scroll", "select", "storage", "submit",
    "toggle", "touchcancel", "touchend", "touchmove", "touchstart", "transitionend", "unload",
    "visibilitychange", "wheel",
];

/// Most files have none of these, and are not read further.
static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"x-data|x-on:|\.window|\$dispatch|Alpine|new (?:Custom)?Event|addEventListener|function init",
    )
});
static PHP: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)<\?(=|php\s+(?:/\*.*?\*/\s*)?echo\s)?.*?(?:\?>|\z)"));
static COMMENTS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)<!--.*?-->|(?m:^[ \t]*(?:/\*.*?\*/|//[^\n]*))"));
/// The groups are the name, and what joins a computed part to it.
static CALLS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(Alpine\.data|\$dispatch|new (?:Custom)?Event|addEventListener)",
        r#"\(\s*['"`]([A-Za-z][\w:.\x01-]*)(\$\{|['"`]\s*\+)?"#,
    ))
});
/// An attribute, or a key of the object that `x-bind` takes.
static LISTENERS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"[\s'"`](?:@|x-on:)([A-Za-z][\w:\x01-]*(?:\$\{[^}]*\})?)((?:\.[\w-]+)*)"#,
        r#"(?:=\s*['"]|['"`]\s*(?:\]\s*)?[:(])"#,
    ))
});
static X_DATA: LazyLock<Regex> = LazyLock::new(|| regex(r#"\sx-data=(?:"([^"]*)"|'([^']*)')"#));
/// A name that is all of the value, or a call that is an argument, spread or at the start.
static COMPONENTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"\A\s*([A-Za-z][\w.\x01]*)\s*\z|(?:\A|\.\.\.|,)\s*([A-Za-z][\w.\x01]*)\(")
});
static FUNCTIONS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"function\s+([A-Za-z][\w\x01]*)\s*\(",
        r"|(?:(?:const|let|var)\s+|window\.|(?-u:\b)(hyva\.))([A-Za-z][\w\x01]*)\s*=\s*(?:function\s*\(|\([^()]*\)\s*=>)",
    ))
});
static BRACKETS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"[(){}]|</script|//[^\n]*|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`[^`]*`|\\."#)
});
static MEMBERS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?:[dD]ata|[sS]ections)(?:\??\.data)?(?:\??\.([A-Za-z]\w*)|(?:\?\.)?\[['"]([\w-]+)['"]\])"#,
        r"|\{([\w\s,]+)\}\s*=\s*[\w$.]*[dD]ata\s*[;\n]",
    ))
});

/// The outermost functions of a template also become its outline.
pub fn scan(text: &str, is_template: bool, facts: &mut Facts) {
    if !SIGNS.is_match(text) && !text.contains(CUSTOMER_DATA_EVENT) {
        return;
    }
    let lines = LineIndex::new(text);
    let without_php = if is_template { blanked(&PHP, text) } else { text.to_owned() };
    let text = &blanked(&COMMENTS, &without_php);
    let mut names = Vec::new();
    let mut add = |role, name: String, offset| {
        if !NATIVE_EVENTS.contains(&&*name) || role == BrowserRole::Section {
            names.push(BrowserName { role, name, line: lines.line(offset) });
        }
    };
    for call in CALLS.captures_iter(text) {
        let role = match &call[1] {
            "Alpine.data" => BrowserRole::Registration,
            "addEventListener" => BrowserRole::Listener,
            _ => BrowserRole::Dispatch,
        };
        let joined = if call.get(3).is_some() { PRINTED } else { "" };
        add(role, name_of(&[&call[2], joined].concat()), call.get_match().end() - 1);
    }
    for listener in LISTENERS.captures_iter(text) {
        add(BrowserRole::Listener, listened_to(&listener), listener.get_match().start() + 1);
    }
    if text.contains(CUSTOMER_DATA_EVENT) {
        for members in MEMBERS.captures_iter(text).filter_map(|it| last_group(&it)) {
            for name in members.as_str().split(',').map(str::trim).filter(|it| !it.is_empty()) {
                add(BrowserRole::Section, name.to_owned(), members.start());
            }
        }
    }
    if is_template {
        for value in X_DATA.captures_iter(text).filter_map(|it| last_group(&it)) {
            // `Object.assign(` is as long as what takes its place.
            let written = value.as_str().replace("Object.assign(", ",             ");
            for name in COMPONENTS.captures_iter(&written).filter_map(|it| last_group(&it)) {
                add(BrowserRole::Component, name_of(name.as_str()), value.start() + name.start());
            }
        }
        for (name, start, end) in functions(text) {
            add(BrowserRole::Function, name.clone(), start);
            let lines = Lines { start: lines.line(start), end: lines.line(end) };
            facts.outline.push(Section { name, lines });
        }
        facts.outline.sort_by_key(|section| section.lines.start);
    }
    names.sort_by_key(|it| it.line);
    names.dedup();
    facts.browser_names = names;
}

fn last_group<'t>(found: &Captures<'t>) -> Option<regex::Match<'t>> {
    found.iter().skip(1).flatten().last()
}

/// Every byte keeps its offset. A match with a group is [`PRINTED`], and any other is blank.
fn blanked(pattern: &Regex, text: &str) -> String {
    let blank = |it: &Captures<'_>| it.get(1).map_or(" ", |_| PRINTED).repeat(it[0].len());
    pattern.replace_all(text, blank).into_owned()
}

fn name_of(written: &str) -> String {
    match written.split_once(['\x01', '$']) {
        Some((known, _)) => format!("{known}{GAP}"),
        None => written.to_owned(),
    }
}

/// An attribute can hold neither capitals nor dots, so Alpine has a modifier for each.
fn listened_to(listener: &Captures<'_>) -> String {
    let name = name_of(&listener[1]);
    let has = |modifier| listener[2].split('.').any(|it| it == modifier);
    if has("dot") {
        name.replace('-', ".")
    } else if has("camel") {
        let mut words = name.split('-');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| {
            let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
            name + &initial.to_uppercase() + rest
        })
    } else {
        name
    }
}

/// Those that lie in no other, each with its first and its last byte.
fn functions(text: &str) -> Vec<(String, usize, usize)> {
    let (mut found, mut done) = (Vec::new(), 0);
    while let Some(opening) = FUNCTIONS.captures_at(text, done) {
        let name: String = opening.iter().skip(1).flatten().map(|it| it.as_str()).collect();
        let (whole, is_arrow) = (opening.get_match(), opening[0].ends_with('>'));
        done = whole.end();
        if is_arrow && !text[done..].trim_start().starts_with(['{', '(']) {
            continue;
        }
        let mut depth = i32::from(!is_arrow);
        while let Some(token) = BRACKETS.find_at(text, done) {
            done = token.end();
            match token.as_str() {
                "(" | "{" => depth += 1,
                ")" | "}" => depth -= 1,
                "</script" => break,
                _ => continue,
            }
            if depth <= 0 && (is_arrow || token.as_str() == "}") {
                break;
            }
        }
        found.push((name_of(&name), whole.start(), done - 1));
    }
    found
}
