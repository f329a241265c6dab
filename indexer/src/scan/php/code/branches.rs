//! Conditions and loops: what they test, and what the variables hold after them.

use itertools::Itertools;
use magesnap_format::records::code::{Flags, Usage, Value, ValueId};

use super::locals::Assigned;
use super::{Field, Kind, Node, Reader};

/// A condition, and whether it came out true.
type Outcome<'t> = (Node<'t>, bool);

impl<'t> Reader<'t> {
    /// An `if` with its other clauses.
    pub(super) fn choice(&mut self, statement: Node<'t>) {
        let others = statement.children().filter(|clause| clause.role() == Field::Alternative);
        let (mut taken, mut has_else, mut all_leave) = (Vec::new(), false, true);
        let outer = self.frame.flags;
        for clause in std::iter::once(statement).chain(others) {
            let condition = clause.field(Field::Condition);
            match condition {
                Some(condition) => _ = self.decision(condition),
                None => has_else = true,
            }
            let Some(body) = clause.field(Field::Body) else { continue };
            let ((), assigned) = self.branch(condition.map(|c| (c, true)), |r| r.statement(body));
            let exit = exit_of(body);
            if !matches!(exit, Some(Kind::Return | Kind::Throw)) {
                taken.push(assigned);
            }
            all_leave &= exit.is_some();
            if let Some(condition) = condition.filter(|_| all_leave) {
                self.narrow((condition, false));
            }
            self.frame.flags = outer | Flags::CONDITIONAL;
        }
        self.frame.flags = outer;
        taken.extend((!has_else).then(Assigned::default));
        self.join(&taken);
    }

    pub(super) fn conditional(&mut self, node: Node<'t>, usage: Usage) -> ValueId {
        let Some(condition) = node.field(Field::Condition) else { return ValueId::UNKNOWN };
        let tested = self.decision(condition);
        let values = [(Field::Body, true), (Field::Alternative, false)].map(|(field, truth)| {
            let Some(value) = node.field(field) else { return tested };
            self.optional(Some((condition, truth)), |reader| reader.value(value, usage))
        });
        self.pool.either(values)
    }

    /// `&&`, `||` and `??`, whose right side runs if the left one comes out as `truth`.
    pub(super) fn short_circuit(&mut self, node: Node<'t>, truth: bool) -> [ValueId; 2] {
        let (Some(left), Some(right)) = (node.field(Field::Left), node.field(Field::Right)) else {
            return Default::default();
        };
        let first = self.value(left, Usage::Other);
        self.note_tested(left);
        [first, self.optional(Some((left, truth)), |reader| reader.value(right, Usage::Other))]
    }

    /// A case of a `switch`, or an arm of a `match` with its value.
    pub(super) fn case(&mut self, node: Node<'t>) -> ValueId {
        let mut parts = node.children();
        if let Some(labels) = node.is(Kind::Case).then(|| parts.next()).flatten() {
            self.frame.body.complexity += 1;
            self.value(labels, Usage::Compared);
        }
        self.optional(None, |reader| match node.field(Field::Result) {
            Some(result) => reader.value(result, Usage::Other),
            None => {
                parts.for_each(|statement| reader.statement(statement));
                ValueId::UNKNOWN
            }
        })
    }

    pub(super) fn catch(&mut self, clause: Node<'t>) {
        self.frame.body.complexity += 1;
        let hint = clause.field(Field::Type).map(|hint| self.names.hint(hint)).unwrap_or_default();
        for class in hint.split('|') {
            let class = self.pool.add(Value::Class(class.to_owned()));
            self.mention(class, clause, Usage::Caught);
        }
        if let Some(name) = clause.field(Field::Name).and_then(Node::variable) {
            let caught = self.pool.add(Value::Typed(ValueId::UNKNOWN, hint));
            self.frame.locals.set(name, caught);
        }
        if let Some(body) = clause.field(Field::Body) {
            self.flagged(Flags::IN_CATCH, |r| r.optional(None, |r| r.statement(body)));
        }
    }

