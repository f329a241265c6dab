//! Code lenses, the command that follows one, and inlay hints.

use anyhow::{Result, ensure};
use itertools::Itertools;
use lsp_types::{
    CodeLens, CodeLensParams, Command, ExecuteCommandParams, InlayHint, InlayHintParams, Label,
    Position, ShowDocumentParams,
};
use magesnap_analysis::editor::{self, Lens};
use magesnap_format::records::place::Place;
use serde::{Deserialize, Serialize};
use serde_json::{from_value, json, to_value};

use crate::view::View;

/// The server runs it, so that a lens needs no plug-in in the editor.
pub const SHOW: &str = "magesnap.show";

/// An argument of that command.
#[derive(Serialize, Deserialize)]
struct Target {
    title: String,
    file: String,
    line: u32,
}

pub fn lenses(view: &View<'_>, params: CodeLensParams) -> Result<Vec<CodeLens>> {
    let Some((file, text)) = view.file(&params.text_document.uri)? else { return Ok(Vec::new()) };
    let lens = |Lens { place, title, targets }| {
        let targets = targets.into_iter().filter_map(|it| {
            let Place { file, line, .. } = it.place?;
            Some(to_value(Target { title: it.text, file, line }))
        });
        let arguments = Some(targets.try_collect()?);
        let command = Command { title, tooltip: None, command: SHOW.to_owned(), arguments };
        Ok(CodeLens { range: text.range_of(&place), command: Some(command), data: None })
    };
    editor::lenses(&view.shop, file)?.into_iter().map(lens).collect()
}

/// Opens the only target, or the one that the user picks.
pub fn show(view: &View<'_>, params: ExecuteCommandParams) -> Result<()> {
    ensure!(params.command == SHOW, "there is no command {}", params.command);
    let mut targets: Vec<Target> = from_value(params.arguments.unwrap_or_default().into())?;
    if targets.len() > 1 {
        const INFO: u8 = 3;
        let actions = targets.iter().map(|it| json!({ "title": it.title })).collect_vec();
        let question = json!({ "type": INFO, "message": "Go to", "actions": actions });
        let picked =
            view.client.ask("window/showMessageRequest", question).recv().unwrap_or_default();
        targets.retain(|it| picked["title"] == it.title);
    }
    if let Some(Target { file, line, .. }) = targets.into_iter().next() {
        let at = view.location(&Place::new(file, line))?;
        let (uri, selection, take_focus) = (at.uri, Some(at.range), Some(true));
        let shown = ShowDocumentParams { uri, external: None, take_focus, selection };
        view.client.ask("window/showDocument", shown);
    }
    Ok(())
}

/// An editor without lenses gets their words too, at the ends of their lines.
pub fn hints(view: &View<'_>, params: InlayHintParams) -> Result<Vec<InlayHint>> {
    let Some((file, text)) = view.file(&params.text_document.uri)? else { return Ok(Vec::new()) };
    let mut all = Vec::new();
    for hint in editor::hints(&view.shop, file)? {
        let after = text.body().get(hint.span.end as usize..).unwrap_or_default();
        all.push((
            text.position(hint.span.end + u32::from(after.starts_with(['"', '\'']))),
            hint.text,
        ));
    }
    if !view.client.has_lenses {
        for Lens { place, title, .. } in editor::lenses(&view.shop, file)? {
            let end = Position { character: u32::MAX, ..text.range_of(&place).end };
            all.push((text.position(text.offset(end)), title));
        }
    }
    all.retain(|(position, _)| (params.range.start..=params.range.end).contains(position));
    let hint = |(position, label)| InlayHint {
        position,
        label: Label::String(label),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    Ok(all.into_iter().sorted().map(hint).collect())
}
