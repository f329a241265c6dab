//! The ids of the rules whose stored findings a reader looks for.

/// The one rule whose findings come from Magento itself.
pub const MAGENTO_REJECTS: &str = "magento-rejects";
/// The rule for a value that Magento reads otherwise than it is written.
pub const MISREAD_VALUE: &str = "misread-value";
/// The rule for a file that is not well-formed XML.
pub const INVALID_XML: &str = "invalid-xml";
/// The rule for a file that `Config\Dom` cannot merge into the files before it.
pub const UNMERGEABLE_XML: &str = "unmergeable-xml";
/// The rule for a `schema.graphqls` with a syntax error.
pub const INVALID_GRAPHQL: &str = "invalid-graphql";
/// The rule for a value that makes Magento's reader throw. The rest of its file is used.
pub const INVALID_VALUE: &str = "invalid-value";
/// The rule for a type whose plugins and arguments are unknown for that reason.
pub const INHERITANCE_TOO_DEEP: &str = "inheritance-too-deep";
/// The rule for a file that Magento would read and that the snapshot lacks.
pub const UNREAD_FILE: &str = "unread-file";
/// The rule for a shop that Composer has not finished installing.
pub const INCOMPLETE_SHOP: &str = "incomplete-shop";
