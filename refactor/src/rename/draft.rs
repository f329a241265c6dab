//! What a rename has gathered so far.

use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Shop, files};
use magesnap_format::records::place::{Place, Span};
use magesnap_format::{FileRef, Scope};
use magesnap_indexer::overlay::Unsaved;
use regex::Regex;

use super::source::is_php;
use crate::{Cause, Checkout, Result};

/// A place that may mean the symbol, although nothing proves it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub place: Place,
    /// The line, unless its file is not indexed and so may hold a secret.
    pub code: Option<String>,
}

pub struct Draft<'a> {
    pub checkout: Checkout<'a>,
    pub shop: &'a Shop<'a>,
    pub edits: Vec<Edit>,
    pub doubts: Vec<(FileRef<'a>, Span)>,
    /// The first group of each matches the old name, wherever else it may be written.
    pub traces: Vec<Regex>,
    pub elsewhere: Vec<String>,
    /// Each old name with its new one, in all the ways that a finding may cite them.
    pub renamed: Vec<(String, String)>,
    /// Those that nothing may dispatch afterwards.
    pub events: Vec<String>,
    /// What another program will write, which the judgement takes as written.
    pub awaited: Unsaved,
}

impl<'a> Draft<'a> {
    pub fn new(checkout: Checkout<'a>) -> Self {
        let (edits, doubts, traces, elsewhere, renamed, events, awaited) = Default::default();
        Self {
            checkout,
            shop: checkout.shop,
            edits,
            doubts,
            traces,
            elsewhere,
            renamed,
            events,
            awaited,
        }
    }

    /// Refuses an edit of a dependency.
    pub fn replace(
        &mut self,
        file: FileRef<'_>,
        span: Span,
        text: impl Into<String>,
    ) -> Result<()> {
        if !file.class.own {
            let whole = file.text()?;
            let (name, place) = (span.text(&whole), file.place(line_at(&whole, span)));
            return Cause::Dependency.refuse(format!("a dependency names `{name}` at {place}"));
        }
        self.edits.push(Edit::Replace { file: file.path.clone(), span, text: text.into() });
        Ok(())
    }

    pub fn move_to(&mut self, from: &str, to: &str) {
        self.edits.extend((from != to).then(|| Edit::Move { file: from.into(), to: to.into() }));
    }

    /// Refuses to move onto what is there, unless that is the same in another letter case.
    pub fn move_to_free(&mut self, from: &str, to: &str) -> Result<()> {
        if !from.eq_ignore_ascii_case(to) && self.exists(to) {
            return Cause::Taken.refuse(format!("{to} is there already"));
        }
        self.move_to(from, to);
        Ok(())
    }

    pub fn exists(&self, path: &str) -> bool {
        self.checkout.options.root.join(path).symlink_metadata().is_ok()
    }

    pub fn doubt(&mut self, file: FileRef<'a>, span: Span) {
        self.doubts.push((file, span));
    }

    /// Has all own files searched for `name`. A plain word counts only between quotes or tags.
    pub fn trace(&mut self, name: &str) {
        let (word, edge) = (regex::escape(name), "[^0-9A-Za-z_./-]");
        self.traces.push(match name.contains(|c: char| !c.is_lowercase()) {
            true => pattern(&format!("(?:^|{edge})({word})(?:$|{edge})")),
            false => pattern(&format!("['\">]({word})['\"<]")),
        });
    }

    pub fn renames(&mut self, old: &str, new: &str) {
        self.renamed.push((old.to_owned(), new.to_owned()));
    }

    /// The shop's own PHP and templates in which `pattern` matches.
    pub fn own_code_with(&self, pattern: &Regex) -> Result<Vec<FileRef<'a>>> {
        let mut own = self.shop.snapshot.files(Scope::All)?;
        own.retain(|file| file.class.own && is_php(file));
        Ok(files::each(&own, |file| Ok(pattern.is_match(&file.text()?).then_some(file)))?)
    }

    pub fn own_file(&self, path: &str, what: &str) -> Result<FileRef<'a>> {
        match self.shop.snapshot.file(path)?.filter(|file| file.class.own) {
            Some(file) => Ok(file),
            None => Cause::Dependency.refuse(format!("a dependency declares {what} in {path}")),
        }
    }
}

/// For one in which every name is escaped.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Where the first group of `pattern` matches.
pub fn matches(pattern: &Regex, text: &str) -> Vec<Span> {
    let next = |from: usize| Some(pattern.captures_at(text, from)?.get(1)?.range());
    std::iter::successors(next(0), |last| next(last.end)).map(Span::from).collect()
}

pub fn line_at(text: &str, span: Span) -> u32 {
    1 + text.bytes().take(span.start as usize).filter(|byte| *byte == b'\n').count() as u32
}
