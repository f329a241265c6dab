//! The merged configuration, for the subjects that have no module of their own.

mod declarations;
mod elements;
mod handlers;

use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;

pub use self::declarations::{
    acl, acl_resources, commands, consumers, declarations, extension_attributes, guarded_by,
    indexers, menu, topic_handlers, topics, totals,
};
pub use self::elements::{
    MergedElements, WrittenElement, extension_files, merged_elements, written_elements,
};
pub use self::handlers::{Implementation, entry_points_like};
use crate::{Result, Shop, di, settings};

/// Why Magento rejects files on which `subject` rests. With an `area`, others do not count.
pub fn rejected_files(
    shop: &Shop<'_>,
    subject: Subject,
    area: Option<Area>,
) -> Result<Vec<Finding>> {
    let names: &[&str] = match subject {
        Subject::Event => &["/events.xml"],
        Subject::Route => &["/routes.xml"],
        Subject::Api => &["/webapi.xml"],
        Subject::GraphQl => &["/schema.graphqls"],
        Subject::Cron => &["/crontab.xml"],
        Subject::Consumer | Subject::Topic => QUEUE_FILES,
        Subject::Acl => &["/acl.xml"],
        Subject::Menu => &["/menu.xml"],
        Subject::Indexer => &["/indexer.xml", "/mview.xml"],
        Subject::Fieldset => &["/fieldset.xml"],
        Subject::Total => &["/sales.xml"],
        Subject::ExtensionAttribute => &["/extension_attributes.xml"],
        Subject::Widget => &["/widget.xml"],
        Subject::ProductType => &["/product_types.xml"],
        Subject::Cache => &["/cache.xml"],
        Subject::Section => &["/sections.xml"],
        Subject::Command => return di::rejected_files(shop, Some(Area::Global)),
        Subject::Settings => return settings::warnings(shop),
    };
    Ok(shop.snapshot.rejected_files(subject.role(), names, area)?)
}

/// The declarations of `name` that are disabled, removed or in a module that is off.
pub fn switched_off(shop: &Shop<'_>, subject: Subject, name: &str) -> Result<Vec<Ineffective>> {
    Ok(shop.snapshot.switched_off(subject, name)?)
}

/// Where the configuration names `class` itself, before any preference.
pub fn entry_points(shop: &Shop<'_>, class: &str) -> Result<Vec<EntryPoint>> {
    Ok(shop.snapshot.entry_points_of(class)?)
}

const QUEUE_FILES: &[&str] = &[
    "/communication.xml",
    "/queue.xml",
    "/queue_consumer.xml",
    "/queue_publisher.xml",
    "/queue_topology.xml",
];
