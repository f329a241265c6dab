//! Has Magento's own readers and schemas judge the files. This runs the shop's code.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use magesnap_format::Snapshot;
use magesnap_format::manifest::LinkedEntry;
use magesnap_format::records::finding::{Finding, NATIVE};
use magesnap_format::records::place::Place;
use magesnap_format::rules::MAGENTO_REJECTS;
use serde::Deserialize;

use super::Linked;
use crate::cache::{BuildCache, Destination};

const SCRIPT: &str = include_str!("judge.php");
/// Opens the script's one line of output, among whatever the shop's code prints.
const MARKER: &str = "magesnap:";
const SHELL: [&str; 2] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
/// Where a fault is reported that Magento names no indexed file for.
const FALLBACK: &str = "app/etc/config.php";

#[derive(Deserialize)]
struct Fault {
    file: Option<String>,
    line: u32,
    message: String,
}

/// The blob of what Magento rejects. It is never reused, since any PHP file may change the verdict.
pub fn judge(
    command: &str,
    root: &Path,
    draft: &Snapshot,
    destination: Destination<'_>,
) -> Result<LinkedEntry> {
    let mut linked = Linked::default();
    for Fault { file, line, message } in run(command, root)? {
        let (place, subject) = match file {
            Some(file) if draft.file(&file)?.is_some() => (Place::new(file, line), "this".into()),
            file => (Place::new(FALLBACK, 1), file.unwrap_or("the configuration".into())),
        };
        let message = format!("Magento rejects {subject} in developer mode: {message}");
        linked.findings.push(Finding::error(MAGENTO_REJECTS, place, message));
    }
    Ok(linked.store(NATIVE, &BuildCache::default(), destination)?)
}

/// The script goes in by standard input, so that the command may run PHP in a container.
fn run(command: &str, root: &Path) -> Result<Vec<Fault>> {
    let mut script = tempfile::tempfile().context("cannot write a temporary file")?;
    script.write_all(SCRIPT.as_bytes())?;
    script.rewind()?;
    let [shell, flag] = SHELL;
    let output = Command::new(shell).args([flag, command]).current_dir(root).stdin(script).output();
    let output = output.with_context(|| format!("cannot start `{command}`"))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let Some(report) = printed.lines().rev().find_map(|line| line.strip_prefix(MARKER)) else {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let said = if complaint.trim().is_empty() { &printed } else { &complaint };
        let said = said.lines().filter(|line| !line.trim().is_empty()).take(3).join(" ");
        bail!(
            "`{command}` gave no report ({}): {said:.500}\n--php takes a command that runs PHP from \
             standard input in the shop's root, such as `php`",
            output.status
        );
    };
    serde_json::from_str(report).with_context(|| format!("cannot read the report of `{command}`"))
}
