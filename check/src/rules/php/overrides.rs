//! A method that cannot stand for the one that it overrides or implements.

use magesnap_analysis::overrides::{Misfit, misfit, parameter_at, required};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::Modifiers;
use magesnap_lookup::types::{Duty, Member};

use super::source::{has_attribute, linked_types, place_in};
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const INCOMPATIBLE_OVERRIDE: Rule = Rule {
    id: "incompatible-override",
    severity: Severity::Error,
    meaning: "A method does not fit the one that it overrides or implements",
    explanation: "An override must take all that the original takes, return nothing else, and be as \
        visible. Otherwise PHP stops with \"Declaration must be compatible\" when it loads the \
        class. Leaving out the return type of one of PHP's own methods is deprecated, which \
        Magento turns into an exception, unless the method has `#[\\ReturnTypeWillChange]`.",
    examples: &[
        r"
--- Lab_One/Pot.php
class Pot
{
    public function fill($cups) {}
}
--- Lab_One/Teapot.php
class Teapot extends Pot
{
    public function fill(«int ¦»$cups) {}
}
",
        r"
--- Lab_One/Tray.php
class Tray implements \Countable
{
    #[«¦\»ReturnTypeWillChange]
    public function count() { return 0; }
}
",
    ],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for linked in linked_types(shop, file)? {
        let mut reported = Vec::new();
        for Duty { method, target, is_of_trait } in &linked.duties {
            // An ancestor that is not known may have the method that counts.
            let is_sure = linked.knows_lineage || method.owner.name == linked.class.name;
            if !is_sure
                || reported.contains(&&method.name)
                || method.owner.is_builtin() && target.owner.is_builtin()
            {
                continue;
            }
            let misfit = match misfit(&shop.types, method, target)? {
                None => continue,
                Some(Misfit::Visibility) if *is_of_trait => continue,
                Some(Misfit::TentativeReturnType)
                    if has_attribute(shop, &method.place(), "ReturnTypeWillChange")? =>
                {
                    continue;
                }
                Some(misfit) => misfit,
            };
            reported.push(&method.name);
            let message = format!(
                "PHP cannot load {}, since {}() does not fit {}::{}: {}",
                linked.class.name,
                method.name,
                target.owner.name,
                target.name,
                reason(misfit, method, target)
            );
            report.error(place_in(&linked.class, method), message);
        }
    }
    Ok(())
}

fn reason(misfit: Misfit, own: &Member, target: &Member) -> String {
    let name = |method, position| parameter_at(method, position).map_or("", |it| &it.name);
    let returns = target.returns.as_deref().unwrap_or_default();
    match misfit {
        Misfit::Final => "that method is final".to_owned(),
        Misfit::Static if target.modifiers.has(Modifiers::STATIC) => "it must be static".to_owned(),
        Misfit::Static => "it must not be static".to_owned(),
        Misfit::Abstract => "it cannot be made abstract again".to_owned(),
        Misfit::Visibility => format!("it must be {}", target.modifiers.visibility()),
        Misfit::RequiresMore => format!("${} needs a default", name(own, required(own) - 1)),
        Misfit::LacksParameter(position) => format!("it must take ${}", name(target, position)),
        Misfit::ParameterType(position) => {
            let theirs = parameter_at(target, position);
            let hint = theirs.and_then(|it| it.hint.as_deref()).unwrap_or("any type");
            let default = theirs.and_then(|it| it.default.as_deref()).unwrap_or_default();
            let or_null = if default.eq_ignore_ascii_case("null") { ", and null" } else { "" };
            format!("${} must take {hint}{or_null}", name(own, position))
        }
        Misfit::ByReference(position) => {
            format!("only one takes ${} by reference", name(own, position))
        }
        Misfit::ReturnsReference => "it must return a reference".to_owned(),
        Misfit::ReturnType => format!("it needs the return type {returns}"),
        Misfit::TentativeReturnType => {
            format!("it needs the return type {returns}, or #[\\ReturnTypeWillChange]")
        }
    }
}
