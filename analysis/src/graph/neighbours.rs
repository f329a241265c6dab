//! The files that know a class, in which the callers of a method with a common name are sought.

use foldhash::HashSet;
use magesnap_format::FileRef;
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::facts::Index;
use magesnap_lookup::di::Di;
use magesnap_lookup::generated::factory;

use super::methods;
use crate::{Result, Shop, files};

pub struct Neighbours<'a>(HashSet<&'a str>);

impl<'a> Neighbours<'a> {
    /// Those that declare, inject or name `class` or a type that is built as it, and those of the
    /// classes that `di.xml` gives it to, as it does a pool.
    pub fn new(shop: &Shop<'a>, class: &str) -> Result<Self> {
        let mut found = Vec::from_iter(files::declaring(shop, class)?);
        for name in methods::names_of(shop, class)? {
            found.extend(files::holding(shop, Index::Class, &name)?);
            found.extend(files::holding(shop, Index::Injects, &name)?);
            found.extend(files::holding(shop, Index::Injects, &factory(&name))?);
        }
        let di = Di::new(shop.snapshot, &shop.types);
        for mention in di.declarations(class)?.mentions {
            if mention.kind == MentionKind::Object {
                found.extend(files::declaring(
                    shop,
                    &di.built(&mention.owner, mention.area)?.class,
                )?);
            }
        }
        Ok(Self(found.into_iter().map(|file| file.file.path.as_str()).collect()))
    }

    pub fn narrow(&self, files: &mut Vec<FileRef<'_>>) {
        files.retain(|file| self.0.contains(file.path.as_str()));
    }
}
