//! The files whose names say that they hold secrets.

use magesnap_format::records::file::Language;
use magesnap_models::words::words;

use super::{CONFIG_PHP, split};
use crate::scan;

pub const SECRET: &str = "may hold secrets";
/// The PHP files of `app/etc` that Magento ships. Any other, at any depth, is likely a variant of `env.php`.
pub const STOCK_ETC_SCRIPTS: [&str; 3] =
    ["NonComposerComponentRegistration.php", "registration_globlist.php", "vendor_path.php"];

/// Wherever one stands after a dot, as in `server.key.txt`.
#[rustfmt::skip]
const SECRET_ENDINGS: &[&str] = &[
    "asc", "der", "env", "gpg", "jks", "kdbx", "key", "keystore", "keytab", "ovpn", "p8", "p12", "pem",
    "pfx", "ppk", "tfstate", "tfvars",
];
#[rustfmt::skip]
const SECRET_WORDS: &[&str] = &[
    "credential", "credentials", "htpasswd", "kubeconfig", "passwd", "password", "passwords",
    "pgpass", "secret", "secrets",
];
/// These count in the name of a file that may be nothing but the value.
const BARE_SECRET_WORDS: &[&str] = &["apikey", "env", "key", "keys", "pass", "token", "tokens"];
const SECRET_FOLDERS: [&str; 4] = ["secrets", "credentials", "log", "logs"];

pub fn is_secret(path: &str) -> bool {
    let (folder, name) = split(path);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let in_app_etc = path.starts_with("app/etc/") || path.contains("/app/etc/");
    match extension {
        _ if name.starts_with(".env") => true,
        "xml" => in_app_etc && name == "local.xml",
        "php" if in_app_etc => path != CONFIG_PHP && !STOCK_ETC_SCRIPTS.contains(&name),
        "php" => is_env_php(name),
        _ if scan::language(name) != Language::Text || scan::is_code(name) => false,
        _ if scan::is_patch(name) => false,
        _ => in_app_etc || is_secret_text(folder, &name.to_ascii_lowercase()),
    }
}

/// Why a patch is left out, if it changes a file that is left out or masked by its settings.
pub fn secrets_in_patch(path: &str, text: &str) -> Option<&'static str> {
    let parts = if scan::is_patch(path) { scan::patch_parts(text) } else { Vec::new() };
    let is_kept = |target: &str| !is_secret(target) && !target.ends_with(CONFIG_PHP);
    (!parts.iter().all(|(target, _)| is_kept(target))).then_some("it patches a file with secrets")
}

fn is_env_php(name: &str) -> bool {
    name.split(['.', '-', '_']).any(|word| word == "env") || name.starts_with("install-config-")
}

fn is_secret_text(folder: &str, name: &str) -> bool {
    let has = |known: &[&str]| words(name).any(|word| known.contains(&word));
    let is_bare = !name.contains('.') || name.ends_with(".txt");
    name.split('.').skip(1).any(|ending| SECRET_ENDINGS.contains(&ending))
        || has(SECRET_WORDS)
        || is_bare && has(BARE_SECRET_WORDS)
        || name.starts_with("id_") && is_bare
        || name.contains("auth.json")
        || name.starts_with("env.")
        || name.contains(".php") && is_env_php(name)
        || folder.split('/').any(|folder| SECRET_FOLDERS.contains(&folder))
}
