//! One script, as text.

use magesnap_analysis::Result;
use magesnap_analysis::classes::split_method;
use magesnap_analysis::scripts::{
    AppliedMixin, AppliedRule, Browser, Dependency, KnockoutTemplate, Loader, RestCall, Script,
    ScriptDetail, Sender, condition,
};
use magesnap_format::records::requirejs::Mixin;
use magesnap_lookup::requirejs::TEXT_PLUGIN;

use crate::answer::{Render, Text, by_folder, clip, counted, json, labelled, labels};
use crate::listing::Entry;

const MAX_LOADERS: usize = 20;

json::objects! {
    ScriptDetail {
        rules, mixins, templates, requests, dependencies, loaded_by, ineffective as "losers", override_at,
    }
    AppliedRule { rule, ..place }
    AppliedMixin { ..declared, source, functions }
    KnockoutTemplate { name, property, source, ..place }
    Dependency { id, mixins }
    Script { id, path, mixin_count, unread, ..place }
    Loader { how, alias, template, ..place }
    RestCall { url, verb, service, implementation, through, ..place }
    Sender { id, route, through, ..place }
    Detailed { ..script, ..detail }
}

impl Render for ScriptDetail {
    fn write(&self, out: &mut Text) {
        self.rules.iter().for_each(|step| out.fact(&step.rule, &step.place));
        let heading = "Mixins, in the order applied (the last is outermost):";
        out.section(heading, (1..).zip(&self.mixins), |out, (turn, mixin)| {
            write_mixin(mixin, turn, out)
        });
        out.section("Knockout templates:", &self.templates, |out, template| template.write(out));
        out.section("REST calls (area webapi_rest):", &self.requests, |out, it| it.write(out));
        out.list("Depends on:", by_folder(self.dependencies.iter().map(|it| &*it.id)));
        let changed = self.dependencies.iter().flat_map(|it| it.mixins.iter().map(|m| (&it.id, m)));
        out.section("Mixins of its dependencies:", changed, |out, (id, mixin)| {
            out.fact(format_args!("on {id}: {}", mixin.id), &mixin.place);
        });
        out.ineffective(&self.ineffective);
        if self.loaded_by.is_empty() {
            out.line("No script, template, layout or PHP string names it; a computed id may.");
        }
        let heading = format!("Loaded by {}:", counted(self.loaded_by.len(), "place"));
        out.short_section(heading, &self.loaded_by, MAX_LOADERS, |out, loader| loader.write(out));
        out.list("Override at:", &self.override_at);
    }
}

fn write_mixin(mixin: &AppliedMixin, turn: usize, out: &mut Text) {
    let Mixin { id, is_conditional, place, .. } = &mixin.declared;
    out.fact(format_args!("{turn}. {id}{}", condition(*is_conditional)), place);
    out.nested(|out| match (&mixin.source, mixin.functions.join(", ")) {
        (None, _) => out.line("its file is not in the snapshot"),
        (Some(source), functions) if functions.is_empty() => out.fact("file", source),
        (Some(source), functions) => {
            out.fact(format_args!("file, with {}", clip(&functions, 200)), source);
        }
    });
}

impl Render for KnockoutTemplate {
    fn write(&self, out: &mut Text) {
        let property = self.property.as_deref().unwrap_or("template");
        match &self.source {
            Some(source) => out.fact(format_args!("{property}: {}", self.name), source),
            None => out.fact(format_args!("{property}: {} (no such file)", self.name), &self.place),
        }
    }
}

pub struct Detailed {
    script: Script,
    detail: Option<ScriptDetail>,
}

impl Detailed {
    pub fn new(browser: &Browser<'_>, script: Script, in_detail: bool) -> Result<Self> {
        Ok(Self {
            detail: in_detail.then(|| ScriptDetail::new(browser, &script)).transpose()?,
            script,
        })
    }
}

impl Entry for Detailed {
    fn summary(&self, out: &mut Text) {
        self.script.summary(out);
    }

    fn detail(&self, out: &mut Text) {
        self.detail.iter().for_each(|detail| detail.write(out));
    }
}

impl Entry for Script {
    fn summary(&self, out: &mut Text) {
        let mut line = self.id.clone();
        if !self.id.ends_with(&self.path) {
            line += &format!(" -> {}", self.path);
        }
        let mixins = (self.mixin_count > 0).then(|| counted(self.mixin_count, "mixin"));
        line.extend(self.unread.iter().chain(&mixins).map(|remark| format!(" ({remark})")));
        out.fact(line, &self.place);
    }
}

impl Render for Loader {
    fn write(&self, out: &mut Text) {
        let alias = self.alias.as_ref().filter(|id| !id.starts_with(TEXT_PLUGIN));
        let alias = labelled(", as ", alias.map(String::as_str));
        let template = labelled(", with the template ", self.template.as_deref());
        out.fact(format_args!("{}{alias}{template}", self.how), &self.place);
    }
}

impl Render for RestCall {
    fn write(&self, out: &mut Text) {
        let through = labelled(", built by ", self.through.as_deref());
        let Self { url, place, .. } = self;
        match (self.verb.as_ref().zip(self.service.as_ref()), &self.implementation) {
            (Some((verb, service)), Some(runs)) => {
                out.fact(format_args!("{verb} {url}{through}"), place);
                let method = labels::full_method(Some(&runs.class), split_method(service).1);
                out.nested(|out| out.fact(format_args!("runs {method}"), &runs.place));
            }
            (Some((verb, service)), None) => {
                out.fact(format_args!("{verb} {url}: {service}{through}"), place);
            }
            (None, _) => out.fact(format_args!("{url}: no route fits{through}"), place),
        }
    }
}

impl Render for Sender {
    /// For an answer that has named the route already.
    fn write(&self, out: &mut Text) {
        out.fact(format_args!("called by the script {}{}", self.id, builder(self)), &self.place);
    }
}

fn builder(sender: &Sender) -> String {
    labelled(", with the URL from ", sender.through.as_deref())
}

impl Entry for Sender {
    fn summary(&self, out: &mut Text) {
        out.fact(format_args!("{} calls {}{}", self.id, self.route, builder(self)), &self.place);
    }
}
