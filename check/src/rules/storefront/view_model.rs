//! View models that a template calls, and that no layout gives its block.

use magesnap_analysis::{Result, Shop, files};
use magesnap_format::records::code::{Call, Code, Flags, Value};
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::{Area, FileKind, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::TemplateUse;
use magesnap_lookup::design::ViewId;
use magesnap_lookup::di::Di;
use magesnap_lookup::layouts;

use crate::file::JudgedFile;
use crate::places;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "missing-view-model",
    severity: Severity::Warning,
    meaning: "A template calls a view model that its block is not given",
    explanation: "`$block->getViewModel()` reads the argument `view_model`, and not `viewModel`. \
        Without it the template calls a method on null, and the page fails.",
    examples: &[r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?>
<page xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><body>
    <block name="lab" template="Lab_One::cup.phtml"><arguments>
        <argument name="«viewModel¦view_model»" xsi:type="object">Lab\One\ViewModel\Cup</argument>
    </arguments></block>
</body></page>
--- Lab_One/ViewModel/Cup.php
class Cup implements \Magento\Framework\View\Element\Block\ArgumentInterface { public function getSize() {} }
--- vendor/magento/framework/View/Element/Block/ArgumentInterface.php
<?php namespace Magento\Framework\View\Element\Block; interface ArgumentInterface {}
--- Lab_One/view/frontend/templates/cup.phtml
<?php $cup = $block->getViewModel(); $cup->getSize(); ?>
"#],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.class.language != Language::Template {
        return Ok(());
    }
    let code = file.code()?;
    let Some(body) = code.bodies.iter().find(|body| body.name.is_empty()) else { return Ok(()) };
    let mut seen = Vec::new();
    for used in body.calls.iter().filter(|it| !it.flags.has(Flags::GUARDED | Flags::CONDITIONAL)) {
        let Value::Result(position) = code.untyped(used.receiver) else { continue };
        let Some(call) = body.calls.get(*position as usize) else { continue };
        let Some(key) = key_read(code, call).filter(|key| !seen.contains(key)) else { continue };
        seen.push(key.clone());
        let Some(id) = ViewId::of_file(shop.snapshot.components()?, file) else { return Ok(()) };
        let mut uses = layouts::template_uses(shop.snapshot, &id)?;
        uses.retain(|it| it.area.zip(file.class.area).is_none_or(|(a, b)| a == b));
        let Some(first) = uses.first() else { return Ok(()) };
        let mut is_given = !layouts::template_mentions(shop.snapshot, &id)?.is_empty()
            || is_set_by_code(shop, file, &key)?;
        for used in &uses {
            is_given = is_given || may_give(shop, used, call, &key)?;
        }
        if !is_given {
            let message = format!(
                "the block `{}` of {} has no argument `{key}`, so the template calls {}() on null",
                first.block, first.handle, used.name
            );
            let span =
                call.offset.map(|start| (start as usize..start as usize + call.name.len()).into());
            report.warning(file.place(call.line).with_span(span), message);
        }
    }
    Ok(())
}

/// The key of the block's data that `call` reads, if it is named like a view model.
fn key_read(code: &Code, call: &Call) -> Option<String> {
    let is_block = matches!(code.untyped(call.receiver), Value::Given(name) if name == "block");
    let key = match call.name.strip_prefix("get").filter(|_| is_block)? {
        "Data" => code.text(call.argument(0))?.to_owned(),
        name => name.chars().enumerate().fold(String::new(), |mut key, (at, c)| {
            key.extend((at > 0 && c.is_uppercase()).then_some('_'));
            key + &c.to_lowercase().to_string()
        }),
    };
    key.to_lowercase().replace('_', "").contains("viewmodel").then_some(key)
}

fn may_give(shop: &Shop<'_>, used: &TemplateUse, call: &Call, key: &str) -> Result<bool> {
    let (di, area) = (Di::new(shop.snapshot, &shop.types), used.area.unwrap_or(Area::Frontend));
    for class in &used.classes {
        let built = di.built(class, area)?;
        let lineage = shop.types.lineage(&built.class)?;
        let spelling = places::spelling(shop, key)?;
        if lineage.is_empty()
            || call.name != "getData" && shop.types.method(&built.class, &call.name)?.is_some()
            || lineage.iter().any(|owner| spelling.iter().any(|it| it.path == owner.file))
            || di.injected_items(&built.type_name, "data", area)?.iter().any(|it| it.name == key)
        {
            return Ok(true);
        }
    }
    Ok(used.argument.is_some() || used.view_models.iter().any(|(name, _)| name == key))
}

/// Whether a class or another template of the same module or theme may set it.
fn is_set_by_code(shop: &Shop<'_>, file: &JudgedFile<'_>, key: &str) -> Result<bool> {
    let mut setting = places::spelling(shop, key)?;
    setting.retain(|it| it.class.language == Language::Php && it.class.kind != FileKind::Block);
    setting.extend(files::holding(shop, Index::Call, &format!("set{}", key.replace('_', "")))?);
    Ok(setting.iter().any(|it| it.class.component == file.class.component))
}
