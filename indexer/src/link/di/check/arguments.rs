//! Arguments that no constructor takes, which Magento passes over without a word.

use foldhash::HashSet;
use magesnap_format::Result;
use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_lookup::generated::PROXY;
use magesnap_lookup::near;

use super::Checks;
use crate::link::di::scope::{Scope, TypeConfig};

impl Checks<'_> {
    pub(super) fn unknown_arguments(
        &self,
        scope: &Scope,
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        // Many virtual types of one class tend to repeat one slip.
        let mut reported = HashSet::default();
        for (owner, config) in scope.types() {
            let class = self.real_class(owner, scope.area);
            for argument in config.arguments.values() {
                if !self.takes(owner, &argument.name, scope.area)?
                    && reported.insert((class, &argument.name, &argument.place.file))
                {
                    let message = format!(
                        "the constructor of {class} has no ${}, so the argument is not used",
                        argument.name
                    );
                    let meant = self.parameter_meant(class, config, argument, scope.area)?;
                    let is_leftover =
                        meant.is_none() && matches!(argument.value, Value::Object { .. });
                    let finding = if is_leftover { Finding::note } else { Finding::warning };
                    let finding = finding("unknown-argument", argument.place.clone(), message);
                    findings.push(finding.with_correction(&argument.name, meant));
                }
            }
        }
        Ok(())
    }

    /// One of a like name, or one without an argument that would get another object by this one.
    fn parameter_meant(
        &self,
        class: &str,
        config: &TypeConfig,
        argument: &Argument,
        area: Area,
    ) -> Result<Option<String>> {
        let types = self.context.shop.types();
        let Some(constructor) = types.method(class, "__construct")? else { return Ok(None) };
        let alike = near::closest(&argument.name, constructor.parameters.iter().map(|it| &it.name));
        let (None, Value::Object { instance, .. }) = (&alike, &argument.value) else {
            return Ok(alike);
        };
        let given = self.real_class(instance.trim_end_matches(PROXY), area);
        for parameter in &constructor.parameters {
            if let Some(wanted) = parameter.class().filter(|it| it != instance)
                && !config.arguments.contains_key(&parameter.name)
                && types.is_a(given, wanted)?
            {
                return Ok(Some(parameter.name.clone()));
            }
        }
        Ok(None)
    }

    /// Whether any class that gets the arguments of `owner` may have the parameter.
    pub(super) fn takes(&self, owner: &str, parameter: &str, area: Area) -> Result<bool> {
        let types = self.context.shop.types();
        let has_it = |class: &str| -> Result<bool> {
            let constructor = types.method(class, "__construct")?;
            let mut parameters = constructor.iter().flat_map(|method| &method.parameters);
            Ok(parameters.any(|known| known.name == parameter)
                || constructor.is_none() && !self.context.references.knows_lineage(class)?)
        };
        let class = self.real_class(owner, area);
        if has_it(class)? {
            return Ok(true);
        }
        let heirs = if class == owner { types.subtypes(class)? } else { Vec::new() };
        heirs.iter().try_fold(false, |found, heir| Ok(found || has_it(&heir.name)?))
    }
}
