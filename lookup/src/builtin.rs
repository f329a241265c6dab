//! The classes and interfaces that PHP itself declares, which no file of a shop does.

use std::sync::LazyLock;

use foldhash::HashMap;

use magesnap_format::records::hierarchy::type_key;

static BUILTINS: LazyLock<HashMap<String, Builtin>> = LazyLock::new(|| {
    let rows = include_str!("builtin_types.txt").lines().filter(|line| !line.starts_with('#'));
    rows.map(Builtin::parse).map(|builtin| (type_key(builtin.name), builtin)).collect()
});

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub is_interface: bool,
    pub parent: Option<&'static str>,
    /// Inherited ones too, in the order of `class_implements`.
    pub interfaces: Vec<&'static str>,
    /// A final or static one starts with `!`. `*` stands for those of a class that are not listed.
    methods: Vec<&'static str>,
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
        let mut methods = self.with_parents().chain(interfaces).flat_map(|owner| &owner.methods);
        let is_it = |name: &str| name == "*" || name.eq_ignore_ascii_case(method);
        methods.find(|name| is_it(name.trim_start_matches('!'))).map(|name| !name.starts_with('!'))
    }

    fn with_parents(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |builtin| Self::named(builtin.parent?))
    }

    fn parse(row: &'static str) -> Self {
        let column = |index| row.split('|').nth(index).unwrap_or_default();
        let list = |index| column(index).split_terminator(',').collect();
        Self {
            is_interface: column(0) == "interface",
            name: column(1),
            parent: Some(column(2)).filter(|parent| !parent.is_empty()),
            interfaces: list(3),
            methods: list(4),
        }
    }
}
