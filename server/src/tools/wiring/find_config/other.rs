//! Elements of the XML files under `etc/` that have no type of their own here, as written.

use itertools::Itertools;
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Scope};
use serde::Serialize;

use crate::answer::{Text, clip};
use crate::listing::{Entry, Fit, Found, Query};
use crate::tools::wiring::di::applies;
use magesnap_analysis::{Result, Shop};

/// The large files that other types and tools answer for, merged.
const COVERED: [&str; 8] = [
    "acl.xml",
    "db_schema.xml",
    "di.xml",
    "events.xml",
    "menu.xml",
    "module.xml",
    "system.xml",
    "webapi.xml",
];

#[derive(Serialize)]
struct Written {
    element: String,
    module_enabled: bool,
    #[serde(flatten)]
    place: Place,
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let components = shop.snapshot.components()?;
    let mut found = Found::default();
    for file in
        shop.snapshot.files(Scope::Production)?.into_iter().filter(|file| is_searched(file, query))
    {
        shop.check_time()?;
        let Some(root) = file.facts(&XML)? else { continue };
        let module = file.class.component.as_deref().and_then(|name| components.named(name));
        let module_enabled = module.is_none_or(|module| module.enabled);
        // A file's name gives its top elements, and otherwise an element must fit by itself.
        let is_named = query.fit(file.name()) == Some(Fit::Exact);
        let elements: Vec<&Element> = if is_named {
            root.children.iter().collect()
        } else {
            root.descendants().skip(1).collect()
        };
        for element in elements {
            let text = opening(element);
            if is_named || query.fit(&text).is_some() {
                let is_value = element.attributes.iter().any(|(_, value)| *value == query.text);
                let place = file.place(element.lines.start);
                let written =
                    Written { element: clip(&text, 300).into_owned(), module_enabled, place };
                found.add(if is_value { Fit::Name } else { Fit::Text }, written);
            }
        }
    }
    Ok(found)
}

fn is_searched(file: &FileRef<'_>, query: &Query) -> bool {
    let class = &file.class;
    (class.kind, class.language) == (FileKind::Config, Language::Xml)
        && !COVERED.contains(&file.name())
        && class.area.is_none_or(|own| applies(own, query.area))
}

/// The start tag, with the text of a leaf.
fn opening(element: &Element) -> String {
    let attributes =
        element.attributes.iter().map(|(name, value)| format!(" {name}=\"{value}\"")).join("");
    format!("<{}{attributes}>{}", element.name, element.text.trim())
}

impl Entry for Written {
    fn summary(&self, out: &mut Text) {
        let state = if self.module_enabled { "" } else { " (module off)" };
        out.fact(format_args!("{}{state}", self.element), &self.place);
    }
}
