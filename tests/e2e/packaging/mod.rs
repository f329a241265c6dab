//! What `packaging/pack` makes, installed outside the checkout by the real Composer and npm.

mod launchers;
mod programs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::support::Outcome;

const PACKAGING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../packaging");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// This machine, in npm's words.
fn platform() -> String {
    let node = Outcome::run(Command::new("node").args(["-p", "`${os.platform()}-${os.arch()}`"]));
    node.succeeds().out.trim().to_owned()
}

struct Release(TempDir);

impl Release {
    /// `write` is given the path of each program to make, and its platform.
    fn pack(platforms: &[&str], write: impl Fn(&Path, &str)) -> Self {
        let release = Self(tempfile::Builder::new().prefix("a release ").tempdir().unwrap());
        for platform in platforms {
            let folder = release.folder(&format!("programs/{platform}"));
            let suffix = if platform.starts_with("win32") { ".exe" } else { "" };
            for name in ["magesnap", "magesnap-server"] {
                write(&folder.join(format!("{name}{suffix}")), platform);
            }
        }
        let mut pack = release.command(Path::new(PACKAGING).join("pack"), "");
        Outcome::run(pack.args(["programs", "packed"])).succeeds();
        release
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn folder(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name)).unwrap();
        self.path(name)
    }

    /// Runs in a folder of the release, and leaves the user's caches alone.
    fn command(&self, program: impl AsRef<Path>, folder: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.folder(folder));
        for name in ["COMPOSER_HOME", "npm_config_cache", "XDG_CACHE_HOME"] {
            command.env(name, self.path(name));
        }
        command.env("npm_config_offline", "true").env("MAGESNAP_NO_VECTORS", "1");
        command.env_remove("MAGENTO_ROOT").env_remove("MAGESNAP_SNAPSHOT");
        command
    }

    /// Into the empty folder `composer`.
    fn install_with_composer(&self) {
        let packed = json!({ "type": "artifact", "url": self.path("packed/composer") });
        let manifest = json!({ "repositories": [packed, { "packagist": false }] });
        fs::write(self.folder("composer").join("composer.json"), manifest.to_string()).unwrap();
        let mut composer = self.command("composer", "composer");
        composer.args(["require", "--dev", "--no-interaction", "--no-audit", "magesnap/magesnap"]);
        Outcome::run(&mut composer).succeeds();
    }

    /// The launcher, and the program for this machine.
    fn npm_packages(&self) -> [PathBuf; 2] {
        let names = [VERSION.to_owned(), format!("{}-{VERSION}", platform())];
        names.map(|name| self.path(&format!("packed/npm/magesnap-{name}.tgz")))
    }

    /// Into the empty folder `npm`.
    fn install_with_npm(&self) {
        fs::write(self.folder("npm").join("package.json"), "{}").unwrap();
        let mut npm = self.command("npm", "npm");
        Outcome::run(npm.args(["install", "--save-dev"]).args(self.npm_packages())).succeeds();
    }
}
