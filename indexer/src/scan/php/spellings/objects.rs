//! Calls on objects. A test has no record of its receivers, so the objects and mocks that it makes
//! are followed here, from the assignment to the call.

use magesnap_format::records::spelling::{NameKind, NameRole};

use super::{Reader, Token, TokenKind};

/// They give an object or a mock of the class that is their first argument.
const MAKERS: [&str; 11] = [
    "create",
    "createConfiguredMock",
    "createMock",
    "createPartialMock",
    "createStub",
    "get",
    "getMock",
    "getMockBuilder",
    "getMockForAbstractClass",
    "getMockForTrait",
    "getObject",
];
/// How the methods of PHPUnit's `MockBuilder` start.
const BUILDING: [&str; 8] = [
    "addMethods",
    "disable",
    "disallowMocking",
    "enableOriginal",
    "getMock",
    "onlyMethods",
    "setConstructorArgs",
    "setMethods",
];

/// What is known of the statement that is being read.
#[derive(Default)]
pub struct Statement<'t> {
    /// The variable or property that it assigns.
    target: Option<&'t str>,
    /// The class of the object at the start of its latest chain of calls.
    pub subject: Option<String>,
    /// Whether that object is also the value of the chain.
    gives_subject: bool,
}

impl<'t> Reader<'_, 't> {
    /// `->name(`.
    pub(super) fn call(&mut self, name: Token<'t>) {
        let receiver = self.position.wrapping_sub(2 + usize::from(self.behind(2).text == "?"));
        let owner = self.class_of_object(receiver);
        self.speller.member(name.text, NameKind::Method, NameRole::Call, owner.clone());
        if !self.is_test {
            return;
        }
        let made = MAKERS.contains(&name.text).then(|| self.class_named_at(self.position + 2));
        let statement = &mut self.group.statement;
        if let Some((class, _)) = made.flatten() {
            (statement.subject, statement.gives_subject) = (Some(class), true);
        } else if self.tokens.at(receiver).text == ")" {
            statement.gives_subject &= BUILDING.iter().any(|start| name.text.starts_with(start));
        } else {
            (statement.subject, statement.gives_subject) = (owner, false);
        }
    }

    /// The class of the variable or own property whose last token is at `position`.
    pub(super) fn class_of_object(&self, position: usize) -> Option<String> {
        match self.holder_at(position)? {
            "$this" => self.names.class.clone(),
            holder => self.held.get(holder).cloned(),
        }
    }

    /// A variable with its `$`, or a property of `$this` without one.
    pub(super) fn holder_at(&self, position: usize) -> Option<&'t str> {
        let [last, mark, object] = [0, 1, 2].map(|steps| self.tokens.before(position, steps));
        let is_holder = match mark.text {
            "->" => last.is_name() && object.text == "$this",
            "::" => false,
            _ => last.kind == TokenKind::Variable,
        };
        is_holder.then_some(last.text)
    }

    pub(super) fn note_new(&mut self, class: Token<'t>) {
        if self.is_test {
            self.group.statement.subject = self.class_meant_by(class);
            self.group.statement.gives_subject = true;
        }
    }

    pub(super) fn note_assignment(&mut self) {
        if self.is_test && self.ahead(0).text == "=" && self.ahead(1).text != "=" {
            let target = self.holder_at(self.position.wrapping_sub(1));
            self.group.statement = Statement { target, ..Statement::default() };
        }
    }

    pub(super) fn end_statement(&mut self) {
        let Statement { target, subject, gives_subject } =
            std::mem::take(&mut self.group.statement);
        match (target, subject.filter(|_| gives_subject)) {
            (Some(target), Some(class)) => _ = self.held.insert(target, class),
            // A property that `tearDown` empties has its object again in the next test.
            (Some(target), None) if target.starts_with('$') => _ = self.held.remove(target),
            _ => {}
        }
    }

    pub(super) fn forget_variables(&mut self) {
        self.held.retain(|holder, _| !holder.starts_with('$'));
    }
}
