//! What copies rows into the table of a grid.

use itertools::Itertools;
use magesnap_format::records::di::{ARGUMENTS, Argument, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::indexer::INDEXERS;

use crate::layout::Remark;
use crate::words::counted;
use crate::{Result, Shop};

/// The argument by which `Sales\Model\ResourceModel\Grid` is told its table.
const GRID_TABLE: &str = "gridTableName";

/// The virtual types of Magento_Sales' kind, and the indexer whose flat table it is.
pub fn fillers(shop: &Shop<'_>, table: &str) -> Result<Vec<Remark>> {
    let mut found = Vec::new();
    for (name, type_name) in &shop.cached(|| GridTables::read(shop))?.0 {
        if name != table {
            continue;
        }
        let arguments = shop.di().arguments(type_name, Area::Global)?;
        let source = Argument::text_among(&arguments, "mainTableName").unwrap_or("another table");
        let columns = shop.di().items(type_name, "columns", Area::Global)?;
        let what = format!(
            "filled from {source} by {type_name}, whose `columns` argument has {}",
            counted(columns.len(), "item")
        );
        let cited = ["columns", GRID_TABLE].map(|name| arguments.iter().find(|it| it.name == name));
        found.extend(
            cited.iter().flatten().next().map(|it| Remark { what, place: it.place.clone() }),
        );
    }
    // Mirrors `Indexer\ScopeResolver\FlatScopeResolver`.
    if let Some(id) = table.strip_suffix("_flat")
        && let Some(indexer) = shop.snapshot.get(&INDEXERS, id)?
    {
        found.push(Remark { what: format!("filled by the indexer {id}"), place: indexer.place });
    }
    Ok(found)
}

/// Each table with a type that is given it.
struct GridTables(Vec<(String, String)>);

impl GridTables {
    fn read(shop: &Shop<'_>) -> Result<Self> {
        let arguments = shop.snapshot.scan(&ARGUMENTS, "")?.into_iter();
        let tables = arguments.filter(|it| it.name == GRID_TABLE).filter_map(|it| match it.value {
            Value::Text(table) => Some((table, it.owner?)),
            _ => None,
        });
        Ok(Self(tables.sorted().dedup().collect()))
    }
}
