//! Reports the files that Magento would read and the snapshot lacks, so that no answer or clean
//! `check` passes for complete.

use magesnap_format::Result;
use magesnap_format::records::file::{FileKind, SKIPPED};
use magesnap_format::records::finding::{Finding, UNREAD_ROLE};
use magesnap_format::records::place::Place;
use magesnap_format::rules::UNREAD_FILE;

use super::{Linked, Sources, Stage};
use crate::walk::{is_package_place, is_test_outside_components};

pub const STAGE: Stage = Stage {
    role: UNREAD_ROLE,
    reads: |file| file.unread().is_some(),
    takes: Stage::ALL,
    after: &[],
    link,
};

/// The files whose content can change an answer about any other.
const WIRING: [&str; 4] = [".php", ".xml", ".graphqls", "requirejs-config.js"];

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let listed = shop.files().iter().filter(|file| file.class.kind != FileKind::Doc);
    let mut unread =
        Vec::from_iter(listed.filter_map(|it| Some((it.path.clone(), it.skipped.clone()?))));
    let unlisted = shop.snapshot.scan(&SKIPPED, "")?.into_iter();
    let unlisted = unlisted.filter(|it| !it.by_rule && !is_test_outside_components(&it.path));
    unread.extend(unlisted.map(|it| (it.path, it.reason)));

    let by_folder = shop.components.by_folder();
    for (path, reason) in unread {
        let is_loaded = match by_folder.holding(&path) {
            Some(component) => component.enabled,
            None => path.starts_with("app/etc/") || is_package_place(path.trim_end_matches('/')),
        };
        if is_loaded {
            let is_wiring = !path.rsplit('/').next().is_some_and(|name| name.contains('.'))
                || WIRING.iter().any(|ending| path.ends_with(ending));
            let finding = if is_wiring { Finding::error } else { Finding::warning };
            let message = format!("{path} was not read ({reason})");
            out.findings.push(finding(
                UNREAD_FILE,
                Place::new(path.trim_end_matches('/'), 1),
                message,
            ));
        }
    }
    Ok(())
}
