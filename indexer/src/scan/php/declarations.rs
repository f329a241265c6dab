//! Finds the types and functions of a file, in any namespace and under any condition.

use magesnap_format::records::php::{Condition, Symbols, Type, TypeKind};
use magesnap_format::records::place::Lines;

use super::doc::Doc;
use super::names::Names;
use super::syntax::{Field, Kind, Node};
use super::{conditions, members, properties};

/// Each declaration gets a copy of those around it.
const MAX_CONDITIONS: usize = 16;

/// Also gives what names mean at the end of the file.
pub fn read(root: Node<'_>) -> (Symbols, Names) {
    let mut reader = Reader::default();
    reader.visit(root);
    (reader.symbols, reader.names)
}

#[derive(Default)]
struct Reader {
    names: Names,
    symbols: Symbols,
    /// What holds where the code runs that is being read.
    conditions: Vec<Condition>,
}

impl Reader {
    fn visit(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Import => self.names.import(node),
            Kind::Class => self.declare(TypeKind::Class, node, node.children()),
            Kind::Interface => self.declare(TypeKind::Interface, node, node.children()),
            Kind::Trait => self.declare(TypeKind::Trait, node, node.children()),
            Kind::Enum => self.declare(TypeKind::Enum, node, node.children()),
            Kind::Function => self.symbols.functions.extend(members::method(node, &self.names)),
            Kind::If => self.visit_branches(node),
            kind => {
                if kind == Kind::FunctionCall {
                    self.symbols.aliases.extend(conditions::alias(
                        node,
                        &self.conditions,
                        &self.names,
                    ));
                }
                if kind == Kind::Namespace {
                    self.names = Names::in_namespace(node.name());
                }
                self.visit_children(node);
            }
        }
    }

    fn visit_branches(&mut self, statement: Node<'_>) {
        let outer = self.conditions.len();
        let others = statement.children().filter(|clause| clause.role() == Field::Alternative);
        for clause in std::iter::once(statement).chain(others.clone()) {
            let test = clause.field(Field::Condition);
            let before = self.conditions.len();
            self.assume(test, true);
            clause.field(Field::Body).into_iter().for_each(|body| self.visit(body));
            self.conditions.truncate(before);
            self.assume(test, false);
        }
        // After `if (...) { return; }` the test has failed.
        if others.count() > 0 || !conditions::returns(statement) {
            self.conditions.truncate(outer);
        }
    }

    fn assume(&mut self, test: Option<Node<'_>>, truth: bool) {
        self.conditions
            .extend(test.into_iter().flat_map(|it| conditions::implied(it, truth, &self.names)));
        self.conditions.truncate(MAX_CONDITIONS);
    }

    fn visit_children(&mut self, node: Node<'_>) {
        let mut children = node.children();
        while let Some(child) = children.next() {
            // A type that lacks its last brace lies in an error node, from its keyword on.
            match TypeKind::parse(child.text()).filter(|_| child.is(Kind::Token)) {
                Some(kind) => return self.declare(kind, child, children),
                None => self.visit(child),
            }
        }
    }

    fn declare<'t>(
        &mut self,
        kind: TypeKind,
        start: Node<'t>,
        parts: impl Iterator<Item = Node<'t>> + Clone,
    ) {
        let Some(name) = parts.clone().find(|part| part.is(Kind::Name)) else { return };
        let doc = Doc(start.doc_comment());
        let mut interfaces = self.classes_in(parts.clone(), Kind::Extends);
        let parent = if kind == TypeKind::Class { interfaces.pop() } else { None };
        interfaces.extend(self.classes_in(parts.clone(), Kind::Implements));

        let full_name = self.names.declared(name.text());
        (self.names.class, self.names.parent) = (Some(full_name.clone()), parent.clone());
        let members: Vec<_> = match parts.clone().find(|part| part.role() == Field::Body) {
            Some(body) => body.children().flat_map(recovered).collect(),
            None => parts.clone().flat_map(recovered).collect(),
        };
        let methods = members.iter().filter(|member| member.is(Kind::Method));
        let mut declared = Type {
            name: full_name,
            kind,
            modifiers: members::modifiers(start, doc),
            lines: Lines { start: name.line(), end: parts.last().unwrap_or(name).last_line() },
            summary: doc.summary(),
            parent,
            interfaces,
            traits: self.classes_in(members.iter().copied(), Kind::TraitUse),
            methods: methods.filter_map(|node| members::method(*node, &self.names)).collect(),
            properties: Vec::new(),
            constants: members::constants(&members, &self.names),
            magic_methods: doc.magic_methods(start.file(), start.line(), &self.names),
            assigned_properties: Vec::new(),
            name_span: name.name_span(),
            adaptations: members::adaptations(&members, &self.names),
            conditions: self.conditions.clone(),
        };
        properties::read(&mut declared, &members, &self.names);
        self.symbols.types.push(declared);
        (self.names.class, self.names.parent) = (None, None);
    }

    /// The classes that the clauses of one kind list.
    fn classes_in<'t>(&self, parts: impl Iterator<Item = Node<'t>>, clause: Kind) -> Vec<String> {
        let listed = parts.filter(|part| part.is(clause)).flat_map(Node::children);
        listed
            .filter(|name| name.is(Kind::Name))
            .map(|name| self.names.class(name.text()))
            .collect()
    }
}

/// A member, and the sound members inside it if it is an error node.
fn recovered(member: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::once(member).chain(member.children().take_while(move |_| member.is(Kind::Error)))
}
