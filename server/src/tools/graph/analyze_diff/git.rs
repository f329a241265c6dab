//! Asks git for a diff of the shop's checkout.
//!
//! A shop that came as an archive brings its own `.git/config`, and any checkout brings attributes,
//! so every way in which these make git run a program is turned off.

use std::env;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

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
        let mut command = git(root);
        for key in filter_keys(root)? {
            command.args(["-c", &format!("{key}=")]);
        }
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

/// The settings of all content filters. Git has no switch for these, so each must be emptied.
fn filter_keys(root: &Path) -> Result<Vec<String>, String> {
    let keys = run(git(root).args(["config", "--list", "--name-only", "--null"]))?;
    let keys = keys.split('\0').filter(|key| key.starts_with("filter."));
    keys.map(|key| {
        if key.contains(['=', char::REPLACEMENT_CHARACTER]) {
            return Err(format!("its setting {key:?} cannot be turned off"));
        }
        Ok(key.to_owned())
    })
    .collect()
}

/// Refuses what git could read as an option, and `commit:path`, which shows any file's content.
fn checked(revision: &str) -> Result<&str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._/~^@{}-".contains(c);
    let is_plain = revision.chars().all(is_allowed) && !revision.starts_with('-');
    if is_plain && (1..=MAX_REVISION_LENGTH).contains(&revision.len()) {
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
