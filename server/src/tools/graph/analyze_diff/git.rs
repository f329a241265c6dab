//! Asks git for a diff of the shop's checkout.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::answer::clip;
use magesnap_analysis::{Error, Result};

pub const LARGEST_DIFF: usize = 16 << 20;
const LONGEST_REVISION: usize = 200;

/// Git takes no lock, and runs no pager, monitor, external diff or text converter.
const GLOBAL_OPTIONS: [&str; 6] = [
    "--no-pager",
    "--no-optional-locks",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "log.showSignature=false",
];
const DIFF_OPTIONS: [&str; 7] = [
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
    let mut command = Command::new("git");
    command.current_dir(root).args(GLOBAL_OPTIONS).args(subcommand).args(DIFF_OPTIONS);
    command.args(revision.into_iter().flat_map(|it| ["--end-of-options", it])).arg("--");
    run(&mut command).map_err(|cause| {
        Error::invalid(format!(
            "git failed: {}. Pass the changes as `diff` instead.",
            clip(&cause, 300)
        ))
    })
}

/// Refuses what git could read as an option, and `commit:path`, which shows any file's content.
fn checked(revision: &str) -> Result<&str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._/~^@{}-".contains(c);
    let is_plain = revision.chars().all(is_allowed) && !revision.starts_with('-');
    if is_plain && (1..=LONGEST_REVISION).contains(&revision.len()) {
        return Ok(revision);
    }
    Err(Error::invalid("`commitHash` must be a commit, a branch or a range such as main...HEAD."))
}

fn run(command: &mut Command) -> Result<String, String> {
    let command = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|cause| format!("it cannot be started ({cause})"))?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    // Closing a pipe at the limit ends git.
    let (out, err) = std::thread::scope(|scope| {
        let err = scope.spawn(|| head(stderr));
        (head(stdout), err.join().unwrap_or_default())
    });
    let status = child.wait().map_err(|cause| cause.to_string())?;
    if out.len() > LARGEST_DIFF {
        return Err(format!("the diff is larger than {} MiB", LARGEST_DIFF >> 20));
    }
    match err.lines().next() {
        _ if status.success() => Ok(out),
        // Outside a repository `git diff` takes itself for a comparison of two files.
        _ if err.contains("--no-index") => Err("the root is not in a git checkout".to_owned()),
        Some(line) => Err(line.trim_end_matches('.').to_owned()),
        None => Err(status.to_string()),
    }
}

fn head(pipe: Option<impl Read>) -> String {
    let mut bytes = Vec::new();
    // A read that fails leaves what came before it, and git's exit status tells of the failure.
    _ = pipe.map(|pipe| pipe.take(LARGEST_DIFF as u64 + 1).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}
