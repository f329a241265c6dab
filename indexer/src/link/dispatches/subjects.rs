//! Names such as `$this->_eventPrefix . '_save_after'`, which differ from class to class.

use std::collections::BTreeMap;

use foldhash::HashSet;
use magesnap_format::Result;
use magesnap_format::records::code::GAP;
use magesnap_format::records::di::{Argument, MentionKind};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_lookup::di::Di;
use magesnap_lookup::strings::Strings;
use magesnap_lookup::types::Types;

use crate::link::Sources;

/// An event, and the objects that give it its name.
pub struct Named {
    pub event: String,
    /// The topmost classes, and the virtual types.
    pub objects: Vec<String>,
    /// The class of the first of them.
    pub class: String,
}

/// A class or a virtual type.
struct Subject {
    name: String,
    class: String,
    /// What it extends or is based on.
    above: Option<String>,
    is_concrete: bool,
}

/// The events that `names` gives for `top` and all below it. With a `method` of `top`, classes
/// that replace it do not count.
pub fn by_name(
    shop: &Sources<'_>,
    top: &str,
    method: Option<&str>,
    names: impl Fn(&str, &Strings<'_>) -> Result<Vec<String>>,
) -> Result<Vec<Named>> {
    let (types, di) = (shop.types(), Di::new(shop.snapshot, shop.types()));
    let subjects = subjects(types, di, top)?;
    let mut events: BTreeMap<String, Vec<&Subject>> = BTreeMap::new();
    for subject in &subjects {
        if !method.map_or(Ok(true), |method| runs(types, &subject.class, top, method))? {
            continue;
        }
        let arguments = di.arguments(&subject.name, Area::Global)?;
        let injected = |name: &str| Some(Argument::text_among(&arguments, name)?.trim().to_owned());
        for event in names(&subject.class, &Strings::with_arguments(types, &injected))? {
            events.entry(event.to_lowercase()).or_default().push(subject);
        }
    }
    // A class without a prefix dispatches nothing of use, and one whose prefix is not known would
    // pass for the source of every event with that ending.
    events.retain(|event, _| !event.starts_with('_'));
    if events.keys().any(|event| !event.starts_with(GAP)) {
        events.retain(|event, _| !event.starts_with(GAP));
    }
    if subjects.iter().any(|it| it.is_concrete) {
        events.retain(|_, subjects| subjects.iter().any(|it| it.is_concrete));
    }
    let named = events.into_iter().map(|(event, subjects)| {
        let names: HashSet<&String> = subjects.iter().map(|it| &it.name).collect();
        let is_topmost = |it: &&&Subject| it.above.as_ref().is_none_or(|up| !names.contains(up));
        let objects = subjects.iter().filter(is_topmost).map(|it| it.name.clone()).collect();
        Named { event, objects, class: subjects[0].class.clone() }
    });
    Ok(named.collect())
}

/// `top` first, and each of the others after what it extends.
fn subjects(types: &Types<'_>, di: Di<'_>, top: &str) -> Result<Vec<Subject>> {
    let mut found = Vec::new();
    let below = if top.is_empty() { Vec::new() } else { types.subtypes(top)? };
    for name in std::iter::once(top.to_owned()).chain(below.into_iter().map(|it| it.name)) {
        let class = types.class(&name)?;
        let is_concrete = class.as_ref().is_none_or(|class| {
            class.kind == TypeKind::Class && !class.modifiers.has(Modifiers::ABSTRACT)
        });
        let above = class.and_then(|class| class.parent.clone());
        found.push(Subject { class: name.clone(), name, above, is_concrete });
    }
    let mut seen: HashSet<String> = found.iter().map(|it| it.name.clone()).collect();
    let mut next = 0;
    while let Some(Subject { name, class, .. }) = found.get(next) {
        let (base, class) = (name.clone(), class.clone());
        for mention in di.declarations(&base)?.mentions {
            if mention.kind == MentionKind::VirtualType && seen.insert(mention.owner.clone()) {
                let (class, above) = (class.clone(), Some(base.clone()));
                found.push(Subject { name: mention.owner, class, above, is_concrete: true });
            }
        }
        next += 1;
    }
    Ok(found)
}

/// Whether a call on `class` gets to the method of `top`: each override must call its parent.
fn runs(types: &Types<'_>, class: &str, top: &str, method: &str) -> Result<bool> {
    for member in types.declarations_of(class, method)? {
        if member.owner.name == top {
            break;
        }
        if !types.body(&member)?.is_some_and(|(_, body)| body.calls_parent()) {
            return Ok(false);
        }
    }
    Ok(true)
}
