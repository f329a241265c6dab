//! What differs between two states of a shop, as far as a link stage can tell.

use foldhash::{HashMap, HashSet};
use magesnap_format::manifest::Tier;
use magesnap_format::records::facts::Facts;
use magesnap_format::records::hierarchy::TypeHead;
use magesnap_format::trace::{self, Question};
use magesnap_format::{FileRef, Manifest, Result, Scope, Snapshot, encode};
use rayon::prelude::*;

use super::Stage;

/// Looking into more files than these takes longer than linking everything.
const MAX_FILES: usize = 4000;

pub struct Changed<'a> {
    pub earlier: &'a Snapshot,
    /// Each as it was, and as it is.
    files: Vec<FileRef<'a>>,
    /// The questions that these files answer differently.
    questions: HashSet<Question>,
}

impl<'a> Changed<'a> {
    /// Reads only the segments that the two do not share. Nothing if too much has changed.
    pub fn between(
        earlier: &'a Snapshot,
        now: &'a Snapshot,
        counts: fn(Tier) -> bool,
    ) -> Result<Option<Self>> {
        let (before, after) = (unshared(earlier, now, counts)?, unshared(now, earlier, counts)?);
        let files = [unmatched(&before, &after), unmatched(&after, &before)].concat();
        if files.len() > MAX_FILES {
            return Ok(None);
        }
        let facts = files.par_iter().map(|file| Facts::read(*file)).collect::<Result<Vec<_>>>()?;
        let (mut questions, mut heads) = (HashSet::default(), HashSet::default());
        for (file, facts) in files.iter().zip(&facts) {
            questions.extend([Question::Everything, Question::File(file.path.clone())]);
            questions.extend(facts.names().map(|(index, name)| Question::Name(index.key(name))));
            // Heads that a file has both before and after its edit cancel each other out.
            let own = TypeHead::all(file, &facts.symbols);
            let own = (!own.is_empty()).then(|| (file.class.development, encode(own)));
            if let Some(own) = own.filter(|own| !heads.remove(own)) {
                heads.insert(own);
            }
        }
        questions.extend(heads.iter().map(|&(development, _)| Question::TypeHeads { development }));
        Ok(Some(Self { earlier, files, questions }))
    }

    /// Whether the stage could learn anything else than it did. `now` has the blobs that it needs.
    pub fn affects(&self, stage: &Stage, now: &Manifest) -> Result<bool> {
        if self.files.iter().any(|file| !file.class.development && (stage.reads)(file)) {
            return Ok(true);
        }
        let content = |manifest: &Manifest, role: &str| {
            manifest.linked.iter().find(|it| it.blob.role == role).map(|it| it.content.clone())
        };
        let asked = trace::read(self.earlier.linked(stage.role)?, stage.role)?;
        Ok(asked.iter().any(|question| match question {
            Question::Linked(role) => content(self.earlier.manifest(), role) != content(now, role),
            _ => self.questions.contains(question),
        }))
    }
}

type Files<'a> = HashMap<&'a str, FileRef<'a>>;

fn unshared<'a>(
    own: &'a Snapshot,
    other: &Snapshot,
    counts: fn(Tier) -> bool,
) -> Result<Files<'a>> {
    let mut files = Files::default();
    for segment in own.segments(Scope::All) {
        if counts(segment.entry.tier) && other.segment(&segment.entry).is_none() {
            files.extend(segment.files()?.map(|file| (file.file.path.as_str(), file)));
        }
    }
    Ok(files)
}

fn unmatched<'a>(own: &Files<'a>, other: &Files<'_>) -> Vec<FileRef<'a>> {
    let is_same = |a: &FileRef<'_>, b: &FileRef<'_>| a.hash == b.hash && a.class == b.class;
    let differs = |file: &FileRef<'_>| other.get(&*file.path).is_none_or(|it| !is_same(file, it));
    own.values().copied().filter(differs).collect()
}
