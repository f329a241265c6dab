//! Classes that are not what Magento demands where the configuration names them.

use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::facts::SPELLINGS;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{TypeKind, short_name};
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::NameRole;
use magesnap_lookup::generated::{Generated, Generator};
use magesnap_lookup::types::Class;

use crate::finding::Finding;
use crate::requests::{self, Contract, Reach, Request, Suspects};
use crate::rule::{Judge, Report, Rule};

pub const WRONG_INTERFACE: Rule = Rule {
    id: "wrong-interface",
    severity: Severity::Error,
    meaning: "A class lacks the interface or method that Magento demands of its part",
    explanation: "Magento tests what it builds for an observer, a block, a view model, a resolver, \
        a command, a setup patch, a total, an indexer, a data provider, a payment method or the \
        model of a setting, and throws if it is of another type. Having the right methods is not \
        enough: declare the interface.",
    examples: &[
        r#"
--- Lab_One/etc/events.xml
<event name="checkout_order_placed"><observer name="lab" instance="Lab\One\Watcher"/></event>
--- Lab_One/Watcher.php
use Magento\Framework\Event\{Observer, ObserverInterface};
class Watcher «¦implements ObserverInterface »{ public function execute(Observer $observer) {} }
"#,
        r#"
--- vendor/magento/framework/View/Element/Block/ArgumentInterface.php
<?php namespace Magento\Framework\View\Element\Block; interface ArgumentInterface {}
--- Lab_One/Points.php
class Points «¦implements \Magento\Framework\View\Element\Block\ArgumentInterface »{}
--- Lab_One/view/frontend/layout/checkout_cart_index.xml
<?xml version="1.0"?>
<page xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><body><referenceBlock name="cart.summary">
    <arguments><argument name="points" xsi:type="object">Lab\One\Points</argument></arguments>
</referenceBlock></body></page>
"#,
        r"
--- vendor/magento/framework/Setup/Patch/DataPatchInterface.php
<?php namespace Magento\Framework\Setup\Patch; interface DataPatchInterface {}
--- Lab_One/Setup/Patch/Data/AddTeas.php
class AddTeas «¦implements \Magento\Framework\Setup\Patch\DataPatchInterface »{}
",
        r#"
--- Lab_One/Sizes.php
class Sizes { public function «getOptions¦toOptionArray»() { return []; } }
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><group id="pot"><field id="size" type="select">
    <source_model>Lab\One\Sizes</source_model>
</field></group></section></system>
"#,
    ],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    for request in requests::configured(shop, &Suspects::new(shop, selected)?)? {
        let Request { subject, name, place, contract, .. } = &request;
        let area = if let Reach::In(area) = request.reach { area } else { Area::Global };
        let mut class = shop.di().built(name, area)?.class;
        if let Some(Generated { generator: Generator::Proxy, source }) =
            Generated::find(&shop.types, &class)?
        {
            class = source;
        }
        // An interface without a preference cannot be built at all.
        let linked = shop.types.linked(&class)?;
        let Some(linked) = linked.filter(|it| it.knows_lineage && it.class.kind == TypeKind::Class)
        else {
            continue;
        };
        match contract {
            Contract::Type(types @ [usual, ..]) if !types.iter().any(|it| linked.is_a(it)) => {
                let Some(wanted) = shop.types.linked(usual)? else { continue };
                let message =
                    format!("{subject} is {class}, which is no {usual}, so Magento throws");
                let finding = report.error(place.clone(), message);
                if wanted.class.kind == TypeKind::Interface
                    && wanted.methods().all(|it| linked.method(&it.name).is_some())
                {
                    offer_interface(shop, &linked.class, usual, finding)?;
                }
            }
            Contract::Method(method) if linked.knows_members => {
                let is_public = linked.method(method).is_some_and(|it| it.modifiers.is_public());
                // `DataObject::__call` serves accessors alone.
                let is_magic = linked.method("__call").is_some_and(|it| {
                    short_name(&it.owner.name) != "DataObject" || method.starts_with("get")
                });
                if !is_public && !is_magic {
                    let message = format!(
                        "{subject} is {class}, which has no public {method}(), so Magento throws"
                    );
                    report.error(place.clone(), message);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn offer_interface(
    shop: &Shop<'_>,
    class: &Class,
    interface: &str,
    finding: &mut Finding,
) -> Result<()> {
    let file = shop.snapshot.file(&class.file)?.filter(|it| it.class.own);
    let Some((file, name)) = file.zip(class.name_span) else { return Ok(()) };
    let spellings = file.facts(&SPELLINGS)?;
    let head = spellings.iter().skip_while(|it| it.span.start <= name.start);
    let last =
        head.take_while(|it| matches!(it.role, NameRole::Extends | NameRole::Implements)).last();
    let end = last.map_or(name.end, |it| it.span.end);
    let joint = if class.interfaces.is_empty() { " implements" } else { "," };
    let (span, text) = (Span { start: end, end }, format!("{joint} \\{interface}"));
    let title = format!("let {} implement `{}`", short_name(&class.name), short_name(interface));
    finding.with_fix(title, vec![Edit::Replace { file: class.file.clone(), span, text }]);
    Ok(())
}
