//! The scripts and Knockout templates that layouts and UI components name.

use magesnap_format::records::script::{Use, UseKind, holds_template, is_id};
use magesnap_format::records::xml::Element;

/// Elements that only wrap the settings of the component around them.
const WRAPPERS: [&str; 5] = ["config", "data", "settings", "children", "arguments"];

/// Each has the name of its component as its member.
pub fn uses(root: &Element) -> Vec<Use> {
    let (mut uses, mut pending) = (Vec::new(), vec![(root, None)]);
    while let Some((element, outer)) = pending.pop() {
        if element.attribute("xsi:type") == Some("xpath") {
            continue;
        }
        let name = element.attribute("name");
        let own = name.filter(|name| !WRAPPERS.contains(name)).or(outer);
        let attributes = element.attributes.iter().map(|(key, value)| (&**key, &**value, own));
        let content = (name.unwrap_or(&element.name), element.text.trim(), outer);
        for (key, value, holder) in attributes.chain([content]) {
            uses.extend(
                named(key, value, element.lines.start)
                    .map(|found| Use { member: holder.map(str::to_owned), ..found }),
            );
        }
        pending.extend(element.children.iter().rev().map(|child| (child, own)));
    }
    uses
}

fn named(key: &str, value: &str, line: u32) -> Option<Use> {
    let is_path = value.contains('/');
    let kind = match key {
        _ if !is_id(value) => return None,
        "src" => {
            let path = value.strip_suffix(".js")?.replace("::", "/");
            return Some(Use::new(UseKind::Asset, path, line));
        }
        _ if value.contains("::") || value.ends_with(".phtml") => return None,
        "component" => UseKind::Component,
        _ if is_path && (key.ends_with("Component") || key.ends_with("_component")) => {
            UseKind::Component
        }
        // What starts so is the XHTML that the server renders around a UI component.
        _ if is_path && holds_template(key) && !value.starts_with("templates/") => {
            UseKind::Template
        }
        _ => return None,
    };
    Some(Use::new(kind, value, line))
}
