//! Masks the credentials that a text gives away by their shape, or by their name.
//!
//! Every byte keeps its offset and every line its number, and what parsed before still parses.

use std::ops::Range;
use std::sync::LazyLock;

use magesnap_format::records::file::Language;
use regex::bytes::Regex;

use super::dialect::Dialect;
use super::text::starred;
use super::{named_secrets, patch};

/// Each rule's groups are the secret. Every rule opens with a literal, which lets the search skip
/// through text that has none of them.
const SHAPES: &[&str] = &[
    // Logins in a URL, unless the password is a variable or a placeholder.
    r#":(?://|\\/\\/)([\w.~%+@-]*):((?:[\w.~!^+=-]|%[0-9A-F]{2})[^\s/\\'"`<>?]*)@[\w\[]"#,
    r":(?://|\\/\\/)([\w-]{20,})@\w",
    // What `Encryption\Encryptor` writes, after the key's number.
    r":[23]:((?:[A-Za-z0-9]{32}:)?(?:[A-Za-z0-9+/]|\\/){32,}=*)",
    // JSON Web Token
    r"eyJ([\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})",
    // Stripe, Square, Braintree, Shopify, Klarna
    r"[sr]k_(?:live|test)_([A-Za-z0-9]{10,})",
    r"whsec_([A-Za-z0-9]{24,})",
    r"sq0(?:atp|csp)-([\w-]{22,})",
    r"access_token\$(?:production|sandbox)\$[0-9a-z]{16}\$([0-9a-f]{32})",
    r"shp(?:at|ca|pa|ss)_([0-9a-fA-F]{32})",
    r"klarna_(?:live|test)_api_([A-Za-z0-9+/=]{32,})",
    // AWS, Google, Azure, DigitalOcean
    r"A[KS]IA([A-Z0-9]{16})\b",
    r#"(?:aws_secret_access_key|AWS_SECRET_ACCESS_KEY)[\s'"=>:,]{1,8}([A-Za-z0-9+/]{40})"#,
    r"AIza([\w-]{35})",
    r"GOCSPX-([\w-]{28})",
    r"AccountKey=([A-Za-z0-9+/]{86}==)",
    r"do[opr]_v1_([0-9a-f]{64})",
    // GitHub, GitLab, Atlassian, npm, Private Packagist
    r"gh[pousr]_([A-Za-z0-9]{30,})",
    r"github_pat_(\w{50,})",
    r"gl(?:pat|dt|ptt|rt)-([\w-]{20,})",
    r"ATATT3([\w=-]{100,})",
    r"npm_([A-Za-z0-9]{36})\b",
    r"packagist_[a-z]{3}_([0-9a-f]{60,})",
    // Slack, SendGrid, Brevo, New Relic, Sentry
    r"xox[abeprs]-([0-9][A-Za-z0-9-]{16,})",
    r"hooks\.slack\.com/(?:services|workflows|triggers)/T([A-Za-z0-9/]{20,})",
    r"SG\.([\w-]{22}\.[\w-]{43})",
    r"x(?:key|smtp)sib-([0-9a-f]{64}-[A-Za-z0-9]{16})",
    r"NRAK-([A-Z0-9]{27})",
    r"sntry[su]_([A-Za-z0-9+/=_]{60,})",
    // Anthropic, OpenAI, Hugging Face
    r"sk-(?:ant|proj|svcacct|admin)-([\w-]{32,})",
    r"hf_([A-Za-z]{34})\b",
];

