//! What a changed method reaches, and the risks that come of it.

use magesnap_format::records::file::Area;

use super::change::{Change, Risk};
use crate::graph::Certainty;
use crate::graph::callers::{self, Callers};
use crate::graph::{methods, reach};
use crate::words::{self, counted};
use crate::{Result, Shop};

const MANY_CALLERS: usize = 10;
const COMMON_NAME: usize = 400;
const LISTED: usize = 4;
const MAX_SUBTYPES: usize = 300;

/// Adds the method's callers, plugins, overrides and entry points. Other changes have none.
pub fn add(shop: &Shop<'_>, change: &mut Change) -> Result<()> {
    let Some((class, method)) = &change.method.clone() else { return Ok(()) };
    let is_breaking = change.action.is_breaking();
    let grade = if is_breaking { Risk::High } else { Risk::Medium };
    let Callers { mut sites, is_partial } = callers::callers_of(shop, class, method, COMMON_NAME)?;
    sites.retain(|site| site.certainty == Certainty::Resolved && !site.module_off);
    let outside = sites.iter().filter(|site| site.place.file != change.place.file).count();
    change.reaches(
        if is_partial { "called, among the files that name its class, by" } else { "called by" },
        sites.iter().map(|it| words::method(it.class.as_deref(), &it.method)),
        LISTED,
    );
    if outside > if is_breaking { 0 } else { MANY_CALLERS } {
        change.risk(grade, format!("{} in other files", counted(outside, "call")));
    }

    let mut plugins = Vec::new();
    for &area in Area::ALL {
        plugins.extend(shop.di().chain(class, method, area)?.into_iter().map(|it| it.plugin.class));
    }
    if change.reaches("wrapped by", plugins, LISTED) > 0 && is_breaking {
        change.risk(grade, "plugins take its parameters");
    }

    let mut overriding = Vec::new();
    for subtype in shop.types.subtypes(class)?.into_iter().take(MAX_SUBTYPES) {
        let class = shop.types.class(&subtype.name)?;
        overriding.extend(class.filter(|it| it.method(method).is_some()).map(|it| it.name.clone()));
    }
    if change.reaches("also declared by the subtypes", overriding, LISTED) > 0 && is_breaking {
        change.risk(grade, "subtypes declare it too");
    }

    let is_hook = methods::without_hook(method).is_some();
    let targets = if is_hook { methods::plugin_declarations(shop, class)? } else { Vec::new() };
    if change.reaches("a plugin on", targets.into_iter().map(|it| it.owner), LISTED) > 0 {
        change.risk(Risk::Medium, "it runs on every call of the method that it wraps");
    }

    let reached = reach::entry_points(shop, class, &sites)?.entry_points.into_iter();
    let reached = reached.filter(|it| it.calls > 0 || it.entry.method.eq_ignore_ascii_case(method));
    if change.reaches("runs for", reached.map(|it| words::entry_point(&it.entry)), LISTED)
        > MANY_CALLERS
    {
        change.risk(Risk::Medium, "many entry points reach it");
    }
    Ok(())
}
