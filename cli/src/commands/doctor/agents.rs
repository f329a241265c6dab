//! Whether each agent has an entry, and whether that can start.

use std::fs;

use anyhow::Result;
use clap::ValueEnum;

use super::line::Line;
use crate::commands::init::{Agent, Entry, Project, WORKSPACE, is_on_path};

pub fn lines(project: &Project, program: &str) -> impl Iterator<Item = Line> {
    Agent::value_variants().iter().map(move |&agent| line(agent, project, program))
}

fn line(agent: Agent, project: &Project, program: &str) -> Line {
    let (subject, flag) = match agent {
        Agent::Claude => ("Claude Code", "claude"),
        Agent::Cursor => ("Cursor", "cursor"),
        Agent::Vscode => ("VS Code", "vscode"),
        Agent::Codex => ("Codex", "codex"),
    };
    let (file, init) = (agent.servers().0, format!("run `{program} init --agent {flag}`."));
    let entry = match read(agent, project) {
        Ok(Some(entry)) => entry,
        Ok(None) => {
            return Line::note(
                subject,
                format!("no entry in {file}"),
                format!("To use it, {init}"),
            );
        }
        Err(error) => {
            return Line::gap(subject, format!("{file}: {error}"), format!("Mend it, and {init}"));
        }
    };
    if entry.command.is_empty() {
        return Line::ok(subject, format!("{file} names a server that runs elsewhere"));
    }
    if let Some(missing) = missing_program(&entry, project) {
        let remedy = format!("Install it, or delete the entry and {init}");
        return Line::gap(subject, format!("{file} starts {missing}, which is not found"), remedy);
    }
    let words = format!("{} {}", entry.command, entry.args.join(" "));
    let found = format!("{file} starts `{}`", words.trim_end());
    if agent == Agent::Cursor && !words.replace('=', " ").contains("--tools core") {
        return Line::note(subject, found, "Cursor takes 40 tools at most: add `--tools=core`.");
    }
    Line::ok(subject, found)
}

fn read(agent: Agent, project: &Project) -> Result<Option<Entry>> {
    let path = project.folder.join(agent.servers().0);
    // A link to a device or a pipe would be read without end.
    if !path.is_file() {
        return Ok(None);
    }
    agent.entry_in(fs::read_to_string(path)?.trim_start_matches('\u{feff}'))
}

/// The entry comes with the checkout, so it is looked for and never run.
fn missing_program<'a>(entry: &'a Entry, project: &Project) -> Option<&'a str> {
    let script = entry.args.first().filter(|it| entry.command == "node" && !it.starts_with('-'));
    let paths = [&entry.command].into_iter().chain(script);
    paths.map(|it| it.strip_prefix(WORKSPACE).unwrap_or(it)).find(|path| {
        let has_variable = path.contains("${");
        !(has_variable || project.folder.join(path).is_file() || is_on_path(path))
    })
}
