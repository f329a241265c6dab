//! Inheritance that goes deeper than it is followed.

use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::rules::INHERITANCE_TOO_DEEP;

use super::Checks;
use crate::link::di::relations::MAX_DEPTH;
use crate::link::di::scope::Scope;

impl Checks<'_> {
    pub(super) fn deep_classes(&self, findings: &mut Vec<Finding>) {
        let entries = self.relations.first_too_deep().filter_map(|it| self.relations.entry(it));
        findings.extend(entries.map(|it| too_deep(&it.name, self.context.shop.place_of_entry(it))));
    }

    pub(super) fn deep_virtual_types(&self, scope: &Scope, findings: &mut Vec<Finding>) {
        let config = self.config(scope.area);
        let is_too_deep =
            |name: &str| self.relations.find(name).is_some_and(|it| config.has_too_many_bases(it));
        let bases = scope.types().filter_map(|(name, own)| Some((name, own.base.as_ref()?)));
        // One finding tells of a whole chain, or of a circle that is too long to be seen as one.
        let topmost = bases
            .filter(|(name, _)| is_too_deep(name))
            .min_by_key(|(_, base)| is_too_deep(&base.to));
        findings.extend(topmost.map(|(name, base)| too_deep(name, base.place.clone())));
    }
}

fn too_deep(name: &str, place: Place) -> Finding {
    let message = format!(
        "{name} inherits through more than {MAX_DEPTH} levels, which is magesnap's limit, so the \
         plugins and arguments of it and of all below it are unknown"
    );
    Finding::error(INHERITANCE_TOO_DEEP, place, message)
}
