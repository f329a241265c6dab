//! Looks a view file up through a theme, its ancestors and the module.

mod hyva;
mod layout_reset;
mod view_id;

use std::sync::OnceLock;

pub use self::hyva::TWIN_PREFIX;
use self::layout_reset::LayoutReset;
pub use self::view_id::{ViewId, ViewKind, is_module_name};
use magesnap_format::records::file::{Area, Skipped};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::theme::{AREAS, THEMES, Theme};
use magesnap_format::{FileRef, Result, Snapshot};

const LIBRARY: &str = "lib/web/";

/// An area with the themes that draw it.
#[derive(Clone)]
pub struct Design<'a> {
    pub snapshot: &'a Snapshot,
    pub area: Area,
    /// The theme, and then its ancestors. It is empty if the shop has no theme for the area.
    pub themes: Vec<Theme>,
    // These are read from `di.xml` when first needed, so that most link stages need not wait for it.
    is_hyva: OnceLock<bool>,
    /// Each after the module that it stands in for.
    compat_modules: OnceLock<Vec<(String, String)>>,
    layout_reset: OnceLock<LayoutReset>,
}

impl<'a> Design<'a> {
    /// One for each theme, and one for an area that has none. A link stage must come after
    /// [`magesnap_format::records::theme::ROLE`], and after DI to look up a template or a script.
    pub fn all(snapshot: &'a Snapshot) -> Result<Vec<Self>> {
        let themes: Vec<Theme> = snapshot.only(&THEMES)?;
        let design = |area, themes| {
            let (is_hyva, compat_modules, layout_reset) = Default::default();
            Self { snapshot, area, themes, is_hyva, compat_modules, layout_reset }
        };
        let of_theme = |theme: &Theme| {
            let named =
                |name: &String| themes.iter().find(|it| it.area == theme.area && it.name == *name);
            let ancestors = theme.ancestors.iter().filter_map(named).cloned();
            design(theme.area, std::iter::once(theme.clone()).chain(ancestors).collect())
        };
        let bare = AREAS.into_iter().filter(|area| themes.iter().all(|theme| theme.area != *area));
        let bare = bare.map(|area| design(area, Vec::new()));
        Ok(themes.iter().map(of_theme).chain(bare).collect())
    }

    pub fn theme(&self) -> Option<&Theme> {
        self.themes.first()
    }

    /// `frontend/Magento/luma`, or the area alone. It holds no space, and so can open a key.
    pub fn key(&self) -> String {
        self.theme().map_or_else(|| self.area.to_string(), Theme::full_name).replace(' ', "%20")
    }

    /// Why some of the theme's ancestors are not known.
    pub fn fault(&self) -> Option<&Finding> {
        self.theme()?.fault.as_ref()
    }

    /// The file that Magento takes for `id`.
    pub fn winner(&self, id: &ViewId) -> Result<Option<FileRef<'a>>> {
        let paths = self.candidates(id, None)?;
        paths.iter().find_map(|path| self.snapshot.file(path).transpose()).transpose()
    }

    /// Its path, for a link stage that does not rest on what is in the file.
    pub(crate) fn winning_path(&self, id: &ViewId) -> Result<Option<String>> {
        let present = |path: String| Ok(self.snapshot.has_file(&path)?.then_some(path));
        self.candidates(id, None)?.into_iter().find_map(|it| present(it).transpose()).transpose()
    }

    /// Whether there is such a file, or could be in a place that the walk left out.
    pub fn may_have(&self, id: &ViewId) -> Result<bool> {
        Ok(self.winning_path(id)?.is_some() || self.left_out(id)?.is_some())
    }

    /// Why the walk left out one of the places where the file could be.
    pub fn left_out(&self, id: &ViewId) -> Result<Option<Skipped>> {
        let paths = self.candidates(id, None)?;
        paths.iter().find_map(|path| self.snapshot.skipped_at(path).transpose()).transpose()
    }

    /// The winner, followed by those that it shadows. Only static files heed the `locale`.
    pub fn resolve(&self, id: &ViewId, locale: Option<&str>) -> Result<Vec<FileRef<'a>>> {
        let paths = self.candidates(id, locale)?;
        paths.iter().filter_map(|path| self.snapshot.file(path).transpose()).collect()
    }

    /// The paths that Magento tries, in order. Mirrors `View\Design\Fallback\RulePool`, for which
    /// it does not matter whether the module is enabled.
    pub fn candidates(&self, id: &ViewId, locale: Option<&str>) -> Result<Vec<String>> {
        let ViewId { kind, module, path } = id;
        let folder = kind.folder();
        let locale = locale.filter(|_| *kind == ViewKind::Static);
        let localized = locale.map(|locale| format!("{folder}/i18n/{locale}"));
        let folders = Vec::from_iter(localized.into_iter().chain([folder.to_owned()]));

        let prefix = id.module_folder();
        let mut paths = Vec::new();
        for theme in &self.themes {
            paths.extend(folders.iter().map(|it| format!("{}{prefix}{it}/{path}", theme.folder)));
        }
        match module {
            Some(name) => paths.extend(self.in_modules(id, name, &folders)?),
            None if *kind == ViewKind::Static => paths.push(format!("{LIBRARY}{path}")),
            None => {}
        }
        Ok(paths)
    }

    /// The paths in the module's `view` folder. Before each, Hyvä's `ViewFileOverride` puts that of
    /// every compatibility module, with and without a folder that is named after the module.
    fn in_modules(&self, id: &ViewId, name: &str, folders: &[String]) -> Result<Vec<String>> {
        let components = self.snapshot.components()?;
        let Some(module) = components.named(name) else { return Ok(Vec::new()) };
        let areas = [self.area.as_str(), "base"];
        let (areas, compat) = match id.kind {
            ViewKind::Email => (&areas[..1], Vec::new()),
            _ => (&areas[..], self.compat_modules(name)?),
        };
        let (path, mut paths) = (&id.path, Vec::new());
        for folder in folders {
            for area in areas {
                let folder = format!("view/{area}/{folder}");
                for compat in compat.iter().filter_map(|name| components.named(name)) {
                    paths.push(compat.join(&format!("{folder}/{name}/{path}")));
                    paths.push(compat.join(&format!("{folder}/{path}")));
                }
                paths.push(module.join(&format!("{folder}/{path}")));
            }
        }
        Ok(paths)
    }
}

fn remembered<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
