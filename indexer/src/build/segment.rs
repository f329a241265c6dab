//! Makes one segment: scans its files, embeds them, and writes its blobs.

use std::collections::BTreeMap;

use anyhow::Result;
use magesnap_format::manifest::SegmentEntry;
use magesnap_format::records::facts::Facts;
use magesnap_format::records::file::{Diagnostic, File, FileClass, Language};
use magesnap_format::records::hierarchy::TypeHead;
use magesnap_format::records::measure::{MEASURES, Measure};
use magesnap_format::{Role, Segment, Tables, listing_tables, name_index, text, type_heads};
use rayon::prelude::*;

use super::hashed::HashedFile;
use super::{Content, Progress};
use crate::cache::{BuildCache, ContentHash, Destination, Inputs};
use crate::descriptions::Descriptions;
use crate::embed::Embedder;
use crate::scan;
use crate::search::{self, Document};
use crate::walk::Root;

pub struct SegmentMaker<'a> {
    pub root: Root<'a>,
    pub destination: Destination<'a>,
    pub cache: &'a BuildCache,
    pub embedder: Option<&'a Embedder>,
    pub descriptions: &'a Descriptions,
    pub progress: &'a Progress,
}

/// A file with all that a segment stores of it.
struct Scanned {
    file: File,
    text: String,
    facts: Facts,
}

impl SegmentMaker<'_> {
    /// An earlier build's segment with just these files, if there is a sound one.
    pub fn reuse(&self, hashed: &[HashedFile]) -> Result<Option<SegmentEntry>> {
        let inputs = inputs(
            hashed.iter().map(|hashed| (&*hashed.path, &hashed.class, &hashed.hash)),
            self.descriptions,
        );
        let embedder = self.embedder_for(&hashed[0]).map(Embedder::identity);
        Ok(self.cache.segment(&inputs, embedder, self.destination)?)
    }

    /// `hashed` are of one tier, sorted by path, and not empty.
    pub fn make(&self, hashed: &[HashedFile]) -> Result<SegmentEntry> {
        let (first, last) = (&hashed[0], &hashed[hashed.len() - 1]);
        let earlier = self.cache.overlapping(first.tier, &first.path, &last.path);
        let scanned: Vec<Scanned> =
            hashed.par_iter().map(|hashed| self.scan(hashed, &earlier)).collect();
        let documents: Vec<Document> = scanned
            .iter()
            .map(|Scanned { file, text, facts }| Document {
                file,
                text,
                facts,
                description: self.descriptions.get(&file.hash),
            })
            .collect();

        let mut entry = SegmentEntry {
            tier: first.tier,
            first_path: first.path.clone(),
            counts: counts(&documents),
            // A file may have changed since it was hashed, so these are the hashes of what was read.
            inputs: inputs(
                documents.iter().map(|d| (&*d.file.path, &d.file.class, &d.file.hash)),
                self.descriptions,
            ),
            scanner: scan::FINGERPRINT.to_owned(),
            type_heads: None,
            embedder: None,
            blobs: Vec::new(),
        };
        let mut blobs = tables(&documents, self.destination);
        if let Some((embedder, store)) = self.embedder_for(first).zip(self.destination.store()) {
            self.progress.check_stop()?;
            let identity = Some(embedder.identity().to_owned());
            let alike = Vec::from_iter(earlier.into_iter().filter(|segment| {
                segment.entry.embedder == identity && segment.blob(Role::VECTORS).is_ok()
            }));
            let (tables, count) = search::vectors(&documents, embedder, &alike, store)?;
            blobs.push((Role::VECTORS, tables));
            entry.counts.insert("vectors".to_owned(), count);
            entry.embedder = identity;
        }
        let stored =
            blobs.into_par_iter().map(|(role, tables)| self.destination.add_tables(role, tables));
        entry.blobs = stored.collect::<Result<_, _>>()?;
        self.destination.remember(&entry)?;
        self.progress.advance(hashed.len());
        Ok(entry)
    }

    fn embedder_for(&self, hashed: &HashedFile) -> Option<&Embedder> {
        self.embedder.filter(|_| !hashed.class.development)
    }

    fn scan(&self, hashed: &HashedFile, earlier: &[&Segment]) -> Scanned {
        let Content { text, hash, skipped, by_rule, masked, masks, has_bom, undecodable } =
            hashed.read(self.root);
        let mut file = File {
            path: hashed.path.clone(),
            class: hashed.class.clone(),
            hash,
            size: text.len() as u32,
            diagnostics: Vec::new(),
            skipped,
            masked,
            masks,
            by_rule,
        };
        let mut facts = Facts::default();
        if file.skipped.is_none() {
            (facts, file.diagnostics) = earlier_scan(&file, earlier).unwrap_or_else(|| {
                let (mut facts, mut diagnostics) = scan::scan(&file, &text);
                if has_bom {
                    facts.symbols.faults.extend(scan::php::fault_of_bom(&text));
                }
                diagnostics.extend(undecodable);
                (facts, diagnostics)
            });
        }
        Scanned { file, text, facts }
    }
}

