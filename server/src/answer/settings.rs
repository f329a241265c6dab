//! Settings in one line each, for answers that are about the code which reads them.

use magesnap_analysis::settings::{Read, SettingValues};
use magesnap_analysis::templates::Workings;
use magesnap_format::records::setting::{ConfigScope, MASK, is_masked};

use super::{Render, Text, bracketed, clip, counted, labelled};

const MAX_VALUE_CHARS: usize = 200;
const LISTED: usize = 6;
const LISTED_AGAIN: usize = 2;

/// The path, the label and the default.
pub fn write_summary(opening: &str, values: &SettingValues, out: &mut Text) {
    let default = match values.defaults.first().filter(|it| it.scope == ConfigScope::Default) {
        Some(default) => format!("default {}", shown(default.value.as_deref())),
        None if values.defaults.is_empty() && values.fields.is_empty() => {
            "declared by no enabled module".to_owned()
        }
        None => "no default".to_owned(),
    };
    let saved = (!values.saved.is_empty()).then(|| counted(values.saved.len(), "saved value"));
    let (label, saved) = (
        bracketed(values.label().filter(|it| !out.is_terse() || !is_in_path(it, &values.path))),
        labelled(", ", saved.as_deref()),
    );
    let fact = format!("{opening}{}{label}: {default}{saved}", values.path);
    // A path that only code names has no place of its own.
    out.fact_or_line(fact, Some(&values.place).filter(|place| !place.file.is_empty()));
}

fn is_in_path(label: &str, path: &str) -> bool {
    label.split(' ').all(|word| word.len() < 3 || path.contains(&word.to_lowercase()))
}

pub fn shown(value: Option<&str>) -> String {
    match value {
        None => "null".to_owned(),
        Some(text) if is_masked(text) => format!("{MASK} (masked)"),
        Some(text) => format!("\"{}\"", clip(text.trim(), MAX_VALUE_CHARS).replace('\n', "\\n")),
    }
}

impl Render for [Read] {
    fn write(&self, out: &mut Text) {
        let (known, new): (Vec<_>, Vec<_>) =
            self.iter().partition(|it| out.has_cited(&it.setting.place));
        out.some(&new, LISTED, |out, it| {
            write_summary(&format!("L{} reads ", it.line), &it.setting, out)
        });
        let known = known.iter().map(|it| format!("L{} {}", it.line, it.setting.path));
        out.abridged_list("Reads as above:", &Vec::from_iter(known), LISTED_AGAIN);
    }
}

impl Render for Workings {
    fn write(&self, out: &mut Text) {
        if let Some(script) = &self.idle_script {
            let code = clip(&script.what, 80);
            out.fact(
                format_args!("needs RequireJS, which a Hyvä theme does not load: {code}"),
                &script.place,
            );
        }
        out.some(&self.of_block, LISTED, |out, it| {
            write_summary("the block's _toHtml reads ", it, out)
        });
        // Asking Hyvä for any view model comes to the settings of the page cache.
        let settings = self.settings.iter().filter(|it| !it.setting.path.starts_with("system/"));
        out.some(&Vec::from_iter(settings), LISTED, |out, Read { line, setting }| {
            write_summary(&format!("line {line} of the template reads "), setting, out);
        });
    }
}
