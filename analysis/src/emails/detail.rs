//! An email template's settings, and its file in a theme.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::records::email::{Directive, EMAIL_TEMPLATES, EmailTemplate};
use magesnap_format::records::facts::DIRECTIVES;
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::SETTINGS;
use magesnap_lookup::design::{Design, ViewId};

use super::senders::{EmailSender, email_senders};
use crate::themes::{Chosen, ThemeNote};
use crate::{Result, Shop, themes};

/// Every template, with the settings whose default it is.
pub fn with_settings(shop: &Shop<'_>) -> Result<Vec<(EmailTemplate, Vec<EmailSetting>)>> {
    let templates = shop.snapshot.scan(&EMAIL_TEMPLATES, "")?;
    let all = shop.cached(|| by_template(shop, &templates))?;
    let settings = |id: &str| all.0.get(id).cloned().unwrap_or_default();
    Ok(templates.iter().map(|it| (it.clone(), settings(&it.id))).collect())
}

/// A setting whose default is the template.
#[derive(Clone)]
pub struct EmailSetting {
    pub path: String,
    pub click_path: Option<String>,
    pub place: Place,
}

/// By the value of the default.
struct EmailSettings(BTreeMap<String, Vec<EmailSetting>>);

pub struct EmailDetail {
    /// The file that wins in the theme.
    pub source: Option<Place>,
    pub shadowed: Vec<Ineffective>,
    pub override_at: String,
    pub directives: Vec<Directive>,
    pub variables: Vec<String>,
    pub senders: Vec<EmailSender>,
    pub theme: ThemeNote,
}

fn by_template(shop: &Shop<'_>, templates: &[EmailTemplate]) -> Result<EmailSettings> {
    let mut settings: BTreeMap<String, Vec<EmailSetting>> =
        templates.iter().map(|template| (template.id.clone(), Vec::new())).collect();
    for setting in shop.snapshot.scan(&SETTINGS, "")? {
        for default in setting.defaults {
            if let Some(settings) = default.value.and_then(|id| settings.get_mut(id.trim())) {
                let click_path = setting.fields.first().map(|field| field.click_path.clone());
                settings.push(EmailSetting {
                    path: setting.path.clone(),
                    click_path,
                    place: default.place,
                });
            }
        }
    }
    Ok(EmailSettings(settings))
}

impl EmailDetail {
    pub fn new(
        shop: &Shop<'_>,
        template: &EmailTemplate,
        settings: &[EmailSetting],
        theme: Option<&str>,
        area: Option<Area>,
    ) -> Result<Self> {
        let id = ViewId::of_email(template);
        let has_file = |design: &Design<'_>| Ok(design.winner(&id)?.is_some());
        let choose = |area| themes::first_with(themes::choices(shop, theme, area)?, has_file);
        let mut chosen = choose(area.or(theme.is_none().then_some(template.area)))?;
        if !has_file(&chosen.design)? {
            // The sender picks the area, and the one that is declared is only its default.
            chosen = choose(area)?;
        }
        let Chosen { design, note } = chosen;
        let files = design.resolve(&id, None)?;
        let directives =
            files.first().map(|file| file.facts(&DIRECTIVES)).transpose()?.unwrap_or_default();
        let names = settings.iter().map(|setting| &setting.path).chain([&template.id]);
        Ok(Self {
            source: files.first().map(|file| file.place(1)),
            shadowed: themes::shadowed(&id, &files),
            override_at: themes::override_path(&design, &id),
            variables: directives.iter().flat_map(variables).unique().map(str::to_owned).collect(),
            directives,
            senders: email_senders(shop, names)?,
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
