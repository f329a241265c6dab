//! Works out the value of a `requirejs-config.js`, which is a program.
//!
//! Literals, variables, assignments and `push` are followed. Anything else that could change the
//! configuration is a doubt, and what a branch sets is marked as conditional.

use foldhash::HashSet;
use magesnap_format::records::script::{Configuration, Data, Doubt, Literal};

use super::syntax::{Node, Part};
use super::variables::{self, Variables};

const MAX_DEPTH: usize = 32;
/// A few lines could otherwise double a value until it fills the memory.
const MAX_COPIED_BYTES: usize = 4 << 20;

/// Mirrors `Framework\RequireJs\Config`, which adds `require.config(config)` after the file.
pub fn evaluate(root: Node<'_>) -> Configuration {
    let mut run = Run::default();
    run.execute(root, 0);
    let config = run.variables.get(&["config".to_owned()]).cloned();
    run.result.objects.extend(config);
    run.result.doubts.sort();
    run.result.doubts.dedup_by_key(|(line, _)| *line);
    run.result
}

#[derive(Default)]
struct Run {
    variables: Variables,
    /// The variables whose objects have a second name, through which a change would be missed.
    shared: HashSet<String>,
    /// How many branches are open.
    branches: usize,
    copied_bytes: usize,
    result: Configuration,
}

impl Run {
    fn execute(&mut self, node: Node<'_>, depth: usize) {
        let node = node.unwrapped();
        match node.kind() {
            _ if depth > MAX_DEPTH => self.doubt(node, Doubt::Changed),
            "program"
            | "statement_block"
            | "expression_statement"
            | "sequence_expression"
            | "variable_declaration"
            | "lexical_declaration"
            | "else_clause"
            | "ERROR" => {
                node.children().into_iter().for_each(|child| self.execute(child, depth + 1));
            }
            "variable_declarator" => self.assign(node, "name", "value", depth),
            "assignment_expression" => self.assign(node, "left", "right", depth),
            "call_expression" => self.call(node, depth),
            "if_statement" | "try_statement" | "catch_clause" | "finally_clause" => {
                self.branches += 1;
                for part in ["consequence", "alternative", "body", "handler", "finalizer"] {
                    node.field(part).into_iter().for_each(|part| self.execute(part, depth + 1));
                }
                self.branches -= 1;
            }
            _ => self.pass_over(node),
        }
    }

    fn assign(&mut self, node: Node<'_>, target: &str, value: &str, depth: usize) {
        let Some((target, source)) = node.field(target).zip(node.field(value)) else { return };
        let Some(path) = self.path(target, depth) else { return self.pass_over(target) };
        if path.len() > 1 && !self.variables.holds_object(&path[0]) {
            return self.pass_over(node);
        }
        let was_shared = path.len() > 1 && self.shared.contains(&path[0]);
        let shared_before = self.shared.len();
        let value = Literal { line: target.line(), ..self.stored(source, depth) };
        if path.len() == 1 && path[0] != "config" && self.shared.len() > shared_before {
            self.shared.insert(path[0].clone());
        }
        if !self.variables.set(&path, value) || was_shared {
            self.doubt(node, Doubt::Changed);
        }
    }

    fn call(&mut self, call: Node<'_>, depth: usize) {
        let Some(callee) = call.field("function").map(Node::unwrapped) else { return };
        if callee.is_function() {
            return callee.field("body").into_iter().for_each(|body| self.execute(body, depth + 1));
        }
        let path = self.path(callee, depth).unwrap_or_default();
        let arguments = |run: &mut Self| -> Vec<Literal> {
            call.arguments().into_iter().map(|argument| run.stored(argument, depth)).collect()
        };
        match &path[..] {
            [owner, method] if method == "config" && owner.starts_with("require") => {
                let objects = arguments(self);
                self.result.objects.extend(objects);
            }
            [list @ .., method] if method == "push" && self.variables.get(list).is_some() => {
                let values = arguments(self);
                if !self.variables.push(list, values) || self.shared.contains(&list[0]) {
                    self.doubt(call, Doubt::Changed);
                }
            }
            _ => self.pass_over(call),
        }
    }

    /// Code that is not followed matters only if it names one of the file's objects.
    fn pass_over(&mut self, node: Node<'_>) {
        let mut names_object = false;
        node.walk(|inner, _| {
            names_object |=
                inner.kind() == "identifier" && self.variables.holds_object(inner.text());
        });
        if names_object {
            self.doubt(node, Doubt::Changed);
        }
    }

