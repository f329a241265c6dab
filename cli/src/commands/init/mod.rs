//! `magesnap init`: indexes a shop, and tells coding agents how to ask about it.

mod lines;
mod merge;
mod servers;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use magesnap_format::files;

use self::merge::Addition;
use super::index::{BuildFlags, build_and_report};
use super::{inform, print, root};
use magesnap_indexer::walk;

const CLAUDE_MD: &str = "CLAUDE.md";
const AGENTS_MD: &str = "AGENTS.md";
const CLAUDE_RULES: &str = ".claude/rules/magesnap.md";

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
        let root = options.root.canonicalize()?;
        let project = project_of(&root);
        let shop = root.strip_prefix(&project)?.iter().map(|name| name.to_string_lossy()).join("/");

        // Nothing is written until every file is known to take its addition.
        let agents = Agent::value_variants().iter();
        let agents = agents.filter(|agent| self.agent.is_empty() || self.agent.contains(agent));
        let additions = agents.flat_map(|agent| agent.additions(&project, &shop));
        let additions = additions.chain([(".gitignore", Addition::Ignore)]);
        let edits: Vec<_> = additions
            .map(|(name, add)| plan(&project, name, &add).map(|edit| (name, edit)))
            .try_collect()?;

        print(format_args!("In {}:", project.display()))?;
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
    fn additions(self, project: &Path, shop: &str) -> [(&'static str, Addition); 2] {
        // The editors do not promise to start a server in the project. The other two start it
        // wherever the user is, from where `magesnap mcp` finds the shop.
        let workspace = format!("${{workspaceFolder}}/{shop}").trim_end_matches('/').to_owned();
        let server = |list, root| Addition::JsonServer { list, root };
        match self {
            Self::Claude => [
                (".mcp.json", server("mcpServers", None)),
                (claude_rules(project), Addition::Rules),
            ],
            Self::Cursor => [
                (".cursor/mcp.json", server("mcpServers", Some(workspace))),
                (".cursor/rules/magesnap.mdc", Addition::CursorRules),
            ],
            Self::Vscode => [
                (".vscode/mcp.json", server("servers", Some(workspace))),
                (".github/copilot-instructions.md", Addition::Rules),
            ],
            Self::Codex => {
                [(".codex/config.toml", Addition::TomlServer), (AGENTS_MD, Addition::Rules)]
            }
        }
    }
}

/// Claude Code reads `AGENTS.md` only where there is no `CLAUDE.md`. A file of rules hides neither.
fn claude_rules(project: &Path) -> &'static str {
    let has = |name: &str| project.join(name).exists();
    let would_hide = !has(CLAUDE_MD) && (has(AGENTS_MD) || has(".claude/AGENTS.md"));
    if would_hide || has(CLAUDE_RULES) { CLAUDE_RULES } else { CLAUDE_MD }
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

fn is_on_path() -> bool {
    let name = format!("magesnap{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(&name).is_file())
}
