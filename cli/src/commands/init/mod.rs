//! `magesnap init`: indexes a shop, and tells coding agents how to ask about it.

mod merge;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use itertools::Itertools;

use self::merge::Addition;
use super::index::{BuildFlags, build_and_report};
use super::{inform, print, root};
use magesnap_indexer::{files, walk};

#[derive(clap::Args)]
pub struct Init {
    #[arg(help = root::HELP)]
    root: Option<PathBuf>,

    /// The agents to set up [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    agent: Vec<Agent>,

    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Leave the first build to `magesnap mcp`
    #[arg(long)]
    no_index: bool,

    #[command(flatten)]
    flags: BuildFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Agent {
    Claude,
    Cursor,
    Vscode,
    Codex,
}

struct Edit {
    name: String,
    /// Behind any links.
    path: PathBuf,
    old: Option<String>,
    new: String,
}

impl Init {
    pub fn run(self) -> Result<ExitCode> {
        let options = self.flags.options(Some(root::seek(self.root)), None);
        walk::walk(&options.root, &options.walk)?;
        let root = options.root.canonicalize()?;
        let project = project_of(&root);
        let shop = root.strip_prefix(&project)?.iter().map(|name| name.to_string_lossy()).join("/");

        // Nothing is written until every file is known to take its addition.
        let agents = Agent::value_variants().iter();
        let agents = agents.filter(|agent| self.agent.is_empty() || self.agent.contains(agent));
        let additions = agents.flat_map(|agent| agent.additions(&shop));
        let additions = additions.chain([(".gitignore", Addition::Ignore)]);
        let edits: Vec<_> =
            additions.map(|(name, add)| plan(&project, name, &add)).try_collect()?;

        print(format_args!("In {}:", project.display()))?;
        for Edit { name, path, old, new } in &edits {
            let is_same = old.as_ref() == Some(new);
            let deed = match (old, self.dry_run) {
                _ if is_same => "unchanged",
                (None, false) => "created",
                (None, true) => "would create",
                (Some(_), false) => "updated",
                (Some(_), true) => "would update",
            };
            if !is_same && !self.dry_run {
                files::replace(path, new)?;
            }
            print(format_args!("  {deed:<12} {name}"))?;
        }
        if !is_on_path() {
            inform("warning: agents will run `magesnap`, which is not on the PATH");
        }
        if !self.dry_run && !self.no_index {
            build_and_report(&options)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Agent {
    /// `shop` is relative to the project. The files are committed, so they hold no absolute path.
    fn additions(self, shop: &str) -> [(&'static str, Addition); 2] {
        // The editors do not promise to start a server in the project. The other two start it
        // wherever the user is, from where `magesnap mcp` finds the shop.
        let workspace = format!("${{workspaceFolder}}/{shop}").trim_end_matches('/').to_owned();
        let server = |list, root| Addition::JsonServer { list, root };
        match self {
            Self::Claude => {
                [(".mcp.json", server("mcpServers", None)), ("CLAUDE.md", Addition::Rules)]
            }
            Self::Cursor => [
                (".cursor/mcp.json", server("mcpServers", Some(workspace))),
                (".cursor/rules/magesnap.mdc", Addition::CursorRules),
            ],
            Self::Vscode => [
                (".vscode/mcp.json", server("servers", Some(workspace))),
                (".github/copilot-instructions.md", Addition::Rules),
            ],
            Self::Codex => {
                [(".codex/config.toml", Addition::TomlServer), ("AGENTS.md", Addition::Rules)]
            }
        }
    }
}

/// The folder that people open: the shop, or the repository that has it in a folder such as `src`.
fn project_of(root: &Path) -> PathBuf {
    let is_repository = |folder: &&Path| folder.join(".git").exists();
    let here = env::current_dir().and_then(|here| here.canonicalize()).ok();
    let holder = root.parent().filter(|parent| Some(*parent) == here.as_deref());
    holder.filter(|holder| is_repository(holder) && !is_repository(&root)).unwrap_or(root).into()
}

fn plan(project: &Path, name: &str, addition: &Addition) -> Result<Edit> {
    let plan = || {
        let path = resolved(&project.join(name))?;
        ensure!(path.starts_with(project), "it is a link out of the project");
        let old = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            text => Some(text?),
        };
        let new = addition.merge_into(old.as_deref().unwrap_or_default())?;
        Ok(Edit { name: name.to_owned(), path, old, new })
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

fn is_on_path() -> bool {
    let name = format!("magesnap{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(&name).is_file())
}
