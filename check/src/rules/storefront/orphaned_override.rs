//! A theme's files that are meant to override, and miss their original.

use itertools::Itertools;
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::file::Language;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::requirejs::NAMINGS;
use magesnap_lookup::design::{Design, ViewId};

use crate::rule::{Judge, Report, Rule};
use crate::views::Views;
use crate::{places, slip};

/// The indexer reports layout files under `override/` as it collects them.
pub const RULE: Rule = Rule {
    id: "orphaned-override",
    severity: Severity::Error,
    meaning: "A theme overrides a layout file, template, script or email that does not exist",
    explanation: "A file under `layout/override` without an original makes every page throw. Any \
        other is merely never used. A theme may add files of its own, so one is reported only if \
        nothing names it, and the module or a parent theme has what it is plainly meant to replace.",
    examples: &[
        r"
--- app/design/frontend/Teahouse/green/Kettle_Checkout/layout/override/base/lab_gone.xml
«<page><body/></page>¦»
",
        "--- app/design/frontend/Teahouse/green/Teahouse_Loyalty/templates/«hnit¦banner».phtml\n<p></p>",
        "--- app/design/frontend/Teahouse/green/Teahouse_Loyalty/templates/«cart/¦»hint.phtml\n<p></p>",
        "--- app/design/frontend/Teahouse/green/«Kettle_Checkout¦Teahouse_Loyalty»/templates/hint.phtml\n<p></p>",
        "--- app/design/frontend/Teahouse/green/Kettle_Checkout/web/«¦js/»quantity.js\ndefine({});",
    ],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let (views, components) = (Views::new(shop)?, shop.snapshot.components()?);
    let may_override = |file: &&FileRef<'_>| {
        matches!(file.class.language, Language::Template | Language::Html | Language::JavaScript)
    };
    for &file in files.iter().filter(may_override) {
        let Some(theme) = components.of_file(&file).filter(|it| it.kind == ComponentKind::Theme)
        else {
            continue;
        };
        let is_its = |it: &&Design<'_>| it.theme().is_some_and(|it| it.full_name() == theme.name);
        let Some(design) = views.designs.iter().find(is_its) else { continue };
        let Some(id) = ViewId::of_file(components, &file) else { continue };
        if views.module_of(&id)?.is_none()
            || design.fault().is_some()
            || design.resolve(&id, None)?.len() > 1
            || design.left_out(&id)?.is_some()
            || is_named(shop, &id)?
        {
            continue;
        }
        let Some(original) = original(&views, design, file, &id)? else { continue };
        let message = format!(
            "neither the module nor a parent theme has {id} and nothing names it, so this \
             overrides nothing; the original is {original}"
        );
        places::offer_move(
            shop,
            report.warning(file.place(1), message),
            theme,
            &original.in_theme(),
        )?;
    }
    Ok(())
}

fn is_named(shop: &Shop<'_>, id: &ViewId) -> Result<bool> {
    let words = [id.to_string(), id.to_string().replace(".js", ".min.js"), id.path.clone()]
        .into_iter()
        .chain(id.knockout_name());
    for word in words.chain(id.requirejs_id()) {
        if !places::spelling(shop, &word)?.is_empty()
            || shop.snapshot.get(&NAMINGS, &word)?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The file that the theme does not override yet, and whose path is a near miss, differs only by
/// further folders, or is the same in another module.
fn original(
    views: &Views<'_, '_>,
    design: &Design<'_>,
    file: FileRef<'_>,
    id: &ViewId,
) -> Result<Option<ViewId>> {
    let mut beside = views.beside(&[design], id)?;
    beside.retain(|(_, it)| it.class.area.is_none_or(|area| area == design.area));
    let (own, others): (Vec<_>, Vec<_>) =
        beside.iter().partition(|(_, it)| it.class.component == file.class.component);
    let others = others.iter().map(|(it, _)| it.path.as_str());
    let open = Vec::from_iter(others.filter(|path| own.iter().all(|(it, _)| it.path != *path)));
    let is_nested = |path: &&&str| is_within(path, &id.path) || is_within(&id.path, path);
    let nested = open.iter().filter(is_nested).all_equal_value().ok().map(|it| (*it).to_owned());
    if let Some(path) = slip::meant(&id.path, &open).or(nested) {
        return Ok(Some(ViewId { path, ..id.clone() }));
    }
    let mut elsewhere = Vec::new();
    for module in design.snapshot.components()?.enabled_modules() {
        let other = ViewId { module: Some(module.name.clone()), ..id.clone() };
        let winner = design.winner(&other)?;
        elsewhere
            .extend(winner.filter(|it| it.class.component != file.class.component).map(|_| other));
    }
    Ok(elsewhere.into_iter().exactly_one().ok())
}

/// Whether `long` is `short` with further folders.
fn is_within(short: &str, long: &str) -> bool {
    let mut parts = long.split('/');
    short.split('/').all(|part| parts.any(|it| it == part)) && parts.next().is_none()
}
