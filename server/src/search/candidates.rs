//! The few hundred files that are worth a closer look, each with the signals that need no model.

use std::collections::BTreeMap;

use itertools::{Itertools, izip};
use magesnap_format::FileRef;
use magesnap_format::records::file::{File, FileKind};
use magesnap_format::search::links::LinkIndex;
use magesnap_format::search::vectors::{Row, VectorIndex};

use super::filter::Shard;
use super::intent::Intent;
use super::matches::{Address, Best, Match, Matches, Rank};
use super::name_words::NameWords;
use super::profiles::{Profile, Profiles};
use super::query::Query;
use super::signals::{self, Signal, Signals};
use magesnap_analysis::Result;

const BY_WORDS: usize = 300;

pub struct Candidate<'a> {
    pub file: FileRef<'a>,
    pub links: LinkIndex<'a>,
    pub vector: Option<Row<'a>>,
    pub found: Match,
    pub signals: Signals,
}

pub struct Candidates<'a, 's> {
    shards: &'s [Shard<'a>],
    links: Vec<LinkIndex<'a>>,
    vectors: &'s [Option<VectorIndex<'a>>],
    profiles: &'s Profiles,
    matches: &'s Matches,
    intent: Intent,
    names: NameWords<'s>,
    chosen: BTreeMap<Address, Candidate<'a>>,
}

impl<'a, 's> Candidates<'a, 's> {
    /// Starts with those whose words fit best.
    pub fn by_words(
        query: &'s Query,
        shards: &'s [Shard<'a>],
        vectors: &'s [Option<VectorIndex<'a>>],
        profiles: &'s Profiles,
        matches: &'s Matches,
    ) -> Result<Self> {
        let mut candidates = Self {
            shards,
            links: shards.iter().map(|shard| shard.segment.links()).try_collect()?,
            vectors,
            profiles,
            matches,
            intent: Intent::new(query),
            names: NameWords::new(&query.wanted),
            chosen: BTreeMap::new(),
        };
        let (finding_terms, mut best) = (query.finding_terms(), Best::new(BY_WORDS));
        for (position, (shard, profiles, matches)) in izip!(shards, profiles, matches).enumerate() {
            for (number, found) in matches.iter().enumerate() {
                if (found.terms & finding_terms != 0 || found.is_named()) && shard.passes[number] {
                    let score = signals::rough_score(found, &profiles[number]);
                    best.offer(Rank::new(found.exactness, score), (position, number));
                }
            }
        }
        candidates.add(best.addresses())?;
        Ok(candidates)
    }

    pub fn add(&mut self, mut addresses: Vec<Address>) -> Result<()> {
        addresses.retain(|address| !self.chosen.contains_key(address));
        for (shard, number) in addresses {
            let file = self.shards[shard].file(number as u32)?;
            let (found, profiles) = (self.matches[shard][number], self.profiles);
            let candidate = Candidate {
                file,
                links: self.links[shard],
                vector: self.vectors[shard].and_then(|index| index.row_of(file.number)),
                found,
                signals: self.signals(file.file, &found, &profiles[shard][number]),
            };
            self.chosen.insert((shard, number), candidate);
        }
        Ok(())
    }

    /// Each once, in the order of the snapshot's files.
    pub fn into_vec(self) -> Vec<Candidate<'a>> {
        self.chosen.into_values().collect()
    }

    fn signals(&mut self, file: &'s File, found: &Match, profile: &Profile) -> Signals {
        let (intent, mut signals) = (&self.intent, Signals::default());
        let component = file.class.component.as_deref().unwrap_or_default();
        for (signal, value) in [
            (Signal::Words, found.words),
            (Signal::Synonyms, found.synonyms),
            (Signal::Coverage, found.coverage),
            (Signal::Phrases, found.phrases),
            (Signal::Named, found.named),
            (Signal::Intent, intent.request(file)),
            (Signal::DeclarationInBugReport, intent.is_declaration_in_bug_report(file).into()),
            (Signal::PrivateInBugReport, profile.private * f32::from(intent.is_bug_report)),
            (Signal::UnaskedAdmin, intent.unasked_admin(file)),
            (Signal::MinorKind, intent.is_of_minor_kind(file).into()),
            (Signal::UnsaidInName, self.names.of_file(file).unsaid as f32),
            (Signal::SaidInModule, self.names.of_module(file).said as f32),
            (Signal::Framework, component.starts_with("magento/framework").into()),
            (Signal::Uses, profile.uses),
            (Signal::Size, (file.size as f32).clamp(300.0, 100_000.0).ln()),
            (Signal::Facade, (profile.is_contract || file.class.kind == FileKind::Block).into()),
        ] {
            signals[signal] = value;
        }
        signals
    }
}
