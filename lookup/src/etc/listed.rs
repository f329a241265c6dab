//! The files that list things of one kind.

use super::{ConfigType, Id, class, declares, id, module};
use crate::IdKind::*;

pub const CACHE: ConfigType = ConfigType::new("cache.xml", &[("/config/type", Id::One("name"))])
    .naming(&[declares(id(CacheType, "type@name")), class("type@instance")])
    .with_nouns(&[("type@name", "cache type")]);

pub const EMAIL_TEMPLATES: ConfigType =
    ConfigType::new("email_templates.xml", &[("/config/template", Id::One("id"))])
        .naming(&[declares(id(EmailTemplate, "template@id")), module("template@module")])
        .with_nouns(&[("template@id", "email")]);

pub const PRODUCT_TYPES: ConfigType = ConfigType::new(
    "product_types.xml",
    &[
        ("/config(/type/allowedSelectionTypes|/composableTypes)?/type", Id::One("name")),
        ("/config/type/(priceModel|indexerModel|stockIndexerModel)", Id::One("instance")),
    ],
)
.naming(&[
    declares(id(ProductType, "config/type@name")),
    class("config/type@modelInstance"),
    class("priceModel@instance"),
    class("indexerModel@instance"),
    class("stockIndexerModel@instance"),
    id(ProductType, "allowedSelectionTypes/type@name"),
    id(ProductType, "composableTypes/type@name"),
])
.with_nouns(&[("config/type@name", "product type")]);

pub const SECTIONS: ConfigType =
    ConfigType::new("sections.xml", &[("/config/action(/section)?", Id::One("name"))])
        .with_areas()
        .naming(&[id(Route, "action@name")])
        .with_nouns(&[("action@name", "section-reloading action")]);

pub const WIDGET: ConfigType = ConfigType::new(
    "widget.xml",
    &[
        ("/widgets/widget", Id::One("id")),
        ("/widgets/widget/parameters/parameter(/options/option)?", Id::One("name")),
        ("/widgets/widget/containers/container(/template)?", Id::One("name")),
    ],
)
.naming(&[
    declares(id(Widget, "widget@id")),
    class("widget@class"),
    class("parameter@source_model"),
    class("block@class"),
])
.with_nouns(&[("widget@id", "widget")]);

/// Mirrors `Csp\Model\Collector\CspWhitelistXml\Reader` and its `FileResolver`.
pub const CSP_WHITELIST: ConfigType = ConfigType::new(
    "csp_whitelist.xml",
    &[("/csp_whitelist/policies/policy(/values/value)?", Id::All(&["id"]))],
)
.with_areas()
.with_themes()
.listed();

/// Mirrors `ImportExport\Model\Import\Config\Reader`.
pub const IMPORT: ConfigType = ConfigType::new(
    "import.xml",
    &[
        ("/config/entity", Id::One("name")),
        ("/config/(entityType|relatedIndexer)", Id::All(&["entity", "name"])),
    ],
)
.listed()
.naming(&[
    class("entity@model"),
    class("entity@behaviorModel"),
    class("entityType@model"),
    id(Indexer, "relatedIndexer@name"),
]);

/// Mirrors `Sales\Model\Order\Pdf\Config\Reader`.
pub const PDF: ConfigType = ConfigType::new(
    "pdf.xml",
    &[
        ("/config/renderers/page", Id::One("type")),
        ("/config/renderers/page/renderer", Id::One("product_type")),
        ("/config/totals/total", Id::One("name")),
    ],
)
.listed()
.naming(&[class("renderer"), class("total/model")]);
