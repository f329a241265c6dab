//! The templates that a class draws, the scripts that those start, and the emails that it sends.

use itertools::Itertools;
use magesnap_format::records::facts::USES;
use magesnap_format::records::layout::{TEMPLATE_USES, TemplateUse};
use magesnap_lookup::design::{ViewId, ViewKind};

use super::found::{Effect, Found};
use crate::graph::named::{Named, Names};
use crate::uses::Reference;
use crate::{Result, Shop, themes};

/// `class` may be a virtual type.
pub fn add(shop: &Shop<'_>, class: &str, found: &mut Found) -> Result<()> {
    let mut drawn = in_layout(shop, class, found)?;
    let Names { emails, templates, .. } = Names::of_class(shop, class)?;
    for Named { name, by, place, .. } in templates {
        drawn.push(ViewId::of_block_template(&name, class));
        found.push(Effect::Template, Reference::located(shop, &place, Some(by), name)?);
    }
    for Named { name, setting, by, place } in emails {
        let email = Reference::located(shop, &place, Some(by), name)?;
        found.push(Effect::Email, Reference { through: setting, ..email });
    }
    add_scripts(shop, &drawn, found)
}

/// What layout has it draw as a block, or hands it to as a view model.
fn in_layout(shop: &Shop<'_>, class: &str, found: &mut Found) -> Result<Vec<ViewId>> {
    let mut drawn = Vec::new();
    for (path, used) in &shop.cached(|| AllTemplateUses::read(shop))?.0 {
        let is_model = used.view_models.iter().any(|(_, model)| model == class);
        if is_model || used.classes.iter().any(|it| it == class) {
            let (module, path) = (used.module.clone(), path.clone());
            let id = ViewId { kind: ViewKind::Template, module, path };
            let role = if is_model { "view model of the block" } else { "block" };
            let usage = format!("{id}, as {role} {} in {}", used.block, used.handle);
            found.push(Effect::Template, Reference::located(shop, &used.place, None, usage)?);
            drawn.push(id);
        }
    }
    Ok(drawn)
}

/// In the files that the shop's themes use for these templates.
fn add_scripts(shop: &Shop<'_>, templates: &[ViewId], found: &mut Found) -> Result<()> {
    if templates.is_empty() {
        return Ok(());
    }
    for chosen in themes::choices(shop, None, None)? {
        for id in templates.iter().unique_by(|id| id.to_string()) {
            let Some(file) = chosen.design.winner(id)? else { continue };
            let started = file.facts(&USES)?.into_iter().filter(|it| it.kind.loads_module());
            // Nearly every template asks for libraries such as jQuery, whose ids have no folder.
            let started = started.filter(|it| it.name.contains('/'));
            found.add(
                Effect::PageScript,
                started.map(|it| Reference::new(file, it.line, None, it.name)),
            );
        }
    }
    Ok(())
}

/// Each with the path of its template.
struct AllTemplateUses(Vec<(String, TemplateUse)>);

impl AllTemplateUses {
    fn read(shop: &Shop<'_>) -> Result<Self> {
        let mut all = Vec::new();
        for path in shop.snapshot.keys(&TEMPLATE_USES)? {
            let uses = shop.snapshot.get(&TEMPLATE_USES, path)?.into_iter().flatten();
            all.extend(uses.map(|used| (path.to_owned(), used)));
        }
        Ok(Self(all))
    }
}
