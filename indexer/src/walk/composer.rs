//! What Composer recorded about the shop's packages.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::records::component::{Dependency, DependencyKind};
use magesnap_format::records::composer::Requirement;
use magesnap_format::records::place::Place;
use serde::Deserialize;
use serde_json::Value;

use super::{Root, read_text, resolve};
use crate::scan::text::{LineIndex, line_at};

/// The packages whose version is the shop's, the most telling first.
const EDITIONS: [&str; 5] = [
    "magento/product-enterprise-edition",
    "magento/product-community-edition",
    "mage-os/product-community-edition",
    "magento/magento2-base",
    "magento/magento2ce",
];

const LOCK: &str = "composer.lock";

pub struct Composer {
    /// By folder, such as `vendor/magento/framework`.
    pub packages: BTreeMap<String, Package>,
    pub root: Option<Manifest>,
    /// Whether `packages` are those that Composer installed, and not only those that it would.
    is_installed: bool,
    lock: String,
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
    #[serde(default)]
    pub autoload: Value,
    #[serde(default)]
    replace: Value,
    #[serde(default)]
    provide: Value,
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
    pub fn read(root: Root<'_>) -> Self {
        // Composer 1 wrote `installed.json` as a bare list that does not mark development
        // packages. It fails to parse here, and the lock file serves.
        let installed = read_text(root, "vendor/composer/installed.json");
        let installed: Option<Records> = installed.and_then(|it| serde_json::from_str(&it).ok());
        let (is_installed, lock) = (installed.is_some(), read_text(root, LOCK).unwrap_or_default());
        let records = installed.or_else(|| serde_json::from_str(&lock).ok()).unwrap_or_default();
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
            autoloaded: read_text(root, "vendor/composer/autoload_files.php").map(|text| {
                text.lines().filter_map(|it| dumped_paths(it.split_once("=>")?.1).next()).collect()
            }),
            is_installed,
            lock,
        }
    }

    /// The installed package that holds a file or folder.
    pub fn package_of(&self, path: &str) -> Option<&Package> {
        self.packages.get(package_folder(path)?)
    }

    /// The names that installed packages and the shop itself stand for, in lower case.
    pub fn installed_names(&self, root: Root<'_>) -> Vec<String> {
        let has_vendor = root.join("vendor").is_dir();
        let is_there = |folder: &str, package: &Package| match package.kind.as_deref() {
            Some("metapackage") => self.is_installed || has_vendor,
            _ => root.join(folder).is_dir(),
        };
        let mut names = Vec::from_iter(self.root.iter().filter_map(Manifest::name));
        let mut links = Vec::from_iter(
            self.root.iter().flat_map(|it| [it.field("replace"), it.field("provide")]),
        );
        for (_, package) in self.packages.iter().filter(|(folder, it)| is_there(folder, it)) {
            names.push(&package.name);
            links.extend([&package.replace, &package.provide]);
        }
        names.extend(
            links.into_iter().filter_map(Value::as_object).flatten().map(|(name, _)| name.as_str()),
        );
        names.into_iter().map(str::to_lowercase).collect()
    }

    /// The chosen packages of the lock, but for those of development, which a deployment omits.
    pub fn locked(&self, is_chosen: impl Fn(&str) -> bool) -> Vec<Requirement> {
        #[derive(Default, Deserialize)]
        struct Lock<'a> {
            #[serde(borrow)]
            packages: Vec<Named<'a>>,
        }
        #[derive(Deserialize)]
        struct Named<'a> {
            name: &'a str,
        }
        let lock: Lock<'_> = serde_json::from_str(&self.lock).unwrap_or_default();
        let lines = LineIndex::new(&self.lock);
        let requirement = |Named { name }: Named<'_>| {
            // The name is borrowed from the text, so its address tells its place.
            let line = lines.line(name.as_ptr().addr() - self.lock.as_ptr().addr());
            let package = Some(name.to_lowercase()).filter(|name| is_chosen(name))?;
            Some(Requirement { package, place: Place::new(LOCK, line) })
        };
        lock.packages.into_iter().filter_map(requirement).collect()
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

/// The paths in code that Composer wrote, such as `array($vendorDir . '/acme/lib/src')`.
pub fn dumped_paths(code: &str) -> impl Iterator<Item = String> {
    code.split('\'').tuples().filter_map(|(base, path)| {
        resolve(if base.contains("$vendorDir") { "vendor" } else { "" }, path)
    })
}

/// A string, or those of a list.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}

/// A `composer.json`.
pub struct Manifest {
    path: String,
    text: String,
    fields: Value,
}

impl Manifest {
    pub fn read(root: Root<'_>, path: &str) -> Option<Self> {
        let text = read_text(root, path)?;
        Some(Self { path: path.to_owned(), fields: serde_json::from_str(&text).ok()?, text })
    }

    /// Null if it has none.
    pub fn field(&self, name: &str) -> &Value {
        &self.fields[name]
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
