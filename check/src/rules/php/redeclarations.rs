//! Properties and constants that a type declares anew, and what its traits bring.

use magesnap_analysis::hints::Hint;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Expression, Modifiers, Property};
use magesnap_lookup::types::{Class, Linked};

use super::source::linked_types;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const INCOMPATIBLE_MEMBER: Rule = Rule {
    id: "incompatible-member",
    severity: Severity::Error,
    meaning: "A property or a constant does not fit the one that it replaces",
    explanation: "A property keeps its parent's very type, or lack of one, and its `static` and \
        `readonly`. Neither it nor a constant may become less visible, and a final constant \
        cannot be replaced. PHP stops when it loads the class. Promoting a constructor's \
        parameter declares a property too.",
    examples: &[
        r"
--- Lab_One/Pot.php
class Pot
{
    protected $size;
}
--- Lab_One/Teapot.php
class Teapot extends Pot
{
    public function __construct(protected int «$size¦$cups») {}
}
",
        r"
--- Lab_One/Spill.php
class Spill extends \Exception { protected «string¦» $message = 'Spilt'; }
",
    ],
    judge: Judge::File(members),
};

pub const TRAIT_CONFLICT: Rule = Rule {
    id: "trait-conflict",
    severity: Severity::Error,
    meaning: "Traits bring members that collide, or a rule names a method that they lack",
    explanation: "Of two traits' methods of one name, `insteadof` must pick one. A property of a \
        trait must be declared alike wherever else the class has it. PHP stops when it loads the \
        class.",
    examples: &[r"
--- Lab_One/Hot.php
trait Hot { public function serve() {} }
--- Lab_One/Iced.php
trait Iced { public function serve() {} }
--- Lab_One/Tea.php
class Tea { use Hot, Iced«;¦ { Hot::serve insteadof Iced; }» }
"],
    judge: Judge::File(traits),
};

fn members(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for linked in linked_types(shop, file)? {
        let class = &linked.class;
        let mut refuse = |line, span, member: String, owner: &Class, reason: String| {
            let message = format!(
                "PHP cannot load {}, since its {member} does not fit that of {}: {reason}",
                class.name, owner.name
            );
            report.error(file.place(line).with_span(span), message);
        };
        let inherited = linked.parent.iter().flat_map(|it| &it.lineage);
        for own in &class.properties {
            let above = inherited.clone().find_map(|it| Some((it, it.property(&own.name)?)));
            if let Some((owner, theirs)) =
                above.filter(|(_, it)| !it.modifiers.has(Modifiers::PRIVATE))
                && let Some(reason) = property_misfit(shop, (class, own), (owner, theirs))?
            {
                refuse(own.line, own.name_span, format!("${}", own.name), owner, reason);
            }
        }
        for own in &class.constants {
            for owner in linked.lineage.iter().skip(1).filter(|it| !is_used(&linked, it)) {
                let Some(theirs) = owner.constant(&own.name).map(|it| it.modifiers) else {
                    continue;
                };
                // Only since PHP 8.3 does an interface bind the visibility.
                let is_inherited =
                    inherited.clone().any(|it| it.name == owner.name && it.kind == class.kind);
                let reason = match () {
                    _ if theirs.has(Modifiers::FINAL) => "that constant is final".to_owned(),
                    _ if is_inherited && own.modifiers.is_less_visible_than(theirs) => {
                        format!("it must be {}", theirs.visibility())
                    }
                    _ => continue,
                };
                refuse(own.line, own.name_span, own.name.clone(), owner, reason);
                break;
            }
        }
    }
    Ok(())
}

fn is_used(linked: &Linked, used: &Class) -> bool {
    linked.traits.iter().any(|it| it.is_a(&used.name))
}

/// Mirrors `do_inherit_property`.
fn property_misfit(
    shop: &Shop<'_>,
    (class, own): (&Class, &Property),
    (owner, theirs): (&Class, &Property),
) -> Result<Option<String>> {
    let is_readonly = |class: &Class, it: &Property| {
        it.modifiers.has(Modifiers::READONLY) || class.modifiers.has(Modifiers::READONLY)
    };
    let is_same_type = match (own.declared_hint.as_deref(), theirs.declared_hint.as_deref()) {
        (Some(ours), Some(other)) if ours != other => {
            let (ours, other) =
                (Hint::written(&class.name, ours), Hint::written(&owner.name, other));
            ours.is_within(&shop.types, &other)? && other.is_within(&shop.types, &ours)?
        }
        (ours, other) => ours == other,
    };
    Ok(Some(match &theirs.declared_hint {
        _ if own.modifiers.has(Modifiers::STATIC) != theirs.modifiers.has(Modifiers::STATIC) => {
            "only one is static".to_owned()
        }
        _ if is_readonly(class, own) != is_readonly(owner, theirs) => {
            "only one is readonly".to_owned()
        }
        _ if own.modifiers.is_less_visible_than(theirs.modifiers) => {
            format!("it must be {}", theirs.modifiers.visibility())
        }
        _ if is_same_type => return Ok(None),
        Some(hint) => format!("its type must be {hint}"),
        None => "it must have no type".to_owned(),
    }))
}

fn traits(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for linked in linked_types(shop, file)?.iter().filter(|it| !it.traits.is_empty()) {
        let class = &linked.class;
        let mut refuse = |reason: String| {
            report.error(class.place(), format!("PHP cannot load {}, since {reason}", class.name));
        };
        for (first, second) in &linked.collisions {
            let (name, first, second) = (&first.name, &first.owner.file, &second.owner.file);
            refuse(format!("two of its traits bring {name}(), from {first} and {second}"));
        }
        for rule in class.adaptations.iter().filter(|_| linked.knows_members) {
            let is_meant =
                |used: &Class| rule.from.iter().all(|it| it.eq_ignore_ascii_case(&used.name));
            if !linked
                .traits
                .iter()
                .any(|it| is_meant(&it.class) && it.method(&rule.method).is_some())
            {
                refuse(format!("a rule names {}(), which no such trait has", rule.method));
            }
        }
        // Mirrors `zend_do_traits_property_binding`.
        let holders =
            linked.lineage.iter().take_while(|it| it.name == class.name || is_used(linked, it));
        for (position, used) in holders.clone().enumerate().skip(1) {
            for theirs in &used.properties {
                let mut earlier = holders.clone().take(position);
                let Some((holder, own)) =
                    earlier.find_map(|it| Some((it, it.property(&theirs.name)?)))
                else {
                    continue;
                };
                if own.modifiers.visibility() != theirs.modifiers.visibility()
                    || property_misfit(shop, (holder, own), (used, theirs))?.is_some()
                    || initial(own).zip(initial(theirs)).is_some_and(|(a, b)| a != b)
                {
                    refuse(format!(
                        "{} and {} declare ${} differently",
                        holder.name, used.name, own.name
                    ));
                }
            }
        }
    }
    Ok(())
}

/// The value that a property starts with, if it is a plain one. One with a type may have none.
fn initial(property: &Property) -> Option<Option<&Expression>> {
    match &property.default {
        None => Some(property.declared_hint.is_none().then_some(&Expression::Null)),
        Some(Expression::Array(items)) if !items.is_empty() => None,
        Some(
            value @ (Expression::Null
            | Expression::Bool(_)
            | Expression::Int(_)
            | Expression::String(_)
            | Expression::Array(_)),
        ) => Some(Some(value)),
        Some(_) => None,
    }
}
