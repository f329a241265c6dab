//! The places where a shop's files make Magento ask the object manager for a name.

mod areas;
mod code;
mod di;
mod entry_points;
mod views;

use foldhash::HashSet;
use magesnap_analysis::objects::Given;
use magesnap_analysis::{Result, Shop, files};
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::{Area, FileKind, Language};
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Scope};

pub use self::areas::{area_of_class, areas_of_event};
pub use self::code::is_built_by_hand;

#[derive(Clone)]
pub struct Request {
    /// Such as "the cron job `expire_points`".
    pub subject: String,
    pub name: String,
    pub place: Place,
    pub reach: Reach,
    pub given: Given,
    pub contract: Contract,
    /// It only changes an object that other code asks for, and is not to blame for the rest of it.
    pub is_amendment: bool,
}

/// Where a request is made. The surest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    In(Area),
    /// Wherever some other code runs, which nothing ties to an area.
    Anywhere,
    /// In one area at least.
    Somewhere,
    /// Perhaps never, or with arguments that the files do not show.
    Doubtful,
}

/// What Magento demands of the object.
#[derive(Clone, PartialEq)]
pub enum Contract {
    Free,
    /// One of these types.
    Type(&'static [&'static str]),
    Method(String),
}

impl Request {
    fn new(subject: impl Into<String>, name: &str, place: Place, reach: Reach) -> Self {
        let (subject, name) = (subject.into(), name.trim().trim_start_matches('\\').to_owned());
        let (given, contract) = (Given::NOTHING, Contract::Free);
        Self { subject, name, place, reach, given, contract, is_amendment: false }
    }
}

impl Reach {
    /// That of a file, whose folder may name an area.
    fn of_folder(area: Option<Area>) -> Self {
        area.filter(|area| *area != Area::Global).map_or(Self::Somewhere, Self::In)
    }
}

/// The files that may be blamed: those under judgement, and the shop's own, which may lead there.
pub struct Suspects<'a> {
    files: Vec<FileRef<'a>>,
    paths: HashSet<&'a str>,
}

impl<'a> Suspects<'a> {
    pub fn new(shop: &Shop<'a>, selected: &[FileRef<'a>]) -> Result<Self> {
        let mut all = selected.to_vec();
        for file in shop.snapshot.files(Scope::Production)? {
            if file.class.own && file.skipped.is_none() && !files::is_file_off(shop, &file)? {
                all.push(file);
            }
        }
        let mut files = files::distinct(all);
        files.retain(|file| {
            use Language::*;
            matches!(file.class.language, Php | Template | Xml | GraphQl)
        });
        Ok(Self { paths: files.iter().map(|file| file.file.path.as_str()).collect(), files })
    }

    pub fn holds(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    pub fn named<'s>(&'s self, name: &'s str) -> impl Iterator<Item = FileRef<'a>> + 's {
        self.files.iter().copied().filter(move |file| file.name() == name)
    }
}

/// Those that the configuration makes, outside `di.xml`.
pub fn configured(shop: &Shop<'_>, suspects: &Suspects<'_>) -> Result<Vec<Request>> {
    let mut found = entry_points::requests(shop, suspects)?;
    found.extend(files::each(&suspects.files, |file| {
        let is_read = matches!(file.class.kind, FileKind::Layout | FileKind::UiComponent)
            || file.class.kind == FileKind::Config && views::READ.contains(&file.name());
        let root = if is_read { file.facts(&XML)? } else { None };
        let mut found = root.map_or_else(Vec::new, |root| views::requests(file, &root));
        found.extend(entry_points::patch(shop, file)?);
        Ok(found)
    })?);
    Ok(found)
}

pub fn all(shop: &Shop<'_>, suspects: &Suspects<'_>) -> Result<Vec<Request>> {
    let mut found = configured(shop, suspects)?;
    let di_files = Vec::from_iter(suspects.named("di.xml"));
    found.extend(files::each(&di_files, |file| di::requests(shop, file))?);
    found.extend(code::requests(shop, suspects)?);
    Ok(found)
}