    pub(super) fn repetition(&mut self, node: Node<'t>) {
        self.frame.body.complexity += 1;
        let mut parts = node.children().peekable();
        let is_foreach = node.is(Kind::Foreach);
        let start = parts.next_if(|part| is_foreach || part.role() == Field::Initializer);
        let list = start.map_or(ValueId::UNKNOWN, |start| self.value(start, Usage::Other));
        self.forget_changes_in(node);
        let round = |reader: &mut Self| {
            if let Some(target) = parts.next_if(|_| is_foreach) {
                let element = reader.element(list, ValueId::UNKNOWN);
                reader.assign(target, element);
            }
            for part in parts {
                reader.statement(part);
                if part.role() == Field::Condition {
                    reader.note_tested(part);
                }
            }
        };
        self.flagged(Flags::IN_LOOP, |reader| reader.optional(None, round));
    }

    /// A later round of a loop finds in a variable what an earlier one left there.
    fn forget_changes_in(&mut self, repetition: Node<'t>) {
        let changes = repetition.descendants().filter(|node| {
            matches!(node.kind(), Kind::Assignment | Kind::Update | Kind::Increment)
        });
        for name in changes.filter_map(|change| change.first()?.variable()) {
            if let Some(value) = self.frame.locals.get(name) {
                let value = self.pool.either([value, ValueId::UNKNOWN]);
                self.frame.locals.set(name, value);
            }
        }
    }

    fn decision(&mut self, condition: Node<'t>) -> ValueId {
        self.frame.body.complexity += 1;
        let value = self.value(condition, Usage::Other);
        self.note_tested(condition);
        value
    }

    /// Reads code that may or may not run.
    fn optional<T>(&mut self, after: Option<Outcome<'t>>, read: impl FnOnce(&mut Self) -> T) -> T {
        let (result, assigned) = self.branch(after, read);
        self.join(&[Assigned::default(), assigned]);
        result
    }

    /// Reads a branch, and takes its assignments back.
    fn branch<T>(
        &mut self,
        after: Option<Outcome<'t>>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> (T, Assigned<'t>) {
        let start = self.frame.locals.mark();
        after.into_iter().for_each(|outcome| self.narrow(outcome));
        let narrowed = self.frame.locals.mark();
        let result = self.flagged(Flags::CONDITIONAL, read);
        let assigned = self.frame.locals.assigned_since(narrowed);
        self.frame.locals.undo(start);
        (result, assigned)
    }

    /// Continues after exactly one of `branches` has run.
    fn join(&mut self, branches: &[Assigned<'t>]) {
        for &name in branches.iter().flat_map(Assigned::keys).unique() {
            let before = self.frame.locals.get(name);
            let values = branches.iter().filter_map(|one| one.get(name).copied().or(before));
            let value = self.pool.either(values);
            self.frame.locals.set(name, value);
        }
    }

    /// Gives variables the classes that an outcome proves.
    fn narrow(&mut self, (condition, truth): Outcome<'t>) {
        let condition = condition.unwrapped();
        let operands = condition.children().filter(|operand| !operand.is(Kind::Token));
        match (condition.operator().to_ascii_lowercase().as_str(), truth) {
            ("!", _) => operands.for_each(|operand| self.narrow((operand, !truth))),
            ("&&" | "and", true) | ("||" | "or", false) => {
                operands.for_each(|operand| self.narrow((operand, truth)));
            }
            ("instanceof", true) => {
                if let Some((variable, class)) = operands.collect_tuple()
                    && let Some(name) = variable.variable()
                    && class.is(Kind::Name)
                {
                    self.give_hint(name, self.names.class(class.text()));
                }
            }
            _ => {}
        }
    }

    /// Notes the expressions that a condition looks at, for [`Flags::GUARDED`].
    fn note_tested(&mut self, condition: Node<'t>) {
        let condition = condition.unwrapped();
        match condition.kind() {
            // The left side of a logical operator is noted when the operator is read.
            Kind::Binary if matches!(condition.operator(), "&&" | "||") => {
                condition.field(Field::Right).into_iter().for_each(|part| self.note_tested(part));
            }
            Kind::Binary | Kind::Unary | Kind::Assignment | Kind::Cast => {
                condition.children().for_each(|part| self.note_tested(part));
            }
            Kind::FunctionCall => condition.arguments().for_each(|part| self.note_tested(part)),
            Kind::Token => {}
            _ => _ = self.frame.tested.insert(condition.text()),
        }
    }
}

/// The kind of the last statement, if it keeps the code after the block from running.
fn exit_of(body: Node<'_>) -> Option<Kind> {
    match body.kind() {
        Kind::Block | Kind::Statement => exit_of(body.children().last()?),
        kind @ (Kind::Return | Kind::Throw | Kind::Jump) => Some(kind),
        _ => None,
    }
}
