//! Finds where each event is dispatched, and the observers that wait for one in vain.

mod payload;
mod site;
mod subjects;

use std::collections::BTreeMap;

use magesnap_format::records::di::DI;
use magesnap_format::records::dispatch::{
    DISPATCHES, Dispatch, ROLE, SITES, fits, is_pattern, site_key,
};
use magesnap_format::records::entry_point;
use magesnap_format::records::event::EVENTS;
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::finding::Finding;
use magesnap_format::{Result, Scope};
use rayon::prelude::*;

use self::site::Site;
use super::dom::References;
use super::{Linked, Sources, Stage, TYPES};

pub const STAGE: Stage = Stage {
    role: ROLE,
    reads: |_| false,
    takes: Stage::ALL,
    after: &[TYPES, DI, entry_point::ROLE],
    link,
};

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let found = each_call(shop, "dispatch", |site| site.dispatches())?;
    let mut by_event: BTreeMap<String, Vec<Dispatch>> = BTreeMap::new();
    let mut by_site: BTreeMap<String, Vec<(String, Vec<String>)>> = BTreeMap::new();
    for dispatch in found {
        let called = dispatch.through.as_deref().and_then(|it| it.rsplit("::").next());
        let key = site_key(&dispatch.place.file, dispatch.place.line, called.unwrap_or("dispatch"));
        by_site.entry(key).or_default().push((dispatch.event.clone(), dispatch.objects.clone()));
        by_event.entry(dispatch.event.clone()).or_default().push(dispatch);
    }
    out.count("dispatched_events", by_event.len());
    out.put_all(&DISPATCHES, &by_event);
    out.put_all(&SITES, &by_site);
    if References::new(shop).is_whole_shop() {
        report_idle_observers(shop, &by_event, out)?;
    }
    Ok(())
}

/// Joins what `read` gives for each call of a method of that name, in the order of the files.
fn each_call(
    shop: &Sources<'_>,
    name: &str,
    read: impl Fn(Site<'_>) -> Result<Vec<Dispatch>> + Sync,
) -> Result<Vec<Dispatch>> {
    let files = shop.snapshot.files_with(Index::Call, name, Scope::Production)?;
    let found = files.into_par_iter().map(|file| {
        let code = file.facts(&CODE)?;
        let calls = Vec::from_iter(code.calls_of(name).filter(|(_, call)| call.is_method()));
        let sites =
            calls.into_par_iter().map(|(body, call)| Site::new(shop, file, &code, body, call));
        sites.map(&read).collect::<Result<Vec<_>>>()
    });
    Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().flatten().collect())
}

fn report_idle_observers(
    shop: &Sources<'_>,
    dispatched: &BTreeMap<String, Vec<Dispatch>>,
    out: &mut Linked,
) -> Result<()> {
    let patterns = Vec::from_iter(dispatched.keys().filter(|name| is_pattern(name)));
    for name in shop.snapshot.keys(&EVENTS)? {
        if dispatched.contains_key(name) || patterns.iter().any(|pattern| fits(pattern, name)) {
            continue;
        }
        let scopes = shop.snapshot.event(name)?.into_iter().flat_map(|event| event.scopes);
        out.findings.extend(scopes.flat_map(|scope| scope.observers).map(|observer| {
            let message = format!(
                "the observer `{}` waits for `{name}`, and no dispatch of that event was found",
                observer.name
            );
            Finding::warning("event-never-dispatched", observer.place, message)
        }));
    }
    Ok(())
}
