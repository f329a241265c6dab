//! Finds every name that a PHP file spells.
//!
//! It reads tokens and not the tree, so it sees all of a test, whose bodies are not parsed, and of
//! a file that is half typed.

mod comments;
mod imports;
mod objects;
mod strings;

use foldhash::HashMap;
use magesnap_format::records::spelling::{NameKind, NameRole, Spellings};

use super::names::{Names, builtin};
use super::tokens::{Token, TokenKind, Tokens};
use crate::scan::spellings::Speller;

const MODIFIERS: [&str; 8] =
    ["public", "protected", "private", "static", "final", "abstract", "readonly", "var"];

pub fn read<'t>(text: &'t str, tokens: &Tokens<'t>, is_test: bool) -> Spellings {
    Speller::collect(text, |speller| {
        let mut reader = Reader {
            speller,
            tokens,
            is_test,
            names: Names::default(),
            position: 0,
            group: Group::default(),
            outer: Vec::new(),
            held: HashMap::default(),
            classes: Vec::new(),
            aside: &tokens.aside,
        };
        while reader.position < tokens.code.len() {
            reader.token();
            reader.position += 1;
        }
        reader.read_aside(text.len());
    })
}

struct Reader<'a, 't> {
    speller: &'a mut Speller<'t>,
    tokens: &'a Tokens<'t>,
    is_test: bool,
    names: Names,
    /// Of the token that is being read.
    position: usize,
    group: Group<'t>,
    outer: Vec<Group<'t>>,
    /// The classes of the objects that a test has put in variables and properties.
    held: HashMap<&'t str, String>,
    /// Each type of the namespace, with the byte at which it ends.
    classes: Vec<(usize, Enclosing)>,
    /// The comments and the markup that are not read yet.
    aside: &'a [Token<'t>],
}

/// What `self` and `parent` mean.
type Enclosing = (Option<String>, Option<String>);

/// What lies between two brackets, or in the file outside all.
#[derive(Default)]
struct Group<'t> {
    /// The position of the opening bracket.
    start: usize,
    commas: usize,
    /// The function or method that is given these arguments.
    callee: Token<'t>,
    /// What a bare name is at this point. In an expression it is no class.
    role: Option<NameRole>,
    /// What it is at the start of each member, parameter or attribute.
    first_role: Option<NameRole>,
    /// The type whose head is being read.
    opening: Option<Enclosing>,
    /// In the body of a type, what was meant outside it.
    enclosing: Option<Enclosing>,
    statement: objects::Statement<'t>,
}

