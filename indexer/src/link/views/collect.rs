//! Which layout and UI component files a theme gets, and in what order.

use std::collections::BTreeMap;

use magesnap_format::records::component::{Component, ComponentKind, Components};
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::{FileId, Folder, LayoutFile};
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Result};
use magesnap_lookup::design::Design;
use rayon::prelude::*;

use super::instructions;
use crate::link::{Sources, dom};

const ORPHANED_OVERRIDE: &str = "orphaned-override";

/// A file that lies where one of Magento's collectors looks.
pub struct ViewFile<'a> {
    pub id: FileId,
    pub layout: LayoutFile,
    /// Kept for a UI component alone.
    pub root: Option<Element>,
    /// Nothing for `base`.
    pub area: Option<Area>,
    layer: Layer<'a>,
    /// Where its module loads, if it does.
    position: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Layer<'a> {
    Module,
    /// Each theme is named without its area.
    Theme(&'a str),
    /// `original` is an ancestor theme, or nothing for the module's own file.
    Override {
        theme: &'a str,
        original: Option<&'a str>,
    },
}

/// The files of one name.
#[derive(Default)]
pub struct Collected<'s> {
    pub files: Vec<&'s ViewFile<'s>>,
    pub ineffective: Vec<Ineffective>,
    pub faults: Vec<Finding>,
}

/// In the order of their modules, as `Collector\Decorator\ModuleDependency` sorts them.
pub struct ViewFiles<'a>(Vec<ViewFile<'a>>);

impl<'a> ViewFiles<'a> {
    pub fn read(shop: &Sources<'a>) -> Result<Self> {
        let read = |file: &FileRef<'a>| ViewFile::read(*file, shop.components).transpose();
        let mut sources = shop.files().par_iter().filter_map(read).collect::<Result<Vec<_>>>()?;
        sources.sort_by_key(|source| (source.position, source.area.is_some()));
        for (id, source) in (0..).zip(&mut sources) {
            source.id = id;
        }
        Ok(Self(sources))
    }

    pub fn iter(&self) -> impl Iterator<Item = &ViewFile<'a>> {
        self.0.iter()
    }

    /// The files in `folder` by name. Mirrors `View\Layout\File\Collector\Aggregated`.
    pub fn collect(&self, design: &Design<'_>, folder: Folder) -> BTreeMap<&str, Collected<'_>> {
        let in_area = |source: &&ViewFile<'_>| source.area.is_none_or(|area| area == design.area);
        let sources = self.iter().filter(|source| source.layout.folder == folder).filter(in_area);
        let sources: Vec<&ViewFile<'_>> = sources.collect();
        let mut ordered: Vec<&ViewFile<'_>> =
            sources.iter().copied().filter(|source| source.layer == Layer::Module).collect();
        for theme in design.themes.iter().rev() {
            let name = theme.name.as_str();
            ordered.extend(sources.iter().filter(|source| source.layer == Layer::Theme(name)));
            ordered.extend(sources.iter().filter(
                |source| matches!(source.layer, Layer::Override { theme, .. } if theme == name),
            ));
        }

        let mut by_name: BTreeMap<&str, Collected<'_>> = BTreeMap::new();
        for source in ordered {
            let collected = by_name.entry(source.layout.handle.as_str()).or_default();
            match source.layer {
                _ if !source.is_enabled() => {
                    collected.ineffective.push(source.ignored(Ineffective::MODULE_OFF))
                }
                Layer::Override { .. } => collected.replace(source, design),
                Layer::Module | Layer::Theme(_) => collected.files.push(source),
            }
        }
        by_name
    }
}

impl<'s> Collected<'s> {
    /// Mirrors `View\File\FileList\Collator`.
    fn replace(&mut self, source: &'s ViewFile<'s>, design: &Design<'_>) {
        let same = |file: &&mut &ViewFile<'_>| file.identity() == source.identity();
        if let Some(file) = self.files.iter_mut().find(same) {
            let reason = format!("{} by {}", Ineffective::OVERRIDDEN, source.layout.path);
            self.ineffective.push(std::mem::replace(file, source).ignored(&reason));
            return;
        }
        let (module, theme, _) = source.identity();
        if theme.is_some() && design.fault().is_some() {
            // The original may lie in the ancestor that is missing.
            self.files.push(source);
            return;
        }
        let original =
            theme.map_or_else(|| module.to_owned(), |theme| format!("the theme {theme}"));
        let message = format!(
            "this overrides {}.xml of {original}, which is not among the files that the theme \
             inherits, so Magento throws on every page",
            source.layout.handle
        );
        self.faults.push(Finding::error(ORPHANED_OVERRIDE, source.layout.place(1), message));
    }
}

