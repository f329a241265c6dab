//! Time, processor time and memory, and the lines that report them.

use std::fmt::Display;
use std::fs;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// `/proc` counts processor time in these, on every Linux.
const TICKS_PER_SECOND: f64 = 100.0;

pub struct Usage {
    pub seconds: f64,
    pub processor_seconds: f64,
    pub peak_megabytes: f64,
}

/// Runs a long command, which must succeed.
pub fn usage(command: &mut Command) -> Result<Usage> {
    usage_ending_with(command, &[0])
}

pub fn usage_ending_with(command: &mut Command, exit_codes: &[i32]) -> Result<Usage> {
    let (before, started) = (processor_seconds_of_children()?, Instant::now());
    let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let (id, ended) = (child.id(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let mut peak = 0.0;
            while !ended.load(Ordering::Relaxed) {
                // The sum falls when a process that the command started ends.
                peak = megabytes(id, "VmHWM").unwrap_or_default().max(peak);
                std::thread::sleep(Duration::from_millis(50));
            }
            peak
        });
        let output = child.wait_with_output();
        let seconds = started.elapsed().as_secs_f64();
        ended.store(true, Ordering::Relaxed);
        let output = output?;
        let log = String::from_utf8_lossy(&output.stderr);
        let is_expected = output.status.code().is_some_and(|code| exit_codes.contains(&code));
        ensure!(is_expected, "{command:?} failed: {log}");
        Ok(Usage {
            seconds,
            processor_seconds: processor_seconds_of_children()? - before,
            peak_megabytes: watcher.join().unwrap_or_default(),
        })
    })
}

fn processor_seconds_of_children() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    let user_and_system = fields.skip(13).take(2).map(str::parse::<f64>);
    Ok(user_and_system.sum::<Result<f64, _>>()? / TICKS_PER_SECOND)
}

/// A line of `status`, such as `RssAnon`, summed over a process and all that it started.
pub fn megabytes(process: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find(|line| line.starts_with(field));
    let kibibytes =
        line.and_then(|line| line.split_whitespace().nth(1)).context("no such field")?;
    let below = children(process)?.into_iter().filter_map(|child| megabytes(child, field).ok());
    Ok(kibibytes.parse::<f64>()? * 1024.0 / 1e6 + below.sum::<f64>())
}

fn children(process: u32) -> Result<Vec<u32>> {
    let threads = fs::read_dir(format!("/proc/{process}/task"))?.flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    Ok(String::from_iter(lists).split_whitespace().flat_map(str::parse).collect())
}

/// Durations in seconds, sorted.
pub struct Times(Vec<f64>);

impl Times {
    /// Times `work` on each of `cases`.
    pub fn measure<C, T>(
        cases: impl IntoIterator<Item = C>,
        mut work: impl FnMut(C) -> Result<T>,
    ) -> Result<Self> {
        let time = |case| {
            let started = Instant::now();
            // Dropping the result, a server for example, is no part of the work.
            let _result = work(case)?;
            Ok(started.elapsed().as_secs_f64())
        };
        Ok(Self::new(cases.into_iter().map(time).collect::<Result<_>>()?))
    }

    pub fn new(mut seconds: Vec<f64>) -> Self {
        seconds.sort_by(f64::total_cmp);
        Self(seconds)
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub fn percentile(&self, percent: usize) -> f64 {
        self.0.get(self.0.len() * percent / 100).copied().unwrap_or(f64::NAN)
    }
}

pub fn report(what: impl Display, figure: impl Display) {
    println!("{:<44} {figure}", what.to_string());
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

/// Reports a time, and how many times `ours` it is.
pub fn compare(what: &str, seconds: f64, ours: f64) {
    report(
        format_args!("  {what}"),
        format_args!("{} ({:.2} of ours)", duration(seconds), seconds / ours),
    );
}
