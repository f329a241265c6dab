//! One step of a walk: from a call to the methods that it runs.

use magesnap_format::records::code::{CallKind, Flags, Value};
use magesnap_format::records::php::Modifiers;
use magesnap_format::records::place::Place;
use magesnap_lookup::receivers::Object;
use magesnap_lookup::types::Member;

use super::targets::Targets;
use super::{Frame, Origin, Walk, cost, plugins};
use crate::graph::tree::{List, Node, NodeKind, Note};
use crate::{Result, files};

const ENTITY_MANAGER: &str = r"Magento\Framework\EntityManager\";
const OBJECT_MANAGER: &str = r"Magento\Framework\ObjectManagerInterface";

impl Walk<'_> {
    pub(super) fn follow(&mut self, frame: usize, position: usize, cost: u32) -> Result<()> {
        let (parent, caller) = (self.frames[frame].node, self.frames[frame].member.clone());
        let Some((code, body)) = self.shop.types.body(&caller)? else { return Ok(()) };
        let call = &body.calls[position];
        let place = Place::new(&caller.owner.file, call.line);
        let node = Node {
            method: Some(call.name.clone()),
            called_at: Some(place.clone()),
            place,
            conditional: call.flags.has(Flags::CONDITIONAL),
            in_loop: call.flags.has(Flags::IN_LOOP),
            in_catch: call.flags.has(Flags::IN_CATCH),
            is_accessor: cost::is_accessor(code, call),
            parent: Some(parent),
            turn: plugins::FIRST_CALL + position,
            hops: self.nodes[parent].hops + 1,
            cost,
            ..Node::default()
        };
        if self.send_messages(frame, call, &node)? {
            return Ok(());
        }
        let Targets { objects, list, differs_in } =
            self.in_context(frame, &|context| self.targets(context, call))?;
        if objects.is_empty() {
            let is_accessor = cost::is_named_like_accessor(call);
            self.add(Node { kind: NodeKind::Unresolved, is_accessor, ..node });
            return Ok(());
        }
        for (number, object) in (1..).zip(&objects) {
            if self.shop.types.is_a(&object.class, OBJECT_MANAGER)? {
                continue;
            }
            let mut node = Node { differs_in: differs_in.clone(), ..node.clone() };
            if let Some(list) = list {
                node.kind =
                    if list == List::Implementations { NodeKind::Call } else { NodeKind::Member };
                node.note = Some(Note::Member(list, number, objects.len()));
                node.cost += cost::of_member(objects.len());
            }
            // `parent::save()` takes the method from the parent class, and runs it on this object.
            let is_own = call.kind == CallKind::Parent || code[call.receiver] == Value::This;
            let own = is_own.then(|| self.frames[frame].object.clone());
            let member = self.shop.types.method(&object.class, &call.name)?;
            let is_intercepted = call.kind == CallKind::Method;
            let object = own.unwrap_or_else(|| object.clone());
            self.call(node, object, member, is_intercepted, Origin::Call(frame, position))?;
        }
        Ok(())
    }

    /// Calls a method on what is built for a name that the configuration gives.
    pub(super) fn call_configured(
        &mut self,
        node: Node,
        name: &str,
        method: &str,
        origin: Origin,
    ) -> Result<()> {
        let object = self.receivers.built(Object::new(name))?;
        let member = self.shop.types.method(&object.class, method)?;
        let missing = match &member {
            Some(member) => {
                files::is_off(self.shop, &member.owner.file)?.then_some(Note::ModuleOff)
            }
            None => Some(Note::NoSuchMethod),
        };
        let differs_in = self.areas_building_another(name)?;
        let node = Node {
            method: Some(method.to_owned()),
            note: missing.or(node.note),
            differs_in,
            ..node
        };
        self.call(node, object, member, true, origin)
    }

    /// Adds the node of a method and those of its plugins, and queues their bodies.
    fn call(
        &mut self,
        mut node: Node,
        object: Object,
        member: Option<Member>,
        is_intercepted: bool,
        origin: Origin,
    ) -> Result<()> {
        node.class = Some(object.class.clone());
        let method = node.method.clone().unwrap_or_default();
        let owner = member.as_ref().map_or("", |member| &member.owner.name);
        let name = object.built_as.as_ref().unwrap_or(&object.class);
        let key = format!("{name} {owner}::{method} {}", object.is_new);
        if node.kind != NodeKind::Observer && !self.listed.insert((node.parent, key.clone())) {
            return Ok(());
        }
        let Some(member) = member else {
            // A magic method, one of PHP's own classes, or the `create` of a generated factory.
            self.add(Node { is_accessor: matches!(origin, Origin::Call(..)), ..node });
            return Ok(());
        };
        node.place = member.place();
        node.method = Some(member.name.clone());
        node.declared_in = Some(member.owner.name.clone()).filter(|owner| *owner != object.class);
        node.virtual_type = object.built_as.clone().filter(|name| *name != object.class);
        node.is_library = cost::is_library(self.shop, &member)?;
        node.cost += self.cost_of_entering(&node, &member);
        // A walk that starts in the profiler or the store manager is about them.
        let is_routine = node.parent.is_some_and(|it| self.nodes[it].class != node.class)
            && cost::is_routine(self.shop, &object.class, &member.name)?;
        node.is_accessor |= is_routine;
        // The entity manager dispatches other events for each model that it is handed.
        let takes_models = member.owner.name.starts_with(ENTITY_MANAGER);
        let key =
            if takes_models { format!("{key} {}", self.first_argument(&origin)?) } else { key };
        node.repeated = !self.is_first_visit(key, node.hops);
        node.cost += if node.repeated && node.hops > 1 { cost::REPEATED } else { 0 };
        let index = self.add(node);
        if self.nodes[index].repeated {
            return Ok(());
        }
        let is_wrapped = is_intercepted
            && !object.is_new
            && member.modifiers.is_public()
            && !member.modifiers.has(Modifiers::STATIC);
        let runs = !is_wrapped || self.wrap(index, &object, &member)?;
        if runs && !is_routine {
            let cost = cost::of_body(self.shop, &member, &object.class)?;
            self.queue_body(Frame { node: index, member, object, origin }, cost);
        }
        Ok(())
    }

    fn cost_of_entering(&self, node: &Node, member: &Member) -> u32 {
        let is_from_library = node.parent.is_none_or(|parent| self.nodes[parent].is_library);
        // A method that a module's class inherits from the framework is still that class's.
        if node.is_library && !is_from_library && node.declared_in.is_none() {
            cost::of_entering_library(&member.name)
        } else if node.kind == NodeKind::Observer && !node.is_library {
            cost::OBSERVER
        } else {
            0
        }
    }

    fn first_argument(&self, origin: &Origin) -> Result<String> {
        let Origin::Call(frame, position) = *origin else { return Ok(String::new()) };
        self.in_context(frame, &|context| {
            let argument = context.body.calls[position].argument(0);
            Ok(self
                .receivers
                .resolve(context, argument)?
                .pop()
                .map(|it| it.class)
                .unwrap_or_default())
        })
    }
}
