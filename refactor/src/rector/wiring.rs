//! Tells from two versions of a file that the wiring is the same with either, which spares an overlay.

use itertools::Itertools;
use magesnap_analysis::Shop;
use magesnap_analysis::graph::methods::without_hook;
use magesnap_format::records::php::{Method, Parameter, Type, TypeKind};

use super::parameters::injected;
use crate::Result;

/// It holds only for plain classes. The bodies of a plugin and the doc blocks of an API are wiring
/// too, and a subtype must fit the types that its parent gains.
pub fn is_untouched(shop: &Shop<'_>, before: &[Type], after: &[Type]) -> Result<bool> {
    for (was, is) in before.iter().zip(after) {
        if was.kind != TypeKind::Class
            || outline(was) != outline(is)
            || was.methods.iter().any(|it| without_hook(&it.name).is_some())
            || shop.types.lineage(&was.name)?.iter().any(|it| it.name.contains(r"\Api\"))
            || !shop.types.subtypes(&was.name)?.is_empty()
        {
            return Ok(false);
        }
    }
    Ok(!before.is_empty() && before.len() == after.len())
}

/// All that Magento reads of a class to build, intercept and route to it.
fn outline(class: &Type) -> impl PartialEq + '_ {
    let Type { name, kind, modifiers, parent, interfaces, traits, adaptations, .. } = class;
    let parameter = |it: &Parameter| (it.name.clone(), it.default.is_some(), it.variadic);
    let method = |it: &Method| {
        (it.name.clone(), it.modifiers, it.parameters.iter().map(parameter).collect_vec())
    };
    (
        (name, kind, modifiers, parent, interfaces, traits, adaptations),
        class.constants.iter().map(|it| (&it.name, &it.value)).collect_vec(),
        class.methods.iter().map(method).collect_vec(),
        injected(class).iter().map(|it| &it.hint).collect_vec(),
    )
}
