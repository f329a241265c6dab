//! Reads what bodies do, by running through each once with symbolic values.

mod branches;
mod calls;
mod expressions;
mod locals;
pub mod pool;
#[cfg(test)]
mod tests;
mod variables;

use foldhash::{HashMap, HashSet};
use magesnap_format::records::code::{Body, Code, Flags, Usage, Value, ValueId};
use magesnap_format::records::php::{Symbols, Type};
use magesnap_format::records::place::Lines;

use super::members;
use super::names::Names;
use super::syntax::{Field, Kind, Node};
use locals::Locals;
use pool::Pool;

/// `last_names` tells what names mean at the end of the file.
pub fn read<'t>(root: Node<'t>, symbols: &'t Symbols, last_names: &'t Names) -> Code {
    let lines = Lines { start: 1, end: root.last_line() };
    let mut reader = Reader {
        symbols,
        last_names,
        names: Names::default(),
        pool: Pool::default(),
        bodies: Vec::new(),
        frame: Frame::new(Body { lines, ..Body::default() }, 0),
    };
    reader.statements(root);
    let script = reader.frame.body;
    if !script.calls.is_empty() || !script.mentions.is_empty() {
        reader.bodies.push(script);
    }
    reader.pool.finish(reader.bodies)
}

struct Reader<'t> {
    symbols: &'t Symbols,
    last_names: &'t Names,
    names: Names,
    pool: Pool,
    bodies: Vec<Body>,
    frame: Frame<'t>,
}

/// The body that is being read.
struct Frame<'t> {
    body: Body,
    locals: Locals<'t>,
    returned: Vec<ValueId>,
    /// What holds for every call at this point.
    flags: Flags,
    /// The source of each expression that a condition has tested.
    tested: HashSet<&'t str>,
    /// The `@var` hints that wait for an assignment, by variable.
    announced: HashMap<&'t str, String>,
    /// The comments before this byte have been read.
    comments_read: usize,
}

impl Frame<'_> {
    fn new(body: Body, start: usize) -> Self {
        Self {
            body: Body { complexity: 1, ..body },
            locals: Locals::default(),
            returned: Vec::new(),
            flags: Flags::default(),
            tested: HashSet::default(),
            announced: HashMap::default(),
            comments_read: start,
        }
    }
}

impl<'t> Reader<'t> {
    fn statements(&mut self, parent: Node<'t>) {
        parent.children().for_each(|child| self.statement(child));
    }

    fn statement(&mut self, node: Node<'t>) {
        let annotated = self.read_annotations(node);
        match node.kind() {
            Kind::Namespace => {
                self.names = Names::in_namespace(node.name());
                self.statements(node);
            }
            Kind::Import => self.names.import(node),
            Kind::Class | Kind::Interface | Kind::Trait | Kind::Enum => self.declaration(node),
            Kind::Method => self.stray_method(node),
            Kind::Function => self.function(node),
            Kind::Block | Kind::Try | Kind::Switch | Kind::Declare | Kind::Error | Kind::Other => {
                self.statements(node)
            }
            Kind::Return => self.returns(node),
            Kind::If => self.choice(node),
            Kind::Loop | Kind::Foreach => self.repetition(node),
            Kind::Case | Kind::DefaultCase => _ = self.case(node),
            Kind::Catch => self.catch(node),
            Kind::Unset => node.children().for_each(|target| self.unset(target)),
            _ => _ = self.value(node, Usage::Other),
        }
        for name in annotated {
            self.frame.announced.remove(name);
        }
    }

    fn returns(&mut self, statement: Node<'t>) {
        let value = match statement.first() {
            Some(value) => self.value(value, Usage::Other),
            None => self.pool.add(Value::Null),
        };
        if !self.frame.flags.has(Flags::IN_CLOSURE) {
            self.frame.returned.push(value);
        }
    }

    fn declaration(&mut self, node: Node<'t>) {
        let name = self.names.declared(node.name());
        let declared = self.symbols.types.iter().find(|declared| declared.name == name);
        let members = node.field(Field::Body).into_iter().flat_map(Node::children);
        self.inside(declared, |reader| members.for_each(|member| reader.member(member)));
        self.frame.comments_read = node.bytes().end;
    }

    /// A method that a syntax error has parted from its class.
    fn stray_method(&mut self, node: Node<'t>) {
        let declared = self.symbols.types.iter().find(|one| one.lines.contains(node.line()));
        self.inside(declared, |reader| reader.function(node));
    }

    fn inside(&mut self, declared: Option<&Type>, read: impl FnOnce(&mut Self)) {
        let outer = (self.names.class.take(), self.names.parent.take());
        self.names.class = declared.map(|declared| declared.name.clone());
        self.names.parent = declared.and_then(|declared| declared.parent.clone());
        read(self);
        (self.names.class, self.names.parent) = outer;
    }

    fn member(&mut self, node: Node<'t>) {
        match (node.kind(), node.child(Kind::Hooks)) {
            (Kind::Method, _) => self.function(node),
            (Kind::Error, _) => node.children().for_each(|member| self.member(member)),
            (Kind::Properties, Some(hooks)) => {
                let name = node.child(Kind::Property).and_then(Node::first).unwrap_or(hooks);
                self.body(node, name, |reader| {
                    let bodies = hooks.children().filter_map(|hook| hook.field(Field::Body));
                    bodies.for_each(|body| reader.statement(body));
                });
            }
            _ => {}
        }
    }

    fn function(&mut self, node: Node<'t>) {
        let (Some(name), Some(block)) = (node.field(Field::Name), node.field(Field::Body)) else {
            return;
        };
        self.body(node, name, |reader| {
            let variables: HashSet<_> = block.descendants().filter_map(Node::variable).collect();
            for (position, parameter) in (0..).zip(members::parameter_nodes(node)) {
                let Some(name) = members::parameter_name(parameter) else { continue };
                if let Some(default) = parameter.field(Field::Default) {
                    reader.value(default, Usage::Other);
                }
                let value = reader.pool.add(Value::Parameter(position));
                reader.frame.locals.set(name, value);
                if !variables.contains(name) {
                    reader.frame.body.unused_parameters.push(position);
                }
            }
            reader.statements(block);
        });
    }

    fn body(&mut self, declaration: Node<'t>, name: Node<'t>, read: impl FnOnce(&mut Self)) {
        let body = Body {
            class: self.pool.add(self.names.class.clone().map_or(Value::Unknown, Value::Class)),
            name: name.text().to_owned(),
            lines: Lines { start: name.line(), end: declaration.last_line() },
            ..Body::default()
        };
        let outer = std::mem::replace(&mut self.frame, Frame::new(body, name.bytes().start));
        read(self);
        let frame = std::mem::replace(&mut self.frame, outer);
        self.bodies.push(Body { returns: self.pool.either(frame.returned), ..frame.body });
        self.frame.comments_read = declaration.bytes().end;
    }

    /// Runs `read` with more flags on its calls.
    fn flagged<T>(&mut self, flags: Flags, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.flags;
        self.frame.flags = outer | flags;
        let result = read(self);
        self.frame.flags = outer;
        result
    }
}
