//! Reads one `schema.graphqls` as Magento does: a pattern cuts the definitions out of the text, and
//! only those reach a parser. So `extend type` is a plain type, and `type Cart{` is nothing.

use std::ops::Range;
use std::sync::LazyLock;

use apollo_parser::cst::CstNode;
use apollo_parser::{Parser, SyntaxKind as Kind, SyntaxNode};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::graphql::{GraphQlArgument, GraphQlField, GraphQlKind, GraphQlType};
use magesnap_format::records::place::Place;
use magesnap_format::rules::INVALID_GRAPHQL;
use regex::bytes::Regex;

use crate::scan::text::LineIndex;

const KEYWORD: &str = "(?:type|interface|union|enum|input)";
const NAME: &str = "[_A-Za-z][_0-9A-Za-z]+";

/// The pattern of `GraphQlReader::parseTypes`.
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i){KEYWORD}\s+{NAME}\s[^{{}}]*\{{[^}}]*\}}")));
/// What an author would take for the start of a definition.
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?m)^(?:extend\s+)?{KEYWORD}\s+\w+")));
/// Magento's interfaces have commas between them, which GraphQL no longer takes.
static INTERFACES: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"\simplements\s+{NAME}(?:,\s*{NAME})*")));
static EMPTY_BODY: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\s*\}"));

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("the pattern is valid")
}

#[derive(Default)]
pub struct Schema {
    pub types: Vec<GraphQlType>,
    pub findings: Vec<Finding>,
    /// The pieces that hold `union `, which the reader treats apart.
    pub unions: Vec<UnionCut>,
}

pub struct UnionCut {
    pub place: Place,
    /// The positions in [`Schema::types`] of the definitions that it holds.
    pub types: Range<usize>,
    /// If it has a blank line: whether a whole definition follows the last.
    pub splits_well: Option<bool>,
}

pub fn schema(path: &str, text: &str) -> Schema {
    let source = SchemaFile { path, lines: LineIndex::new(text) };
    let cuts: Vec<_> = DEFINITION.find_iter(text.as_bytes()).map(|cut| cut.range()).collect();
    let tree = Parser::new(&standard_graphql(text, &cuts)).parse();
    let mut schema = Schema::default();
    if let Some(error) = tree.errors().next() {
        let message = format!("Magento cannot read this schema: {}", error.message());
        schema.findings.push(Finding::error(INVALID_GRAPHQL, source.place(error.index()), message));
    }
    for opening in OPENING.find_iter(text.as_bytes()) {
        let cut = cuts.get(cuts.partition_point(|cut| cut.end < opening.end()));
        if cut.is_none_or(|cut| cut.start >= opening.end()) {
            let why = "it needs a space after its name and a `{…}` further on";
            schema.findings.push(ignored(
                &text[opening.range()],
                why,
                source.place(opening.start()),
            ));
        }
    }
    for declared in tree.document().syntax().children().filter_map(|node| source.definition(&node))
    {
        for earlier in schema.types.extract_if(.., |earlier| earlier.name == declared.name) {
            let why = "the file declares it again, and only the last one counts";
            schema
                .findings
                .extend(earlier.places.into_iter().map(|at| ignored(&earlier.name, why, at)));
        }
        schema.types.push(declared);
    }
    for cut in cuts.into_iter().filter(|cut| text[cut.clone()].contains("union ")) {
        let starts_before = |offset: usize| {
            let start = |it: &GraphQlType| Some(it.places.first()?.span?.start as usize);
            schema.types.partition_point(|it| start(it) < Some(offset))
        };
        let last_part = text[cut.clone()].rsplit_once("\n\n").map(|(_, last)| last);
        schema.unions.push(UnionCut {
            place: source.place(cut.start),
            types: starts_before(cut.start)..starts_before(cut.end),
            splits_well: last_part.map(|last| DEFINITION.is_match(last.as_bytes())),
        });
    }
    schema
}

fn ignored(what: &str, why: &str, place: Place) -> Finding {
    Finding::warning("ignored-graphql-type", place, format!("Magento ignores `{what}`: {why}"))
}

