//! Email templates: the setting that picks one, its file, and the code that sends it.

use magesnap_analysis::emails::{EmailDetail, EmailSender, EmailSetting};
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Result, Shop, emails};
use magesnap_format::records::email::{Directive, EmailTemplate};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::ViewId;

use crate::answer::{Render, Text, json, labelled};
use crate::listing::{Entry, Found};

/// The directives that only print or test variables, or that an answer gives by their text.
const PLAIN_DIRECTIVES: [&str; 6] = ["var", "trans", "if", "else", "depend", Directive::SUBJECT];

struct Email {
    template: EmailTemplate,
    settings: Vec<EmailSetting>,
    detail: Option<EmailDetail>,
}

json::objects! {
    EmailSetting { path, click_path, ..place }
    EmailDetail { source, shadowed, override_at, directives, variables, senders }
    EmailSender { symbol, role, ..place }
    Email { ..template, settings, ..detail }
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::with_warnings(emails::rejected_files(shop)?);
    found.ineffective = emails::switched_off(shop, &query.text)?;
    let mut hits = Vec::new();
    for (template, settings) in emails::with_settings(shop)? {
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
        let detail = in_detail
            .then(|| {
                EmailDetail::new(
                    shop,
                    &email.template,
                    &email.settings,
                    query.theme.as_deref(),
                    query.area,
                )
            })
            .transpose()?;
        Ok(Email { detail, ..email })
    })?;
    Ok(found)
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
        for EmailSetting { path, click_path, place } in &self.settings {
            out.fact(
                format_args!("default of {path}{}", labelled(", in ", click_path.as_deref())),
                place,
            );
        }
        out.section("Code:", &detail.senders, |out, sender| sender.write(out));
        if detail.senders.is_empty() {
            out.line("No PHP names it or its setting; another email may include it.");
        }
        out.ineffective(self.template.ineffective.iter().chain(&detail.shadowed));
        let unless = "a template that is chosen in the admin lies in the database and comes first";
        out.line(format_args!("Override at {}; {unless}.", detail.override_at));
        detail.theme.write(out);
    }
}

impl Render for EmailSender {
    fn write(&self, out: &mut Text) {
        out.fact(format_args!("{} {}", short_name(&self.symbol), self.role), &self.place);
    }
}
