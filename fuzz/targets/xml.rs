//! Any XML files are parsed and merged, and every line that they cite exists.

#![no_main]

use magesnap_indexer::scan::{decode, xml};
use magesnap_indexer::{ConfigType, Id, Node, merge_roots};

/// Every kind of id, on paths that the fixture's files have.
const CONFIG: ConfigType = ConfigType::new(
    "any.xml",
    &[
        ("/config/preference", Id::One("for")),
        ("/routes/route", Id::All(&["url", "method"])),
        ("/config/menu/add", Id::Never),
        (".*/(type|plugin|argument|item|event|observer)", Id::One("name")),
    ],
)
.with_type_attribute("xsi:type");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    // A form feed, which XML forbids, parts the files.
    let mut roots: Vec<Node> = text.split('\x0c').filter_map(parse).collect();
    // Most of a merge runs only where elements match, as those of a file and its copy do.
    roots.extend(roots.first().cloned());
    let merged = merge_roots(&CONFIG, &roots, &mut Vec::new());
    assert!(
        merged.descendants().count() <= roots.iter().flat_map(Node::descendants).count().max(1)
    );
});

fn parse(text: &str) -> Option<Node> {
    let lines = 1..=text.lines().count().max(1) as u32;
    let root = xml::parse(text).inspect_err(|fault| assert!(lines.contains(&fault.line))).ok()?;
    assert!(xml::outline(&root).iter().all(|section| lines.contains(&section.lines.end)));
    let root = Node::new(root, "any.xml", None);
    assert!(root.descendants().all(|node| lines.contains(&node.origin.line)));
    Some(root)
}
