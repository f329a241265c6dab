//! The shop's themes, with the layout and UI component files that each reads.

use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, Shop, near, paths};
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::{Area, FileKind};
use magesnap_format::records::layout::Folder;
use magesnap_format::records::route::{ACTIONS, ROUTES};
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{Design, TWIN_PREFIX, ViewId, ViewKind};

use crate::finding::Finding;
use crate::{places, slip};

pub(crate) struct Views<'s, 'a> {
    pub(crate) shop: &'s Shop<'a>,
    pub(crate) designs: Vec<Design<'a>>,
}

/// A layout or UI component file that some theme reads.
pub(crate) struct ViewXml<'v, 'a> {
    pub(crate) file: FileRef<'a>,
    pub(crate) component: &'a Component,
    pub(crate) folder: Folder,
    /// The handle, or the name of the UI component.
    pub(crate) name: &'a str,
    pub(crate) root: Element,
    /// Those that read it. It is never empty.
    pub(crate) designs: Vec<&'v Design<'a>>,
}

impl ViewXml<'_, '_> {
    /// Whether the shop shows that some page gets the file.
    pub(crate) fn is_surely_merged(&self, shop: &Shop<'_>) -> Result<bool> {
        let handle = self.name.strip_prefix(TWIN_PREFIX).unwrap_or(self.name);
        let design = self.designs[0];
        let actions = || shop.snapshot.scan(&ACTIONS, format!("{} ", design.area));
        Ok(handle == "default"
            || design
                .handle(handle)?
                .is_some_and(|it| it.files.len() > 1 || !it.included_by.is_empty())
            || actions()?.iter().any(|action| handle.starts_with(&action.handle))
            || places::is_named_elsewhere(shop, self.file, [handle])?)
    }

    /// Whether the file declares its own page or adds to another file's, as opposed to waiting for the
    /// page of an optional module.
    pub(crate) fn is_of_known_page(&self) -> Result<bool> {
        let handle = self.name.strip_prefix(TWIN_PREFIX).unwrap_or(self.name);
        let design = self.designs[0];
        let files = design.handle(handle)?.map_or(0, |it| it.files.len());
        let routes = design.snapshot.only(&ROUTES)?;
        Ok(files > usize::from(handle == self.name)
            || !design.includers(handle)?.is_empty()
            || routes.iter().any(|route| {
                handle.starts_with(&format!("{}_", route.id))
                    && route.modules.iter().any(|it| it.name == self.component.name)
            }))
    }
}

impl<'s, 'a> Views<'s, 'a> {
    pub(crate) fn new(shop: &'s Shop<'a>) -> Result<Self> {
        Ok(Self { shop, designs: Design::all(shop.snapshot)? })
    }

