//! Tags, `declare`, `namespace` and `use`.

use foldhash::HashMap;

use super::Faults;
use crate::scan::php::names::{Names, builtin, imported_classes};
use crate::scan::php::syntax::{Field, Kind, Node};
use crate::scan::php::tokens::{TokenKind, Tokens};

impl Faults {
    pub(super) fn header(&mut self, root: Node<'_>, tokens: &Tokens<'_>) {
        let output = tokens.aside.iter().find(|token| {
            let is_swallowed = match token.text.trim_start_matches('\r').split_once('\n') {
                Some((line, "")) if token.start == 0 => line.starts_with("#!"),
                Some((line, "")) => line.is_empty(),
                _ => token.text.is_empty(),
            };
            token.kind == TokenKind::Markup && !is_swallowed
        });
        let (mut has_code, mut has_namespace) = (false, false);
        for statement in root.children() {
            let is_late = has_code || output.is_some_and(|it| it.start < statement.bytes().start);
            match statement.kind() {
                Kind::Declare if is_late && is_strict_types(statement) => self.add(
                    statement,
                    "nothing may come before `declare(strict_types)`, not even a blank line before `<?php`",
                ),
                Kind::Namespace if is_late && !has_namespace => self.add(
                    statement,
                    "only `declare` may come before `namespace`, not even a blank line before `<?php`",
                ),
                _ => {}
            }
            has_namespace |= statement.is(Kind::Namespace);
            has_code |= !matches!(statement.kind(), Kind::Declare | Kind::Empty);
        }
        self.names(root.children().flat_map(|statement| {
            let body = statement.field(Field::Body).filter(|_| statement.is(Kind::Namespace));
            std::iter::once(statement).chain(body.into_iter().flat_map(Node::children))
        }));
    }

    /// Mirrors `zend_compile_use` and the start of `zend_compile_class_decl`.
    fn names<'t>(&mut self, statements: impl Iterator<Item = Node<'t>>) {
        let mut names = Names::default();
        // The full names, by the short names in lower case.
        let (mut imported, mut declared) = <(HashMap<_, String>, HashMap<_, String>)>::default();
        let is_other = |known: Option<&String>, full: &str| {
            known.is_some_and(|known| !known.eq_ignore_ascii_case(full))
        };
        for statement in statements {
            match statement.kind() {
                Kind::Namespace => {
                    names = Names::in_namespace(statement.name());
                    (imported, declared) = Default::default();
                }
                Kind::Import => {
                    for (clause, alias, full) in imported_classes(statement) {
                        let key = alias.to_ascii_lowercase();
                        let is_idle = names.namespace().is_empty()
                            && !full.contains('\\')
                            && clause.field(Field::Alias).is_none();
                        if is_reserved(alias) {
                            self.add(
                                clause,
                                format!("`{alias}` is reserved, and cannot name a class"),
                            );
                        } else if is_other(declared.get(&key), &full) || imported.contains_key(&key)
                        {
                            self.add(clause, format!("the name `{alias}` is already in use"));
                        } else if is_idle {
                            self.add(clause, format!("`use {alias}` has no effect outside a namespace, which PHP warns of"));
                        }
                        imported.insert(key, full);
                    }
                }
                Kind::Class | Kind::Interface | Kind::Trait | Kind::Enum => {
                    let Some(node) = statement.field(Field::Name) else { continue };
                    let name = node.text();
                    let (key, full) = (name.to_ascii_lowercase(), names.declared(name));
                    if is_reserved(name) {
                        self.add(node, format!("`{name}` is reserved, and cannot name a class"));
                    } else if is_other(imported.get(&key), &full) {
                        self.add(node, format!("the name `{name}` is already in use by an import"));
                    } else if declared.insert(key, full).is_some() {
                        self.add(node, format!("`{name}` is declared twice"));
                    }
                }
                _ => {}
            }
        }
    }

    /// The grammar takes `?>` with its markup, and some blank characters, for a comment.
    pub(super) fn tags(&mut self, tokens: &Tokens<'_>) {
        const BLANKS: [char; 4] = ['\u{a0}', '\u{200b}', '\u{2060}', '\u{feff}'];
        let mut open = Vec::new();
        for (position, token) in tokens.code.iter().enumerate() {
            let (before, next) = (tokens.before(position, 1), tokens.at(position + 1));
            let is_unexpected = match token.text {
                _ if token.kind == TokenKind::StringPart => false,
                "(" | "[" | "#[" | "{" => {
                    open.push(token.text);
                    false
                }
                ")" | "]" | "}" => {
                    open.pop();
                    false
                }
                "?>" => {
                    let is_operator = before.text.ends_with([',', '.', '=', '?', '!', '&', '|'])
                        && !before.text.starts_with(|c: char| c.is_ascii_digit())
                        || matches!(before.text, "->" | "::" | "=>");
                    let is_in_number = tokens.before(position, 2).text.parse::<u64>().is_ok();
                    open.last().is_some_and(|it| *it != "{")
                        || before.kind == TokenKind::Other && is_operator && !is_in_number
                }
                "<?=" => next.text == ";" || next.is_any(&["echo", "if", "foreach"]),
                _ if token.is("__halt_compiler") => return,
                // The grammar allows spaces inside a name.
                _ if token.is_name() && token.text.starts_with('\\') => {
                    before.is_name() && before.text.contains('\\')
                }
                _ => token.is_name() && token.text.starts_with(BLANKS),
            };
            if is_unexpected {
                let found = if token.text == "<?=" { next } else { *token };
                let message = format!("syntax error, unexpected `{}`", found.text.escape_debug());
                self.add_at(found.line, found.bytes(), message);
            }
        }
    }
}

pub(super) fn is_strict_types(declare: Node<'_>) -> bool {
    declare.text().split(')').next().is_some_and(|head| head.contains("strict_types"))
}

fn is_reserved(name: &str) -> bool {
    builtin(name).is_some() || name.eq_ignore_ascii_case("parent")
}
