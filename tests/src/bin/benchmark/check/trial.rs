//! A copy of a shop in which mistakes are planted, and the commands that run on it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use magesnap_tests::binary;
use tempfile::TempDir;

use super::kinds::Mistake;
use crate::measure::usage;
use crate::shop;

#[derive(clap::Args)]
pub struct Setting {
    /// The shop, which is only read. Its code runs, so it must be one that you trust
    root: PathBuf,

    /// Where the copy and the snapshot go, best on the shop's file system [default: $TMPDIR]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,

    /// The folder of the `magesnap` to measure [default: this workspace's]
    #[arg(long, value_name = "DIR")]
    binaries: Option<PathBuf>,

    /// A snapshot of the shop, which is only read and saves the time of indexing
    #[arg(long, value_name = "DIR")]
    snapshot: Option<PathBuf>,
}

pub struct Trial {
    pub shop: PathBuf,
    pub scratch: TempDir,
    magesnap: PathBuf,
}

impl Trial {
    pub fn new(setting: &Setting) -> Result<Self> {
        let scratch = setting.scratch.clone().unwrap_or_else(std::env::temp_dir);
        let scratch = tempfile::tempdir_in(scratch.canonicalize()?)?;
        let magesnap = match &setting.binaries {
            Some(folder) => folder.join("magesnap"),
            None => binary("magesnap"),
        };
        let trial = Self { shop: scratch.path().join("shop"), scratch, magesnap };
        shop::copy(&setting.root, &trial.shop)?;
        trial.remove_state()?;
        Ok(trial)
    }

    /// Magento must not reach the services in `env.php`, nor write through a link into the shop.
    pub fn remove_state(&self) -> Result<()> {
        for path in ["app/etc/env.php", "generated", "var"].map(|it| self.shop.join(it)) {
            if path.is_dir() {
                fs::remove_dir_all(path)?;
            } else if path.exists() {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    pub fn index(&self, setting: &Setting) -> Result<()> {
        let snapshot = self.scratch.path().join("snapshot");
        setting.snapshot.iter().try_for_each(|earlier| shop::duplicate(earlier, &snapshot))?;
        let mut index = Command::new(&self.magesnap);
        index.arg("index").arg(&self.shop).arg("--no-vectors").arg("-o");
        usage(index.arg(snapshot)).map(drop)
    }

    /// Before `index` has run, this starts from nothing.
    pub fn check(&self) -> Command {
        let mut check = Command::new(&self.magesnap);
        check.arg("check").arg(&self.shop).args(["--json", "--no-baseline", "--snapshot"]);
        check.arg(self.scratch.path().join("snapshot"));
        check
    }

    /// It leaves state behind.
    pub fn compile(&self) -> Command {
        let mut php = Command::new("php");
        php.args(["-d", "memory_limit=-1", "bin/magento", "setup:di:compile"]);
        php.current_dir(&self.shop);
        php
    }

    /// Does `work` while the shop has the mistakes. No file is edited in place.
    pub fn with<T>(&self, mistakes: &[&Mistake], work: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some((mistake, others)) = mistakes.split_first() else { return work() };
        let (from, to) = (self.shop.join(&mistake.from), self.shop.join(&mistake.to));
        let aside = self.scratch.path().join(format!("aside{}", others.len()));
        let new_folders = Vec::from_iter(to.ancestors().skip(1).take_while(|it| !it.exists()));
        fs::rename(&from, &aside)?;
        new_folders.iter().rev().try_for_each(fs::create_dir)?;
        fs::write(&to, &mistake.text)?;
        let result = self.with(others, work);
        fs::remove_file(&to)?;
        new_folders.iter().try_for_each(fs::remove_dir)?;
        fs::rename(&aside, &from)?;
        result
    }
}
