//! Looks a view file up through a theme, its ancestors and the module.

mod view_id;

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
}

impl<'a> Design<'a> {
    /// One for each theme, and one for an area that has none. A link stage must come after
    /// [`magesnap_format::records::theme::ROLE`].
    pub fn all(snapshot: &'a Snapshot) -> Result<Vec<Self>> {
        let themes: Vec<Theme> = snapshot.only(&THEMES)?;
        let of_theme = |theme: &Theme| {
            let named =
                |name: &String| themes.iter().find(|it| it.area == theme.area && it.name == *name);
            let ancestors = theme.ancestors.iter().filter_map(named).cloned();
            let themes = std::iter::once(theme.clone()).chain(ancestors).collect();
            Self { snapshot, area: theme.area, themes }
        };
        let bare = AREAS.into_iter().filter(|area| themes.iter().all(|theme| theme.area != *area));
        let bare = bare.map(|area| Self { snapshot, area, themes: Vec::new() });
        Ok(themes.iter().map(of_theme).chain(bare).collect())
    }

    pub fn theme(&self) -> Option<&Theme> {
        self.themes.first()
    }

    /// `frontend/Magento/luma`, or the area alone. It holds no space, and so can open a key.
    pub fn key(&self) -> String {
        self.theme().map_or_else(|| self.area.to_string(), Theme::full_name).replace(' ', "%20")
    }

    pub fn is_hyva(&self) -> bool {
        self.themes.iter().any(|theme| theme.name.starts_with("Hyva/"))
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

    /// Whether there is such a file, or could be in a place that the walk left out.
    pub fn may_have(&self, id: &ViewId) -> Result<bool> {
        if self.winner(id)?.is_some() {
            return Ok(true);
        }
        Ok(self.left_out(id)?.is_some())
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
        let localized = locale.map(|locale| format!("{folder}/i18n/{locale}/{path}"));
        let inner: Vec<String> =
            localized.into_iter().chain([format!("{folder}/{path}")]).collect();

        let prefix = id.module_folder();
        let mut paths = Vec::new();
        for theme in &self.themes {
            paths.extend(inner.iter().map(|inner| format!("{}{prefix}{inner}", theme.folder)));
        }
        match module {
            Some(name) => {
                let areas = [self.area.as_str(), "base"];
                let areas = if *kind == ViewKind::Email { &areas[..1] } else { &areas[..] };
                if let Some(module) = self.snapshot.components()?.named(name) {
                    for inner in &inner {
                        let in_area = |area| module.join(&format!("view/{area}/{inner}"));
                        paths.extend(areas.iter().map(in_area));
                    }
                }
            }
            None if *kind == ViewKind::Static => paths.push(format!("{LIBRARY}{path}")),
            None => {}
        }
        Ok(paths)
    }
}