    pub(crate) fn drawing_on(&self, file: FileRef<'_>) -> Result<Vec<&Design<'a>>> {
        let mut designs = Vec::new();
        for design in &self.designs {
            designs.extend(design.draws_on(file)?.then_some(design));
        }
        Ok(designs)
    }

    pub(crate) fn xml(&self, files: &[FileRef<'a>]) -> Result<Vec<ViewXml<'_, 'a>>> {
        let is_xml =
            |it: &&FileRef<'_>| matches!(it.class.kind, FileKind::Layout | FileKind::UiComponent);
        let mut found = Vec::new();
        for &file in files.iter().filter(is_xml) {
            let Some((component, inner)) = places::inside(self.shop, file)? else { continue };
            let Some((module, folder, name)) = collected_as(component, inner) else { continue };
            let designs = self.drawing_on(file)?;
            if self.shop.snapshot.components()?.is_enabled(module)
                && !designs.is_empty()
                && let Some(root) = file.facts(&XML)?
            {
                found.push(ViewXml { file, component, folder, name, root, designs });
            }
        }
        Ok(found)
    }

    /// Whether the shop proves that none of `designs` has the file.
    pub(crate) fn lacks(&self, designs: &[&Design<'_>], id: &ViewId) -> Result<bool> {
        for design in designs {
            if design.fault().is_some() || design.may_have(id)? {
                return Ok(false);
            }
        }
        Ok(!designs.is_empty()
            && (self.module_of(id)?.is_some() || places::is_whole_shop(self.shop)?))
    }

    pub(crate) fn module_of(&self, id: &ViewId) -> Result<Option<&'a Component>> {
        let components = self.shop.snapshot.components()?;
        Ok(id.module.as_deref().and_then(|name| components.named(name)))
    }

    /// The files of the same kind and module as `id`, in the module and in the themes of `designs`.
    pub(crate) fn beside(
        &self,
        designs: &[&Design<'_>],
        id: &ViewId,
    ) -> Result<Vec<(ViewId, FileRef<'a>)>> {
        let in_theme = ViewId { path: String::new(), ..id.clone() }.in_theme();
        let themes = designs.iter().flat_map(|design| &design.themes);
        let mut folders = Vec::from_iter(themes.map(|theme| format!("{}{in_theme}", theme.folder)));
        folders.extend(self.module_of(id)?.map(|module| module.join("view/")));
        folders.sort();
        folders.dedup();
        let (snapshot, mut found) = (self.shop.snapshot, Vec::new());
        for folder in folders {
            for file in snapshot.files_under(&folder, Scope::Production)? {
                let other = ViewId::of_file(snapshot.components()?, &file);
                found.extend(other.filter(|it| it.kind == id.kind).map(|it| (it, file)));
            }
        }
        Ok(found)
    }

    /// The file that exists and was plainly meant by `id`, which does not.
    pub(crate) fn meant(&self, designs: &[&Design<'_>], id: &ViewId) -> Result<Option<ViewId>> {
        let components = self.shop.snapshot.components()?;
        let module = id.module.as_deref().and_then(|name| slip::module(components, name));
        let id = ViewId { module: module.or_else(|| id.module.clone()), ..id.clone() };
        let beside = self.beside(designs, &id)?;
        let known = Vec::from_iter(beside.iter().map(|(other, _)| other.path.as_str()));
        let completed = format!("{}.phtml", id.path.trim_end_matches(".html"));
        let mut plain = [id.path.as_str(), &completed].into_iter().chain(paths::tails(&id.path));
        let plain = plain.find(|path| known.contains(path)).map(str::to_owned);
        let meant =
            plain.or_else(|| near::closest(&id.path, known)).map(|path| ViewId { path, ..id });
        match meant {
            Some(meant) if !self.lacks(designs, &meant)? => Ok(Some(meant)),
            _ => Ok(None),
        }
    }

    /// Offers the name that was meant by `written`, or else to create the file in an own module.
    pub(crate) fn offer_fix(
        &self,
        finding: &mut Finding,
        designs: &[&Design<'_>],
        id: &ViewId,
        written: &str,
    ) -> Result<()> {
        if let Some(meant) = self.meant(designs, id)? {
            finding.with_correction(written, Some(meant.to_string()));
        } else if let Some(module) = self.module_of(id)?.filter(|module| module.own)
            && id.kind == ViewKind::Template
            && let Some(design) = designs.first()
        {
            let inner = format!("view/{}/templates/{}", design.area, id.path);
            let created = Edit::Create { file: module.join(&inner), text: String::new() };
            finding.with_fix(format!("create {inner} in {}", module.name), vec![created]);
        }
        Ok(())
    }
}

/// The module, folder and name under which Magento's collectors take the XML file `inner`.
pub(crate) fn collected_as<'p>(
    component: &'p Component,
    inner: &'p str,
) -> Option<(&'p str, Folder, &'p str)> {
    let parts = Vec::from_iter(inner.strip_suffix(".xml")?.split('/'));
    let (module, folder, name) = match (component.kind, &parts[..]) {
        (ComponentKind::Module, &["view", area, folder, name]) if is_view_area(area) => {
            (component.name.as_str(), folder, name)
        }
        (ComponentKind::Theme, &[module, folder, name])
        | (
            ComponentKind::Theme,
            &[module, folder @ ("layout" | "page_layout"), "override", "base", name]
            | &[module, folder @ ("layout" | "page_layout"), "override", "theme", _, _, name],
        ) => (module, folder, name),
        _ => return None,
    };
    Some((module, Folder::parse(folder)?, name))
}

fn is_view_area(folder: &str) -> bool {
    folder == "base" || Area::parse(folder).is_some_and(|area| area != Area::Global)
}
