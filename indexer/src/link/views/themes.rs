//! Themes, each with the ancestors that `theme.xml` leads to.

use magesnap_format::Result;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::records::theme::{AREAS, ROLE, THEMES, Theme};
use magesnap_lookup::near;

use crate::link::{Linked, Sources, Stage, dom};

pub const STAGE: Stage = Stage {
    role: ROLE,
    reads: |file| file.name() == "theme.xml",
    takes: Stage::ALL,
    after: &[],
    link,
};

const BROKEN_ANCESTRY: &str = "theme-ancestry";

/// A theme as its own files declare it.
struct Declared {
    theme: Theme,
    parent: Option<String>,
    /// Where it names its parent.
    place: Place,
}

/// Mirrors `Theme\Model\Theme\Collection`, for which a parent lies in its child's area.
fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let components = shop.components.all.iter().filter(|it| it.kind == ComponentKind::Theme);
    let declared = components.filter_map(|component| read(shop, component).transpose());
    let declared = declared.collect::<Result<Vec<_>>>()?;
    let mut themes: Vec<Theme> = declared.iter().map(|it| with_ancestors(it, &declared)).collect();
    themes.sort_by(|a, b| (a.area, &a.name).cmp(&(b.area, &b.name)));

    out.findings.extend(themes.iter().filter_map(|theme| theme.fault.clone()));
    out.count("themes", themes.len());
    out.tables.put_only(&THEMES, &themes);
    Ok(())
}

fn read(shop: &Sources<'_>, component: &Component) -> Result<Option<Declared>> {
    let Some((area, name)) = component.name.split_once('/') else { return Ok(None) };
    let Some(area) = Area::parse(area).filter(|area| AREAS.contains(area)) else { return Ok(None) };
    let mut faults = Vec::new();
    let file = shop.file(&component.join("theme.xml"));
    let root = file.map(|file| dom::read(file, &mut faults)).transpose()?.flatten();
    let parent = root.as_ref().and_then(|root| root.child("parent"));
    let place = parent.map_or_else(|| component.registered_at.clone(), dom::Node::place);
    let theme = Theme {
        name: name.to_owned(),
        area,
        folder: component.join(""),
        own: component.own,
        ancestors: Vec::new(),
        fault: faults.pop(),
    };
    let parent = parent.map(|parent| parent.text().to_owned()).filter(|name| !name.is_empty());
    Ok(Some(Declared { theme, parent, place }))
}

fn with_ancestors(declared: &Declared, all: &[Declared]) -> Theme {
    let mut theme = declared.theme.clone();
    let mut child = declared;
    while let Some(name) = &child.parent {
        let parent = all.iter().find(|it| it.theme.area == theme.area && it.theme.name == *name);
        let is_repeated = *name == theme.name || theme.ancestors.contains(name);
        let Some(parent) = parent.filter(|_| !is_repeated) else {
            let fault = if is_repeated { "which closes a cycle" } else { "which is not installed" };
            let message = format!(
                "the theme {} has the parent {name}, {fault}, so its fallback ends there",
                child.theme.name
            );
            let others =
                all.iter().map(|it| &it.theme).filter(|it| it.area == theme.area && !is_repeated);
            let meant = near::closest(name, others.map(|it| &it.name));
            let fault = Finding::warning(BROKEN_ANCESTRY, child.place.clone(), message);
            theme.fault = Some(fault.with_correction(name, meant));
            break;
        };
        theme.ancestors.push(name.clone());
        theme.fault.clone_from(&parent.theme.fault);
        child = parent;
    }
    theme
}
