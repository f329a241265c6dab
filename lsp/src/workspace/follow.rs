//! Takes up each snapshot that is published, by this process or another, and tells of the first build.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use magesnap_check::Baseline;
use magesnap_server::mount::Mount;
use serde_json::{Value, json};

use super::Workspace;
use crate::client::{self, Client};

const LOOK_INTERVAL: Duration = Duration::from_millis(100);
const TOKEN: &str = "magesnap/index";

pub fn run(workspace: &Workspace, snapshot: PathBuf) {
    let mount = Mount::new(Mount::DEFAULT_NAME, snapshot, None);
    let (mut baseline, mut told, mut shown) = (None, None, None);
    loop {
        // One of format 1 has no columns, and is about to be built anew.
        let now = mount.current().ok().filter(|it| it.snapshot.has_spans());
        let progress = workspace.watch.progress();
        let stamp =
            workspace.root.join(Baseline::FILE).metadata().and_then(|it| it.modified()).ok();
        let has_failed = now.is_none() && progress.is_err();
        let is_same = {
            let shared = workspace.shared();
            shared.saved.as_ref().map(Arc::as_ptr) == now.as_ref().map(Arc::as_ptr)
                && (shared.has_failed, baseline) == (has_failed, stamp)
        };
        let building = progress.clone().ok().flatten().filter(|_| now.is_none());
        if !is_same {
            workspace.change(|shared| (shared.saved, shared.has_failed) = (now, has_failed));
            baseline = stamp;
        }
        if workspace.client.has_progress && building != shown {
            report(&workspace.client, shown.is_some(), building.as_deref());
            shown = building;
        }
        if let Err(fault) = progress
            && told.as_ref() != Some(&fault)
        {
            client::warn(&format!("the shop could not be indexed: {fault}"));
            told = Some(fault);
        }
        thread::sleep(LOOK_INTERVAL);
        // If the new one is not sound, the last one serves on.
        mount.refresh().ok();
    }
}

fn report(client: &Client, has_begun: bool, message: Option<&str>) {
    let value: Value = match message {
        None => json!({ "kind": "end" }),
        Some(message) if has_begun => json!({ "kind": "report", "message": message }),
        Some(message) => {
            let created = client.ask("window/workDoneProgress/create", json!({ "token": TOKEN }));
            created.recv_timeout(LOOK_INTERVAL * 10).ok();
            json!({ "kind": "begin", "title": "Indexing the shop", "message": message })
        }
    };
    client::notify("$/progress", json!({ "token": TOKEN, "value": value }));
}
