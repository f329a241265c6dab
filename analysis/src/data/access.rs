//! Whether a place in PHP writes or reads a key, and whether it does so on the model in question.

use magesnap_format::FileRef;
use magesnap_format::records::code::{Body, Call, CallKind, Code, Usage};
use magesnap_format::records::facts::{CODE, Index};
use magesnap_format::records::php::short_name;
use magesnap_lookup::context::Context;

use super::focus::{Focus, Relation, receivers};
use super::queries;
use crate::uses::{Reference, Site, Spelling, may_mean_key};
use crate::{Result, Shop, files};

/// What a place does with a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyUse {
    Write,
    Read,
    /// A column or an extension attribute.
    Storage,
    Fieldset,
    PossibleWrite,
    PossibleRead,
    /// Also a script.
    Xml,
    Other,
}

/// The methods of models that take a key, with the position of that argument.
#[rustfmt::skip]
const KEYED: &[(KeyUse, usize, &[&str])] = &[
    (KeyUse::Write, 0, &[
        "setData", "addData", "unsetData", "setDataUsingMethod", "setCustomAttribute",
        "addAttributeUpdate",
    ]),
    (KeyUse::Read, 0, &[
        "getData", "_getData", "_get", "hasData", "getDataByKey", "getDataUsingMethod", "getOrigData",
        "dataHasChangedFor", "getCustomAttribute", "getAttributeText",
    ]),
];
pub const ACCESSORS: [(KeyUse, &str); 4] =
    [(KeyUse::Write, "set"), (KeyUse::Write, "uns"), (KeyUse::Read, "get"), (KeyUse::Read, "has")];
/// The methods of resource models and actions that save single attributes.
const SAVING: [&str; 2] = ["saveAttribute", "updateAttributes"];
/// The methods of collections, selects and criteria that take a field.
#[rustfmt::skip]
const QUERYING: &[&str] = &[
    "addFieldToFilter", "addFieldToSelect", "addAttributeToFilter", "addAttributeToSelect",
    "addAttributeToSort", "addFilter", "setField", "setOrder", "addOrder", "order", "group", "columns",
    "from", "join", "joinLeft", "joinInner", "joinAttribute", "load", "loadByAttribute",
    "getColumnValues", "getItemByColumnValue", "getAttributeRawValue",
];
/// Past this many files, naming every receiver is only worth its time with a model to compare.
const MAX_RESOLVED_FILES: usize = 150;

/// `None` stands for a call on a class that was not asked about.
pub type Traced = Option<(KeyUse, Reference)>;

pub struct Tracer<'a> {
    shop: &'a Shop<'a>,
    focus: &'a Focus,
    /// The names of the key's accessors, in no particular case.
    accessors: [(KeyUse, String); 4],
    /// The files that call one.
    callers: Vec<FileRef<'a>>,
}

impl<'a> Tracer<'a> {
    pub fn new(shop: &'a Shop<'a>, focus: &'a Focus, key: &str) -> Result<Self> {
        let accessors =
            ACCESSORS.map(|(group, prefix)| (group, format!("{prefix}{}", key.replace('_', ""))));
        let mut callers = Vec::new();
        for (_, name) in &accessors {
            callers.extend(files::holding(shop, Index::Call, name)?);
        }
        callers.retain(|file| may_mean_key(file, key));
        Ok(Self { shop, focus, accessors, callers: files::own_first(callers) })
    }

    /// The calls of the key's getters and setters.
    pub fn accessors(&self) -> Result<Vec<Traced>> {
        files::each(&self.callers, |file| self.accessors_in(file))
    }

    fn accessors_in(&self, file: FileRef<'_>) -> Result<Vec<Traced>> {
        self.shop.check_time()?;
        let code = file.facts(&CODE)?;
        let mut found = Vec::new();
        for (group, name) in &self.accessors {
            for (body, call) in code.calls_of(name).filter(|(_, it)| it.kind == CallKind::Method) {
                let reference =
                    Reference::in_body(file, &code, body, call.line, format!("{}()", call.name));
                found.push(self.on_receiver(*group, reference, &code, body, call)?);
            }
        }
        Ok(found)
    }

    /// A place that spells the key.
    pub fn at(&self, site: Site<'_>) -> Result<Traced> {
        let reference = Reference::from(site);
        let is_key = matches!(site.usage, Usage::ArrayKey | Usage::KeyWritten);
        let (call, is_sql) = (site.call(), matches!(site.spelling, Spelling::Sql(_)));
        // In `['views' => $post->getData('views') + 1]` the key goes to the query, and not to the getter.
        let stored = || site.takers(site.value).into_iter().find(|it| queries::stores(it));
        if let Some(query) = (is_key && !is_sql).then(stored).flatten()
            && call.is_some_and(|call| call.name.starts_with("get"))
        {
            let group =
                if self.focus.is_near(&reference) { KeyUse::Write } else { KeyUse::PossibleWrite };
            return Ok(Some((
                group,
                Reference::at_site(site, format!("array key for {}()", query.name)),
            )));
        }
        let keyed = call.filter(|_| site.usage != Usage::ArrayValue && !is_sql).and_then(|call| {
            let (group, ..) = KEYED.iter().find(|(_, position, names)| {
                names.contains(&call.name.as_str()) && site.is_in(call.argument(*position))
            })?;
            Some((*group, call))
        });
        if let Some((group, call)) = keyed {
            return self.on_receiver(group, reference, site.code, site.body, call);
        }
        let group = match call {
            Some(call) if queries::stores(call) && is_key && !is_sql => KeyUse::Write,
            Some(call) if SAVING.contains(&call.name.as_str()) => KeyUse::Write,
            _ if is_sql && site.code.text(site.value).is_some_and(queries::is_writing) => {
                KeyUse::Write
            }
            Some(call) if call.name == "columns" && is_key && queries::stores_select(site) => {
                KeyUse::Write
            }
            Some(call) if QUERYING.contains(&call.name.as_str()) => KeyUse::Read,
            _ if is_sql => KeyUse::Read,
            _ => return Ok(Some((KeyUse::Other, reference))),
        };
        Ok(Some((if self.focus.is_near(&reference) { group } else { uncertain(group) }, reference)))
    }

    fn on_receiver(
        &self,
        group: KeyUse,
        mut reference: Reference,
        code: &Code,
        body: &Body,
        call: &Call,
    ) -> Result<Traced> {
        if self.focus.is_everything() && self.callers.len() > MAX_RESOLVED_FILES {
            return Ok(Some((group, reference)));
        }
        let context = Context::new(code, body).in_file(&reference.place.file);
        let mut related = Vec::new();
        for object in receivers(self.shop).of_call(context, call)? {
            related.push((self.focus.relation(self.shop, &object.class)?, object.class));
        }
        let Some((relation, class)) = related.into_iter().min_by_key(|(relation, _)| *relation)
        else {
            let group = if self.focus.is_everything() { group } else { uncertain(group) };
            return Ok(Some((group, reference)));
        };
        reference.usage += &format!(" on {}", short_name(&class));
        Ok(match relation {
            Relation::Same => Some((group, reference)),
            Relation::Possible => Some((uncertain(group), reference)),
            Relation::Other => None,
        })
    }
}

fn uncertain(group: KeyUse) -> KeyUse {
    if group == KeyUse::Write { KeyUse::PossibleWrite } else { KeyUse::PossibleRead }
}
