//! The theme of an area when a question names none.

use itertools::Itertools;
use magesnap_format::records::di::Value;
use magesnap_format::records::file::Area;
use magesnap_format::records::setting::SAVED_VALUES;
use magesnap_lookup::design::Design;

use super::is_named;
use crate::tools::wiring::di;
use magesnap_analysis::{Result, Shop};

/// Its argument `themes` holds the theme that each area has unless a setting names another.
const DESIGN_CLASS: &str = r"Magento\Theme\Model\View\Design";
const THEME_SETTING: &str = "design/theme/theme_id";
const STOCK_THEMES: [&str; 2] = ["Magento/luma", "Magento/backend"];

/// The position of the area's theme among its `designs`, and why it is that one.
pub fn among(shop: &Shop<'_>, designs: &[Design<'_>], area: Area) -> Result<(usize, String)> {
    let position = |name: &str| designs.iter().position(|design| is_named(design, name));
    if area == Area::Frontend
        && let Some(found) = configured(shop, position)?
    {
        return Ok(found);
    }
    let own = designs.iter().positions(|design| design.theme().is_some_and(|theme| theme.own));
    if let Some(own) = own.exactly_one().ok().filter(|_| area == Area::Frontend) {
        return Ok((own, "the shop's own only theme".to_owned()));
    }
    let themes = di::items(shop, DESIGN_CLASS, "themes", area)?;
    if let Some(item) = themes.iter().find(|item| item.name == area.as_str())
        && let Value::Text(name) = &item.value
        && let Some(found) = position(name)
    {
        let is_stock = STOCK_THEMES.contains(&name.as_str());
        let reason =
            if is_stock { "Magento's default".into() } else { format!("set at {}", item.place) };
        return Ok((found, reason));
    }
    if let Some(stock) = STOCK_THEMES.into_iter().find_map(position) {
        return Ok((stock, "Magento's default".to_owned()));
    }
    let deepest = designs.iter().position_max_by_key(|design| design.themes.len());
    Ok((deepest.unwrap_or(0), "a guess, since no file names a theme".to_owned()))
}

/// The theme that `config.php` or an export names, for the widest scope. A theme's id in the
/// database tells nothing, so such a value is passed over.
fn configured(
    shop: &Shop<'_>,
    position: impl Fn(&str) -> Option<usize>,
) -> Result<Option<(usize, String)>> {
    let saved = shop.snapshot.get(&SAVED_VALUES, THEME_SETTING)?;
    let saved = saved.into_iter().flatten().sorted_by_key(|saved| saved.scope);
    let mut named = saved.filter_map(|it| Some((position(it.value.as_deref()?)?, it.place)));
    Ok(named.next().map(|(found, place)| (found, format!("set at {place}"))))
}
