//! The call hierarchy.

use anyhow::Result;
use lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyIncomingCallsParams, CallHierarchyItem,
    CallHierarchyOutgoingCall, CallHierarchyOutgoingCallsParams, Location, Range,
    TextDocumentPositionParams,
};
use magesnap_analysis::editor::{self, Callable, Calls};
use magesnap_analysis::references::{Form, occurrences};
use magesnap_analysis::{IdKind, MemberName, Symbol};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{from_value, to_value};

use super::symbols::icon;
use crate::view::View;

/// What an item brings back, by which the way goes on.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Data {
    Method(String, String),
    Event(String),
}

pub fn prepare(
    view: &View<'_>,
    at: TextDocumentPositionParams,
) -> Result<Option<[CallHierarchyItem; 1]>> {
    let Some(mut found) = view.symbol_at(&at)? else { return Ok(None) };
    // The name of a plugin's method stands for its target first, and then for itself.
    if matches!(found.form, Form::Hook(_)) {
        let mut all = occurrences(&view.shop, found.file)?.into_iter();
        found = all.find(|it| it.span == found.span && it.form == Form::Whole).unwrap_or(found);
    }
    editor::callable(&view.shop, &found.symbol)?.map(|it| Ok([item(view, it)?])).transpose()
}

pub fn incoming(
    view: &View<'_>,
    params: CallHierarchyIncomingCallsParams,
) -> Result<Vec<CallHierarchyIncomingCall>> {
    let Some(symbol) = symbol(params.item)? else { return Ok(Vec::new()) };
    let calls = items(view, editor::callers(&view.shop, &symbol)?)?.into_iter();
    Ok(calls.map(|(from, from_ranges)| CallHierarchyIncomingCall { from, from_ranges }).collect())
}

pub fn outgoing(
    view: &View<'_>,
    params: CallHierarchyOutgoingCallsParams,
) -> Result<Vec<CallHierarchyOutgoingCall>> {
    let Some(symbol) = symbol(params.item)? else { return Ok(Vec::new()) };
    let Some(caller) = editor::callable(&view.shop, &symbol)? else { return Ok(Vec::new()) };
    let calls = items(view, editor::callees(&view.shop, &caller)?)?.into_iter();
    Ok(calls.map(|(to, from_ranges)| CallHierarchyOutgoingCall { to, from_ranges }).collect())
}

fn items(view: &View<'_>, calls: Calls) -> Result<Vec<(CallHierarchyItem, Vec<Range>)>> {
    let items = Vec::from_iter(calls).into_par_iter().map(|(callable, sites)| {
        let ranges = view.locations(&sites)?.into_iter().map(|it| it.range).collect();
        Ok((item(view, callable)?, ranges))
    });
    items.collect()
}

fn item(view: &View<'_>, Callable { name, symbol, place }: Callable) -> Result<CallHierarchyItem> {
    let (Location { uri, range }, kind) = (view.location(&place)?, icon(symbol.as_ref()));
    let data = match symbol {
        Some(Symbol::Method(it)) => Some(Data::Method(it.class.into(), it.name)),
        Some(Symbol::Id(IdKind::Event, name)) => Some(Data::Event(name)),
        _ => None,
    };
    let (detail, data) = (Some(place.file), data.map(to_value).transpose()?);
    Ok(CallHierarchyItem {
        name,
        kind,
        tags: None,
        detail,
        uri,
        range,
        selection_range: range,
        data,
    })
}

fn symbol(item: CallHierarchyItem) -> Result<Option<Symbol>> {
    Ok(item.data.map(from_value).transpose()?.map(|data| match data {
        Data::Method(class, name) => Symbol::Method(MemberName::new(&class, &name)),
        Data::Event(name) => Symbol::Id(IdKind::Event, name),
    }))
}
