//! Arguments that no constructor takes, which Magento passes over without a word.

use foldhash::HashSet;
use magesnap_format::Result;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_lookup::near;

use super::Checks;
use crate::link::di::scope::Scope;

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
                    let constructor = self.context.shop.types().method(class, "__construct")?;
                    let parameters = constructor.iter().flat_map(|method| &method.parameters);
                    let meant = near::closest(&argument.name, parameters.map(|it| &it.name));
                    let finding =
                        Finding::warning("unknown-argument", argument.place.clone(), message);
                    findings.push(finding.with_correction(&argument.name, meant));
                }
            }
        }
        Ok(())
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
