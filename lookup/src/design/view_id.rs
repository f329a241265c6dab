//! The names by which code asks for a view file, whichever theme supplies it.

use std::fmt;

use super::LIBRARY;
use magesnap_format::records::component::{ComponentKind, Components};
use magesnap_format::records::email::EmailTemplate;
use magesnap_format::records::file::File;
use serde::{Serialize, Serializer};

/// Each has a fallback rule of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ViewKind {
    Template,
    /// Whatever lies under `web/`: scripts, styles and Knockout templates.
    Static,
    Email,
}

impl ViewKind {
    pub const ALL: &[Self] = &[Self::Template, Self::Static, Self::Email];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Template => "template",
            Self::Static => "static file",
            Self::Email => "email template",
        }
    }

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

    pub fn of_email(email: &EmailTemplate) -> Self {
        Self::parse(ViewKind::Email, &format!("{}::{}", email.module, email.template))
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
    /// own.
    pub fn of_block_template(template: &str, class: &str) -> Self {
        let id = Self::parse(ViewKind::Template, template);
        let module = id.module.or_else(|| Some(Self::module_of_block(class)?.replace('\\', "_")));
        Self { module, ..id }
    }

    /// As a namespace. `AbstractBlock::extractModuleName` takes what stands before `\Block\`.
    pub fn module_of_block(class: &str) -> Option<&str> {
        Some(class.trim_start_matches('\\').split_once(r"\Block\")?.0)
    }

    /// Where a theme overrides it, relative to the theme's folder.
    pub fn in_theme(&self) -> String {
        format!("{}{}/{}", self.module_folder(), self.kind.folder(), self.path)
    }

    /// `Vendor_Module/`, or nothing for a file of no module.
    pub(crate) fn module_folder(&self) -> String {
        self.module.as_ref().map(|module| format!("{module}/")).unwrap_or_default()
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

impl Serialize for ViewKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
