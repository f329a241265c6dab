//! The benchmark's own copy of a shop, which it may shrink, grow and edit.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use regex::bytes::{Captures, Regex};
use serde_json::Value;

/// The module that the benchmark adds, and edits.
pub const PROBE: &str = "app/code/Benchmark/Probe";
pub const CONFIG_PHP: &str = "app/etc/config.php";

struct Module {
    name: String,
    /// Its name in Composer, if it has one.
    package: Option<String>,
    /// Relative to the root.
    folder: PathBuf,
}

/// Copies by hard links where it can, so no file of the copy may be edited in place.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    copy_with(from, to, &|source, target| {
        fs::hard_link(source, target).or_else(|_| fs::copy(source, target).map(drop))?;
        Ok(())
    })
}

/// Copies without links, for files that are written in place.
pub fn duplicate(from: &Path, to: &Path) -> Result<()> {
    copy_with(from, to, &|source, target| Ok(fs::copy(source, target).map(drop)?))
}

/// Copies `app/etc` and every so many of the modules, in the order of their paths.
pub fn copy_part(from: &Path, to: &Path, every: usize) -> Result<()> {
    let modules = modules(from)?.into_iter().step_by(every).map(|module| module.folder);
    modules.chain(["app/etc".into()]).try_for_each(|it| copy(&from.join(&it), &to.join(&it)))
}

/// Adds copies of the modules under new vendor names, until the shop has `factor` times its files.
pub fn grow(shop: &Path, factor: usize) -> Result<()> {
    let modules = modules(shop)?;
    ensure!(!modules.is_empty(), "the shop has no module to copy");
    let renamer = Renamer::new(&modules)?;
    let mut missing = (factor - 1) * files_under(shop)?.len();
    let sizes = modules.par_iter().map(|it| Ok(files_under(&shop.join(&it.folder))?.len()));
    let sizes: Vec<usize> = sizes.collect::<Result<_>>()?;
    let mut copies = Vec::new();
    let sized = || modules.iter().zip(&sizes);
    for (round, (module, size)) in (1..).flat_map(|round| sized().map(move |it| (round, it))) {
        let Some(rest) = missing.checked_sub(*size) else { break };
        copies.push((format!("Copy{round}"), module));
        missing = rest;
    }
    copies.par_iter().try_for_each(|(prefix, module)| {
        let package = shop.join("vendor").join(prefix.to_lowercase()).join(&module.name);
        copy_with(&shop.join(&module.folder), &package, &|source, target| {
            Ok(fs::write(target, renamer.rename(&fs::read(source)?, prefix))?)
        })
    })?;
    let added = Vec::from_iter(copies.iter().map(|(prefix, it)| format!("{prefix}{}", it.name)));
    // Without Composer's list of registrations, all those in `vendor` count.
    fs::remove_file(shop.join("vendor/composer/autoload_files.php")).ok();
    enable(shop, &added)
}

/// Puts a prefix before the vendor wherever a module, its namespace or its package is named.
struct Renamer {
    mention: Regex,
    /// Each as its vendor and the rest.
    names: BTreeSet<(Vec<u8>, Vec<u8>)>,
}

impl Renamer {
    fn new(modules: &[Module]) -> Result<Self> {
        let names = modules.iter().flat_map(|module| module.package.iter().chain([&module.name]));
        let names = names.filter_map(|name| name.split_once(['_', '/']));
        Ok(Self {
            mention: Regex::new(
                r"(?-u)\b(?:([A-Z][[:alnum:]]*)(?:_|\\+)([[:alnum:]]+)|([a-z]+)/([a-z-]+))",
            )?,
            names: names.map(|(vendor, rest)| (vendor.into(), rest.into())).collect(),
        })
    }

    fn rename(&self, text: &[u8], prefix: &str) -> Vec<u8> {
        let renamed = |found: &Captures<'_>| {
            let (whole, [vendor, rest]) = found.extract();
            let is_known = self.names.contains(&(vendor.into(), rest.into()));
            [if is_known { prefix.as_bytes() } else { b"" }, whole].concat()
        };
        self.mention.replace_all(text, renamed).into_owned()
    }
}

pub fn add_probe(shop: &Path) -> Result<()> {
    fs::create_dir_all(shop.join(PROBE).join("etc"))?;
    for file in ["registration.php", "etc/module.xml"].into_iter().chain(EDITS.map(|it| it.1)) {
        // A shop that has been measured before has the file, which the copy only links to.
        fs::remove_file(shop.join(PROBE).join(file)).ok();
        edit_probe(shop, file, 0)?;
    }
    enable(shop, &["Benchmark_Probe".to_owned()])
}

/// What each edit is called, and its file.
pub const EDITS: [(&str, &str); 4] = [
    ("a model", "Model.php"),
    ("a plugin", "Plugin.php"),
    ("a class's imports", "Importer.php"),
    ("a di.xml", "etc/di.xml"),
];

