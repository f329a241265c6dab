//! A tree as a diagram: its main path, with the plugins and observers along it.

use magesnap_format::records::di::HookKind;

use super::tree::{Node, Tree};
use crate::answer::Diagram;

const MOST_NODES: usize = 60;

impl Tree {
    /// `start` is the label of a box above the roots.
    pub fn diagram(&self, start: Option<&str>) -> Diagram {
        let (is_shown, mut diagram) = (self.select(MOST_NODES, |_| 1), Diagram::default());
        for (index, node) in self.nodes.iter().enumerate() {
            let is_on_shown = node.kind.is_wired() && node.parent.is_some_and(|it| is_shown[it]);
            if !is_shown[index] && !is_on_shown {
                continue;
            }
            let above = node.parent.map(|parent| label(&self.nodes[parent]));
            let hook = node.hook.map_or("", HookKind::as_str);
            match above.as_deref().or(start) {
                Some(above) => diagram.edge(above, &label(node), hook),
                None => _ = diagram.node(&label(node)),
            }
        }
        diagram
    }
}

/// Equal labels are one box, so those of classes keep some of the namespace.
fn label(node: &Node) -> String {
    match node.class.as_deref().and_then(|class| class.split('\\').nth(1)) {
        Some(module) => format!("{} ({module})", node.label()),
        None => node.label(),
    }
}
