//! What a text may be that is no declared name: a label, a message, or a string that code uses.

use itertools::Itertools;
use magesnap_format::records::admin::MENU;
use magesnap_format::records::declaration::SECTIONS;
use magesnap_format::records::di::PLUGINS;
use magesnap_format::records::facts::{Index, Section};
use magesnap_format::records::file::Language;
use magesnap_format::records::phrase::PhraseKind;
use magesnap_format::records::requirejs::SCRIPT_IDS;
use magesnap_format::records::setting::SETTINGS;
use magesnap_format::{FileRef, Scope};

use super::ids::{self, Recognise, Recognised, is_word, when};
use crate::files::holding;
use crate::phrases::{Catalog, Fit, Match};
use crate::{Result, Shop, browser, classes, config, contents, near, operations, routing};

const DEPLOYMENT_CONFIG: &str = r"Magento\Framework\App\DeploymentConfig";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    /// The name of a method, of whichever class.
    Method,
    SettingLabel,
    MenuTitle,
    /// What an ACL resource is called among the resources of a role.
    Permission,
    Message,
    VisibleText,
    SettingsGroup,
    DeploymentKey,
    ModelKey,
    PluginName,
    ScriptEnding,
    /// An Alpine component or a browser event.
    BrowserName,
    CustomerSection,
    /// The name of a query, a mutation or a fragment that a client sends.
    ClientQuery,
    /// What a file of an extension's own kind declares.
    ExtensionConfig,
    /// A string that code or XML holds.
    Mentioned,
    /// A function or a type in a language that Magento does not run.
    Definition,
    /// One that no action serves.
    Url,
    CssSelector,
}

const GUESSES: &[(Guess, Recognise)] = &[
    (Guess::Method, some_methods),
    (Guess::SettingLabel, label),
    (Guess::MenuTitle, title),
    (Guess::Permission, permission),
    (Guess::Message, message),
    (Guess::VisibleText, visible_text),
    (Guess::SettingsGroup, settings_group),
    (Guess::DeploymentKey, deployment_key),
    (Guess::BrowserName, |shop, name| when(browser::is_known(shop, name)?, name)),
    (Guess::ModelKey, ids::model_key),
    (Guess::PluginName, plugin),
    (Guess::CustomerSection, section),
    (Guess::ScriptEnding, script),
    (Guess::ClientQuery, |shop, name| when(!operations::named(shop, name)?.is_empty(), name)),
    (Guess::ExtensionConfig, extension_config),
    (Guess::Mentioned, mentioned),
    (Guess::Definition, definition),
    (Guess::Url, url),
    (Guess::CssSelector, selector),
];

/// The first guess that fits, with the part of the text that it is about.
pub fn guess(shop: &Shop<'_>, text: &str) -> Result<Option<(Guess, String)>> {
    let mut fitting =
        GUESSES.iter().map(|(guess, fits)| Ok(fits(shop, text)?.map(|it| (*guess, it))));
    fitting.find_map(Result::transpose).transpose()
}

/// The last step of a click path, or all of a label.
fn last_label(text: &str) -> &str {
    text.rsplit('>').next().unwrap_or(text).trim()
}

fn label(shop: &Shop<'_>, text: &str) -> Recognised {
    struct Labels(Vec<String>);
    if is_code(text) {
        return Ok(None);
    }
    let labels = shop.cached(|| {
        let fields = shop.snapshot.scan(&SETTINGS, "")?.into_iter().flat_map(|it| it.fields);
        Ok(Labels(fields.filter_map(|field| field.label).collect()))
    })?;
    // People leave out the unit of "Lifetime (minutes)".
    let mut forms = labels.0.iter().flat_map(|it| it.split(" (").take(1).chain([it.as_str()]));
    when(forms.any(|label| label.eq_ignore_ascii_case(last_label(text))), text)
}

fn title(shop: &Shop<'_>, text: &str) -> Recognised {
    let label = last_label(text);
    let items = if is_code(text) { Vec::new() } else { shop.snapshot.scan(&MENU, "")? };
    when(items.iter().any(|item| last_label(&item.click_path).eq_ignore_ascii_case(label)), label)
}

fn permission(shop: &Shop<'_>, text: &str) -> Recognised {
    let (resources, label) = (config::acl(shop)?, last_label(text));
    let titled = resources.iter().flatten().filter(|it| {
        !is_code(text) && it.title.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(label))
    });
    Ok(titled.map(|it| it.id.clone()).all_equal_value().ok())
}

fn is_code(text: &str) -> bool {
    is_word(text)
        && !(text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphabetic))
}

/// A phrase that PHP may throw or report.
fn message(shop: &Shop<'_>, text: &str) -> Recognised {
    if is_word(text) {
        return Ok(None);
    }
    let catalog = Catalog::load(shop)?;
    let found = catalog.meant_by(text);
    let mut sites = found.iter().flat_map(|it| catalog.sites(it.phrase));
    let is_most = found.iter().any(|it| is_most_of(it, text));
    let is_sentence = is_most && text.split_whitespace().count() > 3;
    when(
        sites.any(|it| {
            it.is_thrown
                || it.kind == PhraseKind::Untranslated
                || (is_sentence && it.kind == PhraseKind::Php)
        }),
        text,
    )
}

