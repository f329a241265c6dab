//! The indexer's figures.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use magesnap_tests::{Client, binary};
use serde_json::{Value, json};

use crate::measure::{Times, Usage, compare, duration, report, usage};
use crate::{Options, baselines};

/// The module that the benchmark adds to its copy of the shop, and edits.
const MODULE: &str = "app/code/Benchmark/Probe";
const UPDATES: usize = 5;
/// The indexer reads again what changed within the last two seconds.
const SETTLING_TIME: Duration = Duration::from_millis(2100);

/// A shop with its snapshot.
pub struct Bench {
    pub shop: PathBuf,
    pub snapshot: PathBuf,
    pub scratch: PathBuf,
    /// The indexed files, tests aside.
    pub files: Vec<PathBuf>,
    pub tests: Vec<PathBuf>,
}

pub fn measure(options: &Options, scratch: &Path) -> Result<Bench> {
    let (shop, snapshot) = (scratch.join("shop"), scratch.join("snapshot"));
    link_tree(&options.root, &shop)?;
    add_module(&shop)?;
    std::thread::sleep(SETTLING_TIME);

    let full = index(&shop, &snapshot, &["--force", "--log-level", "debug"])?;
    let cores = std::thread::available_parallelism()?.get() as f64;
    let busy = 100.0 * full.processor_seconds / full.seconds / cores;
    report("full index", format_args!("{}, {busy:.0}% of {cores} cores", duration(full.seconds)));
    report("  peak memory", format_args!("{:.0} MB", full.peak_megabytes));
    let bench = Bench::of_snapshot(&shop, &snapshot, scratch)?;
    if let Some(command) = &options.peer_index {
        compare("the peer's", usage(&mut bench.peer(command))?.seconds, full.seconds);
    }

    let plain = index(&shop, &scratch.join("plain"), &["--force", "--no-vectors"])?;
    let parts = inference_seconds(&full.log)? / cores + plain.seconds;
    compare("inference alone, plus --no-vectors", parts, full.seconds);
    report("--no-vectors index", duration(plain.seconds));
    let all_files = [bench.files.as_slice(), &bench.tests].concat();
    let parsing = Times::of([&all_files], |files| baselines::parse(files))?;
    compare("parsing alone", parsing.median(), plain.seconds);

    measure_sizes(&bench)?;
    let walk = Times::of(0..UPDATES, |_| baselines::walk(&all_files))?;
    measure_updates(&bench, full.seconds, walk.median())?;
    Ok(bench)
}

fn measure_sizes(bench: &Bench) -> Result<()> {
    let blobs = fs::read_dir(bench.snapshot.join("blobs"))?;
    let size = blobs.map(|blob| Ok(blob?.metadata()?.len())).sum::<Result<u64>>()?;
    let archive = bench.scratch.join("snapshot.tar.zst");
    let mut save = Command::new(binary("magesnap"));
    usage(
        save.args(["snapshot", "save", "--no-index", "--snapshot"])
            .args([&bench.snapshot, &archive]),
    )?;
    let server = binary("magesnap-server").metadata()?.len();
    for (what, size) in
        [("snapshot", size), ("archive", archive.metadata()?.len()), ("server binary", server)]
    {
        report(what, format_args!("{:.1} MB", size as f64 / 1e6));
    }
    Ok(())
}

fn measure_updates(bench: &Bench, full: f64, walk: f64) -> Result<()> {
    let edits = [
        ("no edit", None),
        ("a PHP edit", Some("Plugin.php")),
        ("a di.xml edit", Some("etc/di.xml")),
    ];
    for (what, file) in edits {
        let update = |round| {
            if let Some(file) = file {
                fs::write(bench.shop.join(MODULE).join(file), module_file(file, round))?;
            }
            Ok(index(&bench.shop, &bench.snapshot, &[])?.seconds)
        };
        let seconds = Times::new((1..=UPDATES).map(update).collect::<Result<_>>()?).median();
        report(format_args!("update after {what}"), duration(seconds));
        compare("a full index", full, seconds);
        compare("a bare walk", walk, seconds);
    }

    let (moved, again) = (bench.scratch.join("moved"), bench.scratch.join("again"));
    link_tree(&bench.shop, &moved)?;
    index(&moved, &again, &["--force", "--threads", "3"])?;
    let manifest = |snapshot: &Path| fs::read(snapshot.join("manifest.json"));
    ensure!(manifest(&again)? == manifest(&bench.snapshot)?, "two builds of one shop differ");
    report("updated, against full from another path", "the same digests");
    Ok(())
}

