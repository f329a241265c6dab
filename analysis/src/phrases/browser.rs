//! Which phrases the browser can translate: those that `Translation\Model\Js\DataProvider` collects
//! into `js-translation.json`, from some files and with patterns of its own.

use std::sync::LazyLock;

use magesnap_format::records::component::{ComponentKind, Components};
use magesnap_format::records::file::{Area, File, Language};
use magesnap_lookup::design::ViewId;
use magesnap_lookup::di::Di;
use regex::{Regex, RegexBuilder};

use super::written::in_views_holding;
use crate::{Result, Shop};

const CONFIG: &str = r"Magento\Translation\Model\Js\Config";
/// The items of that class's `patterns` which [`PATTERNS`] mirrors.
const STOCK_PATTERNS: [&str; 5] = [
    "i18n_translation",
    "translate_wrapping",
    "mage_translation_widget",
    "mage_translation_static",
    "translate_args",
];
/// With this, a template hands the browser translations that PHP has made.
const ADDS: &str = "translate.add(";

/// The phrase is the last group that matched.
static PATTERNS: LazyLock<Regex> = LazyLock::new(|| {
    let string = r#"(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")"#;
    let patterns = [
        format!(r"(?:i18n:|_\.i18n\()\s*{string}"),
        format!(r"(?:(?:\$|jQuery)\.mage\.__|\$t)\(\s*{string}\s*\)"),
        r#"translate="'([^'][^\n]*?)'""#.to_owned(),
        r#"translate args=(?:\\?"'|"|')([^'][^\n]*?)['"]"#.to_owned(),
    ];
    let mut builder = RegexBuilder::new(&patterns.join("|"));
    builder.dot_matches_new_line(true).build().expect("the pattern is valid")
});
static JOINTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"'\s*\+\s*'|"\s*\+\s*""#).expect("the pattern is valid"));

/// Whether the browser's dictionary of `area` gets `phrase`. The file at `path`, which emits it, is
/// tried first; but any other will do, even in a comment.
pub fn reaches_browser(shop: &Shop<'_>, phrase: &str, area: Area, path: &str) -> Result<bool> {
    let components = shop.snapshot.components()?;
    let patterns = Di::new(shop.snapshot, &shop.types).injected_items(CONFIG, "patterns", area)?;
    let has_own_pattern = patterns.iter().any(|it| !STOCK_PATTERNS.contains(&it.name.as_str()));
    let supplies = |file: &File, content: &str| match file.class.language {
        _ if file.class.area.is_some_and(|own| own != area) => false,
        Language::Template => content.contains(ADDS),
        _ => is_scanned(components, file) && (has_own_pattern || collects(content, phrase)),
    };
    if let Some(file) = shop.snapshot.file(path)?
        && supplies(&file, &file.text()?)
    {
        return Ok(true);
    }
    // A phrase that is written in pieces is not found by its text.
    for site in super::Catalog::load(shop)?.sites(phrase) {
        if let Some(file) = shop.snapshot.file(&site.place.file)?
            && is_scanned(components, &file)
            && supplies(&file, &file.text()?)
        {
            return Ok(true);
        }
    }
    let piece = phrase.split(['\'', '"']).max_by_key(|piece| piece.len()).unwrap_or(phrase);
    let found = in_views_holding(shop, piece, |file, content| vec![supplies(&file, content)])?;
    Ok(found.contains(&true))
}

/// Mirrors `getJsFiles` and `getStaticHtmlFiles` of `App\Utility\Files`, which take every module
/// and theme, in use or not.
fn is_scanned(components: &Components, file: &File) -> bool {
    let Some(ViewId { path, .. }) = ViewId::of_file(components, file) else { return false };
    let folder = path.split('/').next().unwrap_or_default();
    let kind = components.of_file(file).map(|component| component.kind);
    match (file.class.language, kind) {
        _ if file.path.starts_with("lib/web/") => {
            file.class.language == Language::JavaScript && ["mage", "varien"].contains(&folder)
        }
        (Language::JavaScript, _) => true,
        (Language::Html, Some(ComponentKind::Module)) => {
            ["template", "templates"].contains(&folder)
        }
        (Language::Html, _) => folder == "template",
        _ => false,
    }
}

fn collects(content: &str, phrase: &str) -> bool {
    PATTERNS.captures_iter(&JOINTS.replace_all(content, "")).any(|found| {
        let written = found.iter().flatten().last().map_or("", |group| group.as_str());
        written.replace("\\'", "'").replace("\\\"", "\"") == phrase
    })
}
