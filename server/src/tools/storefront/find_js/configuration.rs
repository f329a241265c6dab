//! A design's merged configuration as a whole.

use itertools::Itertools;
use magesnap_analysis::scripts::condition;
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::RequireConfig;
use magesnap_lookup::requirejs;

use crate::answer::{Text, counted, json};
use crate::listing::Entry;

pub struct Configuration {
    merged: RequireConfig,
    /// The file that has the last word.
    place: Option<Place>,
}

json::objects! { Configuration { ..merged, ..place } }

impl Configuration {
    pub fn new(merged: &RequireConfig) -> Self {
        Self { merged: merged.clone(), place: merged.files.last().map(|file| Place::new(file, 1)) }
    }
}

impl Entry for Configuration {
    fn summary(&self, out: &mut Text) {
        let RequireConfig { files, map, paths, shim, .. } = &self.merged;
        out.line(format_args!(
            "RequireJS is merged from {}: {}, {} and {}. Ask for an id, or pass format=json for all.",
            counted(files.len(), "file"),
            counted(map.values().map(|aliases| aliases.len()).sum(), "alias"),
            counted(paths.len(), "path"),
            counted(shim.len(), "shim"),
        ));
    }

    fn detail(&self, out: &mut Text) {
        let config = &self.merged;
        out.section("Every page loads:", &config.deps, |out, rule| {
            let condition = condition(rule.is_conditional);
            out.fact(format_args!("{}{condition}", rule.values.join(", ")), &rule.place);
        });
        let targets =
            config.mixins.keys().filter(|path| requirejs::mixins_of(config, path).next().is_some());
        out.section("Mixins, in the order applied:", targets, |out, path| {
            out.line(format_args!(
                "{path}: {}",
                requirejs::mixins_of(config, path).map(|it| &it.id).join(", ")
            ));
        });
        out.section("Files, in the order of the merge:", &config.files, |out, file| out.line(file));
    }
}