/// The `cuts` of `text` at their own offsets, with blanks between them and Magento's dialect undone.
fn standard_graphql(text: &str, cuts: &[Range<usize>]) -> String {
    let mut bytes = vec![b' '; text.len()];
    for cut in cuts {
        bytes[cut.clone()].copy_from_slice(&text.as_bytes()[cut.clone()]);
    }
    for list in INTERFACES.find_iter(text.as_bytes()) {
        bytes[list.range()]
            .iter_mut()
            .filter(|byte| **byte == b',')
            .for_each(|comma| *comma = b'&');
    }
    for body in EMPTY_BODY.find_iter(text.as_bytes()) {
        bytes[body.range()].fill(b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

struct SchemaFile<'a> {
    path: &'a str,
    lines: LineIndex,
}

impl SchemaFile<'_> {
    fn place(&self, offset: usize) -> Place {
        Place::new(self.path, self.lines.line(offset))
    }

    fn place_of(&self, node: &SyntaxNode) -> Option<Place> {
        let bytes = Range::<usize>::from(child(node, Kind::NAME)?.first_token()?.text_range());
        Some(self.place(bytes.start).with_span(Some(bytes.into())))
    }

    fn definition(&self, node: &SyntaxNode) -> Option<GraphQlType> {
        let kind = match node.kind() {
            Kind::OBJECT_TYPE_DEFINITION => GraphQlKind::Object,
            Kind::INTERFACE_TYPE_DEFINITION => GraphQlKind::Interface,
            Kind::INPUT_OBJECT_TYPE_DEFINITION => GraphQlKind::Input,
            Kind::ENUM_TYPE_DEFINITION => GraphQlKind::Enum,
            Kind::UNION_TYPE_DEFINITION => GraphQlKind::Union,
            _ => return None,
        };
        let mut interfaces: Vec<_> =
            list(node, Kind::IMPLEMENTS_INTERFACES).filter_map(|it| name(&it)).collect();
        let annotated = argument(node, "implements", "interfaces");
        interfaces.extend(
            annotated.iter().flat_map(SyntaxNode::descendants).filter_map(|it| string(&it)),
        );
        interfaces.retain(|_| kind == GraphQlKind::Object);
        let values =
            list(node, Kind::ENUM_VALUES_DEFINITION).filter_map(|it| child(&it, Kind::ENUM_VALUE));
        let fields =
            list(node, Kind::FIELDS_DEFINITION).chain(list(node, Kind::INPUT_FIELDS_DEFINITION));
        Some(GraphQlType {
            name: name(node)?,
            kind,
            description: text_argument(node, "doc", "description"),
            interfaces,
            members: values
                .chain(list(node, Kind::UNION_MEMBER_TYPES))
                .filter_map(|it| name(&it))
                .collect(),
            type_resolver: class_argument(node, "typeResolver", "class"),
            fields: without_repeats(fields.filter_map(|field| self.field(&field))),
            places: vec![self.place_of(node)?],
        })
    }

    fn field(&self, node: &SyntaxNode) -> Option<GraphQlField> {
        let is_output = node.kind() == Kind::FIELD_DEFINITION;
        let is_deprecated = directive(node, "deprecated").is_some();
        Some(GraphQlField {
            name: name(node)?,
            returns: type_of(node)?,
            arguments: list(node, Kind::ARGUMENTS_DEFINITION)
                .filter_map(|it| field_argument(&it))
                .collect(),
            resolver: class_argument(node, "resolver", "class").filter(|_| is_output),
            cache_identity: class_argument(node, "cache", "cacheIdentity"),
            cacheable: argument(node, "cache", "cacheable").map(|value| code(&value) != "false"),
            description: text_argument(node, "doc", "description"),
            deprecated: is_deprecated
                .then(|| text_argument(node, "deprecated", "reason").unwrap_or_default()),
            interface: None,
            place: self.place_of(node)?,
            ineffective: Vec::new(),
        })
    }
}

/// Of two fields with one name the later stays.
fn without_repeats(fields: impl Iterator<Item = GraphQlField>) -> Vec<GraphQlField> {
    let by_name: indexmap::IndexMap<_, _> =
        fields.map(|field| (field.name.clone(), field)).collect();
    by_name.into_values().collect()
}

fn field_argument(node: &SyntaxNode) -> Option<GraphQlArgument> {
    let default = list(node, Kind::DEFAULT_VALUE).next().map(|value| code(&value));
    Some(GraphQlArgument { name: name(node)?, takes: type_of(node)?, default })
}

fn child(node: &SyntaxNode, kind: Kind) -> Option<SyntaxNode> {
    node.children().find(|child| child.kind() == kind)
}

/// The children of the child of this kind.
fn list(node: &SyntaxNode, kind: Kind) -> impl Iterator<Item = SyntaxNode> + use<> {
    child(node, kind).into_iter().flat_map(|list| list.children())
}

fn name(node: &SyntaxNode) -> Option<String> {
    Some(code(&child(node, Kind::NAME)?))
}

/// The node's text without blanks and comments.
fn code(node: &SyntaxNode) -> String {
    let tokens = node.descendants_with_tokens().filter_map(|element| element.into_token());
    let tokens =
        tokens.filter(|it| ![Kind::WHITESPACE, Kind::COMMENT, Kind::COMMA].contains(&it.kind()));
    tokens.fold(String::new(), |code, token| code + token.text())
}

fn type_of(node: &SyntaxNode) -> Option<String> {
    let kinds = [Kind::NAMED_TYPE, Kind::LIST_TYPE, Kind::NON_NULL_TYPE];
    Some(code(&node.children().find(|child| kinds.contains(&child.kind()))?))
}

fn directive(node: &SyntaxNode, wanted: &str) -> Option<SyntaxNode> {
    list(node, Kind::DIRECTIVES).find(|directive| name(directive).as_deref() == Some(wanted))
}

/// The value of an argument of a directive.
fn argument(node: &SyntaxNode, directive_name: &str, wanted: &str) -> Option<SyntaxNode> {
    let directives =
        list(node, Kind::DIRECTIVES).filter(|it| name(it).as_deref() == Some(directive_name));
    let mut arguments = directives.flat_map(|directive| list(&directive, Kind::ARGUMENTS));
    arguments.find(|argument| name(argument).as_deref() == Some(wanted))?.last_child()
}

fn text_argument(node: &SyntaxNode, directive: &str, wanted: &str) -> Option<String> {
    string(&argument(node, directive, wanted)?).filter(|text| !text.is_empty())
}

fn class_argument(node: &SyntaxNode, directive: &str, wanted: &str) -> Option<String> {
    Some(text_argument(node, directive, wanted)?.trim_start_matches('\\').to_owned())
}

/// GraphQL's strings have JSON's escapes, except for a block string, which has none.
fn string(node: &SyntaxNode) -> Option<String> {
    let literal = (node.kind() == Kind::STRING_VALUE).then(|| code(node))?;
    let as_written = |_| literal.trim_matches('"').trim().to_owned();
    Some(serde_json::from_str(&literal).unwrap_or_else(as_written))
}
