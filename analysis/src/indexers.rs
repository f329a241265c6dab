//! The settings that steer an indexer.

use itertools::Itertools;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::file::Area;
use magesnap_format::records::indexer::Indexer;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;

use crate::di::with_ancestors;
use crate::graph::down::{self, Budget};
use crate::graph::entries::Entry;
use crate::graph::methods;
use crate::graph::named::{Named, Names};
use crate::graph::tree::Focus;
use crate::uses::Uses;
use crate::{Result, Shop, events, files, settings};

const REINDEX: Budget = Budget { depth: 14, calls: 4000 };
/// The methods of an indexer and of its processor after which its rows are built again.
const INVALIDATING: [&str; 3] = ["invalidate", "markIndexerAsInvalid", "reindexAll"];
/// Any code that builds a URL, reads a cache or formats a date comes to these sections.
const AMBIENT: [&str; 4] = ["dev/", "general/", "system/", "web/"];
const SECTION_SAVED: &str = "admin_system_config_changed_section_";

pub struct Steering {
    /// By the code that a full reindex runs.
    pub read: Vec<Named>,
    /// Those whose saving in the admin invalidates the index.
    pub invalidating: Vec<Named>,
}

impl Steering {
    pub fn new(shop: &Shop<'_>, indexer: &Indexer) -> Result<Self> {
        let start =
            |class| Entry::calling(class, "executeFull", Area::Global, indexer.place.clone());
        let entries = Vec::from_iter(indexer.class.as_deref().map(start));
        let tree = down::walk(shop, &entries, Area::Global, REINDEX, Focus::Wiring)?;
        let mut read = Names::of(shop, Area::Global, tree.entered)?.settings;
        read.retain(|it| !AMBIENT.iter().any(|section| it.name.starts_with(section)));
        Ok(Self { read, invalidating: invalidating(shop, &indexer.id)? })
    }
}

fn invalidating(shop: &Shop<'_>, id: &str) -> Result<Vec<Named>> {
    let holders = holders(shop, id)?;
    // Each backend model with the class that invalidates: itself, or a plugin on it.
    let mut models = Vec::new();
    let settings = settings::all(shop)?;
    let fields =
        settings.iter().flat_map(|it| it.fields.iter().map(move |field| (&it.path, field)));
    let paths = fields.filter_map(|(path, field)| Some((field.backend_model.as_deref()?, path)));
    let paths = paths.map(|(model, path)| (model.trim_start_matches('\\'), path)).into_group_map();
    for model in paths.keys() {
        if with_ancestors(shop, model)?.iter().any(|class| holders.contains(class)) {
            models.push(((*model).to_owned(), (*model).to_owned()));
        }
    }
    for class in &holders {
        let targets = methods::plugin_declarations(shop, class)?;
        models.extend(targets.into_iter().map(|it| (it.owner, class.clone())));
    }
    let mut found = Vec::new();
    for (model, class) in models.iter().sorted() {
        if let Some(paths) = paths.get(model.as_str())
            && let Some(call) = invalidation(shop, class)?
        {
            found.extend(paths.iter().map(|path| Named { name: (*path).clone(), ..call.clone() }));
        }
    }
    for event in events::all(shop)?.iter().filter(|it| it.name.starts_with(SECTION_SAVED)) {
        let observers = event.observers(Area::Adminhtml).iter().filter_map(|it| it.class.as_ref());
        for class in observers.filter(|class| holders.contains(class)) {
            let Some(call) = invalidation(shop, class)? else { continue };
            let mut paths = Vec::from_iter(
                Names::of_class(shop, class)?.settings.into_iter().map(|it| it.name),
            );
            if paths.is_empty() {
                paths.push(format!("{}/*", &event.name[SECTION_SAVED.len()..]));
            }
            found.extend(paths.into_iter().map(|name| Named { name, ..call.clone() }));
        }
    }
    Ok(found
        .into_iter()
        .sorted_by_key(|it| it.name.clone())
        .unique_by(|it| it.name.clone())
        .collect())
}

/// The classes that name the indexer's id, or are given its processor.
fn holders(shop: &Shop<'_>, id: &str) -> Result<Vec<String>> {
    let uses = Uses::find(shop, id)?;
    let naming = uses.sites().filter_map(|site| site.code.class_of(site.body));
    let mut classes = Vec::from_iter(naming.map(str::to_owned));
    for processor in
        uses.declarations.iter().filter(|it| short_name(&it.class).ends_with("Processor"))
    {
        for file in files::holding(shop, Index::Injects, &processor.class)? {
            classes.extend(file.facts(&SYMBOLS)?.types.into_iter().map(|it| it.name));
        }
    }
    Ok(classes.into_iter().unique().collect())
}

/// The first call by which the class invalidates an index. It has no name yet.
fn invalidation(shop: &Shop<'_>, class: &str) -> Result<Option<Named>> {
    for member in shop.types.methods(class)? {
        let Some((code, body)) = shop.types.body(&member)? else { continue };
        // Every backend model has a call that invalidates a cache, which it names.
        let mut calls = body.calls.iter().filter(|call| call.arguments.is_empty());
        if let Some(call) = calls.find(|call| INVALIDATING.contains(&call.name.as_str())) {
            let by = format!("{}::{}", code.class_of(body).unwrap_or(class), member.name);
            let place = Place::new(&member.owner.file, call.line);
            return Ok(Some(Named { name: String::new(), setting: None, by, place }));
        }
    }
    Ok(None)
}
