//! Luma's JavaScript in what a Hyvä theme draws.

use std::collections::BTreeMap;

use magesnap_analysis::layout::{Statement, Statements};
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::facts::USES;
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::TemplateUse;
use magesnap_format::records::place::Place;
use magesnap_format::records::script::{CONFIG_FILE, UseKind};
use magesnap_lookup::design::{Design, TWIN_PREFIX, ViewId};

use crate::rule::{Judge, Report, Rule};
use crate::views::Views;

pub const RULE: Rule = Rule {
    id: "requirejs-in-hyva",
    severity: Severity::Warning,
    meaning: "A template that a Hyvä theme draws needs RequireJS or Knockout",
    explanation: "Hyvä loads neither, so `require()` throws in the browser, and `x-magento-init`, \
        `data-mage-init` and bindings do nothing. Write it in plain JavaScript or Alpine.js. A \
        module's template is reported if a `hyva_` handle names it, or if all the shop's own themes \
        are Hyvä themes and one of them draws it outside the checkout.",
    examples: &[
        r#"
--- app/design/frontend/Hyva/lab/registration.php
<?php \Magento\Framework\Component\ComponentRegistrar::register('theme', 'frontend/Hyva/lab', __DIR__);
--- app/design/frontend/Hyva/lab/theme.xml
<theme><title>Lab</title></theme>
--- app/design/frontend/Hyva/lab/Teahouse_Loyalty/templates/hint.phtml
<div «data-mage-init='{"Kettle_Checkout/js/quantity": {}}'¦x-data="quantity()"»></div>
"#,
        r#"
--- app/design/frontend/Hyva/lab/registration.php
<?php \Magento\Framework\Component\ComponentRegistrar::register('theme', 'frontend/Hyva/lab', __DIR__);
--- app/design/frontend/Hyva/lab/theme.xml
<theme><title>Lab</title></theme>
--- Lab_One/view/frontend/layout/«hyva_¦»default.xml
<?xml version="1.0"?><page><body><block name="lab" template="Lab_One::cup.phtml"/></body></page>
--- Lab_One/view/frontend/templates/cup.phtml
<script>require(['Kettle_Checkout/js/quantity'], function () {});</script>
"#,
        r#"
--- app/design/frontend/Hyva/lab/registration.php
<?php \Magento\Framework\Component\ComponentRegistrar::register('theme', 'frontend/Hyva/lab', __DIR__);
--- app/design/frontend/Hyva/lab/theme.xml
<theme><title>Lab</title></theme>
--- Lab_One/view/frontend/layout/hyva_checkout_cart_index.xml
<?xml version="1.0"?><page><body><block name="lab" template="Lab_One::cup.phtml"/></body></page>
--- Lab_One/view/frontend/layout/hyva_default.xml
<?xml version="1.0"?><page><body><referenceBlock name="lab"«¦ template="Lab_One::mug.phtml"»/></body></page>
--- Lab_One/view/frontend/templates/cup.phtml
<script>require(['Kettle_Checkout/js/quantity'], function () {});</script>
--- Lab_One/view/frontend/templates/mug.phtml
<div x-data="quantity()"></div>
"#,
    ],
    judge: Judge::Shop(judge),
};

