//! One walk over a script, for its outline and all that it names.

use foldhash::{HashMap, HashSet};
use magesnap_format::records::code::GAP;
use magesnap_format::records::facts::{Facts, Section};
use magesnap_format::records::phrase::{Phrase, PhraseKind};
use magesnap_format::records::script::{Use, UseKind, Word, holds_template, is_id};

use super::syntax::{Node, Part};

/// Functions below this depth are callbacks, which would only blur the outline.
const OUTLINE_DEPTH: usize = 2;
const MAX_WORD: usize = 200;
/// A script with more words is a table of data.
const MAX_WORDS: usize = 600;
const TRANSLATORS: [&str; 5] = ["$t", "$tr", "$.mage.__", "jQuery.mage.__", "Translator.translate"];
const VERBS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

pub fn read(root: Node<'_>, facts: &mut Facts) {
    let mut reader = Reader {
        facts,
        dependencies: HashMap::default(),
        words: HashSet::default(),
        open_sections: Vec::new(),
        calls_rest: ["createUrl", "V1"].iter().any(|sign| root.text().contains(sign)),
    };
    root.walk(|node, ancestors| reader.visit(node, ancestors));
}

struct Reader<'t, 'f> {
    facts: &'f mut Facts,
    /// The id that each variable is bound to. Scripts hardly ever shadow these.
    dependencies: HashMap<&'t str, String>,
    words: HashSet<String>,
    /// The depth in the tree and the name of each function around the node.
    open_sections: Vec<(usize, String)>,
    calls_rest: bool,
}

