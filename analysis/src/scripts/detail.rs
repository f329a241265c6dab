//! All that bears on one script.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::{OUTLINE, USES};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::{Mixin, Rule};
use magesnap_format::records::script::{Use, UseKind};
use magesnap_lookup::design::ViewId;
use magesnap_lookup::requirejs;
use magesnap_lookup::requirejs::{Resolution, TEXT_PLUGIN};

use super::browser::Browser;
use super::loaders::Loader;
use super::requests::RestCall;
use super::script::Script;
use crate::{Result, themes};

#[derive(Default)]
pub struct ScriptDetail {
    /// The rules that lead from the id to the path, and the script's shim.
    pub rules: Vec<AppliedRule>,
    pub mixins: Vec<AppliedMixin>,
    pub templates: Vec<KnockoutTemplate>,
    pub requests: Vec<RestCall>,
    pub dependencies: Vec<Dependency>,
    pub loaded_by: Vec<Loader>,
    pub ineffective: Vec<Ineffective>,
    /// Where a theme puts its own copy.
    pub override_at: Option<String>,
}

pub struct AppliedRule {
    pub rule: String,
    pub place: Place,
}

pub struct AppliedMixin {
    pub declared: Mixin,
    pub source: Option<Place>,
    /// The functions that it defines, which are what it may replace.
    pub functions: Vec<String>,
}

pub struct KnockoutTemplate {
    pub name: String,
    pub property: Option<String>,
    pub source: Option<Place>,
    pub place: Place,
}

pub struct Dependency {
    pub id: String,
    pub mixins: Vec<Mixin>,
}

impl ScriptDetail {
    pub fn new(browser: &Browser<'_>, script: &Script) -> Result<Self> {
        let resolution = requirejs::resolve(&browser.config, &script.id, None);
        let mut detail = Self { loaded_by: browser.loaders(&resolution)?, ..Self::default() };
        detail.add_rules(browser, &script.id, &resolution);
        detail.add_mixins(browser, &script.id, &resolution)?;
        if !resolution.steps.is_empty()
            && let Some(own) = browser.design.winner(&requirejs::own_file(&script.id))?
            && own.path != script.place.file
        {
            let reason = format!("replaced by {}", resolution.path);
            detail.ineffective.push(Ineffective::new(&script.id, reason, own.place(1)));
        }
        if let Some(id) = resolution.view_id() {
            detail.add_fallback(browser, &id)?;
        }
        if let Some(file) = browser.shop.snapshot.file(&script.place.file)?
            && script.unread.is_none()
        {
            detail.add_uses(browser, file, &resolution.module)?;
        }
        Ok(detail)
    }

    fn add_rules(&mut self, browser: &Browser<'_>, id: &str, resolution: &Resolution<'_>) {
        let config = &browser.config;
        for (section, key, rule) in &resolution.steps {
            self.add_rule(&format!("{section}: {key} ->"), rule);
        }
        for (scope, aliases) in &config.map {
            if let Some(rule) = aliases.get(id)
                && requirejs::resolve(config, id, Some(scope)).path != resolution.path
            {
                self.add_rule(&format!("map, for {scope} alone: {id} ->"), rule);
            }
        }
        if let Some(shim) = config.shim.get(&resolution.module).filter(|it| !it.values.is_empty()) {
            self.add_rule("shim: after", shim);
        }
        let resource = id.trim_start_matches(TEXT_PLUGIN);
        let names = [resource, resource.trim_end_matches(".html"), &resolution.path];
        let names = names.into_iter().unique();
        self.ineffective.extend(names.filter_map(|name| config.idle.get(name)).flatten().cloned());
    }

    fn add_rule(&mut self, opening: &str, rule: &Rule) {
        let text =
            format!("{opening} {}{}", rule.values.join(", "), condition(rule.is_conditional));
        self.rules.push(AppliedRule { rule: text, place: rule.place.clone() });
        self.ineffective.extend(rule.ineffective.iter().cloned());
    }

