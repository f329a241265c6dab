//! Store settings: their fields in the admin, their defaults and their saved values.

mod code;
mod reads;

use std::sync::Arc;

use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::{
    ConfigScope, DefaultValue, ENVIRONMENTS, Field, IDLE_SETTINGS, SAVED_ROLE, SAVED_VALUES,
    SENSITIVE, SETTINGS, SETTINGS_ROLE, SavedValue, Setting,
};

pub use self::code::{callers_of_getter, is_written_at, on_save, saved_with};
pub use self::reads::{Read, read_around, read_by};
use crate::{Result, Shop};

/// Nothing unless an enabled module declares it or a value is saved for it.
pub fn named(shop: &Shop<'_>, path: &str) -> Result<Option<Setting>> {
    let saved = shop.snapshot.get(&SAVED_VALUES, path)?.map(|_| undeclared(path));
    Ok(shop.snapshot.get(&SETTINGS, path)?.or(saved))
}

/// Its declarations in modules that are off.
pub fn switched_off(shop: &Shop<'_>, path: &str) -> Result<Vec<Ineffective>> {
    Ok(shop.snapshot.get(&IDLE_SETTINGS, path)?.unwrap_or_default())
}

pub fn switched_off_paths<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    Ok(shop.snapshot.keys(&IDLE_SETTINGS)?)
}

pub fn sensitive_at(shop: &Shop<'_>, path: &str) -> Result<Option<Place>> {
    Ok(shop.snapshot.get(&SENSITIVE, path)?)
}

/// The exports of saved values that the snapshot has.
pub fn environments(shop: &Shop<'_>) -> Result<Vec<String>> {
    Ok(shop.snapshot.only(&ENVIRONMENTS)?)
}

/// The files of settings and of saved values that could not be read.
pub fn warnings(shop: &Shop<'_>) -> Result<Vec<Finding>> {
    let rejected = shop.snapshot.rejected_files(SETTINGS_ROLE, &[".xml"], None)?;
    Ok([rejected, shop.snapshot.findings_of(SAVED_ROLE)?].concat())
}

pub fn undeclared(path: &str) -> Setting {
    Setting { path: path.to_owned(), ..Setting::default() }
}

/// Takes a path with slashes or quotes around it, or as an environment variable spells it.
pub fn plain_path(given: &str) -> String {
    let given = given.trim().trim_matches(['/', '\'', '"']);
    let Some(variable) = given.strip_prefix("CONFIG__") else { return given.to_owned() };
    let scope_steps = if variable.starts_with("DEFAULT__") { 1 } else { 2 };
    Vec::from_iter(variable.split("__").skip(scope_steps)).join("/").to_ascii_lowercase()
}

/// Every setting that is declared or saved, decoded once.
pub fn all(shop: &Shop<'_>) -> Result<Arc<Vec<Setting>>> {
    shop.cached(|| {
        let mut settings = shop.snapshot.scan(&SETTINGS, "")?;
        let declared = shop.snapshot.keys(&SETTINGS)?;
        let saved = shop.snapshot.keys(&SAVED_VALUES)?.into_iter();
        settings.extend(saved.filter(|path| declared.binary_search(path).is_err()).map(undeclared));
        Ok(settings)
    })
}

pub struct SettingValues {
    pub path: String,
    /// In the default scope of `config.xml`.
    pub default: Option<String>,
    pub place: Place,
    pub defaults: Vec<DefaultValue>,
    pub fields: Vec<Field>,
    pub saved: Vec<SavedValue>,
}

impl SettingValues {
    pub fn new(shop: &Shop<'_>, setting: Setting) -> Result<Self> {
        let Setting { path, defaults, fields } = setting;
        let saved = shop.snapshot.get(&SAVED_VALUES, &path)?.unwrap_or_default();
        let places = defaults.iter().map(|it| &it.place).chain(fields.iter().map(|it| &it.place));
        let place = places.chain(saved.iter().map(|it| &it.place)).next().cloned();
        let default = defaults.iter().find(|default| default.scope == ConfigScope::Default);
        Ok(Self {
            default: default.and_then(|default| default.value.clone()),
            place: place.unwrap_or_default(),
            path,
            defaults,
            fields,
            saved,
        })
    }

    pub fn label(&self) -> Option<&str> {
        self.fields.iter().find_map(|field| field.label.as_deref())
    }

    /// The value of `config.php` that wins in the scope of `saved`, and locks the field there.
    pub fn lock(&self, saved: &SavedValue) -> Option<&SavedValue> {
        // The values come in the order of their precedence.
        let mut in_files = self.saved.iter().filter(|it| it.environment.is_none());
        in_files.find(|it| (it.scope, &it.scope_code) == (saved.scope, &saved.scope_code))
    }
}
