//! Reads and writes of variables and properties, and the `@var` comments about them.

use magesnap_format::records::code::{Assignment, Usage, Value, ValueId};

use super::{Field, Kind, Node, Reader};
use crate::scan::php::doc::Doc;

impl<'t> Reader<'t> {
    pub(super) fn variable(&mut self, name: &str) -> ValueId {
        match self.frame.locals.get(name) {
            Some(value) => value,
            None if name == "this" && self.names.class.is_some() => self.pool.add(Value::This),
            None if self.frame.body.name.is_empty() => self.pool.add(Value::Given(name.to_owned())),
            None => ValueId::UNKNOWN,
        }
    }

    pub(super) fn property(&mut self, access: Node<'t>) -> ValueId {
        let owner = self.receiver(access);
        match access.field(Field::Name) {
            Some(name) if name.is(Kind::Name) || access.is(Kind::StaticProperty) => {
                let name = name.text().trim_start_matches('$').to_owned();
                self.pool.add(Value::Property(owner, name))
            }
            Some(computed) => self.opaque(computed),
            None => ValueId::UNKNOWN,
        }
    }

    /// The array and the key of `$array[key]`.
    pub(super) fn subscript(&mut self, node: Node<'t>, usage: Usage) -> [ValueId; 2] {
        let mut parts = node.children();
        [Usage::Other, usage].map(|usage| self.value_of(parts.next(), usage))
    }

    pub(super) fn element(&mut self, array: ValueId, key: ValueId) -> ValueId {
        if array == ValueId::UNKNOWN { array } else { self.pool.add(Value::Element(array, key)) }
    }

    /// `=`, and operators such as `.=`.
    pub(super) fn assignment(&mut self, node: Node<'t>) -> ValueId {
        let Some(target) = node.field(Field::Left) else { return ValueId::UNKNOWN };
        let mut value = self.value_of(node.field(Field::Right), Usage::Other);
        if node.is(Kind::Update) {
            let before = target.variable().map(|name| self.variable(name));
            value = match node.operator() {
                ".=" => self.pool.concat(vec![before.unwrap_or_default(), value]),
                "??=" => self.pool.either(before.into_iter().chain([value])),
                "+=" if matches!(self.pool.get(value), Value::Array(_)) => {
                    self.pool.either([before.unwrap_or_default(), value])
                }
                _ => ValueId::UNKNOWN,
            };
        }
        self.assign(target, value);
        value
    }

    pub(super) fn assign(&mut self, target: Node<'t>, mut value: ValueId) {
        let target = target.unwrapped();
        match target.kind() {
            Kind::Variable => {
                let name = target.variable().unwrap_or_default();
                let announced = &mut self.frame.announced;
                if let Some(hint) = announced.remove(name).or_else(|| announced.remove("")) {
                    value = self.pool.add(Value::Typed(value, hint));
                }
                self.frame.tested.remove(target.text());
                self.frame.locals.set(name, value);
            }
            Kind::Pair => {
                let values = [ValueId::UNKNOWN, value];
                target.children().zip(values).for_each(|(part, value)| self.assign(part, value));
            }
            Kind::Destructuring | Kind::Array | Kind::ArrayItem => {
                target.children().for_each(|part| self.assign(part, ValueId::UNKNOWN));
            }
            Kind::Subscript => self.assign_element(target, value),
            _ => self.assign_property(target, value),
        }
    }

    fn assign_element(&mut self, target: Node<'t>, value: ValueId) {
        let mut parts = target.children();
        let Some(holder) = parts.next() else { return };
        let key = self.value_of(parts.next(), Usage::KeyWritten);
        let array = holder.variable().map_or(ValueId::UNKNOWN, |name| self.variable(name));
        let changed = self.pool.add(Value::With { array, key, value });
        self.assign(holder, changed);
    }

    fn assign_property(&mut self, target: Node<'t>, value: ValueId) {
        let written = self.value(target, Usage::KeyRead);
        if let Value::Property(owner, property) = self.pool.get(written)
            && matches!(self.pool.get(*owner), Value::This | Value::Class(_))
            && value != ValueId::UNKNOWN
        {
            let assignment = Assignment { property: property.clone(), value, line: target.line() };
            self.frame.body.assignments.push(assignment);
        }
    }

    pub(super) fn unset(&mut self, target: Node<'t>) {
        if target.is(Kind::Subscript) {
            self.subscript(target, Usage::KeyWritten);
        }
    }

    pub(super) fn give_hint(&mut self, name: &'t str, hint: String) {
        let value = self.variable(name);
        let typed = self.pool.add(Value::Typed(value, hint));
        self.frame.locals.set(name, typed);
    }

    /// Takes in the `@var` comments before a statement. One may speak of what a variable holds or
    /// of what it is about to be given, so it counts for both. Gives the variables whose hint is
    /// good for this statement alone, since they hold something already.
    pub(super) fn read_annotations(&mut self, statement: Node<'t>) -> Vec<&'t str> {
        let mut passing = Vec::new();
        for comment in statement.comments_since(self.frame.comments_read) {
            // At the top of a template, the comment may stand above the import that it needs.
            let is_last = [self.last_names.namespace(), ""].contains(&self.names.namespace());
            let is_top = is_last && self.frame.body.name.is_empty();
            let names = if is_top { self.last_names } else { &self.names };
            let hints: Vec<_> = Doc(comment).variables("@var", names).collect();
            for (name, hint) in hints {
                if name.is_empty() || self.frame.locals.get(name).is_some() {
                    passing.push(name);
                }
                if !name.is_empty() {
                    self.give_hint(name, hint.clone());
                }
                self.frame.announced.insert(name, hint);
            }
        }
        self.frame.comments_read = self.frame.comments_read.max(statement.bytes().start);
        passing
    }
}
