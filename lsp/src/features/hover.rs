//! A symbol's facts as Markdown, in which all text of the shop is code.

use anyhow::Result;
use itertools::Itertools;
use lsp_types::{Contents, Hover, MarkupContent, MarkupKind, TextDocumentPositionParams};
use magesnap_analysis::clip;
use magesnap_analysis::editor::{self, Fact, Facts};

use crate::uri;
use crate::view::View;

/// Under each title.
const MAX_LINES: usize = 30;
const MAX_CHARS: usize = 200;

pub fn hover(view: &View<'_>, at: TextDocumentPositionParams) -> Result<Option<Hover>> {
    let Some(found) = view.symbol_at(&at)? else { return Ok(None) };
    let all = editor::facts(&view.shop, &found.symbol, &found.file)?;
    if all.is_empty() {
        return Ok(None);
    }
    let mut parts = vec![literal(view, &found.symbol.to_string())];
    for Facts { title, lines } in all {
        parts.push(if view.client.has_markdown { format!("**{title}**") } else { title });
        let more = lines.len().checked_sub(MAX_LINES).filter(|more| *more > 0);
        let shown = lines.iter().take(MAX_LINES).map(|fact| line(view, fact));
        parts.push(shown.chain(more.map(|more| format!("- and {more} more"))).join("\n"));
    }
    let kind = if view.client.has_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    Ok(Some(Hover {
        contents: Contents::MarkupContent(MarkupContent { kind, value: parts.join("\n\n") }),
        range: Some(view.location(&found.place())?.range),
    }))
}

fn line(view: &View<'_>, Fact { text, depth, place }: &Fact) -> String {
    let (indent, text) = ("  ".repeat(*depth), literal(view, text));
    match place.as_ref().filter(|_| view.client.has_markdown) {
        Some(place) => {
            let target = uri::of_file(&view.workspace.root.join(&place.file));
            format!("{indent}- [{text}]({target}#L{})", place.line)
        }
        None => format!("{indent}- {text}"),
    }
}

/// On one line, between more backticks than it holds in a row.
fn literal(view: &View<'_>, text: &str) -> String {
    let text = clip(text, MAX_CHARS).split_whitespace().join(" ");
    if !view.client.has_markdown {
        return text;
    }
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let padding = if longest > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}", fence = "`".repeat(longest + 1))
}
