//! A controller that the router does not take for one.

use magesnap_analysis::{Result, Shop, classes, files};
use magesnap_format::records::facts::Index;
use magesnap_format::records::finding::Severity;

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const NO_ACTION: Rule = Rule {
    id: "controller-is-no-action",
    severity: Severity::Warning,
    meaning: "A controller does not implement `ActionInterface`, so its URL answers 404",
    explanation: "The router finds a controller by its file's path, and passes over a class that \
        is no `ActionInterface`. Implement `HttpGetActionInterface` or `HttpPostActionInterface`.",
    examples: &[r"
--- Lab_One/Controller/Tea/Brew.php
class Brew «¦implements \Magento\Framework\App\ActionInterface »{ public function execute() {} }
"],
    judge: Judge::File(judge),
};

const ACTION: &str = r"Magento\Framework\App\ActionInterface";

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if !file.path.contains("/Controller/") {
        return Ok(());
    }
    for declared in &file.symbols()?.types {
        let name = &declared.name;
        let is_routable =
            matches!(Vec::from_iter(name.split('\\'))[..], [_, _, "Controller", _, _, ..]);
        let linked = shop.types.linked(name)?.filter(|it| is_routable && it.knows_lineage);
        let Some(linked) = linked.filter(|it| classes::is_concrete(&it.class)) else { continue };
        let execute = linked.method("execute");
        if !linked.is_a(ACTION)
            && execute.is_some_and(|it| it.modifiers.is_public() && it.parameters.is_empty())
            && files::holding(shop, Index::Injects, name)?.is_empty()
            && shop.di().declarations(name)?.mentions.is_empty()
        {
            let message = format!("{name} is no {ACTION}, so the router passes over it");
            report.warning(linked.class.place(), message);
        }
    }
    Ok(())
}
