//! The text of an Alpine component, of a browser event, and of what a template does with them.

use itertools::Itertools;
use magesnap_analysis::browser::{Behaviour, Named, Site};
use magesnap_format::records::browser::BrowserRole;
use serde_json::Value;

use crate::answer::json::{self, ToJson};
use crate::answer::{Line, Style, Text, clip, counted, labelled};
use crate::listing::Entry;

const MAX_SITES: usize = 40;
const MAX_CODE_CHARS: usize = 260;

json::objects! {
    Site { role, name, holder, ..place }
    Behaviour { browser?, required_view_models? }
}

impl ToJson for Named {
    fn to_json(&self) -> Value {
        let mut fields = json::fields_of(&self.behaviour);
        fields.extend(json::fields_of(&self.sites[0].place));
        fields.insert("name".into(), self.name.to_json());
        fields.insert("sites".into(), self.sites.to_json());
        fields.insert("declared_in".into(), self.declared_in.to_json());
        fields.insert("unused_files".into(), self.unused_files.to_json());
        fields.into()
    }
}

impl Entry for Named {
    fn summary(&self, out: &mut Text) {
        let has = |role| self.sites.iter().any(|it| it.role == role);
        let noun = match self.is_component() {
            true if has(BrowserRole::Component) || has(BrowserRole::Registration) => {
                "Alpine component"
            }
            true => "function",
            false => "browser event",
        };
        out.line(format_args!(
            "{noun} {}{}",
            self.name,
            labelled(" of ", self.declared_in.as_deref())
        ));
    }

    fn detail(&self, out: &mut Text) {
        let has = |role| self.sites.iter().any(|it| it.role == role);
        if !self.is_component() && !has(BrowserRole::Dispatch) {
            out.line("Nothing here dispatches it by this name; a library or the browser may.");
        }
        let mut quoted = foldhash::HashSet::default();
        for sites in self.sites.chunk_by(|a, b| a.role == b.role) {
            out.some(
                sites,
                MAX_SITES,
                |out, Site { role, holder, place, code, conditions, .. }| {
                    out.fact(format_args!("{role}{}", labelled(" in ", holder.as_deref())), place);
                    out.nested(|out| {
                        let quote =
                            |code| Line::new(clip(code, MAX_CODE_CHARS)).styled(Style::Code);
                        code.iter()
                            .filter(|it| quoted.insert((*it).clone()))
                            .for_each(|it| out.write(quote(it)));
                        conditions.iter().for_each(|it| out.fact(&it.what, &it.place));
                    });
                },
            );
        }
        write_behaviour(&self.behaviour, out);
        if let Some(first) = self.unused_files.first() {
            let files = counted(self.unused_files.len(), "file");
            out.line(format_args!("Also in {files} that this theme does not use, as {first}"));
        }
    }
}

/// Each name with its line, since all lie in one file.
pub fn write_behaviour(Behaviour { browser, required_view_models }: &Behaviour, out: &mut Text) {
    for (role, sites) in &browser.iter().chunk_by(|it| it.role) {
        if !matches!(role, BrowserRole::Function | BrowserRole::Registration) {
            let sites = sites.map(|it| format!("{} (line {})", it.name, it.place.line));
            out.list(format_args!("{role}:"), sites);
        }
    }
    out.list("view models:", required_view_models);
}
