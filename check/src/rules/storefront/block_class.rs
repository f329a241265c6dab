//! What a block's class says about its template.

use magesnap_analysis::{Result, Shop};
use magesnap_lookup::layouts::DEFAULT_BLOCK;

/// A class that has one of these, or sets its `module_name`, picks its file in a way of its own.
const FILE_PICKERS: [&str; 3] = ["getModuleName", "getTemplateFile", "getTemplate"];

/// Its `$_template`, unless its code sets another.
pub(super) fn default_template(shop: &Shop<'_>, class: &str) -> Result<Option<String>> {
    let lineage = shop.types.lineage(class)?;
    for owner in lineage.iter().take_while(|it| it.name != DEFAULT_BLOCK) {
        if shop.types.code(owner)?.calls_of("setTemplate").next().is_some() {
            return Ok(None);
        }
    }
    let default =
        lineage.iter().find_map(|it| it.property("_template")).and_then(|it| it.default.as_ref());
    Ok(default.and_then(|it| it.to_text()).filter(|it| !it.is_empty()))
}

/// Whether a short template is surely looked for in the module that the class is named after.
pub(super) fn goes_by_its_name(shop: &Shop<'_>, class: &str) -> Result<bool> {
    for owner in shop.types.lineage(class)? {
        if owner.name == DEFAULT_BLOCK {
            return Ok(true);
        }
        let code = shop.types.code(&owner)?;
        if FILE_PICKERS.iter().any(|method| owner.method(method).is_some())
            || code.calls_of("setModuleName").next().is_some()
            || code.numbered().any(|(id, _)| code.text(id) == Some("module_name"))
        {
            return Ok(false);
        }
    }
    Ok(false)
}

/// Whether the class may set another template, or draws without one.
pub(super) fn is_set_aside(shop: &Shop<'_>, class: &str) -> Result<bool> {
    let lineage = shop.types.lineage(class)?;
    for owner in lineage.iter().take_while(|it| it.name != DEFAULT_BLOCK) {
        let code = shop.types.code(owner)?;
        if code.calls_of("setTemplate").any(|(body, _)| !body.name.ends_with("_construct"))
            || code.bodies.iter().any(|it| it.name.ends_with("toHtml") && !it.calls_parent())
        {
            return Ok(true);
        }
    }
    Ok(!lineage.is_empty() && !lineage.iter().any(|it| it.name == DEFAULT_BLOCK))
}
