//! What Rector would change in the open documents, as diagnostics with quick fixes.

mod run;

use anyhow::Result;
use itertools::Itertools;
use lsp_types::{Code, Diagnostic, DiagnosticSeverity, Message, Range};
use magesnap_analysis::edit::Edit;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Lines;
use magesnap_indexer::overlay::Unsaved;
use magesnap_refactor::Checkout;
use magesnap_refactor::rector::{Change, Hunk};

pub use self::run::run_forever;
use crate::view::View;

/// Of a hunk's new text, in its message.
const MAX_LINES: usize = 12;

pub struct Fix {
    pub title: String,
    pub diagnostics: Vec<Diagnostic>,
    pub edits: Vec<Edit>,
}

/// One for each hunk. A change that is held back has one for the whole, with the reason.
pub fn diagnostics(view: &View<'_>, path: &str) -> Result<Vec<Diagnostic>> {
    let Some(change) = view.workspace.rector_change(view.state, path) else {
        return Ok(Vec::new());
    };
    let hunks = change.hunks();
    let Some(reason) = &change.held_back else {
        return hunks.iter().map(|hunk| of_hunk(view, &change, hunk)).collect();
    };
    let line = hunks.first().map_or(1, |hunk| hunk.lines.start);
    let message = format!("Rector's change is held back: {reason}");
    Ok(vec![diagnostic(view, &change, Lines { start: line, end: line }, message)?])
}

/// Those of the hunks in `range`, and with any of them one for all.
pub fn fixes(view: &View<'_>, path: &str, range: Range) -> Result<Vec<Fix>> {
    let change = view.workspace.rector_change(view.state, path);
    let Some(change) = change.filter(|it| it.held_back.is_none()) else { return Ok(Vec::new()) };
    let (mut fixes, mut diagnostics, mut edits) = (Vec::new(), Vec::new(), Vec::new());
    let (options, unsaved) = (&view.workspace.options()?, &Unsaved::new());
    let checkout = Checkout { options, shop: &view.shop, unsaved };
    for hunk in change.hunks() {
        let (shown, own) = (of_hunk(view, &change, &hunk)?, hunk.edits(checkout, path)?);
        if shown.range.start.line <= range.end.line && range.start.line <= shown.range.end.line {
            let title = "apply this change of Rector".to_owned();
            fixes.push(Fix { title, diagnostics: vec![shown.clone()], edits: own.clone() });
        }
        diagnostics.push(shown);
        edits.extend(own);
    }
    let title = "apply all of Rector's changes in this file".to_owned();
    fixes.extend((!fixes.is_empty()).then_some(Fix { title, diagnostics, edits }));
    Ok(fixes)
}

fn of_hunk(view: &View<'_>, change: &Change, hunk: &Hunk) -> Result<Diagnostic> {
    let mut lines = hunk.text.trim_matches(['\r', '\n']).lines();
    let shown = lines.by_ref().take(MAX_LINES).join("\n");
    let message = match shown.trim() {
        "" => "Rector would remove this.".to_owned(),
        _ => format!("Rector would write:\n{shown}{}", lines.next().map_or("", |_| "\n…")),
    };
    diagnostic(view, change, hunk.lines, message)
}

/// Rector tells the rules of a file, and not of each hunk.
fn diagnostic(
    view: &View<'_>,
    change: &Change,
    lines: Lines,
    message: String,
) -> Result<Diagnostic> {
    Ok(Diagnostic {
        range: view.text(&change.path)?.range_of_lines(lines),
        severity: Some(DiagnosticSeverity::Information),
        code: Some(Code::String(change.rules.iter().map(|rule| short_name(rule)).join(", "))),
        source: Some("rector".to_owned()),
        message: Message::String(message),
        ..Diagnostic::default()
    })
}
