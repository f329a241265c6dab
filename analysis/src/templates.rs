//! Templates: the file that wins in a theme, its overrides, and who draws with it.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::TemplateUse;
use magesnap_format::records::place::Place;
use magesnap_format::records::theme::THEMES;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{Design, ViewId, ViewKind, is_module_name};
use magesnap_lookup::layouts::TemplateMention;
use magesnap_lookup::{layouts, requirejs};

use crate::browser::Behaviour;
use crate::layout::{Remark, conditions};
use crate::settings::{self, Read, SettingValues};
use crate::{Result, Shop, emails, themes};

pub const FILE_KINDS: [FileKind; 2] = [FileKind::Template, FileKind::Email];

const REQUIREJS: [&str; 4] = ["require([", "requirejs([", "text/x-magento-init", "data-mage-init"];

pub struct Template {
    pub id: String,
    pub kind: ViewKind,
    pub place: Place,
    pub shadows: Vec<Place>,
    pub detail: Option<TemplateDetail>,
}

pub struct TemplateDetail {
    pub is_in_theme: bool,
    pub override_at: String,
    pub blocks: Vec<TemplateUse>,
    pub mentions: Vec<TemplateMention>,
    pub module_enabled: bool,
    pub behaviour: Behaviour,
    pub workings: Workings,
    pub conditions: Vec<Remark>,
}

/// What decides whether a template does its work.
#[derive(Default)]
pub struct Workings {
    pub settings: Vec<Read>,
    /// Those that the `_toHtml` of its block reads.
    pub of_block: Vec<SettingValues>,
    /// The first line that needs RequireJS, in a theme that loads none.
    pub idle_script: Option<Remark>,
}

/// What `given` may stand for if it is a name, the likeliest first.
pub fn template_ids(shop: &Shop<'_>, given: &str) -> Result<Vec<ViewId>> {
    if let Some(file) = shop.snapshot.file(given)? {
        return Ok(Vec::from_iter(ViewId::of_file(shop.snapshot.components()?, &file)));
    }
    if let Some(email) = emails::named(shop, given)? {
        return Ok(vec![ViewId::of_email(&email)]);
    }
    let kinds: &[ViewKind] = match given.rsplit_once('.') {
        Some((_, "phtml")) => &[ViewKind::Template],
        _ => &[ViewKind::Static, ViewKind::Email, ViewKind::Template],
    };
    let mut ids = kinds.iter().map(|kind| ViewId::parse(*kind, given)).collect_vec();
    match given.split_once('/').filter(|_| !given.contains("::")) {
        Some((first, _)) if first == "ui" || is_module_name(first) => {
            ids.extend([ViewId::of_url(given), ViewId::of_knockout(given)]);
        }
        _ => {}
    }
    Ok(ids)
}

