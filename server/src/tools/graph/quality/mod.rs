//! Tools that look for risky code: complex functions, unguarded chains and nulls that are stored.

pub mod ast_search;
pub mod complexity;
pub mod enrich;
pub mod find_dataobject_issues;
pub mod find_null_risks;
