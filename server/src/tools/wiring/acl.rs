//! ACL resources, with what they guard.

use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::admin::{AclResource, Guarded};
use magesnap_format::records::entry_point::Subject;

use crate::answer::{Text, json, labelled};
use crate::listing::{Entry, Found};

const LISTED_GUARDED: usize = 30;

struct Resource {
    resource: AclResource,
    guards: Vec<Guarded>,
}

json::objects! { Resource { ..resource, guards } }

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Acl, &query.text)?;
    for resource in config::acl(shop)?.iter().flatten() {
        let Some(fit) = found.weigh(query, &resource.id, [&resource.click_path]) else { continue };
        let guards = config::guarded_by(shop, &resource.id)?;
        found.add(fit, Resource { resource: resource.clone(), guards });
    }
    if found.is_empty() {
        let guards = config::guarded_by(shop, &query.text)?.into_iter();
        found.notes.extend(
            guards.map(|it| format!("The {} `{}` asks for it @ {}", it.kind, it.name, it.place)),
        );
    }
    Ok(found)
}

/// An id with the click path that grants it, for the answers about what it guards.
pub fn describe(shop: &Shop<'_>, id: &str) -> Result<String> {
    Ok(match config::acl_resources(shop, id)?.first() {
        Some(resource) if resource.click_path.is_empty() => format!("{id} (any admin)"),
        Some(resource) => format!("{id} (role resource {})", resource.click_path),
        None => format!("{id} (not in the ACL, so only roles with full access)"),
    })
}

impl Entry for Resource {
    fn summary(&self, out: &mut Text) {
        let AclResource { id, title, click_path, place, .. } = &self.resource;
        let label = Some(click_path.as_str()).filter(|path| !path.is_empty()).or(title.as_deref());
        out.fact(format_args!("{id}{}", labelled(": ", label)), place);
    }

    fn detail(&self, out: &mut Text) {
        let AclResource { parent, children, .. } = &self.resource;
        if let Some(parent) = parent.as_ref().filter(|_| !out.is_terse()) {
            out.line("granted in System > Permissions > User Roles > Role Resources");
            out.line(format_args!("parent: {parent}"));
        }
        out.list("children:", children);
        out.some(&self.guards, LISTED_GUARDED, |out, guarded| {
            out.fact(format_args!("guards the {} {}", guarded.kind, guarded.name), &guarded.place);
        });
    }
}