impl<'t> Reader<'_, 't> {
    fn ahead(&self, steps: usize) -> Token<'t> {
        self.tokens.at(self.position + steps)
    }

    fn behind(&self, steps: usize) -> Token<'t> {
        self.tokens.before(self.position, steps)
    }

    fn token(&mut self) {
        let token = self.ahead(0);
        match (token.kind, token.text) {
            (TokenKind::Name, _) => self.name(token),
            (TokenKind::String | TokenKind::StringPart, _) => self.string(token),
            (_, "(" | "[" | "#[" | "{") => self.open(token.text),
            (_, ")" | "]" | "}") => self.close(token),
            (_, "=" | "=>") => {
                self.group.role = None;
                self.note_assignment();
            }
            (_, ",") => {
                self.group.commas += 1;
                self.group.role = self.group.role.or(self.group.first_role);
            }
            (_, ";" | "?>") => {
                self.group.role = self.group.first_role;
                self.end_statement();
            }
            _ => {}
        }
    }

    fn open(&mut self, bracket: &str) {
        let mut group = Group { start: self.position, ..Group::default() };
        group.first_role = match (bracket, self.group.role) {
            ("#[", _) => Some(NameRole::Attribute),
            ("(", role @ Some(NameRole::Hint | NameRole::Catch)) => role,
            ("{", Some(NameRole::TraitUse)) => Some(NameRole::Callback),
            ("{", _) if self.group.opening.is_some() => Some(NameRole::Hint),
            _ => None,
        };
        group.role = group.first_role;
        if bracket == "(" {
            group.callee = self.behind(1);
        } else if bracket == "{" {
            self.group.role = self.group.first_role;
            self.end_statement();
            group.enclosing = self.group.opening.take().map(|inner| self.enter(inner));
        }
        self.outer.push(std::mem::replace(&mut self.group, group));
    }

    fn close(&mut self, bracket: Token<'t>) {
        // A bracket that is left open must not keep a brace from closing its block.
        while bracket.text == "}" || self.tokens.at(self.group.start).text != "{" {
            let Some(outer) = self.outer.pop() else { return };
            let closed = std::mem::replace(&mut self.group, outer);
            if let Some(outer) = closed.enclosing {
                let inner = self.enter(outer);
                self.classes.push((bracket.start, inner));
            }
            if bracket.text != "}" || self.tokens.at(closed.start).text == "{" {
                return;
            }
        }
    }

    /// Gives what was meant before.
    fn enter(&mut self, (class, parent): Enclosing) -> Enclosing {
        let class = std::mem::replace(&mut self.names.class, class);
        (class, std::mem::replace(&mut self.names.parent, parent))
    }

    fn name(&mut self, name: Token<'t>) {
        let (before, next) = (self.behind(1), self.ahead(1));
        let in_type = self.group.enclosing.is_some();
        match (before.text, next.text) {
            ("->", "(") => self.call(name),
            ("->", _) | ("(" | ",", ":") => {}
            ("::", _) => self.static_member(name),
            (_, "::") if self.ahead(2).is("class") => self.class(name, NameRole::ClassName),
            (_, "::") => self.class(name, NameRole::Scope),
            (_, "=") if in_type && self.group.role == Some(NameRole::Hint) => {
                self.declare_member(name, NameKind::Constant);
            }
            _ if self.keyword(name) => {}
            _ => match self.group.role {
                // In the braces after `use Trait`, a method is given another name.
                Some(NameRole::Callback) if next.is("as") => {
                    self.speller.member(name.text, NameKind::Method, NameRole::Callback, None);
                }
                Some(NameRole::Callback) if next.text == ";" && !name.is_any(&MODIFIERS) => {
                    self.declare_member(name, NameKind::Method);
                }
                Some(NameRole::Callback) | None => {}
                Some(NameRole::Hint) if name.is_any(&MODIFIERS) || name.text == "set" => {}
                Some(role) => self.class(name, role),
            },
        }
    }

    /// Reads a keyword that tells what the names after it are, if `word` is one.
    fn keyword(&mut self, word: Token<'t>) -> bool {
        let next = self.ahead(1);
        let in_type = self.group.enclosing.is_some();
        if word.is_any(&["function", "fn"]) {
            self.function();
        } else if word.is_any(&["new", "instanceof"]) {
            if next.is_name() && !next.is_any(&["class", "readonly"]) {
                self.position += 1;
                self.class(next, if word.is("new") { NameRole::New } else { NameRole::Instanceof });
            }
        } else if word.is_any(&["class", "interface", "trait"])
            || word.is("enum")
                && next.is_name()
                && self.group.role.is_none()
                && !next.is_any(&["as", "instanceof"])
        {
            self.declare_type();
        } else if word.is("extends") {
            self.group.role = Some(NameRole::Extends);
            if let Some((_, parent)) = &mut self.group.opening {
                *parent = Some(self.names.class(next.text));
            }
        } else if word.is("implements") {
            self.group.role = Some(NameRole::Implements);
        } else if word.is("catch") {
            self.group.role = Some(NameRole::Catch);
        } else if word.is("insteadof") || word.is("use") && in_type {
            self.group.role = Some(NameRole::TraitUse);
        } else if word.is("use") {
            if next.is_name() {
                self.import();
            }
        } else if word.is("namespace") {
            self.namespace();
        } else if word.is("case") && in_type {
            self.position += usize::from(next.is_name());
            self.declare_member(next, NameKind::Constant);
        } else {
            return word.is("const");
        }
        true
    }

    fn function(&mut self) {
        self.group.role = Some(NameRole::Hint);
        self.position += usize::from(self.ahead(1).text == "&");
        let name = self.ahead(1);
        self.position += usize::from(name.is_name());
        if self.group.enclosing.is_some() {
            self.declare_member(name, NameKind::Method);
            self.forget_variables();
        }
    }

    fn declare_type(&mut self) {
        let name = self.ahead(1);
        let is_named = name.is_name() && !name.is_any(&["extends", "implements"]);
        let class = is_named.then(|| self.names.declared(name.text));
        if let Some(class) = class.clone() {
            self.position += 1;
            self.speller.resolved(name.text, NameKind::Class, NameRole::Declaration, class);
        }
        self.group.opening = Some((class, None));
    }

    fn declare_member(&mut self, name: Token<'t>, kind: NameKind) {
        if name.is_name() {
            self.speller.member(name.text, kind, NameRole::Declaration, self.names.class.clone());
        }
    }

    fn class(&mut self, name: Token<'t>, role: NameRole) {
        if builtin(name.text).is_none() && !name.is("parent") {
            self.speller.resolved(name.text, NameKind::Class, role, self.names.class(name.text));
        }
        if role == NameRole::New {
            self.note_new(name);
        }
    }

    fn static_member(&mut self, name: Token<'t>) {
        let (kind, role) = match (self.ahead(1).text, self.group.role) {
            ("(", _) => (NameKind::Method, NameRole::Call),
            (_, Some(NameRole::Callback)) => (NameKind::Method, NameRole::Callback),
            _ if name.is("class") => return,
            _ => (NameKind::Constant, NameRole::Read),
        };
        let is_plain = !matches!(self.behind(3).text, "->" | "::");
        let owner = self.class_meant_by(self.behind(2)).filter(|_| is_plain);
        self.speller.member(name.text, kind, role, owner);
    }

    /// The class that a name or `$this` stands for.
    fn class_meant_by(&self, token: Token<'t>) -> Option<String> {
        (token.is_name() || token.text == "$this").then(|| self.names.known_class(token.text))?
    }
}
