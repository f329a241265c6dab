//! The class constants that PHP and templates read.

use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::spelling::{NameKind, NameRole};
use magesnap_lookup::types::Linked;

use super::source::{any_below, is_parsed, knows_members, place_of};
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const UNDEFINED_CONSTANT: Rule = Rule {
    id: "undefined-constant",
    severity: Severity::Error,
    meaning: "PHP or a template reads a class constant that is missing or private",
    explanation: "PHP throws \"Undefined constant\" when the line runs. In the default of a \
        property or a parameter, that is as soon as an object is built. A file that asks \
        `defined` is left alone.",
    examples: &[
        r"
--- Lab_One/Pot.php
class Pot
{
    public const SIZE = 6;

    public function size()
    {
        return self::«SIEZ¦SIZE»;
    }
}
",
        r"
--- Lab_One/Pot.php
abstract class Pot { public function size() { return «self¦static»::SIZE; } }
--- Lab_One/Teapot.php
class Teapot extends Pot { public const SIZE = 6; }
",
    ],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if !is_parsed(file) {
        return Ok(());
    }
    let reads = file
        .spellings()?
        .iter()
        .filter(|it| it.kind == NameKind::Constant && it.role == NameRole::Read);
    for read in reads {
        let Some(class) = read.owner else { continue };
        let Some(linked) = shop.types.linked(class)? else { continue };
        let found = linked.lineage.iter().find_map(|it| Some((it, it.constant(read.name)?)));
        if let Some((owner, constant)) = found {
            let is_in_trait = file.symbols()?.types.iter().any(|it| it.kind == TypeKind::Trait);
            if constant.modifiers.has(Modifiers::PRIVATE)
                && owner.file != file.path
                && owner.kind == TypeKind::Class
                && !is_in_trait
            {
                let message = format!(
                    "{}::{} is private, so PHP throws when this runs",
                    owner.name, read.name
                );
                report.error(place_of(file, &read), message);
            }
            continue;
        }
        // PHP's own classes gain constants with each release and extension.
        if linked.class.is_builtin()
            || linked.class.kind == TypeKind::Trait
            || !knows_members(shop, &linked)?
            || file.code()?.calls_of("defined").next().is_some()
        {
            continue;
        }
        let before = file.text()?.get(..read.span.start as usize).unwrap_or_default();
        let is_late = before.ends_with("static::") || before.ends_with("$this::");
        let has_it = |it: &Linked| it.lineage.iter().any(|it| it.constant(read.name).is_some());
        if is_late
            && (linked.class.modifiers.has(Modifiers::ABSTRACT) || any_below(shop, class, has_it)?)
        {
            continue;
        }
        let message =
            format!("{class} has no constant {}, so PHP throws when this runs", read.name);
        let finding = report.error(place_of(file, &read), message);
        let known = linked.lineage.iter().flat_map(|it| &it.constants).map(|it| &it.name);
        if let Some(meant) = near::closest(read.name, known) {
            finding.with_replacement(&meant);
        }
    }
    Ok(())
}
