//! The callers of a method with a common name, sought only in the files that know its class.

use foldhash::HashSet;
use magesnap_format::FileRef;
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::facts::Index;
use magesnap_lookup::di::Di;

use super::callers::{self, Site};
use super::methods;
use magesnap_analysis::{Result, Shop, files};

pub struct Callers {
    pub sites: Vec<Site>,
    /// Whether some may be missing.
    pub is_partial: bool,
}

/// The calls of a method. If more than `most_files` call one of that name, only those that name the
/// class or are given it are read.
pub fn callers_of(
    shop: &Shop<'_>,
    class: &str,
    method: &str,
    most_files: usize,
) -> Result<Callers> {
    let mut files = callers::files_calling(shop, Some(class), method)?;
    let is_partial = files.len() > most_files;
    if is_partial {
        let mut near = Neighbours::naming(shop, class)?;
        near.add_given(shop, class)?;
        near.narrow(&mut files);
    }
    Ok(Callers { sites: callers::of_method(shop, &files, Some(class), method)?, is_partial })
}

/// The paths of the files that know a class.
pub struct Neighbours<'a>(HashSet<&'a str>);

impl<'a> Neighbours<'a> {
    /// Those that declare, inject or name `class`, or a type that is built as it.
    pub fn naming(shop: &Shop<'a>, class: &str) -> Result<Self> {
        let mut found = Vec::from_iter(files::declaring(shop, class)?);
        for name in methods::names_of(shop, class)? {
            found.extend(files::holding(shop, Index::Class, &name)?);
            found.extend(files::holding(shop, Index::Injects, &name)?);
            found.extend(files::holding(shop, Index::Injects, &format!("{name}Factory"))?);
        }
        Ok(Self(found.into_iter().map(|file| file.file.path.as_str()).collect()))
    }

    /// Adds the classes that `di.xml` gives `class` as an argument, as it does a pool.
    fn add_given(&mut self, shop: &Shop<'a>, class: &str) -> Result<()> {
        let di = Di::new(shop.snapshot, &shop.types);
        for mention in di.declarations(class)?.mentions {
            if mention.kind == MentionKind::Object {
                let owner = files::declaring(shop, &di.built(&mention.owner, mention.area)?.class)?;
                self.0.extend(owner.map(|file| file.file.path.as_str()));
            }
        }
        Ok(())
    }

    pub fn narrow(&self, files: &mut Vec<FileRef<'_>>) {
        files.retain(|file| self.0.contains(file.path.as_str()));
    }
}