fn index(shop: &Path, snapshot: &Path, flags: &[&str]) -> Result<Usage> {
    usage(
        Command::new(binary("magesnap")).arg("index").arg(shop).arg("-o").arg(snapshot).args(flags),
    )
}

/// The time that all threads together spent in the model, from the indexer's log.
fn inference_seconds(log: &str) -> Result<f64> {
    let seconds = log.split_once("inference took ").and_then(|(_, rest)| rest.split(' ').next());
    Ok(seconds.context("the log does not give the time of inference")?.parse()?)
}

impl Bench {
    pub fn of_snapshot(shop: &Path, snapshot: &Path, scratch: &Path) -> Result<Self> {
        let mut client = Client::connect(Command::new(binary("magesnap-server")).arg(snapshot))?;
        let mut list = |kind: Value| {
            let mut files = Vec::new();
            loop {
                let page =
                    json!({ "kind": kind, "format": "json", "limit": 5000, "offset": files.len() });
                let page: Value =
                    serde_json::from_str(&client.call("magento_list_files", page)?.text)?;
                let Some(results) = page["results"].as_array().filter(|page| !page.is_empty())
                else {
                    return anyhow::Ok(files);
                };
                files.extend(
                    results.iter().filter_map(|file| Some(shop.join(file["path"].as_str()?))),
                );
            }
        };
        Ok(Self {
            files: list(Value::Null)?,
            tests: list("test".into())?,
            shop: shop.to_owned(),
            snapshot: snapshot.to_owned(),
            scratch: scratch.to_owned(),
        })
    }

    pub fn peer(&self, command: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("exec {command}")).env("SHOP", &self.shop);
        shell
    }
}

/// Copies by hard links where it can, so no file of the copy may be edited in place.
fn link_tree(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let entry = entry?;
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type()?.is_dir() {
            link_tree(&source, &target)?;
        } else if fs::hard_link(&source, &target).is_err() && source.is_file() {
            fs::copy(&source, &target)?;
        }
    }
    Ok(())
}

fn add_module(shop: &Path) -> Result<()> {
    fs::create_dir_all(shop.join(MODULE).join("etc"))?;
    for file in ["registration.php", "etc/module.xml", "etc/di.xml", "Plugin.php"] {
        fs::write(shop.join(MODULE).join(file), module_file(file, 0))?;
    }
    let path = shop.join("app/etc/config.php");
    if let Ok(config) = fs::read_to_string(&path) {
        let modules = regex::Regex::new(r#"['"]modules['"]\s*=>\s*(\[|array\s*\()"#)?;
        fs::remove_file(&path)?;
        fs::write(&path, &*modules.replace(&config, "$0 'Benchmark_Probe' => 1,"))?;
    }
    Ok(())
}

/// Each round changes what the file means, and not only its text.
fn module_file(name: &str, round: usize) -> String {
    let registrar = r"\Magento\Framework\Component\ComponentRegistrar";
    match name {
        "registration.php" => {
            format!("<?php {registrar}::register({registrar}::MODULE, 'Benchmark_Probe', __DIR__);")
        }
        "etc/module.xml" => r#"<config><module name="Benchmark_Probe"/></config>"#.to_owned(),
        "etc/di.xml" => format!(
            r#"<config><type name="Magento\Framework\App\ActionInterface">
            <plugin name="probe" type="Benchmark\Probe\Plugin" sortOrder="{round}"/></type></config>"#
        ),
        _ => format!(
            r"<?php namespace Benchmark\Probe;
            class Plugin {{ public function beforeExecute($action) {{ $action->step{round}(); }} }}"
        ),
    }
}
