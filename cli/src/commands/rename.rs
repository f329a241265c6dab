//! `magesnap rename`.

use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use magesnap_analysis::Deadline;
use magesnap_format::Snapshot;
use magesnap_indexer::build::{BuildOptions, workers};
use magesnap_indexer::overlay::Unsaved;
use magesnap_refactor::rename::{self, Doubt, Kind, symbol_named};
use magesnap_refactor::{Checkout, begin, current, write};
use magesnap_server::answer::counted;

use super::index::BuildFlags;
use super::inform;

#[derive(clap::Args)]
pub struct Rename {
    #[command(flatten)]
    request: Request,

    /// The shop [default: $MAGENTO_ROOT, else the one around the current folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// The snapshot whose work is reused [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(long, value_name = "DIR")]
    snapshot: Option<PathBuf>,

    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(clap::Args)]
pub struct Request {
    /// A class, Namespace\, module, Class::method, Class::$parameter, virtual type, event, block,
    /// template, ACL resource or config path
    pub old: String,

    /// The new name. It may leave out the namespace, class or module that stays
    pub new: String,

    /// What OLD is, where several things have that name
    #[arg(long, value_parser = PossibleValuesParser::new(Kind::WORDS))]
    pub kind: Option<String>,

    /// Make the change, and not only show it
    #[arg(long)]
    pub write: bool,
}

pub struct Outcome {
    /// The title of an interrupted write that was completed first.
    pub completed: Option<String>,
    /// Nothing if that write was this rename.
    pub rename: Option<rename::Rename>,
}

impl Request {
    /// `base` is any state of the shop, and only saves work.
    pub fn carry_out(
        &self,
        options: &BuildOptions,
        base: Option<&Snapshot>,
    ) -> magesnap_refactor::Result<Outcome> {
        let title = format!("rename {} {}", self.old, self.new);
        let completed = begin(&options.root, self.write)?;
        if completed.as_ref() == Some(&title) {
            return Ok(Outcome { completed, rename: None });
        }
        let now = current(options, base)?;
        let (shop, unsaved) = (&now.shop(Deadline::never()), &Unsaved::new());
        let symbol = symbol_named(shop, &self.old, self.kind.as_deref())?;
        let rename = Checkout { options, shop, unsaved }.rename(&symbol, &self.new)?;
        if self.write {
            write(&options.root, &title, &rename.plan)?;
        }
        Ok(Outcome { completed, rename: Some(rename) })
    }
}

impl Rename {
    pub fn run(self) -> Result<ExitCode> {
        let mut options = self.flags.options(self.root, self.snapshot);
        options.root = path::absolute(&options.root)?;
        let (request, base) = (self.request, Snapshot::open(&options.output).ok());
        let Outcome { completed, rename } =
            workers(&options)?.install(|| request.carry_out(&options, base.as_ref()))?;
        completed.iter().for_each(|title| inform(format_args!("Completed `{title}`.")));
        let Some(rename) = rename else { return Ok(ExitCode::SUCCESS) };
        // A reader that has had enough, such as `head`, is no failure.
        io::stdout().write_all(&rename.plan.diff()).ok();
        for Doubt { place, code } in &rename.doubts {
            let code = code.as_ref().map(|code| format!(": {code}")).unwrap_or_default();
            inform(format_args!("not proved, so not changed: {place}{code}"));
        }
        rename.elsewhere.iter().for_each(|it| inform(format_args!("beyond the code: {it}")));
        let files = counted(rename.plan.files().len(), "file");
        inform(match request.write {
            true => format!("{files} changed."),
            false => format!("{files} would change. --write makes the change."),
        });
        Ok(ExitCode::SUCCESS)
    }
}