    /// A value that a statement keeps.
    fn stored(&mut self, node: Node<'_>, depth: usize) -> Literal {
        let mut value = self.value(node, depth);
        if self.branches > 0 {
            variables::make_conditional(&mut value);
            self.doubt(node, Doubt::Conditional);
        }
        value
    }

    fn value(&mut self, node: Node<'_>, depth: usize) -> Literal {
        let data = self.data(node.unwrapped(), depth + 1).unwrap_or_else(|| {
            self.doubt(node, Doubt::Computed);
            Data::Unknown
        });
        Literal::new(data, node.line())
    }

    fn data(&mut self, node: Node<'_>, depth: usize) -> Option<Data> {
        Some(match node.kind() {
            _ if depth > MAX_DEPTH => return None,
            "true" | "false" => Data::Bool(node.kind() == "true"),
            "null" | "undefined" => Data::Null,
            "number" => Data::Number,
            "unary_expression" if matches!(node.text(), "!0" | "!1") => {
                Data::Bool(node.text() == "!0")
            }
            "array" => {
                Data::List(node.children().into_iter().map(|it| self.value(it, depth)).collect())
            }
            "object" => self.object(node, depth),
            "identifier"
            | "shorthand_property_identifier"
            | "member_expression"
            | "subscript_expression" => return self.copy(node, depth),
            _ if node.is_function() => Data::Function,
            "string" | "template_string" => Data::Text(self.text(node, depth)?),
            _ if node.is_sum() => Data::Text(self.text(node, depth)?),
            _ => return None,
        })
    }

    fn object(&mut self, node: Node<'_>, depth: usize) -> Data {
        let mut fields = Vec::new();
        for member in node.children() {
            let field = match member.kind() {
                "pair" => {
                    member.field("key").zip(member.field("value")).and_then(|(key, value)| {
                        Some((self.key(key, depth)?, self.value(value, depth).data))
                    })
                }
                "method_definition" => {
                    member.field("name").and_then(Node::name).map(|name| (name, Data::Function))
                }
                "shorthand_property_identifier" => {
                    Some((member.text().to_owned(), self.value(member, depth).data))
                }
                _ => None,
            };
            match field {
                Some((key, data)) => {
                    variables::set_field(&mut fields, key, Literal::new(data, member.line()));
                }
                None => self.doubt(member, Doubt::Computed),
            }
        }
        Data::Object(fields)
    }

    fn key(&mut self, key: Node<'_>, depth: usize) -> Option<String> {
        match key.kind() {
            "computed_property_name" => self.text(key.children().pop()?, depth),
            _ => key.name(),
        }
    }

    fn text(&mut self, node: Node<'_>, depth: usize) -> Option<String> {
        let text = |part| match part {
            Part::Text(text) => Some(text),
            Part::Value(value) => match self.data(value.unwrapped(), depth + 1)? {
                Data::Text(text) => Some(text),
                _ => None,
            },
        };
        node.parts().into_iter().map(text).collect()
    }

    fn copy(&mut self, node: Node<'_>, depth: usize) -> Option<Data> {
        let path = self.path(node, depth)?;
        let value = self.variables.get(&path)?;
        let is_scalar = !variables::is_object(value);
        if self.copied_bytes > MAX_COPIED_BYTES || is_scalar && value.is_conditional {
            return None;
        }
        self.copied_bytes += variables::weight(value, 0)?;
        if !is_scalar {
            self.shared.insert(path[0].clone());
        }
        Some(value.data.clone())
    }

    /// A variable and the keys below it, as in `config.map['*']`.
    fn path(&mut self, node: Node<'_>, depth: usize) -> Option<Vec<String>> {
        let key = match node.kind() {
            _ if depth > MAX_DEPTH => return None,
            "identifier" | "shorthand_property_identifier" => {
                return Some(vec![node.text().to_owned()]);
            }
            "member_expression" => node.name()?,
            "subscript_expression" => self.text(node.field("index")?, depth)?,
            _ => return None,
        };
        let mut path = self.path(node.field("object")?, depth + 1)?;
        path.push(key);
        Some(path)
    }

    fn doubt(&mut self, node: Node<'_>, doubt: Doubt) {
        self.result.doubts.push((node.line(), doubt));
    }
}
