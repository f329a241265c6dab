//! Asks git about the shop's checkout.
//!
//! A shop that came as an archive brings its own `.git/config`, and any checkout brings attributes,
//! so every way in which these make git run a program is turned off.

mod earlier;

use std::env;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

pub use self::earlier::{EarlierFiles, files_at};
use crate::answer::clip;
use magesnap_analysis::{Error, Result};

pub const LARGEST_DIFF: usize = 16 << 20;
const MAX_REVISION_LENGTH: usize = 200;

const SETTINGS: [&str; 6] = [
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    // It would write the index.
    "diff.autoRefreshIndex=false",
    // With `remerge`, `-m` would run merge drivers.
    "log.diffMerges=separate",
    "log.showSignature=false",
    // Committed files can make the shop's folder look like a repository, with its own settings.
    "safe.bareRepository=explicit",
];
const DIFF_OPTIONS: [&str; 9] = [
    // Git would look into a submodule under that one's settings.
    "--ignore-submodules=dirty",
    "--submodule=short",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--find-renames",
    "--relative",
    "--src-prefix=a/",
    "--dst-prefix=b/",
];

pub enum Changes<'a> {
    Staged,
    Unstaged,
    /// A commit, or a range such as `main...HEAD`.
    Revision(&'a str),
}

pub fn diff(root: &Path, changes: &Changes<'_>) -> Result<String> {
    let (subcommand, revision): (&[&str], _) = match *changes {
        Changes::Staged => (&["diff", "--cached"], None),
        Changes::Unstaged => (&["diff"], None),
        Changes::Revision(range) if range.contains("..") => (&["diff"], Some(checked(range)?)),
        Changes::Revision(commit) => {
            (&["show", "--format=", "-m", "--first-parent"], Some(checked(commit)?))
        }
    };
    let diff = || {
        let mut command = unfiltered(root)?;
        command.args(subcommand).args(DIFF_OPTIONS);
        command.args(revision.into_iter().flat_map(|it| ["--end-of-options", it])).arg("--");
        run(&mut command)
    };
    diff().map_err(|cause| {
        Error::invalid(format!(
            "git failed: {}. Pass the changes as `diff` instead.",
            clip(&cause, 300)
        ))
    })
}

fn git(root: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(root).args(["--no-pager", "--no-optional-locks"]);
    command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    // A partial clone would fetch what it lacks, by a program that its settings name.
    command.env("GIT_ALLOW_PROTOCOL", "");
    // An empty or relative entry of the PATH would find a `git` in the shop.
    let path = env::var_os("PATH").unwrap_or_default();
    match env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute())) {
        Ok(path) if !path.is_empty() => command.env("PATH", path),
        _ => command.env_remove("PATH"),
    };
    command
}

/// For what reads the working tree. Git has no switch for content filters, so each is emptied.
fn unfiltered(root: &Path) -> Result<Command, String> {
    let keys = run(git(root).args(["config", "--list", "--name-only", "--null"]))?;
    let mut command = git(root);
    for key in keys.split('\0').filter(|key| key.starts_with("filter.")) {
        if key.contains(['=', char::REPLACEMENT_CHARACTER]) {
            return Err(format!("its setting {key:?} cannot be turned off"));
        }
        command.args(["-c", &format!("{key}=")]);
    }
    Ok(command)
}

fn checked(revision: &str) -> Result<&str> {
    let refusal = "`commitHash` must be a commit, a branch or a range such as main...HEAD.";
    is_plain(revision).then_some(revision).ok_or_else(|| Error::invalid(refusal))
}

/// Not what git could read as an option, nor `commit:path`, which shows any file's content.
fn is_plain(revision: &str) -> bool {
    let is_allowed = |c: char| !c.is_control() && !c.is_whitespace() && c != ':';
    revision.chars().all(is_allowed)
        && !revision.starts_with('-')
        && (1..=MAX_REVISION_LENGTH).contains(&revision.len())
}

fn run(command: &mut Command) -> Result<String, String> {
    Ok(String::from_utf8_lossy(&run_fed(command, "", LARGEST_DIFF)?).into_owned())
}

fn run_fed(command: &mut Command, input: &str, limit: usize) -> Result<Vec<u8>, String> {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|cause| format!("it cannot be started ({cause})"))?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    // Closing a pipe at the limit ends git, and its exit status tells of a pipe that failed.
    let (out, err) = std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input.as_bytes())));
        let err = scope.spawn(|| head(stderr, LARGEST_DIFF));
        (head(stdout, limit), err.join().unwrap_or_default())
    });
    let status = child.wait().map_err(|cause| cause.to_string())?;
    if out.len() > limit {
        return Err(format!("the diff is larger than {} MiB", limit >> 20));
    }
    let err = String::from_utf8_lossy(&err);
    match err.lines().next() {
        _ if status.success() => Ok(out),
        // Outside a repository `git diff` takes itself for a comparison of two files.
        _ if err.contains("--no-index") || err.contains("not a git repository") => {
            Err("the root is not in a git checkout".to_owned())
        }
        Some(line) => Err(line.trim_start_matches("fatal: ").trim_end_matches('.').to_owned()),
        None => Err(status.to_string()),
    }
}

fn head(pipe: Option<impl Read>, limit: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = pipe.map(|pipe| pipe.take(limit as u64 + 1).read_to_end(&mut bytes));
    bytes
}
