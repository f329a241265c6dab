//! All that the files tell of one setting.

use itertools::Itertools;
use magesnap_analysis::paths::file_name;
use magesnap_analysis::settings::SettingValues;
use magesnap_analysis::{Result, Shop, settings};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::{ConfigScope, DefaultValue, Field, SavedValue, Setting};

use super::FORM;
use super::readers::Readers;
use crate::answer::settings::{shown, write_summary};
use crate::answer::{Text, clip, json};
use crate::listing::Entry;

const LISTED_VALUES: usize = 30;
const TERSE_COMMENT_CHARS: usize = 160;

pub struct Trace {
    values: SettingValues,
    detail: Option<Detail>,
}

/// What only a setting that was asked for by name has.
struct Detail {
    sensitive_at: Option<Place>,
    /// The exports that the snapshot has.
    environments: Vec<String>,
    ineffective: Vec<Ineffective>,
    code: Readers,
}

json::objects! {
    SettingValues { path, default, ..place, defaults, fields, saved }
    Trace { ..values, ..detail }
    Detail { sensitive_at, environments, ineffective as "losers", ..code }
}

impl Trace {
    pub fn new(shop: &Shop<'_>, setting: Setting, in_detail: bool) -> Result<Self> {
        let values = SettingValues::new(shop, setting)?;
        Ok(Self { detail: in_detail.then(|| Detail::new(shop, &values)).transpose()?, values })
    }

    pub fn is_named_in_code(&self) -> bool {
        self.detail.as_ref().is_some_and(|detail| !detail.code.is_empty())
    }

    fn write_saved(&self, environments: &[String], out: &mut Text) {
        out.some(&self.values.saved, LISTED_VALUES, |out, saved| {
            let SavedValue { environment, scope, scope_code, value, place } = saved;

            let source = environment.as_deref().unwrap_or(file_name(&place.file));
            let remark = match self.values.lock(saved).map(|lock| &lock.place.file) {
                Some(file) if *file == place.file => ", which locks the field".to_owned(),
                Some(file) => format!(", but {} wins", file_name(file)),
                None => String::new(),
            };
            let scope = scope_name(*scope, scope_code.as_deref());
            out.fact(format_args!("{source}, {scope}: {}{remark}", shown(value.as_deref())), place);
        });
        let has_value = |name: &&String| {
            self.values.saved.iter().any(|it| it.environment.as_ref() == Some(name))
        };
        out.list("not saved in:", environments.iter().filter(|name| !has_value(name)));
    }
}

impl Detail {
    fn new(
        shop: &Shop<'_>,
        SettingValues { path, defaults, fields, .. }: &SettingValues,
    ) -> Result<Self> {
        let overridden = defaults.iter().flat_map(|default| default.ineffective.iter().cloned());
        let idle = settings::switched_off(shop, path)?;
        Ok(Self {
            sensitive_at: settings::sensitive_at(shop, path)?,
            environments: settings::environments(shop)?,
            ineffective: overridden.chain(idle).collect(),
            code: Readers::new(shop, path, fields)?,
        })
    }
}

impl Entry for Trace {
    fn summary(&self, out: &mut Text) {
        write_summary("", &self.values, out);
    }

    fn detail(&self, out: &mut Text) {
        let Some(detail) = &self.detail else { return };
        for DefaultValue { scope, scope_code, value, backend_model, place, .. } in
            &self.values.defaults
        {
            if *scope != ConfigScope::Default {
                let scope = scope_name(*scope, scope_code.as_deref());
                out.fact(format_args!("default for {scope}: {}", shown(value.as_deref())), place);
            }
            backend_model.iter().for_each(|model| out.line(format_args!("read through {model}")));
        }
        self.write_saved(&detail.environments, out);
        detail.sensitive_at.iter().for_each(|place| out.fact("declared sensitive", place));
        if self.values.fields.is_empty() {
            out.line("No field in the admin edits it.");
        }
        for (position, field) in self.values.fields.iter().enumerate() {
            write_field(field, position == 0, out);
        }
        detail.code.write(out);
        out.ineffective(&detail.ineffective);
        if detail.environments.is_empty() {
            out.hint("The database's value is unknown: .magesnap/config-data/ has no export.");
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
        let is_terse = out.is_terse();
        let most = if is_terse { TERSE_COMMENT_CHARS } else { usize::MAX };
        let comment = field.comment.as_ref().map(|it| clip(it, most).into_owned());
        let source = field.source_model.clone().filter(|it| !(is_terse && it.ends_with("Yesno")));
        let parts = [
            ("comment:", &comment),
            ("options from", &source),
            ("saved through", &field.backend_model),
            ("drawn by", &field.frontend_model),
            ("shown if", &depends),
            ("needs", if is_terse { &None } else { &field.resource }),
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
