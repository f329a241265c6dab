//! The rules of `docs/architecture.md`, held against the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A crate may use only those on later rows.
const ROWS: [&[&str]; 7] = [
    &["cli"],
    &["lsp"],
    &["refactor", "server"],
    &["check"],
    &["indexer", "analysis"],
    &["lookup"],
    &["format", "models"],
];
/// Where answers are made from what `analysis` gives.
const FRONT_ENDS: [&str; 3] = ["server/src/tools", "cli/src/ui", "lsp/src"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The folders with a crate, but for those that only test the product.
fn crates() -> Vec<String> {
    let folders = fs::read_dir(root()).unwrap().map(|entry| entry.unwrap().path());
    let crates = folders.filter(|folder| folder.join("Cargo.toml").exists());
    let names = crates.map(|folder| folder.file_name().unwrap().to_str().unwrap().to_owned());
    names.filter(|name| !["tests", "fuzz"].contains(&name.as_str())).collect()
}

/// Each file below a folder, without its comments and its unit tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
            found.push((path, code.join("\n")));
        }
    }
    found
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[test]
fn a_crate_uses_only_those_below_it() {
    let row = |name: &str| ROWS.iter().position(|row| row.contains(&name)).expect(name);
    for name in crates() {
        let manifest = fs::read_to_string(root().join(&name).join("Cargo.toml")).unwrap();
        for line in manifest.lines().filter_map(|line| line.strip_prefix("magesnap-")) {
            let used = line.split(|c| !is_name(c)).next().unwrap();
            assert!(row(used) > row(&name), "{name} uses {used}");
            // That keeps `magesnap-server` small, and unable to write a snapshot.
            assert!(used != "indexer" || !["server", "check"].contains(&&*name), "{name} indexes");
        }
    }
}

/// It shares a package with the indexer's program, and stays small only while it names no other crate.
#[test]
fn the_server_program_links_no_indexer() {
    let program = fs::read(magesnap_tests::binary("magesnap-server")).unwrap();
    let of_indexer = regex::bytes::Regex::new("magesnap_indexer|indexer/src/|tree_sitter").unwrap();
    assert!(!of_indexer.is_match(&program));
}

#[test]
fn no_front_end_reads_a_table() {
    let mut tables = BTreeSet::new();
    for (_, code) in sources(&root().join("format/src")) {
        let constants =
            code.lines().filter(|it| it.contains(": Table<") || it.contains(": Hierarchy"));
        let constants = constants.filter_map(|it| it.strip_prefix("pub const ")?.split(':').next());
        // The `facts!` macro names its tables after an arrow.
        let facts =
            code.split("\nfacts! {").skip(1).flat_map(|it| it.split("\n}").next().unwrap().lines());
        let facts = facts.filter_map(|line| line.split(" => ").nth(1)?.strip_suffix(','));
        tables.extend(constants.chain(facts).map(str::to_owned));
    }
    assert!(tables.contains("SYMBOLS") && tables.contains("DB_TABLES"));
    let mut readers = Vec::new();
    for (path, code) in FRONT_ENDS.iter().flat_map(|folder| sources(&root().join(folder))) {
        let names = paths(&code, "magesnap_format").into_iter().flatten();
        readers.extend(
            names.filter(|it| tables.contains(it)).map(|it| format!("{it} in {}", path.display())),
        );
    }
    assert!(readers.is_empty(), "move these into analysis: {readers:#?}");
}

/// A module may use what its parent declares. Among siblings, with all below them, imports run one way.
#[test]
fn modules_import_one_way() {
    let mut circles = Vec::new();
    for name in crates() {
        let edges = imports_between_siblings(&root().join(&name).join("src"));
        for ((from, to), file) in &edges {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![to]);
            while let Some(module) = pending.pop() {
                let next = edges.keys().filter(|(own, _)| own == module).map(|(_, next)| next);
                pending.extend(next.filter(|next| reached.insert(*next)));
            }
            if reached.contains(from) {
                circles.push(format!("{name}: {from} uses {to} in {file}"));
            }
        }
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

/// Each with a module that has such an import.
fn imports_between_siblings(src: &Path) -> BTreeMap<(String, String), String> {
    let modules = BTreeMap::from_iter(sources(src).into_iter().map(|(path, code)| {
        let inner = path.strip_prefix(src).unwrap().with_extension("");
        let parts = inner.iter().map(|part| part.to_str().unwrap().to_owned());
        (Vec::from_iter(parts.filter(|part| !["mod", "lib"].contains(&part.as_str()))), code)
    }));
    let mut edges = BTreeMap::new();
    for (module, code) in &modules {
        for path in ["crate", "super"].into_iter().flat_map(|start| paths(code, start)) {
            let mut target = if path[0] == "crate" { Vec::new() } else { module.clone() };
            for part in path.iter().filter(|part| *part != "crate") {
                if part == "super" {
                    target.pop();
                } else if let Some(child) = child_with(&modules, &target, part) {
                    target.push(child);
                }
            }
            if let Some(depth) = module.iter().zip(&target).position(|(own, other)| own != other) {
                edges.insert(
                    (module[..=depth].join("::"), target[..=depth].join("::")),
                    module.join("::"),
                );
            }
        }
    }
    edges
}

/// The child of `parent` that is called `name`, or from which the parent takes that name.
fn child_with(
    modules: &BTreeMap<Vec<String>, String>,
    parent: &[String],
    name: &str,
) -> Option<String> {
    let children =
        modules.keys().filter_map(|it| it.split_last().filter(|(_, above)| *above == parent));
    let children = Vec::from_iter(children.map(|(child, _)| child));
    let exports = |child: &&&String| {
        let code = modules.get(parent).map_or(String::new(), |code| code.replace("self::", ""));
        let mut statements = code.split(';').filter(|it| it.contains("use "));
        statements.any(|it| paths(it, child).iter().any(|path| path[path.len() - 1] == name))
    };
    let child =
        children.iter().find(|child| **child == name).or_else(|| children.iter().find(exports));
    child.map(|child| (*child).clone())
}

/// The paths in `code` that open with `start`, with the groups of `use` spread out.
fn paths(code: &str, start: &str) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    for (at, _) in code.match_indices(&format!("{start}::")) {
        if !code[..at].ends_with(|c| is_name(c) || c == ':') {
            spread(&mut &code[at..], Vec::new(), &mut found);
        }
    }
    found
}

fn spread(rest: &mut &str, mut path: Vec<String>, found: &mut Vec<Vec<String>>) {
    if rest.starts_with('{') {
        while rest.starts_with(['{', ',']) {
            *rest = rest[1..].trim_start();
            spread(rest, path.clone(), found);
            *rest = rest.trim_start_matches(|c| !",}".contains(c));
        }
        *rest = rest.strip_prefix('}').unwrap_or(rest);
        return;
    }
    let (name, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
    path.push(name.to_owned());
    *rest = after.strip_prefix("::").unwrap_or(after);
    if after.starts_with("::") { spread(rest, path, found) } else { found.push(path) }
}