/// More for the files that Magento does not load, such as shell scripts.
const COMMANDS: &[&str] = &[
    r#"(?:mysql|mariadb)[a-z]*(?:[ \t](?:\\\r?\n|[^\n]){0,200}?)??[ \t]-p("[^$"][^"\n]*"|'[^'\n]*'|[^\s$"]\S*)"#,
    r#"(?:mysql|mariadb)[a-z]*",[^\n]*?"-p([^$"\n]+)""#,
    r#"SSHPASS=["']?([^\s$"']+)"#,
    r#"(?:sshpass[ \t]+-p|redis-cli[ \t][^\n]{0,100}?-a|login[ \t][^\n]{0,100}?-p)[ \t]+([^\s$]\S*)"#,
    r#"[ \t](?:-u|--user)[ \t=]*["']?[\w.@-]+:([^\s$"']{5,})"#,
    r"(?:http-basic|bearer|(?:github|gitlab|bitbucket)-(?:oauth|token))\.\S+[ \t]+(?:\\\r?\n[ \t]*)?([^\s$\\](?:\\\r?\n[ \t]*[^\s&]|[^\r\n])*)",
    r"config:sensitive:set[ \t]+(?:-\S+[ \t]+)*\S+[ \t]+([^\r\n]+)",
    r"core_config_data[^\n]{0,100}?\b(?i:values?)\b([^\r\n]*['\x22][^\r\n]*)",
    r"(?i:identified\s+(?:with\s+\w+\s+)?by|\bpassword)\s+'([^'\n]+)'",
    r"(?:Bearer|Basic)[ \t]+([\w.~+/-]{6,}[0-9=][\w.~+/=-]*)",
    r#":([^\s$"'|:]+)["']?[ \t]*\|[ \t]*(?:sudo[ \t]+)?chpasswd"#,
    r"htpasswd[ \t]+-[a-zA-Z]*b[a-zA-Z]*[ \t]+\S+[ \t]+([^\r\n]+)",
    r#"lftp[ \t][^\n]{0,100}?-u[ \t]+["']?[^\s,]+,([^\s$"']+)"#,
    r"change-password[ \t]+\S+[ \t]+([^\s$]\S*)",
    // A line of `.netrc`, and a user of Redis.
    r"\blogin[ \t]+\S+[ \t]+password[ \t]+([^\s$]\S*)",
    r"\buser[ \t]+\S+[ \t]+on[ \t][^\n>]{0,100}>(\S+)",
    // A variable of Kubernetes whose value comes first.
    r"\bvalue:[ \t]+([^\r\n]+)\r?\n[ \t]+name:[ \t]+\S*(?:PASSWORD|SECRET|TOKEN|_KEY)",
    // A header or a variable of nginx or Apache.
    r#"(?:(?:_set_header|Header[ \t]+set)[ \t]+|set[ \t]+\$)[\w-]*(?i:secret|token|password|api[_-]?key)[ \t]+["']?([^\s$%"'=;][^\s"';]*)"#,
    // The default of a variable of Terraform.
    r#"variable[ \t]+"\w*(?:password|secret|token|key)"[ \t]*\{[^}]*?default[ \t]*=[ \t]*"([^"\n]+)""#,
    r#"newrelic\.license[ \t]*=[ \t]*["']?(\w{20,})"#,
    // The logins of PHP, which go by position.
    r#"(?:new[ \t]+\\?(?:PDO|mysqli)|mysqli?_connect|ftp_login|ssh2_auth_password|imap_open)\((?:\s*(?:'[^'\n]*'|"[^"\n]*"|[^,'"()]+)\s*,){2}\s*["']([^"'\n]+)"#,
    r#"CURLOPT_USERPWD\s*(?:,|=>)\s*["'][^:"'\n]*:([^"'\n]+)"#,
    r#"->(?:login|authenticate|setCredentials)\(\s*(?:'[^'\n]*'|"[^"\n]*"|\$\w+)\s*,\s*["']([^"'\n]+)"#,
    r"\$(?:apr1|2[aby]|[156]|argon2i?d?)\$([\w./$=,+]{20,})",
];

const KEY_OPENING: &str = r"PRIVATE KEY(?: BLOCK)?-----";
/// More than any key takes, with the code that joins its lines.
const MAX_KEY_BYTES: usize = 16 << 10;
/// A run of Base64 this long, after the opening of a key, is no word.
const KEY_LINE_BYTES: usize = 40;
/// The entry by which a copy of `env.php` is known, wherever it lies.
const CRYPT_KEY: &str = r#"['"]crypt['"]\s*=>\s*(?:\[|array\s*\()\s*['"]key['"]\s*=>"#;

/// Finds the next place where any rule holds. It has no groups, which would slow it.
static ANY_RULE: LazyLock<Regex> =
    LazyLock::new(|| ascii(&format!("{}|{KEY_OPENING}|{CRYPT_KEY}", SHAPES.join("|"))));
static ANY_COMMAND: LazyLock<Regex> = LazyLock::new(|| ascii(&COMMANDS.join("|")));
static KEY: LazyLock<Regex> = LazyLock::new(|| ascii(&format!("BEGIN [A-Z0-9 ]*{KEY_OPENING}")));
/// Base64, or else what joins its lines in code.
static KEY_PART: LazyLock<Regex> =
    LazyLock::new(|| ascii(r"\\[nrt]|&#?\w+;|\$\w+|([A-Za-z0-9+/=]+)"));
