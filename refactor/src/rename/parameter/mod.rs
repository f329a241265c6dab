//! A constructor's parameter: its variable, its property if it is promoted, and all that gives it a
//! value by its name.

mod callers;
mod constructors;
mod property;
mod variable;

use itertools::Itertools;
use magesnap_analysis::MemberName;
use magesnap_analysis::edit::Edit;

use self::constructors::Constructors;
use super::draft::{Draft, line_at};
use crate::arguments::{ensure_not_given, given_to};
use crate::{Cause, Checkout, Result};

pub fn rename(draft: &mut Draft<'_>, parameter: &MemberName, new: &str) -> Result<()> {
    let (shop, old) = (&draft.shop.with_tests(), parameter.name.as_str());
    let constructor = shop.types.method(&parameter.class, "__construct")?;
    let Some(first) = constructor.filter(|it| it.parameters.iter().any(|it| it.name == old)) else {
        return Cause::Name.refuse(format!("the constructor of {} has no ${old}", parameter.class));
    };
    // A subtype inherits its parent's arguments, so constructors that share one change together.
    let (mut classes, mut done) = (vec![first.owner.name.clone()], 0);
    while let Some(class) = classes.get(done).cloned() {
        done += 1;
        let Some(constructor) = shop.types.method(&class, "__construct")? else { continue };
        let file = draft.own_file(&constructor.owner.file, &format!("{class}::${old}"))?;
        variable::rename(draft, file, &constructor, old, new)?;
        property::rename(draft, shop, &constructor, old, new)?;
        ensure_not_given(draft.shop, &class, old, new)?;
        for (argument, takers) in given_to(draft.shop, &class, old, old)? {
            draft.replace(argument.file, argument.span, new)?;
            classes = classes.into_iter().chain(takers).unique().collect();
        }
    }
    callers::follow(draft, &Constructors::new(shop, classes, old)?, new)?;
    draft.renames(old, new);
    Ok(())
}

/// The edits of the PHP that gives `old` by its name to the constructor which `class` declares.
/// It refuses where a named argument or the key of an array may reach that constructor.
pub(crate) fn callers_following(
    checkout: Checkout<'_>,
    class: &str,
    old: &str,
    new: &str,
) -> Result<Vec<Edit>> {
    let (mut draft, shop) = (Draft::new(checkout), &checkout.shop.with_tests());
    let constructors = Constructors::new(shop, vec![class.to_owned()], old)?;
    if let Some((file, span)) = callers::follow(&mut draft, &constructors, new)?.first() {
        let place = file.place(line_at(&file.text()?, *span));
        return Cause::Entangled.refuse(format!("{place} may give it by its old name"));
    }
    Ok(draft.edits)
}
