//! The class that a block is built from, and the file that it draws with.

use magesnap_format::records::di::Value;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_lookup::context::Context;
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::layouts::DEFAULT_BLOCK;
use magesnap_lookup::strings::Strings;

use super::{Element, Remark, Statements};
use crate::{Result, Shop};

pub struct Drawing {
    /// After preferences and virtual types.
    pub class: String,
    pub class_file: Option<Place>,
    /// The layout's, or else the one that `di.xml` or the class gives.
    pub template: Option<Remark>,
    /// The winner of the fallback.
    pub template_file: Option<Place>,
}

impl Drawing {
    pub fn new(shop: &Shop<'_>, design: &Design<'_>, element: &Element) -> Result<Self> {
        let built =
            shop.di().built(element.class.as_deref().unwrap_or(DEFAULT_BLOCK), design.area)?;
        let mut template = element.template.clone();
        if template.is_none() {
            template = configured_template(shop, &built.type_name, design.area)?;
        }
        if template.is_none() {
            template = own_template(shop, &built.class)?;
        }
        let id = template.as_ref().map(|it| ViewId::of_block_template(&it.what, &built.class));
        let file = id.map(|id| design.winner(&id)).transpose()?.flatten();
        Ok(Self {
            class_file: shop.types.entry(&built.class)?.map(|it| Place::new(it.file, it.line)),
            class: built.class,
            template: template.filter(|template| !template.what.is_empty()),
            template_file: file.map(|file| file.place(1)),
        })
    }
}

/// What `di.xml` puts in the block's `$data`.
fn configured_template(shop: &Shop<'_>, type_name: &str, area: Area) -> Result<Option<Remark>> {
    let mut data = shop.di().items(type_name, "data", area)?.into_iter();
    Ok(data.find_map(|item| match item.value {
        Value::Text(what) if item.name == "template" => Some(Remark { what, place: item.place }),
        _ => None,
    }))
}

/// What the nearest class sets while it is built, or has as its `$_template`.
fn own_template(shop: &Shop<'_>, class: &str) -> Result<Option<Remark>> {
    for owner in shop.types.lineage(class)? {
        let code = shop.types.code(&owner)?;
        let calls = code.calls_of("setTemplate");
        for (body, call) in
            calls.filter(|(it, _)| ["_construct", "_prepareLayout"].contains(&&*it.name))
        {
            let context = Context::new(code, body).on(class);
            if context.class(call.receiver).is_some()
                && let Some(what) =
                    Strings::new(&shop.types).known(context, call.argument(0))?.pop()
            {
                return Ok(Some(Remark { what, place: Place::new(&owner.file, call.line) }));
            }
        }
        if let Some(property) = owner.property("_template") {
            let value = property.default.as_ref().map(|it| shop.types.evaluate(it, class));
            let what = value.transpose()?.and_then(|value| value.to_text());
            return Ok(
                what.map(|what| Remark { what, place: Place::new(&owner.file, property.line) })
            );
        }
    }
    Ok(None)
}

/// Each block that draws the template, with the setting of its `ifconfig`.
pub fn conditions(design: &Design<'_>, id: &ViewId) -> Result<Vec<Remark>> {
    let (mut statements, mut found) = (Statements::new(design), Vec::new());
    for used in design.template_uses(id)?.iter().filter(|it| !it.block.is_empty()) {
        let declarations = statements.declarations(&used.block)?;
        let declared = declarations.iter().find(|it| it.place() == used.place);
        found.extend(declared.and_then(|it| it.instruction().attribute("ifconfig")).map(|path| {
            let what = format!("block {} is drawn only if ifconfig {path}", used.block);
            Remark { what, place: used.place.clone() }
        }));
    }
    Ok(found)
}
