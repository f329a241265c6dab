//! `magesnap init`: indexes a shop, and tells coding agents how to ask about it.

mod agents;
mod installed;
mod lines;
mod merge;
mod questions;
mod servers;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use magesnap_format::files;
use magesnap_indexer::walk;
use magesnap_server::options::ToolSet;

use self::agents::{AGENTS_MD, CLAUDE_MD};
pub use self::agents::{Agent, Project, WORKSPACE};
use self::installed::Installed;
pub use self::installed::is_on_path;
use self::merge::Addition;
pub use self::servers::Entry;
use super::index::{BuildFlags, build_and_report};
use super::{inform, print, root};

#[derive(clap::Args)]
pub struct Init {
    #[arg(help = root::HELP)]
    root: Option<PathBuf>,

    /// The agents to set up [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    agent: Vec<Agent>,

    /// Which tools the agents are shown. Cursor takes 40 at most; magento_batch reaches the others
    #[arg(long, value_enum, default_value = "core")]
    tools: ToolSet,

    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Leave the first build to `magesnap mcp`
    #[arg(long)]
    no_index: bool,

    #[command(flatten)]
    flags: BuildFlags,
}

enum Edit {
    Create {
        path: PathBuf,
        content: Vec<u8>,
    },
    Update {
        path: PathBuf,
        content: Vec<u8>,
    },
    Unchanged,
    /// The file is a link to one that is not meant for agents' settings.
    Skip,
}

impl Init {
    pub fn run(self) -> Result<ExitCode> {
        let options = self.flags.options(Some(root::seek(self.root)), None);
        walk::walk(&options.root, &options.walk)?;
        let project = Project::around(&options.root)?;

        // Nothing is written until every file is known to take its addition.
        let agents = Agent::value_variants().iter();
        let agents = agents.filter(|agent| self.agent.is_empty() || self.agent.contains(agent));
        let additions = agents.flat_map(|agent| agent.additions(&project, self.tools));
        let additions = additions.chain([(".gitignore", Addition::Ignore)]);
        let edits: Vec<_> = additions
            .map(|(name, add)| plan(&project.folder, name, &add).map(|edit| (name, edit)))
            .try_collect()?;

        print(format_args!("In {}:", project.folder.display()))?;
        for (name, edit) in &edits {
            let deed = match (edit, self.dry_run) {
                (Edit::Unchanged, _) => "unchanged",
                (Edit::Skip, _) => "skipped link",
                (Edit::Create { .. }, false) => "created",
                (Edit::Create { .. }, true) => "would create",
                (Edit::Update { .. }, false) => "updated",
                (Edit::Update { .. }, true) => "would update",
            };
            if let Edit::Create { path, content } | Edit::Update { path, content } = edit
                && !self.dry_run
            {
                files::replace(path, |file| file.write_all(content))?;
            }
            print(format_args!("  {deed:<12} {name}"))?;
        }
        let installed = project.installed();
        if matches!(installed, Installed::Globally) && !is_on_path("magesnap") {
            inform(format_args!(
                "warning: agents will run `magesnap`, which is not on the PATH; link {} there",
                env::current_exe()?.display()
            ));
        }
        if self.dry_run || self.no_index {
            return Ok(ExitCode::SUCCESS);
        }
        build_and_report(&options)?;
        let program = installed.in_shell();
        let questions = questions::about(&options.output, &program)?.join("\n");
        print(format_args!(
            "\nAsk your agent, or the terminal:\n{questions}\n\n\
             `{program} check` finds mistakes, and `{program} doctor` checks this set-up."
        ))
    }
}

fn plan(project: &Path, name: &str, addition: &Addition) -> Result<Edit> {
    let plan = || {
        let path = resolved(&project.join(name))?;
        ensure!(path.starts_with(project), "it is a link out of the project");
        // Teams link their agents' rules to one file. Any other link could lead to code or a hook.
        let is_shared_rules = matches!(addition, Addition::Rules)
            && [CLAUDE_MD, AGENTS_MD].iter().any(|shared| path == project.join(shared));
        let is_linked = Path::new(name).ancestors().any(|step| project.join(step).is_symlink());
        if is_linked && !is_shared_rules {
            return Ok(Edit::Skip);
        }
        let old = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            bytes => Some(bytes?),
        };
        let content = addition.merge_into(old.as_deref().unwrap_or_default())?;
        Ok(match old {
            None => Edit::Create { path, content },
            Some(old) if old == content => Edit::Unchanged,
            Some(_) => Edit::Update { path, content },
        })
    };
    plan().with_context(|| format!("nothing was changed, because {name} cannot be edited"))
}

/// The real place of a file that may not exist yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.parent().zip(path.file_name())) {
        (Err(_), Some((folder, name))) if !path.is_symlink() => Ok(resolved(folder)?.join(name)),
        (real, _) => real,
    }
}
