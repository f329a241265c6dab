//! Store configuration as modules declare it: defaults, and the fields of the admin's form.
//!
//! The stage needs no PHP, so no edit of a class makes it run again. The classes that it meets are
//! checked later, from [`MODELS`].

mod defaults;
mod depends;
mod form;
mod position;
mod structure;

use std::collections::{BTreeMap, BTreeSet};

use magesnap_format::records::file::{File, Language};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::{IDLE_SETTINGS, SETTINGS, SETTINGS_ROLE, Setting};
use magesnap_format::{Result, Role, Table};
use magesnap_lookup::etc;

use super::{Linked, Linker, Sources, Stage};

pub const STAGE: Stage = Stage { role: SETTINGS_ROLE, reads, takes: Stage::ALL, after: &[], link };
/// Reads the form alone, since the defaults are not stored until it has told which are secrets.
pub const HANDLING_STAGE: Stage = Stage {
    role: HANDLING.role,
    reads: may_be_form,
    takes: Stage::ALL,
    after: &[],
    link: |shop, out| {
        let mut settings = Settings::default();
        form::link(&mut Linker::new(shop, &mut Linked::default()), &mut settings)?;
        out.put_all(&HANDLING, &settings.handling);
        Ok(())
    },
};

/// Each source, backend and frontend model as it is written, and where.
pub const MODELS: Table<Vec<(String, Place)>> = Table::new(SETTINGS_ROLE, "models");
/// The ACL resource of each section, with the section's click path.
pub const RESOURCES: Table<Vec<(String, String, Place)>> = Table::new(SETTINGS_ROLE, "resources");
/// By path: the input types and backend models that any form gives it, enabled or not.
pub const HANDLING: Table<BTreeSet<String>> = Table::new(Role("input_handling"), "handling");

#[derive(Default)]
struct Settings {
    by_path: BTreeMap<String, Setting>,
    idle: BTreeMap<String, Vec<Ineffective>>,
    handling: BTreeMap<String, BTreeSet<String>>,
    models: BTreeSet<(String, Place)>,
    resources: Vec<(String, String, Place)>,
}

impl Settings {
    fn at(&mut self, path: &str) -> &mut Setting {
        let new = || Setting { path: path.to_owned(), ..Setting::default() };
        self.by_path.entry(path.to_owned()).or_insert_with(new)
    }

    fn note_handling(&mut self, path: &str, type_or_model: &str) {
        let name = type_or_model.trim().trim_start_matches('\\').to_owned();
        self.handling.entry(path.to_owned()).or_default().insert(name);
    }
}

fn reads(file: &File) -> bool {
    may_be_form(file) || etc::CONFIG.reads(file) || etc::CRON_GROUPS.reads(file)
}

fn may_be_form(file: &File) -> bool {
    const OTHER_ADMIN_FILES: [&str; 4] = ["di.xml", "events.xml", "menu.xml", "routes.xml"];
    // `system.xml` may include a file of any name.
    file.path.contains("etc/adminhtml/")
        && file.class.language == Language::Xml
        && !OTHER_ADMIN_FILES.iter().any(|name| file.path.ends_with(&format!("adminhtml/{name}")))
}

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut linker = Linker::new(shop, out);
    let mut settings = Settings::default();
    defaults::link(&mut linker, &mut settings)?;
    form::link(&mut linker, &mut settings)?;

    out.count("settings", settings.by_path.len());
    out.put_all(&SETTINGS, &settings.by_path);
    out.put_all(&IDLE_SETTINGS, &settings.idle);
    out.tables.put_only(&MODELS, &Vec::from_iter(settings.models));
    out.tables.put_only(&RESOURCES, &settings.resources);
    Ok(())
}