/// Hyvä has no checkout of its own, and shops fall back to Luma for it.
const LUMA_PAGES: [&str; 2] = ["checkout_index_", "multishipping_"];

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let (views, components) = (Views::new(shop)?, shop.snapshot.components()?);
    let (mut hyva, mut has_own_luma) = (Vec::new(), false);
    for design in views.designs.iter().filter(|it| it.area == Area::Frontend) {
        match design.is_hyva()? {
            true => hyva.push(design),
            false => has_own_luma |= design.theme().is_some_and(|theme| theme.own),
        }
    }
    // Only a theme without children is likely to be in use.
    let is_parent = |design: &Design<'_>| {
        hyva.iter().any(|other| other.themes.iter().skip(1).any(|it| Some(it) == design.theme()))
    };
    let leaves = Vec::from_iter(hyva.iter().copied().filter(|it| !is_parent(it)));
    let mut unadapted: BTreeMap<&str, Vec<Place>> = BTreeMap::new();
    for &file in files.iter().filter(|_| !hyva.is_empty()) {
        let is_config = file.name() == CONFIG_FILE;
        if !is_config && file.class.language != Language::Template
            || file.class.area == Some(Area::Adminhtml)
        {
            continue;
        }
        let Some(component) = components.of_file(&file) else { continue };
        let is_its =
            |it: &&Design<'_>| it.theme().is_some_and(|it| it.full_name() == component.name);
        let is_in_theme = hyva.iter().any(is_its);
        if is_config && is_in_theme {
            report.warning(
                file.place(1),
                "a Hyvä theme loads no RequireJS, so this configures nothing",
            );
        }
        if is_config || !is_in_theme && component.kind != ComponentKind::Module {
            continue;
        }
        let Some((line, what)) = first_need(file)? else { continue };
        let (mut is_for_hyva, mut is_drawn) = (is_in_theme, false);
        if let Some(id) = ViewId::of_file(components, &file).filter(|_| !is_in_theme) {
            for design in &leaves {
                let uses =
                    if design.draws_on(file)? { design.template_uses(&id)? } else { continue };
                is_for_hyva |= is_meant_for_hyva(design, &uses)?;
                is_drawn = is_drawn || !has_own_luma && draws(design, &uses)?;
            }
        }
        if is_for_hyva {
            let message =
                format!("a Hyvä theme draws this template, and loads nothing that runs its {what}");
            report.warning(file.place(line), message);
        } else if is_drawn {
            unadapted.entry(&component.name).or_default().push(file.place(line));
        }
    }
    for (module, templates) in unadapted {
        let message = format!(
            "{module} is not adapted to Hyvä, so the RequireJS and Knockout code in its \
             templates never runs (places: {})",
            templates.len()
        );
        report.warning(templates[0].clone(), message).consequences.extend(templates);
    }
    Ok(())
}

fn first_need(file: FileRef<'_>) -> Result<Option<(u32, &'static str)>> {
    let text = file.text()?;
    // A template that asks whether RequireJS is there is written for both kinds of theme.
    if text.contains("typeof require") || text.contains("window.require") {
        return Ok(None);
    }
    let loads = file.facts(&USES)?.into_iter().find(|it| it.kind.loads_module());
    let loads = loads.map(|it| match it.kind {
        UseKind::Define | UseKind::Require => (it.line, "require()"),
        kind => (it.line, kind.as_str()),
    });
    let is_binding = |line: &str| line.contains("<!-- ko ") || line.contains("data-bind=\"scope");
    let binding = text.lines().position(is_binding).map(|at| (at as u32 + 1, "Knockout bindings"));
    Ok(loads.or(binding))
}

/// Whether a `hyva_` handle gives a block the template, and no layout takes either away.
fn is_meant_for_hyva(design: &Design<'_>, uses: &[TemplateUse]) -> Result<bool> {
    let mut statements = Statements::new(design);
    for used in uses.iter().filter(|it| it.handle.starts_with(TWIN_PREFIX)) {
        let all = statements.naming(&used.block)?;
        if !all.iter().any(|it| it.file.handle.starts_with(TWIN_PREFIX) && undoes(it, used)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the statement removes the block, or gives it another template.
fn undoes(statement: &Statement, used: &TemplateUse) -> bool {
    let instruction = statement.instruction();
    let changes = instruction.templates().next().is_some() && !instruction.tag.declares();
    instruction.flag("remove") == Some(true) || changes && statement.file.path != used.place.file
}

/// Whether a block with the template stands on some page, and no layout takes either away.
fn draws(design: &Design<'_>, uses: &[TemplateUse]) -> Result<bool> {
    let mut statements = Statements::new(design);
    for used in uses {
        if LUMA_PAGES.iter().any(|it| used.handle.starts_with(it)) {
            continue;
        }
        let all = statements.naming(&used.block)?;
        let is_undone = all.iter().any(|it| {
            undoes(it, used)
                || it.file.path != used.place.file && it.file.handle.starts_with(TWIN_PREFIX)
        });
        let Some(declaration) = all.iter().find(|it| it.instruction().tag.declares()) else {
            continue;
        };
        let parent = declaration
            .instruction()
            .parent
            .and_then(|at| declaration.file.instructions.get(at as usize));
        let has_parent = match parent {
            Some(parent) => !statements.declarations(&parent.name)?.is_empty(),
            None => false,
        };
        if has_parent && !is_undone {
            return Ok(true);
        }
    }
    Ok(false)
}
