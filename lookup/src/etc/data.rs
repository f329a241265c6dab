//! The files of settings, tables and the data that passes through them.

use super::{AppEtc, ConfigType, Id, class, declares, id, module};
use crate::IdKind::*;

pub const CONFIG: ConfigType = ConfigType::new("config.xml", &[]);

/// Mirrors `Config\Structure\Reader`.
pub const SYSTEM: ConfigType = ConfigType::new(
    "system.xml",
    &[
        ("/config/system/(tab|section(/group)*)", Id::One("id")),
        ("/config/system/section(/group)+/field(/depends/field)?", Id::One("id")),
        ("/config/system/section(/group)+/field/options/option", Id::One("label")),
    ],
)
.with_areas()
.naming(&[
    id(AclResource, "section/resource"),
    class("source_model"),
    class("backend_model"),
    class("frontend_model"),
    id(ConfigPath, "field/config_path"),
    module("if_module_enabled"),
])
.with_nouns(&[("section@id", "settings section")]);

pub const DB_SCHEMA: ConfigType = ConfigType::new(
    "db_schema.xml",
    &[
        ("/schema/table", Id::One("name")),
        ("/schema/table(/constraint|/index)?/column", Id::One("name")),
        ("/schema/table/(constraint|index)", Id::One("referenceId")),
    ],
)
.with_app_etc(AppEtc::Last)
.naming(&[
    declares(id(Table, "table@name")),
    declares(id(Column, "table/column@name")),
    id(Column, "constraint/column@name"),
    id(Column, "index/column@name"),
    id(Table, "constraint@table"),
    id(Column, "constraint@column"),
    id(Table, "constraint@referenceTable"),
    id(Column, "constraint@referenceColumn"),
])
.with_nouns(&[("table@name", "table")]);

pub const INDEXER: ConfigType = ConfigType::new(
    "indexer.xml",
    &[
        ("/config/indexer(/dependencies/indexer)?", Id::One("id")),
        ("/config/indexer/(handler|source|fieldset|fieldset/field)", Id::One("name")),
    ],
)
.naming(&[
    declares(id(Indexer, "config/indexer@id")),
    class("indexer@class"),
    id(Indexer, "dependencies/indexer@id"),
    class("fieldset@source"),
    class("fieldset@provider"),
    class("saveHandler@class"),
    class("structure@class"),
])
.with_nouns(&[("config/indexer@id", "indexer")]);

pub const MVIEW: ConfigType = ConfigType::new(
    "mview.xml",
    &[("/config/view", Id::One("id")), ("/config/view/subscriptions/table", Id::One("name"))],
)
.naming(&[
    class("view@class"),
    id(Table, "table@name"),
    id(Column, "table@entity_column"),
    class("table@subscription_model"),
])
.with_nouns(&[("view@id", "view")]);

pub const FIELDSET: ConfigType = ConfigType::new(
    "fieldset.xml",
    &[
        ("/config/scope(/fieldset)?", Id::One("id")),
        ("/config/scope/fieldset/field(/aspect)?", Id::One("name")),
    ],
)
.naming(&[declares(id(Fieldset, "fieldset@id"))])
.with_nouns(&[("fieldset@id", "fieldset")]);

pub const EXTENSION_ATTRIBUTES: ConfigType = ConfigType::new(
    "extension_attributes.xml",
    &[
        ("/config/extension_attributes", Id::One("for")),
        ("/config/extension_attributes/attribute", Id::One("code")),
    ],
)
.naming(&[
    class("extension_attributes@for"),
    declares(id(Attribute, "attribute@code")),
    class("attribute@type"),
    id(AclResource, "resource@ref"),
    id(Table, "join@reference_table"),
    id(Column, "join@reference_field"),
    id(Column, "join@join_on_field"),
])
.with_nouns(&[("attribute@code", "extension attribute")]);

pub const SALES: ConfigType = ConfigType::new(
    "sales.xml",
    &[
        ("/config/section(/group(/item(/renderer)?)?)?", Id::One("name")),
        ("/config/order/available_product_type", Id::One("name")),
    ],
)
.naming(&[
    declares(id(TotalsCollector, "item@name")),
    class("item@instance"),
    class("renderer@instance"),
    id(ProductType, "available_product_type@name"),
])
.with_nouns(&[("item@name", "total")]);
