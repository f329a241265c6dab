//! The kinds of file that need no more than their ids, whether a row or an extension's reader gives
//! those. Each element that has an id is a declaration, named by the ids down to it.

use magesnap_format::Result;
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::declaration::{Declaration, ETC_ELEMENTS, Part};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::names::Name;
use magesnap_lookup::etc::{self, Id, Names};

use super::extension_readers::{self, ExtensionReader};
use crate::link::Linker;
use crate::link::dom::{self, IdFinder, Node, Value};

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    for config in etc::listed() {
        let mut reader = Reader::new(linker, config.file, IdFinder::new(config));
        for &area in Area::ALL {
            let root = reader.linker.merge(config, area)?.root;
            reader.read(&root, (area != Area::Global).then_some(area.as_str()))?;
        }
        let shop = reader.linker.shop;
        let themes = shop.components.all.iter().filter(|it| it.kind == ComponentKind::Theme);
        for theme in themes.filter(|_| config.in_themes) {
            if let Some(file) = shop.file(&theme.join(&format!("etc/{}", config.file)))
                && let Some(root) = dom::read(file, &mut reader.linker.out.findings)?
            {
                reader.read(&root, Some(&theme.name))?;
            }
        }
        let found = reader.found;
        linker.out.put(&ETC_ELEMENTS, config.file, &found);
    }
    extension_readers::find(linker.shop)?.iter().try_for_each(|it| link_extension(linker, it))
}

fn link_extension(linker: &mut Linker<'_>, extension: &ExtensionReader) -> Result<()> {
    let ExtensionReader { name, place, file, ids } = extension;
    let lists = Vec::from_iter(ids.values().map(|it| it.names()));
    let ids = Vec::from_iter(ids.iter().zip(&lists).map(|((path, id), names)| {
        (path.as_str(), if id.is_list() { Id::All(names) } else { Id::One(names[0]) })
    }));
    let (shop, Some(ids)) = (linker.shop, IdFinder::of_patterns(&ids)) else { return Ok(()) };
    let mut reader = Reader::new(linker, file, ids);
    for &area in Area::ALL {
        let scope = (area != Area::Global).then_some(area.as_str());
        let inner = scope.map_or(format!("etc/{file}"), |area| format!("etc/{area}/{file}"));
        let files = shop.components.enabled_modules().filter_map(|it| shop.file(&it.join(&inner)));
        let findings = &mut reader.linker.out.findings;
        let roots = dom::read_all(files, findings)?;
        let root = dom::merge_by(&mut reader.ids, None, &roots, findings);
        reader.read(&root, scope)?;
    }
    let mut found = reader.found;
    let read_by = Part { kind: "read by".to_owned(), value: name.clone(), place: place.clone() };
    found.iter_mut().for_each(|(_, declaration)| declaration.parts.push(read_by.clone()));
    linker.out.put(&ETC_ELEMENTS, file, &found);
    Ok(())
}

struct Reader<'r, 'a> {
    linker: &'r mut Linker<'a>,
    file: &'r str,
    ids: IdFinder<'r>,
    found: Vec<(String, Declaration)>,
}

