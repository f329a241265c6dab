//! The entry that makes an agent start `magesnap mcp`. One that is there already stays, since its
//! owner may have changed it on purpose.
//!
//! It goes in as text, because the parsers' editors would also rewrite line ends and layout.

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Arg, Args, Command};
use itertools::Itertools;
use jsonc_parser::ast::{Object, Value};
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

/// What starts a server. The command of one that is reached by its address is empty.
pub struct Entry {
    pub command: String,
    pub args: Vec<String>,
}

impl Entry {
    /// The two as JSON, which TOML reads alike.
    fn quoted(&self) -> (String, String) {
        let args = self.args.iter().map(|arg| json!(arg)).format(", ");
        (json!(self.command).to_string(), format!("[{args}]"))
    }
}

/// Gives nothing for an empty file.
fn parse_json(text: &str) -> Result<Option<Value<'_>>> {
    // The agents read comments and trailing commas, but none of the parser's other liberties.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let file = parse_to_ast(text, &CollectOptions::default(), &options);
    Ok(file.map_err(|cause| anyhow!("bad JSON: {cause}"))?.value)
}

fn parse_toml(text: &str) -> Result<Document<&str>> {
    Document::parse(text).map_err(|cause| anyhow!("bad TOML: {cause}"))
}

pub fn find_in_json(text: &str, list: &str) -> Result<Option<Entry>> {
    let file = parse_json(text)?;
    let entry = file.as_ref().and_then(|it| it.as_object()?.get_object(list)?.get_object(NAME));
    Ok(entry.map(|entry| {
        let args = entry.get_array("args").into_iter().flat_map(|it| &it.elements);
        Entry {
            command: entry.get_string("command").map_or("", |it| &it.value).to_owned(),
            args: args.filter_map(|it| Some(it.as_string_lit()?.value.to_string())).collect(),
        }
    }))
}

pub fn find_in_toml(text: &str) -> Result<Option<Entry>> {
    let file = parse_toml(text)?;
    Ok(file.get("mcp_servers").and_then(|servers| servers.get(NAME)).map(|entry| {
        let args = entry.get("args").and_then(Item::as_array).into_iter().flatten();
        Entry {
            command: entry.get("command").and_then(Item::as_str).unwrap_or_default().to_owned(),
            args: args.filter_map(|it| Some(it.as_str()?.to_owned())).collect(),
        }
    }))
}

pub fn add_to_json(text: &str, list: &str, entry: &Entry) -> Result<Vec<u8>> {
    let Some(file) = parse_json(text)? else {
        let with_object = lines::with_lines(text.as_bytes(), "{}\n");
        return add_to_json(str::from_utf8(&with_object)?, list, entry);
    };
    let file = file.as_object().context("it holds no JSON object")?;
    let Some(servers) = file.get(list) else {
        return add_to_json(&with_member(text, file, &format!("\"{list}\": {{}}")), list, entry);
    };
    let servers = servers.value.as_object();
    let servers = servers.with_context(|| format!("its `{list}` is not an object"))?;
    if servers.get(NAME).is_some() {
        return Ok(text.into());
    }
    let (command, args) = entry.quoted();
    let entry = format!(r#""{NAME}": {{ "type": "stdio", "command": {command}, "args": {args} }}"#);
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

pub fn add_to_toml(text: &str, entry: &Entry) -> Result<Vec<u8>> {
    let file = parse_toml(text)?;
    let servers = file.get("mcp_servers");
    ensure!(servers.is_none_or(Item::is_table_like), "its `mcp_servers` is not a table");
    if servers.is_some_and(|servers| servers.get(NAME).is_some()) {
        return Ok(text.into());
    }
    // Codex hides all but a few variables from a server, unless `env_vars` names them.
    let variables = variables().iter().map(|name| format!("\"{name}\"")).join(", ");
    let (command, args) = entry.quoted();
    let fields = [
        format!("command = {command}"),
        format!("args = {args}"),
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
