//! The entry that makes an agent start `magesnap mcp`. One that is there already stays, since its
//! owner may have changed it on purpose.
//!
//! It goes in as text, because the parsers' editors would also rewrite line ends and layout.

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Arg, Args, Command};
use itertools::Itertools;
use jsonc_parser::ast::Object;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use magesnap_indexer::net::PROXY_VARIABLES;
use serde_json::json;
use toml_edit::{Document, Item};

use super::lines;
use crate::commands::mcp::Mcp;

const NAME: &str = "magesnap";
/// What `magesnap mcp` reads besides its flags' variables and the proxy's address.
const VARIABLES: [&str; 14] = [
    "MAGENTO_ROOT",
    "MAGESNAP_SNAPSHOT",
    "MAGESNAP_LOG",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_BASE_URL",
    "HF_ENDPOINT",
    "HF_HOME",
    "HF_HUB_OFFLINE",
    "HF_TOKEN",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "XDG_CACHE_HOME",
];

pub fn add_to_json(text: &str, list: &str, root: Option<&str>) -> Result<Vec<u8>> {
    // The agents read comments and trailing commas, but none of the parser's other liberties.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let file = parse_to_ast(text, &CollectOptions::default(), &options);
    let Some(file) = file.map_err(|cause| anyhow!("bad JSON: {cause}"))?.value else {
        return add_to_json(
            str::from_utf8(&lines::with_lines(text.as_bytes(), "{}\n"))?,
            list,
            root,
        );
    };
    let file = file.as_object().context("it holds no JSON object")?;
    let Some(servers) = file.get(list) else {
        return add_to_json(&with_member(text, file, &format!("\"{list}\": {{}}")), list, root);
    };
    let servers = servers.value.as_object();
    let servers = servers.with_context(|| format!("its `{list}` is not an object"))?;
    if servers.get(NAME).is_some() {
        return Ok(text.into());
    }
    let args = ["mcp"].into_iter().chain(root).map(|arg| json!(arg)).join(", ");
    let entry =
        format!(r#""{NAME}": {{ "type": "stdio", "command": "{NAME}", "args": [{args}] }}"#);
    Ok(with_member(text, servers, &entry).into())
}

/// The member comes first in `object`, so that no other line needs a comma.
fn with_member(text: &str, object: &Object<'_>, member: &str) -> String {
    let indentation = |at: usize| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    };
    let (inside, outer) = (object.range.start + 1, indentation(object.range.start));
    let rest_of_line = text[inside..].lines().next().unwrap_or_default();
    let ends_line = rest_of_line.trim().is_empty() || rest_of_line.trim().starts_with("//");
    let addition = match (object.properties.first(), ends_line) {
        (Some(first), true) => format!("\n{}{member},", indentation(first.range.start)),
        (Some(_), false) => format!("{member}, "),
        (None, true) => format!("\n{outer}  {member}"),
        (None, false) => format!("\n{outer}  {member}\n{outer}"),
    };
    let (before, after) = text.split_at(inside + if ends_line { rest_of_line.len() } else { 0 });
    [before, &lines::ended_like(text.as_bytes(), &addition), after].concat()
}

pub fn add_to_toml(text: &str) -> Result<Vec<u8>> {
    let file = Document::parse(text).map_err(|cause| anyhow!("bad TOML: {cause}"))?;
    let servers = file.get("mcp_servers");
    ensure!(servers.is_none_or(Item::is_table_like), "its `mcp_servers` is not a table");
    if servers.is_some_and(|servers| servers.get(NAME).is_some()) {
        return Ok(text.into());
    }
    // Codex hides all but a few variables from a server, unless `env_vars` names them.
    let variables = variables().iter().map(|name| format!("\"{name}\"")).join(", ");
    let fields = [
        format!("command = \"{NAME}\""),
        "args = [\"mcp\"]".to_owned(),
        format!("env_vars = [{variables}]"),
    ];
    let Some(inline) = servers.and_then(Item::as_inline_table) else {
        let table = format!("[mcp_servers.{NAME}]\n{}\n", fields.join("\n"));
        return Ok(lines::with_paragraph(text.as_bytes(), &table));
    };
    let brace = inline.span().context("its `mcp_servers` has no place")?.start;
    let (before, after) = text.split_at(brace + 1);
    let comma = if inline.is_empty() { "" } else { "," };
    Ok(format!("{before} {NAME} = {{ {} }}{comma}{after}", fields.join(", ")).into())
}

fn variables() -> Vec<String> {
    let command = Mcp::augment_args(Command::new("mcp"));
    let of_flags = command.get_arguments().filter_map(Arg::get_env).filter_map(|it| it.to_str());
    of_flags.chain(VARIABLES).chain(PROXY_VARIABLES).map(str::to_owned).sorted().dedup().collect()
}
