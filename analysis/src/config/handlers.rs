//! From a class that the configuration names to the code that runs, and back.

use magesnap_format::records::entry_point::{ENTRY_POINTS, EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use crate::query::Query;
use crate::{Result, Shop, classes};

/// The method that the object manager's choice for a class has.
pub struct Implementation {
    /// What is built, after preferences and virtual types.
    pub class: String,
    /// The class that declares the method, which may be a parent.
    pub declared_in: String,
    pub signature: String,
    pub place: Place,
    pub is_replacement: bool,
}

impl Implementation {
    pub fn find(shop: &Shop<'_>, named: &str, method: &str, area: Area) -> Result<Option<Self>> {
        let class = shop.di().built(named, area)?.class;
        Ok(shop.types.method(&class, method)?.map(|member| Self {
            is_replacement: class != named,
            class,
            declared_in: member.owner.name.clone(),
            signature: classes::signature(&member),
            place: member.place(),
        }))
    }
}

/// The entry points of one kind whose `Class::method` holds the query.
pub fn entry_points_like(shop: &Shop<'_>, kind: Subject, query: &Query) -> Result<Vec<EntryPoint>> {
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
