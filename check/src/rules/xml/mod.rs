//! Rules: any configuration file.

mod linked;
mod malformed;
mod unknown_id;
pub(crate) mod xsd_violation;

use crate::rule::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    malformed::INVALID_XML,
    linked::UNMERGEABLE_XML,
    xsd_violation::RULE,
    linked::INVALID_VALUE,
    linked::MAGENTO_REJECTS,
    linked::MISREAD_VALUE,
    linked::ACCIDENTAL_ORDER,
    linked::MISSING_CLASS,
    linked::MISSING_METHOD,
    unknown_id::RULE,
    linked::CLASS_NAME_CASE,
];
