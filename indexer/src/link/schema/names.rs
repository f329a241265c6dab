//! The names that Magento's MySQL adapter derives for keys and triggers.

use magesnap_format::records::schema::IndexKind;
use md5::{Digest, Md5};

pub const LONGEST: usize = 64;

/// Each word that `DB\ExpressionConverter` shortens, with what it becomes.
const ABBREVIATIONS: &str = "address:addr admin:adm aggregat:aggr agreement:agrt attribute:attr \
    bundle:bndl calculation:calc catalog:cat category:ctgr checkout:chkt compare:cmp customer:cstr \
    datetime:dtime decimal:dec directory:dir downloadable:dl element:elm enterprise:ent \
    entity:entt fieldset:fset gallery:glr index:idx inventory:inv label:lbl layout:lyt link:lnk \
    media:mda minimal:min newsletter:nlttr notification:ntfc option:opt product:prd query:qr \
    resource:res search:srch session:sess shipping:shpp status:sts super:spr title:ttl user:usr \
    value:val varchar:vchr website:ws";

/// Mirrors `ElementNameResolver::getFullIndexName`.
pub fn index(table: &str, columns: &[String], kind: IndexKind) -> String {
    let prefix = match kind {
        IndexKind::Primary => return "PRIMARY".to_owned(),
        IndexKind::Unique => "unq_",
        IndexKind::Fulltext => "fti_",
        IndexKind::Btree | IndexKind::Hash => "idx_",
    };
    shortened(format!("{}_{}", original(table), columns.join("_")), prefix).to_ascii_uppercase()
}

/// Mirrors `ElementNameResolver::getFullFKName`.
pub fn foreign_key(table: &str, column: &str, to_table: &str, to_column: &str) -> String {
    let name = format!("{}_{column}_{to_table}_{to_column}", original(table));
    shortened(name, "fk_").to_ascii_uppercase()
}

/// The case is lowered last, so it counts in the digest of a long name.
pub fn trigger(table: &str, time: &str, event: &str) -> String {
    shortened(format!("trg_{table}_{time}_{event}"), "trg_").to_ascii_lowercase()
}

pub fn changelog(view: &str) -> String {
    shortened(format!("{view}_cl"), "t_")
}

/// A replica takes turns with its table, so their keys have the same names.
fn original(table: &str) -> &str {
    let stem = table.to_ascii_lowercase().strip_suffix("_replica").map(str::len);
    stem.filter(|length| *length > 0).map_or(table, |length| &table[..length])
}

fn shortened(name: String, prefix: &str) -> String {
    if name.len() <= LONGEST {
        return name;
    }
    let short = abbreviated(&name);
    if short.len() <= LONGEST { short } else { prefix.to_owned() + &hex::encode(Md5::digest(name)) }
}

/// One pass from the left, as PHP's `strtr` makes. No word is the start of another.
fn abbreviated(name: &str) -> String {
    let pairs: Vec<_> = ABBREVIATIONS.split(' ').filter_map(|pair| pair.split_once(':')).collect();
    let (mut done, mut rest) = (String::new(), name);
    while let Some(first) = rest.chars().next() {
        let same = &rest[..first.len_utf8()];
        let known = pairs.iter().copied().find(|(word, _)| rest.starts_with(word));
        let (word, short) = known.unwrap_or((same, same));
        done.push_str(short);
        rest = &rest[word.len()..];
    }
    done
}
