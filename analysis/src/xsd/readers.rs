//! The schemas that Magento holds each kind of file to. They are those of its reader's
//! `SchemaLocator`: Magento never looks at the one that a file names.

use magesnap_format::records::component::{ComponentKind, Components};
use magesnap_format::records::file::{File, FileKind, Language};

use super::urn_path;

const LAYOUT: &str = "framework:View/Layout/etc/layout_merged.xsd";
const UI_COMPONENT: &str = "module:Magento_Ui:etc/ui_configuration.xsd";

/// A file, a folder of schemas, the schema of each file, and that of the merged files. `-` is none.
/// A path lies in a module unless it starts with `/`, and `*` is an area.
#[rustfmt::skip]
const VALIDATED: &[[&str; 4]] = &[
    ["etc/di.xml etc/*/di.xml", "framework:ObjectManager/etc", "-", "config"],
    ["etc/events.xml etc/*/events.xml", "framework:Event/etc", "events", "events"],
    ["etc/*/routes.xml", "framework:App/etc", "routes", "routes_merged"],
    ["etc/acl.xml", "framework:Acl/etc", "acl", "acl_merged"],
    ["etc/cache.xml", "framework:Cache/etc", "cache", "cache"],
    ["etc/communication.xml", "framework:Communication/etc", "communication", "communication"],
    ["etc/db_schema.xml", "framework:Setup/Declaration/Schema/etc", "schema", "schema"],
    ["etc/extension_attributes.xml", "framework:Api/etc", "extension_attributes", "extension_attributes"],
    ["etc/fieldset.xml", "framework:DataObject/etc", "fieldset_file", "fieldset"],
    ["etc/indexer.xml", "framework:Indexer/etc", "indexer", "indexer_merged"],
    ["etc/mview.xml", "framework:Mview/etc", "mview", "mview"],
    ["etc/resources.xml", "framework:App/etc", "resources", "resources"],
    ["etc/search_engine.xml", "framework:Search/etc", "search_engine", "search_engine"],
    ["etc/search_request.xml", "framework:Search/etc", "search_request", "search_request_merged"],
    ["etc/validation.xml", "framework:Validator/etc", "-", "validation"],
    ["etc/view.xml /etc/view.xml", "framework:Config/etc", "view", "view"],
    ["etc/frontend/page_types.xml", "framework:View/Layout/etc", "page_types", "page_types"],
    ["view/*/layouts.xml", "framework:View/PageLayout/etc", "-", "layouts"],
    ["/language.xml", "framework:App/Language", "package", "-"],
    ["etc/queue.xml", "framework-message-queue:etc", "queue", "queue_merged"],
    ["etc/queue_consumer.xml", "framework-message-queue:etc", "consumer", "consumer"],
    ["etc/queue_publisher.xml", "framework-message-queue:etc", "publisher", "publisher"],
    ["etc/queue_topology.xml", "framework-message-queue:etc", "topology", "topology_merged"],
    ["etc/analytics.xml", "module:Magento_Analytics:etc", "analytics", "analytics"],
    ["etc/reports.xml", "module:Magento_Analytics:etc", "reports", "reports"],
    ["etc/adminhtml/menu.xml", "module:Magento_Backend:etc", "-", "menu"],
    ["etc/catalog_attributes.xml", "module:Magento_Catalog:etc", "catalog_attributes", "catalog_attributes"],
    ["etc/product_options.xml", "module:Magento_Catalog:etc", "product_options", "product_options_merged"],
    ["etc/product_types.xml", "module:Magento_Catalog:etc", "product_types", "product_types_merged"],
    ["etc/adminhtml/system.xml", "module:Magento_Config:etc", "system_file", "system"],
    ["etc/cron_groups.xml", "module:Magento_Cron:etc", "cron_groups", "cron_groups"],
    ["etc/crontab.xml", "module:Magento_Cron:etc", "-", "crontab"],
    ["etc/csp_whitelist.xml etc/*/csp_whitelist.xml", "module:Magento_Csp:etc", "csp_whitelist", "csp_whitelist"],
    ["etc/address_formats.xml", "module:Magento_Customer:etc", "address_formats", "address_formats"],
    ["etc/frontend/sections.xml", "module:Magento_Customer:etc", "-", "sections"],
    ["etc/zip_codes.xml", "module:Magento_Directory:etc", "zip_codes", "zip_codes"],
    ["etc/eav_attributes.xml", "module:Magento_Eav:etc", "-", "eav_attributes"],
    ["etc/esconfig.xml", "module:Magento_Elasticsearch:etc", "esconfig", "esconfig"],
    ["etc/email_templates.xml", "module:Magento_Email:etc", "email_templates", "email_templates"],
    ["etc/export.xml", "module:Magento_ImportExport:etc", "export", "export_merged"],
    ["etc/import.xml", "module:Magento_ImportExport:etc", "import", "import_merged"],
    ["etc/integration.xml", "module:Magento_Integration:etc/integration", "integration_file", "integration"],
    ["etc/integration/api.xml", "module:Magento_Integration:etc/integration", "-", "api"],
    ["etc/integration/config.xml", "module:Magento_Integration:etc/integration", "-", "config"],
    ["etc/media_content.xml", "module:Magento_MediaContentApi:etc", "media_content", "media_content"],
    ["view/*/pagebuilder/content_type/*", "module:Magento_PageBuilder:etc", "content_type", "content_type_merged"],
    ["view/*/pagebuilder/menu_section.xml", "module:Magento_PageBuilder:etc", "menu_section", "menu_section_merged"],
    ["etc/payment.xml", "module:Magento_Payment:etc", "payment_file", "payment"],
    ["etc/pdf.xml", "module:Magento_Sales:etc", "pdf_file", "pdf"],
    ["etc/sales.xml", "module:Magento_Sales:etc", "-", "sales"],
    ["etc/config.xml", "module:Magento_Store:etc", "config", "-"],
    ["etc/webapi.xml", "module:Magento_Webapi:etc", "webapi", "webapi_merged"],
    ["etc/webapi_async.xml", "module:Magento_WebapiAsync:etc", "-", "webapi_async"],
    ["etc/widget.xml", "module:Magento_Widget:etc", "widget_file", "widget"],
];

