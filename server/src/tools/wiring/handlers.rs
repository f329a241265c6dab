//! From a class that the configuration names to the code that runs, and back.

use magesnap_format::records::entry_point::{ENTRY_POINTS, EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::di::di;
use crate::answer::Text;
use crate::listing::Query;
use magesnap_analysis::{Result, Shop, classes};

/// The method that the object manager's choice for a class has.
#[derive(Serialize)]
pub struct Implementation {
    /// What is built, after preferences and virtual types.
    pub class: String,
    /// The class that declares the method, which may be a parent.
    pub declared_in: String,
    pub signature: String,
    #[serde(flatten)]
    pub place: Place,
    #[serde(skip)]
    is_replacement: bool,
}

impl Implementation {
    pub fn of(shop: &Shop<'_>, named: &str, method: &str, area: Area) -> Result<Option<Self>> {
        let class = di(shop).built(named, area)?.class;
        Ok(shop.types.method(&class, method)?.map(|member| Self {
            is_replacement: class != named,
            class,
            declared_in: member.owner.name.clone(),
            signature: classes::signature(&member),
            place: member.place(),
        }))
    }

    pub fn write(&self, out: &mut Text) {
        let built = if self.is_replacement { format!("{}::", self.class) } else { String::new() };
        let inherited = if self.declared_in == self.class { "" } else { ", inherited" };
        out.fact(format_args!("runs {built}{}{inherited}", self.signature), &self.place);
    }
}

/// The entry points of one kind whose `Class::method` holds the query.
pub fn by_class(shop: &Shop<'_>, kind: Subject, query: &Query) -> Result<Vec<EntryPoint>> {
    let (class, method) = query.text.split_once("::").unwrap_or((&query.text, ""));
    let class = Query::new(class, None);
    let mut found = Vec::new();
    for key in shop.snapshot.keys(&ENTRY_POINTS)?.into_iter().filter(|key| class.fit(key).is_some())
    {
        found.extend(shop.snapshot.entry_points_of(key)?);
    }
    let method = method.trim_end_matches("()");
    found.retain(|it| {
        it.kind == kind && (method.is_empty() || it.method.eq_ignore_ascii_case(method))
    });
    Ok(found)
}
