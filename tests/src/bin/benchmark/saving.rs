//! How long after a save `magesnap mcp` answers from the new text.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use magesnap_tests::{Client, binary};
use serde_json::json;

use crate::building::Bench;
use crate::measure::{Times, compare, duration, report};
use crate::{Options, shop};

/// They follow those of the updates from the command line, so that each is a change.
const FIRST_ROUND: usize = 11;
const SAVES: usize = 7;
const PATIENCE: Duration = Duration::from_secs(300);
const REST: Duration = Duration::from_millis(500);

pub fn measure(options: &Options, bench: &Bench, walk: f64) -> Result<()> {
    let mut command = Command::new(binary("magesnap"));
    command.arg("mcp").arg(&bench.shop).env("MAGESNAP_SNAPSHOT", &bench.snapshot);
    command.args(options.build_flags());
    let mut client = Client::connect(command.stderr(Stdio::null()))?;
    // The first save waits for the update that a server starts with.
    save(&mut client, bench, shop::EDITS[0].1, FIRST_ROUND - 1)?;
    for (what, file) in shop::EDITS {
        let rounds = (FIRST_ROUND..).take(options.rounds(SAVES));
        let times = rounds.map(|round| save(&mut client, bench, file, round));
        let seconds = Times::new(times.collect::<Result<_>>()?).median();
        report(format_args!("save of {what} to a fresh answer"), duration(seconds));
        compare("a bare walk", walk, seconds);
    }
    client.hang_up().map(drop)
}

fn save(client: &mut Client, bench: &Bench, file: &str, round: usize) -> Result<f64> {
    std::thread::sleep(REST);
    let started = Instant::now();
    let text = shop::edit_probe(&bench.shop, file, round)?;
    let last_line = text.lines().last().unwrap_or_default().trim();
    let question = json!({ "path": format!("{}/{file}", shop::PROBE) });
    while !client.call("magento_read", question.clone())?.text.contains(last_line) {
        ensure!(started.elapsed() < PATIENCE, "the edit of {file} never shows");
    }
    Ok(started.elapsed().as_secs_f64())
}
