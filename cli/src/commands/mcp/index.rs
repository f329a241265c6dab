//! The tool `index`: starts, stops and reports the updates of `magesnap mcp`.

use std::path::Path;

use magesnap_analysis::{Error, Result};
use magesnap_server::answer::{Answer, Page, Text, clip, counted};
use magesnap_server::mount::Mount;
use magesnap_server::tool::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::UPDATE_PATIENCE;
use crate::watch::{Status, Updates};

pub fn tool(run: impl Fn(Args) -> Result<IndexStatus> + Send + Sync + 'static) -> Tool {
    let description = "Updates the snapshot, or shows how it stands. Saved edits get in unasked.";
    Tool::writing("index", description, run)
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// A file or folder in the shop. Every update covers the whole shop, and redoes what changed.
    path: Option<String>,
    /// By default `start`, which also retries vectors that failed or were stopped.
    action: Option<Action>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Start,
    Status,
    Stop,
}

#[derive(Serialize)]
pub struct IndexStatus(Page<Index>);

#[derive(Serialize)]
struct Index {
    snapshot: Option<String>,
    files: u64,
    vectors: bool,
    #[serde(flatten)]
    status: Status,
}

pub fn run(updates: &Updates, mount: &Mount, args: Args) -> Result<IndexStatus> {
    if let (Some(path), Some(root)) = (&args.path, &mount.root)
        && !lies_in(root, path)
    {
        return Err(Error::invalid(format!(
            "`{}` is no file or folder in this server's shop. Leave `path` out to update the shop.",
            clip(path, 200)
        )));
    }
    match args.action.unwrap_or(Action::Start) {
        Action::Start => {
            updates.start();
            updates.wait_for_update(UPDATE_PATIENCE);
        }
        Action::Stop => updates.stop(),
        Action::Status => {}
    }
    let status = updates.status();
    let served = mount.current().ok();
    let manifest = served.as_ref().map(|served| served.snapshot.manifest());
    Ok(IndexStatus(Page::whole(vec![Index {
        snapshot: manifest.map(|manifest| manifest.id()),
        files: manifest.map_or(0, |manifest| manifest.count("files")),
        vectors: manifest.is_some_and(|manifest| manifest.model.is_some()),
        status,
    }])))
}

/// A linked package lies in the shop by its link's path, wherever its files are.
fn lies_in(root: &Path, path: &str) -> bool {
    let whole = root.join(path);
    let is_plain = Path::new(path).is_relative() && !path.contains("..") && whole.exists();
    let real = whole.canonicalize().ok().zip(root.canonicalize().ok());
    is_plain || real.is_some_and(|(path, root)| path.starts_with(root))
}

impl Answer for IndexStatus {
    fn render(&self, out: &mut Text) {
        for Index { snapshot, files, vectors, status } in &self.0.results {
            match (&status.updating, &status.fault) {
                (Some(progress), _) => out.line(format_args!("Updating ({progress}).")),
                (None, Some(fault)) => out.line(format_args!("The last update failed: {fault}")),
                (None, None) if status.follows => {
                    out.line(
                        "Another magesnap watches this shop and keeps its snapshot up to date.",
                    );
                }
                (None, None) => out.line("Up to date, and watching for changes."),
            }
            match snapshot {
                Some(id) => out.line(format_args!(
                    "Serving snapshot {id}: {}, {} vectors.",
                    counted(*files as usize, "file"),
                    if *vectors { "with" } else { "without" }
                )),
                None => out.line("There is no snapshot yet."),
            }
            if let Some(progress) = &status.embedding {
                out.line(format_args!("Making vectors ({progress}); search goes by words so far."));
            }
            if let Some(fault) = &status.vectors_fault {
                out.line(format_args!("No vectors: {fault}. action=start tries again."));
            }
        }
    }
}
