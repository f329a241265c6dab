//! The code that hands a setting on, and the code that runs when it is saved.

use itertools::Itertools;
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::php::short_name;
use magesnap_format::records::setting::Field;

use crate::graph::callers::CallSite;
use crate::graph::{Certainty, callers};
use crate::layout::Remark;
use crate::uses::{Site, Uses};
use crate::{Result, Shop};

/// A method with more calls than this does something of its own with the value.
const MAX_CALLS_OF_A_GETTER: usize = 4;
/// The callers of a commoner name are looked for only in the files that name the class.
const COMMON_NAME: usize = 100;
/// Its hooks run for every setting, and so tell nothing of one.
const FRAMEWORK: &str = r"Magento\Framework\";
/// The methods of Magento's writers, resource model and value model that take a path first.
#[rustfmt::skip]
const WRITING: [&str; 8] = [
    "save", "saveConfig", "saveValue", "setValue", "setDataByPath", "setPath", "delete", "deleteConfig",
];

/// Whether the site saves or deletes the setting that it names.
pub fn is_written_at(site: Site<'_>) -> bool {
    site.call().is_some_and(|it| WRITING.contains(&it.name.as_str()) && site.is_in(it.argument(0)))
}

/// The fields whose backend model writes `path`, as that of a frequency writes a job's schedule.
/// `uses` are those of the path.
pub fn saved_with(shop: &Shop<'_>, path: &str, uses: &Uses<'_>) -> Result<Vec<Remark>> {
    let writers = uses.sites().filter(|site| is_written_at(*site));
    let classes = writers.filter_map(|site| site.code.class_of(site.body)).collect_vec();
    if classes.is_empty() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for setting in super::all(shop)?.iter().filter(|it| it.path != path) {
        for Field { backend_model, click_path, place, .. } in &setting.fields {
            let model = backend_model.as_deref().map(|it| it.trim_start_matches('\\'));
            found.extend(model.filter(|it| classes.contains(it)).map(|model| Remark {
                what: format!(
                    "{model} writes it when the admin saves {} ({click_path})",
                    setting.path
                ),
                place: place.clone(),
            }));
        }
    }
    Ok(found)
}

/// It is empty unless the site is in a getter that another file calls.
pub fn callers_of_getter(shop: &Shop<'_>, site: Site<'_>) -> Result<Vec<CallSite>> {
    let name = &site.body.name;
    let is_small = site.body.calls.len() <= MAX_CALLS_OF_A_GETTER && name != "__construct";
    let class = site
        .code
        .class_of(site.body)
        .filter(|_| is_small && site.file.class.language == Language::Php);
    let Some(class) = class else { return Ok(Vec::new()) };
    let mut sites = callers::callers_of(shop, class, name, COMMON_NAME)?.sites;
    sites.retain(|it| it.certainty == Certainty::Resolved && it.place.file != site.file.path);
    sites.dedup_by(|a, b| a.place.file == b.place.file);
    sites.sort_by_key(|site| site.module_off);
    Ok(sites)
}

/// The backend model's own hooks and plugins, and the observers of the field's section.
pub fn on_save(shop: &Shop<'_>, fields: &[Field]) -> Result<Vec<Remark>> {
    let mut found = Vec::new();
    for model in fields.iter().filter_map(|field| field.backend_model.as_deref()).unique() {
        let class = shop.di().built(model.trim_start_matches('\\'), Area::Adminhtml)?.class;
        for method in ["beforeSave", "afterSave", "afterCommitCallback"] {
            let member = shop
                .types
                .method(&class, method)?
                .filter(|it| !it.owner.name.starts_with(FRAMEWORK));
            found.extend(member.map(|it| Remark {
                what: format!("{}::{method}", short_name(&it.owner.name)),
                place: it.place(),
            }));
        }
        for plugin in shop.di().plugins(&class, Area::Adminhtml)? {
            let is_own = plugin.off.is_none() && !plugin.target.starts_with(FRAMEWORK);
            found.extend(plugin.hooks.iter().filter(|_| is_own).map(|hook| {
                let what = format!("{}, a plugin {} its {}", plugin.class, hook.kind, hook.method);
                Remark { what, place: hook.place.clone() }
            }));
        }
    }
    for section in fields.iter().filter_map(|field| field.id.split('/').next()).unique() {
        let event =
            shop.snapshot.event(&format!("admin_system_config_changed_section_{section}"))?;
        for observer in event.iter().flat_map(|event| event.observers(Area::Adminhtml)) {
            let class = observer.class.as_deref().unwrap_or(&observer.name);
            let what = format!("{class}, an observer of its section");
            found.push(Remark { what, place: observer.place.clone() });
        }
    }
    Ok(found)
}
