//! Resolves class names and type hints against a file's namespace and imports.

use foldhash::HashMap;
use magesnap_format::records::php::short_name;

use super::syntax::{Field, Kind, Node};

/// What a name means at one place in a file.
#[derive(Debug, Clone, Default)]
pub struct Names {
    namespace: String,
    /// Full names by their alias in lower case.
    imports: HashMap<String, String>,
    /// What `self` means.
    pub class: Option<String>,
    /// What `parent` means.
    pub parent: Option<String>,
}

impl Names {
    pub fn in_namespace(name: &str) -> Self {
        Self { namespace: name.to_owned(), ..Self::default() }
    }

    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    pub fn add_import(&mut self, alias: &str, full: String) {
        self.imports.insert(alias.to_ascii_lowercase(), full);
    }

    /// Whether the first word of `name` is an alias.
    pub fn is_imported(&self, name: &str) -> bool {
        self.imports.contains_key(&name.split('\\').next().unwrap_or(name).to_ascii_lowercase())
    }

    /// Takes in a `use` statement.
    pub fn import(&mut self, statement: Node<'_>) {
        for (_, alias, full) in imported_classes(statement) {
            self.add_import(alias, full);
        }
    }

    /// The full name of something that is declared here.
    pub fn declared(&self, name: &str) -> String {
        join(&self.namespace, name)
    }

    /// The full name of a class as code writes it. `static` stays, and so do `self` and `parent`
    /// where the file does not tell what they mean.
    pub fn class(&self, name: &str) -> String {
        if let Some(absolute) = name.strip_prefix('\\') {
            return absolute.to_owned();
        }
        let (first, rest) = name.split_once('\\').unwrap_or((name, ""));
        let first = first.to_ascii_lowercase();
        match (first.as_str(), rest) {
            ("static", "") => first,
            ("self", "") => self.class.clone().unwrap_or(first),
            ("parent", "") => self.parent.clone().unwrap_or(first),
            ("namespace", _) => self.declared(rest),
            _ => self.imports.get(&first).map_or_else(|| self.declared(name), |to| join(to, rest)),
        }
    }

    /// The same, where `static` is taken for `self`, and only if the file tells what is meant.
    pub fn known_class(&self, name: &str) -> Option<String> {
        match name.to_ascii_lowercase().as_str() {
            "self" | "static" | "$this" => self.class.clone(),
            "parent" => self.parent.clone(),
            _ => (!name.starts_with('$')).then(|| self.class(name)),
        }
    }

    /// The full name of a class in a doc comment, where many leave out the first backslash.
    pub fn documented_class(&self, name: &str) -> String {
        let vendor = self.namespace.split('\\').next().unwrap_or_default();
        let is_full = name.split_once('\\').is_some_and(|(first, _)| {
            !first.is_empty() && [vendor, "Magento"].contains(&first) && !self.is_imported(first)
        });
        if is_full { name.to_owned() } else { self.class(name) }
    }

    /// A declared type, with full class names and no spaces.
    pub fn hint(&self, node: Node<'_>) -> String {
        let is_mark = |c: char| "?|&()".contains(c);
        let mut hint = String::new();
        for part in node.text().split_inclusive(is_mark) {
            let word = part.trim_end_matches(is_mark);
            match word.trim() {
                "" => {}
                word => hint += &builtin(word).unwrap_or_else(|| self.class(word)),
            }
            hint += &part[word.len()..];
        }
        hint
    }
}

/// The clauses of a `use` statement, each with its alias and its full name. Functions and constants
/// are no classes, and are left out.
pub fn imported_classes(statement: Node<'_>) -> impl Iterator<Item = (Node<'_>, &str, String)> {
    let is_class = |node: Node<'_>| node.field(Field::Type).is_none();
    let group = statement.child(Kind::ImportGroup);
    let prefix = group.and(statement.child(Kind::Name)).map_or("", Node::text);
    let clauses = group.unwrap_or(statement).children().filter(|c| c.is(Kind::ImportClause));
    let of_classes = is_class(statement) && (group.is_some() || clauses.clone().all(is_class));
    clauses.filter(move |clause| of_classes && is_class(*clause)).filter_map(move |clause| {
        let name = clause.child(Kind::Name)?.text();
        let alias = clause.field(Field::Alias).map_or(short_name(name), Node::text);
        Some((clause, alias, join(prefix, name).trim_start_matches('\\').to_owned()))
    })
}

/// The word in lower case, if it is a type of PHP's own.
pub fn builtin(word: &str) -> Option<String> {
    const TYPES: [&str; 16] = [
        "array", "bool", "callable", "false", "float", "int", "iterable", "mixed", "never", "null",
        "object", "self", "static", "string", "true", "void",
    ];
    TYPES.iter().find(|known| known.eq_ignore_ascii_case(word)).map(|known| (*known).to_owned())
}

fn join(first: &str, second: &str) -> String {
    let separator = if first.is_empty() || second.is_empty() { "" } else { "\\" };
    [first, separator, second].concat()
}
