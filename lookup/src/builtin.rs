//! The classes and interfaces that PHP itself declares, which no file of a shop does.

use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::HashMap;
use magesnap_format::records::file::{FileClass, FileKind, Language};
use magesnap_format::records::hierarchy::type_key;
use magesnap_format::records::php::{
    Constant, Expression, Method, Modifiers, Parameter, Property, Type, TypeKind,
};

use crate::class::Class;

static BUILTINS: LazyLock<HashMap<String, Builtin>> = LazyLock::new(|| {
    let rows = include_str!("builtin_types.txt").lines().filter(|row| !row.starts_with('#'));
    let mut builtins: Vec<Builtin> = Vec::new();
    for row in rows {
        match (row.strip_prefix(' '), builtins.last_mut()) {
            (Some(member), Some(owner)) => owner.members.push(member),
            _ => builtins.push(Builtin::parse(row)),
        }
    }
    builtins.into_iter().map(|builtin| (type_key(builtin.name), builtin)).collect()
});

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub is_interface: bool,
    pub parent: Option<&'static str>,
    /// Inherited ones too, in the order of `class_implements`.
    pub interfaces: Vec<&'static str>,
    /// Whether the table lists its members.
    pub(crate) is_listed: bool,
    modifiers: Modifiers,
    members: Vec<&'static str>,
    class: OnceLock<Arc<Class>>,
}

impl Builtin {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.get(&type_key(name))
    }

    /// The built-in types below this one, sorted by name.
    pub fn subtypes(&self) -> Vec<&'static Self> {
        let is_below = |other: &&Self| {
            other.interfaces.contains(&self.name)
                || other.with_parents().skip(1).any(|parent| parent.name == self.name)
        };
        let mut below: Vec<_> = BUILTINS.values().filter(is_below).collect();
        below.sort_by_key(|builtin| builtin.name);
        below
    }

    /// Whether a subclass may override the public method, or `None` if there is no such method.
    pub fn can_override(&self, method: &str) -> Option<bool> {
        let interfaces = self.interfaces.iter().filter_map(|name| Self::named(name));
        self.with_parents().chain(interfaces).find_map(|owner| {
            let found = owner.class().method(method).map(|it| it.modifiers);
            let found = found.filter(|it| it.is_public());
            let is_free = found.map(|it| !it.has(Modifiers::FINAL) && !it.has(Modifiers::STATIC));
            is_free.or((!owner.is_listed).then_some(true))
        })
    }

    /// Its declaration, as if a file without a name held it.
    pub(crate) fn class(&self) -> &Arc<Class> {
        self.class.get_or_init(|| {
            let (component, area, own, development) = Default::default();
            let (language, kind) = (Language::Php, FileKind::Class);
            let file_class = FileClass { language, kind, component, area, own, development };
            Arc::new(Class::new(String::new(), file_class, self.declaration()))
        })
    }

    fn declaration(&self) -> Type {
        let kind = if self.is_interface { TypeKind::Interface } else { TypeKind::Class };
        let mut declared = Type {
            modifiers: self.modifiers,
            parent: self.parent.map(str::to_owned),
            interfaces: self.interfaces.iter().map(|name| name.to_string()).collect(),
            ..Type::empty(self.name, kind)
        };
        for row in &self.members {
            let [words, name, hint, parameters] = columns(row);
            let modifiers = modifiers(words);
            if words == "const" {
                declared.constants.extend(name.split(',').map(|name| Constant {
                    name: name.to_owned(),
                    line: 0,
                    value: Expression::Unknown,
                    name_span: None,
                    modifiers,
                }));
            } else if let Some(name) = name.strip_prefix('$') {
                let (name, declared_hint) = (name.to_owned(), given(hint));
                let property = Property { name, modifiers, declared_hint, ..Property::default() };
                declared.properties.push(property);
            } else {
                let parameters = parameters.split(',').filter_map(parameter).collect();
                let (name, returns) = (name.to_owned(), given(hint));
                let method = Method { name, modifiers, parameters, returns, ..Method::default() };
                declared.methods.push(method);
            }
        }
        declared
    }

    fn with_parents(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |builtin| Self::named(builtin.parent?))
    }

    fn parse(row: &'static str) -> Self {
        let [words, name, parent, interfaces, unlisted] = columns(row);
        Self {
            is_interface: words == "interface",
            name,
            parent: Some(parent).filter(|parent| !parent.is_empty()),
            interfaces: interfaces.split_terminator(',').collect(),
            is_listed: unlisted.is_empty(),
            modifiers: modifiers(words),
            members: Vec::new(),
            class: OnceLock::new(),
        }
    }
}

fn columns<const N: usize>(row: &str) -> [&str; N] {
    let mut columns = row.split(';');
    std::array::from_fn(|_| columns.next().unwrap_or_default())
}

fn given(column: &str) -> Option<String> {
    (!column.is_empty()).then(|| column.to_owned())
}

fn modifiers(words: &str) -> Modifiers {
    let mut modifiers = Modifiers::default();
    for word in words.split(' ') {
        let is_tentative = word == "tentative";
        modifiers.insert(if is_tentative {
            Modifiers::TENTATIVE
        } else {
            Modifiers::of_keyword(word)
        });
    }
    modifiers
}

fn parameter(written: &str) -> Option<Parameter> {
    let (hint, name) = written.split_once(' ')?;
    Some(Parameter {
        name: name.trim_matches(['&', '.', '=']).to_owned(),
        hint: given(hint),
        default: name.ends_with('=').then(|| "…".to_owned()),
        variadic: name.contains("..."),
        by_reference: name.starts_with('&'),
        ..Parameter::default()
    })
}
