//! What the shop's files say, whether or not it has a snapshot.

use std::path::Path;

use itertools::Itertools;
use magesnap_format::records::composer::Requirement;
use magesnap_format::records::finding::is_gap;
use magesnap_indexer::walk::Tree;
use magesnap_server::answer::counted;

use super::line::Line;

const MAX_NAMED: usize = 5;

pub fn lines(root: &Path, tree: &Tree) -> Vec<Line> {
    let modules = tree.components.modules().collect_vec();
    let own = modules.iter().filter(|it| it.own).count();
    let off = modules.iter().filter(|it| !it.enabled).count();
    let modules = counted(modules.len(), "module");
    let shop = format!("{}, with {modules} ({own} own, {off} off)", root.display());
    let mut lines = vec![Line::ok("Shop", shop)];
    let gaps = tree.findings.iter().filter(|it| is_gap(it.severity, &it.rule));
    lines.extend(
        gaps.map(|it| Line::gap("Shop", &it.message, "Until then, any answer may be wrong.")),
    );
    if tree.components.order_is_assumed {
        lines.push(Line::note(
            "Shop",
            "there is no app/etc/config.php, so every module counts as enabled",
            "In a whole shop, commit the one that `bin/magento setup:upgrade` writes.",
        ));
    }
    lines.push(match &tree.magento_version {
        Some(version) => Line::ok("Release", format!("Magento {version}")),
        None => Line::note(
            "Release",
            "unknown, since no Composer file names one",
            "In a whole shop, run `composer install`.",
        ),
    });
    lines.extend(packages(tree.components.packages.iter().flat_map(|it| &it.missing)));
    lines
}

fn packages<'a>(missing: impl Iterator<Item = &'a Requirement>) -> Vec<Line> {
    let (of_shop, of_modules): (Vec<_>, Vec<_>) =
        missing.partition(|it| !it.place.file.contains('/'));
    let of_shop = of_shop.into_iter().map(|it| &it.package).dedup().collect_vec();
    let of_modules = of_modules.into_iter().map(|it| &it.package).dedup();
    let of_modules = of_modules.filter(|it| !of_shop.contains(it)).collect_vec();
    let named = |packages: &[&String], asker: &str| {
        let more = if packages.len() > MAX_NAMED { " and more" } else { "" };
        let names = packages.iter().take(MAX_NAMED).format(", ");
        format!("{asker} {} not installed: {names}{more}", counted(packages.len(), "package"))
    };
    let mut lines = Vec::new();
    if !of_shop.is_empty() {
        let found = named(&of_shop, "the shop requires");
        lines.push(Line::gap("Packages", found, "Run `composer install`."));
    }
    if !of_modules.is_empty() {
        let remedy = "Composer does not read app/code: `composer require` those that are in use.";
        lines.push(Line::note("Packages", named(&of_modules, "modules require"), remedy));
    }
    if lines.is_empty() {
        lines.push(Line::ok("Packages", "all that are required are installed"));
    }
    lines
}
