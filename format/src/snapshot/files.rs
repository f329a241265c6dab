//! A snapshot's files, whichever segment holds them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Scope, Snapshot};
use crate::records::facts::Index;
use crate::records::file::{SKIPPED, Skipped};
use crate::records::hierarchy::TypeHead;
use crate::trace::Question;
use crate::{FileRef, Result, Role, Segment, name_index, type_heads};

impl Snapshot {
    pub fn segments(&self, scope: Scope) -> Vec<&Segment> {
        self.note(Question::Everything);
        self.segments.iter().map(Arc::as_ref).filter(|segment| scope.holds(segment)).collect()
    }

    /// Runs `read` on the segments in parallel, and joins what it gives in their order: the shop's
    /// own files before its dependencies, and those before tests.
    pub fn gather<'a, T: Send, I: IntoIterator<Item = T>>(
        &'a self,
        scope: Scope,
        read: impl Fn(&'a Segment) -> Result<I> + Sync,
    ) -> Result<Vec<T>> {
        let parts = self.segments(scope).into_par_iter().map(|s| Ok(Vec::from_iter(read(s)?)));
        Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub fn files(&self, scope: Scope) -> Result<Vec<FileRef<'_>>> {
        self.gather(scope, Segment::files)
    }

    /// The files that hold `name` in the way that `index` stands for.
    pub fn files_with(&self, index: Index, name: &str, scope: Scope) -> Result<Vec<FileRef<'_>>> {
        self.files_with_key(&index.key(name), scope)
    }

    /// The same, by [`Index::key`].
    pub fn files_with_key(&self, key: &[u8], scope: Scope) -> Result<Vec<FileRef<'_>>> {
        self.note(Question::Name(key));
        let segments = self.segments.par_iter().filter(|segment| scope.holds(segment));
        Ok(segments.map(|segment| segment.files_with(key)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Those of tests and development packages, or those of all else.
    pub fn type_heads(&self, development: bool) -> Result<Vec<TypeHead>> {
        self.note(Question::TypeHeads { development });
        let segments = self.segments.par_iter();
        let segments = segments.filter(|it| it.entry.tier.is_development() == development);
        let heads = segments.map(|segment| type_heads::read(segment));
        Ok(heads.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The files that hold any name that starts with `prefix`, each once.
    pub fn files_with_prefix(
        &self,
        index: Index,
        prefix: &str,
        scope: Scope,
    ) -> Result<Vec<FileRef<'_>>> {
        self.gather(scope, |segment| {
            let lists = name_index::scan(segment.blob(Role::FACTS)?, &index.key(prefix))?;
            let numbers = BTreeSet::from_iter(lists.into_iter().flat_map(|(_, numbers)| numbers));
            numbers.into_iter().map(|it| segment.file_number(it)).collect::<Result<Vec<_>>>()
        })
    }

    /// The names in `index` that start with `prefix`, in lower case, sorted and without repeats.
    pub fn names(&self, index: Index, prefix: &str, scope: Scope) -> Result<Vec<String>> {
        let mut names = self.gather(scope, |segment| {
            let rows = name_index::scan(segment.blob(Role::FACTS)?, &index.key(prefix))?;
            Ok(rows.into_iter().filter_map(|(key, _)| String::from_utf8(key.get(1..)?.into()).ok()))
        })?;
        names.par_sort_unstable();
        names.dedup();
        Ok(names)
    }

    pub fn file(&self, path: &str) -> Result<Option<FileRef<'_>>> {
        self.file_for(path, Question::File(path))
    }

    pub fn has_file(&self, path: &str) -> Result<bool> {
        Ok(self.file_for(path, Question::Presence(path))?.is_some())
    }

    /// For a reader that takes no more from the file than the answer to `question`.
    pub fn file_for(&self, path: &str, question: Question<'_>) -> Result<Option<FileRef<'_>>> {
        self.note(question);
        // A tier's segments do not overlap, so each tier has one that could hold the path.
        for tier in self.segments.chunk_by(|a, b| a.entry.tier == b.entry.tier) {
            let after = tier.partition_point(|segment| segment.entry.first_path.as_str() <= path);
            if let Some(segment) = tier[..after].last()
                && let Some(file) = segment.file(path)?
            {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// Why the walk left out `path`, or a folder that holds it.
    pub fn skipped_at(&self, path: &str) -> Result<Option<Skipped>> {
        let as_folder = format!("{path}/");
        let folders = as_folder.match_indices('/').map(|(slash, _)| &as_folder[..=slash]);
        folders.chain([path]).find_map(|key| self.get(&SKIPPED, key).transpose()).transpose()
    }

    /// The files whose paths start with `prefix`, sorted by path.
    pub fn files_under(&self, prefix: &str, scope: Scope) -> Result<Vec<FileRef<'_>>> {
        let mut files = Vec::new();
        for tier in self.segments(scope).chunk_by(|a, b| a.entry.tier == b.entry.tier) {
            let after = tier.partition_point(|segment| segment.entry.first_path.as_str() <= prefix);
            let later = tier[after..].iter().take_while(|s| s.entry.first_path.starts_with(prefix));
            for segment in tier[..after].last().into_iter().chain(later) {
                files.extend(segment.files()?.filter(|file| file.path.starts_with(prefix)));
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}
