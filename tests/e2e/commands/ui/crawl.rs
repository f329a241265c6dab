//! Every link leads to a page.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use regex::Regex;

use super::Site;
use crate::support::{Shop, assert_holds};

/// The kinds of page are the same in every snapshot, so only one is crawled whole.
const SAMPLE: usize = 12;

/// Follows the links that end in `kept`, to `limit` pages of each kind, and gives the kinds. Any other
/// link must be in the snapshot switch or the theme picker, or lead to a side of the comparison.
fn crawl(site: &Site, kept: &str, limit: usize) -> BTreeSet<String> {
    let link = Regex::new(r##"href="(/[^"#]*)"##).unwrap();
    let choice = Regex::new(r#"<nav [^>]*aria-label="(Snapshot|Theme)">.*?</nav>"#).unwrap();
    let links = |html: &str| {
        let all = link.captures_iter(html).map(|found| found[1].replace("&amp;", "&"));
        Vec::from_iter(all.filter(|path| path != "/style.css"))
    };
    let (mut pending, mut seen) = (VecDeque::from([format!("/?{kept}")]), BTreeSet::new());
    let mut kinds: BTreeMap<String, usize> = BTreeMap::new();
    while let Some(path) = pending.pop_front() {
        // One area stands for all.
        let is_wanted = !path.contains("area=") || path.contains("area=frontend");
        let count =
            kinds.entry(path[1..].split(['/', '?']).next().unwrap().to_owned()).or_default();
        if !is_wanted || *count == limit || !seen.insert(path.clone()) {
            continue;
        }
        *count += 1;
        let body = site.page(&path);
        assert!(!body.contains("<script") && !body.contains("<img"), "{path}");
        if path.ends_with(kept) && !path.contains("area=") {
            let theme = kept.split('&').next().unwrap();
            for link in links(&choice.replace_all(&body, "")) {
                let is_side = path.starts_with("/diff") && link.contains(theme);
                assert!(link.ends_with(kept) || is_side, "{path} has {link}");
            }
            pending.extend(links(&body));
        }
    }
    kinds.into_keys().collect()
}

#[test]
fn every_link_leads_to_a_page_and_keeps_the_snapshot_and_the_theme() {
    let site = Site::start();
    crawl(&site, "theme=Teahouse/green&snapshot=live", SAMPLE);
    let kinds = crawl(&site, "theme=Kettle/base&snapshot=next", usize::MAX);
    let expected = "acl block changes class column constant cron diff event file findings layout \
                    method module phrase references route script setting table template tool ui-component";
    let missing = Vec::from_iter(expected.split(' ').filter(|kind| !kinds.contains(*kind)));
    assert!(missing.is_empty(), "no link leads to a page of {missing:?}");
    let head = site.request("GET /", "localhost").1;
    assert_holds(&head, &["content-security-policy: default-src 'none'"]);
}

#[test]
fn a_format_1_snapshot_can_be_browsed() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/frozen/format-1/snapshot");
    let site = Site::serving(Shop::empty(), &[format!("old={sample}")]);
    let kinds = crawl(&site, "snapshot=old", SAMPLE);
    for kind in ["class", "event", "file", "method", "module", "route"] {
        assert!(kinds.contains(kind), "no {kind} page");
    }
}
