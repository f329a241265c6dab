//! Reads one merged `di.xml`, as `ObjectManager\Config\Mapper\Dom` does.

use indexmap::IndexMap;
use magesnap_format::Result;
use magesnap_format::records::di::{Argument, Redirect};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use magesnap_format::rules::{INVALID_VALUE, MISREAD_VALUE};

use super::Context;
use crate::link::dom::{Node, Value};
use crate::link::numbers::php_int;

/// `app/etc`, the modules' global files, or their files of one area. Keys are names as written, so
/// `\A` and `A` are two entries, which are laid over one another later.
pub struct Scope {
    pub area: Area,
    pub preferences: IndexMap<String, Redirect>,
    pub types: IndexMap<String, TypeConfig>,
}

#[derive(Default)]
pub struct TypeConfig {
    pub places: Vec<Place>,
    pub base: Option<Redirect>,
    pub shared: Option<(bool, Place)>,
    pub arguments: IndexMap<String, Argument>,
    pub plugins: IndexMap<String, Declared>,
}

/// A `<plugin>`, or several of one name laid over one another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Declared {
    pub name: String,
    pub class: Option<String>,
    pub target: String,
    pub area: Area,
    pub place: Place,
    pub sort_order: i64,
    pub sorted_at: Place,
    pub disabled: Option<(bool, Place)>,
    pub overridden: Vec<Loser>,
}

impl Declared {
    pub fn is_disabled(&self) -> bool {
        matches!(self.disabled, Some((true, _)))
    }

    /// PHP's `array_replace_recursive`. The mapper always gives a sort order, so a declaration
    /// without one resets it to 0.
    pub fn overlaid(&self, later: &Self) -> Self {
        let mut overridden = self.overridden.clone();
        if let Some(class) = self.class.as_ref().filter(|_| later.class.is_some())
            && self.class != later.class
        {
            overridden.push(Loser::new(class, Loser::OVERRIDDEN, self.place.clone()));
        }
        overridden.extend(later.overridden.iter().cloned());
        Self {
            sort_order: later.sort_order,
            sorted_at: later.sorted_at.clone(),
            disabled: later.disabled.clone().or_else(|| self.disabled.clone()),
            overridden,
            ..if later.class.is_some() { later.clone() } else { self.clone() }
        }
    }
}

impl Scope {
    pub fn read(
        context: &Context<'_>,
        root: &Node,
        area: Area,
        findings: &mut Vec<Finding>,
    ) -> Result<Self> {
        let mut scope = Self { area, preferences: IndexMap::new(), types: IndexMap::new() };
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

    /// The types under their names without a leading backslash, which may repeat.
    pub fn types(&self) -> impl Iterator<Item = (&str, &TypeConfig)> {
        self.types.iter().map(|(name, config)| (name.trim_start_matches('\\'), config))
    }

    pub fn preferences(&self) -> impl Iterator<Item = (&str, &Redirect)> {
        self.preferences.iter().map(|(name, redirect)| (name.trim_start_matches('\\'), redirect))
    }
}

pub struct Reader<'a> {
    pub context: &'a Context<'a>,
    area: Area,
    pub findings: &'a mut Vec<Finding>,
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

    fn plugin(&mut self, node: &Node, target: &str) -> Option<(String, Declared)> {
        let name = self.required(node, "name")?.text.clone();
        let class = node.value("type").filter(|class| !class.text.is_empty()).map(redirect);
        let place = class.as_ref().map_or_else(|| node.place(), |class| class.place.clone());
        let plugin = Declared {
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

    pub fn sort_order(&mut self, node: &Node) -> i64 {
        let Some(value) = node.value("sortOrder") else { return 0 };
        let number = php_int(&value.text);
        if value.text.trim().parse() != Ok(number) {
            let message = format!("Magento reads sortOrder=\"{}\" as {number}", value.text);
            self.findings.push(Finding::warning(MISREAD_VALUE, value.place(), message));
        }
        number
    }

    /// A boolean attribute, if it is there and valid.
    pub fn switch(&mut self, node: &Node, attribute: &str) -> Option<(bool, Place)> {
        let value = node.value(attribute)?;
        Some((self.boolean(&value.text, value.place())?, value.place()))
    }

    /// Mirrors `Stdlib\BooleanUtils`.
    pub fn boolean(&mut self, text: &str, place: Place) -> Option<bool> {
        match text {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => self.invalid(place, &format!("\"{text}\" is not one of true, false, 1 and 0")),
        }
    }

    pub fn required<'n>(&mut self, node: &'n Node, attribute: &str) -> Option<&'n Value> {
        let fault = || format!("<{}> has no {attribute} attribute", node.name);
        node.value(attribute).or_else(|| self.invalid(node.place(), &fault()))
    }

    fn unknown(&mut self, node: &Node) {
        self.invalid::<()>(node.place(), &format!("<{}> is not allowed here", node.name));
    }

    /// Magento throws for such a fault, and so does not start. Here the value is left out.
    pub fn invalid<T>(&mut self, place: Place, fault: &str) -> Option<T> {
        let message = format!("Magento cannot load this file: {fault}");
        self.findings.push(Finding::error(INVALID_VALUE, place, message));
        None
    }
}

fn redirect(value: &Value) -> Redirect {
    let bare = |name: &str| name.trim_start_matches('\\').to_owned();
    let overridden = value.losers().map(|loser| Loser { what: bare(&loser.what), ..loser });
    Redirect { to: bare(&value.text), place: value.place(), overridden: overridden.collect() }
}

/// `later`, with `earlier` among its losers.
pub fn overriding(earlier: Option<&Redirect>, later: &Redirect) -> Redirect {
    let mut redirect = later.clone();
    if let Some(earlier) = earlier {
        let lost = Loser::new(&earlier.to, Loser::OVERRIDDEN, earlier.place.clone());
        let lost = (earlier.to != later.to).then_some(lost);
        redirect.overridden.splice(..0, earlier.overridden.iter().cloned().chain(lost));
    }
    redirect
}
