//! What Composer recorded about the shop's packages.

use std::collections::BTreeMap;
use std::path::Path;

use magesnap_format::records::component::{Dependency, DependencyKind};
use magesnap_format::records::place::Place;
use serde::Deserialize;
use serde_json::Value;

use super::{line_at, read_text, resolve};

/// The packages whose version is the shop's, the most telling first.
const EDITIONS: [&str; 5] = [
    "magento/product-enterprise-edition",
    "magento/product-community-edition",
    "mage-os/product-community-edition",
    "magento/magento2-base",
    "magento/magento2ce",
];

pub struct Composer {
    /// By folder, such as `vendor/magento/framework`.
    packages: BTreeMap<String, Package>,
    root: Option<Manifest>,
    /// The scripts that every request includes, if Composer has written its autoloader.
    pub autoloaded: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub struct Package {
    name: String,
    pub version: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    dist: Option<Dist>,
    #[serde(skip)]
    pub development: bool,
}

#[derive(Deserialize)]
struct Dist {
    #[serde(rename = "type")]
    kind: Option<String>,
}

/// The fields of `installed.json` and of `composer.lock`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Records {
    packages: Vec<Package>,
    packages_dev: Vec<Package>,
    dev_package_names: Vec<String>,
}

impl Composer {
    pub fn read(root: &Path) -> Self {
        // Composer 1 wrote `installed.json` as a bare list that does not mark development
        // packages. It fails to parse here, and the lock file serves.
        let records: Records = ["vendor/composer/installed.json", "composer.lock"]
            .iter()
            .find_map(|path| serde_json::from_str(&read_text(root, path)?).ok())
            .unwrap_or_default();
        let marked = records.packages.into_iter().map(|package| Package {
            development: records.dev_package_names.contains(&package.name),
            ..package
        });
        let development = records
            .packages_dev
            .into_iter()
            .map(|package| Package { development: true, ..package });
        let packages = marked.chain(development);
        Self {
            packages: packages
                .map(|package| (format!("vendor/{}", package.name), package))
                .collect(),
            root: Manifest::read(root, "composer.json"),
            autoloaded: read_text(root, "vendor/composer/autoload_files.php")
                .map(|text| text.lines().filter_map(autoloaded_path).collect()),
        }
    }

    /// The installed package that holds a file or folder.
    pub fn package_of(&self, path: &str) -> Option<&Package> {
        self.packages.get(package_folder(path)?)
    }

    pub fn magento_version(&self) -> Option<String> {
        EDITIONS.iter().find_map(|edition| {
            let installed = self.packages.get(&format!("vendor/{edition}"));
            let root = self.root.as_ref().filter(|root| root.name() == Some(edition));
            installed.and_then(|package| package.version.clone()).or_else(|| root?.version())
        })
    }
}

impl Package {
    /// Whether a `path` repository supplies it, which is how shops keep their own packages.
    pub fn is_local(&self) -> bool {
        self.dist.as_ref().is_some_and(|dist| dist.kind.as_deref() == Some("path"))
    }

    pub fn is_for_magento(&self) -> bool {
        self.kind.as_ref().is_some_and(|kind| kind.starts_with("magento2-"))
    }
}

/// The `vendor/maker/name` that opens a path.
pub fn package_folder(path: &str) -> Option<&str> {
    let (maker, rest) = path.strip_prefix("vendor/")?.split_once('/')?;
    let name = rest.split('/').next()?;
    path.get(.."vendor/".len() + maker.len() + 1 + name.len())
}

/// Reads a line such as `'3f…' => $vendorDir . '/acme/module/registration.php',`.
fn autoloaded_path(line: &str) -> Option<String> {
    let (base, rest) = line.split_once("=>")?.1.split_once('\'')?;
    let folder = if base.contains("$vendorDir") { "vendor" } else { "" };
    resolve(folder, rest.rsplit_once('\'')?.0)
}

/// A `composer.json`.
pub struct Manifest {
    path: String,
    text: String,
    fields: Value,
}

impl Manifest {
    pub fn read(root: &Path, path: &str) -> Option<Self> {
        let text = read_text(root, path)?;
        Some(Self { path: path.to_owned(), fields: serde_json::from_str(&text).ok()?, text })
    }

    pub fn name(&self) -> Option<&str> {
        self.fields.get("name")?.as_str()
    }

    pub fn version(&self) -> Option<String> {
        self.fields.get("version")?.as_str().map(str::to_owned)
    }

    /// The packages that it requires or suggests, by their Composer names.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut dependencies = Vec::new();
        for kind in [DependencyKind::Require, DependencyKind::Suggest] {
            let Some(Value::Object(packages)) = self.fields.get(kind.as_str()) else { continue };
            let section = self.text.find(&format!("\"{kind}\"")).unwrap_or(0);
            for name in packages.keys() {
                let offset =
                    section + self.text[section..].find(&format!("\"{name}\"")).unwrap_or(0);
                let place = Place::new(&self.path, line_at(&self.text, offset));
                dependencies.push(Dependency { on: name.to_lowercase(), kind, place });
            }
        }
        dependencies
    }
}
