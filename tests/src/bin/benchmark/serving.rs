//! The server's figures.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use magesnap_tests::{Client, binary};
use serde_json::{Value, json};

use crate::building::Bench;
use crate::measure::{Times, compare, duration, megabytes, report};
use crate::questions::{self, GROUPS, LABELS, PLUGINS};
use crate::{Options, baselines};

const STARTS: usize = 9;
/// Long enough for a server to verify or load its index in the background.
const WARMING_TIME: Duration = Duration::from_secs(10);
/// The tools that stand in for a search of the whole shop, each with the parameter of that name.
const SEARCHED_NAMES: [(&str, &str); 2] =
    [("find_callers", "methodName"), ("trace_data_flow", "attributeKey")];

pub fn measure(options: &Options, bench: &Bench) -> Result<()> {
    let searches = match &options.queries {
        Some(file) => read_queries(file)?,
        None => questions::arguments(&bench.files, LABELS)?,
    };
    let plugins = questions::arguments(&bench.files, PLUGINS)?;
    let first_search = searches.first().context("there is no search query")?;

    let start = from_start(bench, "magento_search", first_search)?;
    report("start to first search answer", duration(start));
    let hashing = Times::measure(0..3, |_| baselines::hash(&bench.snapshot))?;
    compare("reading and hashing the snapshot", hashing.median(), start);
    if let Some(first) = plugins.first() {
        let start = from_start(bench, "magento_find_plugin", first)?;
        report("start to first wiring answer", duration(start));
        measure_query(options, bench, &plugins)?;
    }

    let mut client = Client::connect(&mut server(bench))?;
    let ours = measure_search("", &mut client, &searches)?;
    if let Some(command) = &options.peer_server {
        let mut peer = Client::connect(bench.peer(command).stderr(Stdio::null()))?;
        compare("the peer's p50", measure_search("peer: ", &mut peer, &searches)?, ours);
        peer.hang_up()?;
    }
    measure_grep(options, bench, &mut client)?;
    measure_tools(options, bench, &mut client)?;
    let private = megabytes(client.process_id(), "RssAnon")?;
    report("private memory after all these", format_args!("{private:.0} MB"));
    Ok(())
}

fn server(bench: &Bench) -> Command {
    let mut command = Command::new(binary("magesnap-server"));
    command.arg(&bench.snapshot);
    command
}

fn read_queries(file: &Path) -> Result<Vec<Value>> {
    let query = |line| Ok(json!({ "query": serde_json::from_str::<Value>(line)?["query"] }));
    fs::read_to_string(file)?.lines().filter(|line| !line.trim().is_empty()).map(query).collect()
}

fn from_start(bench: &Bench, tool: &str, arguments: &Value) -> Result<f64> {
    let times = Times::measure(0..STARTS, |_| {
        let mut client = Client::connect(&mut server(bench))?;
        let reply = client.call(tool, arguments.clone())?;
        ensure!(!reply.is_error, "{}", reply.text);
        Ok(client)
    });
    Ok(times?.median())
}

fn measure_query(options: &Options, bench: &Bench, plugins: &[Value]) -> Result<()> {
    let classes = || plugins.iter().filter_map(|arguments| arguments["targetClass"].as_str());
    let ours = Times::measure(classes(), |class| {
        let mut query = Command::new(binary("magesnap"));
        query.args(["query", "find_plugin", &format!("targetClass={class}"), "--snapshot"]);
        Ok(query.arg(&bench.snapshot).output()?)
    })?;
    report("magesnap query find_plugin, whole process", duration(ours.median()));
    if let Some(command) = &options.peer_plugins {
        let mut failures = 0;
        let peer = Times::measure(classes(), |class| {
            let output = bench.peer(command).env("CLASS", class).output()?;
            failures += usize::from(!output.status.success());
            Ok(())
        })?;
        ensure!(2 * failures < plugins.len(), "the peer failed on {failures} classes");
        compare("the peer's", peer.median(), ours.median());
    }
    Ok(())
}

/// Gives the median.
fn measure_search(whose: &str, client: &mut Client, searches: &[Value]) -> Result<f64> {
    client.call("magento_search", json!({ "query": "warm up" }))?;
    std::thread::sleep(WARMING_TIME);
    let times = Times::measure(searches, |query| {
        let reply = client.call("magento_search", query.clone())?;
        ensure!(!reply.is_error, "{whose}{}", reply.text);
        Ok(())
    })?;
    report(format_args!("{whose}warm search, p50 and p95"), spread(&times));
    let memory = |field| megabytes(client.process_id(), field);
    let (private, resident) = (memory("RssAnon")?, memory("VmRSS")?);
    report("  private and resident memory", format_args!("{private:.0} MB, {resident:.0} MB"));
    Ok(times.median())
}

/// The rare literals are the names of cron jobs.
fn measure_grep(options: &Options, bench: &Bench, client: &mut Client) -> Result<()> {
    let jobs = ("grep", "crontab.xml", r#"<job name="(?<pattern>\w+)""#);
    let literals = questions::arguments(&bench.files, jobs)?;
    let ours =
        Times::measure(&literals, |arguments| client.call("magento_grep", arguments.clone()))?;
    report("grep for a rare literal, p50 and p95", spread(&ours));
    let Some(ripgrep) = &options.ripgrep else { return Ok(()) };

    // A folder of just the files that grep searches spares ripgrep its filters and deep folders.
    let folder = bench.scratch.join("searched");
    fs::create_dir(&folder)?;
    let searched = bench.files.iter().filter(|file| file.extension().is_some_and(|e| e == "php"));
    for (number, file) in searched.enumerate() {
        let copy = folder.join(number.to_string());
        fs::hard_link(file, &copy).or_else(|_| fs::copy(file, &copy).map(drop))?;
    }
    let patterns = literals.iter().filter_map(|arguments| arguments["pattern"].as_str());
    let theirs = Times::measure(patterns, |pattern| {
        Ok(Command::new(ripgrep).args(["--no-ignore", "-e", pattern]).arg(&folder).output()?)
    })?;
    compare("ripgrep on the same files", theirs.median(), ours.median());
    Ok(())
}

fn measure_tools(options: &Options, bench: &Bench, client: &mut Client) -> Result<()> {
    for (group, sources) in GROUPS {
        report(format_args!("{group} tools, p50 and p95"), "");
        for source in *sources {
            let tool = format!("magento_{}", source.0);
            let questions = questions::arguments(&bench.files, *source)?;
            let mut failures = 0;
            let times = Times::measure(&questions, |arguments| {
                failures += usize::from(client.call(&tool, arguments.clone())?.is_error);
                Ok(())
            })?;
            let asked = format!("{} of {} answered", questions.len() - failures, questions.len());
            report(format_args!("  {}", source.0), format_args!("{} ({asked})", spread(&times)));
            let searched = SEARCHED_NAMES.iter().find(|(tool, _)| *tool == source.0);
            if let Some((ripgrep, (_, parameter))) = options.ripgrep.as_ref().zip(searched) {
                let names = questions.iter().filter_map(|it| it[parameter].as_str());
                let theirs = Times::measure(names, |name| {
                    let mut search = Command::new(ripgrep);
                    Ok(search.args(["--no-ignore", "-w", "-e", name]).arg(&bench.shop).output()?)
                })?;
                compare("  `rg -w` for the name, p95", theirs.percentile(95), times.percentile(95));
            }
        }
    }
    Ok(())
}

fn spread(times: &Times) -> String {
    format!("{}, {}", duration(times.median()), duration(times.percentile(95)))
}
