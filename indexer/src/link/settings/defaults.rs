//! `config.xml`, as `App\Config\Initial\Converter` reads it.

use indexmap::IndexMap;
use magesnap_format::Result;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::setting::{ConfigScope, DefaultValue};
use magesnap_format::rules::{INVALID_VALUE, MISREAD_VALUE};
use magesnap_lookup::etc;

use super::Settings;
use crate::link::Linker;
use crate::link::dom::Node;

/// An element without children, and the setting that it gives a value.
struct Leaf<'a> {
    scope: ConfigScope,
    scope_code: Option<&'a str>,
    path: String,
    node: &'a Node,
}

pub fn link(linker: &mut Linker<'_>, settings: &mut Settings) -> Result<()> {
    let merged = linker.merge(&etc::CONFIG, Area::Global)?;
    let groups = linker.merge(&etc::CRON_GROUPS, Area::Global)?.root;
    let mut found = leaves(&merged.root, &mut linker.out.findings);
    if !groups.children.is_empty() && found.iter().any(|leaf| leaf.is_below("system/")) {
        found.retain(|leaf| !leaf.is_below("system/cron/"));
        found.extend(cron_leaves(&groups));
    }
    for Leaf { scope, scope_code, path, node } in found {
        if let Some(model) = node.value("backend_model") {
            settings.models.insert((model.text.clone(), model.place()));
        }
        let default = DefaultValue {
            scope,
            scope_code: scope_code.map(str::to_owned),
            value: node.last_text().map(str::to_owned),
            backend_model: node.class("backend_model").map(str::to_owned),
            place: node.content.place(),
            ineffective: linker.overridden_by(&node.content, &format!("the default of {path}")),
        };
        settings.at(&path).defaults.push(default);
    }
    for Leaf { path, node, .. } in merged.disabled.iter().flat_map(|it| leaves(it, &mut Vec::new()))
    {
        let ignored = Ineffective::new(
            format!("default \"{}\"", node.text()),
            Ineffective::MODULE_OFF,
            node.place(),
        );
        settings.idle.entry(path).or_default().push(ignored);
    }
    Ok(())
}

impl Leaf<'_> {
    fn is_below(&self, prefix: &str) -> bool {
        self.scope == ConfigScope::Default && self.path.starts_with(prefix)
    }
}

/// Mirrors the plugin `Cron\Model\System\Config\Initial\Converter`.
fn cron_leaves(groups: &Node) -> Vec<Leaf<'_>> {
    let mut by_path = IndexMap::new();
    for group in groups.select("group") {
        let id = group.attribute("id").unwrap_or_default();
        by_path
            .extend(group.children.iter().map(|it| (format!("system/cron/{id}/{}", it.name), it)));
    }
    let leaf = |(path, node)| Leaf { scope: ConfigScope::Default, scope_code: None, path, node };
    by_path.into_iter().map(leaf).collect()
}

/// Those of the default scope come first.
fn leaves<'a>(root: &'a Node, findings: &mut Vec<Finding>) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    let tops = children(root, findings);
    for &scope in ConfigScope::ALL {
        let Some(top) = tops.iter().find(|top| top.name == scope.as_str()) else { continue };
        let owners =
            if scope == ConfigScope::Default { vec![*top] } else { children(top, findings) };
        for owner in owners {
            let scope_code = (scope != ConfigScope::Default).then_some(owner.name.as_str());
            let mut pending = vec![(String::new(), owner)];
            while let Some((prefix, parent)) = pending.pop() {
                for node in children(parent, findings) {
                    let path = format!("{prefix}{}", node.name);
                    if node.children.is_empty() {
                        leaves.push(Leaf { scope, scope_code, path, node });
                    } else {
                        findings.extend(text_before_children(&path, node));
                        pending.push((path + "/", node));
                    }
                }
            }
        }
    }
    leaves
}

/// The merge leaves an element that one file has twice as it is, and then the later hides the
/// earlier with all below it.
fn children<'a>(parent: &'a Node, findings: &mut Vec<Finding>) -> Vec<&'a Node> {
    let mut by_name: IndexMap<&str, &Node> = IndexMap::new();
    for node in &parent.children {
        if let Some(hidden) = by_name.insert(&node.name, node)
            && !(hidden.children.is_empty() && hidden.content.text == node.content.text)
        {
            let message =
                format!("Magento drops this <{}> for the one at {}", node.name, node.place());
            findings.push(Finding::warning(MISREAD_VALUE, hidden.place(), message));
        }
    }
    by_name.into_values().collect()
}

fn text_before_children(path: &str, node: &Node) -> Option<Finding> {
    let child = node.children.first()?;
    (!node.text().is_empty() && child.origin.file() != node.content.origin.file()).then(|| {
        let message = format!(
            "{path} has a value at {} and so cannot have settings below it; Magento fails to load \
             its configuration",
            node.content.place()
        );
        Finding::error(INVALID_VALUE, child.place(), message)
    })
}
