//! All that bears on one script.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::{OUTLINE, USES};
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::{Mixin, Rule};
use magesnap_format::records::script::{Use, UseKind};
use magesnap_lookup::design::ViewId;
use magesnap_lookup::requirejs;
use magesnap_lookup::requirejs::{Resolution, TEXT_PLUGIN};
use serde::Serialize;

use super::loaders::Loader;
use super::requests::Request;
use super::script::Script;
use super::{Browser, condition};
use crate::answer::{Text, clip, counted};
use crate::tools::storefront::fallback;
use magesnap_analysis::Result;

const MOST_LOADERS: usize = 20;

#[derive(Default, Serialize)]
pub struct Detail {
    /// The rules that lead from the id to the path, and the script's shim.
    rules: Vec<Step>,
    mixins: Vec<Applied>,
    templates: Vec<Template>,
    requests: Vec<Request>,
    dependencies: Vec<Dependency>,
    loaded_by: Vec<Loader>,
    losers: Vec<Loser>,
    /// Where a theme puts its own copy.
    override_at: Option<String>,
}

#[derive(Serialize)]
struct Step {
    rule: String,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Applied {
    #[serde(flatten)]
    declared: Mixin,
    source: Option<Place>,
    /// The functions that it defines, which are what it may replace.
    functions: Vec<String>,
}

#[derive(Serialize)]
struct Template {
    name: String,
    property: Option<String>,
    source: Option<Place>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Dependency {
    id: String,
    mixins: Vec<Mixin>,
}

impl Detail {
    pub(super) fn of(browser: &Browser<'_>, script: &Script) -> Result<Self> {
        let resolution = requirejs::resolve(&browser.config, &script.id, None);
        let mut detail = Self { loaded_by: browser.loaders(&resolution)?, ..Self::default() };
        detail.add_rules(browser, &script.id, &resolution);
        detail.add_mixins(browser, &script.id, &resolution)?;
        if !resolution.steps.is_empty()
            && let Some(own) = browser.design.winner(&requirejs::own_file(&script.id))?
            && own.path != script.place.file
        {
            let reason = format!("replaced by {}", resolution.path);
            detail.losers.push(Loser::new(&script.id, reason, own.place(1)));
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
        self.losers.extend(names.filter_map(|name| config.idle.get(name)).flatten().cloned());
    }

    fn add_rule(&mut self, opening: &str, rule: &Rule) {
        let text =
            format!("{opening} {}{}", rule.values.join(", "), condition(rule.is_conditional));
        self.rules.push(Step { rule: text, place: rule.place.clone() });
        self.losers.extend(rule.losers.iter().cloned());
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
            self.mixins.push(Applied { declared: mixin.clone(), source, functions });
        }
        for mixin in config.mixins.get(path).into_iter().flatten() {
            let loser =
                |at: &Place| Loser::new(format!("mixin {}", mixin.id), "switched off", at.clone());
            self.losers.extend(mixin.switched_off_at.as_ref().map(loser));
        }
        for mixin in requirejs::mixins_of(config, id).filter(|_| id != path) {
            let reason = format!("mixins go by path, and the id leads to {path}");
            self.losers.push(Loser::new(
                format!("mixin {}", mixin.id),
                reason,
                mixin.place.clone(),
            ));
        }
        Ok(())
    }

    fn add_fallback(&mut self, browser: &Browser<'_>, id: &ViewId) -> Result<()> {
        let (design, files) = (&browser.design, browser.design.resolve(id, None)?);
        self.losers.extend(fallback::shadowed(id, &files));
        let components = design.snapshot.components()?;
        let module = id.module.as_deref().and_then(|name| components.named(name));
        if let Some(module) = module.filter(|module| !module.enabled) {
            let place = module.switched_at.clone().unwrap_or_else(|| module.registered_at.clone());
            self.losers.push(Loser::new("the file is not served", Loser::MODULE_OFF, place));
        }
        let copy = fallback::override_path(design, id);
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
                |it: &mut Template| it.property == property && it.place.file != file.path;
            let reason = format!("{} by {place}", Loser::OVERRIDDEN);
            let replaced = self.templates.extract_if(.., is_replaced);
            self.losers.extend(replaced.map(|it| Loser::new(it.name, &reason, it.place)));
            let source = browser.file(&requirejs::template_id(&name), None)?.map(|it| it.place(1));
            self.templates.push(Template { name, property, source, place });
        }
        Ok(())
    }

    pub fn write(&self, out: &mut Text) {
        self.rules.iter().for_each(|step| out.fact(&step.rule, &step.place));
        let heading = "Mixins, in the order applied (the last is outermost):";
        out.section(heading, (1..).zip(&self.mixins), |out, (turn, mixin)| mixin.write(turn, out));
        out.section("Knockout templates:", &self.templates, |out, template| template.write(out));
        out.section("REST calls (area webapi_rest):", &self.requests, |out, it| it.write(out));
        out.list("Depends on:", self.dependencies.iter().map(|dependency| &dependency.id));
        let changed = self.dependencies.iter().flat_map(|it| it.mixins.iter().map(|m| (&it.id, m)));
        out.section("Mixins of its dependencies:", changed, |out, (id, mixin)| {
            out.fact(format_args!("on {id}: {}", mixin.id), &mixin.place);
        });
        out.losers(&self.losers);
        if self.loaded_by.is_empty() {
            out.line("No script, template, layout or PHP string names it; a computed id may.");
        }
        let heading = format!("Loaded by {}:", counted(self.loaded_by.len(), "place"));
        out.short_section(heading, &self.loaded_by, MOST_LOADERS, |out, loader| loader.write(out));
        out.list("Override at:", &self.override_at);
    }
}

impl Applied {
    fn write(&self, turn: usize, out: &mut Text) {
        let Mixin { id, is_conditional, place, .. } = &self.declared;
        out.fact(format_args!("{turn}. {id}{}", condition(*is_conditional)), place);
        out.nested(|out| match (&self.source, self.functions.join(", ")) {
            (None, _) => out.line("its file is not in the snapshot"),
            (Some(source), functions) if functions.is_empty() => out.fact("file", source),
            (Some(source), functions) => {
                out.fact(format_args!("file, with {}", clip(&functions, 200)), source);
            }
        });
    }
}

impl Template {
    fn write(&self, out: &mut Text) {
        let property = self.property.as_deref().unwrap_or("template");
        match &self.source {
            Some(source) => out.fact(format_args!("{property}: {}", self.name), source),
            None => out.fact(format_args!("{property}: {} (no such file)", self.name), &self.place),
        }
    }
}
