//! Reads one merged `di.xml`, as `ObjectManager\Config\Mapper\Dom` does.

mod argument;
mod constants;

use indexmap::IndexMap;
use magesnap_format::Result;
use magesnap_format::records::di::Redirect;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::rules::{INVALID_VALUE, MISREAD_VALUE};

use super::Context;
use super::scope::{DeclaredPlugin, Scope, TypeConfig, overriding};
use crate::link::dom::{Node, Value};
use crate::link::numbers::php_int;

pub fn scope(
    context: &Context<'_>,
    root: &Node,
    area: Area,
    findings: &mut Vec<Finding>,
) -> Result<Scope> {
    let mut scope = Scope { area, preferences: IndexMap::new(), types: IndexMap::new() };
    let mut reader = Reader { context, area, findings };
    for node in &root.children {
        match node.name.as_str() {
            "preference" => reader.add_preference(node, &mut scope),
            "type" | "virtualType" => reader.add_type(node, &mut scope)?,
            _ => reader.unknown(node),
        }
    }
    Ok(scope)
}

struct Reader<'a> {
    context: &'a Context<'a>,
    area: Area,
    findings: &'a mut Vec<Finding>,
}

impl Reader<'_> {
    fn add_preference(&mut self, node: &Node, scope: &mut Scope) {
        if let Some((name, to)) = self.required(node, "for").zip(self.required(node, "type")) {
            let earlier = scope.preferences.get(&name.text);
            scope.preferences.insert(name.text.clone(), overriding(earlier, &redirect(to)));
        }
    }

    fn add_type(&mut self, node: &Node, scope: &mut Scope) -> Result<()> {
        let Some(name) = self.required(node, "name") else { return Ok(()) };
        let owner = name.text.trim_start_matches('\\');
        let mut config = TypeConfig {
            places: node.origins().map(|origin| origin.place()).collect(),
            base: node.value("type").filter(|_| node.name == "virtualType").map(redirect),
            shared: self.switch(node, "shared"),
            ..TypeConfig::default()
        };
        for child in &node.children {
            match child.name.as_str() {
                "arguments" => {
                    for node in &child.children {
                        let Some(mut argument) = self.argument(node)? else { continue };
                        argument.owner = Some(owner.to_owned());
                        config.arguments.insert(argument.name.clone(), argument);
                    }
                }
                "plugin" => config.plugins.extend(self.plugin(child, owner)),
                _ => self.unknown(child),
            }
        }
        if let Some(lost) = scope.types.insert(name.text.clone(), config) {
            let message = format!(
                "this <{}> does not merge with the declaration of {owner} at {}, so Magento drops \
                 that one",
                node.name,
                itertools::join(lost.places, " and ")
            );
            self.findings.push(Finding::warning("dropped-declaration", node.place(), message));
        }
        Ok(())
    }

    fn plugin(&mut self, node: &Node, target: &str) -> Option<(String, DeclaredPlugin)> {
        let name = self.required(node, "name")?.text.clone();
        let class = node.value("type").filter(|class| !class.text.is_empty()).map(redirect);
        let place = class.as_ref().map_or_else(|| node.place(), |class| class.place.clone());
        let plugin = DeclaredPlugin {
            name: name.clone(),
            target: target.to_owned(),
            area: self.area,
            sort_order: self.sort_order(node),
            sorted_at: node.value("sortOrder").map_or_else(|| place.clone(), Value::place),
            disabled: self.switch(node, "disabled"),
            overridden: class.iter().flat_map(|class| class.overridden.clone()).collect(),
            class: class.map(|class| class.to),
            place,
        };
        Some((name, plugin))
    }

    fn sort_order(&mut self, node: &Node) -> i64 {
        let Some(value) = node.value("sortOrder") else { return 0 };
        let number = php_int(&value.text);
        if value.text.trim().parse() != Ok(number) {
            let message = format!("Magento reads sortOrder=\"{}\" as {number}", value.text);
            self.findings.push(Finding::warning(MISREAD_VALUE, value.place(), message));
        }
        number
    }

    /// A boolean attribute, if it is there and valid.
    fn switch(&mut self, node: &Node, attribute: &str) -> Option<(bool, Place)> {
        let value = node.value(attribute)?;
        Some((self.boolean(&value.text, value.place())?, value.place()))
    }

    /// Mirrors `Stdlib\BooleanUtils`.
    fn boolean(&mut self, text: &str, place: Place) -> Option<bool> {
        match text {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => self.invalid(place, &format!("\"{text}\" is not one of true, false, 1 and 0")),
        }
    }

    fn required<'n>(&mut self, node: &'n Node, attribute: &str) -> Option<&'n Value> {
        let fault = || format!("<{}> has no {attribute} attribute", node.name);
        node.value(attribute).or_else(|| self.invalid(node.place(), &fault()))
    }

    fn unknown(&mut self, node: &Node) {
        self.invalid::<()>(node.place(), &format!("<{}> is not allowed here", node.name));
    }

    /// Magento throws for such a fault, and so does not start. Here the value is left out.
    fn invalid<T>(&mut self, place: Place, fault: &str) -> Option<T> {
        let message = format!("Magento cannot load this file: {fault}");
        self.findings.push(Finding::error(INVALID_VALUE, place, message));
        None
    }
}

fn redirect(value: &Value) -> Redirect {
    let bare = |name: &str| name.trim_start_matches('\\').to_owned();
    let overridden =
        value.ineffective().map(|ignored| Ineffective { what: bare(&ignored.what), ..ignored });
    Redirect { to: bare(&value.text), place: value.place(), overridden: overridden.collect() }
}
