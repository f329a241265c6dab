//! A class, an interface, a trait or an enum, and the keywords of its members.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::php::Modifiers;

use super::Faults;
use crate::scan::php::members::{self, parameter_nodes};
use crate::scan::php::syntax::{Field, Kind, Node};

/// PHP's magic methods, with the number of their parameters and the only type that they may return.
const MAGIC: [(&str, Option<usize>, Option<&str>); 15] = [
    ("__construct", None, Some("")),
    ("__destruct", Some(0), Some("")),
    ("__clone", Some(0), Some("void")),
    ("__get", Some(1), None),
    ("__set", Some(2), Some("void")),
    ("__isset", Some(1), None),
    ("__unset", Some(1), Some("void")),
    ("__call", Some(2), None),
    ("__toString", Some(0), Some("string")),
    ("__debugInfo", Some(0), None),
    ("__serialize", Some(0), Some("array")),
    ("__unserialize", Some(1), Some("void")),
    ("__invoke", None, None),
    ("__sleep", Some(0), Some("array")),
    ("__wakeup", Some(0), Some("void")),
];

impl Faults {
    pub(super) fn declaration(&mut self, owner: Node<'_>) {
        let words = self.keywords(owner, owner.bytes().start);
        let name = owner.field(Field::Name).unwrap_or(owner);
        let listed = |clause| owner.child(clause).into_iter().flat_map(Node::children);
        let interfaces = if owner.is(Kind::Interface) { Kind::Extends } else { Kind::Implements };
        let is_odd = |it: &str| !["abstract", "final", "readonly"].contains(&&*it.to_lowercase());
        self.first_of(
            name,
            [
                (
                    owner.modifiers_since(owner.bytes().start).any(is_odd) && owner.is(Kind::Class),
                    "a class takes only `abstract`, `final` and `readonly`",
                ),
                (
                    !owner.is(Kind::Interface) && listed(Kind::Extends).count() > 1,
                    "a class can extend only one class",
                ),
                (!listed(interfaces).map(Node::text).all_unique(), "an interface is listed twice"),
            ],
        );
        let mut seen = HashSet::default();
        let mut declare = |faults: &mut Self, kind: &'static str, name: Option<Node<'_>>| {
            let Some(name) = name.map(Node::unwrapped) else { return };
            let text = name.text();
            let key = if kind == "method" { text.to_ascii_lowercase() } else { text.to_owned() };
            if !seen.insert((kind, key)) {
                faults.add(name, format!("the {kind} `{text}` is declared twice"));
            }
        };
        for member in owner.field(Field::Body).into_iter().flat_map(Node::children) {
            let own = self.keywords(member, member.bytes().start);
            match member.kind() {
                Kind::Method => {
                    declare(self, "method", member.field(Field::Name));
                    self.method(member, own, owner, words);
                    let mut start = member.field(Field::Name).map_or(0, |it| it.bytes().end);
                    for parameter in parameter_nodes(member) {
                        if parameter.modifiers_since(start).next().is_some() {
                            declare(self, "property", parameter.field(Field::Name));
                            let own = self.keywords(parameter, start);
                            self.property(parameter, parameter, own, words);
                        }
                        start = parameter.bytes().end;
                    }
                }
                Kind::Properties => {
                    let is_plain = member.child(Kind::Hooks).is_none();
                    self.first_of(
                        member,
                        [
                            (
                                is_plain && owner.is(Kind::Interface),
                                "an interface cannot have a property",
                            ),
                            (
                                is_plain && own.has(Modifiers::ABSTRACT),
                                "a property cannot be abstract",
                            ),
                        ],
                    );
                    for element in member.children().filter(|it| it.is(Kind::Property)) {
                        declare(self, "property", element.field(Field::Name));
                        self.property(member, element, own, words);
                    }
                }
                Kind::Constants => {
                    let barred = [Modifiers::STATIC, Modifiers::ABSTRACT, Modifiers::READONLY];
                    self.first_of(
                        member,
                        [
                            (
                                barred.iter().any(|it| own.has(*it)),
                                "a constant takes only a visibility and `final`",
                            ),
                            (
                                owner.is(Kind::Interface) && !own.is_public(),
                                "the constants of an interface must be public",
                            ),
                            (
                                own.has(Modifiers::PRIVATE) && own.has(Modifiers::FINAL),
                                "a private constant cannot be final",
                            ),
                        ],
                    );
                    for constant in member.children().filter(|it| it.is(Kind::Constant)) {
                        declare(self, "constant", constant.first());
                        self.constant_expression(constant, false);
                    }
                }
                Kind::EnumCase => {
                    declare(self, "constant", member.field(Field::Name));
                    let is_backed = owner.child(Kind::Hint).is_some();
                    if is_backed != member.field(Field::Value).is_some() {
                        self.add(member, "a case has a value exactly if its enum has a type");
                    }
                }
                Kind::TraitUse if owner.is(Kind::Interface) => {
                    self.add(member, "an interface cannot use a trait");
                }
                _ => {}
            }
        }
    }

