//! A constructor's parameter: its variable, its property if it is promoted, and all that gives it a
//! value by its name.

mod callers;
mod variable;

use itertools::Itertools;
use magesnap_analysis::MemberName;
use magesnap_analysis::edit::Edit;

use super::draft::{Draft, line_at, pattern};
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
        variable::rename(draft, shop, file, &constructor, old, new)?;
        ensure_not_given(draft.shop, &class, old, new)?;
        for (argument, takers) in given_to(draft.shop, &class, old, old)? {
            draft.replace(argument.file, argument.span, new)?;
            classes = classes.into_iter().chain(takers).unique().collect();
        }
        callers::follow(draft, shop, &class, old, new)?;
    }
    draft.renames(old, new);
    Ok(())
}

/// The edits of the PHP that gives `old` by its name to the constructor which `class` declares.
/// It refuses where an array has that key and may reach a factory.
pub(crate) fn callers_following(
    checkout: Checkout<'_>,
    class: &str,
    old: &str,
    new: &str,
) -> Result<Vec<Edit>> {
    let mut draft = Draft::new(checkout);
    callers::follow(&mut draft, &checkout.shop.with_tests(), class, old, new)?;
    let after_key = pattern(r#"^['"]\s*(=>|\]\s*=[^=])"#);
    for &(file, span) in &draft.doubts {
        let text = file.text()?;
        let edit = Edit::Replace { file: file.path.clone(), span, text: new.to_owned() };
        let builds = callers::BUILDERS.iter().any(|it| text.contains(&format!("{it}(")));
        if builds && after_key.is_match(&text[span.end as usize..]) && !draft.edits.contains(&edit)
        {
            let place = file.place(line_at(&text, span));
            return Cause::Entangled.refuse(format!("{place} may give it by its old name"));
        }
    }
    Ok(draft.edits)
}
