//! Asks PHP and Magento what they fail on, through the scripts in `judge/`.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::trial::Trial;

const SCRIPTS: [(&str, &str); 5] = [
    ("judge.php", include_str!("judge/judge.php")),
    ("Code.php", include_str!("judge/Code.php")),
    ("Readers.php", include_str!("judge/Readers.php")),
    ("Shop.php", include_str!("judge/Shop.php")),
    ("Wiring.php", include_str!("judge/Wiring.php")),
];

pub struct Judge {
    shop: PathBuf,
    /// For the scripts, and for what PHP and Magento cache and generate.
    home: PathBuf,
}

impl Judge {
    pub fn new(trial: &Trial) -> Result<Self> {
        let judge = Self { shop: trial.shop.clone(), home: trial.scratch.path().join("judge") };
        fs::create_dir(&judge.home)?;
        SCRIPTS.iter().try_for_each(|(name, text)| fs::write(judge.home.join(name), text))?;
        let failures = judge.failures_without_mistake("", "")?;
        ensure!(failures.is_empty(), "Magento does not start: {failures:?}");
        Ok(judge)
    }

    pub fn failures(&self, file: &str, class: &str) -> Result<BTreeSet<String>> {
        self.ask(file, class, "\njudged\n")
    }

    /// Magento has to start, or its one failure would hide those of every mistake.
    pub fn failures_without_mistake(&self, file: &str, class: &str) -> Result<BTreeSet<String>> {
        self.ask(file, class, "\nstarted\n")
    }

    fn ask(&self, file: &str, class: &str, expected: &str) -> Result<BTreeSet<String>> {
        let mut php = Command::new("php");
        let cache = format!("opcache.file_cache={}", self.home.display());
        for setting in
            ["memory_limit=2G", "opcache.enable_cli=1", "opcache.file_cache_only=1", &cache]
        {
            php.args(["-d", setting]);
        }
        php.arg(self.home.join("judge.php")).args([&self.shop, &self.home]).args([file, class]);
        let output = php.output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        ensure!(text.contains(expected), "the judge broke off at {file}: {output:?}");
        Ok(text.lines().filter_map(|it| it.strip_prefix("fails: ")).map(str::to_owned).collect())
    }
}
