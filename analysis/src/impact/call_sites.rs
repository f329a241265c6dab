//! All places that call a method or name it: PHP, templates, XML, callbacks and mocks.

use magesnap_format::Scope;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::records::spelling::NameRole;

use crate::graph::callers::{self, CallSite};
use crate::graph::{Certainty, methods};
use crate::references::{callbacks_and_mocks, class_behind};
use crate::uses::xml;
use crate::{Result, Shop, Symbol, classes, files, words};

/// The surest come first, and mocks last.
pub fn find(shop: &Shop<'_>, class: Option<&str>, name: &str) -> Result<Vec<CallSite>> {
    let files = callers::files_calling(shop, class, name)?;
    let (in_xml, in_php) = rayon::join(
        || in_xml(shop, class, name),
        || callers::calls_in(shop, &files, class, &[name]),
    );
    let mut sites = in_xml?;
    sites.extend(in_php?);
    if shop.snapshot.has_spans() {
        add_strings(shop, class, name, &mut sites)?;
    }
    let member = class.map(|class| shop.types.method(class, name)).transpose()?.flatten();
    let is_called =
        sites.iter().any(|site| class.is_none() || site.certainty <= Certainty::Override);
    if member.is_none() && !is_called {
        check_exists(shop, class, name)?;
    }
    sites.sort_by_key(|site| (site.is_mock, site.certainty, site.module_off));

    Ok(sites)
}

/// The strings that name the method, apart from those that are among the `sites`.
fn add_strings(
    shop: &Shop<'_>,
    class: Option<&str>,
    name: &str,
    sites: &mut Vec<CallSite>,
) -> Result<()> {
    let listed = foldhash::HashSet::from_iter(sites.iter().map(|site| site.place.clone()));
    let mut found = callbacks_and_mocks(shop, class, name)?;
    found.retain(|it| !listed.contains(&it.place()));
    for in_file in found.chunk_by(|a, b| a.file.path == b.file.path) {
        let (file, types) = (in_file[0].file, in_file[0].file.facts(&SYMBOLS)?.types);
        for it in in_file {
            let Symbol::Method(called) = &it.symbol else { continue };
            let holder = types.iter().find(|class| class.lines.contains(it.line));
            let method = holder
                .and_then(|class| class.methods.iter().find(|own| own.lines.contains(it.line)));
            sites.push(CallSite {
                certainty: it.certainty,
                class: holder.map(|class| class.name.clone()),
                method: method.map(|method| method.name.clone()).unwrap_or_default(),
                called: called.name.clone(),
                receiver: (!called.class.is_empty()).then(|| called.class.to_string()),
                module: file.class.component.clone(),
                module_off: files::is_file_off(shop, &file)?,
                is_mock: it.role == NameRole::Mock,
                place: it.place(),
            });
        }
    }
    Ok(())
}

/// A method that nothing calls is still known if something declares it, or `__call` could serve it.
fn check_exists(shop: &Shop<'_>, class: Option<&str>, name: &str) -> Result<()> {
    let Some(class) = class else {
        if !shop.snapshot.files_with(Index::Method, name, Scope::All)?.is_empty() {
            return Ok(());
        }
        return Err(classes::unknown_method_anywhere(shop, name)?);
    };
    let is_magic = ["get", "set", "has", "uns"].iter().any(|verb| name.starts_with(verb));
    if name == "__construct" || is_magic && shop.types.method(class, "__call")?.is_some() {
        return Ok(());
    }
    Err(classes::unknown_method(shop, class, name))
}

/// The routes, jobs and observers that start the method, and the other elements that name it.
fn in_xml(shop: &Shop<'_>, class: Option<&str>, method: &str) -> Result<Vec<CallSite>> {
    let site =
        |certainty, what: String, receiver: Option<String>, place: Place| -> Result<CallSite> {
            Ok(CallSite {
                certainty,
                class: None,
                method: what,
                called: method.to_owned(),
                receiver,
                module: files::component_of(shop, &place.file)?,
                module_off: files::is_off(shop, &place.file)?,
                is_mock: false,
                place,
            })
        };
    let mut sites = Vec::new();
    if let Some(class) = class {
        for entry in methods::entry_points_at(shop, class, method)? {
            let what = words::entry_point(&entry);
            sites.push(site(Certainty::Resolved, what, Some(entry.class), entry.place)?);
        }
    }
    for found in xml::naming_method(shop, method)? {
        let receiver =
            found.class.as_ref().map(|name| class_behind(shop, name, Area::Global)).transpose()?;
        let certainty = match (&receiver, class) {
            (None, _) => Some(Certainty::Name),
            (Some(_), None) => Some(Certainty::Resolved),
            (Some(receiver), Some(class)) => callers::relation(shop, receiver, class, method)?,
        };
        // An entry point may be cited by the element around the one that names the method.
        let is_listed =
            |it: &CallSite| it.place.file == found.file.path && it.receiver == found.class;
        let is_repeat = class.is_some() && found.tag() != "action" && sites.iter().any(is_listed);
        if let Some(certainty) = certainty.filter(|_| !is_repeat) {
            sites.push(site(certainty, found.describe(), receiver, found.file.place(found.line))?);
        }
    }
    Ok(sites)
}
