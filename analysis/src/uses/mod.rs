//! Every name is a link: the places where PHP, XML, templates and scripts name a thing.
//!
//! The name may be a table, a column, an attribute, a config path, an ACL id or any other word.
//! The segments' name index gives the files, and constants are followed from there to their uses.

mod declarations;
mod joined;
mod php;
mod reference;
pub mod scripts;
pub mod xml;

use foldhash::HashSet;
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::{File, Language};
use magesnap_format::{FileRef, Scope};

pub use self::declarations::{Declaration, Holder};
pub use self::php::{PhpFile, Site, Spelling};
pub use self::reference::Reference;
pub use self::xml::XmlUse;
use crate::files::{self, each};
use crate::{Result, Shop};

const MAX_PATHS_BELOW: usize = 12;

/// All that names one word, outside tests. The shop's own files come first.
pub struct Uses<'a, T = PhpFile<'a>> {
    /// The constants and properties that hold it.
    pub declarations: Vec<Declaration<'a>>,
    pub xml: Vec<XmlUse<'a>>,
    /// What was kept of the PHP files and templates.
    pub php: Vec<T>,
}

impl<'a> Uses<'a> {
    /// For a path, those that join it from parts count too.
    pub fn find(shop: &Shop<'a>, name: &str) -> Result<Self> {
        Self::keeping(shop, name, &|_| true, &|file| Ok(vec![file]))
    }

    /// The places in PHP bodies and templates.
    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        self.php.iter().flat_map(PhpFile::sites)
    }
}

/// Whether a file may mean a model's key by it. A library that is no component has uses of its own
/// for a plain word, and Amazon's alone says `type` in thousands of places.
pub(crate) fn may_mean_key(file: &File, key: &str) -> bool {
    key.contains('_') || !file.is_plain_library()
}

/// Which files to read.
type Choose<'c> = &'c dyn Fn(&File) -> bool;
/// What to keep of a file that has the name.
type Keep<'k, 'a, T> = &'k (dyn Fn(PhpFile<'a>) -> Result<Vec<T>> + Sync);

impl<'a, T: Send> Uses<'a, T> {
    /// The same as [`Uses::find`], but keeps only what `read` makes of each site. Thousands of files
    /// hold a common name, and so their bodies are not all in memory at once.
    pub fn read(
        shop: &Shop<'a>,
        name: &str,
        read: impl Fn(Site<'_>) -> Result<T> + Sync,
    ) -> Result<Self> {
        Self::keeping(shop, name, &|_| true, &|file| file.sites().map(&read).collect())
    }

    /// The same for a model's key or an attribute's code.
    pub fn of_key(
        shop: &Shop<'a>,
        key: &str,
        read: impl Fn(Site<'_>) -> Result<T> + Sync,
    ) -> Result<Self> {
        let choose = |file: &File| may_mean_key(file, key);
        Self::keeping(shop, key, &choose, &|file| file.sites().map(&read).collect())
    }

    fn keeping(
        shop: &Shop<'a>,
        name: &str,
        choose: Choose<'_>,
        keep: Keep<'_, 'a, T>,
    ) -> Result<Self> {
        let mut files = files::holding(shop, Index::Text, name)?;
        let tails = joined::tails(shop, name)?;
        files.extend(tails.iter().flat_map(|(_, files)| files));
        let mut uses = Self::starting_from(shop, name, files, choose, keep)?;
        for (tail, files) in tails {
            let keep_joined = |file| keep(joined::completing(shop, name, file)?);
            uses.php.extend(Self::starting_from(shop, &tail, files, choose, &keep_joined)?.php);
        }
        Ok(uses)
    }

    /// A constant that holds the name leads to more files, whose constants may hold it in turn.
    fn starting_from(
        shop: &Shop<'a>,
        name: &str,
        mut new: Vec<FileRef<'a>>,
        choose: Choose<'_>,
        keep: Keep<'_, 'a, T>,
    ) -> Result<Self> {
        let (mut files, mut seen) = (Vec::new(), HashSet::default());
        let (mut declarations, mut followed) = (Vec::new(), HashSet::default());
        while !new.is_empty() {
            shop.check_time()?;
            new.retain(|file| choose(file) && seen.insert(file.file.path.as_str()));
            let found = each(&new, |file| declarations::holding(shop, file, name))?;
            files.append(&mut new);
            for constant in found.iter().filter_map(Declaration::constant) {
                if followed.insert(constant.to_owned()) {
                    new.extend(files::holding(shop, Index::Constant, constant)?);
                }
            }
            declarations.extend(found);
        }
        let (in_xml, in_php): (Vec<_>, Vec<_>) = files::own_first(files)
            .into_iter()
            .partition(|file| file.class.language == Language::Xml);
        let wanted = declarations::Wanted { shop, name, declarations: &declarations };
        let xml = each(&in_xml, |file| xml::naming(file, &wanted))?;
        let php =
            each(&in_php, |file| PhpFile::naming(file, &wanted)?.map_or(Ok(Vec::new()), keep))?;
        Ok(Self { declarations, xml, php })
    }
}

/// The first few paths that code or XML spells below `path`.
pub fn paths_below(shop: &Shop<'_>, path: &str) -> Result<Vec<String>> {
    let mut below = shop.snapshot.names(Index::Text, &format!("{path}/"), Scope::Production)?;
    below.truncate(MAX_PATHS_BELOW);
    Ok(below)
}
