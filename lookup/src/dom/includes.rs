//! Replaces each `<include>` of `system.xml`, as `Config\Compiler\IncludeElement` does.

use magesnap_format::records::component::Components;
use magesnap_format::records::finding::Finding;
use magesnap_format::rules::INVALID_VALUE;
use magesnap_format::{FileRef, Result};

use super::Node;

/// Of elements and includes together, which stops a file that includes itself.
const MAX_DEPTH: usize = 64;
const MAX_INCLUDES: usize = 1000;

/// Gives the file at a path.
type Find<'a, 'f> = &'a dyn Fn(&str) -> Result<Option<FileRef<'f>>>;

pub fn expand_includes(
    components: &Components,
    find: Find<'_, '_>,
    root: &mut Node,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    Includes { components, find, findings, taken: 0 }.expand(root, 0)
}

struct Includes<'a, 'f> {
    components: &'a Components,
    find: Find<'a, 'f>,
    findings: &'a mut Vec<Finding>,
    taken: usize,
}

impl Includes<'_, '_> {
    fn expand(&mut self, parent: &mut Node, depth: usize) -> Result<()> {
        for mut node in std::mem::take(&mut parent.children) {
            if node.name != "include" {
                self.expand(&mut node, depth + 1)?;
                parent.children.push(node);
            } else if let Some(mut included) = self.read(&node, depth)? {
                self.expand(&mut included, depth + 1)?;
                parent.children.append(&mut included.children);
            }
        }
        Ok(())
    }

    fn read(&mut self, include: &Node, depth: usize) -> Result<Option<Node>> {
        let path = include.attribute("path").unwrap_or_default();
        let (module, inner) = path.split_once("::").unwrap_or_default();
        let module = self.components.named(module);
        let file = module.map(|it| (self.find)(&it.join(&format!("etc/adminhtml/{inner}"))));
        self.taken += 1;
        let fault = match file.transpose()?.flatten() {
            _ if depth > MAX_DEPTH || self.taken > MAX_INCLUDES => "ends up including itself",
            Some(file) => return super::read(file, self.findings),
            None if module.is_none() && !self.components.is_whole_shop() => {
                return Ok(None);
            }
            None => "does not exist",
        };
        let message = format!("the include {path} {fault}, so Stores > Configuration fails");
        self.findings.push(Finding::error(INVALID_VALUE, include.place(), message));
        Ok(None)
    }
}