fn earlier_scan(file: &File, earlier: &[&Segment]) -> Option<(Facts, Vec<Diagnostic>)> {
    let mut segments = earlier.iter().filter(|segment| segment.entry.scanner == scan::FINGERPRINT);
    segments.find_map(|segment| {
        let known = segment
            .file(&file.path)
            .ok()?
            .filter(|k| k.hash == file.hash && k.class == file.class)?;
        Some((Facts::read(known).ok()?, known.diagnostics.clone()))
    })
}

fn inputs<'a>(
    files: impl Iterator<Item = (&'a str, &'a FileClass, &'a ContentHash)>,
    descriptions: &Descriptions,
) -> String {
    let mut inputs = Inputs::new(&[scan::FINGERPRINT, env!("MAGESNAP_DOCUMENTS")]);
    inputs.add(magesnap_models::ANALYZER_VERSION);
    for (path, class, hash) in files {
        inputs.add_file(path, class, hash);
        inputs.add(descriptions.get(hash));
    }
    inputs.finish()
}

fn tables(documents: &[Document<'_>], destination: Destination<'_>) -> Vec<(Role, Tables)> {
    let files: Vec<File> = documents.iter().map(|document| document.file.clone()).collect();
    let texts: Vec<&str> = documents.iter().map(|document| document.text).collect();
    let makers: [(Role, &(dyn Fn() -> Tables + Sync)); _] = [
        (Role::FILES, &|| listing_tables(files.clone())),
        (Role::FACTS, &|| facts_tables(documents)),
        (Role::TEXT, &|| text::text_tables(&files, &texts)),
        (Role::GRAMS, &|| text::grams_tables(&files, &texts)),
        (Role::TERMS, &|| search::terms(documents)),
    ];
    // Nobody searches an overlay.
    let is_wanted =
        |role: Role| destination.store().is_some() || ![Role::GRAMS, Role::TERMS].contains(&role);
    let makers = makers.into_par_iter().filter(|(role, _)| is_wanted(*role));
    makers.map(|(role, make)| (role, make())).collect()
}

fn facts_tables(documents: &[Document<'_>]) -> Tables {
    let mut tables = Tables::default();
    let facts: Vec<&Facts> = documents.iter().map(|document| document.facts).collect();
    Facts::write(&facts, &mut tables);
    tables.put_only(&MEASURES, &facts.iter().copied().map(Measure::new).collect());
    let heads = documents.iter().flat_map(|it| TypeHead::all(it.file, &it.facts.symbols));
    type_heads::write(&mut tables, &Vec::from_iter(heads));
    let names = facts.par_iter().zip(0..facts.len() as u32).flat_map_iter(|(facts, number)| {
        facts.names().map(move |(index, name)| (index.key(name), number))
    });
    name_index::write(&mut tables, names.collect());
    tables
}

fn counts(documents: &[Document<'_>]) -> BTreeMap<String, u64> {
    let sum = |count: fn(&File) -> u64| documents.iter().map(|document| count(document.file)).sum();
    // By content, since Composer takes a patch under any name.
    let patches = documents.iter().filter(|document| {
        document.file.class.language == Language::Text && document.text.contains("\n+++ ")
    });
    let counts = [
        ("files", sum(|file| file.skipped.is_none().into())),
        (
            "development_files",
            sum(|file| (file.skipped.is_none() && file.class.development).into()),
        ),
        ("patch_files", patches.count() as u64),
        ("text_bytes", sum(|file| file.size.into())),
        ("skipped_files", sum(|file| file.unread().is_some().into())),
        ("files_with_diagnostics", sum(|file| (!file.diagnostics.is_empty()).into())),
    ];
    counts
        .into_iter()
        .filter(|(_, count)| *count > 0)
        .map(|(name, n)| (name.to_owned(), n))
        .collect()
}
