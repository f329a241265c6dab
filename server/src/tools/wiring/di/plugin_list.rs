//! Plugins one by one, as opposed to the chains that they form.

use itertools::Itertools;
use magesnap_format::records::di::{Hook, Id, PLUGINS_BY_METHOD, Plugin};
use magesnap_format::records::file::Area;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::{catalog, di};
use crate::answer::{Text, area_tag};
use magesnap_analysis::{Result, Shop};

const LISTED_HOOKS: usize = 6;

/// The plugins of a class, inherited and disabled ones too, in Magento's order.
pub fn plugins_of(shop: &Shop<'_>, name: &str, area: Area) -> Result<Vec<Plugin>> {
    let ids = di(shop).interception(name, area)?.plugins;
    Ok(ids.into_iter().map(|id| di(shop).plugin(id)).try_collect()?)
}

/// The plugin's methods that are for `method`, or all of them.
pub fn hooks_for<'a>(plugin: &'a Plugin, method: Option<&str>) -> impl Iterator<Item = &'a Hook> {
    plugin
        .hooks
        .iter()
        .filter(move |hook| method.is_none_or(|it| hook.method.eq_ignore_ascii_case(it)))
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Listed {
    pub name: String,
    pub class: String,
    /// The type that it is declared for.
    pub target: String,
    pub area: Area,
    pub sort_order: i64,
    pub methods: Vec<String>,
    pub off: Option<Loser>,
    #[serde(flatten)]
    pub place: Place,
}

impl Listed {
    /// With those of its methods that are for `method`, or with all.
    pub fn new(plugin: &Plugin, method: Option<&str>) -> Self {
        Self {
            methods: hooks_for(plugin, method).map(|hook| hook.name().to_owned()).collect(),
            name: plugin.name.clone(),
            class: plugin.class.clone(),
            target: plugin.target.clone(),
            area: plugin.area,
            sort_order: plugin.sort_order,
            off: plugin.off.clone(),
            place: plugin.place.clone(),
        }
    }

    pub fn of_class(shop: &Shop<'_>, class: &str, area: Area) -> Result<Vec<Self>> {
        Ok(plugins_of(shop, class, area)?.iter().map(|plugin| Self::new(plugin, None)).collect())
    }

    /// The plugins of any type that have a method for `method`.
    pub fn of_method(shop: &Shop<'_>, method: &str) -> Result<Vec<Self>> {
        let ids: Option<Vec<Id>> = shop.snapshot.get(&PLUGINS_BY_METHOD, method.to_lowercase())?;
        let plugins = ids.into_iter().flatten().map(|id| di(shop).plugin(id)).try_collect()?;
        Ok(catalog::distinct(plugins).iter().map(|it| Self::new(it, Some(method))).collect())
    }

    pub fn write(&self, out: &mut Text) {
        self.write_after("", out);
    }

    pub fn write_with_target(&self, out: &mut Text) {
        self.write_after(&format!("{} has ", self.target), out);
    }

    fn write_after(&self, opening: &str, out: &mut Text) {
        let Self { name, class, .. } = self;
        let more = (self.methods.len() > LISTED_HOOKS).then_some("...");
        let methods = self.methods.iter().take(LISTED_HOOKS).map(String::as_str).chain(more);
        let (methods, area) = (methods.format(", "), area_tag(self.area));
        out.fact(format_args!("{opening}{name}{area}: {class} [{methods}]"), &self.place);
        if let Some(off) = &self.off {
            out.nested(|out| out.fact(&off.reason, &off.place));
        }
    }
}
