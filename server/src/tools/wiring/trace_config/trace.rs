//! All that the files tell of one setting.

use itertools::Itertools;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::{
    ConfigScope, DefaultValue, ENVIRONMENTS, Field, IDLE_SETTINGS, MASK, SAVED_VALUES, SENSITIVE,
    SavedValue, Setting, is_masked,
};
use serde::Serialize;

use super::FORM;
use super::readers::Readers;
use crate::answer::{Text, bracketed, clip, counted, labelled};
use crate::listing::Entry;
use magesnap_analysis::paths::file_name;
use magesnap_analysis::{Result, Shop};

const LISTED_VALUES: usize = 30;
const LONGEST_VALUE: usize = 200;

#[derive(Serialize)]
pub struct Trace {
    path: String,
    /// In the default scope of `config.xml`.
    default: Option<String>,
    #[serde(flatten)]
    place: Place,
    defaults: Vec<DefaultValue>,
    fields: Vec<Field>,
    saved: Vec<SavedValue>,
    #[serde(flatten)]
    detail: Option<Detail>,
}

/// What only a setting that was asked for by name has.
#[derive(Serialize)]
struct Detail {
    sensitive_at: Option<Place>,
    /// The exports that the snapshot has.
    environments: Vec<String>,
    losers: Vec<Loser>,
    #[serde(flatten)]
    code: Readers,
}

impl Trace {
    pub fn of(shop: &Shop<'_>, setting: Setting, in_detail: bool) -> Result<Self> {
        let Setting { path, defaults, fields } = setting;
        let saved = shop.snapshot.get(&SAVED_VALUES, &path)?.unwrap_or_default();
        let places = defaults.iter().map(|it| &it.place).chain(fields.iter().map(|it| &it.place));
        let place = places.chain(saved.iter().map(|it| &it.place)).next().cloned();
        let default = defaults.iter().find(|default| default.scope == ConfigScope::Default);
        Ok(Self {
            default: default.and_then(|default| default.value.clone()),
            place: place.unwrap_or_default(),
            detail: in_detail.then(|| Detail::of(shop, &path, &defaults, &fields)).transpose()?,
            path,
            defaults,
            fields,
            saved,
        })
    }

    pub fn is_named_in_code(&self) -> bool {
        self.detail.as_ref().is_some_and(|detail| !detail.code.is_empty())
    }

    fn write_saved(&self, environments: &[String], out: &mut Text) {
        out.some(&self.saved, LISTED_VALUES, |out, saved| {
            let SavedValue { environment, scope, scope_code, value, place } = saved;
            // The values come in the order of their precedence.
            let lock = self.saved.iter().find(|it| {
                it.environment.is_none() && (it.scope, &it.scope_code) == (*scope, scope_code)
            });
            let source = environment.as_deref().unwrap_or(file_name(&place.file));
            let remark = match lock.map(|lock| &lock.place.file) {
                Some(file) if *file == place.file => ", which locks the field".to_owned(),
                Some(file) => format!(", but {} wins", file_name(file)),
                None => String::new(),
            };
            let scope = scope_name(*scope, scope_code.as_deref());
            out.fact(format_args!("{source}, {scope}: {}{remark}", shown(value.as_deref())), place);
        });
        let has_value =
            |name: &&String| self.saved.iter().any(|it| it.environment.as_ref() == Some(name));
        out.list("not saved in:", environments.iter().filter(|name| !has_value(name)));
    }
}

impl Detail {
    fn of(
        shop: &Shop<'_>,
        path: &str,
        defaults: &[DefaultValue],
        fields: &[Field],
    ) -> Result<Self> {
        let overridden = defaults.iter().flat_map(|default| default.losers.iter().cloned());
        let idle = shop.snapshot.get(&IDLE_SETTINGS, path)?.unwrap_or_default();
        Ok(Self {
            sensitive_at: shop.snapshot.get(&SENSITIVE, path)?,
            environments: shop.snapshot.only(&ENVIRONMENTS)?,
            losers: overridden.chain(idle).collect(),
            code: Readers::of(shop, path, fields)?,
        })
    }
}

