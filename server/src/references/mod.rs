//! Every name is a link: the places where PHP, XML, templates and scripts name a thing.
//!
//! The name may be a table, a column, an attribute, a config path, an ACL id or any other word.
//! The segments' name index gives the files, and constants are followed from there to their uses.

mod declarations;
mod groups;
mod joined;
mod php;
pub mod scripts;
pub mod xml;

use foldhash::HashSet;
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::Language;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;
use serde::Serialize;

pub use self::declarations::Declaration;
pub use self::groups::{Group, Groups};
use self::php::PhpFile;
pub use self::php::{Site, Spelling};
pub use self::xml::XmlUse;
use crate::answer::{Paging, Text};
use crate::{Result, Shop};

const MOST_PATHS_BELOW: usize = 12;

/// All that names one word, outside tests. The shop's own files come first.
#[derive(Default)]
pub struct Uses<'a> {
    /// The constants and properties that hold it.
    pub declarations: Vec<Declaration<'a>>,
    pub xml: Vec<XmlUse<'a>>,
    php: Vec<PhpFile<'a>>,
}

impl<'a> Uses<'a> {
    /// For a path, those that join it from parts count too.
    pub fn of(shop: &Shop<'a>, name: &str) -> Result<Self> {
        let mut files = shop.snapshot.files_with(Index::Text, name, Scope::Production)?;
        let tails = joined::tails(shop, name)?;
        files.extend(tails.iter().flat_map(|(_, files)| files));
        let mut uses = Self::starting_from(shop, name, files)?;
        for (tail, files) in tails {
            let of_tail = Self::starting_from(shop, tail, files)?;
            uses.php.extend(joined::completing(shop, name, of_tail.php)?);
        }
        Ok(uses)
    }

    fn starting_from(shop: &Shop<'a>, name: &str, mut new: Vec<FileRef<'a>>) -> Result<Self> {
        let (mut files, mut seen) = (Vec::new(), HashSet::default());
        let (mut declarations, mut followed) = (Vec::new(), HashSet::default());
        while !new.is_empty() {
            shop.check_time()?;
            new.retain(|file| seen.insert(file.file.path.as_str()));
            let found = each(&new, |file| declarations::holding(shop, file, name))?;
            files.append(&mut new);
            for constant in found.iter().filter_map(Declaration::constant) {
                if followed.insert(constant.to_owned()) {
                    let scope = Scope::Production;
                    new.extend(shop.snapshot.files_with(Index::Constant, constant, scope)?);
                }
            }
            declarations.extend(found);
        }
        files.sort_by_key(|file| (!file.class.own, &file.file.path));
        let (in_xml, in_php): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| file.class.language == Language::Xml);
        let wanted = declarations::Wanted { shop, name, declarations: &declarations };
        let xml = each(&in_xml, |file| xml::naming(file, &wanted))?;
        let php = each(&in_php, |file| PhpFile::naming(file, &wanted))?;
        Ok(Self { declarations, xml, php })
    }

    /// The places in PHP bodies and templates.
    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        self.php.iter().flat_map(PhpFile::sites)
    }
}

/// Every reference to `name`, whatever it stands for, by the kind of file that holds it. The start of
/// a path stands for the paths below it too.
pub fn to(shop: &Shop<'_>, name: &str, paging: Paging) -> Result<Groups> {
    const CODE: Group = Group::new(0, "code", "Named in PHP");
    const XML: Group = Group::new(1, "xml", "Named in XML");
    const SCRIPTS: Group = Group::new(2, "script", "Quoted in scripts and HTML");
    const HOLDERS: Group = Group::new(3, "declaration", "Held by");

    let below = shop.snapshot.names(Index::Text, &format!("{name}/"), Scope::Production)?;
    let mut all = Vec::new();
    for path in [name].into_iter().chain(below.into_iter().take(MOST_PATHS_BELOW)) {
        let uses = Uses::of(shop, path)?;
        let found = (uses.sites().map(|site| (CODE, site.reference(site.describe()))))
            .chain(uses.xml.iter().map(|found| (XML, found.reference())))
            .chain(scripts::quoting(shop, path)?.into_iter().map(|found| (SCRIPTS, found)))
            .chain(uses.declarations.iter().map(|found| (HOLDERS, found.reference())));
        let mark = if path == name { String::new() } else { format!(" ({path})") };
        all.extend(found.map(|(group, it)| (group, Reference { usage: it.usage + &mark, ..it })));
    }
    Groups::new(shop, all, paging)
}

/// Reads the files in parallel, and joins what they give in their order.
pub fn each<'a, T: Send, I: IntoIterator<Item = T>>(
    files: &[FileRef<'a>],
    read: impl Fn(FileRef<'a>) -> Result<I> + Sync,
) -> Result<Vec<T>> {
    let parts = files.par_iter().map(|file| Ok(Vec::from_iter(read(*file)?)));
    Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// One place that names something, as an answer gives it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Reference {
    /// The `Class::method` or class that it stands in. XML and templates have none.
    pub symbol: Option<String>,
    /// What is done with the name there, in a few words.
    pub usage: String,
    /// The constant or property that holds the name, or the pattern that it is joined by.
    pub through: Option<String>,
    pub module: Option<String>,
    pub module_off: bool,
    #[serde(flatten)]
    pub place: Place,
}

impl Reference {
    pub fn new(file: FileRef<'_>, line: u32, symbol: Option<String>, usage: String) -> Self {
        let (module, place) = (file.class.component.clone(), file.place(line));
        Self { symbol, usage, through: None, module, module_off: false, place }
    }

    /// A declaration of the merged configuration.
    pub fn at(place: &Place, usage: String) -> Self {
        let place = place.clone();
        Self { symbol: None, usage, through: None, module: None, module_off: false, place }
    }

    /// The path tells the namespace, so the class is short.
    pub fn write(&self, out: &mut Text) {
        let symbol = self.symbol.as_deref().map(|symbol| format!("{}: ", short_name(symbol)));
        let through = self.through.as_ref().map(|through| format!(", by {through}"));
        let (symbol, through) = (symbol.unwrap_or_default(), through.unwrap_or_default());
        let off = if self.module_off { " (module off)" } else { "" };
        out.fact(format_args!("{symbol}{}{through}{off}", self.usage), &self.place);
    }
}
