//! Adds magesnap to an agent's file, and leaves all else in it as it was.

use anyhow::{Context, Result, anyhow, bail};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table, value};

const NAME: &str = "magesnap";
const RULES: &str = include_str!("rules.md");
const RULES_START: &str = "<!-- magesnap:start -->";
const RULES_END: &str = "<!-- magesnap:end -->";
const CURSOR_HEAD: &str =
    "---\ndescription: When to use the magento_* tools\nalwaysApply: true\n---\n";
const IGNORED: &str = ".magesnap/";

/// A server entry that is there already stays, since its owner may have changed it on purpose.
pub enum Addition {
    JsonServer { list: &'static str, root: Option<String> },
    TomlServer,
    Rules,
    CursorRules,
    Ignore,
}

impl Addition {
    pub fn merge_into(&self, file: &str) -> Result<String> {
        let text = file.trim_start_matches('\u{feff}');
        let merged = match self {
            Self::JsonServer { list, root } => json_server(text, list, root.as_deref())?,
            Self::TomlServer => toml_server(text)?,
            Self::CursorRules if text.is_empty() => rules(CURSOR_HEAD)?,
            Self::Rules | Self::CursorRules => rules(text)?,
            Self::Ignore if text.lines().any(ignores_snapshots) => text.to_owned(),
            Self::Ignore => appended(text, IGNORED),
        };
        if merged == text {
            return Ok(file.to_owned());
        }
        let mark = &file[..file.len() - text.len()];
        let is_crlf = text.contains("\r\n");
        let merged =
            if is_crlf { merged.replace("\r\n", "\n").replace('\n', "\r\n") } else { merged };
        Ok(format!("{mark}{merged}"))
    }
}

fn json_server(text: &str, list: &str, root: Option<&str>) -> Result<String> {
    // The agents read comments and trailing commas, but none of the parser's other liberties.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let file = CstRootNode::parse(text, &options).map_err(|cause| anyhow!("bad JSON: {cause}"))?;
    let servers = file.object_value_or_create().context("it holds no JSON object")?;
    let servers = servers.object_value_or_create(list);
    let servers = servers.with_context(|| format!("its `{list}` is not an object"))?;
    if servers.get(NAME).is_none() {
        let args = ["mcp"].into_iter().chain(root).map(CstInputValue::from).collect();
        let entry = [
            ("type", "stdio".into()),
            ("command", NAME.into()),
            ("args", CstInputValue::Array(args)),
        ];
        let entry = entry.map(|(key, value)| (key.to_owned(), value));
        servers.append(NAME, CstInputValue::Object(entry.into()));
    }
    Ok(file.to_string())
}

fn toml_server(text: &str) -> Result<String> {
    let mut file: DocumentMut = text.parse().map_err(|cause| anyhow!("bad TOML: {cause}"))?;
    let mut list = Table::new();
    list.set_implicit(true);
    let servers = file.entry("mcp_servers").or_insert(Item::Table(list));
    let is_inline = servers.is_inline_table();
    let servers = servers.as_table_like_mut().context("its `mcp_servers` is not a table")?;
    if servers.contains_key(NAME) {
        return Ok(text.to_owned());
    }
    let mut entry = Table::new();
    entry.insert("command", value(NAME));
    entry.insert("args", value(Array::from_iter(["mcp"])));
    servers.insert(NAME, if is_inline { value(entry.into_inline_table()) } else { entry.into() });
    Ok(file.to_string())
}

/// The rules lie between two marks, so that a later version can replace them.
fn rules(text: &str) -> Result<String> {
    let block = format!("{RULES_START}\n{}{RULES_END}", RULES.replace('\r', ""));
    match text.split_once(RULES_START).map(|(before, rest)| (before, rest.split_once(RULES_END))) {
        Some((before, Some((_, after)))) => Ok(format!("{before}{block}{after}")),
        Some((_, None)) => bail!("it has {RULES_START} but no {RULES_END} after it"),
        None if text.is_empty() => Ok(appended(text, &block)),
        None => Ok(appended(text, &format!("\n{block}"))),
    }
}

/// A team that commits its exports has a narrower pattern, which must not be overruled.
fn ignores_snapshots(line: &str) -> bool {
    let pattern = line.trim().trim_end_matches(['/', '*']);
    !pattern.starts_with(['#', '!'])
        && [".magesnap", ".magesnap/snapshot"].iter().any(|end| pattern.ends_with(end))
}

fn appended(text: &str, lines: &str) -> String {
    let separator = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{text}{separator}{lines}\n")
}
