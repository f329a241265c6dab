//! The code that runs in one area alone.

use itertools::Itertools;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::dispatch::Dispatch;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;

/// The one area of an admin block, or of an action or resolver and all that extend it.
pub fn area_of_class(shop: &Shop<'_>, class: &str) -> Result<Option<Area>> {
    if ![r"\Controller\", r"\Block\Adminhtml\", r"\Resolver\"].iter().any(|it| class.contains(it)) {
        return Ok(None);
    }
    let heirs = shop.types.subtypes(class)?.into_iter().map(|heir| heir.name);
    let mut areas = Vec::new();
    for class in heirs.chain([class.to_owned()]) {
        if class.contains(r"\Block\") {
            areas.push(class.contains(r"\Adminhtml\").then_some(Area::Adminhtml));
        }
        let entries = shop.snapshot.entry_points_of(&class)?.into_iter();
        let entries = entries.filter(|it| matches!(it.kind, Subject::Route | Subject::GraphQl));
        areas.extend(entries.map(|entry| Some(entry.area)));
    }
    Ok(areas.into_iter().all_equal_value().ok().flatten())
}

/// The areas in which an event is dispatched, if each of its dispatches has one.
pub fn areas_of_event(shop: &Shop<'_>, dispatches: &[Dispatch]) -> Result<Option<Vec<Area>>> {
    let mut areas = Vec::new();
    for dispatch in dispatches {
        let Some(class) = &dispatch.class else { return Ok(None) };
        let Some(area) = area_of_class(shop, class)? else { return Ok(None) };
        areas.push(area);
    }
    Ok((!areas.is_empty()).then(|| areas.into_iter().sorted().dedup().collect()))
}
