//! The elements of XML files that name a word, a class or a method.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::{Index, XML};
use magesnap_format::records::file::Language;
use magesnap_format::records::names::Name;
use magesnap_format::records::php::short_name;
use magesnap_format::records::xml::Element;
use magesnap_lookup::generated::injectable_names;

use super::declarations::Wanted;
use crate::files::{self, each};
use crate::{Result, Shop};

/// The attributes that tell an element from its neighbours, the most telling first.
const IDENTIFIERS: [&str; 6] = ["name", "id", "code", "for", "url", "referenceId"];
/// The attributes that hold the class of an element which also has a `method`.
const CLASS_ATTRIBUTES: [&str; 4] = ["class", "instance", "type", "name"];

#[derive(Clone)]
pub struct XmlUse<'a> {
    pub file: FileRef<'a>,
    pub line: u32,
    /// The elements from below the root down to this one.
    pub trail: Vec<TrailElement>,
    /// `None` stands for the element's text.
    pub attribute: Option<String>,
    /// The class that it names, or whose method it names.
    pub class: Option<String>,
    /// The constant that holds the name.
    pub through: Option<String>,
}

#[derive(Debug, Clone)]
pub struct TrailElement {
    pub tag: String,
    pub id: Option<String>,
}

impl XmlUse<'_> {
    /// The element's own tag.
    pub fn tag(&self) -> &str {
        self.trail.last().map_or("", |step| &step.tag)
    }

    /// Such as `type Cart > argument mainTable`, or `route /V1/carts > resource (ref)`.
    pub fn describe(&self) -> String {
        let Some((own, above)) = self.trail.split_last() else { return "root element".to_owned() };
        let named = above.iter().filter(|step| step.id.is_some()).collect_vec();
        let ends = named.first().into_iter().chain(named.iter().skip(1).next_back()).copied();
        let mut steps = ends.chain([own]).map(|TrailElement { tag, id }| match id {
            Some(id) => format!("{tag} {}", short_name(id)),
            None => tag.clone(),
        });
        let attribute = self.attribute.as_deref().filter(|it| !IDENTIFIERS.contains(it));
        steps.join(" > ") + &attribute.map(|it| format!(" ({it})")).unwrap_or_default()
    }
}

/// Where XML names `class`, its factory or its proxy, with the method or constant if it names one.
pub fn naming_class<'a>(shop: &Shop<'a>, class: &str) -> Result<Vec<XmlUse<'a>>> {
    let names = injectable_names(class);
    // A virtual type may have no namespace, and is a plain word then.
    let index = if class.contains('\\') { Index::Class } else { Index::Text };
    let files = xml_files(shop, names.iter().map(|name| (index, name.as_str())))?;
    each(&files, |file| {
        select(file, |naming| {
            let (Name::Class(named, _) | Name::Word(named)) = naming.name;
            let is_it = names.iter().any(|it| it.eq_ignore_ascii_case(named));
            Ok(is_it.then(|| XmlUse { class: Some(named.to_owned()), ..naming.to_use() }))
        })
    })
}

/// Where XML names a method: as `Class::method`, or in a `method` attribute. The class is the one
/// that the element or its parent gives, and is absent for an `action` in a `referenceBlock`.
pub fn naming_method<'a>(shop: &Shop<'a>, method: &str) -> Result<Vec<XmlUse<'a>>> {
    let files = xml_files(shop, [(Index::Call, method), (Index::Text, method)])?;
    each(&files, |file| {
        select(file, |naming| {
            let (class, member) = match naming.name {
                Name::Class(class, Some(member)) => (Some(class), member),
                Name::Word(word) if naming.element().attribute("method") == Some(word) => {
                    (naming.elements.iter().rev().take(2).find_map(|it| class_of(it)), word)
                }
                _ => return Ok(None),
            };
            Ok(member
                .eq_ignore_ascii_case(method)
                .then(|| XmlUse { class: class.map(str::to_owned), ..naming.to_use() }))
        })
    })
}

fn class_of(element: &Element) -> Option<&str> {
    let values = CLASS_ATTRIBUTES.iter().filter_map(|attribute| element.attribute(attribute));
    values.map(|value| value.trim_start_matches('\\')).find(|value| value.contains('\\'))
}

pub(super) fn naming<'a>(file: FileRef<'a>, wanted: &Wanted<'_>) -> Result<Vec<XmlUse<'a>>> {
    select(file, |naming| {
        Ok(match naming.name {
            Name::Word(word) => (word == wanted.name).then(|| naming.to_use()),
            Name::Class(class, Some(constant)) => wanted
                .constant(class, constant)?
                .map(|constant| XmlUse { through: Some(constant), ..naming.to_use() }),
            Name::Class(_, None) => None,
        })
    })
}

fn xml_files<'a, 'n>(
    shop: &Shop<'a>,
    names: impl IntoIterator<Item = (Index, &'n str)>,
) -> Result<Vec<FileRef<'a>>> {
    let mut files = Vec::new();
    for (index, name) in names {
        files.extend(files::holding(shop, index, name)?);
    }
    files.retain(|file| file.class.language == Language::Xml);
    Ok(files::distinct(files))
}

/// A name in an element.
struct Naming<'a, 'e> {
    file: FileRef<'a>,
    /// From the root down to that element.
    elements: &'e [&'e Element],
    attribute: Option<&'e str>,
    name: Name<'e>,
}

impl<'a> Naming<'a, '_> {
    fn element(&self) -> &Element {
        self.elements[self.elements.len() - 1]
    }

    fn to_use(&self) -> XmlUse<'a> {
        XmlUse {
            file: self.file,
            line: self.element().lines.start,
            trail: self.elements[1..].iter().map(|element| step(element)).collect(),
            attribute: self.attribute.map(str::to_owned),
            class: None,
            through: None,
        }
    }
}

/// Offers each name of a file to `choose`. An element gives at most one use.
fn select<'a>(
    file: FileRef<'a>,
    choose: impl Fn(&Naming<'a, '_>) -> Result<Option<XmlUse<'a>>>,
) -> Result<Vec<XmlUse<'a>>> {
    let Some(root) = file.facts(&XML)? else { return Ok(Vec::new()) };
    let (mut chosen, mut elements) = (Vec::new(), Vec::new());
    let mut pending = vec![(0, &root)];
    while let Some((depth, element)) = pending.pop() {
        pending.extend(element.children.iter().rev().map(|child| (depth + 1, child)));
        elements.truncate(depth);
        elements.push(element);
        for (attribute, name) in element.names() {
            if let Some(found) = choose(&Naming { file, elements: &elements, attribute, name })? {
                chosen.push(found);
                break;
            }
        }
    }
    Ok(chosen)
}

fn step(element: &Element) -> TrailElement {
    TrailElement { tag: element.name.clone(), id: identifier(element).map(str::to_owned) }
}

/// What tells an element from its neighbours.
pub fn identifier(element: &Element) -> Option<&str> {
    IDENTIFIERS.iter().find_map(|attribute| element.attribute(attribute))
}
