//! Runs the rules.

use magesnap_analysis::{Result, Shop, files};
use magesnap_format::records::finding::Severity;
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;

use crate::file::JudgedFile;
use crate::finding::Finding;
use crate::rule::{Judge, Report};
use crate::rules::all_rules;
use crate::selection::Selection;
use crate::{causes, locate, silence};

/// What the rules find in the selected files, and what the indexer found in any file, but for
/// what a comment silences. The shop's own come first, and then the most serious.
pub fn findings(shop: &Shop<'_>, selection: &Selection) -> Result<Vec<Finding>> {
    finished(shop, unfolded(shop, selection, |_| true)?, selection)
}

/// Those that a check of the shop has for these files, at the cost of judging only them.
pub fn findings_in(shop: &Shop<'_>, mut paths: Vec<String>) -> Result<Vec<Finding>> {
    let wanted = foldhash::HashSet::from_iter(paths.iter().cloned());
    // A file that is broken stands for its consequences, even if it is not one of these.
    let files = shop.snapshot.files(Scope::Production)?.into_iter();
    let broken = files.filter(|it| it.class.own && !it.diagnostics.is_empty());
    paths.extend(broken.map(|it| it.path.clone()));
    let mut found = unfolded(shop, &Selection::Within(paths), |_| true)?;
    found.retain(|it| wanted.contains(&it.place.file) || it.severity == Severity::Error);
    let mut found = finished(shop, found, &Selection::OwnAnd(wanted.clone()))?;
    found.retain(|it| wanted.contains(&it.place.file));
    Ok(found)
}

/// The same in the order of their places, and before causes are folded. The rules that judge one
/// file at a time are asked only about those that are `wanted`.
pub(crate) fn unfolded(
    shop: &Shop<'_>,
    selection: &Selection,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Finding>> {
    let mut found = Vec::new();
    if shop.snapshot.has_spans() {
        let selected = selected_files(shop, selection)?;
        let singly = Vec::from_iter(selected.iter().copied().filter(|file| wanted(&file.path)));
        found = judge(shop, &singly, &selected)?;
    }
    let judged = found.len();
    found.extend(shop.snapshot.findings()?.into_iter().map(Finding::from));
    mark_own(shop, &mut found)?;
    found.extract_if(..judged, |it| !selection.holds_finding(it)).for_each(drop);
    found.sort_by(|a, b| a.place.cmp(&b.place).then_with(|| order(a).cmp(&order(b))));
    found.dedup();
    crate::rules::drop_repeats(&mut found);
    let by_file =
        found.par_chunk_by(is_same_file).map(|in_file| match selection.may_show(in_file) {
            true => silence::unsilenced(shop, in_file),
            false => Ok(in_file.to_vec()),
        });
    Ok(by_file.collect::<Result<Vec<_>>>()?.concat())
}

pub(crate) fn finished(
    shop: &Shop<'_>,
    mut found: Vec<Finding>,
    selection: &Selection,
) -> Result<Vec<Finding>> {
    let by_file = found.par_chunk_by_mut(is_same_file).filter(|it| selection.may_show(it));
    by_file.try_for_each(|in_file| locate::in_file(shop, in_file))?;
    causes::fold(shop, &mut found, selection)?;
    found.sort_by(|a, b| order(a).cmp(&order(b)));
    Ok(found)
}

fn is_same_file(a: &Finding, b: &Finding) -> bool {
    a.place.file == b.place.file
}

fn order(finding: &Finding) -> impl Ord {
    (!finding.own, finding.severity, &finding.place, &finding.rule, &finding.message)
}

fn selected_files<'a>(shop: &Shop<'a>, selection: &Selection) -> Result<Vec<FileRef<'a>>> {
    let mut selected = Vec::new();
    for file in shop.snapshot.files(Scope::Production)? {
        if selection.holds(&file.path, file.class.own)
            && file.skipped.is_none()
            && !files::is_file_off(shop, &file)?
        {
            selected.push(file);
        }
    }
    Ok(selected)
}

fn judge(
    shop: &Shop<'_>,
    singly: &[FileRef<'_>],
    selected: &[FileRef<'_>],
) -> Result<Vec<Finding>> {
    let (by_file, by_shop) = rayon::join(
        || files::each(singly, |file| judge_file(shop, &JudgedFile::new(file))),
        || judge_shop(shop, selected),
    );
    Ok([by_file?, by_shop?].concat())
}

fn judge_file(shop: &Shop<'_>, file: &JudgedFile<'_>) -> Result<Vec<Finding>> {
    shop.check_time()?;
    let mut found = Vec::new();
    for rule in all_rules() {
        if let Judge::File(judge) = rule.judge {
            let mut report = Report::new(rule);
            judge(shop, file, &mut report)?;
            found.extend(report.findings);
        }
    }
    Ok(found)
}

fn judge_shop(shop: &Shop<'_>, selected: &[FileRef<'_>]) -> Result<Vec<Finding>> {
    let reports = Vec::from_iter(all_rules()).into_par_iter().map(|rule| {
        let mut report = Report::new(rule);
        if let Judge::Shop(judge) = rule.judge {
            judge(shop, selected, &mut report)?;
        }
        Ok(report.findings)
    });
    Ok(reports.collect::<Result<Vec<_>>>()?.concat())
}

fn mark_own(shop: &Shop<'_>, found: &mut [Finding]) -> Result<()> {
    let by_folder = shop.snapshot.components()?.by_folder();
    for finding in found {
        let path = &finding.place.file;
        finding.own = match by_folder.holding(path) {
            Some(component) => component.own,
            None => {
                shop.snapshot.file(path)?.map_or(!path.starts_with("vendor/"), |it| it.class.own)
            }
        };
    }
    Ok(())
}
