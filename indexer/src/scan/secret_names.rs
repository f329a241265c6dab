//! What a name says of its value, and what a value says of itself.

use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_models::words::words;
use regex::Regex;

use super::text::regex;

/// A word that ends in one of these makes a name secret, wherever in the name it stands.
#[rustfmt::skip]
const SURE_WORDS: &[&str] = &[
    "password", "passwd", "passphrase", "passcode", "secret", "token", "credential", "apikey",
    "accesskey", "authkey", "secretkey", "privatekey", "licensekey", "authorization", "bearer",
    "oauth", "requirepass", "masterauth", "dbpass",
];
/// These count only as whole words. In code they must follow one of [`KINDS_OF_KEY`], or have a random value.
const DOUBTFUL_WORDS: &[&str] =
    &["key", "pass", "pw", "pwd", "salt", "auth", "hmac", "dsn", "webhook"];
#[rustfmt::skip]
const KINDS_OF_KEY: &[&str] = &[
    "access", "admin", "api", "app", "auth", "client", "consumer", "crypt", "db", "encryption", "hmac",
    "licence", "license", "master", "merchant", "private", "signing", "smtp",
];
/// A name that ends in one of these is about a secret, and holds none.
#[rustfmt::skip]
const HARMLESS_ENDS: &[&str] = &[
    "class", "endpoint", "error", "field", "file", "label", "length", "lifetime", "message",
    "method", "name", "path", "template", "text", "title", "ttl", "type", "uri",
];

pub static HINTS: LazyLock<Regex> = LazyLock::new(|| {
    regex("(?i-u)pass|pwd|_pw|secret|token|credential|key|salt|auth|bearer|hmac|dsn|webhook")
});
/// A switch, a small number, a version, a variable, a placeholder, a file, or the colour of a design token.
pub static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"\A(?:(?i:true|false|null|none|yes|no|on|off|include|omit|same-origin)|\d{1,3}|[\^~>=<]*\d+\.[\dx*]+(?:\.[\dx*]+)?",
        r"|\$[A-Z_][A-Z0-9_]*|\$\{[\w.]+\}|\$?\{\{[^}]*\}\}|\$\(.*\)|%[\w():.]+%|<[\w -]+>",
        r"|#[0-9a-fA-F]{3}(?:[0-9a-fA-F]{3})?|(?:oklch|rgba?|hsla?|var)\([\w\s.,%/-]*\)",
        r"|[\w./:@-]*/[\w.-]+\.[a-z]{2,5}|[-*|]*)\z",
    ))
});
/// A path, a class, a URL, a selector, a pattern, a format, or words that are joined as in code.
pub static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"\A(?:[a-z0-9_./*-]*/[a-z0-9_./*%-]*|\\*\w+(?:\\+\w+)+(?:::\w+)?|https?://.*|\w+::.*",
        r"|[#.\[/^%].*|[a-zA-Z]+\d?(?:[_./:\[\]-]+[a-zA-Z]*\d?[a-z]*)+|[A-Z]?[a-z]+(?:[A-Z][a-z]+)+\d?)\z",
    ))
});

/// Words with one small number among them, as in `b2b_token` and `Przelewy24Authorization`.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\A[A-Za-z_./-]+\d{1,2}[A-Za-z_./-]+\z"));

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Sure,
    Doubtful,
}

pub fn sign(name: &str) -> Option<Sign> {
    let last_step = name.rsplit('/').next()?;
    let words = words(last_step).map(|word| word.to_ascii_lowercase()).collect_vec();
    let words = words.iter().map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
    let words =
        words.map(|word| word.strip_suffix('s').filter(|it| !it.ends_with('s')).unwrap_or(word));
    let words = words.collect_vec();
    let is_key =
        |[kind, word]: &[&str; 2]| KINDS_OF_KEY.contains(kind) && DOUBTFUL_WORDS.contains(word);
    if HARMLESS_ENDS.contains(words.last()?) || name.starts_with('/') {
        None
    } else if words.iter().any(|word| SURE_WORDS.iter().any(|sure| word.ends_with(sure)))
        || words.array_windows().any(is_key)
    {
        Some(Sign::Sure)
    } else {
        words.iter().any(|word| DOUBTFUL_WORDS.contains(word)).then_some(Sign::Doubtful)
    }
}

/// For a value without quotes, which may run on into what follows it.
pub fn is_harmless(word: &str) -> bool {
    let value = word.trim_end_matches(['"', '\'', ';', ',']);
    let values = [value, value.split([',', '}']).next().unwrap_or(value)];
    values.iter().any(|it| HARMLESS.is_match(it) && it.contains(char::is_alphanumeric))
}

pub fn is_random(word: &str) -> bool {
    let run = word.trim_start_matches(['"', '\'']).split(['"', '\'']).next().unwrap_or(word);
    run.len() >= 16 && run.contains(char::is_numeric) && !run.contains(['$', '{'])
}

/// Whether a value is a secret even where most values under such a name are none.
pub fn is_credential(name: &str, value: &str) -> bool {
    let last = words(name).last().unwrap_or_default().to_ascii_lowercase();
    let is_own_word = !value.contains(|c: char| !c.is_alphabetic());
    let is_named = || match sign(name) {
        // A lexer's tokens and a request's kinds of credentials are plain words.
        Some(Sign::Sure) if is_own_word => {
            ["password", "passwd", "pass", "secret", "key"].contains(&&*last)
                && !HINTS.is_match(value)
        }
        Some(Sign::Sure) => HINTS.is_match(&last),
        _ => ["pass", "pwd"].contains(&&*last) && !is_own_word,
    };
    let is_chosen_by_people = last.starts_with("pass") || ["pwd", "secret"].contains(&&*last);
    let is_numbered_name = NUMBERED.is_match(value)
        && (value.matches(['_', '/']).count() > 1 || HINTS.is_match(value) && !is_chosen_by_people);
    value.len() > 3
        && !IDENTIFIER.is_match(value)
        && !is_numbered_name
        && (is_random(value) && HINTS.is_match(&last) || is_named())
}

/// The same in prose, where a password may also be words that are joined as in code.
pub fn is_stated_credential(name: &str, value: &str) -> bool {
    let is_password = words(name).last().is_some_and(|it| it.eq_ignore_ascii_case("password"));
    let is_chosen =
        value.contains(|c: char| c.is_numeric() || c == '-') && !value.contains(['/', '\\', '(']);
    is_password && is_chosen || is_credential(name, value)
}

/// Whether what stands between two quotes in code is a sentence, is put together as the code runs,
/// or is the code between two strings.
pub fn is_no_literal(value: &str) -> bool {
    let is_sentence =
        |(scheme, rest): (&str, &str)| rest.is_empty() || !["Bearer", "Basic"].contains(&scheme);
    let value = value.split_once(' ').filter(|it| !is_sentence(*it)).map_or(value, |it| it.1);
    let is_variable = value.strip_prefix('$').is_some_and(|it| it.starts_with(char::is_lowercase));
    let is_base64 = value.starts_with('+') && !value.ends_with('+') && is_random(value);
    is_variable
        || value.starts_with(['.', '+', ',', ')', ';']) && !is_base64
        || [" ", "${", "{$", "{{", "<?"].iter().any(|it| value.contains(it))
}
