//! The findings of `check` in the open documents, sent after each change.

use std::sync::{Arc, PoisonError};

use anyhow::Result;
use foldhash::HashMap;
use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message,
    PublishDiagnosticsParams, Uri,
};
use magesnap_check::{Baseline, Finding, Severity, findings_in};

use crate::view::View;
use crate::workspace::Workspace;
use crate::{client, guarded, rector};

/// Of the places that one finding stands for.
const MAX_RELATED: usize = 20;

type Published = HashMap<Uri, PublishDiagnosticsParams>;

/// Checks each state that is still the latest when its turn comes.
pub fn publish_forever(workspace: &Workspace) {
    let (mut last, mut published, mut last_fault) = (None, Published::default(), None);
    while let Some(state) = workspace.next_state(last.as_ref()) {
        match guarded(|| all(&View::new(workspace, &state, state.outdated.clone()))) {
            _ if state.outdated.has_passed() => {}
            Ok(now) => publish(&mut published, now),
            Err(fault) => {
                let fault = format!("the check failed: {fault:#}");
                if last_fault.replace(fault.clone()).as_ref() != Some(&fault) {
                    client::warn(&fault);
                }
                publish(&mut published, Published::default());
            }
        }
        last = Some(state);
    }
}

fn publish(published: &mut Published, now: Published) {
    let send =
        |it: &PublishDiagnosticsParams| client::notify("textDocument/publishDiagnostics", it);
    now.values().filter(|it| published.remove(&it.uri).as_ref() != Some(it)).for_each(send);
    for closed in std::mem::replace(published, now).into_keys() {
        send(&PublishDiagnosticsParams { uri: closed, version: None, diagnostics: Vec::new() });
    }
}

fn all(view: &View<'_>) -> Result<Published> {
    let (findings, mut all) = (findings(view)?, Published::default());
    for (path, document) in &view.state.documents {
        let own = findings.iter().filter(|it| it.place.file == *path);
        let mut diagnostics = own.map(|it| diagnostic(view, it)).collect::<Result<Vec<_>>>()?;
        diagnostics.extend(rector::diagnostics(view, path)?);
        let (uri, version) = (document.uri.clone(), Some(document.version));
        all.insert(uri.clone(), PublishDiagnosticsParams { uri, version, diagnostics });
    }
    Ok(all)
}

/// As `check` does, it leaves out a dependency's file, unless that is being edited.
pub fn findings(view: &View<'_>) -> Result<Arc<[Finding]>> {
    let mut kept = view.state.findings.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(findings) = &*kept {
        return Ok(Arc::clone(findings));
    }
    let mut paths = Vec::new();
    for (path, document) in &view.state.documents {
        let file = view.shop.snapshot.file(path)?;
        paths.extend(file.filter(|it| it.class.own || document.is_edited).map(|_| path.clone()));
    }
    let mut found = Vec::new();
    if !paths.is_empty() {
        found = view.workspace.workers.install(|| findings_in(&view.shop, paths))?;
        Baseline::read(&view.workspace.root)?.subtract_from(&mut found);
    }
    Ok(Arc::clone(kept.insert(found.into())))
}

pub fn diagnostic(view: &View<'_>, finding: &Finding) -> Result<Diagnostic> {
    let consequences = &finding.consequences[..finding.consequences.len().min(MAX_RELATED)];
    let related = view.locations(consequences)?.into_iter().map(|location| {
        DiagnosticRelatedInformation { location, message: "This follows from it.".to_owned() }
    });
    // A fix with edits is offered as an action.
    let advice = finding.fix.as_ref().filter(|fix| fix.edits.is_empty());
    let advice = advice.map(|fix| format!("\nTo mend it, {}.", fix.title)).unwrap_or_default();
    Ok(Diagnostic {
        range: view.location(&finding.place)?.range,
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        code: Some(Code::String(finding.rule.clone())),
        source: Some("magesnap".to_owned()),
        message: Message::String(finding.message.clone() + &advice),
        related_information: (!consequences.is_empty()).then(|| related.collect()),
        ..Diagnostic::default()
    })
}