impl<'t> Reader<'t, '_> {
    fn visit(&mut self, node: Node<'t>, ancestors: &[Node<'t>]) {
        while self.open_sections.pop_if(|(depth, _)| *depth >= ancestors.len()).is_some() {}
        match node.kind() {
            "call_expression" => self.call(node),
            "pair" => self.binding(node, "key", "value", ancestors),
            "assignment_expression" => self.binding(node, "left", "right", ancestors),
            "variable_declarator" => self.binding(node, "name", "value", ancestors),
            "function_declaration" | "class_declaration" | "method_definition" => {
                if let Some(name) = node.field("name").and_then(Node::name) {
                    self.open_section(name, node, ancestors.len());
                }
            }
            "return_statement" => {
                if let Some((_, function)) = self.open_sections.last()
                    && holds_template(function)
                    && let Some(value) = node.children().pop()
                {
                    self.template(function.clone(), value);
                }
            }
            "string" => {
                self.word(node.string().unwrap_or_default(), node);
                self.url(node, ancestors);
            }
            "template_string" | "binary_expression" => self.url(node, ancestors),
            "property_identifier" if node.text().trim_matches('_').contains('_') => {
                self.word(node.text().to_owned(), node);
            }
            _ => {}
        }
    }

    fn call(&mut self, call: Node<'t>) {
        let Some(callee) = call.field("function") else { return };
        let (owner, method) = match callee.field("object").zip(callee.field("property")) {
            Some((object, property)) => (object.text(), Some(property.text())),
            None => (callee.text(), None),
        };
        // A chain's owner is all the text before it, which is too long to hash at every link.
        let dependency = (owner.len() < MAX_WORD).then(|| self.dependencies.get(owner));
        let dependency = dependency.flatten().cloned();
        let first_string = || call.arguments().first().and_then(|first| first.string());
        let line = callee.lines().end;
        match (owner, method) {
            ("define", None) => self.load(UseKind::Define, call),
            ("require" | "requirejs", None) | ("window", Some("require")) => {
                self.load(UseKind::Require, call);
            }
            _ if TRANSLATORS.contains(&callee.text())
                || method == Some("__")
                || method.is_none() && dependency.as_deref() == Some("mage/translate") =>
            {
                let phrase = first_string().map(|text| Phrase::new(PhraseKind::Script, text, line));
                self.facts.phrases.extend(phrase);
            }
            ("$" | "jQuery", Some("widget")) => self.add(UseKind::Widget, first_string(), line),
            (_, Some("mage")) => self.add(UseKind::MageInit, first_string(), line),
            // An id without a folder is a library such as jQuery, whose calls tell nothing.
            _ => self.facts.uses.extend(dependency.filter(|id| id.contains('/')).map(|id| Use {
                member: method.map(str::to_owned),
                ..Use::new(UseKind::Call, id, line)
            })),
        }
    }

    /// `define('name', [ids], factory)`, `require([ids], callback)` or `require('id')`.
    fn load(&mut self, kind: UseKind, call: Node<'t>) {
        let arguments = call.arguments();
        let first = arguments.first().and_then(|first| first.string());
        self.add(if kind == UseKind::Define { UseKind::Name } else { kind }, first, call.line());
        let Some(ids) = arguments.iter().find(|argument| argument.kind() == "array") else {
            return;
        };
        let factory = arguments.iter().find(|argument| argument.is_function());
        let parameters = factory.and_then(|factory| factory.field("parameters"));
        let mut parameters = parameters.map(Node::children).unwrap_or_default().into_iter();
        for node in ids.children() {
            let id = node.string();
            self.dependencies.extend(parameters.next().map(Node::text).zip(id.clone()));
            self.add(kind, id, node.line());
        }
    }

    /// A property or a variable that is given a value.
    fn binding(&mut self, node: Node<'t>, target: &str, value: &str, ancestors: &[Node<'t>]) {
        let Some((target, value)) = node.field(target).zip(node.field(value)) else { return };
        let Some(name) = target.name() else { return };
        let is_property = node.kind() == "pair";
        match name.as_str() {
            _ if value.is_function() => self.open_section(name, node, ancestors.len()),
            _ if value.field("function").is_some_and(|callee| callee.text() == "require") => {
                let id = value.arguments().first().and_then(|first| first.string());
                self.dependencies.extend(id.map(|id| (target.text(), id)));
            }
            "component" if is_property => {
                self.add(UseKind::Component, value.string().filter(|id| is_id(id)), value.line());
            }
            "type" | "method" if is_property && self.calls_rest => {
                let verb = value.string().map(|text| text.to_ascii_uppercase());
                self.add(UseKind::Verb, verb.filter(|verb| VERBS.contains(&&**verb)), value.line());
            }
            _ if !holds_template(&name) => {}
            _ if value.kind() == "object" && name.ends_with('s') => {
                for inner in value.children().into_iter().filter_map(|pair| pair.field("value")) {
                    self.template(name.clone(), inner);
                }
            }
            _ => self.template(name, value),
        }
    }

    fn template(&mut self, holder: String, value: Node<'t>) {
        let is_path = |id: &String| is_id(id) && id.contains('/') && !id.starts_with(['.', '/']);
        self.facts.uses.extend(value.string().filter(is_path).map(|id| Use {
            member: Some(holder),
            ..Use::new(UseKind::Template, id, value.line())
        }));
    }

    fn url(&mut self, node: Node<'t>, ancestors: &[Node<'t>]) {
        if !self.calls_rest || ancestors.last().is_some_and(|parent| parent.is_sum()) {
            return;
        }
        let text = |part| if let Part::Text(text) = part { text } else { GAP.to_owned() };
        let whole: String = node.parts().into_iter().map(text).collect();
        let path = whole.find("V1/").map_or(&*whole, |at| &whole[at..]);
        let is_path = path.starts_with("V1/")
            || path.strip_prefix('/').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        if is_path && !path.contains(char::is_whitespace) {
            let path = format!("/{}", path.trim_start_matches('/'));
            self.add(UseKind::Url, Some(path), node.line());
        }
    }

    fn word(&mut self, text: String, node: Node<'t>) {
        let fits = (3..=MAX_WORD).contains(&text.len()) && self.words.len() < MAX_WORDS;
        if fits && is_id(&text) && self.words.insert(text.clone()) {
            self.facts.words.push(Word { text, line: node.line() });
        }
    }

    fn open_section(&mut self, name: String, node: Node<'t>, depth: usize) {
        if self.open_sections.len() < OUTLINE_DEPTH {
            self.facts.outline.push(Section { name: name.clone(), lines: node.lines() });
        }
        self.open_sections.push((depth, name));
    }

    fn add(&mut self, kind: UseKind, name: Option<String>, line: u32) {
        let name = name.filter(|name| !name.is_empty());
        self.facts.uses.extend(name.map(|name| Use::new(kind, name, line)));
    }
}
