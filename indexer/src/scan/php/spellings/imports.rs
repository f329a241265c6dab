//! `namespace` and `use` statements.

use magesnap_format::records::php::short_name;
use magesnap_format::records::spelling::{NameKind, NameRole};

use super::{Names, Reader};

impl Reader<'_, '_> {
    pub(super) fn namespace(&mut self) {
        // The comments above the first namespace speak of what that imports.
        if !self.names.namespace().is_empty() {
            self.read_aside(self.ahead(0).start);
        }
        let name = self.ahead(1);
        self.position += usize::from(name.is_name());
        let name = if name.is_name() { name.text } else { "" };
        self.names = Names::in_namespace(name);
        self.speller.resolved(name, NameKind::Namespace, NameRole::Declaration, name.to_owned());
    }

    /// Reads up to the token before the one that ends the statement.
    pub(super) fn import(&mut self) {
        const NO_CLASS: [&str; 2] = ["function", "const"];
        let of_classes = !self.ahead(1).is_any(&NO_CLASS);
        let mut prefix = "";
        loop {
            let is_class = !self.ahead(1).is_any(&NO_CLASS);
            self.position += usize::from(!is_class);
            let name = self.ahead(1);
            if !name.is_name() {
                break;
            }
            self.position += 1;
            if self.ahead(1).text == "{" {
                prefix = name.text;
                let (written, full) = (prefix.trim_end_matches('\\'), prefix.trim_matches('\\'));
                self.speller.resolved(written, NameKind::Namespace, NameRole::Import, full.into());
                self.position += 1;
                continue;
            }
            let alias = Some(self.ahead(2)).filter(|it| self.ahead(1).is("as") && it.is_name());
            self.position += 2 * usize::from(alias.is_some());
            if of_classes && is_class {
                let full = format!("{prefix}{}", name.text).trim_start_matches('\\').to_owned();
                self.names
                    .add_import(alias.map_or(short_name(name.text), |it| it.text), full.clone());
                if let Some(alias) = alias {
                    self.speller.resolved(
                        alias.text,
                        NameKind::Class,
                        NameRole::Alias,
                        full.clone(),
                    );
                }
                self.speller.resolved(name.text, NameKind::Class, NameRole::Import, full);
            }
            if self.ahead(1).text != "," {
                break;
            }
            self.position += 1;
        }
        self.position += usize::from(!prefix.is_empty() && self.ahead(1).text == "}");
    }
}
