//! What a type extends, implements and uses.

use magesnap_analysis::classes::{Presence, Presences};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_lookup::types::{Class, Linked};

use super::mending::mend_class;
use super::source::{linked_types, place_of_ancestor};
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const MISSING_ANCESTOR: Rule = Rule {
    id: "missing-ancestor",
    severity: Severity::Error,
    meaning: "A type extends, implements or uses one that does not exist",
    explanation: "PHP cannot load the type. `setup:di:compile` loads every class of an enabled \
        module, so it fails even if nothing uses this one. Outside a module it is a warning.",
    examples: &[r"
--- Lab_One/Heir.php
class Heir extends «¦\»ArrayObject {}
"],
    judge: Judge::File(missing),
};

pub const WRONG_ANCESTOR: Rule = Rule {
    id: "wrong-ancestor",
    severity: Severity::Error,
    meaning: "A parent is final, or an ancestor is of the wrong kind",
    explanation: "A class extends a class that is not final, implements interfaces and uses traits. \
        It is `readonly` exactly if its parent is. Some of PHP's own interfaces cannot be \
        implemented directly. PHP stops with a fatal error when it loads the type.",
    examples: &[
        r"
--- Lab_One/Vessel.php
interface Vessel {}
--- Lab_One/Pot.php
class Pot «extends¦implements» Vessel {}
",
        r"
--- Lab_One/Pot.php
«final¦» class Pot {}
--- Lab_One/Teapot.php
class Teapot extends Pot {}
",
    ],
    judge: Judge::File(wrong),
};

/// Each with the kind that it must be.
fn ancestors(class: &Class) -> impl Iterator<Item = (&String, TypeKind)> {
    let parent = class.parent.iter().map(|it| (it, TypeKind::Class));
    let interfaces = class.interfaces.iter().map(|it| (it, TypeKind::Interface));
    parent.chain(interfaces).chain(class.traits.iter().map(|it| (it, TypeKind::Trait)))
}

fn missing(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for Linked { class, .. } in
        linked_types(shop, file)?.iter().filter(|it| !it.knows_lineage).map(|it| &**it)
    {
        let component = shop.snapshot.components()?.of_file(file);
        let is_compiled = component.is_some_and(|it| it.kind == ComponentKind::Module);
        let severity = if is_compiled { Severity::Error } else { Severity::Warning };
        for (name, _) in ancestors(class) {
            if Presences::shared(shop)?.find(shop, name)? == Presence::Missing {
                let message =
                    format!("PHP cannot load {}, since {name} does not exist", class.name);
                let finding = report.add(severity, place_of_ancestor(file, class, name)?, message);
                mend_class(shop, file, name, finding.for_missing_class(name))?;
            }
        }
    }
    Ok(())
}

fn wrong(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for linked in linked_types(shop, file)? {
        let class = &linked.class;
        for (name, kind) in ancestors(class) {
            let Some(above) = shop.types.linked(name)? else { continue };
            if let Some(reason) = refusal(&linked, &above, kind) {
                let message = format!("PHP cannot load {}, since {reason}", class.name);
                report.error(place_of_ancestor(file, class, name)?, message);
            }
        }
    }
    Ok(())
}

fn refusal(linked: &Linked, above: &Linked, kind: TypeKind) -> Option<String> {
    let (class, Class { declaration: ancestor, .. }) = (&linked.class, &*above.class);
    let (name, is_readonly) = (&ancestor.name, ancestor.modifiers.has(Modifiers::READONLY));
    match kind {
        _ if ancestor.kind != kind => {
            Some(format!("{name} is no {kind}: it is declared with `{}`", ancestor.kind))
        }
        TypeKind::Class if ancestor.modifiers.has(Modifiers::FINAL) => {
            Some(format!("{name} is final"))
        }
        TypeKind::Class if is_readonly != class.modifiers.has(Modifiers::READONLY) => {
            Some(format!("only one of it and its parent {name} is readonly"))
        }
        TypeKind::Interface if class.kind == TypeKind::Class && linked.knows_lineage => {
            reserved_interface(linked, above).map(str::to_owned)
        }
        _ => None,
    }
}

/// Mirrors the `interface_gets_implemented` handlers of PHP's own interfaces.
fn reserved_interface(linked: &Linked, interface: &Linked) -> Option<&'static str> {
    let is_any = |names: &[&str]| names.iter().any(|name| linked.is_a(name));
    let is_concrete = !linked.class.modifiers.has(Modifiers::ABSTRACT);
    let has_both = linked.method("__serialize").and(linked.method("__unserialize")).is_some();
    let cases = [
        (
            "Throwable",
            !is_any(&["Exception", "Error"]),
            "a Throwable must extend Exception or Error",
        ),
        (
            "DateTimeInterface",
            !is_any(&["DateTime", "DateTimeImmutable"]),
            "only PHP's classes may implement DateTimeInterface",
        ),
        ("UnitEnum", true, "only an enum may implement UnitEnum"),
        (
            "Traversable",
            is_concrete && !is_any(&["Iterator", "IteratorAggregate"]),
            "a Traversable must be an Iterator or an IteratorAggregate",
        ),
        (
            "Traversable",
            linked.is_a("Iterator") && linked.is_a("IteratorAggregate"),
            "it is both an Iterator and an IteratorAggregate",
        ),
        (
            "Serializable",
            is_concrete && !has_both,
            "Serializable without __serialize and __unserialize is deprecated, which Magento turns into an exception",
        ),
    ];
    cases
        .into_iter()
        .find(|(name, holds, _)| *holds && interface.is_a(name))
        .map(|(.., reason)| reason)
}
