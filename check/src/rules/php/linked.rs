//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const INHERITANCE_CYCLE: Rule = Rule {
    id: "inheritance-cycle",
    severity: Severity::Error,
    meaning: "A type inherits from itself",
    explanation: "PHP loads a type's parent, interfaces and traits before the type itself, so it \
        cannot load any type of such a circle. Remove one of the links.",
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
    explanation: "magesnap follows inheritance only that far, so its answers about the type are \
        incomplete. No written code is that deep: look for a generator that went wrong.",
    examples: &[],
    judge: Judge::Indexer,
};
