//! Outlines of the languages that Magento does not run, from their grammars' own tag queries.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use itertools::Itertools;
use magesnap_format::records::facts::Section;
use magesnap_format::records::place::Lines;
use regex::Regex;
use tree_sitter::{Language, Node, Query, QueryCursor, StreamingIterator};

use super::parser;
use super::text::{clipped, regex};

const MAX_PARSED: usize = 1 << 20;
const MAX_DEPTH: usize = 6;
const MAX_NAME: usize = 120;

struct Row {
    endings: &'static [&'static str],
    grammar: fn() -> Language,
    /// The grammar's, and then one for the declarations that it lacks.
    queries: &'static [&'static str],
}

#[rustfmt::skip]
const ROWS: &[Row] = &[
    Row { endings: &["ts", "mts", "cts", "vue", "svelte"], grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), queries: TYPESCRIPT },
    Row { endings: &["tsx", "jsx", "mjs", "cjs"], grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(), queries: TYPESCRIPT },
    Row { endings: &["py", "pyi"], grammar: || tree_sitter_python::LANGUAGE.into(), queries: &[tree_sitter_python::TAGS_QUERY] },
    Row { endings: &["go"], grammar: || tree_sitter_go::LANGUAGE.into(), queries: &[tree_sitter_go::TAGS_QUERY, GO] },
    Row { endings: &["java"], grammar: || tree_sitter_java::LANGUAGE.into(), queries: &[tree_sitter_java::TAGS_QUERY, JAVA] },
    Row { endings: &["cs"], grammar: || tree_sitter_c_sharp::LANGUAGE.into(), queries: &[tree_sitter_c_sharp::TAGS_QUERY, C_SHARP] },
    Row { endings: &["rb", "rake"], grammar: || tree_sitter_ruby::LANGUAGE.into(), queries: &[tree_sitter_ruby::TAGS_QUERY] },
    Row { endings: &["rs"], grammar: || tree_sitter_rust::LANGUAGE.into(), queries: &[tree_sitter_rust::TAGS_QUERY, RUST] },
];

/// Its grammar's query only adds to that of JavaScript.
const TYPESCRIPT: &[&str] = &[
    tree_sitter_javascript::TAGS_QUERY,
    tree_sitter_typescript::TAGS_QUERY,
    "[(type_alias_declaration name: (_) @name) (enum_declaration name: (_) @name)] @definition.type
     (public_field_definition name: (_) @name value: (arrow_function)) @definition.method
     (export_statement (lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant))",
];
const GO: &str = "(method_declaration
    receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @definition.method";
const JAVA: &str = "[(constructor_declaration name: (_) @name) (enum_declaration name: (_) @name)
    (record_declaration name: (_) @name)] @definition.class";
const C_SHARP: &str =
    "[(constructor_declaration name: (_) @name) (enum_declaration name: (_) @name)
    (record_declaration name: (_) @name) (struct_declaration name: (_) @name)] @definition.class";
const RUST: &str =
    "(impl_item type: [(type_identifier) @name (generic_type type: (_) @name)]) @definition.class
    (function_signature_item name: (_) @name) @definition.method";

/// Compiled when a file first needs one, which takes a few tenths of a second.
static QUERIES: [OnceLock<Query>; ROWS.len()] = [const { OnceLock::new() }; ROWS.len()];
static SCRIPTS: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?s)<script\b(?:[^>"]|"[^"]*")*>(.*?)(?:</script>|\z)"#));

fn row_of(name: &str) -> Option<usize> {
    let (_, ending) = name.rsplit_once('.')?;
    ROWS.iter().position(|row| row.endings.contains(&ending))
}

pub fn has_grammar(name: &str) -> bool {
    row_of(name).is_some()
}

/// A member is named with what holds it, as in `Cart::add`.
pub fn outline(name: &str, text: &str) -> Vec<Section> {
    let Some(row) = row_of(name).filter(|_| text.len() <= MAX_PARSED) else { return Vec::new() };
    let is_component = name.ends_with(".vue") || name.ends_with(".svelte");
    let text = if is_component { scripts_of(text).into() } else { Cow::from(text) };
    let Some(tree) = parser::parse(&mut parser::new(&(ROWS[row].grammar)()), &text) else {
        return Vec::new();
    };
    let query = QUERIES[row].get_or_init(|| ROWS[row].query());
    let (mut sections, mut open) = (Vec::new(), Vec::<Definition<'_>>::new());
    for found in definitions(query, tree.root_node(), &text) {
        while open.pop_if(|outer| outer.node.end_byte() < found.node.end_byte()).is_some() {}
        if open.len() < MAX_DEPTH {
            let owner = found.owner.or(open.last().map(|outer| outer.name));
            let name = clipped(owner.into_iter().chain([found.name]).join("::"), MAX_NAME);
            let [start, end] = [found.node.start_position(), found.node.end_position()]
                .map(|it| it.row as u32 + 1);
            sections.push(Section { name, lines: Lines { start, end } });
            open.push(found);
        }
    }
    sections
}

impl Row {
    fn query(&self) -> Query {
        // The run of comments before a definition is not needed, and takes quadratic time to match.
        let lines = self.queries.iter().flat_map(|query| query.lines());
        let source = lines.filter(|line| !line.contains("@doc") && line.trim() != ".").join("\n");
        let mut query = Query::new(&(self.grammar)(), &source).expect("the query fits its grammar");
        for pattern in 0..query.pattern_count() {
            let bytes = query.start_byte_for_pattern(pattern)..query.end_byte_for_pattern(pattern);
            if !source[bytes].contains("@definition.") {
                query.disable_pattern(pattern);
            }
        }
        query
    }
}

struct Definition<'t> {
    node: Node<'t>,
    name: &'t str,
    /// The type of a method that is declared outside it.
    owner: Option<&'t str>,
}

/// Each once, an outer one before those in it.
fn definitions<'t>(query: &Query, root: Node<'t>, text: &'t str) -> Vec<Definition<'t>> {
    let (mut cursor, mut by_place) = (QueryCursor::new(), BTreeMap::new());
    // Without these, matching takes quadratic time in deeply nested text.
    cursor.set_max_start_depth(Some(40));
    cursor.set_match_limit(1000);
    let mut matches = cursor.matches(query, root, text.as_bytes());
    while let Some(found) = matches.next() {
        let captured = |prefix| {
            let mut captures = found.captures().iter();
            let capture =
                captures.find(|it| query.capture_names()[it.index as usize].starts_with(prefix));
            capture.map(|it| it.node)
        };
        let written = |prefix| text.get(captured(prefix)?.byte_range());
        let Some((node, name)) = captured("definition.").zip(written("name")) else { continue };
        let owner = written("owner").and_then(|it| it.trim_start_matches('*').split('[').next());
        let place = (node.start_byte(), Reverse(node.end_byte()));
        let known = by_place.entry(place).or_insert(Definition { node, name, owner });
        known.owner = known.owner.or(owner);
    }
    by_place.into_values().collect()
}

/// What lies in `<script>`, on the lines where it is.
fn scripts_of(text: &str) -> String {
    let (mut scripts, mut done) = (String::new(), 0);
    for script in SCRIPTS.captures_iter(text).filter_map(|found| found.get(1)) {
        scripts.extend(text[done..script.start()].matches('\n').chain([script.as_str()]));
        done = script.end();
    }
    scripts
}
