//! How magesnap was installed, and so how agents and people start it.

use std::env;
use std::path::Path;

use super::servers::Entry;

/// Not `vendor/bin/magesnap`, which older Composers write so that it keeps signals to itself, and
/// fails under a path with a space.
const COMPOSER_LAUNCHER: &str = "vendor/magesnap/magesnap/bin/magesnap";
/// Not `node_modules/.bin/magesnap`, which Windows cannot start.
const NPM_LAUNCHER: &str = "node_modules/magesnap/magesnap.mjs";
/// The folder of npm's cache in which `npx` keeps what no project has installed.
const NPX_CACHE: &str = "_npx";

/// A `folder` is the one in the project that has the package. It is empty or ends in `/`.
pub enum Installed {
    Composer { folder: String },
    Npm { folder: String },
    Npx,
    Globally,
}

impl Installed {
    /// The project's own package comes first, since the whole team has that.
    pub fn find(project: &Path, shop: &str) -> Self {
        let holding = |launcher| {
            let mut folders = [shop, ""].into_iter();
            folders.find(|it| project.join(it).join(launcher).is_file()).map(str::to_owned)
        };
        if let Some(folder) = holding(COMPOSER_LAUNCHER) {
            Self::Composer { folder }
        } else if let Some(folder) = holding(NPM_LAUNCHER) {
            Self::Npm { folder }
        } else if env::current_exe().is_ok_and(|it| it.iter().any(|name| name == NPX_CACHE)) {
            Self::Npx
        } else {
            Self::Globally
        }
    }

    /// What starts the program for an agent to which the project's folder is `project`.
    pub fn entry(&self, project: &str) -> Entry {
        let (command, args) = match self {
            Self::Composer { folder } => (format!("{project}{folder}{COMPOSER_LAUNCHER}"), vec![]),
            Self::Npm { folder } => {
                ("node".into(), vec![format!("{project}{folder}{NPM_LAUNCHER}")])
            }
            Self::Npx => {
                let package = concat!("magesnap@", env!("CARGO_PKG_VERSION"));
                ("npx".into(), vec!["--yes".into(), package.into()])
            }
            Self::Globally => ("magesnap".into(), vec![]),
        };
        Entry { command, args }
    }

    /// What people type in the project's folder.
    pub fn in_shell(&self) -> String {
        match self {
            Self::Composer { folder } => format!("{folder}vendor/bin/magesnap"),
            Self::Npm { folder } if !folder.is_empty() => {
                format!("{folder}node_modules/.bin/magesnap")
            }
            Self::Npm { .. } | Self::Npx => "npx magesnap".to_owned(),
            Self::Globally => "magesnap".to_owned(),
        }
    }
}

pub fn is_on_path(program: &str) -> bool {
    let endings: &[&str] = if cfg!(windows) { &["", ".exe", ".cmd"] } else { &[""] };
    let has = |dir: &Path| endings.iter().any(|end| dir.join(format!("{program}{end}")).is_file());
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| has(&dir))
}
