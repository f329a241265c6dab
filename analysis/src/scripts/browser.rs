//! RequireJS as the pages of one design have it.

use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_format::records::requirejs::RequireConfig;
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::requirejs;

use crate::themes::{Chosen, ThemeNote};
use crate::{Result, Shop, themes};

/// RequireJS as the pages of one design have it.
pub struct Browser<'a> {
    pub shop: &'a Shop<'a>,
    pub design: Design<'a>,
    pub config: RequireConfig,
    pub note: ThemeNote,
}

impl<'a> Browser<'a> {
    /// One for each of the theme's choices.
    pub fn all(shop: &'a Shop<'a>, theme: Option<&str>, area: Option<Area>) -> Result<Vec<Self>> {
        let open = |Chosen { design, note }| {
            Ok(Self { shop, config: requirejs::config(&design)?, design, note })
        };
        themes::choices(shop, theme, area)?.into_iter().map(open).collect()
    }

    pub fn id_of(&self, file: FileRef<'_>) -> Result<Option<String>> {
        let id = ViewId::of_file(self.shop.snapshot.components()?, &file);
        Ok(id.and_then(|id| id.requirejs_id()))
    }

    /// The file that `id` leads to when the module `asker` asks for it.
    pub fn file(&self, id: &str, asker: Option<&str>) -> Result<Option<FileRef<'a>>> {
        let id = requirejs::resolve(&self.config, id, asker).view_id();
        Ok(id.map(|id| self.design.winner(&id)).transpose()?.flatten())
    }
}
