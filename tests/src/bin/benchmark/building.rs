//! The indexer's figures.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use magesnap_format::{Scope, Snapshot};
use magesnap_tests::binary;
use serde_json::Value;

use crate::measure::{Times, Usage, compare, duration, report, usage};
use crate::{Options, baselines, saving, shop};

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
    let (root, snapshot) = (scratch.join("shop"), scratch.join("snapshot"));
    match options.every {
        Some(every) => shop::copy_part(&options.root, &root, every.get())?,
        None => shop::copy(&options.root, &root)?,
    }
    if let Some(factor) = options.grow {
        shop::grow(&root, factor.get())?;
    }
    shop::add_probe(&root)?;
    std::thread::sleep(SETTLING_TIME);

    let full = index(&root, &snapshot, &[&["--force"], options.build_flags()].concat())?;
    let bench = Bench::of_snapshot(&root, &snapshot, scratch)?;
    let all_files = [bench.files.as_slice(), &bench.tests].concat();
    let manifest: Value = serde_json::from_slice(&fs::read(snapshot.join("manifest.json"))?)?;
    for count in ["files", "modules", "vectors"] {
        report(count, &manifest["counts"][count]);
    }
    report_build("full index", &full)?;
    if let Some(command) = &options.peer_index {
        let peer = usage(&mut bench.peer(command))?;
        report_build("peer: full index", &peer)?;
        compare("the peer's", peer.seconds, full.seconds);
    }
    let blobs = fs::read_dir(snapshot.join("blobs"))?;
    report_size("snapshot", blobs.map(|it| Ok(it?.metadata()?.len())).sum::<Result<_>>()?);

    let walk = Times::measure(0..options.rounds(UPDATES), |_| baselines::walk(&all_files))?;
    report("a bare walk", duration(walk.median()));
    measure_updates(options, &bench, walk.median())?;
    saving::measure(options, &bench, walk.median())?;
    // These would take a grown shop several times as long as all the rest.
    if options.grow.is_none() && !options.no_vectors {
        measure_parsing(&bench, &all_files)?;
        measure_sizes(&bench)?;
        check_digests(&bench)?;
    }
    Ok(bench)
}

fn report_build(what: &str, usage: &Usage) -> Result<()> {
    let cores = std::thread::available_parallelism()?.get() as f64;
    let busy = 100.0 * usage.processor_seconds / usage.seconds / cores;
    let (time, peak) = (duration(usage.seconds), usage.peak_megabytes);
    report(what, format_args!("{time}, {busy:.0}% of {cores} cores, {peak:.0} MB at most"));
    Ok(())
}

fn report_size(what: &str, bytes: u64) {
    report(what, format_args!("{:.1} MB", bytes as f64 / 1e6));
}

fn measure_parsing(bench: &Bench, files: &[PathBuf]) -> Result<()> {
    let plain = index(&bench.shop, &bench.scratch.join("plain"), &["--force", "--no-vectors"])?;
    report_build("--no-vectors index", &plain)?;
    compare("parsing alone", Times::measure([files], baselines::parse)?.median(), plain.seconds);
    Ok(())
}

fn measure_sizes(bench: &Bench) -> Result<()> {
    let archive = bench.scratch.join("snapshot.tar.zst");
    let mut save = Command::new(binary("magesnap"));
    save.args(["snapshot", "save", "--no-index", "--snapshot"]);
    usage(save.args([&bench.snapshot, &archive]))?;
    report_size("archive", archive.metadata()?.len());
    report_size("server binary", binary("magesnap-server").metadata()?.len());
    Ok(())
}

fn measure_updates(options: &Options, bench: &Bench, walk: f64) -> Result<()> {
    let edits = shop::EDITS.map(|(what, file)| (format!("an edit of {what}"), Some(file)));
    for (what, file) in [("no edit".to_owned(), None)].into_iter().chain(edits) {
        let update = |round| {
            file.map(|file| shop::edit_probe(&bench.shop, file, round)).transpose()?;
            Ok(index(&bench.shop, &bench.snapshot, options.build_flags())?.seconds)
        };
        let times = (1..=options.rounds(UPDATES)).map(update).collect::<Result<_>>()?;
        let seconds = Times::new(times).median();
        report(format_args!("update after {what}"), duration(seconds));
        compare("a bare walk", walk, seconds);
    }
    Ok(())
}

fn check_digests(bench: &Bench) -> Result<()> {
    let (moved, again) = (bench.scratch.join("moved"), bench.scratch.join("again"));
    shop::copy(&bench.shop, &moved)?;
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

impl Bench {
    pub fn of_snapshot(shop: &Path, snapshot: &Path, scratch: &Path) -> Result<Self> {
        let opened = Snapshot::open(snapshot)?;
        let list = |scope| -> Result<_> {
            Ok(opened.files(scope)?.iter().map(|file| shop.join(&file.path)).collect())
        };
        Ok(Self {
            files: list(Scope::Production)?,
            tests: list(Scope::Development)?,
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
