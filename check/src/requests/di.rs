//! What a `di.xml` brings into objects that other modules ask for.

use magesnap_analysis::objects::{Given, Recipe};
use magesnap_analysis::{Result, Shop, classes, files};
use magesnap_format::FileRef;
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::facts::{Index, SYMBOLS, XML};
use magesnap_format::records::file::Area;
use magesnap_format::records::xml::Element;
use magesnap_lookup::generated::{Generated, Generator};

use super::{Reach, Request, area_of_class, is_built_by_hand};
use crate::{places, plugins};

pub fn requests(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Vec<Request>> {
    let mut found = Vec::new();
    let in_folder = Reach::of_folder(file.class.area);
    for plugin in plugins::running(shop)?.declared_in(&file.path) {
        let reach = match plugin.area {
            Area::Global => area_of_class(shop, &plugin.target)?.map_or(Reach::Anywhere, Reach::In),
            area => Reach::In(area),
        };
        let subject = format!("the plugin `{}`", plugin.name);
        found.push(Request::new(subject, &plugin.class, plugin.place.clone(), reach));
    }
    for element in file.facts(&XML)?.iter().flat_map(|root| &root.children) {
        let attribute = if element.name == "preference" { "for" } else { "name" };
        let Some(name) = element.attribute(attribute) else { continue };
        let name = name.trim_start_matches('\\');
        // A plugin does not change what its target needs.
        if element.name == "type" && element.child("arguments").is_none() {
            continue;
        }
        found.extend(proxied(file, element));
        // The shop's own classes are reached from its own entry points.
        if shop.types.class(name)?.is_some_and(|it| it.file_class.own) {
            continue;
        }
        let place = places::of_value(file, element, attribute);
        let area = file.class.area.unwrap_or(Area::Global);
        let mut entries = shop.snapshot.entry_points_of(name)?.into_iter().map(|it| it.area);
        let reach = match entries.find(|it| *it != Area::Global) {
            Some(area) => Reach::In(area),
            None if is_injected(shop, name, area)? => in_folder,
            None => Reach::Doubtful,
        };
        let built = shop.types.class(&shop.di().built(name, area)?.class)?;
        // Arguments for an interface or an abstract class are meant for what is below it.
        if element.name == "preference" || built.is_some_and(|it| classes::is_concrete(&it)) {
            let given = if reach == Reach::Doubtful { Given::Scalars } else { Given::NOTHING };
            let is_amendment = element.name != "virtualType";
            found.push(Request { given, is_amendment, ..Request::new(name, name, place, reach) });
        }
    }
    Ok(found)
}

/// A proxy builds its object on first use, when the area may be another.
fn proxied(file: FileRef<'_>, element: &Element) -> Vec<Request> {
    let objects = element.descendants().filter(|it| it.attribute("xsi:type") == Some("object"));
    let requests = objects.filter_map(|object| {
        let made = Generated::parse(object.text.trim())?;
        let place = places::of_text(file, object);
        let request = Request::new("the proxy", &made.source, place, Reach::Somewhere);
        (made.generator == Generator::Proxy).then_some(request)
    });
    requests.collect()
}

/// Whether an argument asks for the name, or a constructor that is surely left to the object manager.
fn is_injected(shop: &Shop<'_>, name: &str, area: Area) -> Result<bool> {
    const MAX_TRIED: usize = 20;
    let mentions = shop.di().declarations(name)?.mentions;
    if mentions.iter().any(|it| it.kind == MentionKind::Object) {
        return Ok(true);
    }
    let preferring = mentions.iter().filter(|it| it.kind == MentionKind::Preference);
    for name in preferring.map(|it| it.owner.as_str()).chain([name]) {
        for file in files::holding(shop, Index::Injects, name)?.into_iter().take(MAX_TRIED) {
            for user in file.facts(&SYMBOLS)?.types {
                let needs = Recipe::new(shop, &user.name, area, Given::NOTHING)?.needs;
                if needs.iter().any(|it| it.name == name && it.parameter.is_some())
                    && !is_built_by_hand(shop, &user.name)?
                {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}
