//! The PHP process that runs Rector. `php/Supervisor.php` is its other end.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread;
use std::time::Duration;

use magesnap_analysis::words::clip;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Error, Result};

/// It has nothing that a shell would expand, however many the command passes it through.
const LOADER: &str = "eval(json_decode(fgets(STDIN)));";
const START: &str = include_str!("php/start.php");
const SOURCES: [(&str, &str); 10] = [
    ("Call.php", include_str!("php/Call.php")),
    ("Folder.php", include_str!("php/Folder.php")),
    ("Forker.php", include_str!("php/Forker.php")),
    ("Hooks.php", include_str!("php/Hooks.php")),
    ("Preloader.php", include_str!("php/Preloader.php")),
    ("Process.php", include_str!("php/Process.php")),
    ("Supervisor.php", include_str!("php/Supervisor.php")),
    ("WarmUp.php", include_str!("php/WarmUp.php")),
    ("booted.php", include_str!("php/booted.php")),
    ("config.php", include_str!("php/config.php")),
];
const MARK: &[u8] = b"magesnap-rector ";
/// The supervisor keeps the time limit. It gets this much more to say so, and to end.
const GRACE: Duration = Duration::from_secs(10);

#[derive(Serialize)]
pub struct Request<'a> {
    pub rector: &'a str,
    pub config: &'a str,
    pub watched: &'a [String],
    pub common: &'a [CommonClass],
    pub path: String,
    /// The files below the path that Rector is to leave out.
    pub skipped: Vec<String>,
    pub is_parallel: bool,
    pub seconds: u32,
    /// By class, the source of those that are new or differ, and nothing for those that are gone.
    pub stand_ins: BTreeMap<String, Option<String>>,
    pub unsaved: Vec<UnsavedFile>,
}

#[derive(Serialize)]
pub struct CommonClass {
    pub class: String,
    pub path: String,
    pub is_own: bool,
}

#[derive(Serialize)]
pub struct UnsavedFile {
    pub path: String,
    pub text: String,
    pub classes: Vec<String>,
}

#[derive(Deserialize)]
pub struct Answer {
    pub end: End,
    /// Both stdout and stderr.
    pub output: String,
    pub warm_boot: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Exited(i32),
    TimedOut,
    Flooded,
}

pub struct Worker {
    command: String,
    child: Child,
    /// A thread writes them, since a command that never reads must not hold up a call for ever.
    requests: Option<Sender<String>>,
    answers: Receiver<serde_json::Result<Answer>>,
    /// What the command has printed that is no answer.
    log: File,
}

impl Worker {
    pub fn start(command: &str, folder: &Path) -> Result<Self> {
        Self::spawn(command, folder)
            .map_err(|cause| Error::Rector(format!("`{command}` cannot start: {cause}")))
    }

    fn spawn(command: &str, folder: &Path) -> io::Result<Self> {
        let (shell, flag, quote) =
            if cfg!(windows) { ("cmd", "/C", "") } else { ("sh", "-c", "'") };
        let mut shell = Command::new(shell);
        shell.args([flag, &format!("{command} -r {quote}{LOADER}{quote}")]).current_dir(folder);
        // Ctrl-C must not reach the supervisor, which clears up when its input ends.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        let log = tempfile::tempfile()?;
        let ((input, mut feed), (output, sink)) = (io::pipe()?, io::pipe()?);
        let child =
            shell.stdin(input).stdout(sink).stderr(Stdio::from(log.try_clone()?)).spawn()?;

        let (requests, pending) = mpsc::channel();
        let first = [json!(START.strip_prefix("<?php")), json!(BTreeMap::from(SOURCES))];
        let mut lines = first.map(|line| line.to_string()).into_iter().chain(pending);
        thread::spawn(move || lines.try_for_each(|line| writeln!(feed, "{line}")));
        let ((sender, answers), mut noise) = (mpsc::channel(), log.try_clone()?);
        thread::spawn(move || {
            for line in BufReader::new(output).split(b'\n').map_while(io::Result::ok) {
                match line.strip_prefix(MARK) {
                    Some(answer) => _ = sender.send(serde_json::from_slice(answer)),
                    None => _ = noise.write_all(&[&line[..], b"\n"].concat()),
                }
            }
        });
        Ok(Self { command: command.to_owned(), child, requests: Some(requests), answers, log })
    }

    pub fn is_running(&self) -> bool {
        matches!(self.answers.try_recv(), Err(TryRecvError::Empty))
    }

    /// After an error it is of no more use.
    pub fn ask(&mut self, request: &Request<'_>) -> Result<Answer> {
        self.requests.iter().for_each(|requests| _ = requests.send(json!(request).to_string()));
        let limit = Duration::from_secs(request.seconds.into()) + GRACE;
        let fault = match self.answers.recv_timeout(limit) {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(cause)) => format!("gave an answer that cannot be read ({cause})"),
            Err(RecvTimeoutError::Timeout) => format!("did not answer in {} s", request.seconds),
            Err(RecvTimeoutError::Disconnected) => "ended without an answer".to_owned(),
        };
        let mut log = Vec::new();
        self.log.rewind().and_then(|()| (&self.log).take(1 << 16).read_to_end(&mut log)).ok();
        let log = clip(String::from_utf8_lossy(&log).trim(), 1000).to_string();
        let advice = "--rector-php must run PHP 7.4 or later, and pass its input on";
        Err(Error::Rector(format!("`{}` {fault}. {advice}.\n{log}", self.command).trim().into()))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.requests = None;
        while self.answers.recv_timeout(GRACE).is_ok() {}
        #[cfg(unix)]
        // SAFETY: it takes no pointer. The child leads that group, and keeps its id until the wait.
        unsafe {
            libc::killpg(self.child.id().cast_signed(), libc::SIGKILL);
        }
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
