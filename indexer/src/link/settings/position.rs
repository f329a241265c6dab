//! Where each field stands in the admin's form, and what it takes over from the groups above it.

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::records::admin::CLICK;
use magesnap_format::records::setting::ConfigScope;

use super::structure::Element;
use crate::link::Linker;
use crate::link::dom::Node;

pub type Tabs<'a> = IndexMap<&'a str, &'a Node>;

pub struct Position<'a> {
    pub element: &'a Element<'a>,
    /// From the section's down to its own.
    pub ids: Vec<&'a str>,
    pub click_path: String,
    /// Where it and all above it show.
    pub scopes: Vec<ConfigScope>,
    /// The section's ACL resource.
    pub resource: Option<&'a str>,
}

impl<'a> Position<'a> {
    pub fn of_section(
        linker: &Linker<'_>,
        tabs: &Tabs<'_>,
        id: &'a str,
        section: &'a Element<'a>,
    ) -> Self {
        let tab = section.text("tab").and_then(|tab| tabs.get(tab)?.child("label"));
        let above = Self {
            element: section,
            ids: Vec::new(),
            click_path: tab.map(|label| plain(label.text())).unwrap_or_default(),
            scopes: ConfigScope::ALL.to_vec(),
            resource: section.text("resource"),
        };
        above.below(linker, id, section)
    }

    /// The fields at or below it, in their order.
    pub fn fields(self, linker: &Linker<'_>) -> Vec<Self> {
        let (mut fields, mut pending) = (Vec::new(), vec![self]);
        while let Some(position) = pending.pop() {
            if position.element.is_field() {
                fields.push(position);
            } else {
                let children = position.element.children.iter().rev();
                pending.extend(children.map(|(id, child)| position.below(linker, id, child)));
            }
        }
        fields
    }

    /// Mirrors `Config\Structure::getFieldPaths`.
    pub fn config_path(&self) -> String {
        self.element.text("config_path").map_or_else(|| self.ids.join("/"), str::to_owned)
    }

    fn below(&self, linker: &Linker<'_>, id: &'a str, element: &'a Element<'a>) -> Self {
        // A group without a label has no heading.
        let label =
            element.text("label").map(plain).or_else(|| element.is_field().then(|| id.to_owned()));
        let labels = [&self.click_path].into_iter().chain(&label);
        Self {
            element,
            ids: [&self.ids[..], &[id]].concat(),
            click_path: labels.filter(|label| !label.is_empty()).join(CLICK),
            scopes: self
                .scopes
                .iter()
                .copied()
                .filter(|it| is_shown(linker, element, *it))
                .collect(),
            resource: self.resource,
        }
    }
}

/// Mirrors `Structure\AbstractElement::isVisible`, to which even `false` is true.
fn is_shown(linker: &Linker<'_>, element: &Element<'_>, scope: ConfigScope) -> bool {
    let switch = match scope {
        ConfigScope::Default => "showInDefault",
        ConfigScope::Website => "showInWebsite",
        ConfigScope::Store => "showInStore",
    };
    let is_on = |name| linker.shop.components.is_enabled(name);
    // A lone extension does not have the sections and groups that it adds to.
    let unstated = !linker.references.is_whole_shop() && !element.is_field();
    element.text(switch).map_or(unstated, |value| value != "0")
        && element.text("if_module_enabled").is_none_or(is_on)
}

/// Text without its markup, on one line.
pub fn plain(html: &str) -> String {
    let mut parts = html.split('<');
    let first = parts.next().unwrap_or_default().to_owned();
    let text = parts.fold(first, |text, part| match part.split_once('>') {
        Some((tag, rest)) if tag.starts_with("br") => text + " " + rest,
        Some((_, rest)) if !part.starts_with(' ') => text + rest,
        _ => text + "<" + part,
    });
    text.replace("&nbsp;", " ").split_whitespace().join(" ")
}
