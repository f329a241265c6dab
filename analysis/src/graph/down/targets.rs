//! The objects that a call is made on. It may go to each of several: those of a DI pool, the totals
//! collectors, the carriers, or whatever implements a type that has no preference.

use itertools::Itertools;
use magesnap_format::records::code::{Call, CallKind, Value};
use magesnap_format::records::declaration::TOTALS;
use magesnap_format::records::di::{self, SETUPS};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Object;

use super::Walk;
use crate::graph::carriers::carriers;
use crate::graph::tree::List;
use crate::{ClassName, Result, classes, files};

/// A type with more implementations than this says nothing about which one runs.
const MAX_IMPLEMENTATIONS: usize = 6;

/// The types on which `collect` stands for a section of `sales.xml`.
const COLLECTORS: [(&str, &str); 3] = [
    (r"Magento\Quote\Model\Quote\Address\Total\CollectorInterface", "quote"),
    (r"Magento\Sales\Model\Order\Invoice\Total\AbstractTotal", "order_invoice"),
    (r"Magento\Sales\Model\Order\Creditmemo\Total\AbstractTotal", "order_creditmemo"),
];

#[derive(Default)]
pub struct Targets {
    pub objects: Vec<Object>,
    pub list: Option<List>,
    /// The areas that prefer another class.
    pub differs_in: Vec<Area>,
}

impl Walk<'_> {
    pub(super) fn targets(&self, context: Context<'_>, call: &Call) -> Result<Targets> {
        if call.kind != CallKind::Method || context.code[call.receiver] == Value::This {
            let objects = self.receivers.of_call(context, call)?;
            return Ok(Targets { objects, ..Targets::default() });
        }
        let hinted = self.receivers.resolve(context, call.receiver)?;
        let built = self.receivers.built_for_call(&hinted, call)?;
        let objects = match self.members(context, call, &hinted, &built)? {
            Some((only, List::Implementations)) if only.len() == 1 => only,
            Some((objects, list)) if !objects.is_empty() => {
                return Ok(Targets { objects, list: Some(list), differs_in: Vec::new() });
            }
            _ => built,
        };
        let differs_in = match hinted.iter().find(|it| it.built_as.is_none() && !it.is_new) {
            Some(object) => self.areas_building_another(&object.class)?,
            None => Vec::new(),
        };
        Ok(Targets { objects, list: None, differs_in })
    }

    /// The objects of the list that the call goes through, if it does.
    fn members(
        &self,
        context: Context<'_>,
        call: &Call,
        hinted: &[Object],
        built: &[Object],
    ) -> Result<Option<(Vec<Object>, List)>> {
        if matches!(context.code.untyped(call.receiver), Value::Element(..)) {
            let pool = if hinted.iter().any(|it| it.is_injected) {
                built.to_vec()
            } else {
                self.injected_lists(context, call, hinted)?
            };
            if !pool.is_empty() {
                return Ok(Some((pool, List::Pool)));
            }
        }
        let Some(first) = built.first() else { return Ok(None) };
        for object in built {
            if !self.is_open(object, &call.name)? {
                return Ok(None);
            }
        }
        for (collector, section) in COLLECTORS {
            if call.name == "collect" && self.shop.types.is_a(&first.class, collector)? {
                let totals = self.shop.snapshot.get(&TOTALS, section)?.unwrap_or_default();
                let totals = self.built(totals.into_iter().filter_map(|it| it.class))?;
                return Ok(Some((totals, List::Totals)));
            }
        }
        if call.name == "collectRates" {
            let carriers =
                self.built(carriers(self.shop)?.into_iter().map(|it| it.class.into()))?;
            return Ok(Some((carriers, List::Carriers)));
        }
        let implementations = built.iter().map(|it| self.implementations(&it.class));
        Ok(Some((implementations.flatten_ok().try_collect()?, List::Implementations)))
    }

    /// For a walk in the global scope, the areas that build another class for a name.
    pub(super) fn areas_building_another(&self, name: &str) -> Result<Vec<Area>> {
        let mut differing = Vec::new();
        if self.area == Area::Global {
            let class_in = |area| self.di.built(name, area).map(|built| built.class);
            for (area, _) in self.shop.snapshot.get(&SETUPS, name)?.unwrap_or_default() {
                if area != Area::Global && class_in(area)? != class_in(Area::Global)? {
                    differing.push(area);
                }
            }
        }
        Ok(differing)
    }

    /// Whether the class leaves open what the method does. The base classes of totals have a
    /// `collect` that only prepares, so that counts as open too.
    fn is_open(&self, object: &Object, method: &str) -> Result<bool> {
        let class = self.shop.types.class(&object.class)?;
        let member = self.shop.types.method(&object.class, method)?;
        let is_abstract = member.is_none_or(|it| {
            it.owner.kind == TypeKind::Interface
                || it.modifiers.has(Modifiers::ABSTRACT)
                || method == "collect"
        });
        Ok(is_abstract && class.is_some_and(|class| !classes::is_concrete(&class)))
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
            let class = self.shop.types.class(&subtype.name)?.filter(|it| classes::is_concrete(it));
            if class.map_or(Ok(true), |class| files::is_off(self.shop, &class.file))? {
                continue;
            }
            names.push(subtype.name.clone());
        }
        self.built(if names.len() <= MAX_IMPLEMENTATIONS { names } else { Vec::new() })
    }

    fn built(&self, names: impl IntoIterator<Item = String>) -> Result<Vec<Object>> {
        let objects = names.into_iter().map(|name| Object::new(&ClassName::new(&name)));
        Ok(objects.map(|object| self.receivers.built(object)).try_collect()?)
    }
}
