//! Where a shop has its Rector and its config.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use crate::{Error, Result};

/// In the order in which Rector tries them.
const CONFIGS: [&str; 2] = ["rector.php", "rector.dist.php"];
const PROGRAM: &str = "rector/rector/bin/rector";

#[derive(Debug, Clone)]
pub struct Settings {
    pub config: Option<PathBuf>,
    /// Rector's working folder, if it is not the shop's root.
    pub folder: Option<PathBuf>,
    /// The time that a call may take, with its boot.
    pub seconds: u32,
    /// A command of the shell.
    pub php: String,
}

/// Its paths start at the working folder, since a container has the shop in another place.
pub struct Installation {
    pub folder: PathBuf,
    pub rector: String,
    pub config: String,
    /// Composer's files.
    pub watched: Vec<String>,
}

impl Installation {
    /// A Rector in the working folder goes before that of the shop.
    pub fn find(settings: &Settings, root: &Path) -> Result<Self> {
        let folder = settings.folder.as_deref().unwrap_or(root);
        let folder = folder.canonicalize().map_err(Error::at(folder))?;
        let (projects, shown) = ([&*folder, root], folder.display());
        let rector = projects.iter().map(|it| vendor(it).join(PROGRAM)).find(|it| it.is_file());
        let rector = rector.ok_or_else(|| {
            let advice = "`composer require --dev rector/rector` installs it";
            Error::Rector(format!("there is no Rector in {shown}; {advice}"))
        })?;
        let config = match &settings.config {
            Some(config) => config.canonicalize().map_err(Error::at(config))?,
            None => (CONFIGS.iter().map(|name| folder.join(name)).find(|it| it.is_file()))
                .ok_or_else(|| {
                    let advice = "write one, or name another with --rector-config";
                    Error::Rector(format!("there is no rector.php in {shown}; {advice}"))
                })?,
        };
        let composer = projects.into_iter().flat_map(|project| {
            let installed = vendor(project).join("composer/installed.json");
            [project.join("composer.json"), project.join("composer.lock"), installed]
        });
        Ok(Self {
            rector: relative(&folder, &rector),
            config: relative(&folder, &config),
            watched: composer.map(|file| relative(&folder, &file)).unique().collect(),
            folder,
        })
    }

    pub fn path_to(&self, file: &Path) -> String {
        relative(&self.folder, file)
    }
}

fn vendor(project: &Path) -> PathBuf {
    let manifest = fs::read(project.join("composer.json")).unwrap_or_default();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap_or_default();
    project.join(manifest["config"]["vendor-dir"].as_str().unwrap_or("vendor"))
}

/// The way from `folder`, which has no link in its path, to where `file` really lies.
fn relative(folder: &Path, file: &Path) -> String {
    let real = |above: &Path| Some(above.canonicalize().ok()?.join(file.strip_prefix(above).ok()?));
    let file = file.ancestors().find_map(real).unwrap_or_else(|| file.to_owned());
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let down = file.iter().skip(shared).map(|name| name.to_string_lossy());
    [".".into()].into_iter().chain(up).chain(down).join("/")
}
