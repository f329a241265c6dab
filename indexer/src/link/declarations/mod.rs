//! Indexers, commands and the smaller kinds of configuration.

mod commands;
mod elements;
mod extension_attributes;
mod extension_readers;
mod fieldsets;
mod indexers;
mod listed;
mod sections;
mod totals;
mod triggers;

use magesnap_format::Result;
use magesnap_format::records::admin::ACL;
use magesnap_format::records::declaration::DECLARED;
use magesnap_format::records::di::{Argument, DI, Value};
use magesnap_format::records::entry_point::{self, Subject};
use magesnap_format::records::file::{File, FileKind, Language};
use magesnap_format::records::schema::SCHEMA;
use magesnap_format::records::setting::SETTINGS_ROLE;
use magesnap_lookup::etc::{self, ConfigType};

use super::dom;
use super::{Linked, Linker, Sources, Stage, TYPES, settings};

pub const STAGE: Stage = Stage {
    role: DECLARED,
    reads,
    takes: Stage::ALL,
    after: &[TYPES, dom::ALIASES.role, DI, SCHEMA, SETTINGS_ROLE, entry_point::ROLE],
    link,
};

const CONFIG_TYPES: &[ConfigType] = &[
    etc::EXTENSION_ATTRIBUTES,
    etc::FIELDSET,
    etc::INDEXER,
    etc::MVIEW,
    etc::CACHE,
    etc::PRODUCT_TYPES,
    etc::WIDGET,
    etc::SECTIONS,
    etc::SALES,
];

fn reads(file: &File) -> bool {
    match file.class.language {
        Language::Xml => {
            // Any file without a row may be of an extension's kind.
            file.class.kind == FileKind::Config && etc::config_type(file.name()).is_none()
                || CONFIG_TYPES.iter().chain(etc::listed()).any(|config| config.reads(file))
        }
        Language::Php => {
            matches!(file.class.kind, FileKind::Patch | FileKind::Command)
                || file.path.contains("Command")
                || file.name() == commands::REGISTRATION
        }
        _ => false,
    }
}

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut linker = Linker::new(shop, out);
    let views = indexers::link(&mut linker)?;
    triggers::link(&mut linker, &views)?;
    fieldsets::link(&mut linker)?;
    totals::link(&mut linker)?;
    extension_attributes::link(&mut linker)?;
    listed::link(&mut linker)?;
    elements::link(&mut linker)?;
    sections::link(&mut linker)?;
    commands::link(&mut linker)?;
    check_settings(&mut linker)?;
    let snapshot = shop.snapshot;
    linker.check_guarded(|id| {
        Ok(snapshot.get(&ACL, id)?.is_some()
            || !snapshot.switched_off(Subject::Acl, id)?.is_empty())
    })?;
    linker.finish();
    Ok(())
}

/// The classes and ACL resources that the settings name.
fn check_settings(linker: &mut Linker<'_>) -> Result<()> {
    let snapshot = linker.shop.snapshot;
    for (model, place) in snapshot.only(&settings::MODELS)? {
        // A source model may be written `Class::method`.
        let class = model.split("::").next().unwrap_or_default();
        linker.check_class(class, &place, "a setting")?;
    }
    for (resource, section, place) in snapshot.only(&settings::RESOURCES)? {
        linker.guard(&resource, Subject::Settings, &section, place);
    }
    Ok(())
}

/// The class that an item of an injected array names.
fn item_class(item: &Argument) -> Option<&str> {
    match &item.value {
        Value::Object { instance: name, .. } | Value::Text(name) => {
            Some(name.trim_start_matches('\\'))
        }
        _ => None,
    }
}
