//! `validate_config`: the faults that linking found, and what Magento's own readers said.

use magesnap_check::{Finding, Selection, Severity};
use magesnap_format::Scope;
use magesnap_format::records::finding::NATIVE;
use magesnap_format::rules::MAGENTO_REJECTS;
use magesnap_lookup::design::is_module_name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::{Error, Result, Shop, paths};

pub fn tool() -> Tool {
    let description = "Faults in the configuration: rejected files, misread values, missing classes, methods, templates and ACL ids, accidental order.";
    Tool::new("validate_config", description, run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// A file, a folder or a module; `.` is everything. Without it: the shop's own code, and the
    /// errors of its dependencies.
    path: Option<String>,
    /// `native` is what Magento's own readers said, if the index was built with `--php`.
    #[serde(default)]
    engine: Engine,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Default, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Engine {
    #[default]
    Auto,
    Native,
    Builtin,
}

#[derive(Serialize)]
struct Validation {
    #[serde(flatten)]
    page: Page<Finding>,
    /// The counts of the results, in words.
    summary: String,
    engines: Vec<&'static str>,
    /// The warnings and notes about dependencies that were left out.
    hidden: usize,
    /// Whether the errors of dependencies get a heading of their own.
    #[serde(skip)]
    is_divided: bool,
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

fn run(shop: &Shop<'_>, args: Args) -> Result<Validation> {
    let has_native = shop.snapshot.require(NATIVE.0).is_ok();
    if args.engine == Engine::Native && !has_native {
        return Err(Error::invalid(
            "Magento's own readers did not judge this snapshot. Build it with \
             `magesnap index --php php`, or ask with engine=builtin.",
        ));
    }
    let place = args.path.as_deref().map(|path| place(shop, path)).transpose()?;
    let selection = place.clone().map_or(Selection::Own, |place| Selection::Within(vec![place]));
    let mut all = magesnap_check::findings(shop, &selection)?;
    let is_native = |finding: &Finding| finding.rule == MAGENTO_REJECTS;
    all.retain(|it| {
        args.engine == Engine::Auto || is_native(it) == (args.engine == Engine::Native)
    });
    if let Some(place) = &place {
        all.retain(|finding| paths::is_within(&finding.place.file, place));
    }
    let count = all.len();
    all.retain(|it| place.is_some() || it.own || it.severity == Severity::Error);

    let own = all.partition_point(|reported| reported.own);
    let summary = match &place {
        Some(place) if place.is_empty() => summary(&all),
        Some(place) => format!("{} in {place}", summary(&all)),
        None => format!("{} in the shop's own code", summary(&all[..own])),
    };
    let builtin = (args.engine != Engine::Native).then_some("builtin");
    let native = (args.engine != Engine::Builtin && has_native).then_some("native");
    Ok(Validation {
        hidden: count - all.len(),
        engines: builtin.into_iter().chain(native).collect(),
        is_divided: place.is_none(),
        page: args.paging.page(all, 40),
        summary,
    })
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
        let mut needs_heading = self.is_divided;
        out.page(&self.page, |out, Finding { severity, rule, message, place, own, .. }| {
            if needs_heading && !own {
                out.heading("Errors in dependencies:");
                needs_heading = false;
            }
            out.fact(format_args!("{severity} {rule}: {message}"), place);
        });
        if self.hidden > 0 {
            let hidden = counted(self.hidden, "milder finding");
            out.line(format_args!("Dependencies have {hidden}; pass a module or folder as path."));
        }
    }
}
