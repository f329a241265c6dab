//! Counts the terms in each field of each file.

use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::Tables;
use magesnap_format::records::file::Language;
use magesnap_format::records::php::{Modifiers, TypeKind, short_name};
use magesnap_format::search::links;
use magesnap_format::search::postings::{self, FIELDS, Field, FileTerms};
use magesnap_models::words::words;
use magesnap_models::{Analyzer, Term, Terms};
use rayon::prelude::*;

use super::Document;
use super::links::{links_of, spelled_names};
use super::zones::zones;

/// Neighbouring files share their identifiers, which one analyser then stems only once.
const FILES_PER_ANALYZER: usize = 256;

/// The terms blob of a segment.
pub fn terms(documents: &[Document<'_>]) -> Tables {
    let files = documents.par_chunks(FILES_PER_ANALYZER).flat_map_iter(|documents| {
        let mut counter = Counter::default();
        documents.iter().map(move |document| counter.count(document))
    });
    let mut tables = postings::write(&files.collect::<Vec<_>>());
    tables.merge(links::write(&documents.par_iter().map(links_of).collect::<Vec<_>>()));
    tables
}

#[derive(Default)]
struct Counter {
    analyzer: Analyzer,
    terms: Terms,
    counts: HashMap<u32, [u8; FIELDS]>,
    lengths: [u16; FIELDS],
}

impl Counter {
    fn count(&mut self, document: &Document<'_>) -> FileTerms {
        if document.file.is_constraint() {
            return FileTerms { counts: Default::default(), lengths: Default::default() };
        }
        self.add_place(document);
        self.add_symbols(document);
        self.add(Field::Comments, document.description.unwrap_or_default());
        let class = &document.file.class;
        // A message or a key should lead to the code that has it, not to its translations and tests.
        let is_source = class.language != Language::Csv && !class.development;
        zones(document.text, class.language, &mut |field, text| {
            self.add_words(field, text);
            // Tests are seldom searched, and their identifiers would take a tenth of all the room.
            if !class.development {
                self.add_compounds(field);
            }
            // Where no wiring tells what a function is for, its comment has to lead to it.
            let is_doc = field == Field::Comments && class.language == Language::Source;
            if (field == Field::Messages || is_doc) && is_source {
                Term::phrases(&self.terms.words)
                    .for_each(|phrase| increment(&mut self.counts, field, phrase));
            }
        });
        if is_source {
            let keys = spelled_names(document.text).filter_map(Term::key);
            keys.for_each(|key| self.add_term(Field::Code, key));
        }
        FileTerms {
            counts: self.counts.drain().collect(),
            lengths: std::mem::take(&mut self.lengths),
        }
    }

    fn add_place(&mut self, document: &Document<'_>) {
        self.add_with_joins(Field::Name, document.stem());
        self.add_term(Field::Name, Term::name(document.stem()));
        self.add_term(Field::Name, Term::name(document.file.name()));
        for folder in document.folder().split('/') {
            self.add_with_joins(Field::Path, folder);
        }
    }

    fn add_symbols(&mut self, document: &Document<'_>) {
        for declared in &document.facts.symbols.types {
            self.add_term(Field::Name, Term::name(short_name(&declared.name)));
            if declared.kind == TypeKind::Interface || declared.modifiers.has(Modifiers::API) {
                self.add_term(Field::Symbols, Term::CONTRACT);
            }
            for constant in declared.constants.iter().filter(|it| it.name.contains('_')) {
                self.add_term(Field::Symbols, Term::name(&constant.name));
            }
        }
        for section in &document.facts.outline {
            let name = section.name.rsplit("::").next().unwrap_or_default();
            self.add(Field::Symbols, name);
            if !name.contains(' ') {
                self.add_term(Field::Symbols, Term::name(name));
            }
        }
    }

    /// Also runs each two words together, so that `graphql` finds `module-quote-graph-ql`.
    fn add_with_joins(&mut self, field: Field, name: &str) {
        self.add(field, name);
        for (first, second) in words(name).tuple_windows() {
            let joined = Term::word(&[first, second].concat());
            if !self.terms.compounds.contains(&joined) {
                self.add_term(field, joined);
            }
        }
    }

    fn add(&mut self, field: Field, text: &str) {
        self.add_words(field, text);
        self.add_compounds(field);
    }

    fn add_words(&mut self, field: Field, text: &str) {
        self.terms.clear();
        self.analyzer.analyze(text, &mut self.terms);
        let length = &mut self.lengths[field as usize];
        *length = length.saturating_add(self.terms.words.len().try_into().unwrap_or(u16::MAX));
        self.terms.words.iter().for_each(|term| increment(&mut self.counts, field, *term));
    }

    /// Those of the text that was last analysed.
    fn add_compounds(&mut self, field: Field) {
        self.terms.compounds.iter().for_each(|term| increment(&mut self.counts, field, *term));
    }

    fn add_term(&mut self, field: Field, term: Term) {
        increment(&mut self.counts, field, term);
    }
}

fn increment(counts: &mut HashMap<u32, [u8; FIELDS]>, field: Field, term: Term) {
    let count = &mut counts.entry(term.0).or_default()[field as usize];
    *count = count.saturating_add(1);
}