static IS_ENV_PHP: LazyLock<Regex> = LazyLock::new(|| ascii(CRYPT_KEY));
static PHP_VALUE: LazyLock<Regex> =
    LazyLock::new(|| ascii(r#"(?s)=>\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")"#));
/// The keys of `composer.json` below which every string is part of a login.
static COMPOSER_LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    ascii(concat!(
        r#""(?:http-basic|bearer|(?:github|gitlab|bitbucket|forgejo)-(?:oauth|token)"#,
        r#"|custom-headers|client-certificate|header|passphrase|password)"\s*:"#
    ))
});
static JSON_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| ascii(r#""((?:[^"\\]|\\.)*)"(\s*:)?|[\[\]{},]"#));

fn ascii(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("the pattern is valid")
}

/// The text with stars for its credentials, or `None` if it has none.
pub fn mask_credentials(path: &str, language: Language, text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    let mut secrets = Vec::new();
    if ANY_RULE.is_match(bytes) {
        secrets.extend(groups(&ANY_RULE, bytes));
        KEY.find_iter(bytes).for_each(|opening| private_key(bytes, opening.end(), &mut secrets));
        if IS_ENV_PHP.is_match(bytes) && !text.contains("function ") {
            secrets.extend(groups(&PHP_VALUE, bytes));
        }
    }
    if language == Language::Text && patch::is_patch(path) {
        // A patch must still fit the files that it changes, so each part is masked as its file is.
        for (path, part) in patch::parts(text) {
            let name = path.rsplit('/').next().unwrap_or(path);
            let language = super::language(name);
            // Any other path may be relative to a package.
            let is_own = path == name || path.starts_with("app/") || path.starts_with("pub/");
            if is_own || !language.is_for_magento() {
                let found =
                    by_name(path, language, &patch::without_marks(&text[part.clone()])).into_iter();
                secrets.extend(found.map(|it| part.start + it.start..part.start + it.end));
            }
        }
    } else {
        secrets.extend(by_name(path, language, text));
    }
    if path.ends_with("composer.json") {
        composer_logins(bytes, &mut secrets);
    }
    Some(secrets).filter(|it| !it.is_empty()).map(|it| starred(text, it)).filter(|it| it != text)
}

fn by_name(path: &str, language: Language, text: &str) -> Vec<Range<usize>> {
    let Some(dialect) = Dialect::of(path, language) else { return Vec::new() };
    let commands = match dialect {
        Dialect::Component => Vec::new(),
        _ => groups(&ANY_COMMAND, text.as_bytes()),
    };
    let is_parsed = dialect == Dialect::Code && language.is_for_magento();
    let commands = commands
        .into_iter()
        .filter_map(|it| if is_parsed { in_string(text, it) } else { Some(it) });
    commands.chain(named_secrets::find(path, dialect, text)).collect()
}

/// A command's secret, without the end of the string or the element that holds the command.
fn in_string(text: &str, secret: Range<usize>) -> Option<Range<usize>> {
    let value = text.get(secret.clone())?.trim_start_matches(['=', '\\', '"', '\'']);
    let length = value.find(['"', '\'', '`', '\\', '<']).into_iter().chain(value.find("-->")).min();
    let start = secret.end - value.len();
    let is_literal = !value.starts_with([' ', '.', '$', '{', '%', '(', ')', ',', ';', ']']);
    is_literal.then(|| start..start + length.unwrap_or(value.len()))
}

/// The bytes of every group of every match.
fn groups(pattern: &Regex, text: &[u8]) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for found in pattern.captures_iter(text) {
        ranges.extend(found.iter().skip(1).flatten().map(|group| group.range()));
    }
    ranges
}

/// The Base64 after a key's opening line. Code that only writes or strips that line has none.
fn private_key(text: &[u8], start: usize, secrets: &mut Vec<Range<usize>>) {
    let rest = &text[start..text.len().min(start + MAX_KEY_BYTES)];
    let end = memchr::memmem::find(rest, b"-----").unwrap_or(rest.len());
    let mut is_in_key = rest[end..].starts_with(b"-----END");
    for run in KEY_PART.captures_iter(&rest[..end]).filter_map(|part| part.get(1)) {
        let after = &rest[run.end()..];
        let ends_line = after.starts_with(b" --")
            || after.first().is_some_and(|next| b"\\'\"`\r\n-<&".contains(next));
        let is_operator = !run.as_bytes().iter().any(u8::is_ascii_alphanumeric);
        let is_line = run.len() >= KEY_LINE_BYTES || is_in_key && ends_line && !is_operator;
        if is_line {
            secrets.push(start + run.start()..start + run.end());
        }
        // A key's short last line follows the others, with perhaps a `PHP_EOL` between them.
        is_in_key =
            is_line || is_in_key && (is_operator || matches!(run.as_bytes(), b"PHP" | b"EOL"));
    }
}

/// Goes by tokens, since a file that is no valid JSON holds its logins all the same.
fn composer_logins(text: &[u8], secrets: &mut Vec<Range<usize>>) {
    let mut done = 0;
    while let Some(key) = COMPOSER_LOGIN.find_at(text, done) {
        done = key.end();
        let mut depth = 0;
        while let Some(token) = JSON_TOKEN.captures_at(text, done) {
            done = token.get(0).map_or(text.len(), |whole| whole.end());
            match (token.get(1), token.get(2), &token[0]) {
                (Some(value), None, _) => secrets.push(value.range()),
                (None, _, b"[" | b"{") => depth += 1,
                (None, _, b"]" | b"}") => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
    }
}
