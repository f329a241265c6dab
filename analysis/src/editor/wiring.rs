//! What runs for a class, a method or an event, area by area.

use itertools::Itertools;
use magesnap_format::records::file::Area;

use super::Fact;
use crate::di::{ChainCall, Chains};
use crate::{Result, Shop, events};

/// Each distinct value with the areas that have it. A file of one area is told of that alone, and
/// an area that is like the global scope goes unnamed.
pub fn by_area<T: PartialEq>(
    area: Option<Area>,
    value_in: impl Fn(Area) -> Result<T>,
) -> Result<Vec<(Vec<Area>, T)>> {
    let own = area.unwrap_or(Area::Global);
    let mut groups = vec![(vec![own], value_in(own)?)];
    for &other in Area::ALL.iter().filter(|it| own == Area::Global && **it != own) {
        let value = value_in(other)?;
        match groups.iter().position(|(_, known)| *known == value) {
            Some(0) => {}
            Some(position) => groups[position].0.push(other),
            None => groups.push((vec![other], value)),
        }
    }
    Ok(groups)
}

/// The plugin methods that run in any of those areas, for one method or for all.
pub fn plugin_calls(
    shop: &Shop<'_>,
    class: &str,
    method: Option<&str>,
    area: Option<Area>,
) -> Result<Vec<ChainCall>> {
    let chains = by_area(area, |area| Ok(Chains::new(shop, class, method, area)?.calls))?;
    let calls = chains.into_iter().flat_map(|(_, calls)| calls);
    Ok(calls.unique_by(|it| (it.name.clone(), it.method.clone(), it.code.clone())).collect())
}

pub fn plugin_fact(call: &ChainCall) -> Fact {
    let text = format!("{} {}: {}", call.kind, call.name, call.class);
    Fact { depth: call.depth as usize, ..Fact::new(text, call.code.clone()) }
}

/// The classes that are built in place of `name`.
pub fn replacements(shop: &Shop<'_>, name: &str, area: Option<Area>) -> Result<Vec<String>> {
    let built = by_area(area, |area| Ok(shop.di().built(name, area)?.class))?;
    Ok(built.into_iter().map(|it| it.1).filter(|it| !it.eq_ignore_ascii_case(name)).collect())
}

/// Each lies at its `execute`, or at its declaration if there is none.
pub fn observers(shop: &Shop<'_>, event: &str) -> Result<Vec<Fact>> {
    let Some(event) = events::named(shop, event)? else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for it in events::observers(&event, None) {
        let class = shop.di().built(it.class.as_deref().unwrap_or_default(), it.area)?.class;
        let code = shop.types.method(&class, "execute")?.map(|method| method.place());
        let area = if it.area == Area::Global { String::new() } else { format!(" ({})", it.area) };
        let place = code.unwrap_or_else(|| it.place.clone());
        found.push(Fact::new(format!("{}: {class}{area}", it.name), place));
    }
    Ok(found)
}
