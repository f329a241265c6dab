//! The files of which a snapshot has no trace, not even as skipped. Their names tell why.

#[rustfmt::skip]
const MEDIA: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "ico", "bmp", "tif", "tiff", "psd", "xcf",
    "ttf", "otf", "woff", "woff2", "eot", "mp3", "mp4", "ogg", "wav", "webm", "mov", "swf", "pdf",
    "doc", "docx", "xls", "xlsx",
];
#[rustfmt::skip]
const PACKED: &[&str] = &[
    "zip", "tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar", "phar", "jar", "class", "pyc", "o",
    "a", "so", "dll", "exe", "wasm", "rlib", "rmeta",
];
const BACKUPS: &[&str] = &["bak", "backup", "old", "orig", "rej", "save", "swp", "tmp"];
/// The hidden files and folders that are indexed all the same. The folders lie in the root.
#[rustfmt::skip]
const SHOWN: &[&str] = &[
    ".htaccess", ".user.ini", ".editorconfig", ".gitlab-ci.yml", ".magento.app.yaml",
    ".github", ".gitlab", ".circleci",
];

/// Why a file of this name is never indexed, if it is not.
pub fn reason(name: &str) -> Option<&'static str> {
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c));
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_among = |endings: &[&str]| endings.iter().any(|it| it.eq_ignore_ascii_case(ending));
    if is_among(MEDIA) {
        Some("images, fonts and other media are not indexed")
    } else if is_among(PACKED) {
        Some("archives and compiled code are not indexed")
    } else if is_among(BACKUPS) || name.ends_with('~') {
        Some("backups are not indexed")
    } else if [".log", "_log", ".out"].iter().any(|ending| unnumbered.ends_with(ending)) {
        Some("logs are not indexed, since they may hold secrets")
    } else {
        is_hidden(name).then_some("hidden files are not indexed")
    }
}

/// Whether the path of a file or folder has a hidden name in it that is not indexed.
pub fn is_hidden(path: &str) -> bool {
    path.contains("/.")
        || path.starts_with('.') && !SHOWN.contains(&path.split('/').next().unwrap_or(path))
}
