//! `validate_config`: the findings of `magesnap check`, and which of them the working tree brought.

use foldhash::HashSet;
use magesnap_check::{Baseline, Finding, Selection, Severity};
use magesnap_format::Scope;
use magesnap_format::records::finding::NATIVE;
use magesnap_format::rules::MAGENTO_REJECTS;
use magesnap_lookup::design::is_module_name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::git;
use crate::tool::{Call, Tool};
use magesnap_analysis::{Analysis, Error, Result, Shop, paths};

pub fn tool() -> Tool {
    let description = "Call after editing. What Magento would fail on or ignore in PHP, XML and templates, with fixes; first what your edits broke.";
    Tool::serving("validate_config", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A file, a folder or a module; `.` is everything. Without it: the shop's own code, and the
    /// errors of its dependencies.
    pub path: Option<String>,
    /// A git commit, such as `HEAD`: only what fails now and did not then. It needs `magesnap mcp`.
    pub since: Option<String>,
    /// `native` is what Magento's own readers said, if the index was built with `--php`.
    #[serde(default)]
    pub engine: Engine,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Default, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    #[default]
    Auto,
    Native,
    Builtin,
}

#[derive(Serialize)]
pub struct Validation {
    #[serde(flatten)]
    page: Page<Row>,
    /// The counts of the results, in words.
    summary: String,
    engines: Vec<&'static str>,
    /// The warnings and notes about dependencies that were left out.
    hidden: usize,
    /// The findings that the baseline took out.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<usize>,
    /// Whether the errors of dependencies get a heading of their own.
    #[serde(skip)]
    is_divided: bool,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    finding: Finding,
    /// Whether the commit that it was compared with lacks it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    new: bool,
}

/// The message, and the fix if there is one.
pub fn advice(Finding { message, fix, .. }: &Finding) -> String {
    fix.as_ref().map_or_else(|| message.clone(), |fix| format!("{message}. Fix: {}", fix.title))
}

/// `2 errors, 1 warning`, or `No findings`.
pub fn summary(all: &[Finding]) -> String {
    let count = |&severity: &Severity| {
        let count = all.iter().filter(|it| it.severity == severity).count();
        (count > 0).then(|| counted(count, severity.as_str()))
    };
    let counts: Vec<String> = Severity::ALL.iter().filter_map(count).collect();
    if counts.is_empty() { "No findings".to_owned() } else { counts.join(", ") }
}

pub fn run(shop: &Call<'_>, args: Args) -> Result<Validation> {
    let has_native = shop.snapshot.require(NATIVE.0).is_ok();
    if args.engine == Engine::Native && !has_native {
        return Err(Error::invalid(
            "Magento's own readers did not judge this snapshot. Build it with \
             `magesnap index --php php`, or ask with engine=builtin.",
        ));
    }
    let place = args.path.as_deref().map(|path| place(shop, path)).transpose()?;
    let selection = place.clone().map_or(Selection::Own, |place| Selection::Within(vec![place]));
    let (mut new, mut all) = match &args.since {
        Some(revision) => (newly_failing(shop, revision.trim())?, Vec::new()),
        // Without git or a first commit there is still an answer.
        None if place.is_none() => (
            newly_failing(shop, "HEAD").unwrap_or_default(),
            magesnap_check::findings(shop, &selection)?,
        ),
        None => (Vec::new(), magesnap_check::findings(shop, &selection)?),
    };
    let baseline = shop.served.root.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
    let is_native = |finding: &Finding| finding.rule == MAGENTO_REJECTS;
    let [accepted_new, accepted] = [&mut new, &mut all].map(|found| {
        found.retain(|it| {
            (args.engine == Engine::Auto || is_native(it) == (args.engine == Engine::Native))
                && place.iter().all(|place| paths::is_within(&it.place.file, place))
        });
        baseline.subtract_from(found)
    });
    let own = summary(&all[..all.partition_point(|it| it.own)]);
    let summary = match (&args.since, &place) {
        (Some(revision), _) => format!("{} since {}", summary(&new), revision.trim()),
        (None, Some(place)) if place.is_empty() => summary(&all),
        (None, Some(place)) => format!("{} in {place}", summary(&all)),
        (None, None) if new.is_empty() => format!("{own} in the shop's own code"),
        (None, None) => format!("{} since HEAD. {own} in the shop's own code", summary(&new)),
    };
    let listed = HashSet::from_iter(new.iter().map(|it| (&it.place, &it.message)));
    all.retain(|it| !listed.contains(&(&it.place, &it.message)));
    let count = all.len();
    all.retain(|it| place.is_some() || it.own || it.severity == Severity::Error);
    let hidden = count - all.len();

    let new = new.into_iter().map(|finding| Row { finding, new: true });
    let rows = new.chain(all.into_iter().map(|finding| Row { finding, new: false }));
    let builtin = (args.engine != Engine::Native).then_some("builtin");
    let native = (args.engine != Engine::Builtin && has_native).then_some("native");
    Ok(Validation {
        hidden,
        accepted: Some(accepted.max(accepted_new)).filter(|count| *count > 0),
        engines: builtin.into_iter().chain(native).collect(),
        is_divided: place.is_none(),
        page: args.paging.page(rows, 40),
        summary,
    })
}

fn newly_failing(shop: &Call<'_>, revision: &str) -> Result<Vec<Finding>> {
    let Some((builder, root)) = shop.builder().zip(shop.served.root.as_deref()) else {
        return Err(Error::invalid(
            "This server only reads snapshots, so it cannot judge another commit. Leave `since` \
             out, or run `magesnap check --since`.",
        ));
    };
    let files = git::files_at(root, revision)?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let then = Analysis::new(builder.earlier_state(shop.snapshot, &files)?);
    magesnap_check::newly_failing(&then.shop(shop.deadline.clone()), shop)
}

/// The folder or file that `given` names. A misspelt one must not pass for a clean one.
fn place(shop: &Shop<'_>, given: &str) -> Result<String> {
    if let Some(component) = shop.snapshot.components()?.named(given.trim()) {
        return Ok(component.path.clone());
    }
    let place = paths::normalized(given)?;
    if place.is_empty() || !paths::files_within(shop, &place, Scope::All)?.is_empty() {
        return Ok(place);
    }
    if is_module_name(&place) && !place.contains(['/', '.']) {
        let modules = shop.snapshot.components()?.modules().map(|module| &module.name);
        return Err(Error::unknown("module", &place, modules));
    }
    Ok(paths::find_file(shop, given)?.path.clone())
}

impl Answer for Validation {
    fn render(&self, out: &mut Text) {
        out.line(format_args!("{} (engine: {}).", self.summary, self.engines.join(" and ")));
        // The summary speaks of the older findings of the shop's own, so they need no first heading.
        let mut last = None;
        out.page(&self.page, |out, Row { finding, new }| {
            let part = match (new, finding.own || !self.is_divided) {
                (true, _) => "New:",
                (false, true) => "Older:",
                (false, false) => "Errors in dependencies:",
            };
            if last.replace(part).unwrap_or("Older:") != part {
                out.heading(part);
            }
            let Finding { severity, rule, place, .. } = finding;
            out.fact(format_args!("{severity} {rule}: {}", advice(finding)), place);
        });
        if let Some(accepted) = self.accepted {
            out.line(format_args!("{} accepts {}.", Baseline::FILE, counted(accepted, "finding")));
        }
        if self.hidden > 0 {
            let hidden = counted(self.hidden, "milder finding");
            out.line(format_args!("Dependencies have {hidden}; pass a module or folder as path."));
        }
    }
}
