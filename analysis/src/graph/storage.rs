//! The calls in a tree that go to the database inside a loop.

use itertools::Itertools;

use super::tree::{Node, NodeKind, Tree};
use crate::{Result, Shop};

/// Types, and how their methods start that go to the database.
const STORAGE: [(&str, &[&str]); 5] = [
    (r"Magento\Framework\Model\AbstractModel", &["load", "save", "delete"]),
    (r"Magento\Framework\Model\ResourceModel\AbstractResource", &["load", "save", "delete"]),
    (r"Magento\Framework\EntityManager\EntityManager", &["load", "save", "delete"]),
    (r"Magento\Framework\Data\Collection\AbstractDb", &["load", "getSize", "getFirstItem"]),
    (
        r"Magento\Framework\DB\Adapter\AdapterInterface",
        &["fetch", "query", "insert", "update", "delete"],
    ),
];
const REPOSITORY_VERBS: [&str; 3] = ["get", "save", "delete"];
/// Their repositories read files, or what the application has loaded when it starts.
const IN_MEMORY: [&str; 2] = [r"Magento\Framework\View\", r"Magento\Store\"];

/// The nearest call at or above a node that stands in a loop.
pub struct Loop {
    pub index: usize,
    /// How far up it is.
    pub distance: usize,
}

impl Loop {
    /// A loop over the members of a pool runs each once, and a consumer runs in another process.
    pub fn above(tree: &Tree, index: usize) -> Option<Self> {
        let mut path =
            tree.path_from(index).take_while(|it| tree.nodes[*it].kind != NodeKind::Consumer);
        let repeats = |node: &Node| node.in_loop && node.kind != NodeKind::Member;
        let (distance, index) = path.find_position(|it| repeats(&tree.nodes[*it]))?;
        Some(Self { index, distance })
    }

    /// Only the outermost counts: a repository's `save` stands for the queries inside it.
    pub fn starts_storage_at(&self, shop: &Shop<'_>, tree: &Tree, index: usize) -> Result<bool> {
        for (distance, node) in tree.path_from(index).take(self.distance + 1).enumerate() {
            if is_storage(shop, &tree.nodes[node])? != (distance == 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn is_storage(shop: &Shop<'_>, node: &Node) -> Result<bool> {
    let Some((class, method)) = node.class.as_ref().zip(node.method.as_ref()) else {
        return Ok(false);
    };
    let has_verb = |verbs: &[&str]| verbs.iter().any(|verb| method.starts_with(verb));
    if class.trim_end_matches("Interface").ends_with("Repository") {
        return Ok(has_verb(&REPOSITORY_VERBS) && !IN_MEMORY.iter().any(|it| class.starts_with(it)));
    }
    let types = STORAGE.iter().filter(|(_, verbs)| has_verb(verbs)).map(|(name, _)| *name);
    Ok(shop.types.is_any(class, &types.collect_vec())?)
}
