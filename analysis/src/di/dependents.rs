//! The names that lead to a class, and the constructors and arguments that ask for them.

use magesnap_format::records::di::{Mention, MentionKind};
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::generated::injectable_names;

use super::applies;
use crate::{Result, Shop};

/// A name whose preference or virtual type leads to another, directly or not.
#[derive(Clone)]
pub struct Alias {
    pub name: String,
    pub kind: MentionKind,
    pub area: Area,
    pub place: Place,
}

/// The names that lead to `name` in `area`, or in any area, the nearest first.
pub fn aliases_of(shop: &Shop<'_>, name: &str, area: Option<Area>) -> Result<Vec<Alias>> {
    let alias = |Mention { kind, owner, area, place, .. }| Alias { name: owner, kind, area, place };
    Ok(shop.di().aliases(name, area)?.into_iter().map(alias).collect())
}

/// A class or virtual type that is given another.
pub struct Dependent {
    pub class: String,
    /// `type_hint`, or the `xsi:type` of a `di.xml` argument: `object` or `string`.
    pub by: &'static str,
    /// The parameter, followed by the names of array items.
    pub argument: String,
    /// The name that it asks for, which may be an alias, a factory or a proxy.
    pub asks_for: String,
    pub area: Area,
    /// What `di.xml` passes in place of the type hint's class.
    pub replaced_by: Option<String>,
    pub place: Place,
}

/// A [`Dependent`] whose file has not been decoded yet.
pub enum Injector<'a> {
    Hint { file: FileRef<'a>, name: String },
    Argument { mention: Mention, name: String },
}

/// Every request for one of `names`, for its factory or for its proxy. The shop's own come first.
pub fn injectors<'a>(
    shop: &Shop<'a>,
    names: &[&str],
    area: Option<Area>,
) -> Result<Vec<Injector<'a>>> {
    let mut found = Vec::new();
    for name in names.iter().flat_map(|name| injectable_names(name)) {
        shop.check_time()?;
        for mention in shop.di().declarations(&name)?.mentions {
            let is_argument = matches!(mention.kind, MentionKind::Object | MentionKind::Text);
            if is_argument && applies(mention.area, area) {
                let file = shop.snapshot.file(&mention.place.file)?;
                let is_own = file.is_some_and(|file| file.class.own);
                found.push((is_own, Injector::Argument { mention, name: name.clone() }));
            }
        }
        for file in shop.snapshot.files_with(Index::Injects, &name, Scope::Production)? {
            found.push((file.class.own, Injector::Hint { file, name: name.clone() }));
        }
    }
    found.sort_by_key(|(is_own, _)| !is_own);
    Ok(found.into_iter().map(|(_, request)| request).collect())
}

impl Injector<'_> {
    pub fn into_dependent(self, shop: &Shop<'_>, area: Area) -> Result<Dependent> {
        match self {
            Self::Argument { mention, name } => Ok(Dependent {
                class: mention.owner,
                by: mention.kind.as_str(),
                argument: mention.member.unwrap_or_default(),
                asks_for: name,
                area: mention.area,
                replaced_by: None,
                place: mention.place,
            }),
            Self::Hint { file, name } => hinting(shop, file, name, area),
        }
    }
}

fn hinting(shop: &Shop<'_>, file: FileRef<'_>, name: String, area: Area) -> Result<Dependent> {
    let hint = file.facts(&SYMBOLS)?.types.iter().find_map(|declared| {
        let mut parameters = declared.method("__construct")?.parameters.iter();
        let found =
            parameters.find(|it| it.class().is_some_and(|c| c.eq_ignore_ascii_case(&name)))?;
        Some((declared.name.clone(), found.name.clone(), found.line))
    });
    let (class, argument, line) = hint.unwrap_or_else(|| (file.path.clone(), String::new(), 1));
    let passed = shop.di().argument(&class, &argument, area)?;
    Ok(Dependent {
        replaced_by: passed.map(|it| it.value.summary()).filter(|passed| *passed != name),
        by: "type_hint",
        asks_for: name,
        area: Area::Global,
        place: file.place(line),
        class,
        argument,
    })
}
