//! The class constants and the defaults of properties that hold a name.

use magesnap_format::FileRef;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::php::{Expression, short_name};

use crate::{Result, Shop};

pub struct Declaration<'a> {
    pub file: FileRef<'a>,
    pub line: u32,
    pub class: String,
    pub holder: Holder,
    /// The constant's or the property's.
    pub name: String,
    /// Whether the name is only a key or an item of its array.
    pub in_array: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Constant,
    Property,
}

impl Declaration<'_> {
    /// The name of the constant, if it stands for just the name.
    pub fn constant(&self) -> Option<&str> {
        (self.holder == Holder::Constant && !self.in_array).then_some(&self.name)
    }
}

pub(super) fn holding<'a>(
    shop: &Shop<'_>,
    file: FileRef<'a>,
    name: &str,
) -> Result<Vec<Declaration<'a>>> {
    let mut found = Vec::new();
    for class in file.facts(&SYMBOLS)?.types {
        let constants =
            class.constants.iter().map(|c| (Holder::Constant, &c.name, c.line, &c.value));
        let defaults = class.properties.iter().filter_map(|property| {
            Some((Holder::Property, &property.name, property.line, property.default.as_ref()?))
        });
        for (holder, member, line, value) in constants.chain(defaults) {
            if let Some(line) = line_of(shop, value, &class.name, name, line)? {
                let in_array = matches!(value, Expression::Array(_));
                let (class, name) = (class.name.clone(), member.clone());
                found.push(Declaration { file, line, class, holder, name, in_array });
            }
        }
    }
    Ok(found)
}

/// Where `value`, which starts at `line`, is or first lists `name`.
fn line_of(
    shop: &Shop<'_>,
    value: &Expression,
    class: &str,
    name: &str,
    line: u32,
) -> Result<Option<u32>> {
    let is_name = |value: &Expression| matches!(value, Expression::String(text) if text == name);
    match value {
        Expression::Array(items) => {
            let parts = items.iter().flat_map(|item| {
                item.key.iter().chain([&item.value]).map(|part| (part, item.line))
            });
            let mut lines = parts.map(|(part, line)| line_of(shop, part, class, name, line));
            lines.find_map(Result::transpose).transpose()
        }
        Expression::ClassConstant { .. }
        | Expression::Binary { .. }
        | Expression::Conditional { .. } => {
            Ok(is_name(&shop.types.evaluate(value, class)?).then_some(line))
        }
        _ => Ok(is_name(value).then_some(line)),
    }
}

/// A name, with all that is declared to hold it.
pub(super) struct Wanted<'a> {
    pub shop: &'a Shop<'a>,
    pub name: &'a str,
    pub declarations: &'a [Declaration<'a>],
}

impl Wanted<'_> {
    /// `Class::NAME` with a short class, if that constant is the name.
    pub fn constant(&self, class: &str, constant: &str) -> Result<Option<String>> {
        if !self.declarations.iter().any(|declared| declared.constant() == Some(constant)) {
            return Ok(None);
        }
        let value = self.shop.types.constant(class, constant)?;
        let is_name = matches!(value, Some(Expression::String(text)) if text == self.name);
        Ok(is_name.then(|| format!("{}::{constant}", short_name(class))))
    }

    /// The same for `static::NAME` in `class`, which a subclass may override.
    pub fn late_constant(&self, class: &str, constant: &str) -> Result<Option<String>> {
        for declared in self.declarations.iter().filter(|it| it.constant() == Some(constant)) {
            if self.shop.types.is_a(&declared.class, class)? {
                return self.constant(&declared.class, constant);
            }
        }
        self.constant(class, constant)
    }

    pub fn is_default_of(&self, file: FileRef<'_>, property: &str) -> bool {
        self.declarations.iter().any(|it| {
            it.holder == Holder::Property
                && !it.in_array
                && it.name == property
                && it.file.path == file.path
        })
    }
}
