//! Email templates: the setting that picks one, its file, and the code that sends it.

mod senders;

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::records::email::{
    Directive, EMAIL_TEMPLATES, EmailTemplate, IDLE_EMAILS, ROLE,
};
use magesnap_format::records::facts::DIRECTIVES;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::SETTINGS;
use magesnap_lookup::design::Design;
use magesnap_lookup::design::ViewId;
use serde::Serialize;

use self::senders::Sender;
use crate::answer::{Text, labelled};
use crate::listing::{Entry, Fit, Found, Query};
use crate::tools::storefront::fallback;
use crate::tools::storefront::theme::{Chosen, InTheme, ThemeNote};
use magesnap_analysis::{Result, Shop};

/// The directives that only print or test variables, or that an answer gives by their text.
const PLAIN_DIRECTIVES: [&str; 6] = ["var", "trans", "if", "else", "depend", Directive::SUBJECT];

#[derive(Serialize)]
struct Email {
    #[serde(flatten)]
    template: EmailTemplate,
    settings: Vec<Choice>,
    #[serde(flatten)]
    detail: Option<Detail>,
}

/// A setting whose default is the template.
#[derive(Clone, Serialize)]
struct Choice {
    path: String,
    click_path: Option<String>,
    #[serde(flatten)]
    place: Place,
}

/// By the value of the default.
struct Choices(BTreeMap<String, Vec<Choice>>);

#[derive(Serialize)]
struct Detail {
    /// The file that wins in the theme.
    source: Option<Place>,
    shadowed: Vec<Loser>,
    override_at: String,
    directives: Vec<Directive>,
    variables: Vec<String>,
    senders: Vec<Sender>,
    #[serde(skip)]
    theme: ThemeNote,
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::resting_on(shop, ROLE, &["email_templates.xml"])?;
    found.losers.extend(shop.snapshot.get(&IDLE_EMAILS, &query.text)?.unwrap_or_default());
    let templates = shop.snapshot.scan(&EMAIL_TEMPLATES, "")?;
    let choices = shop.cached(|| choices(shop, &templates))?;
    let mut hits = Vec::new();
    for template in templates {
        let settings = choices.0.get(&template.id).cloned().unwrap_or_default();
        let file = ViewId::of_email(&template).to_string();
        let paths = settings.iter().map(|setting| &setting.path);
        let names =
            [&template.id, &file, &template.template, &template.label].into_iter().chain(paths);
        let is_named = names.clone().any(|name| query.fit(name) == Some(Fit::Exact));
        let fit =
            is_named.then_some(Fit::Exact).or_else(|| found.weigh(query, &template.id, names));
        hits.extend(fit.map(|fit| (fit, Email { template, settings, detail: None })));
    }
    found.add_all(hits, |email, in_detail| {
        let detail = in_detail.then(|| Detail::of(shop, &email, query)).transpose()?;
        Ok(Email { detail, ..email })
    })?;
    Ok(found)
}

fn choices(shop: &Shop<'_>, templates: &[EmailTemplate]) -> Result<Choices> {
    let mut choices: BTreeMap<String, Vec<Choice>> =
        templates.iter().map(|template| (template.id.clone(), Vec::new())).collect();
    for setting in shop.snapshot.scan(&SETTINGS, "")? {
        for default in setting.defaults {
            if let Some(choices) = default.value.and_then(|id| choices.get_mut(id.trim())) {
                let click_path = setting.fields.first().map(|field| field.click_path.clone());
                choices.push(Choice {
                    path: setting.path.clone(),
                    click_path,
                    place: default.place,
                });
            }
        }
    }
    Ok(Choices(choices))
}

impl Detail {
    fn of(
        shop: &Shop<'_>,
        Email { template, settings, .. }: &Email,
        query: &Query,
    ) -> Result<Self> {
        let id = ViewId::of_email(template);
        let has_file = |design: &Design<'_>| Ok(design.winner(&id)?.is_some());
        let asked = InTheme { theme: query.theme.clone(), area: query.area };
        let declared = InTheme {
            area: query.area.or(query.theme.is_none().then_some(template.area)),
            ..asked.clone()
        };
        let mut chosen = declared.choose(shop, has_file)?;
        if !has_file(&chosen.design)? {
            // The sender picks the area, and the one that is declared is only its default.
            chosen = asked.choose(shop, has_file)?;
        }
        let Chosen { design, note } = chosen;
        let files = design.resolve(&id, None)?;
        let directives =
            files.first().map(|file| file.facts(&DIRECTIVES)).transpose()?.unwrap_or_default();
        let names = settings.iter().map(|setting| &setting.path).chain([&template.id]);
        Ok(Self {
            source: files.first().map(|file| file.place(1)),
            shadowed: fallback::shadowed(&id, &files),
            override_at: fallback::override_path(&design, &id),
            variables: directives.iter().flat_map(variables).unique().map(str::to_owned).collect(),
            directives,
            senders: senders::of(shop, names)?,
            theme: note,
        })
    }
}

/// What `{{var order.id|raw}}` prints or `{{if x}}` tests, and each `name=$order.id` of the others.
fn variables(directive: &Directive) -> Vec<&str> {
    let mut starts = directive.arguments.split("=$");
    let own = starts.next().filter(|_| matches!(&*directive.name, "var" | "if" | "depend"));
    let ends_name = |c: char| !c.is_alphanumeric() && !"_.".contains(c);
    let names = own.into_iter().chain(starts).filter_map(|text| text.split(ends_name).next());
    names.filter(|name| !name.is_empty() && !name.starts_with("this.")).collect()
}

impl Entry for Email {
    fn summary(&self, out: &mut Text) {
        let EmailTemplate { id, label, kind, place, .. } = &self.template;
        out.fact(
            format_args!("{id} \"{label}\" ({kind}): {}", ViewId::of_email(&self.template)),
            place,
        );
    }

    fn detail(&self, out: &mut Text) {
        let Some(detail) = &self.detail else { return };
        match &detail.source {
            Some(source) => out.fact("file", source),
            None => out.line("Its file is not in the snapshot."),
        }
        for directive in &detail.directives {
            let Directive { name, arguments, line } = directive;
            let place = Place::new(detail.source.as_ref().map_or("", |source| &source.file), *line);
            if name == Directive::SUBJECT {
                out.fact(format_args!("subject: {arguments}"), &place);
            } else if !PLAIN_DIRECTIVES.contains(&name.as_str()) {
                out.fact(format_args!("{{{{{name} {arguments}}}}}"), &place);
            }
        }
        out.list("variables:", &detail.variables);
        for Choice { path, click_path, place } in &self.settings {
            out.fact(
                format_args!("default of {path}{}", labelled(", in ", click_path.as_deref())),
                place,
            );
        }
        out.section("Code:", &detail.senders, |out, sender| sender.write(out));
        if detail.senders.is_empty() {
            out.line("No PHP names it or its setting; another email may include it.");
        }
        out.losers(self.template.losers.iter().chain(&detail.shadowed));
        let unless = "a template that is chosen in the admin lies in the database and comes first";
        out.line(format_args!("Override at {}; {unless}.", detail.override_at));
        detail.theme.write(out);
    }
}
