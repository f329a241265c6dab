//! The elements of files under `etc/` that have no reader of their own.

use itertools::Itertools;
use magesnap_format::records::declaration::{DECLARED, Declaration, ETC_ELEMENTS};
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::etc;

use crate::di::applies;
use crate::query::{Fit, Query};
use crate::{Result, Shop, clip, files};

/// Each with its tag, and why Magento rejects some of the files.
pub type MergedElements = (Vec<(String, Declaration)>, Vec<Finding>);

/// Nothing if the snapshot was built before that kind was merged.
pub fn merged_elements(shop: &Shop<'_>, file: &str) -> Result<Option<MergedElements>> {
    let rejected = shop.snapshot.rejected_files(DECLARED, &[&format!("/{file}")], None)?;
    Ok(shop.snapshot.get(&ETC_ELEMENTS, file)?.map(|elements| (elements, rejected)))
}

/// The names of the files that readers of extensions merge.
pub fn extension_files<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    let mut files = shop.snapshot.keys(&ETC_ELEMENTS)?;
    files.retain(|file| etc::config_type(file).is_none());
    Ok(files)
}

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

pub struct WrittenElement {
    pub element: String,
    pub module_enabled: bool,
    pub place: Place,
}

/// The elements that fit, of the files that no other subject answers for.
pub fn written_elements(shop: &Shop<'_>, query: &Query) -> Result<Vec<(Fit, WrittenElement)>> {
    let mut found = Vec::new();
    for file in
        shop.snapshot.files(Scope::Production)?.into_iter().filter(|file| is_searched(file, query))
    {
        shop.check_time()?;
        let Some(root) = file.facts(&XML)? else { continue };
        let module_enabled = !files::is_file_off(shop, &file)?;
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
                let written = WrittenElement {
                    element: clip(&text, 300).into_owned(),
                    module_enabled,
                    place,
                };
                found.push((if is_value { Fit::Name } else { Fit::Text }, written));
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