/// Each round changes what the file means, and not only its text, which this gives.
pub fn edit_probe(shop: &Path, file: &str, round: usize) -> Result<String> {
    let registrar = r"\Magento\Framework\Component\ComponentRegistrar";
    let text = match file {
        "registration.php" => {
            format!("<?php {registrar}::register({registrar}::MODULE, 'Benchmark_Probe', __DIR__);")
        }
        "etc/module.xml" => r#"<config><module name="Benchmark_Probe"/></config>"#.to_owned(),
        "etc/di.xml" => format!(
            r#"<config><type name="Magento\Framework\App\ActionInterface">
            <plugin name="probe" type="Benchmark\Probe\Plugin" sortOrder="{round}"/></type></config>"#
        ),
        "Plugin.php" => format!(
            r"<?php namespace Benchmark\Probe;
            class Plugin {{ public function beforeExecute($action) {{{}
            $action->step{round}(); }} }}",
            "\n$action->step();".repeat(round)
        ),
        // This moves the class, whose line the hierarchy has.
        "Importer.php" => format!(
            r"<?php namespace Benchmark\Probe;{}
            class Importer {{ public function run() {{ return new Step{round}(); }} }}",
            String::from_iter((0..=round).map(|step| format!("\nuse Benchmark\\Step{step};")))
        ),
        // A new word gives the file a new vector, so this edit has to load the model.
        _ => format!(
            r"<?php namespace Benchmark\Probe;
            class Model {{ public function run($cart) {{ $cart->step{}(); }} }}",
            "s".repeat(round)
        ),
    };
    fs::write(shop.join(PROBE).join(file), &text)?;
    Ok(text)
}

fn enable(shop: &Path, modules: &[String]) -> Result<()> {
    let path = shop.join(CONFIG_PHP);
    let Ok(config) = fs::read(&path) else { return Ok(()) };
    let list = Regex::new(r#"['"]modules['"]\s*=>\s*(\[|array\s*\()"#)?;
    let entries = String::from_iter(modules.iter().map(|name| format!("\n'{name}' => 1,")));
    fs::remove_file(&path)?;
    Ok(fs::write(&path, list.replace(&config, format!("$0{entries}").as_bytes()))?)
}

/// The folders of the modules that `config.php` switches off, relative to the root.
pub fn disabled_modules(shop: &Path) -> Result<Vec<PathBuf>> {
    let config = fs::read(shop.join(CONFIG_PHP)).unwrap_or_default();
    let entry = Regex::new(r#"(\w+)['"]\s*=>\s*0"#)?;
    let names = BTreeSet::from_iter(entry.captures_iter(&config).map(|found| found[1].to_vec()));
    let disabled = modules(shop)?.into_iter().filter(|it| names.contains(it.name.as_bytes()));
    Ok(disabled.map(|module| module.folder).collect())
}

/// Sorted by path. Those that belong to tests are left out.
fn modules(shop: &Path) -> Result<Vec<Module>> {
    let declaration = regex::Regex::new(r#"<module\s+name="(\w+)""#)?;
    let module = |file: PathBuf| {
        let folder = file.ancestors().nth(2).filter(|_| file.ends_with("etc/module.xml"))?;
        let manifest = fs::read(folder.join("composer.json")).unwrap_or_default();
        let manifest: Value = serde_json::from_slice(&manifest).unwrap_or_default();
        let package = manifest["name"].as_str().map(str::to_owned);
        let folder = folder.strip_prefix(shop).ok().filter(|it| it.iter().count() <= 4)?;
        let name = declaration.captures(&fs::read_to_string(&file).ok()?)?[1].to_owned();
        Some(Module { name, package, folder: folder.to_owned() })
    };
    let mut modules = Vec::from_iter(files_under(shop)?.into_iter().filter_map(module));
    modules.sort_by(|a, b| a.folder.cmp(&b.folder));
    Ok(modules)
}

pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in entries(folder)? {
        if entry.file_type()?.is_dir() {
            files.extend(files_under(&entry.path())?);
        } else {
            files.push(entry.path());
        }
    }
    Ok(files)
}

type CopyFile<'a> = dyn Fn(&Path, &Path) -> Result<()> + Sync + 'a;

fn copy_with(from: &Path, to: &Path, copy_file: &CopyFile<'_>) -> Result<()> {
    fs::create_dir_all(to)?;
    entries(from)?.par_iter().try_for_each(|entry| {
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type()?.is_dir() {
            copy_with(&source, &target, copy_file)
        } else if source.is_file() {
            copy_file(&source, &target)
        } else {
            Ok(())
        }
    })
}

fn entries(folder: &Path) -> Result<Vec<fs::DirEntry>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect);
    entries.with_context(|| format!("cannot read {}", folder.display()))
}
