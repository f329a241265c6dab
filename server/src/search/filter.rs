//! Which files a search may return.

use magesnap_format::records::file::{Area, File, FileKind};
use magesnap_format::{FileRef, Scope, Segment};

use magesnap_analysis::paths::Patterns;
use magesnap_analysis::{Result, Shop};

#[derive(Default)]
pub struct Filter {
    pub modules: Option<Patterns>,
    pub excluded_modules: Option<Patterns>,
    /// All but tests, if it is empty.
    pub kinds: Vec<FileKind>,
    /// Leaves out the files of other areas. Those of none serve this one too.
    pub area: Option<Area>,
    pub paths: Option<Patterns>,
}

/// A segment, with those of its files that pass the filter.
pub(super) struct Shard<'a> {
    pub segment: &'a Segment,
    /// By file number.
    pub passes: Vec<bool>,
}

impl Filter {
    pub(super) fn scope(&self) -> Scope {
        match self.kinds[..] {
            [FileKind::Test] => Scope::Development,
            _ if self.kinds.contains(&FileKind::Test) => Scope::All,
            _ => Scope::Production,
        }
    }

    /// Tests are searched if they are asked for, or if the path holds nothing else.
    pub(super) fn shards<'a>(&self, shop: &Shop<'a>) -> Result<Vec<Shard<'a>>> {
        let shards = self.shards_in(shop, self.scope())?;
        if self.paths.is_some() && shards.iter().all(|shard| shard.count() == 0) {
            return self.shards_in(shop, Scope::Development);
        }
        Ok(shards)
    }

    fn shards_in<'a>(&self, shop: &Shop<'a>, scope: Scope) -> Result<Vec<Shard<'a>>> {
        Ok(shop.snapshot.gather(scope, |segment| {
            let files = segment.files()?;
            let passes = if self.is_empty() {
                vec![true; files.len()]
            } else {
                files.map(|file| self.passes(&file)).collect()
            };
            Ok([Shard { segment, passes }])
        })?)
    }

    fn is_empty(&self) -> bool {
        let Self { modules, excluded_modules, kinds, area, paths } = self;
        let has_patterns = modules.is_some() || excluded_modules.is_some() || paths.is_some();
        !has_patterns && kinds.is_empty() && area.is_none()
    }

    fn passes(&self, file: &File) -> bool {
        let class = &file.class;
        let is_in =
            |modules: &Patterns| class.component.as_ref().is_some_and(|name| modules.matches(name));
        let serves = |area| class.area.is_none_or(|own| own == area || own == Area::Global);
        (self.kinds.is_empty() || self.kinds.contains(&class.kind))
            && self.area.is_none_or(serves)
            && self.modules.as_ref().is_none_or(is_in)
            && !self.excluded_modules.as_ref().is_some_and(is_in)
            && self.paths.as_ref().is_none_or(|paths| is_under(&file.path, paths))
    }
}

/// Whether the path or one of its folders fits.
fn is_under(path: &str, patterns: &Patterns) -> bool {
    patterns.matches(path) || path.match_indices('/').any(|(end, _)| patterns.matches(&path[..end]))
}

impl<'a> Shard<'a> {
    pub fn count(&self) -> usize {
        self.passes.iter().filter(|passes| **passes).count()
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.passes).filter(|(_, passes)| **passes).map(|(number, _)| number)
    }

    pub fn file(&self, number: u32) -> Result<FileRef<'a>> {
        Ok(self.segment.file_number(number)?)
    }
}
