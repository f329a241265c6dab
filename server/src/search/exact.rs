//! Finds the files that a query names: by a class, a method, a constant, a file or a key.

use magesnap_format::records::file::File;
use magesnap_format::search::postings::{Field, Posting};
use magesnap_models::Term;
use magesnap_models::words::{squeezed, words};

use super::filter::Shard;
use super::matches::{Address, Exactness, Matches};
use super::query::Query;
use magesnap_analysis::{Result, Shop};

/// A stack trace names dozens of files, and the first few matter.
const MAX_NAMES: usize = 8;

/// `Cart`, `Checkout\Model\Cart::addItem()`, `Acme_Shop::cart/summary.phtml` or a path.
pub struct Name<'a> {
    /// The whole of it, if it could be the name of a command or the path of a setting.
    key: Option<Term>,
    qualifiers: Vec<&'a str>,
    pub last: &'a str,
}

impl<'a> Name<'a> {
    pub fn parse(query: &'a str) -> Option<Self> {
        let parts = query.trim_end_matches("()").split(['\\', '/', ':', '>']);
        let mut qualifiers: Vec<_> =
            parts.filter(|part| part.contains(char::is_alphabetic)).collect();
        let last = qualifiers.pop().filter(|_| !query.contains(char::is_whitespace))?;
        Some(Self { key: Term::key(query), qualifiers, last })
    }

    /// The names in a sentence. One plain word is not taken for a name.
    fn within(sentence: &'a str) -> impl Iterator<Item = Self> {
        let parts =
            sentence.split(|letter: char| letter.is_whitespace() || "`'\"(),".contains(letter));
        let parts = parts.map(|part| part.trim_end_matches('.'));
        parts.filter(|part| words(part).nth(1).is_some()).filter_map(Self::parse)
    }

    /// The files that have the name at all, each with how exactly.
    fn named_files(&self, shards: &[Shard<'_>]) -> Result<Vec<(Address, Exactness)>> {
        let mut named_files = Vec::new();
        for (position, shard) in shards.iter().enumerate() {
            let terms = shard.segment.terms()?;
            for posting in self.key.iter().flat_map(|key| terms.postings(key.0)) {
                named_files.push(((position, posting.file as usize), Exactness::Loose));
            }
            for posting in terms.postings(Term::name(self.last).0) {
                let exactness = self.exactness(shard.file(posting.file)?.file, &posting);
                named_files.push(((position, posting.file as usize), exactness));
            }
        }
        Ok(named_files)
    }

    fn exactness(&self, file: &File, posting: &Posting) -> Exactness {
        let is_file = posting.counts[Field::Name as usize] > 0;
        let is_method = !is_file || posting.counts[Field::Symbols as usize] > 1;
        let is_as_typed = is_file && file.name().starts_with(self.last)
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
    let Some(name) = Name::parse(&query.text) else {
        return mark_named(shards, query, matches);
    };
    for ((shard, file), exactness) in name.named_files(shards)? {
        let found = &mut matches[shard][file];
        found.exactness = found.exactness.max(exactness);
    }
    let class = query.text.split("::").next().filter(|class| class.contains('\\'));
    let declared = class.map(|class| shop.types.entry(class)).transpose()?.flatten();
    for (shard, matches) in shards.iter().zip(matches) {
        if let Some(declared) = &declared
            && let Some(file) = shard.segment.file(&declared.file)?
        {
            matches[file.number as usize].exactness = Exactness::Declares;
        }
    }
    Ok(())
}

/// A name inside a sentence is only a signal, which is weaker the more files share the name.
fn mark_named(shards: &[Shard<'_>], query: &Query, matches: &mut Matches) -> Result<()> {
    for name in Name::within(&query.text).take(MAX_NAMES) {
        let mut named_files = name.named_files(shards)?;
        let least = if name.qualifiers.is_empty() { Exactness::AsTyped } else { Exactness::Loose };
        named_files.retain(|(_, exactness)| *exactness >= least);
        let strength = (named_files.len() as f32).sqrt().recip();
        for ((shard, file), _) in named_files {
            let named = &mut matches[shard][file].named;
            *named = named.max(strength);
        }
    }
    Ok(())
}
