//! `magesnap index`.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::BoolishValueParser;
use magesnap_server::answer::counted;
use magesnap_server::root;

use super::{inform, megabytes, settings};
use magesnap_indexer::build::{self, BuildOptions, Built, Progress};
use magesnap_indexer::embed::ModelOptions;
use magesnap_indexer::walk::WalkOptions;

#[derive(clap::Args)]
pub struct Index {
    /// The shop [default: $MAGENTO_ROOT, else the one around the current folder]
    root: Option<PathBuf>,

    /// The snapshot's folder [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// A snapshot or archive, from any machine, whose work is reused for unchanged files
    #[arg(long, value_name = "SNAPSHOT", conflicts_with = "force")]
    base: Option<PathBuf>,

    /// Reuse nothing from earlier builds
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    flags: BuildFlags,
}

/// The flags of every command that may build.
#[derive(Debug, Clone, clap::Args)]
pub struct BuildFlags {
    /// Worker threads [default: one for each core]
    #[arg(long, env = "MAGESNAP_THREADS", value_name = "N")]
    threads: Option<NonZero<usize>>,

    /// Build without the model: much faster, and search then goes by words alone
    #[arg(long, env = "MAGESNAP_NO_VECTORS", value_parser = BoolishValueParser::new())]
    no_vectors: bool,

    /// Build with vectors, whatever the environment and magesnap.toml say
    #[arg(long)]
    pub(super) vectors: bool,

    #[command(flatten)]
    walk: WalkFlags,

    /// Also have Magento's own readers judge the files, in this PHP. It runs the shop's code
    #[arg(long, value_name = "COMMAND")]
    pub(super) php: Option<String>,

    #[command(flatten)]
    model: ModelOptions,
}

/// Which files to take, beyond the rules that hold for every shop.
#[derive(Debug, Clone, clap::Args)]
pub struct WalkFlags {
    /// A folder or file, relative to the root, whose Markdown is indexed though hidden or a package's
    #[arg(long, env = "MAGESNAP_NOTES", value_name = "PATH", value_delimiter = ',')]
    notes: Vec<String>,

    /// Files to leave out, in gitignore syntax
    #[arg(long, value_name = "PATTERN")]
    ignore: Vec<String>,

    /// The team's own code, in gitignore syntax [default: all that is neither Magento's nor Composer's]
    #[arg(long, value_name = "PATTERN")]
    own: Vec<String>,
}

impl WalkFlags {
    pub fn options(self) -> WalkOptions {
        let Self { notes, ignore, own } = self;
        WalkOptions { notes, ignore, own, ..WalkOptions::default() }
    }

    fn lists(&mut self) -> [(&'static str, &mut Vec<String>); 3] {
        [("notes", &mut self.notes), ("ignore", &mut self.ignore), ("own", &mut self.own)]
    }

    /// Those that a flag or a variable has set against `magesnap.toml`.
    fn given(&mut self, root: &Path) -> BTreeMap<String, Vec<String>> {
        let given = self.lists().into_iter().filter(|(key, it)| **it != settings::list(root, key));
        given.map(|(key, list)| (key.to_owned(), list.clone())).collect()
    }
}

impl BuildFlags {
    /// Takes the flags of an earlier build in place of those that are not given now.
    pub fn repeat(&mut self, earlier: &BTreeMap<String, Vec<String>>, root: &Path) {
        let given = self.walk.given(root);
        for (key, list) in self.walk.lists() {
            if let Some(earlier) = earlier.get(key).filter(|_| !given.contains_key(key)) {
                list.clone_from(earlier);
            }
        }
    }

    pub fn options(mut self, root: Option<PathBuf>, output: Option<PathBuf>) -> BuildOptions {
        let root = root::seek(root);
        BuildOptions {
            output: root::snapshot_folder(output, &root),
            flags: self.walk.given(&root),
            carry_over: false,
            root,
            base: None,
            threads: self.threads,
            model: (self.vectors || !self.no_vectors).then_some(self.model),
            force: false,
            walk: self.walk.options(),
            php: self.php,
        }
    }
}

impl Index {
    pub fn run(self) -> Result<ExitCode> {
        let options = self.flags.options(self.root, self.output);
        build_and_report(&BuildOptions { base: self.base, force: self.force, ..options })?;
        Ok(ExitCode::SUCCESS)
    }
}

pub fn build_and_report(options: &BuildOptions) -> Result<()> {
    let started = Instant::now();
    let built = build::build(options, &Progress::on_stderr())?;
    report(&built, started.elapsed(), &options.output);
    Ok(())
}

pub fn report(built: &Built, took: Duration, output: &Path) {
    let manifest = &built.manifest;
    let count = |name, noun| counted(manifest.count(name) as usize, noun);
    inform(format_args!(
        "Indexed {} of {} in {:.1} s ({} written anew).\nSnapshot {} ({}) is in {}",
        count("files", "file"),
        count("modules", "module"),
        took.as_secs_f64(),
        built.files_written,
        manifest.id(),
        megabytes(manifest.sizes().values().sum()),
        output.display(),
    ));
    if manifest.count("skipped_files") + manifest.count("files_with_diagnostics") > 0 {
        let (skipped, faulty) =
            (count("skipped_files", "file"), manifest.count("files_with_diagnostics"));
        inform(format_args!(
            "{skipped} skipped and {faulty} read in part; `magesnap stats` names them."
        ));
    }
}
