//! What follows a method's body, so that a reader need not ask for it next.

use magesnap_analysis::graph::tree::Node;
use magesnap_analysis::needs::{Below, Needs};
use magesnap_analysis::{Result, Shop};
use magesnap_lookup::types::Member;

use super::excerpt::Excerpt;
use crate::answer::{Render, Text, clip, labels};

/// A short body is followed by those of its helpers, up to this many characters in all.
const CODE_CHARS: usize = 900;

const LISTED_CALLS: usize = 4;
const LISTED_CONSTANTS: usize = 8;
const LISTED_CONSUMERS: usize = 3;

pub struct Workings {
    needs: Needs,
    calls: Vec<String>,
    consumers: Vec<Node>,
    helpers: Vec<(Excerpt, Needs)>,
}

impl Workings {
    /// With the `size` of the body, they go below it.
    pub fn new(shop: &Shop<'_>, class: &str, method: &Member, size: Option<usize>) -> Result<Self> {
        let needs = Needs::of(shop, class, method)?;
        let below = size
            .map(|_| Below::of(shop, class, method, &needs.settings))
            .transpose()?
            .unwrap_or_default();
        let Below { calls, helpers: candidates, consumers } = below;
        let (mut room, mut helpers) = (CODE_CHARS.saturating_sub(size.unwrap_or(0)), Vec::new());
        let file = shop.snapshot.file(&method.owner.file)?.filter(|_| !candidates.is_empty());
        let text = file.map(|it| it.text()).transpose()?.unwrap_or_default();
        for helper in candidates {
            let (start, end) = (helper.lines.start as usize, helper.lines.end as usize);
            let body = Excerpt::new(&helper.owner.file, &text, start, end);
            if let Some(left) = room.checked_sub(body.compact_size()) {
                let own = Needs::of(shop, class, &helper)?;
                helpers.push((body, own));
                room = left;
            }
        }
        let calls = calls.into_iter().map(|(line, name)| format!("L{line} {name}")).collect();
        Ok(Self { needs, calls, consumers, helpers })
    }
}

impl Render for Needs {
    fn write(&self, out: &mut Text) {
        self.settings.write(out);
        let constants = self.constants.iter().take(LISTED_CONSTANTS);
        out.list(
            "Constants:",
            constants.map(|(name, value)| format!("{name} = {}", clip(value, 100))),
        );
    }
}

impl Render for Workings {
    fn write(&self, out: &mut Text) {
        self.helpers.iter().for_each(|(body, _)| body.render_compact(out));
        self.needs.write(out);
        self.helpers.iter().for_each(|(_, needs)| needs.write(out));
        out.abridged_list("Calls:", &self.calls, LISTED_CALLS);
        out.some(&self.consumers, LISTED_CONSUMERS, |out, it| {
            let (name, method) = (it.name.as_deref(), it.method.as_deref().unwrap_or_default());
            let (name, method) =
                (name.unwrap_or_default(), labels::full_method(it.class.as_deref(), method));
            out.fact(
                format_args!("It queues a message for the consumer {name}: {method}"),
                &it.place,
            );
        });
    }
}
