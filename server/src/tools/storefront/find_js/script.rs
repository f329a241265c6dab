//! One id with the file that it leads to.

use magesnap_format::records::place::Place;
use magesnap_lookup::requirejs;
use serde::Serialize;

use super::Browser;
use super::detail::Detail;
use crate::answer::{Text, counted};
use crate::listing::Entry;
use magesnap_analysis::Result;

#[derive(Serialize)]
pub struct Script {
    pub id: String,
    /// What `map` and `paths` make of the id.
    pub path: String,
    pub mixin_count: usize,
    /// Why the file is not in the snapshot, in which case the place is that of the last rule.
    pub unread: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    detail: Option<Detail>,
}

impl Script {
    /// Nothing if the id leads to no file and to no URL.
    pub(super) fn of(browser: &Browser<'_>, id: &str) -> Result<Option<Self>> {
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

    pub(super) fn at(browser: &Browser<'_>, id: &str, place: Place) -> Self {
        let path = requirejs::resolve(&browser.config, id, None).path;
        let mixin_count = requirejs::mixins_of(&browser.config, &path).count();
        Self { id: id.to_owned(), path, mixin_count, unread: None, place, detail: None }
    }

    pub(super) fn in_detail(self, browser: &Browser<'_>) -> Result<Self> {
        Ok(Self { detail: Some(Detail::of(browser, &self)?), ..self })
    }
}

impl Entry for Script {
    fn summary(&self, out: &mut Text) {
        let mut line = self.id.clone();
        if !self.id.ends_with(&self.path) {
            line += &format!(" -> {}", self.path);
        }
        let mixins = (self.mixin_count > 0).then(|| counted(self.mixin_count, "mixin"));
        line.extend(self.unread.iter().chain(&mixins).map(|remark| format!(" ({remark})")));
        out.fact(line, &self.place);
    }

    fn detail(&self, out: &mut Text) {
        self.detail.iter().for_each(|detail| detail.write(out));
    }
}
