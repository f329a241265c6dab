//! The types and fields of the stitched GraphQL schema.

use magesnap_format::records::graphql::{GRAPHQL_FIELD_OWNERS, GRAPHQL_TYPES, GraphQlType};

use crate::{Result, Shop};

/// `products` is a field and `Products` a type, so case counts unless a type is surely meant.
pub fn type_named(shop: &Shop<'_>, name: &str, in_any_case: bool) -> Result<Option<GraphQlType>> {
    let exact = shop.snapshot.get(&GRAPHQL_TYPES, name)?;
    if exact.is_some() || !in_any_case {
        return Ok(exact);
    }
    let key =
        shop.snapshot.keys(&GRAPHQL_TYPES)?.into_iter().find(|key| key.eq_ignore_ascii_case(name));
    Ok(key.map(|key| shop.snapshot.get(&GRAPHQL_TYPES, key)).transpose()?.flatten())
}

/// Whether the fields of the type are operations.
pub fn is_root(name: &str) -> bool {
    name == "Query" || name == "Mutation"
}

pub fn type_names<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    Ok(shop.snapshot.keys(&GRAPHQL_TYPES)?)
}

/// Of all types, in lower case.
pub fn field_names<'a>(shop: &Shop<'a>) -> Result<Vec<&'a str>> {
    Ok(shop.snapshot.keys(&GRAPHQL_FIELD_OWNERS)?)
}

pub fn types_with(shop: &Shop<'_>, field: &str) -> Result<Vec<String>> {
    Ok(shop.snapshot.get(&GRAPHQL_FIELD_OWNERS, field)?.unwrap_or_default())
}
