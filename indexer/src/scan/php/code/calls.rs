//! Records calls, and reads the closures and anonymous classes among them.

use magesnap_format::records::code::{Call, CallKind, Flags, Usage, Value, ValueId};
use magesnap_format::records::php::short_name;

use super::{Field, Kind, Node, Reader};
use crate::scan::php::members;

impl<'t> Reader<'t> {
    pub(super) fn method_call(&mut self, node: Node<'t>) -> ValueId {
        let (Some(object), Some(name)) = (node.first(), node.field(Field::Name)) else {
            return self.opaque(node);
        };
        let receiver = self.receiver(node);
        let object = object.unwrapped();
        let mut flags = Flags::default();
        if matches!(object.kind(), Kind::MethodCall | Kind::NullsafeCall | Kind::StaticCall) {
            flags = Flags::CHAINED;
        }
        if node.is(Kind::NullsafeCall) || self.frame.tested.contains(object.text()) {
            flags = flags | Flags::GUARDED;
        }
        let kind = match node.kind() {
            Kind::StaticCall if object.text().eq_ignore_ascii_case("parent") => CallKind::Parent,
            Kind::StaticCall => CallKind::Static,
            _ => CallKind::Method,
        };
        if !name.is(Kind::Name) {
            self.value(name, Usage::Other);
        }
        let written = if name.is(Kind::Name) { name.text() } else { "" };
        self.record(node, Call { flags, ..call(kind, written, receiver, name) })
    }

    pub(super) fn function_call(&mut self, node: Node<'t>) -> ValueId {
        let Some(function) = node.first() else { return ValueId::UNKNOWN };
        if !function.is(Kind::Name) {
            let callable = self.value(function, Usage::Other);
            return self.record(node, call(CallKind::Invoke, "__invoke", callable, node));
        }
        let name = short_name(function.text());
        if matches!(name, "isset" | "empty" | "count") || name.starts_with("is_") {
            self.arguments(node);
            return ValueId::UNKNOWN;
        }
        self.record(node, call(CallKind::Function, name, ValueId::UNKNOWN, node))
    }

    pub(super) fn creation(&mut self, node: Node<'t>) -> ValueId {
        if let Some(class) = node.child(Kind::AnonymousClass) {
            return self.anonymous_object(class);
        }
        let class = self.receiver(node);
        let offset = node.first().map(|class| class.bytes().start as u32);
        self.record(node, Call { offset, ..call(CallKind::New, "__construct", class, node) })
    }

    /// What stands before `->` or `::`, or after `new`.
    pub(super) fn receiver(&mut self, node: Node<'t>) -> ValueId {
        self.class_or_value(node.first())
    }

    pub(super) fn class_or_value(&mut self, node: Option<Node<'t>>) -> ValueId {
        match node {
            Some(name) if name.is(Kind::Name) => {
                self.pool.add(Value::Class(self.names.class(name.text())))
            }
            _ => self.value_of(node, Usage::Other),
        }
    }

    fn record(&mut self, node: Node<'t>, call: Call) -> ValueId {
        let arguments = self.arguments(node);
        let calls = &mut self.frame.body.calls;
        calls.push(Call {
            arguments,
            flags: call.flags | self.frame.flags | argument_flags(node),
            ..call
        });
        self.pool.add(Value::Result(calls.len() as u32 - 1))
    }

    fn arguments(&mut self, call: Node<'t>) -> Vec<ValueId> {
        call.arguments().map(|argument| self.value(argument, Usage::Argument)).collect()
    }

    /// A closure's calls count for the body around it.
    pub(super) fn closure(&mut self, node: Node<'t>) -> ValueId {
        let start = self.frame.locals.mark();
        for (parameter, name) in members::parameters(node, &self.names)
            .iter()
            .zip(members::parameter_nodes(node).filter_map(members::parameter_name))
        {
            let typed = |hint: &str| Value::Typed(ValueId::UNKNOWN, hint.to_owned());
            let value = self.pool.add(parameter.best_hint().map_or(Value::Unknown, typed));
            self.frame.locals.set(name, value);
        }
        if let Some(body) = node.field(Field::Body) {
            self.flagged(Flags::IN_CLOSURE | Flags::CONDITIONAL, |reader| reader.statement(body));
        }
        self.frame.locals.undo(start);
        ValueId::UNKNOWN
    }

    /// Its methods are read as closures whose `$this` has the types that the class names.
    fn anonymous_object(&mut self, class: Node<'t>) -> ValueId {
        self.arguments(class);
        let clauses = class.children().filter(|c| c.is(Kind::Extends) || c.is(Kind::Implements));
        let supertypes: Vec<_> =
            clauses.flat_map(Node::children).map(|name| self.names.class(name.text())).collect();
        let object = self.pool.add(Value::Typed(ValueId::UNKNOWN, supertypes.join("&")));
        let start = self.frame.locals.mark();
        self.frame.locals.set("this", object);
        self.inside(None, |reader| {
            reader.names.parent = class.child(Kind::Extends).and(supertypes.into_iter().next());
            let members = class.field(Field::Body).into_iter().flat_map(Node::children);
            for method in members.filter(|member| member.is(Kind::Method)) {
                reader.closure(method);
            }
        });
        self.frame.locals.undo(start);
        object
    }
}

fn call(kind: CallKind, name: &str, receiver: ValueId, at: Node<'_>) -> Call {
    let (arguments, flags) = Default::default();
    let offset = Some(at.bytes().start as u32);
    Call { kind, name: name.to_owned(), receiver, arguments, line: at.line(), flags, offset }
}

fn argument_flags(call: Node<'_>) -> Flags {
    let arguments = call.child(Kind::Arguments).into_iter().flat_map(Node::children);
    arguments.fold(Flags::default(), |flags, argument| match argument {
        _ if argument.is(Kind::Placeholder) => flags | Flags::CALLABLE,
        _ if argument.child(Kind::Spread).is_some() => flags | Flags::SPREAD,
        _ if argument.field(Field::Name).is_some() => flags | Flags::NAMED_ARGUMENTS,
        _ => flags,
    })
}
