//! A method that an interface or an abstract class demands in vain.

use itertools::Itertools;
use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::records::finding::Severity;

use super::source::{knows_members, linked_types};
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const UNIMPLEMENTED_METHOD: Rule = Rule {
    id: "unimplemented-method",
    severity: Severity::Error,
    meaning: "A class lacks a method that an interface, a parent or a trait demands",
    explanation: "PHP stops with \"contains abstract methods and must therefore be declared \
        abstract\" when it loads the class. `__call` does not count, so a getter that a \
        `DataObject` would serve must still be written out.",
    examples: &[
        r"
--- Lab_One/Vessel.php
interface Vessel
{
    public function fill();
}
--- Lab_One/Pot.php
class Pot implements Vessel
{
    public function «fil¦fill»() {}
}
",
        r"
--- Lab_One/Pot.php
class Pot «¦extends \ArrayObject» implements \Countable {}
",
    ],
    judge: Judge::File(judge),
};

const MAX_LISTED: usize = 5;

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for linked in linked_types(shop, file)?.iter().filter(|it| classes::is_concrete(&it.class)) {
        let class = &linked.class;
        // One that the class itself declares abstract is a fault of the file alone.
        let lacking = linked.abstract_methods().filter(|it| class.method(&it.name).is_none());
        let lacking =
            lacking.map(|it| format!("{}::{}", it.owner.name, it.name)).sorted().collect_vec();
        if lacking.is_empty() || !knows_members(shop, linked)? {
            continue;
        }
        let mut listed = lacking.iter().take(MAX_LISTED).join(", ");
        if lacking.len() > MAX_LISTED {
            listed += &format!(" and {} more", lacking.len() - MAX_LISTED);
        }
        let message =
            format!("PHP cannot load {}, since it does not implement {listed}", class.name);
        report.error(class.place(), message);
    }
    Ok(())
}
