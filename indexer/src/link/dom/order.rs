//! Tells an order of modules that `<sequence>` demands from one that only happens to be so.

use foldhash::HashSet;
use magesnap_format::records::component::Components;
use magesnap_format::records::finding::Finding;

use super::Origin;

pub struct LoadOrder<'a> {
    components: &'a Components,
}

impl<'a> LoadOrder<'a> {
    /// The rule for a result that would change if two modules changed places.
    pub const RULE: &'static str = "accidental-order";

    pub fn new(components: &'a Components) -> Self {
        Self { components }
    }

    /// A finding if `winner` overrides `ignored` only because its module happens to load later.
    /// `subject` is what they both set, as in "the preference for Acme\Cart".
    pub fn accidental_override(
        &self,
        subject: &str,
        ignored: &Origin,
        winner: &Origin,
    ) -> Option<Finding> {
        let (earlier, later) = ignored.module().zip(winner.module())?;
        if self.is_demanded(earlier, later) {
            return None;
        }
        let is_own = |name| self.components.named(name).is_some_and(|module| module.own);
        let (here, there) =
            if is_own(earlier) && !is_own(later) { (ignored, winner) } else { (winner, ignored) };
        let message = format!(
            "{subject} is also set at {}, and {later} wins over {earlier} only because it happens \
             to load later; state the order in the <sequence> of module.xml",
            there.place()
        );
        Some(Finding::warning(Self::RULE, here.place(), message))
    }

    /// Whether `later` is `earlier`, or has it in its sequence directly or through others.
    pub fn is_demanded(&self, earlier: &str, later: &str) -> bool {
        let (mut pending, mut seen) = (vec![later], HashSet::default());
        while let Some(name) = pending.pop() {
            if name == earlier {
                return true;
            }
            let before = self.components.named(name).into_iter().flat_map(|it| it.sequence());
            pending.extend(before.map(|other| other.on.as_str()).filter(|name| seen.insert(*name)));
        }
        false
    }
}