/// An attribute or a text, of an element or of one below it that has no id.
struct Held<'n> {
    key: String,
    value: &'n Value,
    /// Whether the row says so.
    is_class: bool,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(linker: &'r mut Linker<'a>, file: &'r str, ids: IdFinder<'r>) -> Self {
        Self { linker, file, ids, found: Vec::new() }
    }

    /// `scope` is the area or the theme to which the file is limited.
    fn read(&mut self, root: &Node, scope: Option<&str>) -> Result<()> {
        let children = root.children.iter().rev();
        let mut pending =
            Vec::from_iter(children.map(|it| (it, vec![&*root.name, &it.name], Vec::new())));
        while let Some((node, tags, mut names)) = pending.pop() {
            let ids = self.ids_at(&tags);
            names.extend(ids.iter().filter_map(|id| node.attribute(id)));
            let (held, below) = self.contents(node, &tags, &ids);
            if !held.is_empty() || below.is_empty() && !ids.is_empty() {
                let name = if names.is_empty() { node.name.clone() } else { names.join("/") };
                let mut declaration = self.declaration(node, name, held)?;
                declaration.parts.extend(scope.map(|scope| Part {
                    kind: "only in".to_owned(),
                    value: scope.to_owned(),
                    place: node.place(),
                }));
                self.found.push((node.name.clone(), declaration));
            }
            pending.extend(below.into_iter().rev().map(|(it, tags)| (it, tags, names.clone())));
        }
        Ok(())
    }

    fn ids_at(&mut self, tags: &[&str]) -> Vec<&'r str> {
        match self.ids.at(&format!("/{}", tags.join("/"))) {
            Some(Id::One(id)) => vec![id],
            Some(Id::All(ids)) => ids.to_vec(),
            Some(Id::Never) | None => Vec::new(),
        }
    }

    /// The values of `node`, and the nearest elements below it that have ids, with their tags.
    fn contents<'n>(
        &mut self,
        node: &'n Node,
        tags: &[&'n str],
        ids: &[&str],
    ) -> (Vec<Held<'n>>, Vec<(&'n Node, Vec<&'n str>)>) {
        let (mut held, mut below, depth) = (Vec::new(), Vec::new(), tags.len());
        let mut pending = vec![(node, tags.to_vec())];
        while let Some((node, tags)) = pending.pop() {
            let inner = tags[depth..].join("/");
            if !inner.is_empty() && !self.ids_at(&tags).is_empty() {
                below.push((node, tags));
                continue;
            }
            let attributes = node.attributes.iter().map(|(key, value)| (Some(&**key), value));
            for (attribute, value) in attributes.chain([(None, &node.content)]) {
                let key = match attribute {
                    _ if value.text.trim().is_empty() => continue,
                    Some(name) if inner.is_empty() && ids.contains(&name) => continue,
                    Some(name) if inner.is_empty() => name.to_owned(),
                    Some("translate") => continue,
                    Some(name) => format!("{inner}@{name}"),
                    None if inner.is_empty() => "value".to_owned(),
                    None => inner.clone(),
                };
                let named = etc::named_value(self.file, &tags, attribute);
                let is_class = named.is_some_and(|named| named.kind == Names::Class);
                held.push(Held { key, value, is_class });
            }
            let children = node.children.iter().rev();
            pending.extend(children.map(|it| (it, [&tags[..], &[&*it.name]].concat())));
        }
        (held, below)
    }

    fn declaration(
        &mut self,
        node: &Node,
        name: String,
        held: Vec<Held<'_>>,
    ) -> Result<Declaration> {
        let subject = format!("the {} `{name}` of {}", node.name, self.file);
        let mut declaration = Declaration { name, place: node.place(), ..Declaration::default() };
        for Held { key, value, is_class } in held {
            let (text, place) = (value.text.trim().to_owned(), value.place());
            let overridden = self.linker.overridden_by(value, &subject).into_iter();
            let keyed = |it: Ineffective| Ineffective { what: format!("{key} {}", it.what), ..it };
            declaration.ineffective.extend(overridden.map(keyed));
            if is_class {
                self.linker.check_class(&text, &place, &subject)?;
            }
            // Nothing says that a value of an extension's is a class, so none is reported missing.
            let is_class = is_class
                || matches!(Name::parse(&text), Some(Name::Class(_, None)))
                    && self.linker.shop.types().entry(&text)?.is_some();
            if is_class && declaration.class.is_none() {
                declaration.class = Some(text.trim_start_matches('\\').to_owned());
                declaration.place = place;
            } else if matches!(&*key, "label" | "title") {
                declaration.label = Some(text);
            } else {
                declaration.parts.push(Part { kind: key, value: text, place });
            }
        }
        Ok(declaration)
    }
}
