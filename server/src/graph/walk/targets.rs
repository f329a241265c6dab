//! The objects that a call is made on. It may go to each of several: those of a DI pool, the totals
//! collectors, the carriers, or whatever implements a type that has no preference.

use itertools::Itertools;
use magesnap_format::context::Context;
use magesnap_format::receivers::Object;
use magesnap_format::records::code::{Call, CallKind, Value};
use magesnap_format::records::declaration::TOTALS;
use magesnap_format::records::di;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, TypeKind};

use super::Walk;
use crate::Result;
use crate::graph::carriers::carriers;
use crate::graph::methods;

/// A type with more implementations than this says nothing about which one runs.
const MAX_IMPLEMENTATIONS: usize = 6;
pub const IMPLEMENTATION: &str = "implementation";
const POOL: &str = "pool member";

/// The types on which `collect` stands for a section of `sales.xml`.
const COLLECTORS: [(&str, &str); 3] = [
    (r"Magento\Quote\Model\Quote\Address\Total\CollectorInterface", "quote"),
    (r"Magento\Sales\Model\Order\Invoice\Total\AbstractTotal", "order_invoice"),
    (r"Magento\Sales\Model\Order\Creditmemo\Total\AbstractTotal", "order_creditmemo"),
];

#[derive(Default)]
pub struct Targets {
    pub objects: Vec<Object>,
    /// A word for them, if they are the members of a list.
    pub list: Option<&'static str>,
    /// The areas that prefer another class.
    pub differs_in: Vec<Area>,
}

impl Walk<'_> {
    pub(super) fn targets(&self, context: Context<'_>, call: &Call) -> Result<Targets> {
        if call.kind != CallKind::Method || context.code[call.receiver] == Value::This {
            let objects = self.receivers.of_call(context, call)?;
            return Ok(Targets { objects, ..Targets::default() });
        }
        let hinted = self.receivers.of(context, call.receiver)?;
        let built = self.receivers.built_for_call(&hinted, call)?;
        let differs_in = match hinted.iter().find(|it| it.built_as.is_none() && !it.is_new) {
            Some(Object { class, .. }) => {
                self.areas_differing(class, |area| Ok(self.di.built(class, area)?.class))?
            }
            None => Vec::new(),
        };
        let (objects, list) = match self.members(context, call, &hinted, &built)? {
            Some((only, IMPLEMENTATION)) if only.len() == 1 => (only, None),
            Some((members, what)) => (members, Some(what)),
            None => (built, None),
        };
        Ok(Targets {
            objects,
            differs_in: if list.is_some() { Vec::new() } else { differs_in },
            list,
        })
    }

    /// The objects of the list that the call goes through, if it does, and a word for them.
    fn members(
        &self,
        context: Context<'_>,
        call: &Call,
        hinted: &[Object],
        declared: &[Object],
    ) -> Result<Option<(Vec<Object>, &'static str)>> {
        let some =
            |objects: Vec<Object>, what| Ok((!objects.is_empty()).then_some((objects, what)));
        let is_open = declared
            .iter()
            .map(|it| self.is_open(it, &call.name))
            .process_results(|mut all| all.all(|it| it))?;
        if is_element(context, call) {
            let is_injected = hinted.iter().any(|it| it.is_injected);
            let pool = if is_injected {
                declared.to_vec()
            } else {
                self.injected_lists(context, call, hinted)?
            };
            if !pool.is_empty() {
                return some(pool, POOL);
            }
        }
        let Some(object) = declared.first().filter(|_| is_open) else { return Ok(None) };
        for (collector, section) in COLLECTORS {
            if call.name == "collect" && self.shop.types.is_a(&object.class, collector)? {
                let totals = self.shop.snapshot.get(&TOTALS, section)?.unwrap_or_default();
                return some(self.built(totals.into_iter().filter_map(|it| it.class))?, "total");
            }
        }
        if call.name == "collectRates" {
            return some(
                self.built(carriers(self.shop)?.into_iter().map(|it| it.class))?,
                "carrier",
            );
        }
        let implementations = declared.iter().map(|it| self.implementations(&it.class));
        some(implementations.flatten_ok().try_collect()?, IMPLEMENTATION)
    }

    /// Whether the class leaves open what the method does.
    fn is_open(&self, object: &Object, method: &str) -> Result<bool> {
        let class = self.shop.types.class(&object.class)?;
        let member = self.shop.types.method(&object.class, method)?;
        let is_abstract = member.is_none_or(|it| {
            it.owner.kind == TypeKind::Interface
                || it.modifiers.has(Modifiers::ABSTRACT)
                || method == "collect"
        });
        Ok(is_abstract && class.is_some_and(|class| !methods::is_concrete(&class)))
    }

    /// Where the class reshapes its list on the way, whatever its array arguments hold that fits.
    fn injected_lists(
        &self,
        context: Context<'_>,
        call: &Call,
        hinted: &[Object],
    ) -> Result<Vec<Object>> {
        let arguments = self.di.arguments(context.type_name(), self.area)?;
        let mut pending = arguments
            .iter()
            .filter(|it| matches!(it.value, di::Value::Array(_)))
            .rev()
            .collect_vec();
        let mut names = Vec::new();
        while let Some(argument) = pending.pop() {
            match &argument.value {
                di::Value::Array(items) => pending.extend(items.iter().rev()),
                di::Value::Object { instance, .. } => names.push(instance.clone()),
                _ => {}
            }
        }
        let mut fitting = Vec::new();
        for object in self.built(names)? {
            let is_hinted = hinted
                .first()
                .map_or(Ok(true), |it| self.shop.types.is_a(&object.class, &it.class))?;
            if is_hinted && self.shop.types.method(&object.class, &call.name)?.is_some() {
                fitting.push(object);
            }
        }
        Ok(fitting)
    }

    fn implementations(&self, class: &str) -> Result<Vec<Object>> {
        let subtypes = self.shop.types.subtypes(class)?;
        let mut names = Vec::new();
        for subtype in subtypes.iter().filter(|_| subtypes.len() <= 2 * MAX_IMPLEMENTATIONS) {
            let class = self.shop.types.class(&subtype.name)?.filter(|it| methods::is_concrete(it));
            if class.map_or(Ok(true), |class| methods::is_off(self.shop, &class.file))? {
                continue;
            }
            names.push(subtype.name.clone());
        }
        self.built(if names.len() <= MAX_IMPLEMENTATIONS { names } else { Vec::new() })
    }

    fn built(&self, names: impl IntoIterator<Item = String>) -> Result<Vec<Object>> {
        let objects = names.into_iter().map(|name| Object::of(name.trim_start_matches('\\')));
        Ok(objects.map(|object| self.receivers.built(object)).try_collect()?)
    }
}

fn is_element(context: Context<'_>, call: &Call) -> bool {
    let mut value = &context.code[call.receiver];
    while let Value::Typed(inner, _) = value {
        value = &context.code[*inner];
    }
    matches!(value, Value::Element(..))
}
