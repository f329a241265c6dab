//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const INCOMPLETE_SHOP: Rule = Rule {
    id: "incomplete-shop",
    severity: Severity::Error,
    meaning: "The shop lacks `vendor/` or `app/etc/di.xml`",
    explanation: "",
    examples: &[r"
--- vendor/magento/framework/registration.php
«<?php // Nothing was unpacked here.¦»
"],
    judge: Judge::Indexer,
};

pub const UNREAD_FILE: Rule = Rule {
    id: "unread-file",
    severity: Severity::Error,
    meaning: "A file that Magento loads is too large, binary or cannot be opened",
    explanation: "",
    examples: &[r"
--- Lab_One/Encoded.php
class Encoded {} «␀¦»
"],
    judge: Judge::Indexer,
};
