//! What a text may be that is no declared name: a label, a message, or a string that code uses.

use itertools::Itertools;
use magesnap_format::records::admin::{ACL, MENU};
use magesnap_format::records::cron::CRON_JOBS;
use magesnap_format::records::dispatch::DISPATCHES;
use magesnap_format::records::event::EVENTS;
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::Language;
use magesnap_format::records::phrase::PhraseKind;
use magesnap_format::records::queue::TOPICS;
use magesnap_format::records::requirejs::SCRIPT_IDS;
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES};
use magesnap_format::records::setting::SETTINGS;
use magesnap_format::{FileRef, Scope};

use super::recognise::{Recognised, is_word, when};
use crate::tools::graph::error_parser;
use crate::tools::wiring::di::catalog;
use crate::tools::wiring::trace_config;
use magesnap_analysis::files::holding;
use magesnap_analysis::phrases::{Catalog, Fit};
use magesnap_analysis::{Result, Shop, near, routing};

const DEPLOYMENT_CONFIG: &str = r"Magento\Framework\App\DeploymentConfig";

pub fn error(_: &Shop<'_>, text: &str) -> Recognised {
    when(!is_word(text) && error_parser::recognises(text), text)
}

/// The last step of a click path, or all of a label.
fn last_label(text: &str) -> &str {
    text.rsplit('>').next().unwrap_or(text).trim()
}

pub fn label(shop: &Shop<'_>, text: &str) -> Recognised {
    let settings = trace_config::all(shop)?;
    let mut labels = settings.iter().flat_map(|it| &it.fields).filter_map(|it| it.label.as_deref());
    when(!is_code(text) && labels.any(|label| label.eq_ignore_ascii_case(last_label(text))), text)
}

pub fn title(shop: &Shop<'_>, text: &str) -> Recognised {
    let label = last_label(text);
    let items = if is_code(text) { Vec::new() } else { shop.snapshot.scan(&MENU, "")? };
    when(items.iter().any(|item| last_label(&item.click_path).eq_ignore_ascii_case(label)), label)
}

fn is_code(text: &str) -> bool {
    is_word(text)
        && !(text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphabetic))
}

/// A phrase that PHP may throw or report.
pub fn message(shop: &Shop<'_>, text: &str) -> Recognised {
    if is_word(text) {
        return Ok(None);
    }
    let catalog = Catalog::of(shop)?;
    let found =
        catalog.find(text, None).into_iter().filter(|it| it.fit <= Fit::Inside).collect_vec();
    let mut sites = found.iter().flat_map(|it| catalog.sites(it.phrase));
    let is_sentence = text.split_whitespace().count() > 3;
    when(
        sites.any(|it| {
            it.is_thrown
                || it.kind == PhraseKind::Untranslated
                || (is_sentence && it.kind == PhraseKind::Php)
        }),
        text,
    )
}

pub fn visible_text(shop: &Shop<'_>, text: &str) -> Recognised {
    when(
        !is_code(text)
            && Catalog::of(shop)?.find(text, None).iter().any(|it| it.fit <= Fit::Inside),
        text,
    )
}

/// The key, or else the nearest one above it, that mostly classes with the deployment configuration name.
pub fn deployment_key(shop: &Shop<'_>, name: &str) -> Recognised {
    let above = name.rmatch_indices('/').map(|(slash, _)| &name[..slash]);
    for key in [name].into_iter().chain(above.filter(|key| key.contains('/')).take(3)) {
        let mut files = naming(shop, key)?;
        files.retain(|file| file.class.language == Language::Php);
        if !files.is_empty() {
            let readers = holding(shop, Index::Injects, DEPLOYMENT_CONFIG)?;
            let is_reader = |file: &&FileRef<'_>| {
                file.path.contains("ConfigOptionsList")
                    || readers.iter().any(|it| it.path == file.path)
            };
            return when(2 * files.iter().filter(is_reader).count() > files.len(), key);
        }
    }
    Ok(None)
}

pub fn plugin(shop: &Shop<'_>, name: &str) -> Recognised {
    when(is_word(name) && catalog::plugins(shop)?.0.iter().any(|it| it.name == name), name)
}

/// A plain word such as `default` ends many ids, and was hardly typed for those.
pub fn script(shop: &Shop<'_>, name: &str) -> Recognised {
    let (may_be, ending) = (is_word(name) && name.contains(['-', '/']), format!("/{name}"));
    when(may_be && shop.snapshot.only(&SCRIPT_IDS)?.iter().any(|id| id.ends_with(&ending)), name)
}

/// `catalog/seo/title` may start with a front name and still be a slip for a setting.
pub fn url(shop: &Shop<'_>, name: &str) -> Recognised {
    if !is_word(name) || !name.contains('/') || routing::is_api_url(name) {
        return Ok(None);
    }
    let is_url = routing::is_address(name)
        || (!routing::dispatches(shop, name, None)?.is_empty()
            && near::matches(name, shop.snapshot.keys(&SETTINGS)?).is_empty());
    when(is_url, name)
}

/// What it gives has no character that means something in a regex.
pub fn selector(_: &Shop<'_>, text: &str) -> Recognised {
    let name = text.trim_start_matches(['.', '#']);
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    when(is_plain && !name.is_empty() && (name != text || name.contains('-')), name)
}

pub fn mentioned(shop: &Shop<'_>, name: &str) -> Recognised {
    when(!naming(shop, name)?.is_empty(), name)
}

/// The files that have the name, or a path below it.
fn naming<'a>(shop: &Shop<'a>, name: &str) -> Result<Vec<FileRef<'a>>> {
    let below =
        shop.snapshot.files_with_prefix(Index::Text, &format!("{name}/"), Scope::Production)?;
    Ok([holding(shop, Index::Text, name)?, below].concat())
}

/// One word that is nothing is more likely a slip, for which near names help most.
pub fn words(_: &Shop<'_>, text: &str) -> Recognised {
    when(!is_word(text) || text.chars().all(char::is_lowercase), text)
}

/// The names, other than classes, that a slip may have meant.
pub fn known_names<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    let snapshot = shop.snapshot;
    let modules = snapshot.components()?.modules().map(|module| module.name.as_str()).collect();
    let lists = [
        modules,
        snapshot.keys(&EVENTS)?,
        snapshot.keys(&DISPATCHES)?,
        snapshot.keys(&DB_TABLES)?,
        snapshot.keys(&COLUMN_TABLES)?,
        snapshot.keys(&SETTINGS)?,
        snapshot.keys(&ACL)?,
        snapshot.keys(&TOPICS)?,
        snapshot.keys(&CRON_JOBS)?,
    ];
    Ok(lists.concat())
}
