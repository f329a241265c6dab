//! The `<argument name>` that a constructor parameter gets its value from.

use itertools::Itertools;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::references::{Occurrence, namesakes};
use magesnap_analysis::{ClassName, MemberName, Shop, Symbol};
use magesnap_format::records::facts::XML;
use magesnap_format::records::xml::Element;

use crate::{Cause, Result};

/// An argument, with the classes whose constructors take it.
type Given<'a> = (Occurrence<'a>, Vec<String>);

/// The edits of `di.xml` after which the constructor of `class` gets as `new` what it got as `old`.
/// It refuses where the same argument also serves another constructor.
pub fn arguments_following(
    shop: &Shop<'_>,
    class: &str,
    old: &str,
    new: &str,
) -> Result<Vec<Edit>> {
    ensure_not_given(shop, class, old, new)?;
    let mut edits = Vec::new();
    for (argument, takers) in given_to(shop, class, old, old)? {
        let place = argument.place();
        if !argument.file.class.own {
            return Cause::Dependency.refuse(format!("a dependency gives `{old}` at {place}"));
        }
        if let Some(other) = takers.iter().find(|it| !it.eq_ignore_ascii_case(class)) {
            return Cause::Entangled.refuse(format!("`{old}` at {place} also goes to {other}"));
        }
        edits.push(Edit::Replace { file: place.file, span: argument.span, text: new.to_owned() });
    }
    Ok(edits)
}

/// Refuses if the parameter `old` would get another value by being called `new`.
pub(crate) fn ensure_not_given(shop: &Shop<'_>, class: &str, old: &str, new: &str) -> Result<()> {
    given_to(shop, class, old, new)?.first().map_or(Ok(()), |(argument, _)| {
        Cause::Taken.refuse(format!("{} already gives an argument `{new}`", argument.place()))
    })
}

/// The arguments called `name` that reach the constructor of `class`, each with all constructors
/// that it reaches and that have `parameter`.
pub(crate) fn given_to<'a>(
    shop: &Shop<'a>,
    class: &str,
    parameter: &str,
    name: &str,
) -> Result<Vec<Given<'a>>> {
    let types = &shop.types;
    let heirs = types.subtypes(class)?.into_iter().map(|it| it.name).chain([class.to_owned()]);
    let (heirs, mut found) = (heirs.collect_vec(), Vec::new());
    for (holder, argument) in arguments_named(shop, name)? {
        if !heirs
            .iter()
            .map(|it| types.is_a(it, &holder))
            .process_results(|mut it| it.any(|is| is))?
        {
            continue;
        }
        let is_inherited = is_inherited(shop, &argument)?;
        let (below, mut takers) =
            (if is_inherited { types.subtypes(&holder)? } else { Vec::new() }, Vec::new());
        for below in below.iter().map(|it| &*it.name).chain([&*holder]) {
            let constructor = types.method(below, "__construct")?;
            let taker =
                constructor.filter(|it| it.parameters.iter().any(|it| it.name == parameter));
            takers.extend(taker.map(|it| it.owner.name.clone()));
        }
        if takers.iter().any(|it| it.eq_ignore_ascii_case(class)) {
            found.push((argument, takers));
        }
    }
    Ok(found)
}

/// The subtypes of a class get its arguments, but not those of its virtual types.
fn is_inherited(shop: &Shop<'_>, argument: &Occurrence<'_>) -> Result<bool> {
    let root: Option<Element> = argument.file.facts(&XML)?;
    let mut holders = root.iter().flat_map(|it| it.children_named("type"));
    let holder = holders.find(|it| it.span().is_some_and(|it| it.touches(argument.span.start)));
    let name = holder.and_then(|it| it.attribute("name")).unwrap_or_default();
    Ok(!name.is_empty() && shop.types.entry(name.trim().trim_start_matches('\\'))?.is_some())
}

/// Each with the class that its type is, or that its virtual type is built as.
pub(crate) fn arguments_named<'a>(
    shop: &Shop<'a>,
    name: &str,
) -> Result<Vec<(ClassName, Occurrence<'a>)>> {
    let found = namesakes(shop, &Symbol::Parameter(MemberName::new("", name)), |_| true)?;
    let with_class = |it: Occurrence<'a>| match &it.symbol {
        Symbol::Parameter(parameter) if parameter.name == name && !it.is_declaration() => {
            Some((parameter.class.clone(), it))
        }
        _ => None,
    };
    Ok(found.into_iter().filter_map(with_class).collect())
}
