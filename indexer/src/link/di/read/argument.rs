//! Reads an `<argument>`, as the classes in `Data\Argument\Interpreter` do.

use indexmap::IndexMap;
use magesnap_format::Result;
use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::rules::MISREAD_VALUE;

use super::{Reader, constants};
use crate::link::dom::Node;
use crate::link::numbers::is_numeric;

impl Reader<'_> {
    /// An argument or an item, unless Magento would throw for it.
    pub(super) fn argument(&mut self, node: &Node) -> Result<Option<Argument>> {
        let Some((name, kind)) = self.required(node, "name").zip(self.required(node, "xsi:type"))
        else {
            return Ok(None);
        };
        let kind = kind.text.as_str();
        let place = if kind == "array" { node.place() } else { node.content.place() };
        let text = self.text(node);
        let value = match (kind, text) {
            ("array", None) => Some(Value::Array(self.items(node)?)),
            // `Config\Converter\Dom\Flat` drops the items of an element that has text.
            ("array", Some(_)) => Some(Value::Array(Vec::new())),
            ("null", _) => Some(Value::Null),
            ("string", text) => Some(Value::Text(text.unwrap_or_default().to_owned())),
            ("boolean", text) => {
                self.boolean(text.unwrap_or_default(), place.clone()).map(Value::Bool)
            }
            ("number", Some(text)) if is_numeric(text) => Some(Value::Number(text.to_owned())),
            ("object", Some(class)) => Some(self.object(node, class)),
            ("const", Some(name)) => self.constant(name, &place)?,
            ("init_parameter", Some(name)) => {
                self.constant(name, &place)?.map(|name| Value::InitParameter(name.into()))
            }
            (_, text) => {
                let text = text.unwrap_or_default();
                self.invalid(place.clone(), &format!("\"{text}\" is no value of the type {kind}"))
            }
        };
        let constant = text.filter(|_| matches!(kind, "const" | "init_parameter"));
        Ok(value.map(|value| Argument {
            constant: constant.map(|name| name.trim_start_matches('\\').to_owned()),
            overridden: ineffective(node),
            ..Argument::new(&name.text, value, &place)
        }))
    }

    fn text<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        let text = node.first_text();
        let misreading = match text {
            Some(_) if !node.children.is_empty() => "ignores the items, since there is text here",
            Some(text) if text != node.text() => "ends the value at the first comment or CDATA",
            _ => return text.or_else(|| node.attribute("value")),
        };
        let message = format!("Magento {misreading}: \"{:.60}\"", text.unwrap_or_default());
        self.findings.push(Finding::warning(MISREAD_VALUE, node.content.place(), message));
        text
    }

    fn items(&mut self, node: &Node) -> Result<Vec<Argument>> {
        let mut items = IndexMap::new();
        for child in node.select("item") {
            if let Some(item) = self.argument(child)? {
                items.insert(item.name.clone(), (self.sort_order(child), item));
            }
        }
        // `SortItems` takes a child of this name in the last item for a sign that it is to sort the
        // parts of each item, and then leaves the items as they are written.
        let keeps_order = self.context.release.uses_sort_items
            && items.last().is_some_and(|(_, (_, last))| {
                let has_it = |parts: &[Argument]| parts.iter().any(|it| it.name == "sortOrder");
                last.constant.is_none()
                    && matches!(&last.value, Value::Array(parts) if has_it(parts))
            });
        if !keeps_order {
            items.sort_by(|_, (one, _), _, (other, _)| one.cmp(other));
        }
        Ok(items.into_values().map(|(_, item)| item).collect())
    }

    fn object(&mut self, node: &Node, class: &str) -> Value {
        let keeps_sort_order = self.context.release.objects_keep_sort_order;
        Value::Object {
            instance: class.trim_start_matches('\\').to_owned(),
            shared: self.switch(node, "shared").map(|(shared, _)| shared),
            sort_order: node.attribute("sortOrder").filter(|_| keeps_sort_order).map(str::to_owned),
        }
    }

    fn constant(&mut self, name: &str, place: &Place) -> Result<Option<Value>> {
        let value = constants::value(self.context, name.trim_start_matches('\\'), place)?;
        Ok(value.or_else(|| self.invalid(place.clone(), &format!("there is no constant {name}"))))
    }
}

fn ineffective(node: &Node) -> Vec<Ineffective> {
    let of_other_types = node.replaced.iter().flat_map(|earlier| {
        let kind = earlier.attribute("xsi:type").unwrap_or_default();
        let what = earlier.first_text().unwrap_or(kind);
        earlier.content.ineffective().chain([Ineffective::new(
            what,
            Ineffective::OVERRIDDEN,
            earlier.content.place(),
        )])
    });
    of_other_types.chain(node.content.ineffective()).collect()
}
