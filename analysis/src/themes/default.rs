//! The theme of an area when a question names none.

use itertools::Itertools;
use magesnap_format::records::di::Value;
use magesnap_format::records::file::Area;
use magesnap_format::records::setting::SAVED_VALUES;
use magesnap_lookup::design::Design;

use crate::{Result, Shop};

/// Its argument `themes` holds the theme that each area has unless a setting names another.
const DESIGN_CLASS: &str = r"Magento\Theme\Model\View\Design";
const THEME_SETTING: &str = "design/theme/theme_id";
const STOCK_THEMES: [&str; 2] = ["Magento/luma", "Magento/backend"];

/// The position of the area's theme among its `designs`, and why it is that one.
pub fn default_among(
    shop: &Shop<'_>,
    designs: &[Design<'_>],
    area: Area,
) -> Result<(usize, String)> {
    let position = |name: &str| designs.iter().position(|design| is_named(design, name));
    if area == Area::Frontend
        && let Some(found) = configured(shop, position)?
    {
        return Ok(found);
    }
    let leaves = if area == Area::Frontend { own_leaves(designs) } else { Vec::new() };
    if let [leaf] = leaves[..] {
        let is_alone = designs.iter().filter(|it| it.theme().is_some_and(|it| it.own)).count() == 1;
        let reason = if is_alone {
            "the shop's own only theme"
        } else {
            "the leaf of the shop's own themes"
        };
        return Ok((leaf, reason.to_owned()));
    }
    let themes = shop.di().items(DESIGN_CLASS, "themes", area)?;
    if let Some(item) = themes.iter().find(|item| item.name == area.as_str())
        && let Value::Text(name) = &item.value
        && let Some(found) = position(name).filter(|_| !STOCK_THEMES.contains(&name.as_str()))
    {
        return Ok((found, format!("set at {}", item.place)));
    }
    if let [first, others @ ..] = &leaves[..] {
        let others = others.iter().filter_map(|&it| Some(&designs[it].theme()?.name)).join(", ");
        return Ok((*first, format!("a guess, since the shop's own themes also end in {others}")));
    }
    if let Some(stock) = STOCK_THEMES.into_iter().find_map(position) {
        return Ok((stock, "Magento's default".to_owned()));
    }
    let deepest = designs.iter().position_max_by_key(|design| design.themes.len());
    Ok((deepest.unwrap_or(0), "a guess, since no file names a theme".to_owned()))
}

/// The shop's own themes that no other of them inherits from. Magento's and Hyvä's often lie in
/// `app/design` too: Magento's never count, and Hyvä's or a broken one only if there is no other.
fn own_leaves(designs: &[Design<'_>]) -> Vec<usize> {
    let themes = designs.iter().enumerate().filter_map(|(at, it)| Some((at, it.theme()?)));
    let own = themes.filter(|(_, it)| it.own && !it.name.starts_with("Magento/")).collect_vec();
    let is_leaf = |name| own.iter().all(|(_, other)| !other.ancestors.contains(name));
    let leaves = own.iter().filter(|(_, theme)| is_leaf(&theme.name));
    let best = leaves.min_set_by_key(|(_, it)| (it.name.starts_with("Hyva/"), it.fault.is_some()));
    best.into_iter().map(|(position, _)| *position).collect()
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

pub fn is_named(design: &Design<'_>, name: &str) -> bool {
    let ending = format!("/{}", name.trim().trim_matches('/')).to_lowercase();
    let full_name = design.theme().map(|theme| format!("/{}", theme.full_name()).to_lowercase());
    full_name.is_some_and(|full_name| full_name.ends_with(&ending))
}
