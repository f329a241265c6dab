//! The served snapshots, and the modules of one.

use itertools::Itertools;
use magesnap_analysis::Result;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_server::mount::Mount;
use maud::{Markup, html};

use super::answers;
use super::links::Links;
use super::visit::{Page, Visit};

const HEADLINE_COUNTS: [&str; 6] =
    ["enabled_modules", "files", "types", "plugins", "preferences", "tables"];

pub fn snapshots(visit: &Visit<'_>, _: &str) -> Result<Page> {
    let mounts = &visit.service.mounts;
    let body = html! {
        @if let [first, .., last] = &mounts[..] {
            form.arguments action="/diff" {
                @for (field, default) in [("old", first), ("new", last)] {
                    label {
                        (field)
                        select name=(field) {
                            @for mount in mounts { option selected[mount.name == default.name] { (mount.name) } }
                        }
                    }
                }
                button.button { "Compare" }
            }
        }
        @for mount in mounts { (snapshot(visit, mount)?) }
    };
    Ok(Page { kind: "", title: "Snapshots".to_owned(), body })
}

fn snapshot(visit: &Visit<'_>, mount: &Mount) -> Result<Markup> {
    let (service, served) = (visit.service, mount.current()?);
    let links = Links { snapshot: (service.mounts.len() > 1).then_some(&mount.name) };
    let visit = Visit::new(service, &served, links, visit.parameters);
    let manifest = served.snapshot.manifest();
    let part = |title, tool| {
        let arguments = [("limit", "12")];
        let answer = visit.ask(tool, &arguments)?;
        Result::<_>::Ok(html! { h3 { (title) } (answers::outline(&visit, &*answer, tool, &[])) })
    };
    Ok(html! {
        section {
            h2 { a href=(links.to("modules", &[])) { (mount.name) } " " span.place { (manifest.id()) } }
            dl.counts {
                @for name in HEADLINE_COUNTS {
                    div { dt { (name.replace('_', " ")) } dd { (manifest.count(name)) } }
                }
            }
            (part("Findings", "validate_config")?)
            (part("Contents and skipped files", "stats")?)
        }
    })
}

pub fn modules(visit: &Visit<'_>, _: &str) -> Result<Page> {
    let group = |component: &&Component| match component.kind {
        _ if component.own => (0, "The shop's own"),
        ComponentKind::Module if component.enabled => (1, "Enabled, in load order"),
        ComponentKind::Module => (2, "Disabled"),
        _ => (3, "Themes, language packs and libraries"),
    };
    let components =
        visit.shop.snapshot.components()?.all.iter().sorted_by_key(group).collect_vec();
    let body = html! {
        @for members in components.chunk_by(|a, b| group(a) == group(b)) {
            section {
                h2 { (group(&members[0]).1) " " span.place { (members.len()) } }
                ul.columns {
                    @for member in members {
                        li {
                            a href=(visit.links.to(&format!("module/{}", member.name), &[])) { (member.name) }
                            @if member.own && !member.enabled { " " span.tag { "off" } }
                        }
                    }
                }
            }
        }
    };
    Ok(Page { kind: "", title: "Modules".to_owned(), body })
}