/// Whether a text with a semicolon is one phrase, or a part of one.
pub fn is_phrase(shop: &Shop<'_>, text: &str) -> Result<bool> {
    Ok(Catalog::load(shop)?.find(text, None).iter().any(|it| {
        it.fit <= Fit::Words
            || it.fit == Fit::Fragment
            || it.fit == Fit::Filled && it.phrase.contains(';')
    }))
}

/// Words to search for may hold a short phrase by chance.
fn visible_text(shop: &Shop<'_>, text: &str) -> Recognised {
    when(
        !is_code(text) && Catalog::load(shop)?.meant_by(text).iter().any(|it| is_most_of(it, text)),
        text,
    )
}

fn is_most_of(found: &Match<'_>, text: &str) -> bool {
    found.fit != Fit::Inside
        || text.contains(char::is_uppercase) && 2 * found.phrase.len() > text.len()
}

/// The key, or else the nearest one above it, that mostly classes with the deployment configuration name.
fn deployment_key(shop: &Shop<'_>, name: &str) -> Recognised {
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

fn plugin(shop: &Shop<'_>, name: &str) -> Recognised {
    struct Names(Vec<String>);
    let names =
        || Ok(Names(shop.snapshot.scan(&PLUGINS, "")?.into_iter().map(|it| it.name).collect()));
    when(is_word(name) && shop.cached(names)?.0.iter().any(|it| it == name), name)
}

fn section(shop: &Shop<'_>, name: &str) -> Recognised {
    when(is_word(name) && shop.snapshot.get(&SECTIONS, name)?.is_some(), name)
}

fn definition(shop: &Shop<'_>, name: &str) -> Recognised {
    let own_name = name.rsplit([':', '.']).next().unwrap_or(name);
    if !own_name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return Ok(None);
    }
    for file in shop.snapshot.files(Scope::Production)? {
        let is_it = |section: &Section| section.name.rsplit("::").next() == Some(own_name);
        if file.class.language == Language::Source && contents::outline(file)?.iter().any(is_it) {
            return when(true, own_name);
        }
    }
    Ok(None)
}

fn extension_config(shop: &Shop<'_>, name: &str) -> Recognised {
    for file in config::extension_files(shop)? {
        let (elements, _) = config::merged_elements(shop, file)?.unwrap_or_default();
        if elements.iter().any(|(_, declared)| declared.name == name) {
            return when(true, name);
        }
    }
    Ok(None)
}

/// A plain word such as `default` ends many ids, and was hardly typed for those.
fn script(shop: &Shop<'_>, name: &str) -> Recognised {
    let (may_be, ending) = (is_word(name) && name.contains(['-', '/']), format!("/{name}"));
    when(may_be && shop.snapshot.only(&SCRIPT_IDS)?.iter().any(|id| id.ends_with(&ending)), name)
}

/// `catalog/seo/title` may start with a front name and still be a slip for a setting.
fn url(shop: &Shop<'_>, name: &str) -> Recognised {
    if !is_word(name) || !name.contains('/') || routing::is_api_url(name) {
        return Ok(None);
    }
    let is_url = routing::is_address(name)
        || (!routing::dispatches(shop, name, None)?.is_empty()
            && near::matches(name, shop.snapshot.keys(&SETTINGS)?).is_empty());
    when(is_url, name)
}

/// What it gives has no character that means something in a regex.
fn selector(_: &Shop<'_>, text: &str) -> Recognised {
    let name = text.trim_start_matches(['.', '#']);
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    when(is_plain && !name.is_empty() && (name != text || name.contains('-')), name)
}

fn mentioned(shop: &Shop<'_>, name: &str) -> Recognised {
    when(!naming(shop, name)?.is_empty(), name)
}

/// The files that have the name, or a path below it.
fn naming<'a>(shop: &Shop<'a>, name: &str) -> Result<Vec<FileRef<'a>>> {
    let below =
        shop.snapshot.files_with_prefix(Index::Text, &format!("{name}/"), Scope::Production)?;
    Ok([holding(shop, Index::Text, name)?, below].concat())
}

fn some_methods(shop: &Shop<'_>, name: &str) -> Recognised {
    let (class, method) = classes::split_method(name);
    when(class.is_none() && !holding(shop, Index::Method, method)?.is_empty(), method)
}

/// A name with a hump is surely code, whatever else it is.
pub fn shared_method(shop: &Shop<'_>, name: &str) -> Recognised {
    let is_camel = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
    let name = name.trim_end_matches("()");
    when(is_camel && holding(shop, Index::Method, name)?.len() > 1, name)
}

fn settings_group(shop: &Shop<'_>, name: &str) -> Recognised {
    let below = shop.snapshot.linked(SETTINGS.role)?.rows(&SETTINGS, format!("{name}/"))?;
    when(name.contains('/') && !below.is_empty(), name)
}
