//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const INCOMPLETE_SHOP: Rule = Rule {
    id: "incomplete-shop",
    severity: Severity::Error,
    meaning: "The shop lacks `vendor/` or `app/etc/di.xml`",
    explanation: "Composer has not finished installing the shop, so Magento cannot start, and \
        no answer about it is complete. Run `composer install` with its plugins allowed.",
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
    explanation: "What the file declares is unknown, so any answer may be incomplete. If it is \
        encoded on purpose, accept the finding in the baseline.",
    examples: &[r"
--- Lab_One/Encoded.php
class Encoded {} «␀¦»
"],
    judge: Judge::Indexer,
};