/// Magento has a schema for these, and reads them without it.
const UNVALIDATED: &[[&str; 4]] = &[
    ["etc/module.xml", "framework:Module/etc", "module", "-"],
    ["/theme.xml", "framework:Config/etc", "theme", "-"],
];

/// What reads a file, as the paths of its schemas.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reader {
    pub per_file: Option<String>,
    /// For all files of the kind and area, once they are merged.
    pub merged: Option<String>,
    pub validation: Validation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Validation {
    /// `App\Arguments\ValidationState` turns it off in every other mode.
    InDeveloperMode,
    Never,
    /// The reader is an extension's, so the schema is the one that the file names.
    Unknown,
}

/// `hint` is the `xsi:noNamespaceSchemaLocation` of the file's root.
pub fn reader_of(components: &Components, file: &File, hint: Option<&str>) -> Option<Reader> {
    if file.class.language != Language::Xml {
        return None;
    }
    let (inner, is_module) = match components.of_file(file) {
        Some(component) => (
            file.path.strip_prefix(&component.path)?.trim_start_matches('/'),
            component.kind == ComponentKind::Module,
        ),
        None => (file.path.strip_prefix("app/").filter(|it| it.starts_with("etc/"))?, true),
    };
    let path = |schema: &str| urn_path(components, &format!("urn:magento:{schema}"));
    let steps = Vec::from_iter(inner.split('/'));
    let in_view = match steps[..] {
        ["view", _, ref rest @ ..] if is_module => rest,
        [_, ref rest @ ..] if !is_module => rest,
        _ => &[],
    };
    if let ["layout" | "page_layout", _]
    | ["layout" | "page_layout", "override", ..]
    | ["ui_component", _] = in_view
    {
        let schema = if file.class.kind == FileKind::UiComponent { UI_COMPONENT } else { LAYOUT };
        let validation = Validation::InDeveloperMode;
        return Some(Reader { per_file: path(schema), merged: None, validation });
    }
    let fits = |pattern: &str| {
        let wanted = Vec::from_iter(pattern.trim_start_matches('/').split('/'));
        pattern.starts_with('/') != is_module
            && wanted.len() == steps.len()
            && wanted.iter().zip(&steps).all(|(wanted, step)| ["*", step].contains(wanted))
    };
    let tables = [(VALIDATED, Validation::InDeveloperMode), (UNVALIDATED, Validation::Never)];
    for (table, validation) in tables {
        if let Some([_, folder, per_file, merged]) =
            table.iter().find(|it| it[0].split(' ').any(fits))
        {
            let schema = |name| (name != "-").then(|| path(&format!("{folder}/{name}.xsd")))?;
            return Some(Reader {
                per_file: schema(*per_file),
                merged: schema(*merged),
                validation,
            });
        }
    }
    // A file of Magento's in the wrong place is not read at all.
    let is_magentos = VALIDATED.iter().any(|row| row[0].ends_with(&format!("/{}", file.name())));
    let merged = urn_path(components, hint.filter(|_| steps[0] == "etc" && !is_magentos)?)?;
    Some(Reader { per_file: None, merged: Some(merged), validation: Validation::Unknown })
}

/// `View\Model\Layout\Merge` validates what lies in a layout file's root as one `<handle>`.
pub(super) fn root_type(schema: &str) -> Option<&'static str> {
    schema.ends_with(LAYOUT.trim_start_matches("framework:")).then_some("handleType")
}
