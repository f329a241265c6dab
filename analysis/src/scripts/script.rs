//! One id with the file that it leads to.

use std::sync::Arc;

use magesnap_format::FileRef;
use magesnap_format::records::facts::{Index, WORDS};
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::SCRIPT_IDS;
use magesnap_format::records::script::UseKind;
use magesnap_lookup::requirejs;
use magesnap_lookup::requirejs::{TEXT_PLUGIN, template_id};

use super::browser::Browser;
use crate::{Result, Shop, files, paths};

pub struct Script {
    pub id: String,
    /// What `map` and `paths` make of the id.
    pub path: String,
    pub mixin_count: usize,
    /// Why the file is not in the snapshot, in which case the place is that of the last rule.
    pub unread: Option<String>,
    pub place: Place,
}

impl Script {
    /// Nothing if the id leads to no file and to no URL.
    pub fn find(browser: &Browser<'_>, id: &str) -> Result<Option<Self>> {
        if let Some(file) = browser.file(id, None)? {
            return Ok(Some(Self::at(browser, id, file.place(1))));
        }
        let resolution = requirejs::resolve(&browser.config, id, None);
        let Some((.., rule)) = resolution.steps.last() else { return Ok(None) };
        let unread = match resolution.view_id() {
            None => Some("a URL outside the shop's static files".to_owned()),
            Some(file) => browser
                .design
                .left_out(&file)?
                .map(|it| format!("{} is not indexed: {}", it.path, it.reason)),
        };
        Ok(unread.is_some().then(|| Self { unread, ..Self::at(browser, id, rule.place.clone()) }))
    }

    pub fn at(browser: &Browser<'_>, id: &str, place: Place) -> Self {
        let path = requirejs::resolve(&browser.config, id, None).path;
        let mixin_count = requirejs::mixins_of(&browser.config, &path).count();
        Self { id: id.to_owned(), path, mixin_count, unread: None, place }
    }
}

/// The file that the query names by its path, or by the end of that.
pub fn named_file<'a>(shop: &Shop<'a>, name: &str) -> Option<FileRef<'a>> {
    let is_path = name.contains('/') && (name.ends_with(".js") || name.ends_with(".html"));
    is_path.then(|| paths::find_file(shop, name).ok()).flatten()
}

pub struct ScriptIds(pub Vec<String>);

/// The id of every script of any design.
pub fn all_ids(shop: &Shop<'_>) -> Result<Arc<ScriptIds>> {
    shop.cached(|| Ok(ScriptIds(shop.snapshot.only(&SCRIPT_IDS)?)))
}

impl Browser<'_> {
    /// By an id, an alias, a Knockout template, a jQuery widget or a file.
    pub fn exact(&self, name: &str) -> Result<Option<Script>> {
        let spelled = name.replace("::", "/");
        let mut ids = vec![spelled.clone(), spelled.trim_end_matches(".js").to_owned()];
        if spelled.contains('/') {
            ids.extend([template_id(&spelled), format!("{TEXT_PLUGIN}{spelled}")]);
        }
        if let Some(file) = named_file(self.shop, name) {
            ids.splice(..0, self.id_of(file)?);
        }
        for id in &ids {
            if let Some(script) = Script::find(self, id)? {
                return Ok(Some(script));
            }
        }
        for (naming, file) in self.namings(name)? {
            if matches!(naming.kind, UseKind::Name | UseKind::Widget) {
                let id = self.id_of(file)?.unwrap_or_else(|| name.to_owned());
                return Ok(Some(Script::at(self, &id, file.place(naming.line))));
            }
        }
        Ok(None)
    }

    /// The scripts that hold a name, such as that of an event.
    pub fn holding(&self, text: &str) -> Result<Vec<Script>> {
        let mut scripts = Vec::new();
        for file in files::holding(self.shop, Index::Text, text)? {
            let mut words = file.facts(&WORDS)?.into_iter();
            if let Some(word) = words.find(|word| word.text.eq_ignore_ascii_case(text))
                && let Some(id) = self.id_of(file)?
                && self.design.draws_on(file)?
            {
                scripts.push(Script::at(self, &id, file.place(word.line)));
            }
        }
        Ok(scripts)
    }
}
