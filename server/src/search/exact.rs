//! Finds the files that a query names, if it is the name of a class, a method or a file.

use magesnap_format::records::file::File;
use magesnap_format::search::postings::{Field, Posting};
use magesnap_models::Term;
use magesnap_models::words::squeezed;

use super::Matches;
use super::filter::Shard;
use super::query::Query;
use crate::{Result, Shop};

/// A file that is more exactly named comes first, whatever its score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    #[default]
    None,
    /// The name in another spelling, or with its qualifiers only somewhere in the path.
    Loose,
    AsTyped,
    /// The file of a full class name.
    Declares,
}

/// `Cart`, `Checkout\Model\Cart::addItem()`, `Acme_Shop::cart/summary.phtml` or a path.
pub struct Name<'a> {
    qualifiers: Vec<&'a str>,
    pub last: &'a str,
}

impl<'a> Name<'a> {
    pub fn parse(query: &'a str) -> Option<Self> {
        let parts = query.trim_end_matches("()").split(['\\', '/', ':', '>']);
        let mut qualifiers: Vec<_> =
            parts.filter(|part| part.contains(char::is_alphabetic)).collect();
        let last = qualifiers.pop().filter(|_| !query.contains(char::is_whitespace))?;
        Some(Self { qualifiers, last })
    }

    fn exactness(&self, file: &File, posting: &Posting) -> Exactness {
        let is_file = posting.counts[Field::Name as usize] > 0;
        let is_method = !is_file || posting.counts[Field::Symbols as usize] > 1;
        let is_as_typed = file.name().starts_with(self.last)
            || is_method && !self.last.starts_with(char::is_uppercase);
        if self.qualifiers.is_empty() {
            return if is_as_typed { Exactness::AsTyped } else { Exactness::Loose };
        }
        // Composer's `module-catalog` stands for the `Catalog` of a class name.
        let spelling = |text: &str| squeezed(&text.replace("module-", ""));
        let (folder, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
        let class = name.split('.').next().filter(|_| !is_file).unwrap_or_default();
        let owner = spelling(folder) + &squeezed(class);
        let qualifiers: Vec<String> = self.qualifiers.iter().map(|part| spelling(part)).collect();
        let component = squeezed(file.class.component.as_deref().unwrap_or_default());
        if owner.ends_with(&qualifiers.concat()) {
            Exactness::AsTyped
        } else if qualifiers.iter().all(|part| owner.contains(part) || component.contains(part)) {
            Exactness::Loose
        } else {
            Exactness::None
        }
    }
}

pub fn mark(
    shop: &Shop<'_>,
    shards: &[Shard<'_>],
    query: &Query,
    matches: &mut Matches,
) -> Result<()> {
    let Some(name) = Name::parse(&query.text) else { return Ok(()) };
    let class = query.text.split("::").next().filter(|class| class.contains('\\'));
    let declared = class.map(|class| shop.types.entry(class)).transpose()?.flatten();
    for (shard, matches) in shards.iter().zip(matches) {
        for posting in shard.segment.terms()?.postings(Term::name(name.last).0) {
            let file = shard.file(posting.file)?;
            matches[file.number as usize].exactness = name.exactness(&file, &posting);
        }
        if let Some(declared) = &declared
            && let Some(file) = shard.segment.file(&declared.file)?
        {
            matches[file.number as usize].exactness = Exactness::Declares;
        }
    }
    Ok(())
}
