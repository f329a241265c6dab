//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const INHERITANCE_CYCLE: Rule = Rule {
    id: "inheritance-cycle",
    severity: Severity::Error,
    meaning: "A type inherits from itself",
    explanation: "",
    examples: &[r"
--- Lab_One/Hen.php
class Hen extends Egg {}
--- Lab_One/Egg.php
class Egg «extends Hen¦» {}
"],
    judge: Judge::Indexer,
};

pub const INHERITANCE_TOO_DEEP: Rule = Rule {
    id: "inheritance-too-deep",
    severity: Severity::Error,
    meaning: "A type or virtual type inherits through more than 200 levels",
    explanation: "",
    examples: &[],
    judge: Judge::Indexer,
};

pub const MISSING_ANCESTOR: Rule = Rule {
    id: "missing-ancestor",
    severity: Severity::Warning,
    meaning: "A type extends, implements or uses one that does not exist",
    explanation: "",
    examples: &[r"
--- Lab_One/Heir.php
class Heir extends \«Lab\One\Gone¦ArrayObject» {}
"],
    judge: Judge::Indexer,
};
