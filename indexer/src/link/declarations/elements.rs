//! The kinds of file that need no more than their row: each innermost element that has an id is
//! a declaration, named by the ids down to it.

use magesnap_format::Result;
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::declaration::{Declaration, ETC_ELEMENTS, Part};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_lookup::etc::{self, ConfigType, Id, Names};

use crate::link::Linker;
use crate::link::dom::{self, IdFinder, Node, Value};

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    for config in etc::listed() {
        let mut reader = Reader { linker, config, ids: IdFinder::new(config), found: Vec::new() };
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
    Ok(())
}

struct Reader<'r, 'a> {
    linker: &'r mut Linker<'a>,
    config: &'static ConfigType,
    ids: IdFinder,
    found: Vec<(String, Declaration)>,
}

impl Reader<'_, '_> {
    /// `scope` is the area or the theme to which the file is limited.
    fn read(&mut self, root: &Node, scope: Option<&str>) -> Result<()> {
        let mut pending = vec![(root, vec![root.name.as_str()], Vec::new())];
        while let Some((node, tags, mut names)) = pending.pop() {
            let path = format!("/{}", tags.join("/"));
            let ids = match self.ids.at(&path) {
                Some(Id::One(id)) => vec![id],
                Some(Id::All(ids)) => ids.to_vec(),
                Some(Id::Never) | None => Vec::new(),
            };
            names.extend(ids.iter().filter_map(|id| node.attribute(id)));
            let is_value = |child: &Node| {
                child.children.is_empty()
                    && self.ids.at(&format!("{path}/{}", child.name)).is_none()
            };
            if !ids.is_empty() && node.children.iter().all(is_value) {
                let mut declaration = self.declaration(node, &tags, &ids, names.join("/"))?;
                declaration.parts.extend(scope.map(|scope| Part {
                    kind: "only in".to_owned(),
                    value: scope.to_owned(),
                    place: node.place(),
                }));
                self.found.push((node.name.clone(), declaration));
            } else {
                pending.extend(node.children.iter().rev().map(|child| {
                    (child, [&tags[..], &[child.name.as_str()]].concat(), names.clone())
                }));
            }
        }
        Ok(())
    }

    fn declaration(
        &mut self,
        node: &Node,
        tags: &[&str],
        ids: &[&str],
        name: String,
    ) -> Result<Declaration> {
        let is_class = |tags: &[&str], attribute| {
            let named = etc::named_value(self.config.file, tags, attribute);
            named.is_some_and(|named| named.kind == Names::Class)
        };
        let attributes = node.attributes.iter().filter(|(key, _)| !ids.contains(&key.as_str()));
        let mut values: Vec<(&str, &Value, bool)> =
            attributes.map(|(key, value)| (&**key, value, is_class(tags, Some(key)))).collect();
        values.push(("value", &node.content, is_class(tags, None)));
        values.extend(node.children.iter().map(|child| {
            (&*child.name, &child.content, is_class(&[tags, &[&child.name]].concat(), None))
        }));

        let subject = format!("the {} `{name}` of {}", node.name, self.config.file);
        let mut declaration = Declaration { name, place: node.place(), ..Declaration::default() };
        for (key, value, is_class) in values {
            let (text, place) = (value.text.trim().to_owned(), value.place());
            if text.is_empty() {
                continue;
            }
            let overridden = self.linker.overridden_by(value, &subject).into_iter();
            let keyed = |it: Ineffective| Ineffective { what: format!("{key} {}", it.what), ..it };
            declaration.ineffective.extend(overridden.map(keyed));
            if is_class {
                self.linker.check_class(&text, &place, &subject)?;
            }
            if is_class && declaration.class.is_none() {
                declaration.class = Some(text.trim_start_matches('\\').to_owned());
                declaration.place = place;
            } else if matches!(key, "label" | "title") {
                declaration.label = Some(text);
            } else {
                declaration.parts.push(Part { kind: key.to_owned(), value: text, place });
            }
        }
        Ok(declaration)
    }
}
