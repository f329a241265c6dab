//! The coding agents, and the files in which each finds its servers and its rules.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use itertools::Itertools;
use magesnap_server::options::ToolSet;

use super::installed::Installed;
use super::merge::Addition;
use super::servers::{self, Entry};

pub const CLAUDE_MD: &str = "CLAUDE.md";
pub const AGENTS_MD: &str = "AGENTS.md";
const CLAUDE_RULES: &str = ".claude/rules/magesnap.md";
/// What Cursor and VS Code replace with the project's folder.
pub const WORKSPACE: &str = "${workspaceFolder}/";

/// The folder that people open: the shop, or the repository that has it in a folder such as `src`.
pub struct Project {
    pub folder: PathBuf,
    /// The shop's folder in it, which is empty or ends in `/`.
    pub shop: String,
}

impl Project {
    pub fn around(root: &Path) -> Result<Self> {
        let root = root.canonicalize()?;
        let is_repository = |folder: &Path| folder.join(".git").exists();
        let here = env::current_dir().and_then(|here| here.canonicalize()).ok();
        let holder = here.filter(|here| root.parent() == Some(here));
        let holder = holder.filter(|holder| is_repository(holder) && !is_repository(&root));
        let folder = holder.unwrap_or_else(|| root.clone());
        let names = root.strip_prefix(&folder)?.iter();
        Ok(Self { shop: names.map(|name| format!("{}/", name.display())).join(""), folder })
    }

    pub fn installed(&self) -> Installed {
        Installed::find(&self.folder, &self.shop)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Agent {
    Claude,
    Cursor,
    Vscode,
    Codex,
}

impl Agent {
    /// Its file of servers, and their key if that file is JSON.
    pub fn servers(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Claude => (".mcp.json", Some("mcpServers")),
            Self::Cursor => (".cursor/mcp.json", Some("mcpServers")),
            Self::Vscode => (".vscode/mcp.json", Some("servers")),
            Self::Codex => (".codex/config.toml", None),
        }
    }

    /// magesnap's entry in the text of that file.
    pub fn entry_in(self, text: &str) -> Result<Option<Entry>> {
        match self.servers().1 {
            Some(list) => servers::find_in_json(text, list),
            None => servers::find_in_toml(text),
        }
    }

    pub(super) fn additions(
        self,
        project: &Project,
        tools: ToolSet,
    ) -> [(&'static str, Addition); 2] {
        let ((file, list), entry) = (self.servers(), self.entry(project, tools));
        let server = match list {
            Some(list) => Addition::JsonServer { list, entry },
            None => Addition::TomlServer(entry),
        };
        let rules = match self {
            Self::Claude => (claude_rules(&project.folder), Addition::Rules),
            Self::Cursor => (".cursor/rules/magesnap.mdc", Addition::CursorRules),
            Self::Vscode => (".github/copilot-instructions.md", Addition::Rules),
            Self::Codex => (AGENTS_MD, Addition::Rules),
        };
        [(file, server), rules]
    }

    /// The files are committed, so they hold no absolute path.
    fn entry(self, project: &Project, tools: ToolSet) -> Entry {
        // The editors do not promise to start a server in the project. The other two start it
        // wherever the user is, from where `magesnap mcp` finds the shop.
        let is_editor = matches!(self, Self::Cursor | Self::Vscode);
        let mut entry = project.installed().entry(if is_editor { WORKSPACE } else { "" });
        entry.args.push("mcp".to_owned());
        if is_editor {
            let shop = format!("{WORKSPACE}{}", project.shop);
            entry.args.push(shop.trim_end_matches('/').to_owned());
        }
        if tools == ToolSet::Core {
            entry.args.push("--tools=core".to_owned());
        }
        entry
    }
}

/// Claude Code reads `AGENTS.md` only where there is no `CLAUDE.md`. A file of rules hides neither.
fn claude_rules(project: &Path) -> &'static str {
    let has = |name: &str| project.join(name).exists();
    let would_hide = !has(CLAUDE_MD) && (has(AGENTS_MD) || has(".claude/AGENTS.md"));
    if would_hide || has(CLAUDE_RULES) { CLAUDE_RULES } else { CLAUDE_MD }
}
