//! What a property holds: by its hints, by what is injected, or by what is assigned to it.

use std::sync::Arc;

use super::{Object, Question, union};
use crate::context::Context;
use crate::types::Class;
use magesnap_format::Result;
use magesnap_format::records::php::{Modifiers, Property};

impl Question<'_> {
    pub(super) fn property(
        &self,
        context: Context<'_>,
        owner: &Object,
        name: &str,
    ) -> Result<Vec<Object>> {
        let lineage = self.types.shared_lineage(&owner.class)?;
        // A class sees its own private property, whatever the classes below it declare.
        let keeps_it = |class: &&Arc<Class>| {
            context.code.class_of(context.body) == Some(&class.name)
                && class.property(name).is_some_and(|it| it.modifiers.has(Modifiers::PRIVATE))
        };
        let holders = lineage.iter().find(keeps_it).map_or(&lineage[..], std::slice::from_ref);
        let declarations = holders.iter().filter_map(|class| declaration(class, name));

        let mut found = Vec::new();
        for hint in declarations.clone().filter_map(|property| property.hint.as_deref()) {
            found = self.or_else(found, || self.hinted(hint, Some(owner)))?;
        }
        if let Some(parameter) = declarations.clone().find_map(|it| it.parameter.as_deref()) {
            found = self.passed_to_constructor(owner, parameter, found)?;
        }
        self.or_else(found, || union(holders.iter().map(|class| self.assigned(class, owner, name))))
    }

    /// A subclass may ask for a narrower type under the same name, and `di.xml` may give one.
    fn passed_to_constructor(
        &self,
        owner: &Object,
        parameter: &str,
        mut hinted: Vec<Object>,
    ) -> Result<Vec<Object>> {
        let constructor = self.types.method(&owner.class, "__construct")?;
        let mut parameters = constructor.iter().flat_map(|method| &method.parameters);
        if let Some(class) = parameters.find(|it| it.name == parameter).and_then(|it| it.class())
            && let [declared] = &hinted[..]
            && self.types.is_a(class, &declared.class)?
        {
            hinted = vec![self.named(class)?];
        }
        let Some(wiring) = self.wiring else { return Ok(hinted) };
        match &owner.built_as {
            Some(type_name) => self.or_else(wiring.injected(type_name, parameter)?, || Ok(hinted)),
            None => self.or_else(hinted, || wiring.injected(&owner.class, parameter)),
        }
    }

    fn assigned(&self, class: &Class, owner: &Object, name: &str) -> Result<Vec<Object>> {
        let code = self.types.code(class)?;
        let assignments = code.bodies.iter().flat_map(|body| {
            body.assignments.iter().filter(|it| it.property == name).map(move |it| (body, it.value))
        });
        let own = assignments.filter(|(body, _)| code.class_of(body) == Some(&class.name));
        union(own.map(|(body, value)| {
            let context = Context::new(code, body).on(&owner.class);
            self.item(context.built_as(owner.built_as.as_deref()), value)
        }))
    }
}

fn declaration<'c>(class: &'c Class, name: &str) -> Option<&'c Property> {
    class.properties.iter().chain(&class.assigned_properties).find(|it| it.name == name)
}