pub fn first_present<'i>(design: &Design<'_>, ids: &'i [ViewId]) -> Result<Option<&'i ViewId>> {
    for id in ids {
        if design.winner(id)?.is_some() {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

impl Template {
    /// The file that wins in `design`, if there is any.
    pub fn find(
        shop: &Shop<'_>,
        design: &Design<'_>,
        id: &ViewId,
        in_detail: bool,
    ) -> Result<Option<Self>> {
        let mut places = design.resolve(id, None)?.into_iter().map(|file| file.place(1));
        let Some(place) = places.next() else { return Ok(None) };
        let detail = in_detail.then(|| detail(shop, design, id)).transpose()?;
        Ok(Some(Self {
            id: id.to_string(),
            kind: id.kind,
            place,
            shadows: places.collect(),
            detail,
        }))
    }
}

impl Workings {
    /// Of a template, and of the classes of the blocks that draw it.
    pub fn of<'c>(
        shop: &Shop<'_>,
        design: &Design<'_>,
        file: Option<FileRef<'_>>,
        classes: impl IntoIterator<Item = &'c String>,
    ) -> Result<Self> {
        let mut workings = Self::default();
        for class in classes {
            if let Some(method) = shop.types.method(class, "_toHtml")?
                && !method.owner.name.starts_with(r"Magento\Framework\")
            {
                let reads = settings::read_by(shop, class, &method)?.into_iter();
                workings.of_block.extend(reads.map(|it| it.setting));
            }
        }
        let Some(file) = file.filter(|it| it.class.language == Language::Template) else {
            return Ok(workings);
        };
        workings.settings = settings::read_around(shop, &file.place(1))?;
        if design.is_hyva()? {
            let text = file.text()?;
            let needs = |(_, line): &(u32, &str)| REQUIREJS.iter().any(|it| line.contains(it));
            workings.idle_script = (1..).zip(text.lines()).find(needs).map(|(number, line)| {
                Remark { what: line.trim().to_owned(), place: file.place(number) }
            });
        }
        Ok(workings)
    }
}

fn detail(shop: &Shop<'_>, design: &Design<'_>, id: &ViewId) -> Result<TemplateDetail> {
    let snapshot = design.snapshot;
    let components = snapshot.components()?;
    let module = id.module.as_ref().and_then(|name| components.named(name));
    let winner = design.winner(id)?;
    let component = winner.and_then(|file| file.file.class.component.as_ref());
    let blocks = design.template_uses(id)?;
    let classes = blocks.iter().flat_map(|it| &it.classes).unique();
    Ok(TemplateDetail {
        workings: Workings::of(shop, design, winner, classes)?,
        conditions: conditions(design, id)?,
        is_in_theme: design.themes.iter().any(|theme| Some(&theme.full_name()) == component),
        override_at: themes::override_path(design, id),
        blocks,
        mentions: layouts::template_mentions(snapshot, id)?,
        module_enabled: module.is_none_or(|module| module.enabled),
        behaviour: winner.map(|it| Behaviour::of(snapshot, it)).transpose()?.unwrap_or_default(),
    })
}

/// The id of every template in any theme or area.
pub struct AllIds(pub Vec<ViewId>);

pub fn all_template_ids(shop: &Shop<'_>) -> Result<Arc<AllIds>> {
    shop.cached(|| {
        let files = shop.snapshot.files(Scope::Production)?.into_iter();
        let ids = ids_of(shop, files.filter(|file| FILE_KINDS.contains(&file.class.kind)))?;
        Ok(AllIds(ids.into_iter().sorted().collect()))
    })
}

pub fn ids_of<'a>(
    shop: &Shop<'a>,
    files: impl Iterator<Item = FileRef<'a>>,
) -> Result<Vec<ViewId>> {
    let components = shop.snapshot.components()?;
    Ok(files.filter_map(|file| ViewId::of_file(components, &file)).unique().collect())
}

/// The template that RequireJS loads in place of `id`, and `id` as the one that takes no effect.
pub fn swap(design: &Design<'_>, id: &ViewId) -> Result<Option<(ViewId, Ineffective)>> {
    Ok(requirejs::swapped_template(&requirejs::config(design)?, id).map(|(other, rule)| {
        let reason = format!("RequireJS loads {other} in its place");
        (other, Ineffective::new(id.to_string(), reason, rule.place.clone()))
    }))
}

/// Where the layout of any theme or area names the template.
pub fn uses(shop: &Shop<'_>, id: &ViewId) -> Result<Vec<TemplateUse>> {
    Ok(layouts::template_uses(shop.snapshot, id)?)
}

/// The copies of the file that themes have.
pub fn overrides<'a>(shop: &Shop<'a>, id: &ViewId) -> Result<Vec<FileRef<'a>>> {
    let mut copies = Vec::new();
    for theme in shop.snapshot.only(&THEMES)? {
        copies.extend(shop.snapshot.file(&(theme.folder + &id.in_theme()))?);
    }
    Ok(copies)
}
