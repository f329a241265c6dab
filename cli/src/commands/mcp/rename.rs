//! The tool `rename`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use magesnap_analysis::{Error, Result};
use magesnap_format::records::place::Place;
use magesnap_refactor::Plan;
use magesnap_refactor::rename::Kind;
use magesnap_server::answer::{Answer, Page, Text, counted};
use magesnap_server::mount::{self, Mount};
use magesnap_server::tool::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::rename::{Outcome, Request};
use crate::commands::watch::read_options;

/// The text lists no more unproved places, to leave room for the diff.
const MAX_DOUBTS: usize = 40;

pub fn tool(run: impl Fn(Args) -> Result<Renamed> + Send + Sync + 'static) -> Tool {
    let description =
        "Renames or moves a symbol in the shop's own PHP, XML, templates and scripts.";
    Tool::editing("rename", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class, `Namespace\`, module, `Class::method`, `Class::$parameter`, virtual type, event,
    /// block, template, ACL resource or config path.
    old: String,
    /// It may leave out the namespace, class or module that stays.
    new: String,
    /// Where several things have the old name.
    #[schemars(extend("enum" = Kind::WORDS))]
    kind: Option<String>,
    /// By default true, which only shows the diff.
    dry_run: Option<bool>,
}

#[derive(Serialize)]
pub struct Renamed {
    written: bool,
    /// The title of an interrupted write that was completed first.
    #[serde(skip_serializing_if = "Option::is_none")]
    completed: Option<String>,
    unproved: Vec<Unproved>,
    elsewhere: Vec<String>,
    #[serde(flatten)]
    files: Page<Changed>,
}

#[derive(Serialize)]
struct Unproved {
    #[serde(flatten)]
    place: Place,
    code: Option<String>,
}

#[derive(Serialize)]
struct Changed {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_to: Option<String>,
    diff: String,
}

/// What answers the tool's calls, one at a time.
pub fn runner(mount: Arc<Mount>, root: PathBuf) -> impl Fn(Args) -> Result<Renamed> {
    let turn = Mutex::new(());
    move |Args { old, new, kind, dry_run }| {
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        let request = Request { old, new, kind, write: dry_run == Some(false) };
        let served = mount::served(std::slice::from_ref(&mount), None)?;
        let options = read_options(&root).map_err(|it| Error::invalid(format!("{it:#}")))?;
        let outcome = request.carry_out(&options, Some(&served.snapshot));
        let Outcome { completed, rename } = outcome.map_err(|it| Error::invalid(it.to_string()))?;
        let (plan, doubts, elsewhere) =
            rename.map(|it| (it.plan, it.doubts, it.elsewhere)).unwrap_or_default();
        Ok(Renamed {
            written: request.write,
            completed,
            unproved: doubts
                .into_iter()
                .map(|it| Unproved { place: it.place, code: it.code })
                .collect(),
            elsewhere,
            files: Page::whole(plan.files().into_iter().map(|it| changed(&plan, it)).collect()),
        })
    }
}

fn changed(plan: &Plan, file: &str) -> Changed {
    let moved_to = Some(plan.destination(file)).filter(|to| to != file);
    let diff = String::from_utf8_lossy(&plan.diff_of(file)).into_owned();
    Changed { file: file.to_owned(), moved_to, diff }
}

impl Answer for Renamed {
    fn render(&self, out: &mut Text) {
        self.completed.iter().for_each(|title| out.line(format_args!("Completed `{title}`.")));
        let files = counted(self.files.results.len(), "file");
        out.line(match self.written {
            true => format!("{files} changed."),
            false => format!("{files} would change. dryRun=false makes the change."),
        });
        out.lines(self.elsewhere.iter().map(|it| format!("Beyond the code: {it}")));
        out.some(&self.unproved, MAX_DOUBTS, |out, Unproved { place, code }| {
            let code = code.as_deref().unwrap_or_default();
            out.line(format_args!("Not proved, so not changed: {place} {code}"));
        });
        let shown = out.while_room(&self.files.results, |out, it| out.lines(it.diff.lines()));
        if shown < self.files.results.len() {
            out.close(format_args!("The diff has room for {}.", counted(shown, "file")));
        }
    }
}
