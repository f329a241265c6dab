//! Runs the rules.

use magesnap_analysis::{Result, Shop, files, paths};
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;

use crate::file::JudgedFile;
use crate::finding::Finding;
use crate::locate;
use crate::rule::{Judge, Report};
use crate::rules::all_rules;

/// The files to judge.
#[derive(Debug, Clone, PartialEq)]
pub enum Selection {
    Own,
    All,
    /// These files, and those in these folders.
    Within(Vec<String>),
}

impl Selection {
    pub fn holds(&self, path: &str, own: bool) -> bool {
        match self {
            Self::Own => own,
            Self::All => true,
            Self::Within(places) => places.iter().any(|place| paths::is_within(path, place)),
        }
    }
}

/// What the rules find in the selected files, and what the indexer found in any file. The shop's
/// own come first, and then the most serious.
pub fn findings(shop: &Shop<'_>, selection: &Selection) -> Result<Vec<Finding>> {
    let mut found = Vec::new();
    if shop.snapshot.has_spans() {
        found = judge(shop, &selected_files(shop, selection)?)?;
    }
    let judged = found.len();
    found.extend(shop.snapshot.findings()?.into_iter().map(Finding::from));
    mark_own(shop, &mut found)?;
    found.extract_if(..judged, |it| !selection.holds(&it.place.file, it.own)).for_each(drop);
    found.sort_by(|a, b| order(a).cmp(&order(b)));
    found.dedup();
    locate::all(shop, &mut found, selection)?;
    Ok(found)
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

fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>]) -> Result<Vec<Finding>> {
    let (by_file, by_shop) = rayon::join(
        || files::each(selected, |file| judge_file(shop, &JudgedFile::new(file))),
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
