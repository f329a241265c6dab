//! `acl.xml`: the tree of resources that admin roles and integrations are granted.

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::admin::{ACL, AclResource, CLICK};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_lookup::etc;

use super::Linker;
use crate::link::dom::Node;
use crate::link::numbers::php_int;

type Resources = BTreeMap<String, Vec<AclResource>>;

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let merged = linker.merge(&etc::ACL, Area::Global)?;
    let mut resources = Resources::new();
    for top in merged.root.select("acl/resources") {
        read_children(linker, top, None, &mut resources);
    }
    for node in merged.disabled.iter().flat_map(Node::descendants) {
        if let Some(id) = node.attribute("id").filter(|id| !resources.contains_key(*id)) {
            linker.note_off(Subject::Acl, id, node.module_off(id));
        }
    }
    check_duplicates(linker, &resources);
    linker.check_guarded(|id| Ok(resources.contains_key(id)))?;
    linker.out.put_all(&ACL, &resources);
    Ok(())
}

/// Mirrors `Acl\AclResource\TreeBuilder`. Returns the children's ids in display order.
/// `above` is the parent's id and click path; the XML parser bounds the depth.
fn read_children(
    linker: &mut Linker<'_>,
    parent: &Node,
    above: Option<(&str, &str)>,
    resources: &mut Resources,
) -> Vec<String> {
    let mut nodes: Vec<&Node> = parent.select("resource").collect();
    nodes.sort_by_key(|node| node.attribute("sortOrder").map_or(0, php_int));
    let mut ids = Vec::new();
    for node in nodes {
        if let Some(switch) = node.value("disabled").filter(|switch| switch.text == "true") {
            for id in node.descendants().filter_map(|below| below.attribute("id")) {
                linker.note_off(
                    Subject::Acl,
                    id,
                    Ineffective::new(id, Ineffective::DISABLED, switch.place()),
                );
            }
            continue;
        }
        let id = node.attribute("id").unwrap_or_default();
        let label = node.attribute("title").unwrap_or(id);
        let click_path = match above {
            // A role's form starts below the root, `Magento_Backend::admin`.
            Some((_, "")) => label.to_owned(),
            Some((_, path)) => format!("{path}{CLICK}{label}"),
            None => String::new(),
        };
        let resource = AclResource {
            id: id.to_owned(),
            title: node.string("title"),
            parent: above.map(|(id, _)| id.to_owned()),
            children: read_children(linker, node, Some((id, &click_path)), resources),
            click_path,
            place: node.place_of("title"),
        };
        resources.entry(id.to_owned()).or_default().push(resource);
        ids.push(id.to_owned());
    }
    ids
}

/// Resources merge by their whole path, so a wrong parent makes a second one of the same id.
fn check_duplicates(linker: &mut Linker<'_>, resources: &Resources) {
    for copies in resources.values().filter(|copies| copies.len() > 1) {
        // The fault lies with the shop's own code, or with the copy that says less.
        let rank = |it: &&AclResource| {
            let is_own = linker.shop.file(&it.place.file).is_some_and(|file| file.class.own);
            (it.title.is_none(), is_own, it.children.is_empty())
        };
        let Some(original) = copies.iter().min_by_key(rank) else { continue };
        for copy in copies.iter().filter(|&copy| !std::ptr::eq(copy, original)) {
            let message = format!(
                "the ACL resource {} is also under {} at {}, so Magento cannot build the ACL",
                copy.id,
                original.parent.as_deref().unwrap_or("the root"),
                original.place
            );
            linker.report(Finding::error("duplicate-acl", copy.place.clone(), message));
        }
    }
}