impl Entry for Trace {
    fn summary(&self, out: &mut Text) {
        let label = bracketed(self.fields.iter().find_map(|field| field.label.as_ref()));
        let default = match self.defaults.first().filter(|it| it.scope == ConfigScope::Default) {
            Some(default) => format!("default {}", shown(default.value.as_deref())),
            None if self.defaults.is_empty() && self.fields.is_empty() => {
                "declared by no enabled module".to_owned()
            }
            None => "no default".to_owned(),
        };
        let saved =
            Some(counted(self.saved.len(), "saved value")).filter(|_| !self.saved.is_empty());
        let saved = labelled(", ", saved.as_deref());
        let fact = format!("{}{label}: {default}{saved}", self.path);
        // A path that only code names has no place of its own.
        out.fact_or_line(fact, Some(&self.place).filter(|place| !place.file.is_empty()));
    }

    fn detail(&self, out: &mut Text) {
        let Some(detail) = &self.detail else { return };
        for DefaultValue { scope, scope_code, value, backend_model, place, .. } in &self.defaults {
            if *scope != ConfigScope::Default {
                let scope = scope_name(*scope, scope_code.as_deref());
                out.fact(format_args!("default for {scope}: {}", shown(value.as_deref())), place);
            }
            backend_model.iter().for_each(|model| out.line(format_args!("read through {model}")));
        }
        self.write_saved(&detail.environments, out);
        detail.sensitive_at.iter().for_each(|place| out.fact("declared sensitive", place));
        if self.fields.is_empty() {
            out.line("No field in the admin edits it.");
        }
        for (position, field) in self.fields.iter().enumerate() {
            write_field(field, position == 0, out);
        }
        detail.code.write(out);
        out.losers(&detail.losers);
        if detail.environments.is_empty() {
            out.line("The database's value is unknown: .magesnap/config-data/ has no export.");
        }
    }
}

fn write_field(field: &Field, in_detail: bool, out: &mut Text) {
    let scopes = match field.scopes.as_slice() {
        [] => "hidden, unless code shows it".to_owned(),
        [only] => format!("{} scope only", scope_word(*only)),
        scopes => format!("{} scopes", scopes.iter().map(|it| scope_word(*it)).join(", ")),
    };
    out.fact(
        format_args!("admin: {FORM} > {} ({}; {scopes})", field.click_path, field.kind),
        &field.place,
    );
    if !in_detail {
        return;
    }
    out.nested(|out| {
        let depends = Some(field.depends.join(" and ")).filter(|text| !text.is_empty());
        let parts = [
            ("comment:", &field.comment),
            ("options from", &field.source_model),
            ("saved through", &field.backend_model),
            ("drawn by", &field.frontend_model),
            ("shown if", &depends),
            ("needs", &field.resource),
        ];
        for (what, text) in parts {
            text.iter().for_each(|text| out.line(format_args!("{what} {text}")));
        }
        out.some(&field.changed_at, 5, |out, place| out.fact("changed", place));
    });
}

fn scope_word(scope: ConfigScope) -> &'static str {
    match scope {
        ConfigScope::Default => "default",
        ConfigScope::Website => "website",
        ConfigScope::Store => "store view",
    }
}

fn scope_name(scope: ConfigScope, code: Option<&str>) -> String {
    code.map_or("default scope".to_owned(), |code| format!("{} {code}", scope_word(scope)))
}

fn shown(value: Option<&str>) -> String {
    match value {
        None => "null".to_owned(),
        Some(text) if is_masked(text) => format!("{MASK} (masked)"),
        Some(text) => format!("\"{}\"", clip(text.trim(), LONGEST_VALUE).replace('\n', "\\n")),
    }
}