impl<'a> ViewFile<'a> {
    fn read(file: FileRef<'a>, components: &'a Components) -> Result<Option<Self>> {
        let component = components.of_file(&file);
        let Some(location) = component.and_then(|it| Location::new(&file.file.path, it)) else {
            return Ok(None);
        };
        let Location { module, area, layer, folder, name } = location;
        let root = file.facts(&XML)?;
        let mut layout = LayoutFile {
            path: file.path.clone(),
            handle: name.to_owned(),
            folder,
            module: module.to_owned(),
            is_page: false,
            page_layout: None,
            updates: Vec::new(),
            instructions: Vec::new(),
            assets: Vec::new(),
            digest: 0,
            faults: Vec::new(),
        };
        match &root {
            Some(root) => instructions::read(root, &mut layout),
            None => drop(dom::read(file, &mut layout.faults)?),
        }
        let root = root.filter(|_| folder == Folder::UiComponent);
        let position = components.named(module).and_then(|module| module.position);
        Ok(Some(Self { id: 0, layout, root, area, layer, position }))
    }

    pub fn is_enabled(&self) -> bool {
        self.position.is_some()
    }

    /// Whether it takes part in layout, as a UI component does only if it declares blocks.
    pub fn is_layout(&self) -> bool {
        let LayoutFile { folder, instructions, faults, .. } = &self.layout;
        *folder != Folder::UiComponent || !instructions.is_empty() || !faults.is_empty()
    }

    /// What an override must match, as in `View\File::getFileIdentifier`: the module, the theme,
    /// and whether the file lies in `view/base`, which no override does.
    fn identity(&self) -> (&str, Option<&str>, bool) {
        let theme = match self.layer {
            Layer::Module => None,
            Layer::Theme(theme) => Some(theme),
            Layer::Override { original, .. } => original,
        };
        (&self.layout.module, theme, self.area.is_none())
    }

    fn ignored(&self, reason: &str) -> Ineffective {
        Ineffective::new(&self.layout.module, reason, self.layout.place(1))
    }
}

/// What a file's path says.
struct Location<'a> {
    module: &'a str,
    area: Option<Area>,
    layer: Layer<'a>,
    folder: Folder,
    name: &'a str,
}

impl<'a> Location<'a> {
    fn new(path: &'a str, component: &'a Component) -> Option<Self> {
        let inner = path.strip_prefix(&component.join(""))?.strip_suffix(".xml")?;
        let (folders, name) = inner.rsplit_once('/')?;
        if component.kind == ComponentKind::Module {
            let (area, folder) = folders.strip_prefix("view/")?.split_once('/')?;
            let area = if area == "base" { None } else { Some(Area::parse(area)?) };
            let (module, folder) = (component.name.as_str(), Folder::parse(folder)?);
            return Some(Self { module, area, layer: Layer::Module, folder, name });
        }
        let (area, theme) = component.name.split_once('/')?;
        let (module, folders) = folders.split_once('/')?;
        let (folder, layer) = match folders.split_once("/override/") {
            None => (folders, Layer::Theme(theme)),
            Some((folder, "base")) => (folder, Layer::Override { theme, original: None }),
            Some((folder, rest)) => {
                let original = rest.strip_prefix("theme/")?;
                (folder, Layer::Override { theme, original: Some(original) })
            }
        };
        let folder = Folder::parse(folder)?;
        // `Magento_Ui` points its collectors of overrides at `layout/override`, where none can be.
        let is_read = folder != Folder::UiComponent || layer == Layer::Theme(theme);
        is_read.then_some(Self { module, area: Some(Area::parse(area)?), layer, folder, name })
    }
}
