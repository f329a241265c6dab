//! What `app:config:dump` and `config:set --lock-config` write to `app/etc/config.php`, and
//! `--lock-env` to `env.php`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use magesnap_format::records::php::{ArrayItem, Expression};
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::{ConfigScope, SavedValue};

#[derive(Default)]
pub struct ConfigPhp {
    /// Each with its path.
    pub values: Vec<(String, SavedValue)>,
    /// The codes of websites and store views, by their ids.
    codes: BTreeMap<(ConfigScope, String), String>,
}

impl ConfigPhp {
    pub fn read(file: &str, root: &Expression) -> Self {
        let mut config = Self::default();
        for &scope in ConfigScope::ALL {
            if let Some(values) = below(root, &["system", scope.as_str()]) {
                config.read_scope(file, scope, values);
            }
            let id_key = if scope == ConfigScope::Website { "website_id" } else { "store_id" };
            for (code, item) in
                below(root, &["scopes", scope.as_str()]).into_iter().flat_map(entries)
            {
                let id = below(&item.value, &[id_key]).and_then(Expression::to_text);
                config.codes.extend(id.map(|id| ((scope, id), code)));
            }
        }
        config
    }

    /// The code of a website or store view, or else its `id` again.
    pub fn code<'a>(&'a self, scope: ConfigScope, id: &'a str) -> &'a str {
        self.codes.get(&(scope, id.to_owned())).map_or(id, String::as_str)
    }

    fn read_scope(&mut self, file: &str, scope: ConfigScope, values: &Expression) {
        let owners: Vec<_> = match scope {
            ConfigScope::Default => vec![(None, values)],
            _ => entries(values).into_iter().map(|(code, it)| (Some(code), &it.value)).collect(),
        };
        for (scope_code, values) in owners {
            let mut pending = vec![(String::new(), values)];
            while let Some((prefix, values)) = pending.pop() {
                for (key, item) in entries(values) {
                    let value = match &item.value {
                        Expression::Array(_) => {
                            pending.push((format!("{prefix}{key}/"), &item.value));
                            continue;
                        }
                        Expression::Null => None,
                        other => Some(other.to_text().unwrap_or_else(|| "(computed)".to_owned())),
                    };
                    let (scope_code, place) = (scope_code.clone(), Place::new(file, item.line));
                    let saved = SavedValue { environment: None, scope, scope_code, value, place };
                    self.values.push((format!("{prefix}{key}"), saved));
                }
            }
        }
    }
}

fn below<'a>(array: &'a Expression, keys: &[&str]) -> Option<&'a Expression> {
    keys.iter().try_fold(array, |array, key| entries(array).get(*key).map(|&item| &item.value))
}

/// As in PHP, a repeated key keeps its last value.
fn entries(array: &Expression) -> IndexMap<String, &ArrayItem> {
    let Expression::Array(items) = array else { return IndexMap::new() };
    let key = |item: &ArrayItem| item.key.as_ref().and_then(Expression::to_text);
    let items = items.iter().enumerate();
    items.map(|(at, item)| (key(item).unwrap_or_else(|| at.to_string()), item)).collect()
}
