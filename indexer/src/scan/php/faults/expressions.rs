//! Statements and expressions.

use super::header::is_strict_types;
use super::{Around, Faults};
use crate::scan::php::syntax::{Field, Kind, Node};

/// The keywords that the grammar takes for constants where they do not belong.
const KEYWORDS: [&str; 17] = [
    "case",
    "catch",
    "class",
    "const",
    "else",
    "elseif",
    "enddeclare",
    "endfor",
    "endforeach",
    "endif",
    "endswitch",
    "endwhile",
    "private",
    "protected",
    "public",
    "return",
    "use",
];

impl Faults {
    pub(super) fn expression(&mut self, node: Node<'_>, around: Around) {
        self.keyword(node);
        match node.kind() {
            Kind::Hint if matches!(node.role(), Field::Type | Field::ReturnType) => self.hint(node),
            Kind::Jump => self.jump(node, around),
            Kind::Declare
                if is_strict_types(node) && node.children().any(|it| !it.is(Kind::Empty)) =>
            {
                self.add(node, "syntax error, `declare(strict_types)` must end in `;`");
            }
            Kind::Assignment | Kind::Update | Kind::Increment => {
                let target = node.children().find(|it| !it.is(Kind::Token));
                target.into_iter().for_each(|it| self.written(it, node.is(Kind::Assignment)));
            }
            Kind::Unset => node.children().for_each(|target| self.written(target, true)),
            Kind::Foreach => {
                let target = node.children().nth(1);
                let pair = target.filter(|it| it.is(Kind::Pair));
                let parts = pair.into_iter().flat_map(Node::children);
                parts
                    .chain(target.filter(|_| pair.is_none()))
                    .for_each(|it| self.written(it, true));
            }
            Kind::Conditional => {
                let is_short = |it: Node<'_>| it.field(Field::Body).is_none();
                let mut sides = [Field::Condition, Field::Alternative].into_iter();
                let inner =
                    sides.find_map(|it| node.field(it).filter(|it| it.is(Kind::Conditional)));
                if inner.is_some_and(|inner| !is_short(inner) || !is_short(node)) {
                    self.add(node, "nested ternaries need parentheses");
                }
            }
            Kind::Switch => {
                let cases = node.field(Field::Body).into_iter().flat_map(Node::children);
                if let Some(second) = cases.filter(|it| it.is(Kind::DefaultCase)).nth(1) {
                    self.add(second, "a switch can have only one default");
                }
            }
            Kind::Arguments => {
                let is_named = |it: &Node<'_>| it.field(Field::Name).is_some();
                let is_spread = |it: &Node<'_>| it.child(Kind::Spread).is_some();
                let mut later = node.children().skip_while(|it| !is_named(it) && !is_spread(it));
                if let Some(plain) = later.find(|it| !is_named(it) && !is_spread(it)) {
                    self.add(plain, "a positional argument cannot follow a named or unpacked one");
                }
            }
            Kind::FunctionCall if node.first().is_some_and(|it| it.text() == "isset") => {
                if let Some(value) = node.arguments().find(|it| is_call(*it) || is_value(*it)) {
                    self.add(
                        value,
                        "`isset` takes a variable, and not the result of an expression",
                    );
                }
            }
            Kind::StaticCall
                if around.lacks_parent
                    && node.first().is_some_and(|it| it.text().eq_ignore_ascii_case("parent")) =>
            {
                self.add(node, "`parent` is used in a class that extends nothing");
            }
            _ => {}
        }
    }

    /// Finds the `endif` or the `else:` of a template whose `if` lacks its colon or its tag.
    fn keyword(&mut self, node: Node<'_>) {
        let Some(first) = node.first().filter(|it| it.is(Kind::Name)) else { return };
        let starts_with_value = match node.kind() {
            Kind::Statement
            | Kind::ArrayItem
            | Kind::ClassConstant
            | Kind::FunctionCall
            | Kind::Return => true,
            // A label.
            Kind::Other => node.text().ends_with(':'),
            _ => false,
        };
        if starts_with_value && KEYWORDS.iter().any(|it| first.text().eq_ignore_ascii_case(it)) {
            self.add(first, format!("syntax error, unexpected `{}`", first.text()));
        }
    }

    /// Mirrors `zend_compile_break_continue`.
    fn jump(&mut self, node: Node<'_>, around: Around) {
        let starts_with =
            |letter| node.text().starts_with([letter, char::to_ascii_uppercase(&letter)]);
        let levels = node.first().map_or(Ok(1), |it| it.unwrapped().text().parse::<usize>());
        let Some(levels) = levels.ok().filter(|_| !starts_with('e')) else { return };
        self.first_of(node, [
            (levels == 0 || levels > around.loops, "there is no loop or switch for this statement to leave"),
            (levels == 1 && around.in_switch && starts_with('c'), "`continue` aims at a switch, which PHP warns of: write `continue 2` or `break`"),
        ]);
    }

    /// Mirrors `zend_ensure_writable_variable`.
    fn written(&mut self, target: Node<'_>, is_replaced: bool) {
        self.first_of(
            target,
            [
                (
                    is_call(target) || is_value(target),
                    "only a variable, a property or an element can be written to",
                ),
                (is_replaced && target.text() == "$this", "`$this` cannot be written to"),
            ],
        );
    }

    /// Mirrors `zend_is_allowed_in_const_expr`. PHP 8.5 allows closures.
    pub(super) fn constant_expression(&mut self, node: Node<'_>, allows_new: bool) {
        let is_closure = node.is(Kind::Closure)
            || node.child(Kind::Arguments).is_some_and(|it| it.child(Kind::Placeholder).is_some());
        if is_closure {
            return;
        }
        if is_call(node) || node.is(Kind::Variable) || node.is(Kind::New) && !allows_new {
            return self.add(node, "a constant or a default cannot be computed at run time");
        }
        node.children().for_each(|child| self.constant_expression(child, allows_new));
    }
}

fn is_call(node: Node<'_>) -> bool {
    use Kind::*;
    matches!(node.kind(), MethodCall | NullsafeCall | StaticCall | FunctionCall)
}

fn is_value(node: Node<'_>) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        Name | Assignment | ClassConstant | Binary | Unary | SingleQuoted | Integer | New
    )
}