    fn add_mixins(
        &mut self,
        browser: &Browser<'_>,
        id: &str,
        resolution: &Resolution<'_>,
    ) -> Result<()> {
        let (config, path) = (&browser.config, &resolution.path);
        for mixin in requirejs::mixins_of(config, path) {
            let file = browser.file(&mixin.id, None)?;
            let outline = file.map(|file| file.facts(&OUTLINE)).transpose()?.unwrap_or_default();
            let functions = outline.into_iter().map(|section| section.name).collect();
            let source = file.map(|file| file.place(1));
            self.mixins.push(AppliedMixin { declared: mixin.clone(), source, functions });
        }
        for mixin in config.mixins.get(path).into_iter().flatten() {
            let ignored = |at: &Place| {
                Ineffective::new(format!("mixin {}", mixin.id), "switched off", at.clone())
            };
            self.ineffective.extend(mixin.switched_off_at.as_ref().map(ignored));
        }
        for mixin in requirejs::mixins_of(config, id).filter(|_| id != path) {
            let reason = format!("mixins go by path, and the id leads to {path}");
            self.ineffective.push(Ineffective::new(
                format!("mixin {}", mixin.id),
                reason,
                mixin.place.clone(),
            ));
        }
        Ok(())
    }

    fn add_fallback(&mut self, browser: &Browser<'_>, id: &ViewId) -> Result<()> {
        let (design, files) = (&browser.design, browser.design.resolve(id, None)?);
        self.ineffective.extend(themes::shadowed(id, &files));
        let components = design.snapshot.components()?;
        let module = id.module.as_deref().and_then(|name| components.named(name));
        if let Some(module) = module.filter(|module| !module.enabled) {
            let place = module.switched_at.clone().unwrap_or_else(|| module.registered_at.clone());
            self.ineffective.push(Ineffective::new(
                "the file is not served",
                Ineffective::MODULE_OFF,
                place,
            ));
        }
        let copy = themes::override_path(design, id);
        self.override_at = files.first().is_some_and(|file| file.path != copy).then_some(copy);
        Ok(())
    }

    fn add_uses(&mut self, browser: &Browser<'_>, file: FileRef<'_>, module: &str) -> Result<()> {
        let (uses, asker) = (file.facts(&USES)?, Some(module));
        self.requests = browser.requests(file, &uses, module)?;
        self.add_templates(browser, file)?;
        for id in self.mixins.iter().map(|it| it.declared.id.clone()).collect_vec() {
            browser.file(&id, None)?.map_or(Ok(()), |it| self.add_templates(browser, it))?;
        }
        let loaded = uses.iter().filter(|found| found.kind.loads_module());
        for id in loaded.map(|found| requirejs::asked_id(found, asker)).unique() {
            let path = requirejs::resolve(&browser.config, &id, asker).path;
            let mixins = requirejs::mixins_of(&browser.config, &path).cloned().collect();
            self.dependencies.push(Dependency { id, mixins });
        }
        Ok(())
    }

    /// A mixin's template takes the place of those that the same property had.
    fn add_templates(&mut self, browser: &Browser<'_>, file: FileRef<'_>) -> Result<()> {
        for Use { kind, name, member: property, line } in file.facts(&USES)? {
            if kind != UseKind::Template {
                continue;
            }
            let place = file.place(line);
            let is_replaced =
                |it: &mut KnockoutTemplate| it.property == property && it.place.file != file.path;
            let reason = format!("{} by {place}", Ineffective::OVERRIDDEN);
            let replaced = self.templates.extract_if(.., is_replaced);
            self.ineffective
                .extend(replaced.map(|it| Ineffective::new(it.name, &reason, it.place)));
            let source = browser.file(&requirejs::template_id(&name), None)?.map(|it| it.place(1));
            self.templates.push(KnockoutTemplate { name, property, source, place });
        }
        Ok(())
    }
}

/// Follows a rule that an `if` or a `try` sets.
pub fn condition(is_conditional: bool) -> &'static str {
    if is_conditional { " (only if a condition holds in the browser)" } else { "" }
}
