//! The types and fields in a GraphQL schema.

use magesnap_format::records::graphql::{GRAPHQL_TYPES, GraphQlKind, GraphQlType};
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling, Spellings};

use super::occurrence::{Form, Occurrence};
use super::open_file::OpenFile;
use crate::resolve::ids::OPERATION_TYPES;
use crate::{IdKind, Result, Symbol};

pub fn read<'a>(open: &OpenFile<'a, '_>, spellings: &Spellings) -> Result<Vec<Occurrence<'a>>> {
    let (text, mut found) = (open.text()?, Vec::new());
    let (mut previous, mut current) = ("", None::<GraphQlType>);
    for Spelling { name, span, line, .. } in spellings.iter().filter(|it| it.kind == NameKind::Word)
    {
        let before =
            text.get(..span.start as usize).unwrap_or_default().trim_end_matches([' ', '\t']);
        let after = text.get(span.end as usize..).unwrap_or_default().trim_start();
        if after.starts_with([':', '(']) {
            let has_it = |it: &&GraphQlType| it.fields.iter().any(|field| field.name == name);
            if let Some(owner) =
                current.as_ref().filter(has_it).filter(|_| before.ends_with(['\n', '{']))
            {
                let is_operation = OPERATION_TYPES.contains(&owner.name.as_str());
                let kind =
                    if is_operation { IdKind::GraphQlOperation } else { IdKind::GraphQlField };
                let field = Symbol::Id(kind, format!("{}.{name}", owner.name));
                found.push(
                    open.occurrence(field, span, line, NameRole::Declaration).written(Form::Ending),
                );
            }
        } else if let Some(named) = open.shop.snapshot.get(&GRAPHQL_TYPES, name)? {
            let declares = GraphQlKind::parse(previous).is_some() && before.ends_with(previous);
            let role = if declares { NameRole::Declaration } else { NameRole::Value };
            found.push(open.occurrence(
                Symbol::Id(IdKind::GraphQlType, name.into()),
                span,
                line,
                role,
            ));
            current = if declares { Some(named) } else { current };
        }
        previous = name;
    }
    Ok(found)
}