    /// Mirrors `zend_add_member_modifier`.
    fn keywords(&mut self, node: Node<'_>, start: usize) -> Modifiers {
        let kinds = node.modifiers_since(start).map(|word| match &*word.to_ascii_lowercase() {
            "public" | "protected" | "private" => "visibility".to_owned(),
            other => other.to_owned(),
        });
        let words = members::keywords(node.modifiers_since(start));
        self.first_of(
            node,
            [
                (!{ kinds }.all_unique(), "a modifier or a visibility is given twice"),
                (
                    words.has(Modifiers::ABSTRACT) && words.has(Modifiers::FINAL),
                    "nothing can be both abstract and final",
                ),
            ],
        );
        words
    }

    /// Mirrors `zend_begin_method_decl` and `zend_check_magic_method_implementation`.
    fn method(&mut self, node: Node<'_>, own: Modifiers, owner: Node<'_>, words: Modifiers) {
        let Some(name) = node.field(Field::Name) else { return };
        let is_named = |it: &str| name.text().eq_ignore_ascii_case(it);
        let (in_interface, in_trait) = (owner.is(Kind::Interface), owner.is(Kind::Trait));
        let (is_abstract, is_final) = (own.has(Modifiers::ABSTRACT), own.has(Modifiers::FINAL));
        let (is_private, has_body) =
            (own.has(Modifiers::PRIVATE), node.field(Field::Body).is_some());
        let promotes = parameter_nodes(node).any(|it| it.child(Kind::Modifier).is_some());
        self.first_of(
            name,
            [
                (own.has(Modifiers::READONLY), "a method cannot be readonly"),
                (in_interface && has_body, "a method of an interface cannot have a body"),
                (in_interface && !own.is_public(), "the methods of an interface must be public"),
                (
                    in_interface && (is_abstract || is_final),
                    "a method of an interface cannot be abstract or final",
                ),
                (is_abstract && has_body, "an abstract method cannot have a body"),
                (is_abstract && is_private && !in_trait, "an abstract method cannot be private"),
                (
                    is_abstract && !in_trait && !words.has(Modifiers::ABSTRACT),
                    "an abstract method needs an abstract class",
                ),
                (
                    !is_abstract && !in_interface && !has_body,
                    "a method that is not abstract needs a body",
                ),
                (
                    is_private && is_final && !is_named("__construct"),
                    "a private method is final, which PHP warns of",
                ),
                (
                    promotes && !(has_body && is_named("__construct")),
                    "only a constructor with a body can promote a parameter",
                ),
            ],
        );
        let Some((_, count, allowed)) = MAGIC.into_iter().find(|(it, ..)| is_named(it)) else {
            return;
        };
        let returns = node.field(Field::ReturnType).map(|it| it.text().to_ascii_lowercase());
        let may_hide = ["__construct", "__destruct", "__clone"];
        let is_wrong = |(returns, allowed): (String, &str)| {
            returns != allowed && (allowed.is_empty() || returns != "never")
        };
        self.first_of(
            name,
            [
                (
                    owner.is(Kind::Enum) && !is_named("__call") && !is_named("__invoke"),
                    "an enum cannot have this magic method",
                ),
                (own.has(Modifiers::STATIC), "this magic method cannot be static"),
                (
                    count.is_some_and(|it| it != parameter_nodes(node).count()),
                    "this magic method takes another number of parameters",
                ),
                (
                    returns.zip(allowed).is_some_and(is_wrong),
                    "this magic method cannot have that return type",
                ),
                (
                    !own.is_public() && !may_hide.iter().any(|it| is_named(it)),
                    "a magic method is not public, which PHP warns of",
                ),
            ],
        );
    }

    /// Mirrors `zend_compile_prop_decl`. A promoted parameter is both `declaration` and `element`.
    fn property(
        &mut self,
        declaration: Node<'_>,
        element: Node<'_>,
        own: Modifiers,
        class: Modifiers,
    ) {
        let hint = declaration.field(Field::Type);
        let default = element.field(Field::Default).filter(|_| element.is(Kind::Property));
        let is_readonly = own.has(Modifiers::READONLY) || class.has(Modifiers::READONLY);
        let is_barred = |word: &str| {
            ["callable", "void", "never"].iter().any(|it| word.trim().eq_ignore_ascii_case(it))
        };
        self.first_of(
            element,
            [
                (is_readonly && hint.is_none(), "a readonly property needs a type"),
                (is_readonly && default.is_some(), "a readonly property cannot have a default"),
                (is_readonly && own.has(Modifiers::STATIC), "a readonly property cannot be static"),
                (
                    hint.is_some_and(|it| it.text().split(['?', '|']).any(is_barred)),
                    "a property cannot be of the type callable, void or never",
                ),
            ],
        );
        if let Some(default) = element.field(Field::Default) {
            self.default_value(hint, default, false);
        }
        default.into_iter().for_each(|it| self.constant_expression(it, false));
    }
}
