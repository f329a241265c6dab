//! Cart rules and free shipping that do not apply. The rules themselves are in the database, so
//! this gives the code that decides, and whatever of it the shop has changed.

use itertools::Itertools;
use magesnap_format::records::file::Area;

use crate::Result;
use crate::diagnosis::case::{Case, Diagnosis};

/// A class, its method, and what it decides.
type Decision = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const RULE_STEPS: [Decision; 5] = [
    (r"Magento\SalesRule\Model\ResourceModel\Rule\Collection", "setValidationFilter", "picks rules by website, group, dates and coupon"),
    (r"Magento\SalesRule\Model\Utility", "canProcessRule", "checks usage limits and the conditions"),
    (r"Magento\SalesRule\Model\Rule\Condition\Address", "validate", "tests the subtotal and the address"),
    (r"Magento\SalesRule\Model\RulesApplier", "applyRules", "matches items, and stops at a rule that discards later ones"),
    (r"Magento\SalesRule\Model\Quote\Discount", "collect", "adds the discount to the totals"),
];
#[rustfmt::skip]
const SHIPPING_STEPS: [Decision; 5] = [
    (r"Magento\Quote\Model\Quote\Address\FreeShippingInterface", "isFreeShipping", "decides for the address"),
    (r"Magento\OfflineShipping\Model\SalesRule\Calculator", "processFreeShipping", "applies a rule's free shipping"),
    (r"Magento\SalesRule\Model\Utility", "canProcessRule", "checks the rule's usage limits and conditions"),
    (r"Magento\Quote\Model\Quote\Address", "requestShippingRates", "tells the carriers the subtotal after discount"),
    (r"Magento\OfflineShipping\Model\Carrier\Freeshipping", "collectRates", "compares it with the minimum amount"),
];
/// A cart's totals are collected in each of these.
const CART_AREAS: [Area; 3] = [Area::Frontend, Area::WebapiRest, Area::Graphql];

pub fn rule(case: &Case<'_>, _: &[String]) -> Result<Diagnosis> {
    let fix = "Check the rule's status, websites, customer groups, dates, usage limits and priority. A product \
               attribute in a condition must be marked \"Use for Promo Rule Conditions\".";
    through(case, Diagnosis::new("One of these steps turns the rule down.", fix), &RULE_STEPS)
}

pub fn free_shipping(case: &Case<'_>, _: &[String]) -> Result<Diagnosis> {
    let fix = "For the carrier, check carriers/freeshipping/active and free_shipping_subtotal with trace_config. \
               For a rule, check its \"Free Shipping\" action, and that the carrier honours it.";
    through(
        case,
        Diagnosis::new("One of these steps decides against free shipping.", fix),
        &SHIPPING_STEPS,
    )
}

fn through(case: &Case<'_>, mut diagnosis: Diagnosis, steps: &[Decision]) -> Result<Diagnosis> {
    let di = case.shop.di();
    for (name, method, decision) in steps {
        let class = di.built(name, CART_AREAS[0])?.class;
        let Some(member) = case.shop.types.method(&class, method)? else { continue };
        diagnosis.fact(format!("{class}::{method} {decision}"), member.place());
        let chains: Vec<_> =
            CART_AREAS.iter().map(|area| di.chain(&class, method, *area)).try_collect()?;
        for call in chains.into_iter().flatten().unique_by(|call| call.hook.place.clone()) {
            diagnosis.fact(
                format!("  changed by the {} plugin {}", call.hook.kind, call.plugin.class),
                call.hook.place,
            );
        }
    }
    Ok(Diagnosis { is_vague: true, ..diagnosis })
}
