//! The plugins around a method that a walk has reached.

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::records::di::{HookKind, SETUPS};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_lookup::di::Call;
use magesnap_lookup::receivers::Object;
use magesnap_lookup::types::Member;

use super::{Frame, Origin, Walk, cost};
use crate::Result;
use crate::graph::tree::{Node, NodeKind, Note};

/// The turn of a body's first call: after `before` and `around` plugins, and before `after` ones.
pub const FIRST_CALL: usize = 1 << 16;
const FIRST_AFTER: usize = usize::MAX / 2;

impl Walk<'_> {
    /// Adds the plugins of a node, and tells whether the method itself still runs.
    pub(super) fn wrap(&mut self, index: usize, object: &Object, member: &Member) -> Result<bool> {
        let chain = self.di.whole_chain(&object.class, &member.name, self.area)?;
        self.note_other_areas(index, &object.class, &member.name, &chain)?;

        let mut stopped: Option<(u32, String)> = None;
        for (turn, step) in chain.into_iter().enumerate() {
            if let Some((_, stopper)) = stopped.as_ref().filter(|(depth, _)| step.depth > *depth) {
                let what = format!("{} {}", step.hook.kind, step.plugin.name);
                self.nodes[index].ineffective.push(Ineffective::new(
                    what,
                    format!("inside {stopper}"),
                    step.plugin.place,
                ));
                continue;
            }
            // The interceptor asks the object manager for the plugin, which applies preferences.
            let plugin = self.receivers.built(Object::new(&step.plugin.class))?;
            let method = step.hook.signature.split('(').next().unwrap_or_default();
            let hook = self.shop.types.method(&plugin.class, method)?;
            if step.hook.never_proceeds {
                self.nodes[index].note = Some(Note::Replaced(step.plugin.name.clone()));
                stopped = Some((step.depth, step.plugin.name.clone()));
            }
            let node = self.add(Node {
                kind: NodeKind::Plugin,
                name: Some(step.plugin.name),
                class: Some(plugin.class.clone()),
                method: Some(method.to_owned()),
                hook: Some(step.hook.kind),
                place: step.hook.place,
                called_at: Some(step.plugin.place),
                parent: Some(index),
                turn: turn + if step.hook.kind == HookKind::After { FIRST_AFTER } else { 0 },
                hops: self.nodes[index].hops,
                cost: self.nodes[index].cost
                    + if step.hook.never_proceeds { 0 } else { cost::PLUGIN },
                ..Node::default()
            });
            if let Some(member) = hook {
                self.queue_body(Frame { node, member, object: plugin, origin: Origin::Unknown }, 0);
            }
        }
        Ok(stopped.is_none())
    }

    /// Notes the plugins that only other areas have, and the areas that lack some of `chain`.
    fn note_other_areas(
        &mut self,
        index: usize,
        class: &str,
        method: &str,
        chain: &[Call],
    ) -> Result<()> {
        let has = |chain: &[Call], name: &str| chain.iter().any(|it| it.plugin.name == name);
        let mut elsewhere: IndexMap<String, (Place, Vec<Area>)> = IndexMap::new();
        let node = &mut self.nodes[index];
        for (area, _) in self.shop.snapshot.get(&SETUPS, class)?.unwrap_or_default() {
            let other = self.di.whole_chain(class, method, area)?;
            let lacks_some = chain.iter().any(|it| !has(&other, &it.plugin.name));
            if lacks_some && self.area == Area::Global && !node.differs_in.contains(&area) {
                node.differs_in.push(area);
            }
            for Call { plugin, .. } in other.into_iter().filter(|it| !has(chain, &it.plugin.name)) {
                elsewhere.entry(plugin.name).or_insert((plugin.place, Vec::new())).1.push(area);
            }
        }
        node.ineffective.extend(elsewhere.into_iter().map(|(name, (place, areas))| {
            Ineffective::new(name, format!("runs in {}", areas.iter().dedup().join(", ")), place)
        }));
        Ok(())
    }
}
