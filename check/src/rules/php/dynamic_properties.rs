//! A property that is written but never declared.

use itertools::Itertools;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Span;
use magesnap_lookup::types::Linked;

use super::source::{any_below, has_attribute, knows_members, linked_types};
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const DYNAMIC_PROPERTY: Rule = Rule {
    id: "dynamic-property",
    severity: Severity::Warning,
    meaning: "A class writes a property that it does not declare",
    explanation: "Since PHP 8.2 that is deprecated, and Magento's error handler turns it into an \
        exception. It is a warning because a snapshot does not know which PHP the shop runs on. \
        Declare the property.",
    examples: &[r"
--- Lab_One/Pot.php
class Pot
{
    «¦private array $leaves;»

    public function __construct(array $leaves = [])
    {
        $this->leaves = $leaves;
    }
}
"],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for linked in linked_types(shop, file)?.iter().filter(|it| it.class.kind == TypeKind::Class) {
        let (class, code) = (&linked.class, file.code()?);
        let bodies = code.bodies.iter().filter(|it| code.class_of(it) == Some(&class.name));
        let written =
            bodies.flat_map(|it| &it.assignments).filter(|it| !declares(linked, &it.property));
        let written = written.unique_by(|it| &it.property).collect_vec();
        if written.is_empty() || !knows_members(shop, linked)? || allows_any(shop, linked)? {
            continue;
        }
        let text = file.text()?;
        let starts = Vec::from_iter(
            std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)),
        );
        for assignment in written {
            let (name, line) = (&assignment.property, assignment.line);
            let start = starts.get(line as usize - 1).copied().unwrap_or_default();
            // A static property, of any class, is recorded alike.
            let access = format!("$this->{name}");
            let Some(at) = text[start..].lines().next().and_then(|it| it.find(&access)) else {
                continue;
            };
            if class.modifiers.has(Modifiers::ABSTRACT)
                && any_below(shop, &class.name, |it| declares(it, name))?
            {
                continue;
            }
            let end = start + at + access.len();
            let place = file.place(line).with_span(Some(Span::from(end - name.len()..end)));
            report.warning(
                place,
                format!(
                    "{} does not declare ${name}, so Magento throws here on PHP 8.2 and later",
                    class.name
                ),
            );
        }
    }
    Ok(())
}

fn declares(linked: &Linked, property: &str) -> bool {
    let is_own =
        |name: &str| name == linked.class.name || linked.traits.iter().any(|it| it.is_a(name));
    linked.lineage.iter().any(|class| {
        class
            .property(property)
            .is_some_and(|it| !it.modifiers.has(Modifiers::PRIVATE) || is_own(&class.name))
    })
}

fn allows_any(shop: &Shop<'_>, linked: &Linked) -> Result<bool> {
    // `DataObject` has the attribute in each release that runs on PHP 8.2.
    let mut allows =
        linked.method("__set").is_some() || linked.is_a(r"Magento\Framework\DataObject");
    for class in linked.lineage.iter().filter(|it| it.kind == TypeKind::Class) {
        allows = allows
            || class.is_builtin() && !linked.is_a("Throwable")
            || has_attribute(shop, &class.place(), "AllowDynamicProperties")?;
    }
    Ok(allows)
}
