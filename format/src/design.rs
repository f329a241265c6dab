//! Looks a view file up through a theme, its ancestors and the module.

use std::fmt;

use crate::records::component::{ComponentKind, Components};
use crate::records::file::{Area, File, Skipped};
use crate::records::finding::Finding;
use crate::records::theme::{AREAS, THEMES, Theme};
use crate::words::word_enum;
use crate::{FileRef, Result, Snapshot};

const LIBRARY: &str = "lib/web/";

/// An area with the themes that draw it.
#[derive(Clone)]
pub struct Design<'a> {
    pub snapshot: &'a Snapshot,
    pub area: Area,
    /// The theme, and then its ancestors. It is empty if the shop has no theme for the area.
    pub themes: Vec<Theme>,
}

word_enum! {
    /// Each has a fallback rule of its own.
    ViewKind {
        0 Template = "template",
        /// Whatever lies under `web/`: scripts, styles and Knockout templates.
        1 Static = "static file",
        2 Email = "email template",
    }
}

impl ViewKind {
    pub fn folder(self) -> &'static str {
        match self {
            Self::Template => "templates",
            Self::Static => "web",
            Self::Email => "email",
        }
    }
}

/// A view file as code names it, such as `Magento_Catalog::product/list.phtml`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ViewId {
    pub kind: ViewKind,
    pub module: Option<String>,
    pub path: String,
}

impl<'a> Design<'a> {
    /// One for each theme, and one for an area that has none. A link stage must come after
    /// [`crate::records::theme::ROLE`].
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

        let prefix = module.as_ref().map(|module| format!("{module}/")).unwrap_or_default();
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

impl ViewId {
    /// `Vendor_Module::path`, or a path without a module.
    pub fn parse(kind: ViewKind, id: &str) -> Self {
        let (module, path) = id.split_once("::").unwrap_or(("", id));
        let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
        Self {
            kind,
            module: (!module.is_empty()).then(|| module.to_owned()),
            path: parts.join("/"),
        }
    }

    /// A static file by its path in a URL or in RequireJS: `Vendor_Module/js/cart.js`.
    pub fn of_url(path: &str) -> Self {
        match path.split_once('/').filter(|(first, _)| is_module_name(first)) {
            Some((module, path)) => Self::parse(ViewKind::Static, &format!("{module}::{path}")),
            None => Self::parse(ViewKind::Static, path),
        }
    }

    /// A Knockout template by its name, such as `Magento_Checkout/shipping`. Mirrors `formatPath`
    /// of `Magento_Ui/js/lib/knockout/template/loader`, and the path that `Magento_Ui` gives `ui/`.
    pub fn of_knockout(name: &str) -> Self {
        let extension = if name.ends_with(".html") { "" } else { ".html" };
        Self::of_url(&match name.split_once('/') {
            Some(("ui", rest)) => format!("Magento_Ui/templates/{rest}{extension}"),
            Some((first, rest)) => format!("{first}/template/{rest}{extension}"),
            None => format!("{name}{extension}"),
        })
    }

    /// The name that [`Self::of_knockout`] takes for it, if it has one.
    pub fn knockout_name(&self) -> Option<String> {
        let name = self.path.strip_suffix(".html").filter(|_| self.kind == ViewKind::Static)?;
        match (self.module.as_deref()?, name.split_once('/')?) {
            ("Magento_Ui", ("templates", rest)) => Some(format!("ui/{rest}")),
            (module, ("template", rest)) => Some(format!("{module}/{rest}")),
            _ => None,
        }
    }

    /// The id under which fallback can reach `file`.
    pub fn of_file(components: &Components, file: &File) -> Option<Self> {
        if let Some(path) = file.path.strip_prefix(LIBRARY) {
            return Some(Self::parse(ViewKind::Static, path));
        }
        let component = components.of_file(file)?;
        let inner = file.path.strip_prefix(&component.join(""))?;
        let (module, inner) = match (component.kind, inner.split_once('/')?) {
            (ComponentKind::Module, ("view", rest)) => {
                (Some(component.name.as_str()), rest.split_once('/')?.1)
            }
            (ComponentKind::Theme, (first, rest)) if is_module_name(first) => (Some(first), rest),
            (ComponentKind::Theme, _) => (None, inner),
            _ => return None,
        };
        let (folder, path) = inner.split_once('/')?;
        let kind = ViewKind::ALL.iter().copied().find(|kind| kind.folder() == folder)?;
        Some(Self { kind, module: module.map(str::to_owned), path: path.to_owned() })
    }

    /// A template as a block of `class` names it. Without a module it is looked for in the class's
    /// own, which `AbstractBlock::extractModuleName` takes from what stands before `\Block\`.
    pub fn of_block_template(template: &str, class: &str) -> Self {
        let id = Self::parse(ViewKind::Template, template);
        let namespace = class.trim_start_matches('\\').split_once(r"\Block\");
        let module = id.module.or_else(|| Some(namespace?.0.replace('\\', "_")));
        Self { module, ..id }
    }

    /// Where a theme overrides it, relative to the theme's folder.
    pub fn in_theme(&self) -> String {
        let module = self.module.as_ref().map(|module| format!("{module}/")).unwrap_or_default();
        format!("{module}{}/{}", self.kind.folder(), self.path)
    }
}

impl fmt::Display for ViewId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.module {
            Some(module) => write!(f, "{module}::{}", self.path),
            None => f.write_str(&self.path),
        }
    }
}

/// Whether the first folder of a path stands for a module, as `Vendor_Module` does.
pub fn is_module_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase()) && name.contains('_')
}
