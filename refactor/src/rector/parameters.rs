//! What became of the constructor parameters of a file's classes, by whose names Magento injects.

use itertools::Itertools;
use magesnap_analysis::Shop;
use magesnap_analysis::edit::Edit;
use magesnap_format::records::facts::Facts;
use magesnap_format::records::php::{Parameter, Type};
use magesnap_indexer::scan::php;

use crate::arguments::arguments_named;
use crate::rename::callers_following;
use crate::{Cause, Checkout, Result, arguments_following};

const CONSTRUCTOR: &str = "__construct";

#[derive(Clone)]
pub struct RenamedParameter {
    pub class: String,
    pub old: String,
    pub new: String,
    /// In the text as it was.
    pub line: u32,
}

impl RenamedParameter {
    /// The edits of all that gives it a value by its name, in XML and in PHP.
    pub fn edits(&self, checkout: Checkout<'_>) -> Result<Vec<Edit>> {
        let Self { class, old, new, .. } = self;
        let mut edits = arguments_following(checkout.shop, class, old, new)?;
        edits.extend(callers_following(checkout, class, old, new)?);
        Ok(edits)
    }
}

pub fn types_in(bytes: &[u8]) -> Vec<Type> {
    let mut facts = Facts::default();
    php::skim(&String::from_utf8_lossy(bytes), &mut facts);
    facts.symbols.types
}

/// It refuses if a parameter is gone that is given an argument.
pub fn renamed(shop: &Shop<'_>, [was, is]: [&Type; 2]) -> Result<Vec<RenamedParameter>> {
    let mut all = Vec::new();
    for (position, old) in injected(was).iter().enumerate() {
        match successor([was, is], position) {
            Some(new) if new.name == old.name => {}
            Some(new) => all.push(RenamedParameter {
                class: was.name.clone(),
                old: old.name.clone(),
                new: new.name.clone(),
                line: old.line,
            }),
            None => ensure_unconfigured(shop, is, &old.name)?,
        }
    }
    Ok(all)
}

pub fn injected(class: &Type) -> &[Parameter] {
    class.method(CONSTRUCTOR).map_or(&[], |constructor| &constructor.parameters)
}

/// The one that fills the same property, as after a promotion. Else it is the one of the same name,
/// or a new one in the same place, or the only new one of the same class.
fn successor([was, is]: [&Type; 2], position: usize) -> Option<&Parameter> {
    let (old, all) = (&injected(was)[position], injected(is));
    let named = |name: &str| all.iter().find(|it| it.name == name);
    let filled = was.properties.iter().chain(&was.assigned_properties);
    let mut filled = filled.filter(|it| it.parameter.as_ref() == Some(&old.name));
    let by_property = filled.find_map(|it| named(is.property(&it.name)?.parameter.as_deref()?));
    let is_new = |it: &&Parameter| injected(was).iter().all(|old| old.name != it.name);
    let in_place = all.get(position).filter(is_new).filter(|_| all.len() == injected(was).len());
    let alike = all.iter().filter(is_new).filter(|it| it.hint == old.hint && it.class().is_some());
    let alike = alike.exactly_one().ok();
    by_property.or_else(|| named(&old.name)).or(in_place).or(alike)
}

fn ensure_unconfigured(shop: &Shop<'_>, class: &Type, name: &str) -> Result<()> {
    // A class that has lost its whole constructor may inherit one that takes the same.
    let parent = class.parent.as_ref().filter(|_| class.method(CONSTRUCTOR).is_none());
    let inherited = parent.map(|it| shop.types.method(it, CONSTRUCTOR)).transpose()?.flatten();
    if inherited.is_some_and(|it| it.parameters.iter().any(|it| it.name == name)) {
        return Ok(());
    }
    for (holder, argument) in arguments_named(shop, name)? {
        if shop.types.is_a(&holder, &class.name)? || shop.types.is_a(&class.name, &holder)? {
            let place = argument.place();
            return Cause::Effect.refuse(format!("it drops `${name}`, which is given at {place}"));
        }
    }
    Ok(())
}
