//! `magesnap tools`: the tool reference, from the tools that are served.

use std::fmt;
use std::process::ExitCode;

use anyhow::Result;
use itertools::Itertools;
use magesnap_server::options::Options;
use magesnap_server::service::Service;
use magesnap_server::tool::{DEFAULT_MAX_LENGTH, Parameter, Tool};
use magesnap_server::tools::GROUPS;

use super::{mcp, print};

const PREFACE: &str = "\
# Tools

`magesnap tools` prints this page. A tool is called over MCP, or as `magesnap query TOOL NAME=VALUE`.

- Every tool takes `format`: `text`, or `json` for one object with `total` and `results`.
- A tool marked *lists* takes `limit` and `offset`. One marked *draws* also takes `format=mermaid`.
- `--tools core` lists only those marked *core*, and `magento_batch` reaches the rest.
- With several snapshots, every tool takes `snapshot`, and [`magento_diff`](diff.md) compares two.
- Class names may be full, short or partial, in any case. A parameter in **bold** is required.
- A string holds up to 2000 characters unless it says otherwise; a longer one is refused. A list has
  up to 5000 results a call, whatever `limit` says.";
const ADDED_TITLE: &str = "Only in `magesnap mcp`";

#[derive(clap::Args)]
pub struct Tools {
    /// Only this tool
    tool: Option<String>,
}

impl Tools {
    pub fn run(self) -> Result<ExitCode> {
        if let Some(name) = self.tool {
            let mut service = Service::new(Vec::new(), Options::default());
            service.tools.extend(mcp::added_tools());
            return print(Entry(service.tool(&name)?));
        }
        let served = GROUPS.iter().map(|(title, tools)| (*title, tools()));
        let groups = served.chain([(ADDED_TITLE, mcp::added_tools())]).map(|(title, tools)| {
            format!("## {title}\n\n{}", tools.iter().map(Entry).format("\n\n"))
        });
        print(format_args!("{PREFACE}\n\n{}", groups.format("\n\n")))
    }
}

struct Entry<'a>(&'a Tool);

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(tool) = self;
        let is_paging = |parameter: &&Parameter| ["limit", "offset"].contains(&&*parameter.name);
        let (paging, own): (Vec<_>, Vec<_>) = tool.parameters().iter().partition(is_paging);
        write!(f, "### `{}`\n\n{}", tool.full_name(), tool.description.replace('*', r"\*"))?;
        let marks =
            [(tool.is_core, "core"), (!paging.is_empty(), "lists"), (tool.has_diagram, "draws")];
        let marks = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark).join(", ");
        if !marks.is_empty() {
            write!(f, " (*{marks}*)")?;
        }
        if !own.is_empty() {
            write!(f, "\n\n{}", own.into_iter().map(item).format("\n"))?;
        }
        Ok(())
    }
}

fn item(parameter: &Parameter) -> String {
    let Parameter { name, json_type, choices, description, max_length, .. } = parameter;
    let emphasis = if parameter.required { "**" } else { "" };
    let values = if choices.is_empty() { json_type.clone() } else { choices.join(", ") };
    let limit = match *max_length {
        DEFAULT_MAX_LENGTH => String::new(),
        max => format!(", up to {max} characters"),
    };
    format!("- {emphasis}`{name}`{emphasis} ({values}{limit}) {description}").trim_end().to_owned()
}
