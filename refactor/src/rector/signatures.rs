//! The methods that Magento calls with arguments of its own, so that no caller in PHP would follow.

use itertools::Itertools;
use magesnap_analysis::Shop;
use magesnap_format::records::di::PLUGINS;
use magesnap_format::records::php::{Method, Type};
use magesnap_format::records::webapi::API_ROUTES;

use crate::{Cause, Result};

/// It refuses if a parameter of a plugin's method moves, or one of a web API method loses its name.
pub fn ensure_kept(shop: &Shop<'_>, path: &str, [was, is]: [&Type; 2]) -> Result<()> {
    for old in was.methods.iter().filter(|it| it.modifiers.is_public()) {
        let Some(new) = is.method(&old.name) else { continue };
        let method = format!("{}::{}", was.name, old.name);
        for (at, name) in old.parameters.iter().map(|it| &it.name).enumerate() {
            match new.parameters.iter().position(|it| it.name == *name) {
                Some(now) if now == at => {}
                Some(_) if is_hook(shop, path, old)? => {
                    let reason = "but a plugin gets its arguments by position";
                    return Cause::Effect
                        .refuse(format!("it moves `${name}` of {method}, {reason}"));
                }
                Some(_) => {}
                None => {
                    if let Some(route) = route_to(shop, was, old)? {
                        let reason = format!("but requests to {route} give it by that name");
                        let message = format!("it takes `${name}` from {method}, {reason}");
                        return Cause::Effect.refuse(message);
                    }
                }
            }
        }
    }
    Ok(())
}

fn is_hook(shop: &Shop<'_>, path: &str, method: &Method) -> Result<bool> {
    let plugins = shop.snapshot.scan(&PLUGINS, "")?;
    let mut hooks = plugins.iter().flat_map(|plugin| &plugin.hooks);
    Ok(hooks.any(|hook| hook.place.file == path && hook.name().eq_ignore_ascii_case(&method.name)))
}

fn route_to(shop: &Shop<'_>, class: &Type, method: &Method) -> Result<Option<String>> {
    for route in shop.snapshot.scan(&API_ROUTES, "")?.into_iter().concat() {
        if route.method.eq_ignore_ascii_case(&method.name)
            && shop
                .types
                .method(&route.class, &route.method)?
                .is_some_and(|it| it.owner.name == class.name)
        {
            return Ok(Some(route.name()));
        }
    }
    Ok(None)
}
