//! Which `requirejs-config.js` files a theme gets, and in what order.

use magesnap_format::records::component::Component;
use magesnap_format::records::facts::REQUIREJS;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::requirejs::{REQUIRE_CONFIGS, RequireConfig};
use magesnap_format::records::script::{CONFIG_FILE, Configuration, Doubt};
use magesnap_format::{FileRef, Result};
use magesnap_lookup::design::Design;

use super::merge::Merger;
use crate::link::{Linked, Sources};
use crate::scan::SCRIPT_SYNTAX_ERROR;

const INVALID: &str = "invalid-requirejs-config";
const COMPUTED: &str = "computed-requirejs-config";

pub fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let modules = shop.components.modules();
    let (enabled, disabled): (Vec<_>, Vec<_>) = modules.partition(|module| module.enabled);
    for design in Design::all(shop.snapshot)? {
        let library = shop.file(&format!("lib/web/{CONFIG_FILE}"));
        let mut files = Vec::from_iter(library);
        files.extend(in_modules(shop, &design, &enabled));
        for theme in design.themes.iter().rev() {
            let folders = enabled.iter().map(|module| format!("{}{}/", theme.folder, module.name));
            let folders = folders.chain([theme.folder.clone()]);
            files.extend(folders.filter_map(|folder| shop.file(&(folder + CONFIG_FILE))));
        }
        let mut config = merge(&files)?;
        for file in in_modules(shop, &design, &disabled) {
            add_idle(&mut config, merge(&[file])?);
        }
        out.findings.extend(config.warnings.iter().cloned());
        out.put(&REQUIRE_CONFIGS, design.key(), &config);
    }
    Ok(())
}

/// Mirrors `RequireJs\Config\File\Collector\Aggregated`, whose sort by module keeps a module's
/// `base` file right before that of its area.
fn in_modules<'a>(
    shop: &Sources<'a>,
    design: &Design<'_>,
    modules: &[&Component],
) -> Vec<FileRef<'a>> {
    let paths = modules.iter().flat_map(|module| {
        ["base", design.area.as_str()]
            .map(|area| module.join(&format!("view/{area}/{CONFIG_FILE}")))
    });
    paths.filter_map(|path| shop.file(&path)).collect()
}

fn merge(files: &[FileRef<'_>]) -> Result<RequireConfig> {
    let mut config = RequireConfig::default();
    for &file in files {
        let configuration = file.facts(&REQUIREJS)?;
        config.files.push(file.path.clone());
        config.warnings.extend(faults(file, &configuration));
        for object in &configuration.objects {
            Merger { config: &mut config, file: &file.path }.merge(object);
        }
    }
    Ok(config)
}

fn faults(file: FileRef<'_>, configuration: &Configuration) -> Vec<Finding> {
    if let Some(fault) = file.diagnostics.iter().find(|it| it.message == SCRIPT_SYNTAX_ERROR) {
        let message = "a syntax error; Magento joins all of these files into one script, so the \
                       browser gets no RequireJS configuration at all";
        return vec![Finding::error(INVALID, file.place(fault.line), message)];
    }
    if configuration.objects.is_empty() {
        let message = "no `var config` was found here; if there is none, the \
                       `require.config(config)` that Magento adds stops all later files";
        return vec![Finding::warning(INVALID, file.place(1), message)];
    }
    let doubts = configuration.doubts.iter().map(|&(line, doubt)| {
        let message = format!("{doubt} in the browser, so answers hold only what can be known");
        // Answers mark what a branch sets, and a package's branch is nothing to act on.
        let is_routine = doubt == Doubt::Conditional && !file.class.own;
        let finding = if is_routine { Finding::note } else { Finding::warning };
        finding(COMPUTED, file.place(line), message)
    });
    doubts.collect()
}

fn add_idle(config: &mut RequireConfig, unused: RequireConfig) {
    let mut add = |id: &str, what: String, place| {
        let ignored = Ineffective::new(what, Ineffective::MODULE_OFF, place);
        config.idle.entry(id.to_owned()).or_default().push(ignored);
    };
    for (id, rule) in unused.map.into_values().flatten().chain(unused.paths) {
        add(&id, format!("{id} -> {}", rule.values.join(", ")), rule.place);
    }
    for (target, mixins) in unused.mixins {
        for mixin in mixins.into_iter().filter(|mixin| mixin.switched_off_at.is_none()) {
            add(&target, format!("mixin {}", mixin.id), mixin.place);
        }
    }
}
