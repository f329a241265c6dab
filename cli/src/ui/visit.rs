//! One request: its snapshot, its address and the links that lead on from it.

use indexmap::IndexMap;
use magesnap_analysis::Symbol;
use magesnap_format::records::file::Area;
use magesnap_server::service::Service;
use magesnap_server::tool::Call;

use super::links::Links;
use super::subjects;

pub type Parameters = IndexMap<String, String>;

#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub service: &'a Service,
    pub shop: &'a Call<'a>,
    pub links: Links<'a>,
    /// Without the slash at its start.
    pub path: &'a str,
    /// Without those that [`Links`] keeps, and without those of fields that were left empty.
    pub parameters: &'a Parameters,
}

impl<'a> Visit<'a> {
    pub fn parameter(self, name: &str) -> Option<&'a str> {
        self.parameters.get(name).map(String::as_str)
    }

    pub fn area(self) -> Option<Area> {
        self.parameter("area").and_then(Area::parse)
    }

    /// The same visit, for drawing the names of one area.
    pub fn in_area(self, area: impl Into<Option<Area>>) -> Self {
        Self { links: Links { area: area.into(), ..self.links }, ..self }
    }

    /// This page from its first part, with some parameters changed or taken away.
    pub fn with(self, changes: &[(&str, Option<&str>)]) -> String {
        let is_kept = |name: &str| name != "part" && changes.iter().all(|it| it.0 != name);
        let kept = self.parameters.iter().map(|(name, value)| (&**name, &**value));
        let changed = changes.iter().filter_map(|(name, value)| Some((*name, (*value)?)));
        let parameters = kept.filter(|(name, _)| is_kept(name)).chain(changed);
        self.links.to(self.path, &Vec::from_iter(parameters))
    }

    /// The page of `symbol`, if it has one. A name that cannot be looked up only goes without a link.
    pub fn address(self, symbol: &Symbol) -> Option<String> {
        let shown = subjects::shown_as(self.shop, symbol).ok()??;
        Some(self.links.to_symbol(&shown, &[]))
    }
}
