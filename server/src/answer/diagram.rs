//! An answer as boxes and arrows, written in Mermaid's flowchart language.

use std::fmt::Write;

use indexmap::IndexSet;

use magesnap_analysis::clip;

#[derive(Debug, Default)]
pub struct Diagram {
    nodes: IndexSet<String>,
    /// From, to, and a label that may be empty.
    edges: IndexSet<(usize, usize, String)>,
}

impl Diagram {
    /// Equal labels are one node.
    pub fn node(&mut self, label: &str) -> usize {
        self.nodes.insert_full(label.to_owned()).0
    }

    pub fn edge(&mut self, from: &str, to: &str, label: &str) {
        let edge = (self.node(from), self.node(to), label.to_owned());
        self.edges.insert(edge);
    }

    /// As many nodes as fit in `budget` characters, in the order in which they were added.
    pub fn to_mermaid(&self, budget: usize) -> String {
        const LAST_LINE: usize = 40;
        let mut text = "flowchart TD\n".to_owned();
        for (node, label) in self.nodes.iter().enumerate() {
            let mut lines = format!("  n{node}[\"{}\"]\n", escaped(label));
            for (from, to, label) in self.edges.iter().filter(|(from, to, _)| node == *from.max(to))
            {
                let label = if label.is_empty() {
                    String::new()
                } else {
                    format!("|\"{}\"|", escaped(label))
                };
                writeln!(lines, "  n{from} -->{label} n{to}").ok();
            }
            if text.len() + lines.len() + LAST_LINE > budget {
                writeln!(text, "  more[\"... and {} more\"]", self.nodes.len() - node).ok();
                break;
            }
            text += &lines;
        }
        text
    }
}

/// Whatever Mermaid or HTML could take for markup becomes a numbered character.
fn escaped(label: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || " _.,:/-()".contains(c);
    clip(label, 120)
        .chars()
        .map(|c| if plain(c) { c.to_string() } else { format!("#{};", c as u32) })
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn shop_text_cannot_leave_its_label() {
        let mut diagram = super::Diagram::default();
        diagram.edge("A\\B", "\"]<b>", "before");
        let expected = "flowchart TD\n  n0[\"A#92;B\"]\n  n1[\"#34;#93;#60;b#62;\"]\n  n0 -->|\"before\"| n1\n";
        assert_eq!(diagram.to_mermaid(1000), expected);
    }
}
