//! Store configuration: each path's default, its field in the admin, and its saved values.

use minicbor::{Decode, Encode};

use super::ineffective::Ineffective;
use super::place::Place;
use crate::words::word_enum;
use crate::{Role, Table};

/// The blob of what modules declare in `config.xml` and `system.xml`.
pub const SETTINGS_ROLE: Role = Role("settings");
/// The blob of what `config.php` and the exports hold.
pub const SAVED_ROLE: Role = Role("saved_settings");

/// By path, for each that has a default or a field.
pub const SETTINGS: Table<Setting> = Table::new(SETTINGS_ROLE, "settings");
/// The declarations in modules that are off, by path.
pub const IDLE_SETTINGS: Table<Vec<Ineffective>> = Table::new(SETTINGS_ROLE, "idle_settings");
/// By path, which no module need declare: those of `env.php` and `config.php`, then those of the exports.
pub const SAVED_VALUES: Table<Vec<SavedValue>> = Table::new(SAVED_ROLE, "saved_values");
/// What `app/etc/env.php` locks, each with its path and [`MASK`] for its value.
pub const LOCKED_SETTINGS: Table<Vec<(String, SavedValue)>> =
    Table::new(Role::SHOP, "locked_settings");
/// The names of the exports that could be read.
pub const ENVIRONMENTS: Table<Vec<String>> = Table::new(SAVED_ROLE, "environments");
/// Where a `di.xml` declares a path sensitive, by that path.
pub const SENSITIVE: Table<Place> = Table::new(Role("sensitive"), "sensitive");

/// What stands in the place of a secret.
pub const MASK: &str = "******";

/// Whether a value in the stored text is a mask, which is as long as its secret. A lone `*` is
/// more likely a wildcard.
pub fn is_masked(value: &str) -> bool {
    value.trim().len() > 1 && value.trim().chars().all(|it| matches!(it, '*' | '\r' | '\n'))
}

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Setting {
    #[n(0)]
    pub path: String,
    /// What `config.xml` gives: the default scope first, if it has a value there.
    #[n(1)]
    pub defaults: Vec<DefaultValue>,
    /// The fields that edit it.
    #[n(2)]
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct DefaultValue {
    #[n(0)]
    pub scope: ConfigScope,
    /// The website's or store view's code.
    #[n(1)]
    pub scope_code: Option<String>,
    /// Untrimmed and with its placeholders. An empty element has none.
    #[n(2)]
    pub value: Option<String>,
    /// The class that processes the value whenever it is read.
    #[n(3)]
    pub backend_model: Option<String>,
    #[n(4)]
    pub place: Place,
    #[n(5)]
    pub ineffective: Vec<Ineffective>,
}

word_enum! {
    ConfigScope {
        0 Default = "default",
        1 Website = "websites",
        2 Store = "stores",
    }
}

/// A field of Stores > Configuration.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Field {
    /// The ids of its section, its groups and itself, which is its path unless it has another.
    #[n(0)]
    pub id: String,
    /// The labels from its tab down to its own.
    #[n(1)]
    pub click_path: String,
    #[n(2)]
    pub label: Option<String>,
    #[n(3)]
    pub kind: String,
    /// Where the field and all above it show. Without any, the admin never shows it.
    #[n(4)]
    pub scopes: Vec<ConfigScope>,
    #[n(5)]
    pub comment: Option<String>,
    #[n(6)]
    pub source_model: Option<String>,
    #[n(7)]
    pub backend_model: Option<String>,
    #[n(8)]
    pub frontend_model: Option<String>,
    /// The conditions under which it shows, such as `carriers/ups/active = 1`.
    #[n(9)]
    pub depends: Vec<String>,
    /// The ACL resource of its section.
    #[n(10)]
    pub resource: Option<String>,
    #[n(11)]
    pub place: Place,
    #[n(12)]
    pub changed_at: Vec<Place>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct SavedValue {
    /// The export's file name without its extension. A value of `config.php` has none.
    #[n(0)]
    pub environment: Option<String>,
    #[n(1)]
    pub scope: ConfigScope,
    /// The website's or store view's code, or its id where the files do not tell the code.
    #[n(2)]
    pub scope_code: Option<String>,
    /// [`MASK`] for a secret.
    #[n(3)]
    pub value: Option<String>,
    #[n(4)]
    pub place: Place,
}
