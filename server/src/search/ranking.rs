//! Orders the candidates: each by its own signals, then among its neighbours, and the leading ones
//! by their lines.

use itertools::{Itertools, izip};
use magesnap_format::FileRef;
use magesnap_format::records::file::FileKind;
use rayon::prelude::*;

use super::excerpt::{self, Excerpt};
use super::intent::Intent;
use super::matches::{Candidate, Exactness, Rank};
use super::meaning::Nearness;
use super::name_words::NameWords;
use super::neighbours;
use super::query::Query;
use super::signals::{Signal, Signals};
use magesnap_analysis::{Result, Shop};

/// As many as an answer shows, for which their text is read anyway.
const LEADERS: usize = 10;

pub struct Ranked<'a> {
    pub file: FileRef<'a>,
    /// The signals order only files that are equal in this.
    pub exactness: Exactness,
    pub signals: Signals,
    /// Only those that led before their lines were read have one.
    pub(super) excerpt: Option<Excerpt>,
}

/// `nearness` has one entry for each candidate, or is `None` if there are no vectors.
pub fn rank<'a>(
    shop: &Shop<'a>,
    query: &Query,
    candidates: &[Candidate<'a>],
    nearness: Option<&[Nearness]>,
) -> Result<Vec<Ranked<'a>>> {
    let (intent, mut names) = (Intent::new(query), NameWords::new(&query.wanted));
    let ranked = candidates.iter().enumerate().map(|(position, candidate)| Ranked {
        file: candidate.file,
        exactness: candidate.found.exactness,
        signals: own_signals(candidate, nearness.map(|all| &all[position]), &intent, &mut names),
        excerpt: None,
    });
    let mut ranked = ranked.collect_vec();
    add_neighbours(shop, candidates, &mut ranked)?;
    let mut ranked = sorted(ranked);
    add_lines(query, &mut ranked)?;
    let ranked = sorted(ranked);
    for Ranked { file, exactness, signals, .. } in &ranked {
        tracing::trace!(path = ?file.path, ?exactness, "{signals:?}");
    }
    Ok(ranked)
}

fn own_signals<'a>(
    Candidate { file, found, .. }: &Candidate<'a>,
    nearness: Option<&Nearness>,
    intent: &Intent,
    names: &mut NameWords<'a>,
) -> Signals {
    let (file, mut signals) = (file.file, Signals::default());
    // Without any vectors the words count again, or the priors would outweigh them.
    let meaning = nearness.map_or(found.words, |it| it.to_whole);
    let component = file.class.component.as_deref().unwrap_or_default();
    for (signal, value) in [
        (Signal::Words, found.words),
        (Signal::Synonyms, found.synonyms),
        (Signal::Coverage, found.coverage),
        (Signal::Phrases, found.phrases),
        (Signal::Named, found.named),
        (Signal::Meaning, meaning),
        (Signal::MeaningOfBugReport, meaning * f32::from(intent.is_bug_report)),
        (Signal::MeaningOfMissingWords, nearness.map_or(0.0, |it| it.to_missing_words)),
        (Signal::Intent, intent.request(file)),
        (Signal::DeclarationInBugReport, intent.is_declaration_in_bug_report(file).into()),
        (Signal::UnaskedAdmin, intent.unasked_admin(file)),
        (Signal::MinorKind, intent.is_of_minor_kind(file).into()),
        (Signal::UnsaidInName, names.of_file(file).unsaid as f32),
        (Signal::SaidInModule, names.of_module(file).said as f32),
        (Signal::Framework, component.starts_with("magento/framework").into()),
        (Signal::Uses, found.uses),
        (Signal::Size, (file.size as f32).clamp(300.0, 100_000.0).ln()),
        (Signal::Facade, (found.is_contract || file.class.kind == FileKind::Block).into()),
    ] {
        signals[signal] = value;
    }
    signals
}

fn add_neighbours(
    shop: &Shop<'_>,
    candidates: &[Candidate<'_>],
    ranked: &mut [Ranked<'_>],
) -> Result<()> {
    let likelihoods = likelihoods(ranked.iter().map(|it| it.signals.score()).collect());
    for (Ranked { signals, .. }, support, same_folder) in izip!(
        ranked,
        neighbours::support(shop, candidates, &likelihoods)?,
        neighbours::same_folder(candidates, &likelihoods),
    ) {
        signals[Signal::Support] = support;
        signals[Signal::SameFolder] = same_folder;
    }
    Ok(())
}

/// The leaders as a whole neither gain nor lose beside the files that are not read.
fn add_lines(query: &Query, ranked: &mut [Ranked<'_>]) -> Result<()> {
    let leaders = ranked[..LEADERS.min(ranked.len())].par_iter().with_max_len(1);
    let excerpts = leaders.map(|it| excerpt::best(it.file, query)).collect::<Result<Vec<_>>>()?;
    let usual = excerpts.iter().map(|it| it.best_line).sum::<f32>() / excerpts.len() as f32;
    for (leader, excerpt) in ranked.iter_mut().zip(excerpts) {
        leader.signals[Signal::BestLine] = excerpt.best_line - usual;
        leader.excerpt = Some(excerpt);
    }
    Ok(())
}

fn sorted(ranked: Vec<Ranked<'_>>) -> Vec<Ranked<'_>> {
    let with_rank = ranked
        .into_iter()
        .map(|it| (Rank { exactness: it.exactness, score: it.signals.score() }, it));
    with_rank.sorted_by(|a, b| a.0.best_first(b.0)).map(|(_, ranked)| ranked).collect()
}

/// These sum to one.
pub fn likelihoods(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - best).exp());
    let whole: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|odds| *odds /= whole);
    scores
}
